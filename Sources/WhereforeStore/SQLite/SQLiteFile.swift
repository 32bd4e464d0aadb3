import Wherefore
import WhereforeCSQLite

/// Any SQLite file, open for reading alone: `try SQLiteFile.reading("app.sqlite") { try $0.layout() }`.
package struct SQLiteFile {
  private let connection: Connection

  /// Whether a file starts as SQLite's do. A pipe is not read, since that would use its first bytes up.
  package static func isOne(at path: String) -> Bool { wherefore_is_sqlite_file(path) != 0 }

  /// Runs `body` on one snapshot of the file. Nothing is written to it, and no log is made for it.
  package static func reading<Value>(
    _ path: String, options: CompileOptions = CompileOptions(), _ body: (SQLiteFile) throws -> Value
  ) throws -> Value {
    guard isOne(at: path) else {
      throw QueryError(.unreadableFile, "There is no SQLite database here that can be read.", inFile: path)
    }
    // A file that has a log or a journal is in use, and its locks count. SQLite would make a log for any other that is
    // in WAL mode, and could not remove it. So that one is read with no locks, and compared before and after.
    let stamp = wherefore_file_stamp(path)
    var connection = try Connection(reading: path, parameters: "immutable=1", options: options)
    let isInUse = ["-wal", "-journal"].contains { wherefore_file_stamp(connection.realPath + $0) != 0 }
    if isInUse { connection = try Connection(reading: path, parameters: "mode=ro", options: options) }
    connection.setBusyTimeout(.seconds(5))
    // The file may be anyone's, so its views and triggers get no function that has an effect.
    try connection.execute(script: "PRAGMA trusted_schema = OFF")
    let result = Result { try connection.transaction(writes: false) { try body(SQLiteFile(connection: connection)) } }
    guard isInUse || wherefore_file_stamp(path) == stamp else {
      throw QueryError(.storeBusy, "Another process changed the file while it was being read.", inFile: path)
    }
    return try result.get()
  }

  /// The layout of the file's tables. For `isTested`, see `SQLLayout.init(readingSQLite:isTested:)`.
  package func layout(isTested: (String) -> Bool = { _ in true }) throws -> SQLLayout {
    try SQLLayout(readingSQLite: firstColumn, isTested: isTested)
  }

  /// Throws if the file belies what a layout from elsewhere says of the columns that a query reads.
  package func requireFit(of layout: SQLLayout, for query: ObjectQuery) throws {
    try layout.requireFit(for: query, readingSQLite: firstColumn)
  }

  private func firstColumn(of sql: String) throws -> [String] { try connection.rows(sql) { $0.text(0) } }

  /// Hands on each row of a statement, with its values as SQLite has them.
  package func forEachRow(of sql: BoundSQL, _ take: (QueryObject) throws -> Void) throws {
    var names: [String] = []
    do {
      try connection.forEachRow(sql.text, sql.bindings) { row in
        if names.isEmpty { names = row.columnNames }
        try take(QueryObject(zip(names, 0...).map { ($0, row.value($1)) }))
      }
    } catch let error as QueryError {
      guard let reason = error.stopReason else { throw error }
      throw QueryError(.unsupportedClause, "SQL cannot run this on the file's rows, since \(reason).")
    }
  }
}
