/// What is known of a value's type before any object is read, such as that of the key `done`.
enum KnownType: Sendable {
  /// With no schema and no model, `done` may be anything.
  case unknown
  /// A schema says that `done` is a Boolean.
  case field(FieldType)
  /// A model says that `done` is a `Bool`. It also knows what is inside its arrays and nested types.
  /// It is indirect, so that the other cases stay quick to copy.
  indirect case model(any ModelType)

  init(_ type: FieldType?) { self = type.map(KnownType.field) ?? .unknown }

  /// What is known of a value that has one of several types.
  static func common(to types: [KnownType]) -> KnownType {
    guard let first = types.first, types.allSatisfy({ $0.fieldType == first.fieldType }) else { return .unknown }
    // Two models may be stored alike and still have different keys.
    return types.count == 1 ? first : KnownType(first.fieldType)
  }

  var fieldType: FieldType? {
    switch self {
    case .unknown: nil
    case .field(let type): type
    case .model(let type): type.fieldType
    }
  }

  var model: (any ModelType)? { if case .model(let type) = self { type } else { nil } }

  var isArray: Bool { fieldType?.valueType == .array }

  /// The type of an array's elements. Any other value counts as its own only element.
  var element: KnownType {
    switch self {
    case .field(.relation(let className)), .field(.pointers(let className)): .field(.pointer(to: className))
    case .field(.array): .unknown
    case .model(let type): .model(type.element)
    case .unknown, .field: self
    }
  }

  /// The class of the object that this points to.
  var className: String? { if case .pointer(let className) = fieldType { className } else { nil } }
}
