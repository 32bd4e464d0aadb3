/// The type of a top-level field.
@nonexhaustive public enum FieldType: Hashable, Sendable {
  /// Parse's String.
  case string
  /// Parse's Number.
  case number
  /// Parse's Boolean.
  case boolean
  /// Parse's Date.
  case date
  /// Parse's Bytes.
  case bytes
  /// Parse's File.
  case file
  /// Parse's GeoPoint.
  case geoPoint
  /// Parse's Polygon.
  case polygon
  /// Parse's Array.
  case array
  /// Parse's Object.
  case object
  /// A pointer to an object of a class.
  case pointer(to: String)
  /// A set of objects of a class, which is kept in join rows.
  case relation(to: String)
  /// An Array that holds only pointers to a class, so that SQL and Parse Server can follow a path through it.
  ///
  ///     SchemaCatalog(["Player": ["name": .string, "friends": .pointers(to: "Player")]])
  case pointers(to: String)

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
    default: nil
    }
  }
}
