/// The answer to a query.
public struct QueryResults: Hashable, Sendable {
  /// The objects, in the query's order or else in that of their source.
  public let objects: [QueryObject]

  /// The number of matches whatever the skip and limit, if the query asked for it.
  public let count: Int?

  /// Creates an answer, such as one from all the pages of a request: `QueryResults(objects: all, count: first.count)`.
  public init(objects: [QueryObject], count: Int?) { (self.objects, self.count) = (objects, count) }

  /// Reads Parse Server's answer to a request, such as `{"results":[…],"count":9}`. An error from the server is thrown.
  /// The limits on a row apply to the answer as a whole.
  public init(restResponse json: some Collection<UInt8>, limits: QueryLimits = QueryLimits()) throws {
    let answer = try JSONReader.read(data: SourceText(bytes: Array(json)), limits: limits)
    guard let results = answer["results"]?.elements, results.allSatisfy({ $0.members != nil }) else {
      let reason = answer["error"]?.string.map { "The server answered with the error \($0.quoted)." }
      throw QueryError(
        .malformedRow, reason ?? "An answer needs its results, as an array of objects.", at: answer.origin)
    }
    objects = try results.compactMap { try $0.value(faultsAre: .malformedRow).object }
    count = answer["count"]?.scalar?.integer.flatMap(Int.init(exactly:))
  }
}

extension ObjectQuery {
  /// Runs the query in memory.
  ///
  ///     let data = ["Player": players, "Team": teams]
  ///     let best = try ObjectQuery("Player").order(by: .descending("score")).limit(3).include("team")
  ///       .run(on: data, as: .user("u1"))
  ///
  /// The viewer's ACLs apply to results, counts, sub-queries and includes alike.
  public func run(on source: some ObjectSource, as viewer: Viewer, options: CompileOptions = CompileOptions()) throws
    -> QueryResults
  {
    let rows = ObjectRows(source)
    let executor = options.executor(on: rows, for: self)
    let resolved = try options.resolve(self, as: try executor.addingRoles(to: viewer))
    var objects: [QueryObject] = []
    let count = try executor.run(resolved, projection: projection, counts: asksForCount, in: rows) {
      objects += $0.values.compactMap(\.object)
    }
    return QueryResults(objects: objects, count: count)
  }
}
