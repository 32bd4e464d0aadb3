import Foundation

/// Sends a client's HTTP requests. Write one to use another HTTP library, or to stand in for a server in tests.
///
///     struct Offline: ParseTransport {
///       func send(_ request: ParseHTTPRequest) async throws -> ParseHTTPResponse { throw URLError(.notConnectedToInternet) }
///     }
///     client.configuration.transport = Offline()
public protocol ParseTransport: Sendable {
  /// Sends one request once, and gives the whole response whatever its status: `try await transport.send(request)`.
  ///
  /// Throw if no whole response came, and stop when the task is cancelled. Do not follow a redirect, retry or cache:
  /// the client does those, and keeps its secrets from other hosts.
  func send(_ request: ParseHTTPRequest) async throws -> ParseHTTPResponse
}

/// One request for a transport to send. Printing it shows no header's value: `GET https://example.com/parse/health`.
public struct ParseHTTPRequest: Sendable, CustomStringConvertible {
  /// `"GET"`, or `"POST"` for a long query.
  public var method: String { body == nil ? "GET" : "POST" }

  /// Where it goes, such as `https://example.com/parse/classes/Player?limit=10`.
  public internal(set) var url: URL

  /// Its headers, with the keys and the token among them: `request.headers["X-Parse-Application-Id"]`.
  public var headers: [String: String] { secretHeaders.mapValues(\.text) }

  /// The JSON of a `POST`, such as `{"_method":"GET","limit":10}`.
  public let body: Data?

  /// How long it may go without a sign from the server, such as `.seconds(30)`.
  public let timeout: Duration

  let secretHeaders: [String: Secret]

  /// The method and the URL: `GET https://example.com/parse/classes/Player?limit=10`.
  public var description: String { "\(method) \(url.absoluteString)" }
}

/// What a server answered: `ParseHTTPResponse(status: 200, body: Data(#"{"results":[]}"#.utf8))`.
public struct ParseHTTPResponse: Sendable {
  /// The HTTP status, such as 200.
  public let status: Int

  /// Its headers, in any letter case. The client reads `Location` and `Retry-After`.
  public let headers: [String: String]

  /// The whole body, such as `{"results":[]}`.
  public let body: Data

  /// Creates a response: `ParseHTTPResponse(status: 429, headers: ["Retry-After": "2"], body: Data())`.
  public init(status: Int, headers: [String: String] = [:], body: Data) {
    self.status = status
    self.headers = headers
    self.body = body
  }

  func header(_ lowercaseName: String) -> String? { headers.first { $0.key.lowercased() == lowercaseName }?.value }
}
