import WhereforeCore

// A query's constants as BSON, in the form that they have inside an Array or an Object.
extension MongoValue {
  /// A constant with more ``spellings(of:in:)`` than this is compared by a computation.
  private static let mostSpellings = 24

  /// Dates and bytes are BSON's own, and a pointer, a file or a place keeps its REST form.
  init(nested value: QueryValue) {
    switch value {
    case .null: self = .null
    case .bool(let truth): self = .bool(truth)
    case .integer(let number): self = .integer(number)
    case .double(let number): self.init(number: number)
    case .string(let text): self = .string(text)
    case .date(let date): self = .date(date)
    case .bytes(let bytes): self = .binary(bytes, subtype: 0)
    case .array(let elements): self = .array(elements.map(Self.init(nested:)))
    default: self = .document((value.restObject ?? [:]).map { Field($0.key, Self(nested: $0.value)) })
    }
  }

  /// A whole number goes as an integer, which every driver reads exactly.
  init(number: Double) { self = Int64(exactly: number).map(Self.integer) ?? .double(number) }

  /// A point as MongoDB has it, with the longitude first.
  init(pair point: Coordinate) { self = [Self(number: point.longitude), Self(number: point.latitude)] }

  /// The expression for a constant, in which nothing is taken for a field or an operator: `{"$literal":"$genre"}`.
  init(literal value: QueryValue) {
    guard value.holds(where: \.hasOddKey) else {
      let isInert =
        value.restObject == nil && !value.holds { $0.restObject != nil || $0.string?.utf8.first == UInt8(ascii: "$") }
      self = isInert ? Self(nested: value) : ["$literal": Self(nested: value)]
      return
    }
    guard let object = value.object else {
      self = .array(value.children.map(Self.init(literal:)))
      return
    }
    // Even under `$literal`, a driver would read the key `$date` as Extended JSON.
    let entries = object.map { key, value -> MongoValue in
      ["k": Self(literal: .string(key)), "v": Self(literal: value)]
    }
    self = .op("$arrayToObject", .array(entries))
  }

  /// Every stored value that equals a constant, to which MongoDB's own equality can then be trusted.
  /// An object has one for each order of its keys. Nil if there are too many, or they cannot be listed.
  static func spellings(of value: QueryValue, in storage: Storage) -> [MongoValue]? {
    switch value {
    case .string(let text): return [.string(text)] + identifiers(spelled: text, in: storage)
    case .double(let number):
      guard !storage.isParse, let twin = DecimalTwin(of: number) else { return [Self(number: number)] }
      return [Self(number: number), twin.value]
    // A legacy UUID and an MD5 have subtypes of their own, and are read as bytes.
    case .bytes(let bytes) where bytes.count == 16 && !storage.isParse:
      return [0, 3, 5].map { .binary(bytes, subtype: $0) }
    case .null, .bool, .integer, .date, .bytes, .pointer: return [Self(nested: value)]
    case .array(let elements): return combinations(of: elements, in: storage)?.map(Self.array)
    case .object, .point:
      guard let object = value.restObject, object.count <= 4, !value.hasOddKey,
        let values = combinations(of: object.map(\.value), in: storage)
      else { return nil }
      let documents = values.flatMap { orders(of: zip(object, $0).map { Field($0.key, $1) }) }
      return documents.count <= mostSpellings ? documents.map(Self.document) : nil
    // A file may have any URL, and a ring may be closed or open.
    default: return nil
    }
  }

  /// The stored value that stands for a scalar in an ordering.
  ///
  /// The double 19.99 lies just below the Decimal128 19.99, which counts as equal to it. So `<=` needs the decimal.
  static func bound(_ inequality: Inequality, _ value: QueryValue, in storage: Storage) -> MongoValue {
    guard case .double(let number) = value, !storage.isParse, let twin = DecimalTwin(of: number) else {
      return Self(nested: value)
    }
    let needsGreater = inequality == .greater || inequality == .lessOrEqual
    return needsGreater == twin.isGreater ? twin.value : Self(number: number)
  }

  /// The spellings of all of a list's values. Nil if one has none.
  static func spellings(ofAll values: [QueryValue], in storage: Storage) -> [MongoValue]? {
    let lists = values.compactMap { spellings(of: $0, in: storage) }
    return lists.count == values.count ? lists.flatMap(\.self) : nil
  }

  /// The ObjectId or the UUID that has this text, if the layout reads them as text.
  static func identifiers(spelled text: String, in storage: Storage) -> [MongoValue] {
    storage.identifiers.compactMap { $0.value(spelled: text) }
  }

  private static func combinations(of values: [QueryValue], in storage: Storage) -> [[MongoValue]]? {
    var combinations: [[MongoValue]] = [[]]
    for value in values {
      guard let ways = spellings(of: value, in: storage), ways.count * combinations.count <= mostSpellings else {
        return nil
      }
      if let way = ways.only {
        for index in combinations.indices { combinations[index].append(way) }
      } else {
        combinations = combinations.flatMap { start in ways.map { start + [$0] } }
      }
    }
    return combinations
  }

  private static func orders(of fields: [Field]) -> [[Field]] {
    guard fields.count > 1 else { return [fields] }
    return fields.indices.flatMap { first in
      var others = fields
      let field = others.remove(at: first)
      return orders(of: others).map { [field] + $0 }
    }
  }
}

extension QueryValue {
  /// Whether this object has a key that MongoDB or a driver would take for more than a name.
  fileprivate var hasOddKey: Bool {
    // JavaScript moves a key of digits to the front.
    object?.members.contains { !$0.key.isFieldName || $0.key.arrayIndex != nil } ?? false
  }
}

extension ExactString {
  /// Whether this key can stand in a dotted path: `qty` can, and `$qty` and `a.b` cannot.
  var isFieldName: Bool {
    !text.isEmpty && text.utf8.first != UInt8(ascii: "$") && !text.utf8.contains { $0 == "." || $0 == 0 }
  }
}
