import WhereforeCore

// Equality has a different safe spelling for each type of value and each kind of key.
extension WhereWriter {
  private static let nestedValueRefusal = "cannot compare a date, bytes or a file that is nested in this way"

  /// The test that a path holds one of the values: `{"level":3}` for one, and `{"level":{"$in":[3,5]}}` for more.
  mutating func equality(_ path: ResolvedPath, _ values: [QueryValue], at here: Position) -> Clause {
    for value in values {
      if let refusal = refusal(ofConstant: value, at: here) { return refusal }
    }
    if let value = values.only {
      guard behavior.takesInList(value, on: path) else { return wholeEquality(path, value, at: here) }
      return plainEquality(path, value, at: here)
    }
    var others: [Clause] = []
    for value in values where !behavior.takesInList(value, on: path) {
      others.append(wholeEquality(path, value, at: here))
    }
    let listed = others.isEmpty ? values : values.filter { behavior.takesInList($0, on: path) }
    guard listed.count > 1 else { return .any(of: listed.map { plainEquality(path, $0, at: here) } + others) }
    let key = key(for: path.path, at: here)
    let list = QueryValue.array(listed)
    let isListed = Clause.operators(
      key, QueryObject(key: "$in", value: list), complement: QueryObject(key: "$nin", value: list))
    return others.isEmpty ? isListed : .any(of: [isListed] + others)
  }

  private mutating func plainEquality(_ path: ResolvedPath, _ value: QueryValue, at here: Position) -> Clause {
    .constraint(FieldConstraint(key: key(for: path.path, at: here), form: .bare(value), isNegatedByNe: true))
  }

  /// Refuses a value that would not reach the database as itself, such as 2^53 + 1. Nil if the value can be sent.
  mutating func refusal(ofConstant value: QueryValue, at here: Position) -> Clause? {
    if behavior.roundsNumber(in: value) {
      return refuse("holds every number as a double, which cannot hold this one", at: here)
    }
    guard value.isContainer else { return nil }
    if behavior.misreadsObject(in: value) {
      return refuse("would read an object with a $ key or a __type as an operator or a typed value", at: here)
    }
    if behavior.dependsOnKeyOrder(value) { warnOfKeyOrder(at: here) }
    return nil
  }

  private mutating func warnOfKeyOrder(at here: Position) {
    log.report(.keyOrder, "Parse Server \(ServerWording.comparesKeyOrder).", at: here.origin)
  }

  /// Equality with a value that cannot stand in a list, such as the array in `{"tags":{"$eq":["a","b"]}}`.
  private mutating func wholeEquality(_ path: ResolvedPath, _ value: QueryValue, at here: Position) -> Clause {
    let key = key(for: path.path, at: here)
    let isTopLevel = path.keys.count == 1
    let bare = Clause.constraint(FieldConstraint(key: key, form: .bare(value), isAlone: true))
    if behavior.missesNestedValue(in: value) {
      guard let elements = value.array else { return refuse(Self.nestedValueRefusal, at: here) }
      return elementwise(path, elements, at: here)
    }
    switch value {
    case .file:
      return refuse(Self.nestedValueRefusal, at: here)
    case .array(let elements):
      guard isTopLevel else {
        return elements.isEmpty ? refuse("cannot compare a nested key with an empty array", at: here) : bare
      }
      if path.column == nil { assume(path, "is an Array field", at: here) }
      return .operators(key, ["$eq": value], complement: ["$ne": value])
    case .object(let object) where isTopLevel && !object.isEmpty:
      if path.column == .object { return refuse("cannot compare an Object field as a whole; test its keys", at: here) }
      if path.column == nil { assume(path, "is an Array field", at: here) }
      return bare
    case .point, .polygon:
      let isNested = !isTopLevel || path.column == .array
      if isNested, behavior.has(.comparesKeyOrder) { warnOfKeyOrder(at: here) }
      return bare
    case .null, .bool, .integer, .double, .string, .date, .bytes, .pointer, .object:
      return bare
    }
  }

  /// Equality with an array of dates, by index: `days.0` and `days.1` hold the two dates, and `days.2` does not exist.
  private mutating func elementwise(_ path: ResolvedPath, _ elements: [QueryValue], at here: Position) -> Clause {
    let misfits: [ValueType] = [.null, .array, .object, .file]
    if elements.contains(where: { misfits.contains($0.type) }) { return refuse(Self.nestedValueRefusal, at: here) }
    assume(path, "holds no arrays inside its array", at: here)
    func element(_ index: Int) -> ResolvedPath { path.appending(FieldPath([ExactString(String(index))])) }
    var tests: [Clause] = []
    for (index, value) in elements.enumerated() { tests.append(equality(element(index), [value], at: here)) }
    let pastEnd = key(for: element(elements.count).path, at: here)
    return .all(of: tests + [Clause.exists(pastEnd).negated])
  }
}
