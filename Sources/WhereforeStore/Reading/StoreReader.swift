import Wherefore

/// Queries on one snapshot of a store.
package struct StoreReader {
  /// A query, and its statements. It has none if SQLite cannot run it exactly.
  private struct Compiled {
    let query: ResolvedQuery
    var statements: (objects: BoundSQL?, count: BoundSQL?)?
  }

  package let connection: Connection
  let directory: Directory
  private let options: CompileOptions

  init(connection: Connection, directory: Directory, options: CompileOptions) {
    var options = options
    options.catalog = directory.catalog
    (self.connection, self.directory, self.options) = (connection, directory, options)
  }

  /// Includes and roles are worked out by the code that does so in memory.
  private func executor(for query: ObjectQuery) -> Executor { options.executor(on: rows(in: nil), for: query) }

  /// Hands on each result, and gives the number of matches if the query asks for it.
  package func run(_ query: ObjectQuery, label: String?, viewer: Viewer, emit: (QueryObject) throws -> Void) throws
    -> Int?
  {
    let compiled = try compile(query, label: label, viewer: viewer, fetches: true, counts: query.asksForCount)
    let executor = executor(for: query)
    if let statements = compiled.statements, let sql = statements.objects {
      let shaper = Shaper(query.projection, for: compiled.query, executor: executor)
      let isShaped =
        query.projection != Projection() || compiled.query.access?.protectedKeys(of: query.className).isEmpty == false
      guard sql.mayStop else {
        try fetch(sql, shapedBy: isShaped ? shaper : nil, emit)
        return try statements.count.map(number)
      }
      // Nothing is handed on until it is certain that the matcher need not start again.
      var objects: [QueryObject] = []
      let count = try unlessStopped {
        try fetch(sql, shapedBy: isShaped ? shaper : nil) { objects.append($0) }
        return try statements.count.map(number)
      }
      if let count {
        try objects.forEach(emit)
        return count
      }
    }
    return try executor.run(
      compiled.query, projection: query.projection, counts: query.asksForCount, in: rows(in: label)
    ) {
      for case .object(let object) in try $0.objects(limits: options.limits) { try emit(object) }
    }
  }

  package func count(_ query: ObjectQuery, label: String?, viewer: Viewer) throws -> Int {
    let compiled = try compile(query.countAlone, label: label, viewer: viewer, fetches: false, counts: true)
    let count = try compiled.statements?.count.flatMap { sql in try unlessStopped { try number(sql) } }
    return try count ?? executor(for: query).count(compiled.query, in: rows(in: label))
  }

  /// Nil if the SQL met a pointer or a Relation that no catalog declares, which only the matcher can follow.
  private func unlessStopped<Value>(_ run: () throws -> Value) throws -> Value? {
    do { return try run() } catch let error as QueryError where error.isStop { return nil }
  }

  /// The steps of SQLite's plan for a query.
  package func plan(of query: ObjectQuery, label: String?, viewer: Viewer) throws -> [String] {
    let compiled = try compile(query, label: label, viewer: viewer, fetches: true, counts: false)
    guard let sql = compiled.statements?.objects else { return [] }
    return try connection.rows("EXPLAIN QUERY PLAN " + sql.text, sql.bindings) { $0.text(3) }
  }

  func labels(named name: String?) throws -> [ObjectStore.Label] {
    let sql = """
      SELECT name, writtenAt, (SELECT count(*) FROM pins WHERE label = id) FROM labels \
      WHERE name \(name == nil ? "NOTNULL" : "= ?") ORDER BY name
      """
    return try connection.rows(sql, name.map { [.text($0)] } ?? []) { row in
      ObjectStore.Label(
        name: row.text(0), writtenAt: Timestamp(milliseconds: row.integer(1)), count: Int(clamping: row.integer(2)))
    }
  }

  package var classNames: [String] { directory.classNames }

  private func rows(in label: String?) -> StoredRows {
    StoredRows(connection: connection, directory: directory, label: label)
  }

  private func fetch(_ sql: BoundSQL, shapedBy shaper: Shaper?, _ emit: (QueryObject) throws -> Void) throws {
    guard let shaper else {
      return try connection.forEachRow(sql.text, sql.bindings) { try emit(try $0.object(0, limits: options.limits)) }
    }
    var waiting: [QueryValue] = []
    func flush() throws {
      for case .object(let object) in try shaper.shape(waiting) { try emit(object) }
      waiting = []
    }
    try connection.forEachRow(sql.text, sql.bindings) { row in
      waiting.append(.object(try row.object(0, limits: options.limits)))
      if waiting.count >= 1000 { try flush() }
    }
    try flush()
  }

  private func number(_ sql: BoundSQL) throws -> Int {
    try connection.rows(sql.text, sql.bindings) { Int(clamping: $0.integer(0)) }.first ?? 0
  }

  private func compile(_ query: ObjectQuery, label: String?, viewer: Viewer, fetches: Bool, counts: Bool) throws
    -> Compiled
  {
    guard !query.className.isEmpty else { throw QueryError(.classNeeded, "A query on a store needs a class.") }
    var readsJoinRows = false
    query.forEachPart { _, className, _ in readsJoinRows = readsJoinRows || JoinClass(name: className) != nil }
    guard !readsJoinRows else {
      throw QueryError(.unsupportedClause, "A Relation's rows are not a class; query them with relatedTo.")
    }
    let selection = try rows(in: label).selection(of: query.className)
    return try options.compile(query, as: try executor(for: query).addingRoles(to: viewer)) { resolved, log in
      var found = DiagnosticLog()
      func select(_ output: SQLTarget.Output) -> BoundSQL {
        directory.target(catalog: options.catalog(for: query)).select(
          output, of: resolved, within: selection, log: &found)
      }
      let statements = (fetches ? select(.columns("doc")) : nil, counts ? select(.count) : nil)
      guard let refusal = found.diagnostics.first(where: { $0.severity == .error }) else {
        log.add(found.diagnostics)
        return Compiled(query: resolved, statements: statements)
      }
      log.report(.matchedRowByRow, "\(refusal.message) Every object of the class is tested in memory instead.")
      return Compiled(query: resolved)
    }
  }
}

extension QueryError {
  fileprivate var isStop: Bool {
    diagnostics.contains {
      $0.cause == .storeFailed && $0.message.withBytes { BoundSQL.stopMark.withBytes($0.offset) } != nil
    }
  }
}
