import Wherefore

// Tables, indexes and the catalog. A change raises the revision, so that other connections read the directory again.
extension StoreWriter {
  package var classNames: [String] { directory.classNames }
  package var catalog: SchemaCatalog? { directory.catalog }

  func classId(of className: String) throws -> Int64 {
    if let id = directory.classes[ExactString(className)] { return id }
    try connection.execute("INSERT INTO classes (name) VALUES (?)", .text(className))
    let id = connection.lastRowId
    try connection.execute(script: StoreFormat.objectTable(id))
    directory.classes[ExactString(className)] = id
    try revise()
    return id
  }

  func joinTable(key: String, of className: String) throws -> String {
    let name = JoinClass(key: key, owner: className)
    if directory.relations[name] == nil {
      try connection.execute("INSERT INTO relations (className, key) VALUES (?, ?)", .text(className), .text(key))
      let id = connection.lastRowId
      try connection.execute(script: StoreFormat.joinTable(id))
      directory.relations[name] = id
      try revise()
    }
    return directory.joinTable(key: key, of: className)
  }

  /// Keeps a catalog. The stored objects are held to it at the end of the transaction, which may yet replace them.
  package func setCatalog(_ catalog: SchemaCatalog?) throws {
    guard catalog != directory.catalog else { return }
    let earlier = directory
    directory.catalog = catalog
    try connection.execute("UPDATE store SET catalog = ?", .text(catalog?.json ?? ""))
    try revise()
    for (name, classId) in directory.classes {
      let fields = directory.fields(of: name.text)
      if fields.keys.contains(where: {
        catalog?.type(of: $0, in: name.text) != earlier.catalog?.type(of: $0, in: name.text)
      }) {
        uncheckedClasses.insert(name)
      }
      guard fields != earlier.fields(of: name.text) else { continue }
      // A key's type decides how it is spelled in SQL, and so what its indexes are on.
      for (id, key) in try connection.rows(
        "SELECT id, key FROM indexes WHERE class = ?", [.integer(classId)], { ($0.integer(0), $0.text(1)) })
      {
        try dropIndexes(numbered: id)
        // One that no index can serve under this catalog goes without, until the catalog changes again.
        try build((try? indexes(on: key, className: name.text)) ?? [], numbered: id, className: name.text)
      }
    }
  }

  func checkRedescribedClasses() throws {
    for name in uncheckedClasses {
      try connection.forEachRow("SELECT doc FROM objects_\(directory.id(of: name.text))", []) {
        _ = try storedForm(of: try $0.object(0, limits: limits), className: name.text)
      }
    }
  }

  package func createIndex(on key: String, className: String) throws {
    let classId = SQLBinding.integer(try classId(of: className))
    try connection.execute("INSERT OR IGNORE INTO indexes (class, key) VALUES (?, ?)", classId, .text(key))
    let isNew = connection.changes > 0
    guard let id = try connection.integer("SELECT id FROM indexes WHERE class = ? AND key = ?", classId, .text(key))
    else { return }
    // A key that is indexed already gets only the parts that it lacks.
    let definitions = isNew ? try indexes(on: key, className: className) : try? indexes(on: key, className: className)
    try build(definitions ?? [], numbered: id, className: className)
  }

  /// False if there was none.
  package func removeIndex(on key: String, className: String) throws -> Bool {
    let sql = "DELETE FROM indexes WHERE class = ? AND key = ? RETURNING id"
    guard let id = try connection.integer(sql, .integer(directory.id(of: className)), .text(key)) else { return false }
    try dropIndexes(numbered: id)
    return true
  }

  private func indexes(on key: String, className: String) throws -> [IndexDefinition] {
    var log = DiagnosticLog()
    let definitions = directory.target.indexes(on: try FieldPath(dotted: key), of: className, log: &log)
    try log.finish()
    return definitions
  }

  private func build(_ definitions: [IndexDefinition], numbered id: Int64, className: String) throws {
    for (part, definition) in definitions.enumerated() {
      let (name, table) = ("key_\(id)_\(part)", directory.table(for: className))
      let sql: Fragment =
        "CREATE INDEX IF NOT EXISTS \(.name(name)) ON \(.name(table)) (\(definition.expression))\(definition.whereClause)"
      try connection.execute(script: BoundSQL(sql, dialect: .sqlite).inlined)
    }
  }

  private func dropIndexes(numbered id: Int64) throws {
    let names = try connection.rows("SELECT name FROM sqlite_schema WHERE name GLOB ?", [.text("key_\(id)_*")]) {
      $0.text(0)
    }
    for name in names { try connection.execute(script: BoundSQL("DROP INDEX \(.name(name))", dialect: .sqlite).text) }
  }

  private func revise() throws { try connection.execute("UPDATE store SET revision = revision + 1") }
}
