import Wherefore

/// Sends queries that the server runs whole: `try await pages.count(query)`.
struct PageReader: Sendable {
  let server: Server
  let database: ParseDatabase
  let catalog: SchemaCatalog?

  func request(for query: ResolvedQuery, from start: PageStart = .first) -> PageRequest {
    PageRequest(query, from: start, database: database, catalog: catalog)
  }

  /// The answer to one request. A query that nothing can pass needs none.
  func find(_ query: ResolvedQuery, from start: PageStart = .first) async throws -> QueryResults {
    guard query.filter != .constant(false) else { return QueryResults(objects: [], count: 0) }
    let page = request(for: query, from: start)
    let errors = page.findings.filter { $0.severity == .error }
    guard errors.isEmpty else { throw QueryError(errors) }
    return try await server.find(page.request)
  }

  func count(_ query: ResolvedQuery) async throws -> Int {
    var counting = query
    counting.shape = ResultShape()
    counting.shape.asksForCount = true
    counting.shape.page.limit = 0
    return try await find(counting).count ?? 0
  }

  /// Whether a query has more than so many matches. Unlike a count, it needs no permission besides `find`.
  func hasMore(than count: Int, matching query: ResolvedQuery) async throws -> Bool {
    guard count < RESTRequest.largestCount, query.mostMatches > count else { return false }
    var probe = query
    probe.shape = ResultShape()
    probe.shape.page.skip = count
    probe.shape.page.limit = 1
    probe.shape.projection.selected = [.objectId]
    return try await !find(probe).objects.isEmpty
  }

  /// Every match of a query or, if there are more than `most`, some more than that.
  func objects(of query: ResolvedQuery, pageSize: Int, stoppingPast most: Int = .max) async throws -> [QueryObject] {
    var scan = Scan(query, resumesByKey: true)
    var objects: [QueryObject] = []
    while objects.count <= most, let page = try await scan.next(pageSize, from: self) { objects += page }
    return objects
  }
}

extension ResolvedQuery {
  /// How many objects can match at most: 2 for `objectId IN {'a', 'b'}`.
  var mostMatches: Int {
    for case .field(.objectId, .oneOf(let ids, []), _) in filter.partsOfAll ?? [filter] { return ids.count }
    return .max
  }
}
