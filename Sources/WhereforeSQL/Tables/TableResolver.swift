import WhereforeCore

/// Finds the table of a class and the column of a key, by the layout and the catalog.
///
/// `Player.name` may be `"Player"."name"`, `"Player"."doc" ->> '$.name'` or a mapped `players.player_name`. Each format
/// of column is the job of ``ColumnReader``, and going from one table to another that of ``LinkReader``.
struct TableResolver: ContextWriter {
  let context: SQLContext
  private var layout: SQLLayout { context.layout }
  private var columns: ColumnReader { ColumnReader(context: context) }

  /// The table of a class, for a statement whose FROM clause is the caller's.
  func table(_ className: String, alias: Fragment?) -> Table {
    let mapping = layout.mapping(for: className)
    if mapping == nil, layout.isWhole, !className.isEmpty {
      let hint = Spelling.hint(for: className, among: layout.mappings.keys.inOrder())
      context.refuse("The mapping has no table or class \(className.quoted).\(hint)", as: .unsupportedKey)
    }
    let name = name(ofTable: mapping?.table ?? layout.tableName(for: className), schema: mapping?.schema)
    let fields = context.catalog?.fields(of: className)
    return Table(className: className, mapping: mapping, fields: fields, name: name, alias: alias)
  }

  /// The table for a FROM clause. To Parse Server a class that it has never heard of is empty; to SQL it is an error.
  func table(toSelect className: String, alias: Fragment?) -> Table {
    let table = table(className, alias: alias)
    guard table.fields == nil, table.mapping == nil, layout.tables == nil, !className.isEmpty else { return table }
    guard context.catalog?.lacks(className) == true else {
      // In the columns layout this goes without saying, since the columns are taken to be there too.
      if layout.documentColumn != nil {
        context.note(.assumedTable, "With no schema, \(className.quoted) is taken to have a table.")
      }
      return table
    }
    context.note(.assumedTable, "The schema lacks \(className.quoted), so it is taken to have no objects.")
    var document: Fragment = ""
    if let column = layout.documentColumn { document = ", \(dialect.json(parsing: .null)) AS \(.name(column))" }
    let empty: Fragment = "(SELECT '' AS \"objectId\"\(document) WHERE \(SQLCondition.never))"
    return Table(
      className: className, mapping: nil, fields: nil, name: empty, alias: alias ?? table.name, exists: false)
  }

  /// The table that lists the members of a Relation, under a new alias. For a foreign key that is their own.
  func joinTable(_ key: String, of className: String) -> JoinTable {
    let mapping = layout.mapping(for: className)
    let alias = context.newAlias()
    func column(_ mapped: ColumnMapping) -> Scalar {
      columns.identifier(.primary("\(alias).\(.name(mapped.name))"), mapped)
    }
    func join(_ source: Fragment, owner: Scalar, member: Scalar) -> JoinTable {
      let rows = Rows(source: source, alias: alias, element: .scalar(member), position: member.sql)
      return JoinTable(rows: rows, owner: owner, member: member)
    }
    guard let relation = mapping?.relations[key] else {
      let source = name(ofTable: layout.joinTableName(key: key, of: className), schema: mapping?.schema)
      let ids = ["owningId", "relatedId"].map { Scalar(.primary("\(alias).\(.name($0))"), .string) }
      return join(source, owner: ids[0], member: ids[1])
    }
    switch relation.membership {
    case .joinTable(let table, let member):
      return join(name(ofTable: table, schema: mapping?.schema), owner: column(relation.owner), member: column(member))
    case .foreignKey(let memberClass):
      let members = table(toSelect: memberClass, alias: alias)
      return join(members.name, owner: column(relation.owner), member: id(of: members))
    }
  }

  /// A row's `objectId`.
  func id(of table: Table) -> Scalar {
    if table.lacksId { table.refuseId(in: context) }
    var id = Scalar(table.column("objectId"), .string)
    if let mapped = table.mapping?.id { id = columns.identifier(table.column(mapped.name), mapped) }
    id.isNeverNull = true
    return id
  }

  /// The pointer to a row: SELF.
  func pointer(to table: Table) -> SQLValue { .scalar(id(of: table).asPointer(to: table.className)) }

  /// The column that holds a whole object, in the document layout.
  func document(of table: Table) -> JSONNode? {
    layout.documentColumn.map { JSONNode(.column(table.column($0)), type: .object) }
  }

  /// The value of a key that is kept in the row itself, as all but a Relation are.
  func value(stored pathKey: PathKey, ofType type: FieldType?, in table: Table) -> SQLValue {
    let key = pathKey.name
    if let mapped = table.mapping?.columns[key.text], case .unknown(let reason) = mapped.type.shape {
      if !pathKey.use.needsOnlyPresence { refuseUnknownFormat(of: key, in: table, because: reason) }
      return .string(table.column(mapped.name))
    }
    // The `count` of `books.count` is tried as a key first.
    if pathKey.use.isTentative, layout.documentColumn == nil, lacksColumn(for: key, in: table) { return .missing }
    let stored = column(for: key, ofType: type, in: table)
    guard case .pointers(let className) = context.catalog?.type(of: key, in: table.className), !stored.isMissing else {
      return stored
    }
    guard case .json(var node) = stored else {
      context.refuse("An Array of pointers must be mapped to a column of JSON.", as: .unsupportedKey)
      return .missing
    }
    node.elementClass = className
    return .json(node)
  }

  private func refuseUnknownFormat(of key: ExactString, in table: Table, because reason: String) {
    let subject = "The format of \(key.text.quoted) in \(table.className.quoted) is not known"
    let remedy = "Declare its type in the file that `wherefore schema` prints, or with layout.declaring(_:in:as:)"
    context.refuse("\(subject): \(reason). \(remedy).", as: .unknownFormat)
  }

  /// Whether a mapping lists the table's columns, and neither it nor the catalog has one for a key.
  private func lacksColumn(for key: ExactString, in table: Table) -> Bool {
    guard let columns = table.mapping?.columns, !columns.isEmpty else { return false }
    return columns[key.text] == nil && !table.isDeclared(key) && key != "ACL"
  }

  private func column(for key: ExactString, ofType type: FieldType?, in table: Table) -> SQLValue {
    if key == "objectId" { return .scalar(id(of: table)) }
    if !table.exists || key == "ACL" && table.mapping?.hasACL == false { return .missing }
    if let mapped = table.mapping?.columns[key.text] {
      return columns.value(in: table.column(mapped.name), mapped, declared: type)
    }
    if let document = document(of: table) {
      guard dialect.canSpell(key: key.text) else { return containers.member(key, of: .json(document)) }
      var node = document.appending(.key(key.text), type: type)
      node.isPlainDate = key.isTimestampKey
      return .json(node)
    }
    if lacksColumn(for: key, in: table) {
      let hint = Spelling.hint(for: key.text, among: table.mapping?.keys ?? [])
      context.refuse(
        "The mapping of \(table.className.quoted) has no column for \(key.text.quoted).\(hint)", as: .unsupportedKey)
    }
    guard let type else { return table.fields == nil ? .untyped(table.column(key.text)) : .missing }
    return columns.value(inDefault: table.column(key.text), type)
  }

  private func name(ofTable table: String, schema: String?) -> Fragment {
    let name = context.qualifier(table)
    guard let schema else { return name }
    return "\(.name(schema)).\(name)"
  }
}
