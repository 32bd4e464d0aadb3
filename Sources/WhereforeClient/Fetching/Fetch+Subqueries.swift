import Wherefore

// What can be worked out before a query's own objects are asked for. More of the query can then go to the server.
extension Fetch {
  /// The query with a constant for each test whose answer is known, and with the values of each sub-query that the
  /// server would not run rightly: `team IN query('Team', wins > losses)` becomes `team IN {…}`.
  func simplified(_ query: ResolvedQuery) async throws -> ResolvedQuery {
    var replacements: [ResolvedCondition: ResolvedCondition] = [:]
    for test in query.filter.tests {
      if let truth = knownAnswer(to: test, in: query.className) {
        replacements[test] = .constant(truth)
      } else if case .inSubquery(let subquery) = test.valueTest {
        replacements[test] = try await replacement(for: test, subquery, in: query)
      }
    }
    var simpler = query
    simpler.filter = query.filter.replacing(replacements)
    return simpler
  }

  private func knownAnswer(to condition: ResolvedCondition, in className: String) -> Bool? {
    guard case .field(let path, let test, _) = condition else { return nil }
    if case .related(let owner, _) = test { return facts.isHidden(owner: owner) ? false : nil }
    // A key that has no value may still exist, as a null.
    guard path.element == nil, let key = path.keys.first, facts.isUnset(key, in: className), test != .exists else {
      return nil
    }
    return test.acceptsMissing
  }

  private func replacement(for test: ResolvedCondition, _ original: Subquery, in query: ResolvedQuery) async throws
    -> ResolvedCondition
  {
    var subquery = original
    subquery.query = try await simplified(original.query)
    let simpler = test.testing(.inSubquery(subquery))
    if simpler.isTestOfRow, serverRuns(query.alone(simpler)) { return simpler }
    let values = try await values(of: subquery).uniqued()
    return values.isEmpty ? .constant(false) : test.testing(.oneOf(values, []))
  }

  private func values(of subquery: Subquery) async throws -> [QueryValue] {
    var query = subquery.query
    if let path = subquery.taken.path, let key = path.keys.first {
      query.shape.projection.selected = [FieldPath([key])]
    }
    let run = try await QueryRun(query, in: self, isForLocalWork: true)
    let everyRow = query.alone(.constant(true))
    var found: [QueryValue] = []
    while let objects = try await run.next() {
      let rows = ObjectRows([query.className: objects])
      found += try await withOtherObjects { try $0.values(of: subquery.taken, for: everyRow, in: rows) }
    }
    return subquery.values(from: found)
  }
}

extension ResolvedQuery {
  /// The query for one condition on the same class, with no row rule of the class's own and no shape.
  func alone(_ condition: ResolvedCondition) -> ResolvedQuery {
    var query = self
    query.filter = condition
    query.visibility = .constant(true)
    query.shape = ResultShape()
    return query
  }
}

extension ResolvedCondition {
  /// Whether this tests a key of the object itself, and not the element of a loop.
  var isTestOfRow: Bool { if case .field(let path, _, _) = self { path.element == nil } else { false } }

  static func hasId(among ids: [String]) -> ResolvedCondition {
    ids.isEmpty ? .constant(false) : .field(.objectId, .oneOf(ids.map(QueryValue.string), []), .unknown)
  }
}
