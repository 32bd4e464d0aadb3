import WhereforeCore

/// One key of an order, as SQL gets at it: `-score` is the column `score`, descending.
struct SortTerm {
  /// The value at the key's path, or at as much of it as can meet no array.
  let value: SQLValue
  /// The keys of the path that lead on from there.
  let rest: ArraySlice<PathKey>
  let isDescending: Bool
  let options: TextOptions
  /// What ORDER BY is given.
  var keys: [Fragment] = []
  /// Whether that is one of ``RankWriter``'s keys, since the value may be of any type.
  var isRanked = false
}

/// Writes a query's order and page, as `Cell.sortValue` and `Cell.sortOrder` have them: `ORDER BY score DESC LIMIT 10`.
struct OrderWriter: ContextWriter {
  /// How to sort by the values that a path finds. For a distance, `key` is the haversine of each point.
  private struct Sorting {
    let isDescending: Bool
    /// The sort key of an array with no elements.
    let emptyArray: Fragment
    let key: (SQLValue) -> Fragment
  }

  private static let mostSortKeys = 500
  /// Each key of a path may meet an array, and so doubles the SQL.
  private static let longestPath = 6

  let links: LinkReader
  var context: SQLContext { links.context }
  private var geo: GeoWriter { GeoWriter(context: context) }

  /// The ORDER BY, LIMIT and OFFSET clauses, each after a space. `lastKey` settles ties.
  func ending(of query: ResolvedQuery, in table: Table, thenBy lastKey: Fragment? = nil) -> Fragment {
    var keys = query.shape.order.flatMap { sortKeys(for: $0, in: table) }
    if let lastKey { keys.append(lastKey) }
    if keys.count > Self.mostSortKeys {
      context.refuse("SQL cannot order by more than \(Self.mostSortKeys) keys.", as: .targetLimit)
    }
    func bind(_ count: Int) -> Fragment { dialect.bind(Constant(.integer(Int64(count)), .integer)) }
    let page = query.shape.page
    var ending: Fragment = keys.isEmpty ? "" : " ORDER BY \(keys.joined())"
    if page.limit != nil || page.skip > 0 { ending.append(" LIMIT \(page.limit.map(bind) ?? dialect.traits.noLimit)") }
    if page.skip > 0 { ending.append(" OFFSET \(bind(page.skip))") }
    return ending
  }

  private func sortKeys(for ordering: ResolvedQuery.Ordering, in table: Table) -> [Fragment] {
    switch ordering {
    case .distance(let path, let center): return [sortKey(byDistanceOf: path, from: center, in: table)]
    case .key(let path, let isDescending, let reading):
      let term = term(for: path, isDescending: isDescending, reading, in: table)
      return term.keys.map { "\($0)\(direction(of: term))" }
    }
  }

  private func sortKey(byDistanceOf path: ResolvedPath, from center: Coordinate, in table: Table) -> Fragment {
    let (start, keys) = links.start(of: path, in: Scope(table: table))
    // No haversine is above 1. A bare integer would be read as the number of a column.
    let last = dialect.cast(.primary("2"), to: .double)
    let sorting = Sorting(isDescending: false, emptyArray: last) { value in
      guard let place = geo.place(of: value) else { return last }
      return place.isPoint.then(geo.haversine(from: center, to: place), otherwise: last)
    }
    return sortKey(at: keys, in: start, sorting)
  }

  /// How SQL sorts by a path.
  func term(for path: ResolvedPath, isDescending: Bool, _ reading: SortReading, in table: Table) -> SortTerm {
    var (value, keys) = links.start(of: path, in: Scope(table: table))
    if path.mayEndAtRelation { value = .checking(stops.stop(ifRelation: value), value) }
    while let key = keys.first, !value.mayBeArray {
      value = links.follow(key, from: value)
      keys = keys.dropFirst()
    }
    if reading == .numberedId { value = cases.map(value, number(ofId:)) }
    var term = SortTerm(value: value, rest: keys, isDescending: isDescending, options: reading.options)
    if keys.isEmpty, let columns = plainSortKeys(of: value, reading.options) {
      term.keys = columns
      return term
    }
    let emptyArray = dialect.sortKey(rank: 0, number: nil, text: nil)
    let sorting = Sorting(isDescending: isDescending, emptyArray: emptyArray) { ranks.rank(of: $0, reading.options) }
    term.keys = [sortKey(at: keys, in: value.asJSON, sorting)]
    term.isRanked = true
    return term
  }

