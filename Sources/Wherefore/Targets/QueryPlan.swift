/// A query in two parts: what a target can run, and what the matcher then does with the target's objects.
///
///     let plan = try ObjectQuery("Player").where(Condition(format: "level > 3 AND wins > losses")).limit(10)
///       .plan(for: .parseServer)
///     let request = try plan.pushed.restRequest(options: plan.options)  // level > 3
///     let results = try plan.finish(QueryResults(restResponse: body))  // wins > losses, and the limit
public struct QueryPlan: Sendable {
  /// What to ask the target. It pages and counts only if no condition and no order remain.
  ///
  /// For Parse, a query that wants every object is given the largest limit, since the server's default is 100.
  /// It also asks for a count, by which `finish` tells whether the server's own cap has cut the answer.
  ///
  ///     try plan.pushed.restRequest(options: plan.options)
  public let pushed: ObjectQuery

  /// What is left for the matcher, such as `wins > losses`, or nil if the target's answer is final.
  public let remainder: ObjectQuery?

  /// What must be true for the pushed part to be exact. With `isStrict`, a clause that needs an assumption remains.
  ///
  ///     for assumption in plan.assumptions { print(assumption.message) }
  public let assumptions: [QueryDiagnostic]

  /// The options to compile the pushed part with. Their clock stands still, so both parts mean the same by `now()`.
  ///
  ///     try plan.pushed.sql(.sqlite, as: .anonymous, options: plan.options)
  public let options: CompileOptions

  /// Whether the target may give fewer objects than it was asked for, and say nothing.
  let mayBeCut: Bool
  /// The query that was split.
  let whole: ObjectQuery

  /// Runs the remainder on the target's answer, whose objects must come in the order that the target gave them.
  ///
  ///     let results = try plan.finish(try QueryResults(restResponse: body))
  ///
  /// Throws if the answer has fewer objects than its count promises. A remainder with a sub-query, a relation or an
  /// include throws too, and needs a source.
  public func finish(_ answer: QueryResults) throws -> QueryResults {
    try finish(answer, with: options.executor(on: nil, for: pushed), as: .ignoringACLs)
  }

  /// Runs the remainder on the target's answer, and reads sub-queries, relations and includes from `source`.
  ///
  ///     let results = try plan.finish(answer, on: ["Team": teams], as: .user("u1"))
  ///
  /// The viewer applies to what is read from `source`. The target has decided who may see the answer's objects.
  public func finish(_ answer: QueryResults, on source: some ObjectSource, as viewer: Viewer) throws -> QueryResults {
    let executor = options.executor(on: ObjectRows(source), for: pushed)
    return try finish(answer, with: executor, as: try executor.addingRoles(to: viewer))
  }

  /// Runs the remainder on a database's rows. Parse Server's objects alone do not show that they are all, so a plan
  /// for it takes the whole answer.
  ///
  ///     let results = try plan.finish(rows.map { try QueryObject(json: $0) })
  public func finish(_ objects: some Sequence<QueryObject>) throws -> QueryResults {
    try finish(QueryResults(objects: Array(objects), count: nil))
  }

  /// Runs the remainder on a database's rows, and reads sub-queries, relations and includes from `source`.
  ///
  ///     let results = try plan.finish(rows, on: ["Team": teams], as: .user("u1"))
  public func finish(_ objects: some Sequence<QueryObject>, on source: some ObjectSource, as viewer: Viewer) throws
    -> QueryResults
  {
    try finish(QueryResults(objects: Array(objects), count: nil), on: source, as: viewer)
  }

  /// Throws if the server's own cap may have cut the answer short of the limit that was asked for.
  private func requireWhole(_ answer: QueryResults) throws(QueryError) {
    guard mayBeCut, answer.objects.count < (pushed.limitCount ?? .max) else { return }
    guard let count = answer.count else {
      let advice = "pass finish the server's whole answer, as QueryResults, with its count"
      throw QueryError(.incompleteAnswer, "Parse Server may have cut these objects short at its own limit; \(advice).")
    }
    let expected = max(count, pushed.skipCount) - pushed.skipCount
    guard answer.objects.count < expected else { return }
    let advice = "fetch the other pages, and pass finish all their objects with this count"
    throw QueryError(
      .incompleteAnswer, "Parse Server gave \(answer.objects.count) objects, but \(count) match; \(advice).")
  }

  private func finish(_ answer: QueryResults, with executor: Executor, as viewer: Viewer) throws -> QueryResults {
    try requireWhole(answer)
    let targetsCount = whole.asksForCount ? answer.count : nil
    guard let remainder else { return QueryResults(objects: answer.objects, count: targetsCount, of: whole) }
    var resolved = try options.resolve(remainder, as: viewer)
    // The target has already decided who may see these objects.
    resolved.visibility = .constant(true)
    var rows: [QueryValue] = []
    let source = ObjectRows([remainder.className: answer.objects])
    let count = try executor.run(resolved, in: source) { rows += $0.values }
    return QueryResults(objects: rows.compactMap(\.object), count: count ?? targetsCount, of: whole)
  }
}

extension ObjectQuery {
  /// Splits the query into what a target can run exactly and a remainder for the matcher.
  ///
  ///     let plan = try query.plan(for: .parseServer)
  ///
  /// Throws if the query has a mistake, or a clause that neither the target nor the matcher can run.
  public func plan(for target: QueryTarget, options: CompileOptions = CompileOptions()) throws -> QueryPlan {
    var options = options.completed(by: target.backEnd, for: self)
    options.now = options.now ?? .now
    return try options.compile(self) { _, _ in try Planner(self, target: target, options: options).plan() }
  }
}
