import Wherefore

extension StoreReader {
  /// What an observer asks of a run, such as trying only the player that was just edited.
  struct Watch {
    let reads: ReadLog
    /// If set, the run gives the matches among these objects, with no page, no count and in any order.
    var ids: [String]?
  }

  /// Runs a query for an observer, on all objects or `only` on some, and notes what else it reads.
  /// Objects that the order does not tell apart always come as they were stored or pinned.
  func observing(_ query: ObjectQuery, label: String?, viewer: Viewer, only ids: [ExactString]?, reads: ReadLog) throws
    -> (Compiled, QueryResults)
  {
    let compiled = try compile(
      query, label: label, viewer: viewer, fetches: true, counts: query.asksForCount && ids == nil,
      watch: Watch(reads: reads, ids: ids?.map(\.text)))
    return (compiled, try results(of: compiled, for: query))
  }

  /// The count that comes with a query's results. It is of what the viewer may find, which may be less than they may
  /// count.
  func countOfResults(of query: ObjectQuery, label: String?, viewer: Viewer, reads: ReadLog) throws -> Int {
    let watch = Watch(reads: reads)
    return try count(try compile(query, label: label, viewer: viewer, fetches: false, counts: true, watch: watch))
  }
}

extension ResolvedQuery {
  /// The query for those of some objects that match and come after the cursor.
  func narrowed(to ids: [String]) -> ResolvedQuery {
    var query = self
    query.filter = .all(of: [ids.isEmpty ? .constant(false) : .hasId(among: ids), filter])
    query.shape.page.skip = 0
    query.shape.page.limit = nil
    query.shape.asksForCount = false
    // An order could make SQLite walk its index, and not look the ids up.
    if shape.page.cursor == nil { query.shape.order = [] }
    return query
  }
}
