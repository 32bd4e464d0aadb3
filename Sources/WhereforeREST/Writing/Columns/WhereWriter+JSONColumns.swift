import WhereforeCore

// Arrays, Objects and the keys inside them, for a server on PostgreSQL. It keeps each as one JSON value.
extension WhereWriter {
  /// The longest array that a test of length spells out.
  private static let longestCountedArray = 10_000

  /// A test on the elements of an Array. The server can ask only whether one is equal to a constant.
  mutating func arrayColumn(_ path: ResolvedPath, _ test: ValueTest, at here: Position) -> Clause {
    switch test {
    case .oneOf(let values, []):
      var branches = [hasElement(path, among: values, at: here)]
      if values.contains(.null) { branches.append(isNull(path, at: here)) }
      for value in values where value.type == .array { branches.append(isWhole(path, value, at: here)) }
      return .any(of: branches)
    case .contains(let needle, let options, _) where options.isEmpty || needle.type != .string:
      return hasElement(path, among: [needle], at: here)
    case .hasElementOutside(let allowed):
      // Containment reaches into nested values, so `[{}]` is contained by `[{"a":1}]`.
      let scalars: [ValueType] = [.null, .boolean, .number, .string]
      guard allowed.allSatisfy({ scalars.contains($0.type) }) else {
        return refuseColumn("runs $containedBy rightly only on numbers, strings and Booleans", at: here)
      }
      if let refusal = refusal(ofConstant: .array(allowed), at: here) { return refusal }
      let operators: QueryObject = ["$containedBy": .array(allowed.filter(\.canBeStoredInColumn))]
      return .all(of: [isNull(path, at: here).negated, constraint(path, .operators(operators), at: here).negated])
    case .exists, .oneOf, .ordered, .text, .regex, .contains, .within, .encloses, .inSubquery, .related, .search,
      .grantsRead:
      return refuseColumn("can ask of an array's elements only whether one equals a constant", at: here)
    }
  }

  private mutating func hasElement(_ path: ResolvedPath, among values: [QueryValue], at here: Position) -> Clause {
    let values = values.filter(\.canBeStoredInColumn)
    guard !values.isEmpty else { return .constant(false) }
    if let refusal = refusal(ofColumnConstant: .array(values), at: here) { return refusal }
    // The server spreads an array in the list by one level.
    let items = values.map { $0.type == .array ? [$0] : $0 }
    return constraint(path, .operators(["$in": .array(items)]), at: here)
  }

  /// Equality with the whole array. As an operand an array fails the request, but a string is read as JSON.
  private mutating func isWhole(_ path: ResolvedPath, _ array: QueryValue, at here: Position) -> Clause {
    guard array.canBeStoredInColumn else { return .constant(false) }
    // The server saves such a number with other digits than ours, and the database compares the digits.
    guard !array.holds(where: { abs($0.double ?? 0) > 0x1p53 }) else {
      return refuseColumn("cannot compare an array that holds so large a number", at: here)
    }
    return constraint(path, .bare(.string(array.json)), at: here)
  }

  /// The test that an Array is at least so long. JSON arrays order by length first, and null is the least element.
  mutating func arrayColumn(_ path: ResolvedPath, hasAtLeast least: Int, at here: Position) -> Clause {
    guard let path = typed(path, as: .array, at: here) else { return .constant(false) }
    guard path.type == .array else { return refuseColumn("cannot count the elements of a nested array", at: here) }
    guard least <= Self.longestCountedArray else {
      return refuseColumn("can compare a count only with a number up to 10,000", at: here)
    }
    let shortest = QueryValue.array(Array(repeating: .null, count: least))
    return constraint(path, .operators(["$gte": .string(shortest.json)]), at: here)
  }

  /// A test on a dotted path, such as `address.city` or `team.objectId`.
  mutating func insideColumn(_ path: ResolvedPath, _ test: ValueTest, at here: Position) -> Clause {
    if path.column == .array { return refuseColumn("does not look inside the elements of an array", at: here) }
    if path.column == .object { return keyOfObject(path, test, at: here) }
    if path.keys.count == 2, case .pointer(let className) = path.column {
      guard path.keys[1] == "objectId" else { return pointerPart(path, test, className: className, at: here) }
      // The column holds the id as text.
      return column(ResolvedPath(path.firstKey.path, column: .string), test, at: here)
    }
    let isCoordinate = path.column == .geoPoint && ["latitude", "longitude"].contains(path.keys[1])
    if !isCoordinate, let truth = test.acceptsMissing { return .constant(truth) }
    return refuseColumn("cannot test \(path.path.quoted), which is a part of a column", at: here)
  }

  /// A test on a key of an Object. If the key holds an array, the test goes for its elements.
  private mutating func keyOfObject(_ path: ResolvedPath, _ test: ValueTest, at here: Position) -> Clause {
    guard path.keys.count == 2, !path.keys[1].text.utf8.allSatisfy(\.isDigit) else {
      return refuseColumn("does not look inside an array that lies on a path, and takes digits for an index", at: here)
    }
    guard case .oneOf(let values, []) = test, values.allSatisfy({ $0 == .null || $0.isOnlyText }) else {
      return refuseColumn(Self.nestedTextRefusal, at: here)
    }
    var branches: [Clause] = []
    for value in values where value.canBeStoredInColumn {
      branches.append(value == .null ? isNull(path, at: here) : constraint(path, .bare(value), at: here))
      // On a dotted key, `$in` asks for an array that holds all of its items.
      branches.append(constraint(path, .operators(["$in": [value]]), at: here))
    }
    return .any(of: branches)
  }

  /// A test on an element that is picked by its index: `tags[0] == 'a'` is `{"tags.0":"a"}`.
  mutating func elementOfColumn(_ path: ResolvedPath, _ test: ValueTest, at here: Position) -> Clause {
    guard let path = typed(path, as: .array, at: here) else { return .constant(false) }
    guard path.column == .array, path.keys.count == 2, case .oneOf(let values, []) = test,
      values.allSatisfy(\.isOnlyText)
    else { return refuseColumn(Self.nestedTextRefusal, at: here) }
    return .any(of: values.filter(\.canBeStoredInColumn).map { constraint(path, .bare($0), at: here) })
  }

  private static let nestedTextRefusal =
    "compares a nested value as text, so it can ask only whether that is a string which no other value prints as"
}

extension QueryValue {
  /// Whether this is a string that is the JSON text of no other value, as `"1"`, `"true"` and `"[]"` are.
  var isOnlyText: Bool {
    guard let text = string?.utf8 else { return false }
    guard let first = text.first, let last = text.last else { return true }
    let digits = text.dropFirst(first == "-" ? 1 : 0)
    let isNumber = digits.first?.isDigit == true && digits.allSatisfy { $0.isDigit || $0 == "." }
    let isContainer = (first == "[" && last == "]") || (first == "{" && last == "}")
    return !isNumber && !isContainer && self != "true" && self != "false"
  }
}
