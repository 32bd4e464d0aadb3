import WhereforeCore

// Sub-queries, order and the size of the statement, for a server on PostgreSQL.
extension WhereWriter {
  /// The server's driver takes 100,000 values for a statement, and the name of each column counts as one.
  private static let longestWhere = 200_000

  /// A sub-query on a key. With no results the server would look for null there, so null is ruled out beside it.
  mutating func columnInList(_ path: ResolvedPath, _ operators: QueryObject, at here: Position) -> Clause {
    constraint(path, .operators(operators), at: here).twoValued
  }

  /// `town IN select('city', query(…))`. The server drops a null from the list, or fails on it.
  mutating func columnSelect(
    _ selected: ResolvedPath, in query: ResolvedQuery, for path: ResolvedPath, at here: Position
  )
    -> Clause
  {
    let inside = here.entering(query)
    guard let type = path.type, selected.keys.count == 1, let selected = typed(selected, as: type, at: inside),
      let selectedType = selected.type, ServerBehavior.canSelect(selectedType, forColumn: type)
    else {
      return refuseColumn("cannot look for the values of \(selected.path.quoted) in \(path.path.quoted)", at: here)
    }
    guard path.isNeverNull || query.rulesOutNull(at: selected) else {
      let remedy = "add \(selected.path) != nil to the sub-query"
      return refuseColumn("does not match a selected nil with a nil; \(remedy)", at: here)
    }
    let condition = Clause.all(of: [visibleRows(of: query, at: inside), isNull(selected, at: inside).negated])
    if case .constant(false) = condition { return condition }
    return select(selected.path, where: condition, in: query, for: path, at: here)
  }

  /// The terms of the `order` parameter. The database puts null last, and sorts text by its collation.
  mutating func columnOrder(of query: ResolvedQuery, at here: Position) -> [String] {
    var terms: [String] = []
    for case .key(let path, let isDescending, let reading) in query.shape.order {
      requireOrderAsStored(reading, of: path, at: here)
      if doubts != nil { noteUntypedKey(of: path, in: here.className) }
      // Every object ties on a key that the class lacks.
      if path.column == nil, hasSchema(at: here) { continue }
      if let reason = ServerBehavior.obstacle(toOrderByColumn: path, mayBeNull: !query.rulesOutNull(at: path)) {
        reportRefusal("on PostgreSQL \(reason)", as: .unsupportedOrder, at: here)
      } else if behavior.rejectsOrder(by: path.path) {
        reportRefusal("cannot order by \(path.path.quoted)", as: .unsupportedOrder, at: here)
      }
      terms.append((isDescending ? "-" : "") + key(for: path.path, at: here))
    }
    return terms
  }

  /// Whether the schema says that the database has no table for a class, which then has no objects.
  func lacksTable(_ className: String) -> Bool {
    behavior.has(.storesColumns) && !className.isEmpty && catalog?.lacks(className) == true
  }

  /// Refuses a `where` that has no table or is too large, or in which the `$nearSphere` that is to sort would not.
  mutating func checkStatement(_ json: QueryValue, of query: ResolvedQuery, at here: Position) {
    if json != [:], lacksTable(query.className) {
      let reason = "on PostgreSQL needs the columns of \(query.className.quoted), which the schema lacks"
      reportRefusal(reason, as: .unsupportedClause, at: here)
    }
    if json.json.utf8.count > Self.longestWhere {
      reportRefusal("on PostgreSQL takes a where of at most 200,000 bytes", as: .targetLimit, at: here)
    }
    guard case .distance(let path, _) = query.shape.order.first, json.holds(where: \.isNear) else { return }
    guard json.object?[path.path.description]?.isNear != true else { return }
    let reason = "on PostgreSQL sorts by distance only if the near can stand at the top of the where"
    reportRefusal(reason, as: .unsupportedOrder, at: here)
  }
}

extension QueryValue {
  fileprivate var isNear: Bool { object?["$nearSphere"] != nil }
}

extension ResolvedQuery {
  /// Whether every result has a value in a column, as every one of `score > 5` has a score.
  func rulesOutNull(at path: ResolvedPath) -> Bool { path.isNeverNull || filter.answer(ifNilAt: path) == false }
}

extension ResolvedCondition {
  /// The answer for every object that has nil at a path, or nil if it depends on more.
  fileprivate func answer(ifNilAt path: ResolvedPath) -> Bool? {
    switch self {
    case .constant(let truth): return truth
    case .field(let tested, let test, _): return tested.path == path.path ? test.acceptsMissing : nil
    case .not(let inner): return inner.answer(ifNilAt: path).map { !$0 }
    case .all(let parts), .any(let parts):
      let settling = partsOfAny != nil
      let answers = parts.map { $0.answer(ifNilAt: path) }
      if answers.contains(settling) { return settling }
      return answers.contains(nil) ? nil : !settling
    case .value, .relation, .some: return nil
    }
  }
}
