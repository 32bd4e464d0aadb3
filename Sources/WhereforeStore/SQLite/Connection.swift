import Wherefore
import WhereforeCSQLite

/// One connection to SQLite, for one thread at a time.
///
///     try connection.integer("SELECT id FROM labels WHERE name = ?", .text("leaders"))
package final class Connection {
  /// The most statements that are kept, so that queries of ever new shapes cannot fill memory.
  private static let cacheCapacity = 128

  let handle: OpaquePointer
  let path: String
  private let functions: FunctionState
  private var statements: [ExactString: Statement] = [:]

  package convenience init(path: String, createsFile: Bool = true, options: CompileOptions = CompileOptions())
    throws(QueryError)
  {
    // To SQLite, ":memory:", "file:…" and "" are not the names of files.
    let name = path.hasPrefix("/") ? path : "./" + path
    let flags = SQLITE_OPEN_READWRITE | (createsFile ? SQLITE_OPEN_CREATE : 0)
    try self.init(name: name, flags: flags, path: path, options: options)
  }

  /// Opens a file for reading alone. `parameters` are those of SQLite's URIs.
  convenience init(reading path: String, parameters: String, options: CompileOptions) throws(QueryError) {
    let escaped = path.utf8.map { $0 == "/" ? "/" : "%" + $0.padded(to: 2, radix: 16) }.joined()
    let name = "file:\(path.hasPrefix("/") ? "//" : "./")\(escaped)?\(parameters)"
    try self.init(name: name, flags: SQLITE_OPEN_READONLY | SQLITE_OPEN_URI, path: path, options: options)
  }

  private init(name: String, flags: Int32, path: String, options: CompileOptions) throws(QueryError) {
    var opened: OpaquePointer?
    let status =
      name.utf8.contains(0) ? SQLITE_CANTOPEN : sqlite3_open_v2(name, &opened, flags | SQLITE_OPEN_NOMUTEX, nil)
    guard status == SQLITE_OK, let opened else {
      let systemError = sqlite3_system_errno(opened)
      let reason = systemError == 0 ? String(cString: sqlite3_errstr(status)) : String(cString: strerror(systemError))
      sqlite3_close_v2(opened)
      throw QueryError(.unreadableFile, "The store cannot be opened: \(reason).", inFile: path)
    }
    self.handle = opened
    self.path = path
    self.functions = FunctionState(options)
    try functions.register(on: opened)
  }

  /// The file's path past any symbolic links, which is where SQLite keeps its log.
  var realPath: String { sqlite3_db_filename(handle, "main").map { String(cString: $0) } ?? path }

  deinit {
    statements = [:]
    sqlite3_close_v2(handle)
  }

  /// The number of rows that the last statement changed.
  var changes: Int { Int(sqlite3_changes64(handle)) }
  var lastRowId: Int64 { sqlite3_last_insert_rowid(handle) }
  var absolutePath: String { sqlite3_db_filename(handle, "main").map(String.init(cString:)) ?? path }

  /// Runs statements that have no placeholders.
  package func execute(script: String) throws(QueryError) {
    guard sqlite3_exec(handle, script, nil, nil, nil) == SQLITE_OK else { throw failure() }
  }

  package func execute(_ sql: String, _ bindings: SQLBinding...) throws { try execute(sql, bindings) }

  func execute(_ sql: String, _ bindings: [SQLBinding]) throws { try forEachRow(sql, bindings) { _ in } }

  package func rows<Value>(_ sql: String, _ bindings: [SQLBinding] = [], _ read: (Statement) throws -> Value) throws
    -> [Value]
  {
    var values: [Value] = []
    try forEachRow(sql, bindings) { values.append(try read($0)) }
    return values
  }

  /// The first column of the first row.
  package func integer(_ sql: String, _ bindings: SQLBinding...) throws -> Int64? {
    try rows(sql, bindings) { $0.integer(0) }.first
  }

  package func forEachRow(_ sql: String, _ bindings: [SQLBinding], _ read: (Statement) throws -> Void) throws {
    let statement = try statement(for: sql)
    try run(statement, isBound: statement.bind(bindings), read)
  }

  /// Runs a statement that the caller keeps and has bound, which saves finding it again for each of many rows.
  func run(_ statement: Statement, isBound: Bool, _ read: (Statement) throws -> Void = { _ in }) throws {
    defer { statement.reset() }
    guard isBound else { throw failure() }
    while true {
      switch sqlite3_step(statement.handle) {
      case SQLITE_ROW: try read(statement)
      case SQLITE_DONE: return
      default: throw failure()
      }
    }
  }

  /// How long to wait for a writer in another process.
  func setBusyTimeout(_ timeout: Duration) {
    // SQLite takes milliseconds in 32 bits.
    let bounded = min(max(timeout, .zero), .seconds(2_000_000))
    sqlite3_busy_timeout(handle, Int32(bounded / .milliseconds(1)))
  }

  /// How much of the file SQLite may keep in memory. It is only advice, so a failure does not matter.
  func setCacheSize(kibibytes: Int) { try? execute(script: "PRAGMA cache_size = -\(kibibytes)") }

  /// Runs `body` on one snapshot, and keeps all of its changes or none.
  /// `committing` is given the commit to make, and may do more around it.
  func transaction<Value>(
    writes: Bool, committing: (() throws -> Void) throws -> Void = { try $0() }, _ body: () throws -> Value
  ) throws -> Value {
    try execute(writes ? "BEGIN IMMEDIATE" : "BEGIN")
    do {
      let value = try body()
      try requireTransaction()
      try committing { try execute("COMMIT") }
      return value
    } catch {
      // After some errors SQLite has rolled back by itself.
      if isInTransaction { try? execute("ROLLBACK") }
      throw error
    }
  }

  /// Keeps all of `body`'s changes or none, inside a transaction that goes on.
  func savepoint<Value>(_ body: () throws -> Value) throws -> Value {
    try requireTransaction()
    try execute("SAVEPOINT step")
    do {
      let value = try body()
      try requireTransaction()
      try execute("RELEASE step")
      return value
    } catch {
      if isInTransaction { try execute(script: "ROLLBACK TO step; RELEASE step") }
      throw error
    }
  }

  /// Throws if SQLite has rolled the transaction back. A caller may have caught that error and gone on, and its later
  /// changes must not be kept without the earlier ones.
  private func requireTransaction() throws(QueryError) {
    guard !isInTransaction else { return }
    throw QueryError(.storeFailed, "An earlier error ended this transaction, so nothing was changed.", inFile: path)
  }

  var isInTransaction: Bool { sqlite3_get_autocommit(handle) == 0 }

  /// A prepared statement, from the cache unless that one is still running. So a row's reader may run the same SQL.
  func statement(for sql: String) throws(QueryError) -> Statement {
    if let known = statements[ExactString(sql)], sqlite3_stmt_busy(known.handle) == 0 { return known }
    if statements.count >= Self.cacheCapacity { statements.removeAll() }
    let statement = try prepare(sql)
    statements[ExactString(sql)] = statement
    return statement
  }

  private func prepare(_ sql: String) throws(QueryError) -> Statement {
    var statement: OpaquePointer?
    guard sqlite3_prepare_v2(handle, sql, -1, &statement, nil) == SQLITE_OK, let statement else { throw failure() }
    return Statement(statement)
  }

  private func failure() -> QueryError {
    if let fault = functions.fault.take() { return fault }
    if wherefore_lacks_room(handle) != 0 {
      return QueryError(.storeFull, "The store has no room to grow, so nothing was changed.", inFile: path)
    }
    return switch sqlite3_errcode(handle) {
    case SQLITE_READONLY, SQLITE_CANTOPEN:
      QueryError(
        .storeReadOnly, "The store or its directory cannot be written to, so nothing was changed.", inFile: path)
    case SQLITE_BUSY:
      QueryError(.storeBusy, "Another writer has held the database for longer than the time allowed.", inFile: path)
    default: QueryError(.storeFailed, "SQLite failed: \(String(cString: sqlite3_errmsg(handle))).", inFile: path)
    }
  }
}
