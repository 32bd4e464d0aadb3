import Wherefore

// What a store with no catalog knows of its keys from the objects that it holds.
extension StoreReader {
  /// A Relation whose owners have no mark for it leads to the one class that has its members.
  func inferredCatalog() throws -> SchemaCatalog {
    let unmarked = directory.relations.filter { join, _ in directory.types.keys(of: join.owner.text)?[join.key] == nil }
    guard !unmarked.isEmpty else { return directory.types.catalog }
    var fields = directory.types.fields
    for (join, relation) in unmarked {
      fields[join.owner, default: [:]][join.key] = try memberClass(of: join, relation).map(FieldType.relation)
    }
    return SchemaCatalog(inferred: fields)
  }

  private func memberClass(of join: JoinClass, _ relation: Int64) throws -> String? {
    if join == .usersOfRole { return "_User" }
    if join == .rolesOfRole { return "_Role" }
    let members = "SELECT relatedId FROM members_\(relation) LIMIT 20"
    return try directory.classNames.filter { className in
      try connection.integer("SELECT 1 FROM \(directory.table(for: className)) WHERE objectId IN (\(members))") != nil
    }.only
  }

  /// Warnings of keys that no object has, or that hold another type than they are compared with.
  func doubts(about query: ObjectQuery, resolved: ResolvedQuery, catalog: SchemaCatalog, executor: Executor) throws
    -> [QueryDiagnostic]
  {
    try doubtsFromSample(resolved, executor: executor)
      + keysMissingElsewhere(in: query, catalog: catalog, suggests: resolved.access == nil)
  }

  /// The types are counted for top-level keys alone, and over objects that the viewer may not read too. So they can
  /// only settle a doubt, and what they leave is looked for in the rows.
  private func doubtsFromSample(_ query: ResolvedQuery, executor: Executor) throws
    -> [QueryDiagnostic]
  {
    let sample = try DataSample(query, executor: executor) {
      directory.types.valueTypes(under: $0, in: query.className)
    }
    guard !sample.isComplete else { return [] }
    struct Enough: Error {}
    let mostRows = 10_000
    var rows = 0
    do {
      try connection.forEachRow("SELECT doc FROM \(directory.table(for: query.className))", []) { row in
        sample.observe(json: row.bytes(0))
        rows += 1
        if sample.isComplete || rows == mostRows { throw Enough() }
      }
    } catch is Enough {
      // Too few of the rows were the viewer's to say anything.
      guard sample.isComplete else { return [] }
    }
    return sample.diagnostics
  }

  /// Keys past a pointer, and in sub-queries.
  private func keysMissingElsewhere(in query: ObjectQuery, catalog: SchemaCatalog, suggests: Bool) -> [QueryDiagnostic]
  {
    var doubts: [QueryDiagnostic] = []
    query.forEachPart { part, _, origin in
      guard case .key(let key, let className) = part, let step = catalog.steps(along: key.path, from: className).last,
        step.position > 0 || className != query.className, step.type == nil, Accessor(rawValue: step.key.text) == nil,
        let keys = directory.types.keys(of: step.className), keys[step.key] == nil
      else { return }
      let hint = suggests ? Spelling.hint(for: step.key.text, among: keys.keys.map(\.text)) : ""
      let message = "The key \(step.key.text.quoted) is nowhere in the class \(step.className.quoted).\(hint)"
      doubts.append(QueryDiagnostic(.keyNeverSeen, message, at: origin))
    }
    return doubts
  }
}
