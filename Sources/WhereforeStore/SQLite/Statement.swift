import Wherefore
import WhereforeCSQLite

/// A prepared statement and its current row: `row.text(0)` in `connection.rows("SELECT name FROM classes") { … }`.
package final class Statement {
  let handle: OpaquePointer

  init(_ handle: OpaquePointer) { self.handle = handle }

  deinit { sqlite3_finalize(handle) }

  package func integer(_ column: Int32) -> Int64 { sqlite3_column_int64(handle, column) }
  package func text(_ column: Int32) -> String { bytes(column).text }

  package func column(named name: String) -> Int32? { columnNames.firstIndex(of: name).map(Int32.init(clamping:)) }

  /// A column's text, which is valid until the next row.
  func bytes(_ column: Int32) -> Bytes {
    let start = sqlite3_column_text(handle, column)
    return Bytes(start: start, count: Int(sqlite3_column_bytes(handle, column)))
  }

  /// A column's value in the type that SQLite has for it.
  func value(_ column: Int32) -> QueryValue {
    switch sqlite3_column_type(handle, column) {
    case SQLITE_INTEGER: .integer(integer(column))
    case SQLITE_FLOAT: .double(sqlite3_column_double(handle, column))
    case SQLITE_TEXT: .string(text(column))
    case SQLITE_BLOB: .bytes(blob(column))
    default: .null
    }
  }

  private func blob(_ column: Int32) -> [UInt8] {
    let start = sqlite3_column_blob(handle, column)
    return Array(UnsafeRawBufferPointer(start: start, count: Int(sqlite3_column_bytes(handle, column))))
  }

  var columnNames: [String] {
    (0..<sqlite3_column_count(handle)).map { sqlite3_column_name(handle, $0).map(String.init(cString:)) ?? "" }
  }

  func reset() { sqlite3_reset(handle) }

  /// The object in a column that the store wrote. Its size was checked then, under whatever limits held.
  func object(_ column: Int32) throws -> QueryObject { try QueryObject(stored: bytes(column)) }

  /// Binds a value to a placeholder, counted from 1. Each `bind` gives false if SQLite refused the value.
  func bind(_ number: Int64, at index: Int32) -> Bool { sqlite3_bind_int64(handle, index, number) == SQLITE_OK }

  func bind(_ text: Bytes, at index: Int32) -> Bool {
    wherefore_bind_text(handle, index, text.baseAddress, text.count) == SQLITE_OK
  }

  func bind(_ bindings: [SQLBinding]) -> Bool {
    zip((1 as Int32)..., bindings).allSatisfy { index, binding in
      switch binding {
      case .integer(let number): bind(number, at: index)
      case .real(let number): sqlite3_bind_double(handle, index, number) == SQLITE_OK
      case .boolean(let truth): bind(truth ? 1 : 0, at: index)
      case .text(let text): text.withBytes { bind($0, at: index) }
      case .blob(let bytes): wherefore_bind_blob(handle, index, bytes, bytes.count) == SQLITE_OK
      }
    }
  }
}
