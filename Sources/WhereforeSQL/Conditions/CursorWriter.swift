import WhereforeCore

/// Writes what pages a SELECT by key: the test that a row comes after the cursor, and the column with each row's own.
///
/// A row brings its cursor because the caller could not make one. The order may go by a key of another table, or by
/// microseconds that a `Timestamp` does not hold.
struct CursorWriter: ContextWriter {
  static let columnName = "_cursor"

  let links: LinkReader
  var context: SQLContext { links.context }

  /// `score <= 5 AND (score < 5 OR id < 17)`
  func isAfterStart(of query: ResolvedQuery, in table: Table) -> SQLCondition {
    guard let start = query.shape.page.start else { return .always }
    let steps = zip(terms(of: query, in: table), start).map { term, value in
      term.isRanked ? step(byRankOf: term, from: value) : step(by: term, from: value)
    }
    return .following(steps)
  }

  /// The column `_cursor`, after a comma. Nothing if the query is not paged by key, or its rows are whole objects.
  func column(for query: ResolvedQuery, in table: Table) -> Fragment {
    guard let cursor = query.shape.page.cursor, context.layout.documentColumn == nil else { return "" }
    let text = dialect.cursor(of: dialect.bind(cursor.fingerprint), terms(of: query, in: table).map(json(of:)))
    return ", \(text) AS \(.name(Self.columnName))"
  }

  private func terms(of query: ResolvedQuery, in table: Table) -> [SortTerm] {
    query.shape.order.compactMap { ordering in
      guard case .key(let path, let isDescending, let reading) = ordering else { return nil }
      return OrderWriter(links: links).term(for: path, isDescending: isDescending, reading, in: table)
    }
  }

  private func step(by term: SortTerm, from start: QueryValue) -> KeysetStep<SQLCondition> {
    let isNil = types.isNil(term.value)
    return KeysetStep(
      isDescending: term.isDescending, cursorIsNil: start == .null, isNil: isNil, isNotNil: isNil.negated
    ) {
      inequality in
      cases.holds(for: term.value) { compare($0, inequality, start, term.options) }
    }
  }

  private func compare(_ value: SQLValue, _ inequality: Inequality, _ start: QueryValue, _ options: TextOptions)
    -> SQLCondition
  {
    if value.isMissing { return .never }
    guard case .scalar(let scalar) = value, scalar.mayBeFinerThanDates else {
      guard start.type.isOrdered else { return refuseCursor() }
      return comparer.compare(value, inequality, start, start.type == .string ? options : [])
    }
    guard let stored = start.storedDate, let limit = constant(forStored: stored, in: scalar.storage) else {
      return refuseCursor()
    }
    return .atom("\(dates.sortKey(of: scalar)) \(inequality) \(dialect.bind(limit))")
  }

  private func constant(forStored date: QueryValue, in storage: Storage) -> Constant? {
    guard case .dateCount = storage else { return date.string.map { Constant(.text($0), storage) } }
    return date.integer.map { Constant(.integer($0), .integer) } ?? date.double.map { Constant(.real($0), .double) }
  }

  private func refuseCursor() -> SQLCondition {
    let remedy = "take the cursor from the column \(Self.columnName) of the last row"
    return context.refuse("The cursor does not have a sort key as the table holds it; \(remedy).", as: .invalidCursor)
  }

  /// The cursor's value is ranked from JSON, as the rows' are, so that the database reads both alike.
  private func step(byRankOf term: SortTerm, from start: QueryValue) -> KeysetStep<SQLCondition> {
    let key = term.keys.joined().grouped
    let node = JSONNode(.expression(constants.json(of: start.array?.first ?? start)))
    let isEmptyArray = start == []
    let limit = isEmptyArray ? dialect.sortKey(rank: 0, number: nil, text: nil) : ranks.rank(of: .json(node))
    // SQLite ranks an empty array as NULL.
    let isNull = dialect.traits.sortsNullFirst ? SQLCondition.isNull(key) : .never
    return KeysetStep(
      isDescending: term.isDescending, cursorIsNil: isEmptyArray && !isNull.isNever, isNil: isNull,
      isNotNil: isNull.negated
    ) { .atom("\(key) \($0) \(limit.grouped)") }
  }

  /// What the cursor holds for one key. An array is kept whole, and the resolver picks its element.
  private func json(of term: SortTerm) -> Fragment {
    var value = term.value
    for key in term.rest {
      let stop = stops.stop(if: types.isArray(value.asJSON), because: "a cursor's key is inside an array")
      value = .checking(stop, links.follow(key, from: value))
    }
    return cases.sql(for: value, json(ofSingle:)) ?? dialect.json(parsing: .null)
  }

  private func json(ofSingle value: SQLValue) -> Fragment? {
    if value.isUntyped {
      context.refuse("A cursor needs the types of its keys; give a schema or a mapping.", as: .unsupportedOrder)
    }
    guard case .scalar(let scalar) = value else { return value.isMissing ? nil : json.json(of: value) }
    if scalar.type == .number { return dialect.json(ofExactNumber: scalar) }
    guard scalar.mayBeFinerThanDates else { return json.json(of: value) }
    let stored: Fragment =
      if case .dateCount = scalar.storage {
        dialect.json(ofExactNumber: Scalar(scalar.sql, .number, .anyNumber))
      } else {
        dialect.json(ofStoredDate: scalar.sql)
      }
    return scalar.isNull.negated.then(dialect.object(withOnly: QueryCursor.storedDateKey, stored))
  }
}
