import SystemSQLite
import WhereforeStore

/// Stands in for the app's own driver, such as GRDB.
final class Database {
  struct Failure: Error { let message: String }

  private var connection: OpaquePointer?

  init(setUp script: String) throws {
    guard sqlite3_open(":memory:", &connection) == SQLITE_OK, let connection else { throw failure }
    try SQLiteFunctions.register(on: connection)
    guard sqlite3_exec(connection, script, nil, nil, nil) == SQLITE_OK else { throw failure }
  }

  deinit { sqlite3_close(connection) }

  /// Each row's values as text, by their columns' names.
  func rows(_ sql: String, _ bindings: [SQLBinding] = []) throws -> [[String: String]] {
    var statement: OpaquePointer?
    guard sqlite3_prepare_v2(connection, sql, -1, &statement, nil) == SQLITE_OK else { throw failure }
    defer { sqlite3_finalize(statement) }
    for (binding, index) in zip(bindings, Int32(1)...) { try bind(binding, at: index, in: statement) }
    var rows: [[String: String]] = []
    while sqlite3_step(statement) == SQLITE_ROW {
      var row: [String: String] = [:]
      for column in 0..<sqlite3_column_count(statement) {
        let name = String(cString: sqlite3_column_name(statement, column))
        row[name] = sqlite3_column_text(statement, column).map { String(cString: $0) }
      }
      rows.append(row)
    }
    guard sqlite3_reset(statement) == SQLITE_OK else { throw failure }
    return rows
  }

  private var failure: Failure { Failure(message: String(cString: sqlite3_errmsg(connection))) }

  private func bind(_ binding: SQLBinding, at index: Int32, in statement: OpaquePointer?) throws {
    switch binding {
    case .text(let text):
      sqlite3_bind_text(statement, index, text, -1, unsafeBitCast(-1, to: sqlite3_destructor_type.self))
    case .integer(let number): sqlite3_bind_int64(statement, index, number)
    default: throw Failure(message: "This example binds only text and integers.")
    }
  }
}
