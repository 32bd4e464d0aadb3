import Foundation

#if canImport(FoundationNetworking)
  import FoundationNetworking
#endif

/// The transport that a client has unless you give it another.
///
///     let settings = URLSessionConfiguration.ephemeral
///     settings.allowsCellularAccess = false
///     client.configuration.transport = URLSessionTransport(configuration: settings)
///
/// It keeps no cookies and no HTTP cache, through which one user could be given another's answer.
public final class URLSessionTransport: ParseTransport {
  /// Clients share one, and so their connections.
  static let shared = URLSessionTransport(configuration: .ephemeral)

  private static let secondsInDay = 86_400.0

  private let session: URLSession

  /// Creates a transport with a session of its own, to be made once and shared: `URLSessionTransport(configuration: .ephemeral)`.
  public init(configuration: URLSessionConfiguration) {
    let settings = configuration.copy() as? URLSessionConfiguration ?? .ephemeral
    settings.urlCache = nil
    settings.httpCookieStorage = nil
    settings.httpShouldSetCookies = false
    session = URLSession(configuration: settings, delegate: RedirectStopper(), delegateQueue: nil)
  }

  deinit { session.finishTasksAndInvalidate() }

  /// Sends one request: `try await transport.send(request)`.
  public func send(_ request: ParseHTTPRequest) async throws -> ParseHTTPResponse {
    var sent = URLRequest(url: request.url)
    // Linux passes over a time-out that is given to the initializer, drops a fraction, and traps on a huge one.
    sent.timeoutInterval = min(max(1, (request.timeout / .seconds(1)).rounded(.up)), Self.secondsInDay)
    sent.httpMethod = request.method
    sent.allHTTPHeaderFields = request.headers
    sent.httpBody = request.body
    let (body, answer) = try await session.data(for: sent)
    guard let response = answer as? HTTPURLResponse else { throw URLError(.badServerResponse) }
    var headers: [String: String] = [:]
    for case (let name as String, let value as String) in response.allHeaderFields { headers[name] = value }
    return ParseHTTPResponse(status: response.statusCode, headers: headers, body: body)
  }

  /// Whether a transport's error is a time-out.
  static func isTimeout(_ error: any Error) -> Bool { (error as? URLError)?.code == .timedOut }

  /// A transport's error in a few words. The description of a `URLError` also has the URL, and so the query.
  static func summary(of error: any Error) -> String { (error as? URLError)?.localizedDescription ?? "\(error)" }
}

/// A session that followed a redirect would take the keys along, to any host.
private final class RedirectStopper: NSObject, URLSessionTaskDelegate {
  func urlSession(
    _ session: URLSession, task: URLSessionTask, willPerformHTTPRedirection response: HTTPURLResponse,
    newRequest request: URLRequest, completionHandler: @escaping @Sendable (URLRequest?) -> Void
  ) {
    completionHandler(nil)
  }
}