  private func number(ofId id: SQLValue) -> SQLValue {
    if let number = id.integerId { return .scalar(number) }
    if !id.isMissing {
      context.refuse("SQL can sort ids as numbers only in a column of integers.", as: .unsupportedOrder)
    }
    return .missing
  }

  /// The direction, and what makes nil the least value if it is not so already.
  private func direction(of term: SortTerm) -> Fragment {
    let direction: Fragment = term.isDescending ? " DESC" : ""
    if term.isRanked || dialect.traits.sortsNullFirst || types.isNil(term.value).isNever { return direction }
    return "\(direction)\(term.isDescending ? " NULLS LAST" : " NULLS FIRST" as Fragment)"
  }

  /// The columns to sort by where the type is known, which an index can give in order.
  private func plainSortKeys(of value: SQLValue, _ options: TextOptions) -> [Fragment]? {
    if case .untyped(let column) = value, options.isEmpty { return dialect.sortKeys(ofUntyped: column) }
    if value.isMissing { return [] }
    // With options, a column that no schema describes is taken to hold text.
    guard let type = value.isUntyped ? .string : value.type, type.isOrdered else { return nil }
    if let read = values.read(value, as: type) { return sortKeys(of: read, options) }
    // A key of another table is one sub-query.
    let key = cases.sql(for: value) { values.read($0, as: type).flatMap { sortKeys(of: $0, options).last } }
    return key.map { [$0] } ?? []
  }

  private func sortKeys(of read: TypedRead, _ options: TextOptions) -> [Fragment] {
    let scalar = read.scalar
    switch scalar.type {
    case .number: return [scalar.indexed, scalar.sql].compactMap(\.self)
    case .boolean: return [scalar.sql]
    case .bytes: return [dialect.bytewise(dialect.sortKey(ofBase64: values.comparable(read)))]
    case .date where scalar.storage != .text: return [dates.sortKey(of: scalar)]
    default:
      // UUIDs sort as their text does.
      if scalar.storage.isUUID { return [scalar.sql] }
      return [read.isOfType.then(values.bytewise(scalar, options: scalar.type == .string ? options : []))]
    }
  }

  private func sortKey(at keys: ArraySlice<PathKey>, in start: SQLValue, _ sorting: Sorting) -> Fragment {
    guard keys.count < Self.longestPath else {
      context.refuse("SQL cannot order by a path of more than \(Self.longestPath) keys.", as: .targetLimit)
      return .null
    }
    let key = cases.sql(for: start) { value in
      let isArray = types.isArray(value)
      guard !isArray.isNever, let best = sortKey(at: keys, inArray: value, sorting) else {
        return sortKey(at: keys, inSingle: value, sorting)
      }
      let single = value.type == .array ? .missing : value
      return isArray.then(best, otherwise: sortKey(at: keys, inSingle: single, sorting))
    }
    return key ?? sorting.key(.missing)
  }

  /// The sort key of a value that is not opened as an array.
  private func sortKey(at keys: ArraySlice<PathKey>, inSingle value: SQLValue, _ sorting: Sorting) -> Fragment {
    guard let key = keys.first else { return sorting.key(value) }
    return sortKey(at: keys.dropFirst(), in: links.follow(key, from: value), sorting)
  }

  /// An array sorts by the element that comes first in the order, or by the one that an index picks.
  private func sortKey(at keys: ArraySlice<PathKey>, inArray array: SQLValue, _ sorting: Sorting) -> Fragment? {
    if let index = keys.first?.name.arrayIndex {
      return sortKey(at: keys.dropFirst(), in: containers.element(index, of: array), sorting)
    }
    guard var rows = containers.elements(of: array) else { return nil }
    let element = rows.element
    rows.precondition = .always
    if keys.first?.name.leavesPointer == true { rows.keep(where: links.leadsSomewhere(element)) }
    let direction: Fragment = sorting.isDescending ? " DESC" : ""
    let best = rows.select(sortKey(at: keys, inSingle: element, sorting), " ORDER BY 1\(direction) LIMIT 1")
    if keys.isEmpty { return .primary("coalesce(\(best), \(sorting.emptyArray))") }
    // The key of an empty array further on may be NULL itself.
    return rows.exists().then(best, otherwise: sorting.key(.missing))
  }
}
