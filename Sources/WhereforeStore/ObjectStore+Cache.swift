import Wherefore

// The cache is apart from the pinned objects: no query reads it, and no edit changes it.
extension ObjectStore {
  /// Keeps a server's answer to a query, for the viewer that it was given to.
  ///
  ///     try store.cache(QueryResults(restResponse: body), for: query, as: .user("u1"))
  ///
  /// Objects that are also pinned are refreshed. To stay within `maximumCacheBytes`, the answers that were used least
  /// recently are removed.
  ///
  /// - Returns: False if the answer alone is larger than that, and so was not kept.
  @discardableResult
  public func cache(_ answer: QueryResults, for query: some QueryRepresentable, as viewer: Viewer) throws -> Bool {
    try pool.write { writer in
      let isKept = try keep(answer, for: query.untyped, as: viewer, by: writer)
      try refresh(answer.objects, of: answer.query ?? query.untyped, by: writer)
      return isKept
    }
  }

  /// Brings up to date the pinned copies of what a server gave for a query, and caches nothing.
  package func refresh(_ objects: [QueryObject], of query: ObjectQuery) throws {
    try pool.write { try refresh(objects, of: query, by: $0) }
  }

  /// The models of what a server gave for a query. The store notes them, so that saving one writes only its changes.
  package func models<Model: Decodable>(of objects: [QueryObject], for query: ModelQuery<Model>, as viewer: Viewer)
    throws
    -> [Model]
  {
    try pool.read { try note(objects, of: query.untyped, model: Model.self, as: viewer, areCached: true, reader: $0) }
    return try query.decode(objects)
  }

  /// Keeps the models that a server gave for a query: `try store.cache(players, for: top, as: .user("u1"))`.
  ///
  /// No pinned object is refreshed, since a model need not have all of its object.
  @discardableResult
  public func cache<Model>(_ answer: [Model], for query: ModelQuery<Model>, as viewer: Viewer) throws -> Bool {
    let models = try ModelAnswer(answer, levels: pool.configuration.options.limits.rowNesting)
    guard let results = models.results(fitting: pool.configuration.maximumCacheBytes) else {
      try removeCachedResults(for: query, as: viewer)
      return false
    }
    return try pool.write { try keep(results, for: query.untyped, as: viewer, by: $0) }
  }

  /// The answer that was cached for this query and viewer, or nil if there is none that is younger than `maxAge`.
  ///
  ///     let page = try store.cachedResults(for: query.skip(20), as: .user("u1"), maxAge: .seconds(3600))
  public func cachedResults(for query: ObjectQuery, as viewer: Viewer, maxAge: Duration? = nil) throws -> QueryResults?
  {
    let key = try AnswerCache.Key(query, viewer)
    let found = try pool.read { try AnswerCache(connection: $0.connection).answer(for: key, maxAge: maxAge, now: now) }
    guard let found else { return nil }
    unrecordedUses.add(key)
    pool.writeIfFree { try AnswerCache(connection: $0.connection).markUsed(unrecordedUses.take()) }
    return QueryResults(objects: found.objects, count: found.count, of: query)
  }

  /// The models that were cached for this query and viewer, or nil if there are none that are younger than `maxAge`.
  ///
  ///     let players = try store.cachedResults(for: top, as: .user("u1"), maxAge: .seconds(3600))
  public func cachedResults<Model: Decodable>(for query: ModelQuery<Model>, as viewer: Viewer, maxAge: Duration? = nil)
    throws -> [Model]?
  {
    try query.requireWholeModels()
    guard let objects = try cachedResults(for: query.untyped, as: viewer, maxAge: maxAge)?.objects else { return nil }
    return try models(of: objects, for: query, as: viewer)
  }

  /// Removes the answer to one query for one viewer: `try store.removeCachedResults(for: top, as: .user("u1"))`.
  public func removeCachedResults(for query: some QueryRepresentable, as viewer: Viewer) throws {
    let key = try AnswerCache.Key(query.untyped, viewer)
    try pool.write {
      try AnswerCache(connection: $0.connection).remove(where: "(query, viewer) = (?, ?)", key.bindings)
    }
  }

  /// Removes every cached answer, and no pin or edit: `try store.removeAllCachedResults()`.
  public func removeAllCachedResults() throws {
    try pool.write { try AnswerCache(connection: $0.connection).remove(where: "1", []) }
  }

  private var now: Timestamp { pool.configuration.options.now ?? .now }

  private func refresh(_ objects: [QueryObject], of query: ObjectQuery, by writer: StoreWriter) throws {
    let extent = try CopyExtent(of: query)
    for object in objects where object.objectId != nil {
      // An object that the store cannot hold has no pinned copy either.
      guard let form = try? writer.storedForm(of: object, className: query.className) else { continue }
      try writer.refresh(with: form, as: extent)
    }
  }

  private func keep(_ answer: QueryResults, for query: ObjectQuery, as viewer: Viewer, by writer: StoreWriter) throws
    -> Bool
  {
    let cache = AnswerCache(connection: writer.connection)
    try cache.markUsed(unrecordedUses.take())
    let capacity = pool.configuration.maximumCacheBytes
    let isKept = try cache.keep(answer, for: try AnswerCache.Key(query, viewer), capacity: capacity, now: now)
    // For an object that is not stored, this is the newest copy that a saved model can be compared with.
    let unstored = try answer.objects.filter { object in
      let pointer = ObjectPointer(className: query.className, objectId: object.objectId ?? "")
      return try !readings[pointer].isEmpty && writer.slot(of: pointer) == nil
    }
    try pool.read { try note(unstored, of: query, model: nil, as: viewer, areCached: true, reader: $0) }
    return isKept
  }
}
