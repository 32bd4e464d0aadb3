import Wherefore

// The two ways to take a server's results: all at once, or a page at a time.
extension ParseClient {
  func download(_ query: some QueryRepresentable) async throws -> QueryResults {
    let answer = Answer(to: query, from: self)
    var objects: [QueryObject] = []
    while let page = try await answer.next() { objects += page }
    return QueryResults(objects: objects, count: answer.count, of: query.untyped)
  }

  /// `check` can refuse the query before anything is sent.
  func pages<Element>(
    of query: some QueryRepresentable, check: @escaping @Sendable () throws -> Void = {},
    as elements: @escaping @Sendable ([QueryObject]) async throws -> [Element]
  ) -> FetchSequence<Element> {
    FetchSequence {
      let answer = Answer(to: TypedObjectQuery(query).changing(\.withoutCount), from: self)
      return {
        try check()
        guard let objects = try await answer.next() else { return nil }
        await refresh(objects, of: query.untyped)
        return try await elements(objects)
      }
    }
  }
}

extension ObjectQuery {
  fileprivate var withoutCount: ObjectQuery { changing { $0.shape.asksForCount = false } }
}
