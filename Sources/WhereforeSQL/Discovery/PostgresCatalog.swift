import WhereforeCore

extension SQLLayout {
  /// The query whose rows describe a PostgreSQL database, for ``init(postgresCatalog:)``.
  ///
  ///     let rows = try await client.query(PostgresQuery(unsafeSQL: SQLLayout.postgresCatalogQuery))
  ///
  /// It gives one column of text, with a row for each table and view on the `search_path`. It reads none of their rows.
  public static let postgresCatalogQuery = """
    SELECT json_build_object(
      'name', c.relname,
      'columns', (
        SELECT json_agg(json_build_object(
          'name', a.attname, 'notNull', a.attnotnull, 'type', e.typname, 'isArray', e.oid <> t.oid,
          'labels', (
            SELECT json_agg(enumlabel ORDER BY enumsortorder) FROM pg_enum
            WHERE enumtypid = e.oid AND d.oid = t.oid AND pg_type_is_visible(e.oid)),
          'isDeterministic', o.collisdeterministic,
          'isBinary', o.collname IN ('C', 'POSIX', 'ucs_basic') OR o.collname = 'default' AND (
            SELECT datlocprovider = 'c' AND datcollate IN ('C', 'POSIX') FROM pg_database
            WHERE datname = current_database())
        ) ORDER BY a.attnum)
        FROM pg_attribute a
        JOIN pg_type d ON d.oid = a.atttypid
        JOIN pg_type t ON t.oid = coalesce(nullif(d.typbasetype, 0), d.oid)
        JOIN pg_type e ON e.oid = CASE t.typcategory WHEN 'A' THEN t.typelem ELSE t.oid END
        LEFT JOIN pg_collation o ON o.oid = a.attcollation
        WHERE a.attrelid = c.oid AND a.attnum > 0 AND NOT a.attisdropped
          AND has_column_privilege(c.oid, a.attnum, 'SELECT')),
      'primaryKey', (
        SELECT json_agg(a.attname) FROM pg_constraint k
        JOIN pg_attribute a ON a.attrelid = c.oid AND a.attnum = ANY (k.conkey)
        WHERE k.conrelid = c.oid AND k.contype = 'p'),
      'foreignKeys', (
        SELECT json_agg(json_build_object('from', a.attname, 'table', r.relname, 'to', b.attname) ORDER BY a.attnum)
        FROM pg_constraint k
        JOIN pg_class r ON r.oid = k.confrelid AND pg_table_is_visible(r.oid) AND NOT r.relispartition
        JOIN pg_attribute a ON a.attrelid = c.oid AND a.attnum = k.conkey[1]
        JOIN pg_attribute b ON b.attrelid = r.oid AND b.attnum = k.confkey[1]
        WHERE k.conrelid = c.oid AND k.contype = 'f' AND cardinality(k.conkey) = 1)
    )::text AS description
    FROM pg_class c
    WHERE c.relkind IN ('r', 'p', 'v', 'm', 'f') AND NOT c.relispartition AND pg_table_is_visible(c.oid)
      AND c.relnamespace NOT IN ('pg_catalog'::regnamespace, 'information_schema'::regnamespace)
    ORDER BY c.relname
    """

  /// The layout of a PostgreSQL database, from the text of each row that ``postgresCatalogQuery`` gave.
  ///
  ///     let layout = try SQLLayout(postgresCatalog: descriptions)
  ///
  /// Each table is a class and each column a key. A foreign key `author_id` also gives the to-one `author`, and the
  /// table that it points to gets a to-many named after this one.
  public init(postgresCatalog rows: some Sequence<String>) throws {
    self.init(found: try rows.map(FoundTable.init(postgres:)).filter { !$0.columns.isEmpty })
  }
}

extension FoundTable {
  fileprivate init(postgres row: String) throws {
    guard let table = try? QueryObject(json: row), let name = table["name"]?.string, table["columns"] != nil else {
      throw QueryError(.invalidSchema, "This is not a row of SQLLayout.postgresCatalogQuery: \(row.quoted).")
    }
    self.init(name: name)
    let described = table["columns"]?.array?.compactMap(\.object) ?? []
    columns = described.map(ColumnMapping.init(postgres:))
    primaryKey = table["primaryKey"]?.array?.compactMap(\.string) ?? []
    // Such a column may refer to `NO` as `no`. A link compares bytes, and would lose that row.
    let spelledFreely = described.filter(\.ignoresCase).map { $0["name"] }
    for case .object(let key) in table["foreignKeys"]?.array ?? [] where !spelledFreely.contains(key["from"]) {
      guard let column = column(key["from"]?.string), let target = key["table"]?.string else { continue }
      foreignKeys.append(ForeignKey(column: column, table: target, targetColumn: key["to"]?.string))
    }
  }
}

extension ColumnMapping {
  private static let postgresTypes: [String: SQLType] = [
    "text": .text, "varchar": .text, "bpchar": .text, "citext": .text, "int2": .integer, "int4": .integer,
    "int8": .integer, "float4": .float, "float8": .double, "numeric": .decimal, "bool": .boolean,
    "timestamptz": .timestamp, "timestamp": .timestampWithoutZone, "date": .timestampWithoutZone, "uuid": .uuid,
    "bytea": .blob, "json": .json, "jsonb": .jsonb,
  ]

  fileprivate init(postgres column: QueryObject) {
    let typeName = column["type"]?.string ?? ""
    let labels = column["labels"]?.array?.compactMap(\.string)
    var type = labels.map { SQLType.enumeration(typeName, labels: $0) } ?? Self.postgresTypes[typeName]
    // A `char(n)` ignores the spaces at its end.
    let isInsensitive = column.ignoresCase || typeName == "bpchar"
    var collation: Collation? = isInsensitive ? .insensitive : column["isBinary"] == true ? .binary : nil
    let isArray = column["isArray"] == true
    if isArray {
      type = isInsensitive || type == .blob ? nil : type.map(SQLType.array)
      collation = nil
    }
    let reason = "a query has no type for PostgreSQL's \(typeName)\(isArray ? "[]" : ""), so cast it in a view"
    self.init(
      column["name"]?.string ?? "", type ?? .unknown(reason), isNullable: column["notNull"] != true,
      collation: collation)
  }
}

extension QueryObject {
  /// Whether a column, as the catalog query describes it, takes strings that are spelled differently for equal.
  fileprivate var ignoresCase: Bool { self["isDeterministic"] == false || self["type"] == "citext" }
}
