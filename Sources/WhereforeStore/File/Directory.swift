import Wherefore

/// The classes, Relations and catalog of a store, as one revision of its file has them.
struct Directory: TableDirectory {
  let revision: Int64
  var catalog: SchemaCatalog?
  var classes: [ExactString: Int64] = [:]
  var relations: [JoinClass: Int64] = [:]

  init(revision: Int64, reading connection: Connection) throws {
    self.revision = revision
    if let json = try connection.rows("SELECT catalog FROM store", [], { $0.text(0) }).first, !json.isEmpty {
      catalog = try SchemaCatalog(json: json)
    }
    try connection.forEachRow("SELECT id, name FROM classes", []) { classes[ExactString($0.text(1))] = $0.integer(0) }
    try connection.forEachRow("SELECT id, className, key FROM relations", []) { row in
      relations[JoinClass(key: row.text(2), owner: row.text(1))] = row.integer(0)
    }
  }

  var target: SQLTarget { target(catalog: catalog) }

  func target(catalog: SchemaCatalog?) -> SQLTarget {
    var layout = SQLLayout.document()
    layout.tables = self
    return SQLTarget(.store(readsDecimalsExactly: DecimalReader.isExact), layout: layout, catalog: catalog)
  }

  /// The classes that have ever been stored or indexed.
  var classNames: [String] { classes.keys.sorted().map(\.text) }

  func id(of className: String) -> Int64 { classes[ExactString(className)] ?? 0 }
  func table(for className: String) -> String { "objects_\(id(of: className))" }

  func joinTable(key: String, of className: String) -> String {
    "members_\(relations[JoinClass(key: key, owner: className)] ?? 0)"
  }

  func hasRelation(_ join: JoinClass) -> Bool { relations[join] != nil }

  func fields(of className: String) -> [ExactString: FieldType] {
    catalog?.fields(of: className) ?? SchemaCatalog.standardFields
  }
}
