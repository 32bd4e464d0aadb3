/// A query with or without a model's type: an ``ObjectQuery`` or a `ModelQuery`.
///
///     func log(_ query: some QueryRepresentable) throws { print(try query.restRequest()) }
public protocol QueryRepresentable: Sendable, QueryArgument {
  /// The query without its model's type, as in `Player.where { $0.score > 0 }.untyped`.
  var untyped: ObjectQuery { get }
}

extension ObjectQuery: QueryRepresentable {
  /// This query: `query.untyped == query`.
  public var untyped: ObjectQuery { self }
}

extension QueryRepresentable where Self == ObjectQuery {
  /// The objects that any of the queries gives, whether they are typed or not: `ObjectQuery.any([winners, rookies])`.
  public static func any(_ queries: [any QueryRepresentable]) -> ObjectQuery {
    let branches: [ObjectQuery] = queries.map(\.untyped)
    return ObjectQuery.any(branches)
  }
}
