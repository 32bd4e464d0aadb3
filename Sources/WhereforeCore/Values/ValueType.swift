/// The type of a value. Two of different types are never equal: `1` is a `number`, and `'1'` a `string`.
@usableFromInline package enum ValueType: String, Sendable, CaseIterable {
  /// JSON's null: `nil`.
  case null
  /// True or false: `YES`.
  case boolean
  /// An integer or a double: `1`, `4.5`.
  case number
  /// Text: `'Sean'`.
  case string
  /// An instant: `date('2024-06-01')`.
  case date
  /// Binary data: `bytes('aGk=')`.
  case bytes
  /// A reference to an object: `pointer('Team', 't01')`.
  case pointer
  /// A stored file: `file('a.png')`.
  case file
  /// A place on the globe: `geo(1, 2)`.
  case point
  /// A ring of places: `polygon(geo(0, 0), geo(0, 1), geo(1, 1))`.
  case polygon
  /// Values in order: `{1, 2}`.
  case array
  /// Named values: `object('hp', 10)`.
  case object

  /// The keys by which REST JSON spells the values of some types, and which a path cannot read in those.
  package static let hiddenKeys: [ExactString: [ValueType]] = [
    "__type": [.date, .bytes, .pointer, .file, .point, .polygon], "iso": [.date], "base64": [.bytes], "name": [.file],
    "url": [.file], "coordinates": [.polygon],
  ]

  /// The type as a message names it.
  package var phrase: String {
    switch self {
    case .null: "nil"
    case .bytes: "bytes"
    case .boolean: "a Boolean"
    case .point: "a geo point"
    case .array, .object: "an \(rawValue)"
    case .number, .string, .date, .pointer, .file, .polygon: "a \(rawValue)"
    }
  }

  /// The place of this type among all types, where values of several are sorted together.
  package var sortRank: Int {
    switch self {
    case .null: 1
    case .number: 2
    case .string: 3
    case .pointer: 4
    case .file: 5
    case .object, .point, .polygon: 6
    case .array: 7
    case .bytes: 8
    case .boolean: 9
    case .date: 10
    }
  }

  /// Whether two computed values of this type have an order.
  package var isOrderedWhenComputed: Bool { self == .boolean || self == .number || self == .string || self == .date }

  /// Whether a field has an order against a constant of this type.
  package var isOrdered: Bool { isOrderedWhenComputed || [.bytes, .pointer, .file].contains(self) }
}

extension QueryValue {
  @inlinable package var type: ValueType {
    switch self {
    case .null: .null
    case .bool: .boolean
    case .integer, .double: .number
    case .string: .string
    case .date: .date
    case .bytes: .bytes
    case .pointer: .pointer
    case .file: .file
    case .point: .point
    case .polygon: .polygon
    case .array: .array
    case .object: .object
    }
  }
}
