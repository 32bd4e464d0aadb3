/// A condition compiled to test objects in memory. Make it once; any number of tasks may share it.
///
///     let matcher = try Condition(format: "score > 1000").matcher()
///     try matcher.matches(["score": 1337])            // true
///     try matcher.matches(json: #"{"score":12}"#)     // false
///
/// A test throws only for bad data, or for a regular expression that runs out of its limit.
public struct QueryMatcher: Sendable {
  package let program: Program
  /// Nil if the results are just the objects that pass.
  let shape: MatcherShape?

  /// Whether an object passes: `try matcher.matches(["score": 1337])`.
  public func matches(_ object: QueryObject) throws -> Bool { try program.matches(object) }

  /// Whether any value passes: a string under `SELF MATCHES '[0-9]{3}'`, a `[String: Any]`, a date.
  ///
  ///     try Condition(format: "SELF MATCHES %@", pattern).matcher().matches(typedByUser)
  ///
  /// It takes what `QueryValue(bridging:)` does. A model is tested by its mapped properties, which a ``ModelMatcher``
  /// does much faster.
  @_disfavoredOverload public func matches(_ value: Any?) throws -> Bool { try program.matches(try row(for: value)) }

  /// Whether one value in Parse's REST JSON passes. All of it is validated, and only the tested keys are decoded.
  ///
  ///     try matcher.matches(json: Data(line.utf8))
  public func matches(json: some Collection<UInt8>) throws -> Bool { try program.matches(json: json) }

  /// Whether one value in Parse's REST JSON passes: `try matcher.matches(json: #"{"score":12}"#)`.
  public func matches(json: String) throws -> Bool { try json.withBytes(program.matches(json:)) }
}

extension Sequence<QueryObject> {
  /// The objects that pass, in the order and page of the matcher's query, and with only the keys that it returns.
  /// On an array this is faster than testing them one by one.
  ///
  ///     let best = try objects.filter(matcher)
  public func filter(_ matcher: QueryMatcher) throws -> [QueryObject] {
    if let shape = matcher.shape {
      let objects = Array(self)
      return try shape.project(try matcher.program.page(of: shape.query, among: objects).map { objects[$0] })
    }
    return try withContiguousStorageIfAvailable { try $0.selecting(matcher.program.positions(ofMatchesAmong:)) }
      ?? filter { try matcher.matches($0) }
  }
}

extension Condition {
  /// Compiles the condition for testing objects in memory. One with a sub-query needs
  /// ``ObjectQuery/matcher(on:as:options:)``.
  ///
  ///     let matcher = try (Field("score") > 1000).matcher()
  public func matcher(options: CompileOptions = CompileOptions()) throws -> QueryMatcher {
    try ObjectQuery(unnamed: self).matcher(options: options)
  }
}

extension ObjectQuery {
  /// Compiles the query's condition for testing objects in memory, without regard to their ACLs.
  /// A query that a policy has restricted is compiled for an anonymous viewer.
  ///
  ///     let best = try objects.filter(query.matcher())
  public func matcher(options: CompileOptions = CompileOptions()) throws -> QueryMatcher {
    try matcher(reading: nil, as: defaultViewer, options: options)
  }

  /// Compiles the query's condition, and the test of whether a viewer may read an object.
  ///
  ///     try query.matcher(on: ["Team": teams], as: .user("u1"))
  ///
  /// Sub-queries, and the classes that the catalog says its paths lead to, are read from `source` now. Any other class
  /// is read when a pointer first leads there. The matcher keeps what it has read.
  public func matcher(on source: some ObjectSource, as viewer: Viewer, options: CompileOptions = CompileOptions())
    throws -> QueryMatcher
  {
    try matcher(reading: ObjectRows(source), as: viewer, options: options)
  }

  /// A client's query that names no viewer sees only what anyone may.
  var defaultViewer: Viewer { restriction == nil ? .ignoringACLs : .anonymous }

  private func matcher(reading source: (any RowSource)?, as viewer: Viewer, options: CompileOptions) throws
    -> QueryMatcher
  {
    let executor = options.executor(on: source, for: self)
    return try options.compile(self, as: try executor.addingRoles(to: viewer)) { resolved, log in
      if asksForCount || (source == nil && !shape.projection.included.isEmpty) {
        log.report(.partsLeftOut, "A matcher gives no count, and includes objects only if it has a source.")
      }
      let shape = MatcherShape(query: resolved, executor: executor)
      return QueryMatcher(
        program: try executor.orderingProgram(for: resolved), shape: shape.changesResults ? shape : nil)
    }
  }
}

/// What `filter` does to the objects that pass, such as sorting them or leaving keys out.
///
/// It is safe to share, since its executor reads the source only under a lock.
struct MatcherShape: @unchecked Sendable {
  let query: ResolvedQuery
  let executor: Executor

  var changesResults: Bool {
    query.shape.page.isPartial || !query.shape.order.isEmpty || query.access != nil
      || query.shape.projection != Projection()
  }

  func project(_ objects: [QueryObject]) throws -> [QueryObject] {
    var shaper = Shaper(for: query, executor: executor)
    shaper.keepsPointers = !executor.hasSource
    return try shaper.shape(objects.map(QueryValue.object)).compactMap(\.object)
  }
}
