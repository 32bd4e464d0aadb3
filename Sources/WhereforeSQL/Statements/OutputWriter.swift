import WhereforeCore

/// Writes the columns of a SELECT: whole rows, less what the projection leaves out and what the viewer may not see.
///
/// A key that only its owner may read becomes `CASE WHEN owner = ?1 THEN email END AS "email"`.
struct OutputWriter: ContextWriter {
  /// Which keys of a row are returned, as in "all but `secret`, and `email` only in the viewer's own row".
  private struct KeyFilter {
    let shape: ProjectionTree
    /// The keys that are returned whatever the projection says.
    let always: Set<ExactString>
    /// The keys that are returned only in some rows.
    let conditional: [ExactString: SQLCondition]

    var keepsAll: Bool { shape.selected == nil && shape.excluded.isEmpty && conditional.isEmpty }

    func keeps(_ key: ExactString) -> SQLCondition {
      guard always.contains(key) || shape.keeps(key) else { return .never }
      return conditional[key] ?? .always
    }
  }

  let links: LinkReader
  var context: SQLContext { links.context }

  /// A mapped table gives its mapped columns, under the names of their keys, and those of the catalog's other fields.
  /// A foreign key that is returned under its own name is returned as a pointer too only if that is selected.
  func columns(of table: Table, projection: Projection) -> Fragment {
    let filter = keyFilter(for: projection, in: table)
    let documentColumn = context.layout.documentColumn
    let mapped = mappedColumns(of: table, filter)
    let idName = table.mapping?.id?.name ?? "objectId"
    let id: Fragment = "\(table.lacksId ? .null : table.column(idName)) AS \"objectId\""
    let isPlain = table.mapping == nil || documentColumn == nil && mapped.isEmpty
    if filter.keepsAll && isPlain || !table.exists { return idName == "objectId" ? "*" : "\(id), *" }

    var sources = mapped
    if documentColumn == nil { sources += unmappedKeys(of: table, filter).map { (key: $0, column: $0.text) } }
    var columns = [id]
    for (key, column) in sources {
      let isKept = filter.keeps(key)
      if isKept.isNever { continue }
      // A layout that was read from the database spells each column as the database does.
      let hasItsName = isKept.isAlways && context.layout.isWhole && key == ExactString(column)
      columns.append(hasItsName ? table.column(column) : "\(isKept.then(table.column(column))) AS \(.name(key.text))")
    }
    if let documentColumn {
      columns.append(document(named: documentColumn, of: table, filter, isConfidential: projection.isConfidential))
    }
    return columns.joined()
  }

  private func mappedColumns(of table: Table, _ filter: KeyFilter) -> [(key: ExactString, column: String)] {
    guard let mapping = table.mapping else { return [] }
    return mapping.keys.compactMap { key in
      let isWanted = filter.shape.selected?.contains(ExactString(key)) == true || !mapping.isSecondName(key)
      guard key != "objectId", isWanted, let column = mapping.columns[key] else { return nil }
      return (ExactString(key), column.name)
    }
  }

  /// JSON comes back as it is, so any that holds another object cannot be given to a viewer who may not read that.
  func stop(ifIncludedObjectIn table: Table, projection: Projection) -> SQLCondition {
    guard context.access != nil, table.exists else { return .never }
    let documents = context.layout.documentColumn.map { [table.column($0)] } ?? jsonColumns(of: table, projection)
    let holdsObject = SQLCondition.any(of: documents.map(dialect.holdsIncludedObject))
    return stops.stop(if: holdsObject, because: "a row holds an included object")
  }

  /// Each returned column that could hold an included object, wrapped so that such an object lies below the top.
  private func jsonColumns(of table: Table, _ projection: Projection) -> [Fragment] {
    let shape = ProjectionTree(projection)
    let mapped = table.mapping?.columns.keys.map { ExactString($0) } ?? []
    let declared = table.fields?.keys.filter(table.isDeclared) ?? []
    let holdingTypes: [ValueType?] = [nil, .array, .object, .pointer]
    var documents: [Fragment] = []
    for key in Set(mapped + declared).inOrder() where shape.keeps(key) {
      var pathKey = PathKey(key)
      pathKey.use.needsOnlyPresence = true
      let value = links.value(forKey: pathKey, ofType: table.fields?[key], in: table)
      guard case .json(let node) = value, key != "ACL", holdingTypes.contains(value.type) else { continue }
      documents.append(dialect.object(of: [("'value'", dialect.json(node))]))
    }
    return documents
  }

  private func keyFilter(for projection: Projection, in table: Table) -> KeyFilter {
    for path in (projection.selected ?? []) + projection.excluded where path.keys.count > 1 {
      if context.catalog.storedType(of: path.keys[0], in: table.className)?.valueType == .pointer { continue }
      context.refuse(
        "SQL returns a key whole, and cannot narrow it to \(path.quoted); use a plan.", as: .unsupportedProjection)
    }
    var always = Set(SchemaCatalog.standardFields.keys)
    if projection.isConfidential { always.remove("ACL") }
    var conditional: [ExactString: SQLCondition] = [:]
    for key in context.access?.protectedKeys(of: table.className) ?? [] {
      conditional[key.name] = links.nested.condition(key.isShown, in: Scope(table: table))
    }
    return KeyFilter(shape: ProjectionTree(projection), always: always, conditional: conditional)
  }

  /// The keys whose columns have their own names.
  private func unmappedKeys(of table: Table, _ filter: KeyFilter) -> [ExactString] {
    let mapped = table.mapping?.columns ?? [:]
    guard let fields = table.fields else { return mapped.isEmpty ? selectedKeys(filter) : [] }
    return fields.keys.inOrder().filter { key in
      guard key != "objectId", mapped[key.text] == nil, fields[key]?.isRelation == false else { return false }
      if table.isDeclared(key) { return true }
      // The standard fields have columns, unless a mapping lists its own or says that there is no ACL.
      return mapped.isEmpty && (key != "ACL" || table.mapping?.hasACL != false)
    }
  }

  /// For a table that nothing describes, only the query can name the columns.
  private func selectedKeys(_ filter: KeyFilter) -> [ExactString] {
    if let selected = filter.shape.selected { return selected.subtracting(["objectId"]).inOrder() }
    context.refuse(
      "SQL can leave a column out only if a schema or a mapping lists the others.", as: .unsupportedProjection)
    return []
  }

  /// The document, built again from the members that are kept.
  private func document(named name: String, of table: Table, _ filter: KeyFilter, isConfidential: Bool) -> Fragment {
    let column = table.column(name)
    if filter.keepsAll { return column }
    var members = containers.members(of: JSONNode(.column(column), type: .object))
    let key = members.position
    func isOne(of keys: [ExactString]) -> SQLCondition {
      comparer.isAmong(.string(key), keys.map { .string($0.text) })
    }
    let isSelected = filter.shape.selected.map { isOne(of: $0.inOrder()) } ?? .always
    let isAsked = isSelected && isOne(of: filter.shape.excluded.inOrder()).negated
    var isRelation = SQLCondition.never
    if !isConfidential { isRelation = comparer.isAmong(containers.member("__type", of: members.element), ["Relation"]) }
    var conditions = [isAsked || isOne(of: filter.always.inOrder()) || isRelation]
    for (protectedKey, isShown) in filter.conditional.inOrder(by: { $0.key < $1.key }) {
      conditions.append(isOne(of: [protectedKey]).negated || isShown)
    }
    members.filter = .all(of: conditions)
    let object = dialect.object(aggregating: json.json(of: members.element), under: key)
    return "\(members.select(object)) AS \(.name(name))"
  }
}
