import Wherefore

extension ObjectStore {
  /// A typed query's models, at once and again after each commit that changes them.
  ///
  ///     for try await update in store.observe(top, as: .user("u1")) { show(update.results, update.difference) }
  ///
  /// Each update has what ``fetch(_:label:as:)`` would give, and its models can be edited and saved like those.
  public func observe<Model: Decodable>(_ query: ModelQuery<Model>, label: String? = nil, as viewer: Viewer)
    -> ResultUpdates<Model>
  {
    ResultUpdates {
      try query.requireWholeModels()
      let tracker = ResultTracker(query: query.untyped, label: label, viewer: viewer)
      return Observer(tracker, model: Model.self, checksKeys: false, store: self)
    } decode: {
      try query.decode($0)
    }
  }

  /// A query's objects, at once and again after each commit that changes them.
  ///
  ///     for try await update in store.observe(ObjectQuery("Player").limit(10), as: .anonymous) { print(update.results) }
  ///
  /// Each update has what ``run(_:label:as:)`` would give.
  public func observe(_ query: ObjectQuery, label: String? = nil, as viewer: Viewer) -> ResultUpdates<QueryObject> {
    objects(of: query, label: label, as: viewer, checksKeys: true)
  }

  /// The number of a query's matches whatever its skip and limit, at once and again after each commit that changes it.
  ///
  ///     for try await count in store.observeCount(Player.where { $0.isActive }, as: .user("u1")) { print(count) }
  public func observeCount(_ query: some QueryRepresentable, label: String? = nil, as viewer: Viewer) -> CountUpdates {
    CountUpdates(
      updates: objects(of: query.untyped.countAlone, label: label, as: viewer, checksKeys: query is ObjectQuery))
  }

  private func objects(of query: ObjectQuery, label: String?, as viewer: Viewer, checksKeys: Bool)
    -> ResultUpdates<QueryObject>
  {
    ResultUpdates {
      Observer(
        ResultTracker(query: query, label: label, viewer: viewer), model: nil, checksKeys: checksKeys, store: self)
    } decode: {
      $0
    }
  }
}
