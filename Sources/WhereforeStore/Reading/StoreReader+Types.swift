import Wherefore

// What a store with no catalog knows of its keys from the objects that it holds.
extension StoreReader {
  /// The catalog that the stored objects imply. A Relation whose owners have no mark for it leads to the one class that
  /// has its members.
  private func inferredCatalog() throws -> SchemaCatalog {
    let unmarked = directory.unmarkedRelations
    guard !unmarked.isEmpty else { return directory.types.catalog }
    var fields = directory.types.fields
    for (join, relation) in unmarked {
      fields[join.owner, default: [:]][join.key] = try memberClass(of: join, relation).map(FieldType.relation)
    }
    return SchemaCatalog(inferred: fields)
  }

  /// The inferred catalog, or nil for a query that must not use it.
  ///
  /// A policy allows paths by its own schema, which the data may not widen. And an order by a Relation would be
  /// refused, which would tell a viewer about objects that they cannot read.
  package func inferredCatalog(for query: ObjectQuery) throws -> SchemaCatalog? {
    guard query.restriction == nil else { return nil }
    let catalog = try inferredCatalog()
    var ordersByRelation = false
    query.forEachPart { part, _, _ in
      guard case .query(let inner) = part else { return }
      let steps = inner.shape.order.flatMap { catalog.steps(along: $0.path, from: inner.className) }
      ordersByRelation = ordersByRelation || steps.contains { $0.type?.isRelation == true }
    }
    return ordersByRelation ? nil : catalog
  }

  private func memberClass(of join: JoinClass, _ relation: Int64) throws -> String? {
    if join == .usersOfRole { return "_User" }
    if join == .rolesOfRole { return "_Role" }
    let members = "SELECT relatedId FROM members_\(relation) LIMIT 20"
    let classesWithMembers = try directory.classNames.filter { className in
      try connection.integer("SELECT 1 FROM \(directory.table(for: className)) WHERE objectId IN (\(members))") != nil
    }
    return classesWithMembers.only
  }

  /// Warnings of keys that no object has, or that hold another type than they are compared with.
  func doubts(about query: ObjectQuery, as viewer: Viewer, catalog: SchemaCatalog, executor: Executor) throws
    -> [QueryDiagnostic]
  {
    var untyped = options
    untyped.catalog = nil
    var log = DiagnosticLog(showsPlaces: false)
    // The types are counted over all objects, so a viewer is told only what their own rows show. All have an id.
    func knownTypes(under key: ExactString) -> [ValueType] {
      if directory.hasRelation(JoinClass(key: key.text, owner: query.className)) { return [.pointer] }
      return viewer.ignoresACLs || key == "objectId" ? directory.types.valueTypes(under: key, in: query.className) : []
    }
    let elsewhere = viewer.ignoresACLs ? keysMissingElsewhere(in: query, catalog: catalog) : []
    // What is sought does not depend on the viewer, whose access is worked out only if rows must be read.
    let sought = DataSample(untyped.resolve(query, as: .ignoringACLs, log: &log), knownTypes: knownTypes)
    guard !sought.isComplete else { return elsewhere }
    let question = SettledDoubts.Question(className: query.className, viewer: viewer, subjects: sought.subjects)
    guard !settledDoubts.contains(question) else { return elsewhere }
    let resolved = untyped.resolve(query, as: viewer, log: &log)
    let sample = DataSample(resolved, knownTypes: knownTypes)
    if options.readsPlainJSON { sample.prefixOfLocalIds = ObjectPointer.localPrefix }
    try sample.limitToVisibleRows(of: resolved, executor: executor)
    try fill(sample, from: query.className)
    if sample.diagnostics.isEmpty, sample.rows > 0 || sample.isCutShort { settledDoubts.insert(question) }
    return sample.diagnostics + elsewhere
  }

  /// Shows the sample a class's rows, until it has seen what it seeks or 5,000 of them.
  private func fill(_ sample: DataSample, from className: String) throws {
    /// Ends the scan early.
    struct Enough: Error {}
    var rowsLeft = 5000
    do {
      try connection.forEachRow("SELECT doc FROM \(directory.table(for: className))", []) { row in
        sample.observe(json: row.bytes(0))
        rowsLeft -= 1
        if sample.isComplete || rowsLeft == 0 { throw Enough() }
      }
    } catch is Enough {
      sample.isCutShort = true
    }
  }

  /// Warnings of keys past a pointer, or in sub-queries, that no object of their class has.
  private func keysMissingElsewhere(in query: ObjectQuery, catalog: SchemaCatalog) -> [QueryDiagnostic] {
    var doubts: [QueryDiagnostic] = []
    query.forEachPart { part, _, origin in
      guard case .key(let key, let className) = part, let step = catalog.steps(along: key.path, from: className).last
      else { return }
      let isElsewhere = step.position > 0 || className != query.className
      guard isElsewhere, step.type == nil, Accessor(rawValue: step.key.text) == nil else { return }
      guard let keys = directory.types.keys(of: step.className), keys[step.key] == nil else { return }
      let hint = Spelling.hint(for: step.key.text, among: keys.keys.map(\.text))
      let message = "The key \(step.key.text.quoted) is nowhere in the class \(step.className.quoted).\(hint)"
      doubts.append(QueryDiagnostic(.keyNeverSeen, message, at: origin))
    }
    return doubts
  }
}
