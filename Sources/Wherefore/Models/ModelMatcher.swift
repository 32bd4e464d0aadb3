/// A condition compiled to test Swift values of one type, without encoding them. Any number of tasks may share it.
///
///     let matcher = try Player.where { $0.score > 1000 }.matcher(for: Player.self)
///     let best = try players.filter(matcher)
///
/// It gives the answers that a ``QueryMatcher`` gives for the stored objects, so strings compare by their bytes. With no
/// catalog it still knows the model's Pointer fields, as if from one.
public struct ModelMatcher<Model: QueryableFields>: Sendable {
  @usableFromInline let program: NativeProgram

  /// Whether a model passes.
  @inlinable public func matches(_ model: borrowing Model) throws -> Bool {
    try withUnsafePointer(to: model) { address throws(QueryError) in try program.matches(at: address) }
  }
}

extension Sequence where Element: QueryableFields {
  /// The models that pass. On an array this is faster than testing them one by one.
  @inlinable public func filter(_ matcher: ModelMatcher<Element>) throws -> [Element] {
    try withContiguousStorageIfAvailable { models in
      try models.selecting { run in
        try matcher.program.positions(
          in: UnsafeRawBufferPointer(run), stride: MemoryLayout<Element>.stride, count: run.count)
      }
    } ?? filter { try matcher.matches($0) }
  }
}

extension Condition {
  /// Compiles the condition for testing models. It throws if it tests a key that the model does not map.
  public func matcher<Model>(for model: Model.Type, options: CompileOptions = CompileOptions()) throws -> ModelMatcher<
    Model
  > {
    try ObjectQuery(unnamed: self).matcher(for: model, options: options)
  }
}

extension ObjectQuery {
  /// Compiles the query's condition for testing models, without regard to their ACLs.
  ///
  /// A path through a property that holds another ``QueryableObject``, or a sub-query on one, is
  /// answered by the model that the property holds.
  public func matcher<Model>(for model: Model.Type, options: CompileOptions = CompileOptions()) throws -> ModelMatcher<
    Model
  > {
    ModelMatcher(program: try program(for: model, on: nil, as: .ignoringACLs, options: options))
  }

  /// Compiles the query's condition, and the test of whether a viewer may read a model, which must then map `ACL`.
  ///
  /// Sub-queries, relations and paths through pointers are read from `source` now, and the matcher keeps their answers.
  public func matcher<Model>(
    for model: Model.Type, on source: some ObjectSource, as viewer: Viewer, options: CompileOptions = CompileOptions()
  ) throws -> ModelMatcher<Model> {
    ModelMatcher(program: try program(for: model, on: ObjectRows(source), as: viewer, options: options))
  }

  private func program(
    for model: any QueryableFields.Type, on source: (any RowSource)?, as viewer: Viewer, options: CompileOptions
  ) throws -> NativeProgram {
    let query = changing {
      if className.isEmpty { $0.className = (model as? any QueryableObject.Type)?.className ?? "" }
    }
    let executor = options.executor(on: source)
    let viewer = try executor.addingRoles(to: viewer)
    return try options.compile(query, as: viewer) { resolved, log in
      log.notePartsLeftOut(of: query, by: "A matcher")
      var resolved = resolved
      if options.catalog == nil {
        let catalog = try SchemaCatalog(pointersOf: model, className: query.className)
        resolved = Resolver.resolve(
          query, in: Environment(catalog: catalog, now: options.now, viewer: viewer), log: &log)
      }
      return try ModelCompiler.program(for: resolved, on: model, executor: executor, hasSource: source != nil)
    }
  }
}
