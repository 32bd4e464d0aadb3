import WhereforeCore

extension SQLLayout {
  /// The layout of an SQLite database, read through your own connection. `run` gives the first column of each row of a
  /// statement, as text.
  ///
  ///     let layout = try SQLLayout(readingSQLite: { try String.fetchAll(db, sql: $0) })
  ///
  /// Each table is a class and each column a key. A foreign key `author_id` also gives the to-one `author`, and the
  /// table that it points to gets a to-many named after this one.
  ///
  /// A column's format is told from its declared type and all of its values, so this reads every row once. Where those
  /// leave it open, a test on the column is an error until you call ``declaring(_:in:as:)``.
  public init(readingSQLite run: (_ sql: String) throws -> [String]) throws {
    try self.init(readingSQLite: run) { _ in true }
  }

  /// The same, except that only the first rows are read of a column for which `isTested` is false. It is given the
  /// column's name, less any `_id`, and for a primary key also `objectId`.
  package init(readingSQLite run: (String) throws -> [String], isTested: (String) -> Bool) throws {
    let tables = try withoutActuallyEscaping(run) { run in
      try withoutActuallyEscaping(isTested) { try SQLiteCatalog(run: run, isTested: $0).tables() }
    }
    self.init(found: tables)
  }

  /// SQLite compares text by the bytes that it keeps, and those of UTF-16 are in another order.
  static func requireUTF8(readingSQLite run: (String) throws -> [String]) throws {
    guard let encoding = try run("PRAGMA encoding").first, encoding != "UTF-8" else { return }
    throw QueryError(.unknownFormat, "The database keeps its text as \(encoding), and only UTF-8 can be queried.")
  }
}

/// Asks SQLite about its tables. Each statement gives rows of JSON.
private struct SQLiteCatalog {
  /// A function takes only so many arguments, and one call gathers a scan's results.
  private static let columnsPerScan = 50

  let run: (String) throws -> [String]
  let isTested: (String) -> Bool

  func tables() throws -> [FoundTable] {
    try SQLLayout.requireUTF8(readingSQLite: run)
    let entries = try objects(
      """
      SELECT json_object('name', t.name, 'isTable', t.type = 'table', 'hasRowId', t.type = 'table' AND NOT t.wr, \
      'mayCollate', t.type <> 'table' OR s.sql LIKE '%collate%') FROM pragma_table_list AS t \
      JOIN sqlite_schema AS s ON s.name = t.name AND s.type IN ('table', 'view') \
      WHERE t.schema = 'main' AND t.type <> 'shadow' AND t.name NOT GLOB 'sqlite_*' ORDER BY t.name
      """)
    let isCoreData = entries.contains { $0["name"] == "Z_PRIMARYKEY" }
    var tables: [FoundTable] = []
    for entry in entries {
      do {
        tables.append(try table(entry, isCoreData: isCoreData))
      } catch  where entry["isTable"] != 1 {
        // A view may be broken, and a virtual table may need a module that this connection lacks.
        continue
      }
    }
    for index in tables.indices { tables[index].foreignKeys = try foreignKeys(of: tables[index], among: tables) }
    return tables
  }

  private func table(_ entry: QueryObject, isCoreData: Bool) throws -> FoundTable {
    var table = FoundTable(name: entry["name"]?.string ?? "")
    let described = try objects(
      """
      SELECT json_object('name', name, 'type', type, 'notNull', "notnull", 'place', pk, \
      'isForeignKey', name COLLATE NOCASE IN (SELECT "from" FROM pragma_foreign_key_list(\(.quoted(table.name))))) \
      FROM pragma_table_xinfo(\(.quoted(table.name))) WHERE hidden <> 1 ORDER BY cid
      """)
    let names = described.map { $0["name"]?.string ?? "" }
    table.primaryKey = zip(names, described).filter { $1["place"] != 0 }.map(\.0)
    let kinds = try kindsOfValues(in: names, of: table)
    for (name, column) in zip(names, described) {
      let isId = table.primaryKey == [name]
      let found = SQLiteColumn(
        declaredType: column["type"]?.string?.uppercased() ?? "", kinds: kinds[name] ?? [],
        holdsIds: isId || column["isForeignKey"] == 1, isInCoreDataStore: isCoreData)
      // A primary key can hold NULL, unless it is an integer.
      let isNullable = column["notNull"] != 1 && (!isId || found.kinds.contains(.null))
      var mapping = ColumnMapping(name, found.type, isNullable: isNullable)
      if mapping.type == .text {
        mapping.collation = entry["mayCollate"] == 1 ? collation(of: name, in: table) : .binary
      }
      table.columns.append(mapping)
    }
    let rowId = TableMapping.rowIdNames.first { alias in !names.contains { $0.lowercased() == alias } }
    if entry["hasRowId"] == 1 { table.spareId = rowId.map { ColumnMapping($0, .integer, isNullable: false) } }
    return table
  }

