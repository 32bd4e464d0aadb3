import Wherefore

/// The results of one query, as they come from a server.
///
///     let answer = Answer(to: query, from: client)
///     while let objects = try await answer.next() { … }
package final class Answer {
  /// Is told how many objects have been downloaded so far, after each page.
  package var onProgress: ((Int) -> Void)?

  private let query: TypedObjectQuery
  private let client: ParseClient
  private var run: QueryRun?

  package init(to query: some QueryRepresentable, from client: ParseClient) {
    self.query = TypedObjectQuery(query)
    self.client = client
  }

  /// The number of matches, if the query asks for it. It is known once `next` has given nil.
  package var count: Int? { run?.count }

  /// The next few results, or nil if there are no more.
  package func next() async throws -> [QueryObject]? {
    if let run { return try await run.next() }
    do {
      return try await start(modelTypes: query.modelTypes)
    } catch let error as ParseClientError where error.status == 500 && mayLackColumnOfModel {
      return try await start(modelTypes: nil)
    }
  }

  /// A key of a model has no column until an object is saved with it, and PostgreSQL fails on a test of it until then.
  private var mayLackColumnOfModel: Bool {
    client.database == .postgres && query.modelTypes != nil && client.configuration.options.catalog == nil
  }

  private func start(modelTypes: SchemaCatalog?) async throws -> [QueryObject]? {
    let fetch = Fetch(client: client, modelTypes: modelTypes, onProgress: onProgress)
    let run = try await QueryRun(try await fetch.resolve(query.untyped), in: fetch)
    self.run = run
    return try await run.next()
  }
}
