import Wherefore

/// Runs queries on one snapshot of a store: `try pool.read { try $0.count(query, label: nil, viewer: .anonymous) }`.
package struct StoreReader {
  /// One result, such as `{"objectId":"p1"}`. It is decoded only if that is needed.
  package enum Row {
    /// The stored JSON, as for a plain query. It is valid until the next row.
    case json(Bytes)
    /// An object that was changed, as by `keys=name`, or that the matcher found.
    case object(QueryObject)
  }

  /// A resolved query and its SQL, such as `SELECT doc FROM objects_1 WHERE …`. It has none if SQLite cannot run it
  /// exactly.
  struct Compiled {
    /// The query as it was given.
    let query: ResolvedQuery
    /// What is run, which an observer may have narrowed to a few objects.
    let running: ResolvedQuery
    /// With the roles that the store gives them.
    let viewer: Viewer
    let catalog: SchemaCatalog?
    let executor: Executor
    /// The rows of the query's own class that the matcher would try.
    let rows: StoredRows
    var statements: (objects: BoundSQL?, count: BoundSQL?)?
  }

  package let connection: Connection
  let directory: Directory
  var options: CompileOptions
  let settledDoubts: SettledDoubts
  /// Whether a key that no stored object has draws a warning. A model's keys cannot be misspelt.
  var checksKeys = true

  package var classNames: [String] { directory.classNames }

  func results(of query: ObjectQuery, label: String?, viewer: Viewer) throws -> QueryResults {
    let compiled = try compile(query, label: label, viewer: viewer, fetches: true, counts: query.asksForCount)
    return try results(of: compiled, for: query)
  }

  func results(of compiled: Compiled, for query: ObjectQuery) throws -> QueryResults {
    var objects: [QueryObject] = []
    let count = try run(compiled) { row in
      switch row {
      case .json(let json): objects.append(try QueryObject(stored: json))
      case .object(let object): objects.append(object)
      }
    }
    return QueryResults(objects: objects, count: count, of: query)
  }

  /// Hands on each result, and gives the number of matches if the query asks for it.
  package func run(_ query: ObjectQuery, label: String?, viewer: Viewer, emit: (Row) throws -> Void) throws -> Int? {
    let compiled = try compile(query, label: label, viewer: viewer, fetches: true, counts: query.asksForCount)
    return try run(compiled, emit: emit)
  }

  private func run(_ compiled: Compiled, emit: (Row) throws -> Void) throws -> Int? {
    let query = compiled.running
    if let statements = compiled.statements, let sql = statements.objects {
      let hidesKeys = query.access?.protectedKeys(of: query.className).isEmpty == false
      let isShaped = query.shape.projection != Projection() || hidesKeys
      let shaper = isShaped ? Shaper(for: query, executor: compiled.executor) : nil
      var shaping = Shaping(shaper: shaper)
      guard sql.mayStop else {
        try connection.forEachRow(sql.text, sql.bindings) { try shaping.add($0.bytes(0), emit) }
        try shaping.flush(emit)
        return try statements.count.map(number)
      }
      // Nothing is handed on until it is certain that the matcher need not start again.
      var documents: [[UInt8]] = []
      let count = try unlessStopped {
        documents = try connection.rows(sql.text, sql.bindings) { Array($0.bytes(0)) }
        return try statements.count.map(number)
      }
      if let count {
        for document in documents { try document.withUnsafeBufferPointer { try shaping.add($0, emit) } }
        try shaping.flush(emit)
        return count
      }
    }
    return try compiled.executor.run(query, in: compiled.rows) {
      for case .object(let object) in try $0.objects(limits: options.limits) { try emit(.object(object)) }
    }
  }

  package func count(_ query: ObjectQuery, label: String?, viewer: Viewer) throws -> Int {
    try count(try compile(query.countAlone, label: label, viewer: viewer, fetches: false, counts: true))
  }

  func count(_ compiled: Compiled) throws -> Int {
    let count = try compiled.statements?.count.flatMap { sql in try unlessStopped { try number(sql) } }
    return try count ?? compiled.executor.count(compiled.query, in: compiled.rows)
  }

  /// The steps of SQLite's plan for a query.
  package func plan(of query: ObjectQuery, label: String?, viewer: Viewer) throws -> [String] {
    let compiled = try compile(query, label: label, viewer: viewer, fetches: true, counts: false)
    guard let sql = compiled.statements?.objects else { return [] }
    return try connection.rows("EXPLAIN QUERY PLAN " + sql.text, sql.bindings) { $0.text(3) }
  }

  func labels(named name: String?) throws -> [ObjectStore.Label] {
    let deleted =
      "SELECT count(*) FROM edits CROSS JOIN pins USING (class, object) WHERE isDeleted AND label = labels.id"
    let sql = """
      SELECT name, writtenAt, (SELECT count(*) FROM pins WHERE label = id) - (\(deleted)) FROM labels \
      WHERE name \(name == nil ? "NOTNULL" : "= ?") ORDER BY name
      """
    return try connection.rows(sql, name.map { [.text($0)] } ?? []) { row in
      ObjectStore.Label(
        name: row.text(0), writtenAt: Timestamp(milliseconds: row.integer(1)), count: Int(clamping: row.integer(2)))
    }
  }

  /// The whole of an object, whoever may read it.
  func storedObject(_ pointer: ObjectPointer) throws -> QueryObject? {
    let sql = "SELECT doc FROM \(directory.table(for: pointer.className)) WHERE objectId = ?"
    return try connection.rows(sql, [.text(pointer.objectId)]) { try $0.object(0) }.first
  }

  func protectedKeys(of className: String) -> Set<ExactString> {
    Access.protectedKeys(of: className, in: directory.catalog)
  }

  private func rows(in label: String?, reads: ReadLog? = nil) -> StoredRows {
    StoredRows(connection: connection, directory: directory, label: label, reads: reads)
  }

  /// Nil if the SQL met a pointer or a Relation whose class is not known, which only the matcher can follow.
  private func unlessStopped<Value>(_ run: () throws -> Value) throws -> Value? {
    do { return try run() } catch let error as QueryError where error.stopReason != nil { return nil }
  }

  private func number(_ sql: BoundSQL) throws -> Int {
    try connection.rows(sql.text, sql.bindings) { Int(clamping: $0.integer(0)) }.first ?? 0
  }

  func compile(
    _ query: ObjectQuery, label: String?, viewer: Viewer, fetches: Bool, counts: Bool, watch: Watch? = nil
  ) throws
    -> Compiled
  {
    guard !query.className.isEmpty else { throw QueryError(.classNeeded, "A query on a store needs a class.") }
    var readsJoinRows = false
    query.forEachPart { _, className, _ in readsJoinRows = readsJoinRows || JoinClass(name: className) != nil }
    guard !readsJoinRows else {
      throw QueryError(.unsupportedClause, "A Relation's rows are not a class; query them with relatedTo.")
    }
    var options = options
    options.catalog = try directory.catalog ?? inferredCatalog(for: query)
    // Includes and roles are worked out by the code that does so in memory.
    let executor = options.executor(on: rows(in: nil, reads: watch?.reads), for: query)
    var rows = rows(in: label)
    rows.onlyIds = watch?.ids
    let range = try rows.range(of: query.className, ordersEveryQuery: watch != nil)
    let viewer = try executor.addingRoles(to: viewer)
    return try options.compile(query, as: viewer) { resolved, log in
      if checksKeys, directory.catalog == nil, query.restriction == nil {
        let catalog = options.catalog ?? directory.types.catalog
        log.add(try doubts(about: query, as: viewer, catalog: catalog, executor: executor))
      }
      let running = watch?.ids.map(resolved.narrowed) ?? resolved
      let catalog = options.catalog(for: query)
      var compiled = Compiled(
        query: resolved, running: running, viewer: viewer, catalog: catalog, executor: executor, rows: rows)
      // Another SQLite made the indexes and this one could not rebuild them, so they might miss rows.
      guard !directory.hasStaleIndexes else { return compiled }
      var found = DiagnosticLog()
      func select(_ output: SQLTarget.Output) -> BoundSQL {
        directory.target(catalog: catalog, tables: watch?.reads.tables(forStatementOn: directory))
          .select(output, of: running, within: range, log: &found)
      }
      let objects = fetches ? select(.columns("doc")) : nil
      let count = counts ? select(.count) : nil
      if let refusal = found.diagnostics.first(where: { $0.severity == .error }) {
        // Inferred types shape the SQL, and come from objects that a viewer may not be able to read.
        let mayTell = viewer.ignoresACLs || directory.catalog != nil
        guard mayTell else { return compiled }
        log.report(.matchedRowByRow, "\(refusal.message) Every object of the class is tested in memory instead.")
      } else {
        log.add(found.diagnostics)
        compiled.statements = (objects, count)
      }
      return compiled
    }
  }
}

/// Hands on rows as they are, or shapes them a batch at a time, so that `include=team` fetches many teams at once.
private struct Shaping {
  let shaper: Shaper?
  var waiting: [QueryValue] = []

  mutating func add(_ json: Bytes, _ emit: (StoreReader.Row) throws -> Void) throws {
    guard shaper != nil else { return try emit(.json(json)) }
    waiting.append(try QueryValue(stored: json))
    if waiting.count >= 1000 { try flush(emit) }
  }

  mutating func flush(_ emit: (StoreReader.Row) throws -> Void) throws {
    for case .object(let object) in try shaper?.shape(waiting) ?? [] { try emit(.object(object)) }
    waiting = []
  }
}
