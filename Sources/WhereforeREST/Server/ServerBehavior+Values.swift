import WhereforeCore

// The constants that the server misreads.
extension ServerBehavior {
  /// Whether a value holds a whole number that a double cannot: `{"n":9007199254740993}` finds 9007199254740992.
  func roundsNumber(in value: QueryValue) -> Bool {
    value.holds { part in
      guard case .integer(let whole) = part else { return false }
      return Double(exactly: whole) == nil
    }
  }

  /// Whether a value holds an object that the server takes for an operator or a typed value, such as `{"$gt":1}`.
  func misreadsObject(in value: QueryValue) -> Bool {
    value.holds { part in
      guard let object = part.object else { return false }
      return object.contains { $0.key.utf8.first == UInt8(ascii: "$") || $0.key == "__type" }
    }
  }

  /// Whether finding a nested value depends on the order of its keys. A nested point is an object with three keys.
  func dependsOnKeyOrder(_ value: QueryValue) -> Bool {
    has(.comparesKeyOrder) && value.holds { ($0.object?.count ?? 0) > 1 || $0.type == .point }
  }

  /// Whether an array or an object equals nothing because of a date, bytes or a file inside it.
  func missesNestedValue(in value: QueryValue) -> Bool {
    guard has(.missesNestedConvertedValues) else { return false }
    return value.children.contains { child in
      child.holds { $0.type == .date || $0.type == .bytes || $0.type == .file }
    }
  }

  /// Whether a value of a type is never found under an operator on a dotted key, as a pointer is in `"a.b":{"$ne":…}`.
  func missesOnDottedKey(_ type: ValueType) -> Bool {
    switch type {
    case .pointer, .point, .polygon, .file: has(.missesTypedOperandsOnDottedKeys)
    case .null, .boolean, .number, .string, .date, .bytes, .array, .object: false
    }
  }

  /// Whether an item of `$in` or `$nin` is spread into the list: `{"$in":[[1,2]]}` is read as `{"$in":[1,2]}`.
  func flattensInList(_ type: ValueType) -> Bool { type == .array || type == .point }

  /// Whether the server reads a value rightly under an operator on a path, as it does the 5 in `"level":{"$ne":5}`.
  func takesUnderOperator(_ value: QueryValue, on path: ResolvedPath) -> Bool {
    let type = value.type
    if missesOnDottedKey(type), path.keys.count != 1 { return false }
    switch type {
    case .null, .boolean, .number, .string, .date, .bytes, .pointer: return true
    case .file: return path.column != .array
    case .array, .object: return path.type == .array && !missesNestedValue(in: value)
    case .point, .polygon: return false
    }
  }

  /// Whether a bound would also be compared with values of other types: in an Array, a pointer is just an object.
  func misorders(_ bound: QueryValue, in column: FieldType?) -> Bool { bound.type == .pointer && column == .array }

  /// Whether the server reads a value rightly as an item of `$in` on a path.
  func takesInList(_ value: QueryValue, on path: ResolvedPath) -> Bool {
    !flattensInList(value.type) && takesUnderOperator(value, on: path)
  }
}
