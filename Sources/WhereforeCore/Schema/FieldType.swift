/// The type of a top-level field: `SchemaCatalog(["Player": ["score": .number]])`.
@nonexhaustive public enum FieldType: Hashable, Sendable {
  /// Parse's String, which holds text: `"Sean"`.
  case string
  /// Parse's Number, which holds an integer or a double: `1337`.
  case number
  /// Parse's Boolean: `true` or `false`.
  case boolean
  /// Parse's Date, which holds an instant: `{"__type":"Date","iso":"2024-06-01T00:00:00.000Z"}`.
  case date
  /// Parse's Bytes, which holds binary data: `{"__type":"Bytes","base64":"aGk="}`.
  case bytes
  /// Parse's File, which names a stored file: `{"__type":"File","name":"a.png"}`.
  case file
  /// Parse's GeoPoint, which holds a place: `{"__type":"GeoPoint","latitude":59.9,"longitude":10.7}`.
  case geoPoint
  /// Parse's Polygon, which holds a ring of places: `{"__type":"Polygon","coordinates":[[0,0],[0,1],[1,1]]}`.
  case polygon
  /// Parse's Array, whose elements may be of any types: `["flying", 3]`.
  case array
  /// Parse's Object, which may have any keys: `{"hp":10}`.
  case object
  /// A pointer to an object of a class: `"team": .pointer(to: "Team")`.
  case pointer(to: String)
  /// A set of objects of a class, which is kept in join rows: `"members": .relation(to: "Player")`.
  case relation(to: String)
  /// An Array that holds only pointers to a class, so that SQL and Parse Server can follow a path through it.
  ///
  ///     SchemaCatalog(["Player": ["name": .string, "friends": .pointers(to: "Player")]])
  case pointers(to: String)

  /// The type of the field that holds a value: `.number` for 5, and a Relation for its mark. Nil for null.
  package init?(of value: QueryValue) {
    switch value {
    case .null: return nil
    case .bool: self = .boolean
    case .integer, .double: self = .number
    case .string: self = .string
    case .date: self = .date
    case .bytes: self = .bytes
    case .file: self = .file
    case .point: self = .geoPoint
    case .polygon: self = .polygon
    case .array: self = .array
    case .pointer(let pointer): self = .pointer(to: pointer.className)
    case .object(let object):
      let memberClass = object["__type"] == "Relation" ? object["className"]?.string : nil
      self = memberClass.map(FieldType.relation) ?? .object
    }
  }

  /// The type of the values that the field holds.
  package var valueType: ValueType {
    switch self {
    case .string: .string
    case .number: .number
    case .boolean: .boolean
    case .date: .date
    case .bytes: .bytes
    case .file: .file
    case .geoPoint: .point
    case .polygon: .polygon
    case .array, .relation, .pointers: .array
    case .object: .object
    case .pointer: .pointer
    }
  }

  package var isRelation: Bool { if case .relation = self { true } else { false } }

  /// The type as Parse Server has it, where no Array says what it holds.
  package var stored: FieldType { if case .pointers = self { .array } else { self } }

  /// The class that a path through this field leads to.
  package var targetClass: String? {
    switch self {
    case .pointer(let name), .relation(let name), .pointers(let name): name
    case .string, .number, .boolean, .date, .bytes, .file, .geoPoint, .polygon, .array, .object: nil
    }
  }
}
