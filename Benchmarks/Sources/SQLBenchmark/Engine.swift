import CPostgres
import Foundation
import Wherefore
import WhereforeCSQLite

struct Failure: Error {
  let message: String
}

/// A statement and the values of its placeholders.
struct Statement {
  let text: String
  var bindings: [SQLBinding] = []
  /// Whether the text that is bound is PostgreSQL's `text[]`.
  var bindsArray = false
}

/// What our statements return beside a table's own columns. The engine works them out, but a record has no use for them.
let addedColumns = ["objectId", "_cursor"]

/// A connection that, as a driver does, prepares a statement, binds its values with their types and decodes each row.
protocol Engine {
  var name: String { get }
  var dialect: SQLDialect { get }
  func rows(of statement: Statement) throws -> [[String]]
}

struct SQLiteEngine: Engine {
  let name = "SQLite"
  let dialect = SQLDialect.sqlite
  private var database: OpaquePointer?

  init(path: String) throws {
    guard sqlite3_open(path, &database) == SQLITE_OK else { throw failure }
  }

  func rows(of statement: Statement) throws -> [[String]] {
    var prepared: OpaquePointer?
    guard sqlite3_prepare_v2(database, statement.text, -1, &prepared, nil) == SQLITE_OK else { throw failure }
    defer { sqlite3_finalize(prepared) }
    for (binding, index) in zip(statement.bindings, Int32(1)...) {
      switch binding {
      case .integer(let number): sqlite3_bind_int64(prepared, index, number)
      case .text(let text): _ = wherefore_bind_text(prepared, index, text, text.utf8.count)
      default: throw Failure(message: "The benchmark binds only integers and text.")
      }
    }
    let columns = (0..<sqlite3_column_count(prepared)).filter {
      !addedColumns.contains(String(cString: sqlite3_column_name(prepared, $0)))
    }
    var rows: [[String]] = []
    var status = sqlite3_step(prepared)
    while status == SQLITE_ROW {
      rows.append(columns.map { sqlite3_column_text(prepared, $0).map { String(cString: $0) } ?? "" })
      status = sqlite3_step(prepared)
    }
    guard status == SQLITE_DONE else { throw failure }
    return rows
  }

  private var failure: Failure { Failure(message: String(cString: sqlite3_errmsg(database))) }
}

struct PostgresEngine: Engine {
  private static let bigint: Oid = 20
  private static let text: Oid = 25
  private static let textArray: Oid = 1009

  let name = "PostgreSQL"
  let dialect = SQLDialect.postgres
  private let connection: OpaquePointer?

  init(address: String) { connection = PQconnectdb(address) }

  func rows(of statement: Statement) throws -> [[String]] {
    let parameters = try statement.bindings.map { binding -> (type: Oid, text: String) in
      switch binding {
      case .integer(let number): (Self.bigint, String(number))
      case .text(let text): (statement.bindsArray ? Self.textArray : Self.text, text)
      default: throw Failure(message: "The benchmark binds only integers and text.")
      }
    }
    let values = parameters.map { strdup($0.text) }
    let result = PQexecParams(
      connection, statement.text, Int32(values.count), parameters.map(\.type), values.map { UnsafePointer($0) }, nil,
      nil, 0)
    defer {
      PQclear(result)
      for value in values { free(value) }
    }
    guard [PGRES_COMMAND_OK, PGRES_TUPLES_OK].contains(PQresultStatus(result)) else {
      throw Failure(message: String(cString: PQerrorMessage(connection)))
    }
    let columns = (0..<PQnfields(result)).filter { !addedColumns.contains(String(cString: PQfname(result, $0))) }
    return (0..<PQntuples(result)).map { row in
      columns.map { PQgetvalue(result, row, $0).map { String(cString: $0) } ?? "" }
    }
  }
}
