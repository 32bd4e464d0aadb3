import WhereforeCore

extension Program {
  /// The positions of the results among rows that are all at hand, in the query's order and page.
  func page(of query: ResolvedQuery, among count: Int, row: (Int) -> some RowReader) throws(QueryError) -> [Int] {
    var evaluator = Evaluator(self)
    var pager = Pager(query)
    var hits = Hits()
    var positions: [Int] = []
    // The pager is given each row's position in the place of the row.
    func take(_ results: Hits) {
      for case .integer(let position) in results.values { positions.append(Int(clamping: position)) }
    }
    for position in 0..<count where !pager.isSatisfied {
      guard try evaluator.matches(row(position)) else { continue }
      try evaluator.collect(row(position), for: self, into: &hits) { $0.values.append(position.queryValue) }
      if let results = try pager.add(hits) { take(results) }
      hits.removeAll()
    }
    while let results = try pager.nextInOrder() { take(results) }
    return positions
  }

  package func page(of query: ResolvedQuery, among objects: [QueryObject]) throws(QueryError) -> [Int] {
    defer { withExtendedLifetime(objects) {} }
    return try page(of: query, among: objects.count) { row(objects[$0]) }
  }

  /// The same for rows that need not be objects.
  package func page(of query: ResolvedQuery, among values: [QueryValue]) throws(QueryError) -> [Int] {
    try page(of: query, among: values.count) {
      BareRow(value: values[$0], entries: keys.entries, levels: limits.rowNesting)
    }
  }

  /// What a row holds under each key of the order, for a cursor.
  func sortValues(of row: some RowReader) throws(QueryError) -> [QueryValue] {
    var evaluator = Evaluator(self)
    var values: [QueryValue] = []
    for sortKey in order {
      let (start, steps) = evaluator.head(of: sortKey.path, from: sortKey.start, on: row)
      let value = evaluator.following(sortKey.path) { sortKey.value(from: start, at: steps, in: &$0.arena, follow: $1) }
      values.append(QueryValue(sortValue: value))
    }
    try evaluator.throwFault()
    return values
  }

  /// Bytes that sort as the object does in the query's order. Nil if it does not match.
  package func sortKey(of object: QueryObject) throws -> [UInt8]? {
    var key: [UInt8]?
    try scan(CollectionOfOne(object)) { hits in
      key = order.isEmpty ? [] : Array(hits.sortKeys[0])
      return false
    }
    return key
  }

  package func sortValues(of object: QueryObject) throws(QueryError) -> [QueryValue] {
    defer { withExtendedLifetime(object) {} }
    return try sortValues(of: row(object))
  }
}
