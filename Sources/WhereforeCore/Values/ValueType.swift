/// The types that never compare equal to one another.
package enum ValueType: String, Sendable, CaseIterable {
  case null, boolean, number, string, date, bytes, pointer, file, point, polygon, array, object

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
  package var isOrderedWhenComputed: Bool { [.boolean, .number, .string, .date].contains(self) }

  /// Whether a field has an order against a constant of this type.
  package var isOrdered: Bool { isOrderedWhenComputed || [.bytes, .pointer, .file].contains(self) }
}

extension QueryValue {
  package var type: ValueType {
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
