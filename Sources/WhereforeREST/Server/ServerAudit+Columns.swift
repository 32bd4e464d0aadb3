import WhereforeCore

// What a server on PostgreSQL gets wrong under one key. Most of it turns on null, and on the type of the column.
extension ServerAudit {
  /// The findings in the `where` that suits MongoDB, which is how an SDK spells a query whatever the database.
  static func findings(inSpellingForMongoDBOf compilation: Compilation, behavior: ServerBehavior) -> [QueryDiagnostic] {
    var log = DiagnosticLog(showsPlaces: false)
    let catalog = compilation.catalog
    let text = WhereWriter.condition(of: compilation.query, behavior: .mongoDB, catalog: catalog, log: &log).json
    guard !log.hasErrors, let json = try? JSONReader.read(query: SourceText(text), limits: compilation.limits) else {
      return []
    }
    let found = findings(in: json, of: compilation.original, behavior: behavior, catalog: catalog)
    // Their places are in text that the user never wrote.
    return found.map { QueryDiagnostic($0.cause, $0.message) }
  }

  mutating func column(_ member: JSON.Member, on key: StoredKey, at position: Position) {
    if key.column == nil, catalog?.fields(of: position.className) != nil {
      return report(.rejected("a key that is not in the schema, on PostgreSQL"), at: member.keyOrigin)
    }
    let mayBeNull = !ResolvedPath(key.path, column: nil).isNeverNull && !position.keysWithValue.contains(member.key)
    let operators = member.value.members?.filter(\.isOperator) ?? []
    var tests = operators.map { ColumnTest(key: key, name: $0.key, operand: $0.value, origin: $0.origin) }
    if tests.isEmpty { tests = [ColumnTest(key: key, name: nil, operand: member.value, origin: member.origin)] }
    for test in tests {
      let nullFault = mayBeNull ? test.faultOnNull(isNegated: position.isNegated) : nil
      report(test.fault(among: member.value) ?? nullFault, at: test.origin)
    }
    for constraint in operators { besideColumn(constraint, among: member.value, on: key, at: position) }
  }

  /// Judges the operators whose faults depend on the rest of the request.
  private mutating func besideColumn(
    _ member: JSON.Member, among siblings: JSON, on key: StoredKey, at position: Position
  ) {
    switch member.key {
    case "$inQuery", "$notInQuery", "$select", "$dontSelect":
      subquery(member, on: key, at: position)
    case "$within", "$geoWithin":
      geo(member, among: siblings, on: key, at: position)
    case "$nearSphere" where !position.isInSubquery:
      if position.depth == 0, !query.shape.order.isEmpty {
        report(.misreadByPostgres("sorts by distance in place of the order; use $centerSphere"), at: member.origin)
      } else if position.depth > 0, !position.isUnderNor, !position.isAmongBranches, query.shape.order.isEmpty {
        report(.misreadByPostgres("does not sort by a $nearSphere inside $and"), at: member.origin)
      }
    default:
      break
    }
  }

  /// What goes wrong with a `$select` on a column, of the values under `source`.
  func fault(selectingColumn source: StoredKey, where condition: JSON?, for key: StoredKey) -> ServerFault? {
    let cannotCompare = ServerFault.misreadByPostgres("cannot look for these selected values in \(key.path.quoted)")
    guard !source.isDotted, !key.isDotted else { return cannotCompare }
    if let selected = source.type, let column = key.type, !ServerBehavior.canSelect(selected, forColumn: column) {
      return cannotCompare
    }
    let keysWithValue = condition.map { Self.keysWithValue(in: $0, isUnderNor: false) } ?? []
    guard source.path != .objectId, !keysWithValue.contains(source.path.description) else { return nil }
    return .misreadByPostgres("drops a selected null, or fails on it; rule it out in the sub-query")
  }

  /// The keys that a condition keeps from being null. Under a `$nor`, only a test that is never unknown does that.
  static func keysWithValue(in condition: JSON, isUnderNor: Bool) -> Set<String> {
    var keys: Set<String> = []
    for member in condition.members ?? [] {
      let branches = member.value.elements ?? []
      if member.key == "$and" {
        for branch in branches { keys.formUnion(keysWithValue(in: branch, isUnderNor: isUnderNor)) }
      } else if member.key == "$nor" {
        keys.formUnion(branches.compactMap(\.members?.only).filter { $0.value.scalar == .null }.map(\.key))
      } else if member.value["$exists"]?.scalar == true || member.value["$ne"]?.scalar == .null {
        keys.insert(member.key)
      } else if !isUnderNor, member.value.needsValue {
        keys.insert(member.key)
      }
    }
    return keys
  }
}

extension JSON {
  /// Whether this, under a key, is a test that null does not pass: `5`, or `{"$gt":5}`.
  fileprivate var needsValue: Bool {
    let operators = members?.filter(\.isOperator) ?? []
    guard !operators.isEmpty else { return scalar != .null }
    return operators.contains { Inequality(parseOperator: $0.key) != nil || $0.key == "$regex" }
  }
}
