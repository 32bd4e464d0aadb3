/// Why a server gave no answer. A mistake in the query itself is a `QueryError`.
///
///     do { _ = try await client.fetch(top) } catch let error as ParseClientError where error.code == 209 {
///       logInAgain()
///     }
///
/// It never holds a key, a token or the query.
public struct ParseClientError: Error, Hashable, CustomStringConvertible {
  /// Parse's code, such as 119 for a class that is closed to the caller, or 209 for a session that has ended.
  ///
  /// Where the server sends none, it is the one that Parse's SDKs use: 100 for a failed connection, 120 for a cache
  /// miss, 124 for a time-out, 155 for HTTP 429, 1 for a 5xx, and otherwise -1.
  public let code: Int

  /// The HTTP status, such as 403. Nil if no response came.
  public let status: Int?

  /// What went wrong, in the server's own words if it gave any: "Invalid session token".
  public let message: String

  /// PostgreSQL's code for the statement that failed, if the server passed it on.
  var sqlState: String?

  /// Whether the server was out of reach or in trouble, so that trying later may help: true for a time-out.
  public var isTemporary: Bool {
    if let status, status == 408 || status == 429 || status >= 500 { return !namesMissingColumn }
    return code == Code.connectionFailed || code == Code.timeout
  }

  /// The message with its codes: `Invalid session token (code 209, HTTP 400)`.
  public var description: String { "\(message) (code \(code)\(status.map { ", HTTP \($0)" } ?? ""))" }

  /// Parse's codes that the client gives or acts on.
  enum Code {
    static let other = -1
    static let internalError = 1
    static let connectionFailed = 100
    static let notFound = 101
    static let forbidden = 119
    static let cacheMiss = 120
    static let timeout = 124
    static let tooManyRequests = 155
    static let invalidSession = 209
  }

  static let cacheMiss = Self(code: Code.cacheMiss, status: nil, message: "The cache has no answer to this query")

  var namesMissingColumn: Bool { sqlState == "42703" }

  /// Whether class permissions stand in the way. A class that needs a session says "not found".
  var isDenial: Bool { code == Code.forbidden || code == Code.notFound }
}
