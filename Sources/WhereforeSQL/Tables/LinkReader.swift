import WhereforeCore

/// Goes from a row to the rows that it links to: through a pointer in `team.town`, or a join table in `members`.
///
/// Every link between tables is written here, with the test of whether the viewer may read the far row. SQL can follow
/// only a pointer whose class is declared. Any other ends the statement, where reading on would give a wrong answer.
struct LinkReader: ContextWriter {
  let context: SQLContext
  let nested: any NestedWriter
  private var tables: TableResolver { TableResolver(context: context) }

  /// The value that a path starts from, and the keys that lead on from it. For `stats.hp`: the column, and `hp`.
  func start(of path: ResolvedPath, for test: ValueTest? = nil, in scope: Scope)
    -> (value: SQLValue, keys: ArraySlice<PathKey>)
  {
    let keys = path.pathKeys(for: test)
    if let level = path.element { return (scope.elements[level] ?? .missing, keys[...]) }
    if let key = keys.first { return (value(forKey: key, ofType: path.column, in: scope.table), keys.dropFirst()) }
    if let document = tables.document(of: scope.table) { return (.json(document), []) }
    context.refuse("A row of columns cannot be used as one value; name its keys.")
    return (.missing, [])
  }

  /// The value of a row's key, whether the row holds it or a join table does.
  func value(forKey key: PathKey, ofType type: FieldType?, in table: Table) -> SQLValue {
    let isRelation = type?.isRelation == true || table.mapping?.relations[key.name.text] != nil
    if table.exists, isRelation { return relation(key, of: table, to: type?.targetClass) }
    return tables.value(stored: key, ofType: type, in: table)
  }

  /// One step of a path, from a value that is not an array.
  func follow(_ key: PathKey, from value: SQLValue) -> SQLValue {
    guard key.name.leavesPointer else { return containers.member(key.name, of: value) }
    return cases.map(value) { value in
      if value.type == .pointer { return follow(key, fromPointer: value) }
      return .checking(stops.stop(ifReference: value.asJSON), containers.member(key.name, of: value))
    }
  }

  /// Whether an element is anything but a pointer to an object that is gone or hidden.
  func leadsSomewhere(_ element: SQLValue) -> SQLCondition {
    guard element.type == .pointer else { return .always }
    return cases.holds(for: element) { pointer in
      if pointer.isMissing || pointer.row != nil { return .always }
      return types.isNil(pointer) || (target(of: pointer)?.rows.exists() ?? .never)
    }
  }

  private func follow(_ key: PathKey, fromPointer pointer: SQLValue) -> SQLValue {
    if let table = pointer.row { return value(forKey: key, inLinked: table) }
    guard let (target, table) = target(of: pointer) else { return .missing }
    var rows = target
    rows.element = value(forKey: key, inLinked: table)
    return .fetched(rows)
  }

  private func value(forKey key: PathKey, inLinked table: Table) -> SQLValue {
    let refusal = context.access?.refusal(following: key, into: table.className, at: context.origin)
    context.log.add(refusal?.diagnostics ?? [])
    let value = value(forKey: key, ofType: context.catalog.storedType(of: key.name, in: table.className), in: table)
    return .checking(stops.stop(ifRelation: value), value)
  }

  /// The row that a pointer leads to, if the viewer may read it.
  private func target(of pointer: SQLValue) -> (rows: Rows, table: Table)? {
    guard let read = values.read(pointer, as: .pointer), let className = read.scalar.className else {
      context.refuse("SQL can go on through a pointer only if a catalog names its class.", as: .unsupportedKey)
      return nil
    }
    let alias = context.newAlias()
    let table = tables.table(toSelect: className, alias: alias)
    let id = tables.id(of: table)
    var rows = Rows(source: table.name, alias: alias, element: .missing, position: id.sql)
    rows.filter = scalars.isSame(id, read.scalar) && read.isOfType
    rows.isVisible = isVisible(table)
    return (rows, table)
  }

  /// Whether the viewer may read a row that a link leads to.
  private func isVisible(_ table: Table) -> SQLCondition {
    let refusal = context.access?.refusal(of: table.className, at: context.origin)
    context.log.add(refusal?.diagnostics ?? [])
    let everyObject = ResolvedQuery(className: table.className, filter: .constant(true), access: context.access)
    return nested.isVisible(everyObject, in: table)
  }

  private func relation(_ key: PathKey, of table: Table, to target: String?) -> SQLValue {
    let rows = { members(of: key, in: table, to: target) }
    let presence = key.use.relation == .members ? .always : rows().exists()
    return .series(Series(origin: .relation, presence: presence, elementClass: target, rows: rows))
  }

  /// A row for each member of a Relation, in the order of their ids.
  private func members(of key: PathKey, in table: Table, to target: String?) -> Rows {
    if let relation = table.mapping?.relations[key.name.text], let memberClass = relation.targetClass {
      return members(of: key, in: table, rowsOf: memberClass, by: relation)
    }
    let join = tables.joinTable(key.name.text, of: table.className)
    var member = join.member.asPointer(to: target)
    member.isNeverNull = true
    var rows = join.rows
    rows.element = .scalar(member)
    rows.position = dialect.bytewise(values.comparable(join.member))
    rows.isInOrder = false
    rows.filter = scalars.isSame(join.owner, tables.id(of: table))
    if context.access != nil, key.use.relation != .namedMembers { rows.keep(where: leadsSomewhere(.scalar(member))) }
    return rows
  }

  /// The members as rows of their own table, so that their keys are read with no further look-up.
  private func members(of key: PathKey, in owner: Table, rowsOf className: String, by relation: RelationMapping) -> Rows
  {
    let alias = context.newAlias()
    let table = tables.table(toSelect: className, alias: alias)
    var member = table.lacksId ? Scalar(.zero, .string, .integer) : tables.id(of: table)
    member.isNeverNull = true
    var rows = Rows(source: table.name, alias: alias, element: .missing, position: values.bytewise(member))
    rows.isInOrder = false
    if case .joinTable = relation.membership {
      rows.listings = [listing(of: member, by: tables.joinTable(key.name.text, of: owner.className), for: owner)]
    } else {
      let foreignKey = ColumnReader(context: context).identifier(table.column(relation.owner.name), relation.owner)
      rows.filter = scalars.isSame(foreignKey, tables.id(of: owner))
    }
    let isVisible = key.use.relation == .namedMembers ? .always : isVisible(table)
    rows.keep(where: isVisible)
    // Where some rows are hidden, each is looked up again, so that a test which can fail is never tried on those.
    if isVisible.isAlways { member.row = table } else if table.lacksId { table.refuseId(in: context) }
    rows.element = .scalar(member.asPointer(to: className))
    return rows
  }

  private func listing(of member: Scalar, by join: JoinTable, for owner: Table) -> Rows.Listing {
    var pairs = join.rows
    pairs.filter = scalars.isSame(join.owner, tables.id(of: owner))
    let (id, listed) = scalars.pair(TypedRead(scalar: member), TypedRead(scalar: join.member))
    return Rows.Listing(
      from: pairs.from, names: pairs.filter && scalars.isSame(member, join.member),
      lists: .atom("\(id) IN \(pairs.select(listed))"))
  }
}
