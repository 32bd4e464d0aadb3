/// A query with or without a model's type: an ``ObjectQuery`` or a ``ModelQuery``.
///
///     func log(_ query: some QueryRepresentable) throws { print(try query.untyped.restRequest()) }
public protocol QueryRepresentable: Sendable {
  /// The query without its model's type, as in `Player.where { $0.score > 0 }.untyped`.
  var untyped: ObjectQuery { get }
}

extension ObjectQuery: QueryRepresentable {
  /// This query: `query.untyped == query`.
  public var untyped: ObjectQuery { self }
}

/// A query that keeps the type of its model.
///
///     let top = Player.where { $0.score > 1000 }.order(by: .descending(\.score)).limit(20)
public struct ModelQuery<Model: QueryableObject>: QueryRepresentable, Hashable {
  /// The query without its model's type, as in `top.untyped.className`.
  public let untyped: ObjectQuery

  /// Gives a query on the model's class that type: `ModelQuery<Player>(ObjectQuery("Player").limit(5))`.
  public init(_ query: ObjectQuery) { untyped = query }
}
