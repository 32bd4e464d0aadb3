import Foundation
import WhereforeCPostgres
import WhereforeStore

/// An engine failed on SQL that was written for it.
package struct EngineFailure: Error, CustomStringConvertible {
  let message: String
  let sql: String

  init(_ message: String, sql: String) {
    self.message = message
    self.sql = sql
  }

  package var description: String { "\(message.prefix(400))\n\(sql.prefix(3000))" }
}

/// A connection to an empty database of its own.
package protocol Database: AnyObject {
  /// One column of each row, as text.
  func column(_ name: String?, of sql: String, _ bindings: [SQLBinding]) throws -> [String]
}

extension Database {
  package func execute(_ statements: String...) throws { for sql in statements { _ = try column(nil, of: sql, []) } }

  package func ids(of sql: BoundSQL) throws -> [String] { try column("objectId", of: sql.text, sql.bindings) }

  /// The layout that the database's own catalog gives.
  package func layout(_ engine: Engine) throws -> SQLLayout {
    if engine == .sqlite { return try SQLLayout(readingSQLite: { try column(nil, of: $0, []) }) }
    return try SQLLayout(postgresCatalog: column(nil, of: SQLLayout.postgresCatalogQuery, []))
  }
}

package enum Engine: CaseIterable, Sendable {
  case sqlite, postgres

  /// PostgreSQL takes part under `Scripts/with-postgres.sh`, which `make test` uses.
  package static let available = allCases.filter { $0 == .sqlite || PostgresDatabase.address != nil }

  package var dialect: SQLDialect { self == .sqlite ? .sqlite : .postgres }

  package func open() throws -> any Database { self == .sqlite ? try SQLiteDatabase() : try PostgresDatabase() }
}

private final class SQLiteDatabase: Database {
  private let directory: ScratchDirectory
  private let connection: Connection

  init() throws {
    directory = try ScratchDirectory()
    connection = try Connection(path: directory.path())
    try connection.execute(script: "PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF")
  }

  func column(_ name: String?, of sql: String, _ bindings: [SQLBinding]) throws -> [String] {
    do {
      return try connection.rows(sql, bindings) { $0.text(name.flatMap($0.column(named:)) ?? 0) }
    } catch {
      throw EngineFailure("\(error)", sql: sql)
    }
  }
}

private final class PostgresDatabase: Database {
  static let address = ProcessInfo.processInfo.environment["WHEREFORE_TEST_POSTGRES"]

  private let connection: OpaquePointer?

  init() throws {
    guard let address = Self.address else { throw EngineFailure("WHEREFORE_TEST_POSTGRES is not set.", sql: "") }
    connection = PQconnectdb(address + " client_encoding=UTF8")
    // Whatever is created is then seen by this connection alone, and goes with it.
    try execute("SET search_path = pg_temp", "SET client_min_messages = error")
  }

  deinit { PQfinish(connection) }

  func column(_ name: String?, of sql: String, _ bindings: [SQLBinding]) throws -> [String] {
    let values = bindings.map { binding in
      if case .blob(let bytes) = binding { return strdup("\\x" + bytes.hex) }
      return strdup(binding.value.string ?? binding.value.json)
    }
    let result = PQexecParams(connection, sql, Int32(values.count), nil, values.map { UnsafePointer($0) }, nil, nil, 0)
    defer {
      PQclear(result)
      for value in values { free(value) }
    }
    guard [PGRES_COMMAND_OK, PGRES_TUPLES_OK].contains(PQresultStatus(result)) else {
      throw EngineFailure(String(cString: PQerrorMessage(connection)), sql: sql)
    }
    let column = name.map { PQfnumber(result, "\"\($0)\"") } ?? 0
    return (0..<PQntuples(result)).map { PQgetvalue(result, $0, column).map { String(cString: $0) } ?? "" }
  }
}
