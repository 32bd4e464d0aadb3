import WhereforeCore

/// A `GET` request to Parse Server's REST API.
///
///     let request = try ObjectQuery("GameScore").where(Field("score") > 1000).limit(10).restRequest()
///     request.description   // /classes/GameScore?where=%7B%22score%22%3A%7B%22%24gt%22%3A1000%7D%7D&limit=10
///
/// A request with no limit gets at most 100 objects, which is the server's default.
public struct RESTRequest: Hashable, Sendable, CustomStringConvertible {
  /// The classes that have a route of their own: `/users` is `/classes/_User`.
  static let builtInRoutes = [
    "users": "_User", "roles": "_Role", "installations": "_Installation", "sessions": "_Session",
  ]

  /// The path below the server's mount point, percent-encoded, such as `/classes/GameScore`.
  public let path: String

  /// The parameters as one JSON object, which is how Parse's SDKs send them in the body of a `POST`.
  public let parameters: QueryObject

  package init(path: String, parameters: QueryObject = [:]) {
    self.path = path
    self.parameters = parameters
  }

  package init(className: String, parameters: QueryObject) {
    self.init(path: "/classes/" + PercentEncoding.encode(className), parameters: parameters)
  }

  /// The names and values of the query string, not yet encoded.
  public var queryItems: [(name: String, value: String)] {
    parameters.map { ($0.key, $0.value.string ?? $0.value.json) }
  }

  /// The query string, with every reserved character encoded. Prefer it to `URLComponents`, which leaves `+` alone.
  public var encodedQuery: String {
    queryItems.map { "\($0.name)=\(PercentEncoding.encode($0.value))" }.joined(separator: "&")
  }

  /// The path and the query string.
  public var description: String { parameters.isEmpty ? path : path + "?" + encodedQuery }
}
