/// The layouts as the command line and `.wherefore.json` name them: `--layout document`.
///
/// Each is for SQL or for MongoDB, and leaves the other as it is.
package enum LayoutName: String, Sendable, CaseIterable {
  /// For SQL, a column for each key.
  case columns
  /// For SQL, one column of JSON.
  case document
  /// For MongoDB, Parse Server's storage form.
  case parse
  /// For MongoDB, a field for each key.
  case plain
}

extension [LayoutName] {
  /// The last of these that is for SQL.
  package var sql: SQLLayout? {
    last { $0 == .columns || $0 == .document }.map { $0 == .columns ? .columns() : .document() }
  }

  /// The last of these that is for MongoDB.
  package var mongo: MongoLayout? { last { $0 == .parse || $0 == .plain }.map { $0 == .parse ? .parse() : .plain() } }
}
