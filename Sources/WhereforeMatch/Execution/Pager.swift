import WhereforeCore

/// Applies a query's order, cursor, skip and limit to its hits. With an order and a limit of 10, it holds about 20 rows at
/// most.
struct Pager {
  /// A match that waits for its place, as a line or a value, with the bytes that ``SortKeyWriter`` gave it.
  private struct Ranked {
    let key: [UInt8]
    let line: [UInt8]?
    let value: QueryValue?
  }

  /// The positions, among all matches, of the results.
  private let window: Range<Int>
  private let isOrdered: Bool
  /// A row that does not sort after this is on an earlier page.
  private let start: [UInt8]?
  private var ranked: [Ranked] = []
  /// A row that does not sort before this cannot be among the results.
  private var cutoff: [UInt8]?
  private(set) var matches = 0

  init(_ query: ResolvedQuery) {
    let skip = query.shape.page.skip
    let limit = min(query.shape.page.limit ?? .max, .max - skip)
    window = skip..<skip + limit
    isOrdered = !query.shape.order.isEmpty
    start = SortKeyWriter.start(of: query)
  }

  /// Whether no later row can be among the results.
  var isSatisfied: Bool { window.isEmpty || !isOrdered && matches >= window.upperBound }

  /// Takes the next hits, and gives those that are already known to be results.
  mutating func add(_ hits: Hits) -> Hits? {
    defer { matches += hits.count }
    guard !isSatisfied else { return nil }
    guard isOrdered else {
      let wanted = window.clamped(to: matches..<matches + hits.count)
      return wanted.isEmpty ? nil : hits.part(wanted.lowerBound - matches..<wanted.upperBound - matches)
    }
    for index in 0..<hits.count {
      if let start, !start.lexicographicallyPrecedes(hits.sortKeys[index]) { continue }
      if let cutoff, !hits.sortKeys[index].lexicographicallyPrecedes(cutoff) { continue }
      let isText = hits.lines.count > 0
      ranked.append(
        Ranked(
          key: Array(hits.sortKeys[index]), line: isText ? Array(hits.lines[index]) : nil,
          value: isText ? nil : hits.values[index]))
      if ranked.count / 2 > window.upperBound { trim() }
    }
    return nil
  }

  /// The results that had to wait for the last row.
  mutating func finish(_ emit: (Hits) throws -> Void) rethrows {
    trim()
    for start in stride(from: window.lowerBound, to: ranked.count, by: 4096) {
      var hits = Hits()
      for row in ranked[start...].prefix(4096) {
        if let line = row.line { hits.lines.append { $0 += line } }
        if let value = row.value { hits.values.append(value) }
        hits.count += 1
      }
      try emit(hits)
    }
  }

  /// Sorts the rows, and drops those past the end of the page. Rows that tie stay in input order.
  private mutating func trim() {
    ranked.sort { first, second in
      first.key.withUnsafeBufferPointer { firstKey in
        second.key.withUnsafeBufferPointer { secondKey in firstKey.order(against: secondKey) == .less }
      }
    }
    guard ranked.count > window.upperBound else { return }
    ranked.removeLast(ranked.count - window.upperBound)
    cutoff = ranked.last?.key
  }
}
