import Wherefore
import WhereforeCSQLite

/// The classes, Relations, indexes and types of a store, as one revision of its file has them.
///
///     directory.table(for: "Player")  // "objects_1"
struct Directory: TableDirectory {
  /// What the entries of an index depend on. Releases of SQLite read some decimals as different doubles.
  static let indexer = [
    "SQLite \(String(cString: sqlite3_libversion()))", DecimalReader.isExact ? "exact" : "inexact",
    "Unicode \(TextOptions.unicodeVersion)",
  ].joined(separator: ", ")

  private(set) var revision: Int64 = 0
  /// The catalog that was set, if one was.
  var catalog: SchemaCatalog?
  var classes: [ExactString: Int64] = [:]
  var relations: [JoinClass: Int64] = [:]
  var indexes: [StoreIndex] = []
  /// The `indexer` that made the file's indexes.
  var indexedBy = ""
  private(set) var types = KeyTypes()

  init(reading connection: Connection) throws {
    try connection.forEachRow("SELECT revision, catalog, indexedBy FROM facts", []) { row in
      revision = row.integer(0)
      catalog = row.text(1).isEmpty ? nil : try SchemaCatalog(json: row.text(1))
      indexedBy = row.text(2)
    }
    try connection.forEachRow("SELECT id, name FROM classes", []) { classes[ExactString($0.text(1))] = $0.integer(0) }
    try connection.forEachRow("SELECT id, className, key FROM relations", []) { row in
      relations[JoinClass(key: row.text(2), owner: row.text(1))] = row.integer(0)
    }
    let sql = "SELECT i.id, name, key, i.id IN array_indexes FROM indexes AS i JOIN classes ON classes.id = i.class"
    indexes = try connection.rows(sql) { row in
      let path = try FieldPath(dotted: row.text(2))
      return StoreIndex(id: row.integer(0), className: row.text(1), path: path, hasArrays: row.integer(3) != 0)
    }
    types = try KeyTypes(reading: connection)
  }

  var hasStaleIndexes: Bool { !indexes.isEmpty && indexedBy != Self.indexer }

  /// The Relations that have members, though none of their owners has a mark for them.
  var unmarkedRelations: [JoinClass: Int64] {
    relations.filter { join, _ in types.keys(of: join.owner.text)?[join.key] == nil }
  }

  /// `tables` may stand in for this directory, to learn which tables a statement names.
  func target(catalog: SchemaCatalog?, tables: (any TableDirectory)? = nil) -> SQLTarget {
    var layout = SQLLayout.document()
    layout.tables = tables ?? self
    return SQLTarget(.store(readsDecimalsExactly: DecimalReader.isExact), layout: layout, catalog: catalog)
  }

  /// The classes that have ever been stored or indexed.
  var classNames: [String] { classes.keys.inOrder().map(\.text) }

  func id(of className: String) -> Int64 { classes[ExactString(className)] ?? 0 }
  func table(for className: String) -> String { "objects_\(id(of: className))" }

  func joinTable(key: String, of className: String) -> String {
    "members_\(relations[JoinClass(key: key, owner: className)] ?? 0)"
  }

  func hasRelation(_ join: JoinClass) -> Bool { relations[join] != nil }

  func relations(of className: String) -> [JoinClass: Int64] {
    relations.filter { $0.key.owner == ExactString(className) }
  }

  func index(on path: FieldPath, of className: String) -> StoreIndex? {
    indexes.first { $0.path == path && $0.className == ExactString(className) }
  }

  func candidates(passing test: ValueTest, at path: FieldPath, in className: String) -> Fragment? {
    index(on: path, of: className)?.candidates(passing: test)
  }

  func fields(of className: String) -> [ExactString: FieldType] {
    catalog?.fields(of: className) ?? SchemaCatalog.standardFields
  }
}
