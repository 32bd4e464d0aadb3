import Wherefore

// The cache policies, and what the client keeps in its store.
extension ParseClient {
  /// Whether this caller has an answer to the query in the cache, and it is younger than `maxAge`.
  ///
  ///     if try await client.hasCachedResult(for: top, maxAge: .seconds(60)) { hideSpinner() }
  public func hasCachedResult(for query: some QueryRepresentable, maxAge: Duration? = nil) async throws -> Bool {
    try await cachedResults(for: query, maxAge: maxAge) != nil
  }

  /// Removes this caller's answers to one query, from `fetch`, `first` and `count`.
  ///
  ///     try await client.clearCachedResult(for: top)
  public func clearCachedResult(for query: some QueryRepresentable) async throws {
    let viewer = cacheViewer
    let queries = [query.untyped, query.untyped.first(), query.untyped.countAlone]
    try await requireStore().async.transaction { store in
      for query in queries { try store.removeCachedResults(for: query, as: viewer) }
    }
  }

  /// Removes every cached answer, whoever it was for, and no pin or edit: `try await client.clearAllCachedResults()`.
  public func clearAllCachedResults() async throws {
    try await requireStore().async.transaction { try $0.removeAllCachedResults() }
  }

  func results(of query: some QueryRepresentable, cachePolicy: CachePolicy, maxAge: Duration?) async throws
    -> QueryResults
  {
    switch cachePolicy {
    case .ignoreCache:
      let answer = try await download(query)
      await refresh(answer.objects, of: query.untyped)
      return answer
    case .cacheOnly:
      guard let cached = try await cachedResults(for: query, maxAge: maxAge) else { throw ParseClientError.cacheMiss }
      return cached
    case .networkOnly:
      return try await downloadAndCache(query)
    case .cacheElseNetwork:
      // A cache that cannot be read must not keep the server from being asked.
      if let cached = try? await cachedResults(for: query, maxAge: maxAge) { return cached }
      return try await downloadAndCache(query)
    case .networkElseCache:
      do {
        return try await downloadAndCache(query)
      } catch let error as ParseClientError where error.isTemporary {
        guard let cached = try await cachedResults(for: query, maxAge: maxAge) else { throw error }
        return cached
      }
    }
  }

  func cachedThenFresh<Element>(
    _ fetch: @escaping @Sendable (CachePolicy) async throws -> Element
  ) -> FetchSequence<Element> {
    FetchSequence {
      var hasTriedCache = false
      var hasAskedServer = false
      return {
        if !hasTriedCache {
          hasTriedCache = true
          if let cached = try? await fetch(.cacheOnly) { return [cached] }
        }
        guard !hasAskedServer else { return nil }
        hasAskedServer = true
        return [try await fetch(.networkOnly)]
      }
    }
  }

  /// Whom the cache keeps this client's answers for. It is a digest, so that no token is written to the store's file.
  var cacheViewer: Viewer {
    let headers = configuration.headers.map { [$0.key, $0.value] }.inOrder { $0[0] < $1[0] }
    let caller: [[String]] = [[address.mount, applicationId], credentials.identity] + headers
    let digest = SHA256.hexDigest(of: caller.queryValue.json.utf8)
    return Viewer(ignoresACLs: credentials.isMaster, userId: "client:" + digest, roles: [])
  }

  private func downloadAndCache(_ query: some QueryRepresentable) async throws -> QueryResults {
    _ = try requireStore()
    let answer = try await download(query)
    let viewer = cacheViewer
    await updateStore { try $0.cache(answer, for: query, as: viewer) }
    try Task.checkCancellation()
    return answer
  }

  private func cachedResults(for query: some QueryRepresentable, maxAge: Duration?) async throws -> QueryResults? {
    let viewer = cacheViewer
    return try await requireStore().async.read { try $0.cachedResults(for: query.untyped, as: viewer, maxAge: maxAge) }
  }

  func refresh(_ objects: [QueryObject], of query: ObjectQuery) async {
    if !objects.isEmpty { await updateStore { try $0.refresh(objects, of: query) } }
  }

  /// A store that is full or busy takes nothing from the server's answer, so its error is only a warning.
  private func updateStore(_ change: @escaping @Sendable (ObjectStore) throws -> Void) async {
    do {
      try await store?.async.transaction(change)
    } catch {
      for var diagnostic in (error as? QueryError)?.diagnostics ?? [] {
        diagnostic.severity = .warning
        configuration.options.report(diagnostic)
      }
    }
  }

  private func requireStore() throws(QueryError) -> ObjectStore {
    guard let store else {
      throw QueryError(.invalidConfiguration, "This client has no cache; give it a store, as in cache: store.")
    }
    return store
  }
}