  private func kindsOfValues(in columns: [String], of table: FoundTable) throws -> [String: Set<SQLiteColumn.Kind>] {
    let byNeed = Dictionary(grouping: columns) { column in
      isTested(column.withoutIdEnding) || table.primaryKey == [column] && isTested("objectId")
    }
    var kinds: [String: Set<SQLiteColumn.Kind>] = [:]
    for (isWholeNeeded, columns) in byNeed {
      let limit: Fragment = isWholeNeeded ? "" : " LIMIT \(SQLiteColumn.sampleSize)"
      for start in stride(from: 0, to: columns.count, by: Self.columnsPerScan) {
        let batch = columns[start...].prefix(Self.columnsPerScan)
        // The column's own collation may be one that this connection lacks.
        let values: [Fragment] = batch.indices.map { "\(.name(batch[$0])) COLLATE BINARY AS _\($0)" }
        let lists: [Fragment] = batch.indices.map { "json_group_array(DISTINCT \(SQLiteColumn.kind(of: "_\($0)")))" }
        let scan: Fragment =
          "SELECT json_array(\(lists.joined())) FROM (SELECT \(values.joined()) FROM \(.name(table.name))\(limit))"
        for (column, list) in zip(batch, try rows(scan).first?.children ?? []) {
          kinds[column] = Set(list.children.compactMap(\.string).compactMap(SQLiteColumn.Kind.init))
        }
      }
    }
    return kinds
  }

  /// No pragma tells a column's collation, but a UNION merges the strings that it takes for equal.
  /// Nil for one that an app defines and this connection lacks.
  private func collation(of column: String, in table: FoundTable) -> ColumnMapping.Collation? {
    let strings: Fragment =
      "SELECT \(.name(column)) FROM \(.name(table.name)) WHERE 0 UNION VALUES ('a'), ('A'), ('a ')"
    guard let count = try? rows("SELECT CAST(count(*) AS TEXT) FROM (\(strings))").first else { return nil }
    // An app's own collation may order these three otherwise, so none of them is taken for binary.
    return count == 3 ? nil : .insensitive
  }

  /// The foreign keys of one column. SQLite's names ignore case, so each is given as its table spells it.
  private func foreignKeys(of table: FoundTable, among tables: [FoundTable]) throws -> [FoundTable.ForeignKey] {
    let keys = try objects(
      """
      SELECT json_object('from', "from", 'table', "table", 'to', "to") \
      FROM pragma_foreign_key_list(\(.quoted(table.name))) GROUP BY id HAVING count(*) = 1 ORDER BY id DESC
      """)
    func isSame(_ name: String, _ value: QueryValue?) -> Bool { name.lowercased() == value?.string?.lowercased() }
    return try keys.compactMap { key in
      guard let column = table.columns.first(where: { isSame($0.name, key["from"]) }),
        let target = tables.first(where: { isSame($0.name, key["table"]) })
      else { return nil }
      let named = target.columns.first { isSame($0.name, key["to"]) }?.name
      let targetColumn = key["to"] == .null ? target.primaryKey.only : named
      let found = FoundTable.ForeignKey(column: column, table: target.name, targetColumn: targetColumn)
      return try isSpelledOtherwise(found, in: table, than: target) ? nil : found
    }
  }

  /// Whether some row refers to `NO` as `no`, which `NOCASE` allows. A link compares bytes, and would lose that row.
  private func isSpelledOtherwise(_ key: FoundTable.ForeignKey, in table: FoundTable, than target: FoundTable) throws
    -> Bool
  {
    guard let id = target.column(key.targetColumn), id.collation == .insensitive else { return false }
    let (parent, child): (Fragment, Fragment) = ("p.\(.name(id.name))", "c.\(.name(key.column.name))")
    let differing = try rows(
      """
      SELECT '1' FROM \(.name(table.name)) AS c JOIN \(.name(target.name)) AS p ON \(parent) = \(child) \
      WHERE \(parent) <> \(child) COLLATE BINARY LIMIT 1
      """)
    return !differing.isEmpty
  }

  private func rows(_ statement: Fragment) throws -> [QueryValue] {
    try run(BoundSQL(statement, dialect: .sqlite).inlined).map { try QueryValue(json: $0) }
  }

  private func objects(_ statement: Fragment) throws -> [QueryObject] { try rows(statement).compactMap(\.object) }
}
