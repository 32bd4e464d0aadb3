/// A condition compiled to test Swift values of one type, without encoding them. Any number of tasks may share it.
///
///     let matcher = try Player.where { $0.score > 1000 }.matcher(for: Player.self)
///     let best = try players.filter(matcher)
///
/// It gives the answers that a ``QueryMatcher`` gives for the stored objects, so strings compare by their bytes. The
/// model's own types do the work of a catalog, and a comparison that they rule out is an error.
public struct ModelMatcher<Model: QueryableFields>: Sendable {
  @usableFromInline let program: NativeProgram
  /// Whether the results are just the models that pass.
  @usableFromInline let isPlain: Bool
  private let query: ResolvedQuery
  private let hidesKeys: Bool

  fileprivate init(_ query: ResolvedQuery, executor: Executor) throws {
    let projection = query.shape.projection
    let program = try executor.orderingProgram(for: query)
    let readers = NativeReaders()
    let wanted = WantedKeys(of: query)
    let holding = NativeReaders.Holding(access: query.access, hasSource: executor.hasSource)
    let properties = try program.inputs.map { input in
      guard case .key(let key) = input else { return NativeProperty(try readers.fields(of: Model.self)) }
      // A program asks for these even if the query does not: the id in case a key turns out to be a Relation.
      let isIncidental = (key == "objectId" || key == DumpedACL.key) && wanted.below[key] == nil
      if isIncidental, !Model.fieldTable.maps(key) { return readers.missing }
      let wantedBelow = wanted.below[key].map { [$0] } ?? []
      return try readers.property(try Model.fieldTable.entry(for: key), wanted: wantedBelow, holding)
    }
    let protected = query.access?.protectedKeys(of: query.className) ?? []
    self.program = NativeProgram(program, properties: properties, readers: readers)
    self.query = query
    self.hidesKeys =
      projection.selected != nil || !projection.excluded.isEmpty
      || protected.contains { Model.fieldTable.maps($0.name) }
    self.isPlain = !hidesKeys && !query.shape.page.isPartial && query.shape.order.isEmpty
  }

  @usableFromInline func page(of models: [Model]) throws -> [Model] {
    guard !hidesKeys else {
      let message =
        "A model comes back whole, with keys that the query or the viewer leaves out; filter QueryObjects instead."
      throw QueryError(.unsupportedProjection, message)
    }
    let positions = try models.withUnsafeBytes {
      try program.page(of: query, in: $0, stride: MemoryLayout<Model>.stride, count: models.count)
    }
    return positions.map { models[$0] }
  }

  /// Whether a model passes: `try matcher.matches(player)`.
  @inlinable public func matches(_ model: borrowing Model) throws -> Bool {
    // With each answer as a constant, a caller's loop needs no copy of a model that fails.
    switch withUnsafePointer(to: model, { program.quickAnswer(at: $0) }) {
    case false?: false
    case true?: true
    case nil: try withUnsafePointer(to: model) { address throws(QueryError) in try program.matches(at: address) }
    }
  }
}

extension Sequence where Element: QueryableFields {
  /// The models that pass, in the order and page of the matcher's query. On an array this is faster than testing them
  /// one by one. It throws if the query leaves keys out, since a model cannot be returned without them.
  ///
  ///     let best = try players.filter(matcher)
  @inlinable public func filter(_ matcher: ModelMatcher<Element>) throws -> [Element] {
    guard matcher.isPlain else { return try matcher.page(of: Array(self)) }
    return try withContiguousStorageIfAvailable { models in
      try models.selecting { run in
        try matcher.program.positions(
          in: UnsafeRawBufferPointer(run), stride: MemoryLayout<Element>.stride, count: run.count)
      }
    } ?? filter { try matcher.matches($0) }
  }
}

extension Condition {
  /// Compiles the condition for testing models. It throws if it tests a key that the model does not map.
  ///
  ///     try Condition(format: "score > 1000").matcher(for: Player.self)
  public func matcher<Model>(for model: Model.Type, options: CompileOptions = CompileOptions()) throws -> ModelMatcher<
    Model
  > {
    try ObjectQuery(unnamed: self).matcher(for: model, options: options)
  }
}

extension ObjectQuery {
  /// Compiles the query's condition for testing models, without regard to their ACLs.
  ///
  ///     try query.matcher(for: Player.self)
  ///
  /// A path through a property that holds another ``QueryableObject``, or a sub-query on one, is answered by the model
  /// that the property holds. One that has nothing but its id was not fetched, and testing it throws.
  public func matcher<Model>(for model: Model.Type, options: CompileOptions = CompileOptions()) throws -> ModelMatcher<
    Model
  > {
    try matcher(reading: nil, as: defaultViewer, options: options)
  }

  /// Compiles the query's condition, and the test of whether a viewer may read a model, which must then map `ACL`.
  ///
  ///     try query.matcher(for: Player.self, on: ["Team": teams], as: .user("u1"))
  ///
  /// Sub-queries, relations and paths are answered from `source`, or by a held model that the source lacks.
  public func matcher<Model>(
    for model: Model.Type, on source: some ObjectSource, as viewer: Viewer, options: CompileOptions = CompileOptions()
  ) throws -> ModelMatcher<Model> {
    try matcher(reading: ObjectRows(source), as: viewer, options: options)
  }

  private func matcher<Model>(reading source: (any RowSource)?, as viewer: Viewer, options: CompileOptions) throws
    -> ModelMatcher<Model>
  {
    let query = changing {
      if className.isEmpty { $0.className = (Model.self as? any QueryableObject.Type)?.className ?? "" }
    }
    let executor = options.executor(on: source, for: query)
    return try options.compile(query, as: try executor.addingRoles(to: viewer), model: Model.self) { resolved, log in
      if asksForCount { log.report(.partsLeftOut, "A matcher gives no count.") }
      return try ModelMatcher(resolved, executor: executor)
    }
  }
}
