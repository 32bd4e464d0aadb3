import Wherefore

// Typed queries. Each throws if the query leaves out a key that the model has, since saving it would unset that key.
extension ParseClient {
  /// All of a typed query's results, however many requests they take.
  ///
  ///     let players = try await client.fetch(top, cachePolicy: .cacheElseNetwork, maxAge: .seconds(3600))
  public func fetch<Model: Decodable>(
    _ query: ModelQuery<Model>, cachePolicy: CachePolicy = .ignoreCache, maxAge: Duration? = nil
  ) async throws -> sending [Model] {
    try query.requireWholeModels()
    var policy = cachePolicy
    if policy == .cacheElseNetwork {
      // An answer that an older version of the app cached may not fit the model, and is then as good as none.
      if let cached = try? await fetch(query, cachePolicy: .cacheOnly, maxAge: maxAge) { return cached }
      policy = .networkOnly
    }
    let answer = try await results(of: query, cachePolicy: policy, maxAge: maxAge)
    return try await models(of: answer.objects, for: query)
  }

  /// The cached models if there are any, and then the server's.
  ///
  ///     for try await players in client.fetch(top, cachePolicy: .cacheThenNetwork) { show(players) }
  public func fetch<Model: Decodable>(
    _ query: ModelQuery<Model>, cachePolicy: CachePolicy.TwoAnswers, maxAge: Duration? = nil
  ) -> FetchSequence<[Model]> {
    cachedThenFresh { try await fetch(query, cachePolicy: $0, maxAge: maxAge) }
  }

  /// The first model, or nil if there is none: `try await client.first(top)`.
  public func first<Model: Decodable>(
    _ query: ModelQuery<Model>, cachePolicy: CachePolicy = .ignoreCache, maxAge: Duration? = nil
  ) async throws -> sending Model? {
    try await fetch(query.first(), cachePolicy: cachePolicy, maxAge: maxAge).first
  }

  /// The model that has an id, or nil if it is gone, is hidden from the caller or does not pass the query.
  ///
  ///     try await client.get("p1", from: Player.all().include(\.team))
  public func get<Model: Decodable>(
    _ objectId: String, from query: ModelQuery<Model>, cachePolicy: CachePolicy = .ignoreCache, maxAge: Duration? = nil
  ) async throws -> sending Model? {
    try await first(query.get(objectId), cachePolicy: cachePolicy, maxAge: maxAge)
  }

  /// A typed query's results one by one. A page is fetched when the one before it is used up, and none is cached.
  ///
  ///     for try await player in client.all(Player.where { $0.score > 0 }) { print(player.name) }
  public func all<Model: Decodable>(_ query: ModelQuery<Model>) -> FetchSequence<Model> {
    pages(of: query, check: { try query.requireWholeModels() }, as: { try await models(of: $0, for: query) })
  }

  private func models<Model: Decodable>(of objects: [QueryObject], for query: ModelQuery<Model>) async throws
    -> sending [Model]
  {
    guard let store else { return try query.decode(objects) }
    let viewer = cacheViewer
    return try await store.async.read { try $0.models(of: objects, for: query, as: viewer) }
  }
}
