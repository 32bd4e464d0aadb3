import Foundation
import Wherefore

/// Where a server is mounted, such as `https://example.com/parse`, and the URLs below that.
struct ServerAddress: Sendable {
  /// Nil for a URL that no request can be sent to.
  private let components: URLComponents?

  init(_ url: URL) {
    let parts = URLComponents(url: url, resolvingAgainstBaseURL: true)
    let isHTTP = ["http", "https"].contains(parts?.scheme?.lowercased() ?? "")
    // A password in it would be in every URL, and a query would be lost.
    let isPlain = parts?.user == nil && parts?.password == nil && parts?.query == nil && parts?.fragment == nil
    components = isHTTP && isPlain && parts?.host?.isEmpty == false ? parts : nil
  }

  var host: String { components?.host ?? "" }

  /// The URL as text, with no slash at its end.
  var mount: String {
    let text = components?.string ?? ""
    return text.hasSuffix("/") ? String(text.dropLast()) : text
  }

  /// The URL of a path and its query string, both encoded already.
  func url(of pathAndQuery: String) throws(QueryError) -> URL {
    guard components != nil, let url = URL(string: mount + pathAndQuery) else {
      let example = "as https://example.com/parse does, and have no user, password or query"
      throw QueryError(.invalidConfiguration, "The server's URL must start with http:// or https://, \(example).")
    }
    return url
  }

  /// Where a redirect leads, or nil if that is another host, another port or a step down from HTTPS.
  static func following(_ location: String, from url: URL) -> URL? {
    guard let target = URL(string: location, relativeTo: url),
      var next = URLComponents(url: target, resolvingAgainstBaseURL: true),
      let previous = URLComponents(url: url, resolvingAgainstBaseURL: true),
      next.host?.lowercased() == previous.host?.lowercased()
    else { return nil }
    let isUpgrade = previous.endpoint == "http:80" && next.endpoint == "https:443"
    guard next.endpoint == previous.endpoint || isUpgrade else { return nil }
    // A redirect that dropped the query would get an answer to another one.
    next.percentEncodedQuery = previous.percentEncodedQuery
    return next.url
  }
}

extension URLComponents {
  /// The scheme and the port: `https:443`.
  fileprivate var endpoint: String {
    let scheme = scheme?.lowercased() ?? ""
    return "\(scheme):\(port ?? (scheme == "https" ? 443 : 80))"
  }
}
