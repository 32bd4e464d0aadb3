import Wherefore

extension ObjectStore {
  /// Runs a query on every stored object of its class, or on those that a label holds directly.
  ///
  ///     let answer = try store.run(query, label: "leaders", as: .user("u1"))
  ///
  /// The filter, order and limit run in SQLite. Objects that the order does not tell apart come as the label has them,
  /// or else as they were first stored; with neither an order nor a label, the order is not defined. Sub-queries,
  /// includes and roles read the whole store.
  ///
  /// A query that SQLite cannot run exactly, such as one past its limits, is matched row by row, with a warning.
  public func run(_ query: some QueryRepresentable, label: String? = nil, as viewer: Viewer) throws -> QueryResults {
    try read(for: query) { reader in
      let results = try reader.results(of: query.untyped, label: label, viewer: viewer)
      try note(results.objects, of: query.untyped, model: nil, as: viewer, reader: reader)
      return results
    }
  }

  /// Runs a typed query as ``run(_:label:as:)`` does, and gives its models.
  ///
  ///     let best = try store.fetch(Player.where { $0.score > 1000 }.include(\.team), as: .user("u1"))
  ///
  /// Throws if the query leaves out a key that the model has, since saving that model would unset the key.
  public func fetch<Model: Decodable>(_ query: ModelQuery<Model>, label: String? = nil, as viewer: Viewer) throws
    -> [Model]
  {
    try query.requireWholeModels()
    let objects = try read(for: query) { reader in
      let objects = try reader.results(of: query.untyped, label: label, viewer: viewer).objects
      try note(objects, of: query.untyped, model: Model.self, as: viewer, reader: reader)
      return objects
    }
    return try query.decode(objects)
  }

  /// The number of a query's matches, whatever its skip and limit: `try store.count(query, as: .user("u1"))`.
  public func count(_ query: some QueryRepresentable, label: String? = nil, as viewer: Viewer) throws -> Int {
    try read(for: query) { try $0.count(query.untyped, label: label, viewer: viewer) }
  }

  /// The object that a pointer leads to, or nil if it is not stored or the viewer may not read it.
  ///
  ///     try store.object(ObjectPointer(className: "Player", objectId: "p1"), as: .user("u1"))
  public func object(_ pointer: ObjectPointer, as viewer: Viewer) throws -> QueryObject? {
    try run(ObjectQuery(pointer.className).get(pointer.objectId), as: viewer).objects.first
  }

  /// Every label, in the order of their names: `try store.labels().map(\.name)`.
  public func labels() throws -> [Label] { try pool.read { try $0.labels(named: nil) } }

  /// A label, or nil if there is none of that name. One that was given no objects exists, with a count of 0.
  ///
  ///     try store.label(named: "leaders")?.writtenAt
  public func label(named name: String) throws -> Label? { try pool.read { try $0.labels(named: name).first } }

  /// Records which objects were handed out and how, so that `save` can tell what was edited since.
  func note(
    _ results: [QueryObject], of query: ObjectQuery, model: Any.Type?, as viewer: Viewer, areCached: Bool = false,
    areObserved: Bool = false, reader: StoreReader
  ) throws {
    let view = Reading.View(model: model.map(ObjectIdentifier.init), viewer: viewer, projection: query.shape.projection)
    let source = ResultReadings(
      reader: reader, log: readings, className: query.className, view: view, transaction: pool.currentTransaction,
      areCached: areCached, areObserved: areObserved)
    try source.note(results)
  }

  private func read<Value>(for query: some QueryRepresentable, _ body: (StoreReader) throws -> Value) throws -> Value {
    try pool.read { reader in
      var reader = reader
      reader.checksKeys = query is ObjectQuery
      return try body(reader)
    }
  }
}
