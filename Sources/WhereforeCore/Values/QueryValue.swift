/// A value in an object, or a constant in a query.
///
///     let player: QueryValue = ["name": "Sean", "score": 1337, "skills": ["flying"]]
///
/// Values of different types are never equal, except that integers and doubles are both numbers and compare exactly.
/// Strings are equal when their UTF-8 bytes are.
@nonexhaustive public enum QueryValue: Sendable {
  // The two largest cases are indirect, so that a value is small enough to be passed in registers.

  /// JSON's null, which is not the same as a missing key: `nil` in a format string.
  case null
  /// True or false: `YES`, `NO`.
  case bool(Bool)
  /// A whole number: `1337`.
  case integer(Int64)
  /// Any other number: `4.5`. A query refuses one that is not finite.
  case double(Double)
  /// Text: `'Sean'`.
  case string(String)
  /// An instant: `date('2024-06-01T00:00:00Z')`.
  case date(Timestamp)
  /// Binary data: `bytes('aGk=')`.
  case bytes([UInt8])
  /// A reference to an object: `pointer('Team', 't01')`.
  indirect case pointer(ObjectPointer)
  /// A stored file: `file('a.png')`. Files are equal when their names are.
  indirect case file(name: String, url: String? = nil)
  /// A place on the globe: `geo(37.77, -122.42)`.
  case point(Coordinate)
  /// A ring of vertices: `polygon(geo(0, 0), geo(0, 1), geo(1, 1))`. It need not repeat the first at the end.
  case polygon([Coordinate])
  /// Values in order: `{1, 2, 3}`.
  case array([QueryValue])
  /// Named values: `object('hp', 10)`.
  case object(QueryObject)
}

extension QueryValue {
  /// The text, if this is a string: `player["name"]?.string`.
  public var string: String? { if case .string(let text) = self { text } else { nil } }

  /// The truth value, if this is a Boolean: `player["cheatMode"]?.bool`.
  public var bool: Bool? { if case .bool(let truth) = self { truth } else { nil } }

  /// The nearest double, if this is a number: 3.0 for `.integer(3)`.
  public var double: Double? {
    if case .integer(let number) = self { return Double(number) }
    return if case .double(let number) = self { number } else { nil }
  }

  /// The integer, if this is a whole number that fits in 64 bits: 3 for `.double(3)`, and nil for `.double(3.5)`.
  public var integer: Int64? {
    if case .integer(let number) = self { return number }
    return if case .double(let number) = self { Int64(exactly: number) } else { nil }
  }

  /// The elements, if this is an array: `player["skills"]?.array`.
  public var array: [QueryValue]? { if case .array(let elements) = self { elements } else { nil } }

  /// The fields, if this is an object: `player["stats"]?.object`.
  public var object: QueryObject? { if case .object(let object) = self { object } else { nil } }

  /// The instant, if this is a date: `match["playedAt"]?.date`.
  public var date: Timestamp? { if case .date(let date) = self { date } else { nil } }

  /// The class and the id, if this is a pointer: `player["team"]?.pointer`.
  public var pointer: ObjectPointer? { if case .pointer(let pointer) = self { pointer } else { nil } }

  /// The place, if this is a geo point: `player["home"]?.point`.
  public var point: Coordinate? { if case .point(let point) = self { point } else { nil } }

  /// The negative, if this is a number. That of the least integer fits only in a double.
  package var negatedNumber: QueryValue? {
    if case .integer(let number) = self, number != .min { return .integer(-number) }
    return double.map { .double(-$0) }
  }

  /// Whether this is an array or an object, and so may have ``children``.
  @inlinable package var isContainer: Bool {
    switch self {
    case .array, .object: true
    case .null, .bool, .integer, .double, .string, .date, .bytes, .pointer, .file, .point, .polygon: false
    }
  }

  /// The elements of an array or the values of an object.
  package var children: [QueryValue] { array ?? object?.members.map(\.value) ?? [] }

  /// Whether `predicate` holds for this value or for anything inside it.
  @inlinable @inline(__always) package func holds(where predicate: (QueryValue) -> Bool) -> Bool {
    predicate(self) || (isContainer && anyChildHolds(where: predicate))
  }

  @usableFromInline func anyChildHolds(where predicate: (QueryValue) -> Bool) -> Bool {
    children.contains { $0.holds(where: predicate) }
  }
}

extension QueryValue: Hashable {
  /// Equality as queries see it: `.integer(1) == .double(1)`, but `.integer(1) != .bool(true)`.
  public static func == (left: Self, right: Self) -> Bool {
    switch (left, right) {
    case (.null, .null): true
    case (.bool(let a), .bool(let b)): a == b
    case (.integer(let a), .integer(let b)): a == b
    case (.double(let a), .double(let b)): a == b
    case (.integer(let a), .double(let b)), (.double(let b), .integer(let a)): Int64(exactly: b) == a
    case (.string(let a), .string(let b)), (.file(let a, _), .file(let b, _)): ExactString(a) == ExactString(b)
    case (.date(let a), .date(let b)): a == b
    case (.bytes(let a), .bytes(let b)): a == b
    case (.pointer(let a), .pointer(let b)): a == b
    case (.point(let a), .point(let b)): a == b
    case (.polygon(let a), .polygon(let b)): a.openRing == b.openRing
    case (.array(let a), .array(let b)): a == b
    case (.object(let a), .object(let b)): a == b
    // Values of two different types. There are too many such pairs for the compiler to check a list of them.
    default: false
    }
  }

  /// Hashes what equality looks at, so that a `Set<QueryValue>` holds only one of `1` and `1.0`.
  public func hash(into hasher: inout Hasher) {
    hasher.combine(type)
    switch self {
    case .null: break
    case .bool(let truth): hasher.combine(truth)
    case .integer(let number): hasher.combine(number)
    case .double(let number): if let integer { hasher.combine(integer) } else { hasher.combine(number) }
    case .string(let text), .file(let text, _): hasher.combine(ExactString(text))
    case .date(let date): hasher.combine(date)
    case .bytes(let bytes): hasher.combine(bytes)
    case .pointer(let pointer): hasher.combine(pointer)
    case .point(let point): hasher.combine(point)
    case .polygon(let ring): hasher.combine(ring.openRing)
    case .array(let elements): hasher.combine(elements)
    case .object(let object): hasher.combine(object)
    }
  }
}

extension QueryValue {
  /// Whether this stands for a model that has no `objectId` yet.
  package var isUnsavedPointer: Bool { pointer?.objectId == "" }
}
