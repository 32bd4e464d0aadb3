/// A condition compiled to test objects in memory. Make it once; any number of tasks may share it.
///
///     let matcher = try Condition(format: "score > 1000").matcher()
///     try matcher.matches(["score": 1337])            // true
///     try matcher.matches(json: #"{"score":12}"#)     // false
///
/// A test throws only for bad data, or for a regular expression that runs out of its limit.
public struct QueryMatcher: Sendable {
  package let program: Program

  /// Whether an object passes.
  public func matches(_ object: QueryObject) throws -> Bool { try program.matches(object) }

  /// Whether any value passes, such as a string under `SELF MATCHES '[0-9]{3}'`.
  ///
  /// A model is tested by its mapped properties. A ``ModelMatcher`` does that much faster.
  @_disfavoredOverload public func matches(_ value: some QueryValueConvertible) throws -> Bool {
    let converted = value.queryValue
    guard case .pointer = converted, let model = value as? any QueryableFields else {
      return try program.matches(converted)
    }
    return try program.matches(QueryObject(model))
  }

  /// Whether one value in Parse's REST JSON passes. All of it is validated, and only the tested keys are decoded.
  public func matches(json: some Collection<UInt8>) throws -> Bool { try program.matches(json: json) }

  /// Whether one value in Parse's REST JSON passes.
  public func matches(json: String) throws -> Bool { try json.withBytes(program.matches(json:)) }
}

extension Sequence<QueryObject> {
  /// The objects that pass. On an array this is faster than testing them one by one.
  public func filter(_ matcher: QueryMatcher) throws -> [QueryObject] {
    try withContiguousStorageIfAvailable { try $0.selecting(matcher.program.positions(ofMatchesAmong:)) }
      ?? filter { try matcher.matches($0) }
  }
}

extension Condition {
  /// Compiles the condition for testing objects in memory. One with a sub-query needs
  /// ``ObjectQuery/matcher(on:as:options:)``.
  public func matcher(options: CompileOptions = CompileOptions()) throws -> QueryMatcher {
    try ObjectQuery(unnamed: self).matcher(options: options)
  }
}

extension ObjectQuery {
  /// Compiles the query's condition for testing objects in memory, without regard to their ACLs.
  public func matcher(options: CompileOptions = CompileOptions()) throws -> QueryMatcher {
    QueryMatcher(program: try program(on: nil, as: .ignoringACLs, options: options))
  }

  /// Compiles the query's condition, and the test of whether a viewer may read an object.
  ///
  /// Sub-queries and relations are read from `source` now, and the matcher keeps their answers.
  public func matcher(on source: some ObjectSource, as viewer: Viewer, options: CompileOptions = CompileOptions())
    throws -> QueryMatcher
  {
    QueryMatcher(program: try program(on: ObjectRows(source), as: viewer, options: options))
  }

  func program(on source: (any RowSource)?, as viewer: Viewer, options: CompileOptions) throws -> Program {
    let executor = options.executor(on: source)
    return try options.compile(self, as: try executor.addingRoles(to: viewer)) { resolved, log in
      log.notePartsLeftOut(of: self, by: "A matcher")
      return try executor.program(for: resolved)
    }
  }
}
