import Wherefore

/// Keeps one query's results equal to what running it would give.
///
/// It tries the query on the changed objects alone, and puts those that match into their places among the results in
/// hand. Where that cannot settle it, it runs the query again.
struct ResultTracker {
  /// The places between which an object is known to belong among the results.
  private struct Span {
    /// Nil if there are no results. It matters only after a skip.
    var first: ResultOrder.Place?
    /// Nil unless the page is full.
    var last: ResultOrder.Place?
    /// False if the places could not be found, so that the next change must run the query.
    var isKnown = true
  }

  /// With more changed objects than this, running the query again is about as quick.
  private static let mostChangedObjects = 500

  let query: ObjectQuery
  let label: String?
  let viewer: Viewer
  /// The number of all matches, if the query asks for it.
  private(set) var count: Int?
  /// Set after the first run.
  private(set) var interest: Interest?
  /// How often the whole query was run.
  private(set) var runs = 0

  private var list = ResultList()
  private var span = Span()
  private var dependencies: Dependencies?

  init(query: ObjectQuery, label: String?, viewer: Viewer) {
    self.query = query
    self.label = label
    self.viewer = viewer
  }

  private var limit: Int { query.limitCount ?? .max }

  /// Brings the results up to the reader's snapshot, given all the notices since the last.
  mutating func advance(by notices: [Notice], to reader: StoreReader) throws -> Patch<QueryObject> {
    guard dependencies != nil else { return try run(on: reader) }
    // The query's warnings were reported by its first run.
    var reader = reader
    reader.options = reader.options.silent
    reader.checksKeys = false
    do {
      if let patch = try apply(notices, on: reader) { return patch }
    } catch {
      // An object past the end of the page may fail where the query itself does not, so only the query's error counts.
    }
    return try run(on: reader)
  }

  private mutating func run(on reader: StoreReader) throws -> Patch<QueryObject> {
    runs += 1
    let reads = ReadLog()
    let (compiled, results) = try reader.observing(query, label: label, viewer: viewer, only: nil, reads: reads)
    var dependencies = Dependencies(of: query, label: label, compiled: compiled, directory: reader.directory)
    dependencies.start(with: reads, results: results.objects)
    var screen = Screen(compiled.query, catalog: compiled.catalog)
    if label != nil { screen.isExact = false }
    // Every commit runs such a query again, and its screen would be another each time.
    if compiled.query.readsClock {
      screen = Screen(ResolvedQuery(className: query.className, filter: .constant(false)), catalog: nil)
    }

    let patch = list.replaceAll(with: results.objects)
    count = results.count
    self.dependencies = dependencies
    interest = Interest(className: ExactString(query.className), screen: screen, topics: dependencies.topics)
    if query.shape.page.isPartial { findSpan(by: try ResultOrder(of: compiled)) }
    return patch
  }

  /// Nil, with the results as they were, if the query must be run again.
  private mutating func apply(_ notices: [Notice], on reader: StoreReader) throws -> Patch<QueryObject>? {
    guard span.isKnown, dependencies?.isOvergrown == false,
      let changes = summary(of: notices, directory: reader.directory)
    else { return nil }
    let ids = limit == 0 ? [] : Array(changes.ids)
    let reads = ReadLog()
    let (compiled, found) = try reader.observing(query, label: label, viewer: viewer, only: ids, reads: reads)
    guard dependencies?.hasSameRoles(as: compiled.viewer) == true else { return nil }
    let order = try ResultOrder(of: compiled)
    let gaps = list.gaps(for: ids)
    guard let arrivals = try arrivals(found.objects, changedCount: ids.count, gaps: gaps, order: order) else {
      return nil
    }
    if let known = count {
      count =
        try changes.countChange.map { known + $0 }
        ?? reader.countOfResults(of: query, label: label, viewer: viewer, reads: reads)
    }
    dependencies?.add(reads, results: found.objects)
    if let topics = dependencies?.topics { interest?.topics = topics }
    let patch = list.replace(gaps, with: arrivals, limit: limit)
    if query.shape.page.isPartial { findSpan(by: order) }
    return patch
  }

  /// The objects to try again, and what the notices do to the count if they all tell. Nil if any object may be affected.
  private func summary(of notices: [Notice], directory: Directory) -> (ids: Set<ExactString>, countChange: Int?)? {
    var ids: Set<ExactString> = []
    var countChange: Int? = 0
    for notice in notices {
      switch notice {
      case .unknown: return nil
      case .candidate(let objectId, let change):
        ids.insert(ExactString(objectId))
        countChange = change.flatMap { change in countChange.map { $0 + change } }
      case .changed(let topic, let pointer):
        guard
          let affected = dependencies?.ids(
            affectedUnder: topic, by: pointer, className: query.className, directory: directory)
        else { return nil }
        ids.formUnion(affected)
        if case .label = topic, !affected.isEmpty { countChange = nil }
      }
    }
    return ids.count <= Self.mostChangedObjects || limit == 0 ? (ids, countChange) : nil
  }

  /// Where the changed objects that match belong. Nil if that depends on objects before or after the page.
  private func arrivals(_ matches: [QueryObject], changedCount: Int, gaps: ResultList.Gaps, order: ResultOrder) throws
    -> [ResultList.Arrival]?
  {
    var placed = try matches.map { (object: $0, place: try order.place(of: $0.id)) }
    try placed.sort { try order.precedes($0.place, $1.place) }
    let staying = list.ids.count - gaps.offsets.count
    if let last = span.last {
      try placed.removeAll { try order.precedes(last, $0.place) }
      guard staying + placed.count >= limit else { return nil }
    }
    if query.skipCount > 0, changedCount > 0 {
      // An object that enters or leaves the part before the page shifts all of it.
      guard gaps.offsets.count == changedCount, let first = span.first,
        try !placed.contains(where: { try order.precedes($0.place, first) })
      else { return nil }
    }
    return try placed.map { object, place in
      let rank = try (0..<staying).countOfPrefix { rank in
        try order.precedes(order.place(of: list.ids[gaps.offset(ofStaying: rank)]), place)
      }
      return ResultList.Arrival(object: object, rank: rank)
    }
  }

  private mutating func findSpan(by order: ResultOrder) {
    do {
      let last = list.ids.count == limit ? list.ids.last : nil
      span = Span(first: try list.ids.first.map(order.place), last: try last.map(order.place))
    } catch {
      span.isKnown = false
    }
  }
}
