import WhereforeCore

/// Applies a query's order, cursor, skip and limit to its hits. With an order and a limit of 10, it holds about 20 rows.
///
/// Lines that wait for their order take a bounded amount of memory, and the rest go to a temporary file.
struct Pager {
  /// How many results are handed on at once.
  private static let batchSize = 1024

  /// The positions, among all matches, of the results.
  private let window: Range<Int>
  private let isOrdered: Bool
  private let mostBytes: Int
  /// A row that does not sort after this is on an earlier page.
  private let start: [UInt8]?
  /// A row that does not sort before this cannot be among the results.
  private var cutoff: [UInt8]?
  private var waiting = Hits()
  private var spilled: SortedRuns?
  private var lacksIncludes = false
  /// Once the last row has come: the order of those that wait, and how many of all have been passed.
  private var ranking: [Int]?
  private var passed = 0
  private(set) var matches = 0

  /// `mostBytes` is how much text may wait in memory.
  init(_ query: ResolvedQuery, mostBytes: Int = .max) {
    let skip = query.shape.page.skip
    let limit = min(query.shape.page.limit ?? .max, .max - skip)
    window = skip..<skip + limit
    isOrdered = !query.shape.order.isEmpty
    start = SortKeyWriter.start(of: query)
    self.mostBytes = mostBytes
  }

  /// Whether no later row can be among the results.
  var isSatisfied: Bool { window.isEmpty || !isOrdered && matches >= window.upperBound }

  /// Takes the next hits, and gives those that are already known to be results.
  mutating func add(_ hits: Hits) throws(QueryError) -> Hits? {
    defer { matches += hits.count }
    guard !isSatisfied else { return nil }
    guard isOrdered else {
      let wanted = window.clamped(to: matches..<matches + hits.count)
      return wanted.isEmpty ? nil : hits.part(wanted.lowerBound - matches..<wanted.upperBound - matches)
    }
    lacksIncludes = lacksIncludes || hits.lacksIncludes
    waiting.append(at: candidates(among: hits), of: hits)
    if waiting.count / 2 > window.upperBound {
      let kept = rank()
      waiting = waiting.part(at: kept)
    }
    if waiting.lines.count > 0, waiting.byteCount > mostBytes { try spill() }
    return nil
  }

  /// The next of the results that had to wait for the last row. Nil when there are no more.
  mutating func nextInOrder() throws(QueryError) -> Hits? {
    if ranking == nil, spilled != nil { try spill() }
    let ranking = ranking ?? rank()
    self.ranking = ranking
    while passed < window.upperBound {
      let end = passed < window.lowerBound ? window.lowerBound : window.upperBound
      let count = min(Self.batchSize, end - passed)
      var hits = try spilled?.next(count) ?? waiting.part(at: Array(ranking.dropFirst(passed).prefix(count)))
      guard hits.count > 0 else { break }
      passed += hits.count
      hits.lacksIncludes = lacksIncludes
      if passed > window.lowerBound { return hits }
    }
    return nil
  }

  /// The hits that may be on the page.
  private func candidates(among hits: Hits) -> [Int] {
    hits.sortKeys.borrowing { keys in
      var candidates = Array(0..<hits.count)
      start?.withUnsafeBufferPointer { start in candidates.removeAll { start.order(against: keys[$0]) != .less } }
      cutoff?.withUnsafeBufferPointer { cutoff in candidates.removeAll { keys[$0].order(against: cutoff) != .less } }
      return candidates
    }
  }

  /// The order of the rows that wait, without those past the end of the page.
  private mutating func rank() -> [Int] {
    var ranking = waiting.sortKeys.indexesInOrder()
    guard ranking.count > window.upperBound else { return ranking }
    ranking.removeLast(ranking.count - window.upperBound)
    cutoff = ranking.last.map { Array(waiting.sortKeys[$0]) }
    return ranking
  }

  private mutating func spill() throws(QueryError) {
    let runs = spilled ?? SortedRuns()
    spilled = runs
    try runs.add(waiting, inOrder: rank())
    waiting.removeAll()
  }
}

extension Hits {
  /// About how much memory these take while they are sorted.
  fileprivate var byteCount: Int { lines.bytes.count + sortKeys.bytes.count + 96 * count }
}

extension ByteRows {
  /// The pieces in the order of their bytes. Those that tie stay as they are.
  fileprivate func indexesInOrder() -> [Int] {
    borrowing { keys in
      // The first 16 bytes settle most comparisons, with no look at memory elsewhere.
      var entries = (0..<count).map { (high: keys[$0].word(from: 0), low: keys[$0].word(from: 8), index: $0) }
      entries.sort { first, second in
        if first.high != second.high { return first.high < second.high }
        if first.low != second.low { return first.low < second.low }
        let order = keys[first.index].order(against: keys[second.index])
        return order == .same ? first.index < second.index : order == .less
      }
      return entries.map(\.index)
    }
  }
}

extension UnsafeBufferPointer<UInt8> {
  /// Eight bytes as a number that sorts as they do. Those past the end are zero.
  func word(from offset: Int) -> UInt64 {
    guard offset + 8 > count else { return word(at: offset).byteSwapped }
    return (offset..<offset + 8).reduce(0) { $0 << 8 | ($1 < count ? UInt64(self[$1]) : 0) }
  }
}
