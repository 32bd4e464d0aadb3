import WhereforeCore

/// Writes what pages a SELECT by key: the test that a row comes after the cursor, and the column with each row's own.
///
/// A row brings its cursor because the caller could not make one. The order may go by a key of another table, or by
/// microseconds that a `Timestamp` does not hold.
struct CursorWriter: ContextWriter {
  /// One value in a row's cursor.
  private struct Part {
    let sql: Fragment
    var isJSON = true
    /// Whether it is a date as the column holds it.
    var isStoredDate = false
  }

  static let columnName = "_cursor"

  let links: LinkReader
  var context: SQLContext { links.context }

  /// `score <= 5 AND (score < 5 OR id < 17)`
  func isAfterStart(of query: ResolvedQuery, in table: Table) -> SQLCondition {
    guard let start = query.shape.page.start else { return .always }
    let terms = terms(of: query, in: table)
    if let asRows = compareAsRows(terms, start) { return asRows }
    let steps = zip(terms, start).map { term, value in
      term.isRanked ? step(byRankOf: term, from: value) : step(by: term, from: value)
    }
    return .following(steps)
  }

  /// The column `_cursor`, after a comma. Nothing if the query is not paged by key, or its rows are whole objects.
  func column(for query: ResolvedQuery, in table: Table) -> Fragment {
    guard let cursor = query.shape.page.cursor, context.layout.documentColumn == nil else { return "" }
    let parts = terms(of: query, in: table).map(part(for:))
    let heading = cursor.heading(storedDatesAt: parts.indices.filter { parts[$0].isStoredDate })
    let elements = [(dialect.bind(heading), false)] + parts.map { ($0.sql, $0.isJSON) }
    return ", \(dialect.text(ofArray: elements)) AS \(.name(Self.columnName))"
  }

  /// `(score, id) < (5, 17)`, with which an index goes straight to the row, however many tie with it.
  /// Nil unless every key is a plain column that has no NULL, and all go in one direction.
  private func compareAsRows(_ terms: [SortTerm], _ start: [QueryValue]) -> SQLCondition? {
    guard let isDescending = terms.map(\.isDescending).uniqued().only else { return nil }
    var limits: [Fragment] = []
    for (term, value) in zip(terms, start) {
      guard case .scalar(let scalar) = term.value, scalar.isNeverNull, term.options.isEmpty, term.keys.count == 1,
        let limit = exactConstant(value, in: scalar)
      else { return nil }
      // SQLite would use no index for a row that names a collation.
      let namesCollation = scalar.type == .string && (!scalar.isBytewise || scalar.indexed != nil)
      if namesCollation, dialect.nativeTypes == nil { return nil }
      limits.append(dialect.bind(limit))
    }
    let inequality: Inequality = isDescending ? .less : .greater
    return .atom("(\(terms.flatMap(\.keys).joined())) \(inequality) (\(limits.joined()))")
  }

  /// A cursor's value as a column of dates, integers, text or UUIDs holds it. Nil if there is no such form.
  private func exactConstant(_ value: QueryValue, in column: Scalar) -> Constant? {
    if column.mayBeFinerThanDates {
      guard let stored = value.storedDate else { return nil }
      guard case .dateCount = column.storage else { return stored.string.map { Constant(.text($0), column.storage) } }
      return stored.integer.map { Constant(.integer($0), .integer) }
        ?? stored.double.map { Constant(.real($0), .double) }
    }
    if column.type == .number, column.storage == .integer {
      return value.integer.map { Constant(.integer($0), .integer) }
    }
    guard column.type == .string, value.type == .string, [.text, .uuid].contains(column.storage) else { return nil }
    return constants.constant(value, in: column.storage)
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
    guard let limit = exactConstant(start, in: scalar) else { return refuseCursor() }
    return .atom("\(dates.sortKey(of: scalar)) \(inequality) \(dialect.bind(limit))")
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
  private func part(for term: SortTerm) -> Part {
    var value = term.value
    for key in term.rest {
      let stop = stops.stop(if: types.isArray(value.asJSON), because: "a cursor's key is inside an array")
      value = .checking(stop, links.follow(key, from: value))
    }
    if case .scalar = value { return part(ofSingle: value) }
    var isStoredDate = false
    let json = cases.sql(for: value) { value in
      guard !value.isMissing else { return nil }
      let part = part(ofSingle: value)
      isStoredDate = isStoredDate || part.isStoredDate
      guard !part.isJSON else { return part.sql }
      return part.isStoredDate ? dialect.json(ofUntyped: part.sql) : self.json.json(of: value)
    }
    return Part(sql: json ?? dialect.json(parsing: .null), isStoredDate: isStoredDate)
  }

  private func part(ofSingle value: SQLValue) -> Part {
    if value.isUntyped {
      context.refuse("A cursor needs the types of its keys; give a schema or a mapping.", as: .unsupportedOrder)
    }
    guard case .scalar(let scalar) = value else { return Part(sql: json.json(of: value)) }
    switch (scalar.type, scalar.storage) {
    case (.number, .integer), (.string, .text): return Part(sql: scalar.sql, isJSON: false)
    case (.number, _): return Part(sql: dialect.json(ofExactNumber: scalar))
    case (.date, .dateCount):
      return Part(sql: dialect.json(ofExactNumber: Scalar(scalar.sql, .number, .anyNumber)), isStoredDate: true)
    case (.date, _) where scalar.mayBeFinerThanDates: return Part(sql: scalar.sql, isJSON: false, isStoredDate: true)
    default: return Part(sql: json.json(of: value))
    }
  }
}
