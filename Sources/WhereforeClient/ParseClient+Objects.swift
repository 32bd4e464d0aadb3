import Wherefore

// Queries that have no model.
extension ParseClient {
  /// All of a query's results, however many requests they take. With no limit, that is every match.
  ///
  ///     let answer = try await client.fetch(ObjectQuery("Player").limit(10).withCount(), cachePolicy: .networkElseCache)
  ///
  /// A cached answer that is older than `maxAge` counts as none.
  public func fetch(_ query: ObjectQuery, cachePolicy: CachePolicy = .ignoreCache, maxAge: Duration? = nil) async throws
    -> QueryResults
  {
    try await results(of: query, cachePolicy: cachePolicy, maxAge: maxAge)
  }

  /// The cached answer if there is one, and then the server's.
  ///
  ///     for try await answer in client.fetch(query, cachePolicy: .cacheThenNetwork) { show(answer) }
  public func fetch(_ query: ObjectQuery, cachePolicy: CachePolicy.TwoAnswers, maxAge: Duration? = nil)
    -> FetchSequence<QueryResults>
  {
    cachedThenFresh { try await fetch(query, cachePolicy: $0, maxAge: maxAge) }
  }

  /// The first result, or nil if there is none: `try await client.first(query.order(by: .descending("score")))`.
  public func first(_ query: ObjectQuery, cachePolicy: CachePolicy = .ignoreCache, maxAge: Duration? = nil) async throws
    -> QueryObject?
  {
    try await fetch(query.first(), cachePolicy: cachePolicy, maxAge: maxAge).objects.first
  }

  /// The object that has an id, or nil if it is gone, is hidden from the caller or does not pass the query.
  ///
  ///     try await client.get("p1", from: ObjectQuery("Player").include("team"))
  public func get(
    _ objectId: String, from query: ObjectQuery, cachePolicy: CachePolicy = .ignoreCache, maxAge: Duration? = nil
  ) async throws -> QueryObject? {
    try await first(query.get(objectId), cachePolicy: cachePolicy, maxAge: maxAge)
  }

  /// The number of a query's matches, whatever its skip and limit: `try await client.count(Player.all())`.
  public func count(_ query: some QueryRepresentable, cachePolicy: CachePolicy = .ignoreCache, maxAge: Duration? = nil)
    async throws -> Int
  {
    let counting = TypedObjectQuery(query).changing { $0.countAlone }
    return try await results(of: counting, cachePolicy: cachePolicy, maxAge: maxAge).count ?? 0
  }

  /// A query's results one by one. A page is fetched when the one before it is used up, and none is kept or cached.
  ///
  ///     for try await player in client.all(ObjectQuery("Player")) { print(player["name"] ?? .null) }
  public func all(_ query: ObjectQuery) -> FetchSequence<QueryObject> { pages(of: query, as: { $0 }) }

  /// The server's classes, which it shows only to the master key: `options.catalog = try await client.schema()`.
  public func schema() async throws -> SchemaCatalog { try await server.schema() }

  /// A warning if the master key finds no such class. The server answers for one as it does for an empty class.
  package func warnings(ofClass name: String) async throws -> [QueryDiagnostic] {
    guard credentials.isMaster, configuration.options.catalog == nil else { return [] }
    let schema = try await schema()
    return schema.lacks(name) ? [.noClass(name, in: "server", among: schema.classNames)] : []
  }
}
