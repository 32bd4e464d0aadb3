import SystemSQLite
import Wherefore

/// Stands in for the server's own driver, such as GRDB or PostgresNIO.
final class Database {
  struct Failure: Error { let message: String }

  private var connection: OpaquePointer?

  init(setUp script: String) throws {
    guard sqlite3_open(":memory:", &connection) == SQLITE_OK,
      sqlite3_exec(connection, script, nil, nil, nil) == SQLITE_OK
    else { throw failure }
  }

  deinit { sqlite3_close(connection) }

  private var failure: Failure { Failure(message: String(cString: sqlite3_errmsg(connection))) }

  /// The `doc` column of each row.
  func documents(_ sql: BoundSQL) throws -> [String] {
    var statement: OpaquePointer?
    guard sqlite3_prepare_v2(connection, sql.text, -1, &statement, nil) == SQLITE_OK else { throw failure }
    defer { sqlite3_finalize(statement) }
    for (index, binding) in zip(Int32(1)..., sql.bindings) { bind(binding, to: statement, at: index) }
    var documents: [String] = []
    while true {
      let status = sqlite3_step(statement)
      guard status == SQLITE_ROW else { if status == SQLITE_DONE { return documents } else { throw failure } }
      documents.append(String(cString: sqlite3_column_text(statement, 1)))
    }
  }

  private func bind(_ binding: SQLBinding, to statement: OpaquePointer?, at index: Int32) {
    let copies = unsafeBitCast(-1, to: sqlite3_destructor_type.self)
    switch binding {
    case .integer(let number): sqlite3_bind_int64(statement, index, number)
    case .real(let number): sqlite3_bind_double(statement, index, number)
    case .text(let text): sqlite3_bind_text(statement, index, text, -1, copies)
    case .boolean(let truth): sqlite3_bind_int(statement, index, truth ? 1 : 0)
    case .blob(let bytes): sqlite3_bind_blob(statement, index, bytes, Int32(bytes.count), copies)
    @unknown default: sqlite3_bind_null(statement, index)
    }
  }
}
