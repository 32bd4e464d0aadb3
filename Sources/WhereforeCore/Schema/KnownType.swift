/// What is known of a value's type before any object is read: `.field(.boolean)` from a schema, or `.swift(Bool.self)`
/// from a model, which also knows what is inside its arrays and nested types.
enum KnownType {
  case unknown
  case field(FieldType)
  /// Never an optional.
  case swift(Any.Type)

  init(_ type: FieldType?) { self = type.map(KnownType.field) ?? .unknown }

  init(swift type: Any.Type) { self = .swift((type as? any QueryValueConvertible.Type)?.nonOptionalType ?? type) }

  var fieldType: FieldType? {
    switch self {
    case .unknown: return nil
    case .field(let type): return type
    case .swift(let type):
      if let object = type as? any QueryableObject.Type { return .pointer(to: object.className) }
      if type is any QueryableFields.Type { return .object }
      if let wrapper = type as? any NativeWrapper.Type {
        if wrapper.hasKeys { return .object }
        return if case .pointer(let className) = element.fieldType { .pointers(to: className) } else { .array }
      }
      return Self.scalarType(of: type)
    }
  }

  var isArray: Bool { fieldType?.valueType == .array }

  var isFromModel: Bool { if case .swift = self { true } else { false } }

  /// The type of an array's elements. Any other value counts as its own only element.
  var element: KnownType {
    switch self {
    case .field(.relation(let className)), .field(.pointers(let className)): .field(.pointer(to: className))
    case .field(.array): .unknown
    case .swift(let wrapper as any NativeWrapper.Type) where !wrapper.hasKeys: KnownType(swift: wrapper.wrappedType)
    case .unknown, .field, .swift: self
    }
  }

  /// The class of the object that this points to.
  var className: String? { if case .pointer(let className) = fieldType { className } else { nil } }

  private static func scalarType(of type: Any.Type) -> FieldType? {
    if let scalar = type as? any StoredScalar.Type { return scalar.fieldType }
    if type is any BinaryInteger.Type || type is any BinaryFloatingPoint.Type { return .number }
    return (type as? any RawRepresentable.Type).flatMap { scalarType(of: $0.rawType) }
  }
}

/// A Swift type whose values are all stored as one type of field, as `Bool` is as a Boolean.
package protocol StoredScalar {
  static var fieldType: FieldType { get }
}

extension Bool: StoredScalar {
  package static var fieldType: FieldType { .boolean }
}

extension String: StoredScalar {
  package static var fieldType: FieldType { .string }
}

extension Timestamp: StoredScalar {
  package static var fieldType: FieldType { .date }
}

extension Coordinate: StoredScalar {
  package static var fieldType: FieldType { .geoPoint }
}

extension QueryValueConvertible {
  package static var nonOptionalType: Any.Type { NonOptional.self }
}

extension RawRepresentable {
  fileprivate static var rawType: Any.Type { RawValue.self }
}
