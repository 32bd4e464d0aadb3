import Foundation
import Wherefore

// The errors for all that can go wrong with a request. None holds a secret, even if a server or a proxy echoes one.
extension Server {
  private typealias Code = ParseClientError.Code

  /// The most of a server's own words that an error repeats.
  private static let longestMessage = 500

  func failure(ofTransport error: any Error) -> ParseClientError {
    guard !URLSessionTransport.isTimeout(error) else {
      return ParseClientError(code: Code.timeout, status: nil, message: "The request to \(address.host) timed out")
    }
    let message = "The connection to \(address.host) failed: " + shown(URLSessionTransport.summary(of: error))
    return ParseClientError(code: Code.connectionFailed, status: nil, message: message)
  }

  /// The error in a response, which may be `{"code":…,"error":…}`, only one of those, HTML or nothing.
  func failure(in response: ParseHTTPResponse) -> ParseClientError {
    let status = response.status
    let body = try? JSONReader.read(data: SourceText(bytes: Array(response.body)), limits: QueryLimits())
    let sentCode = body?["code"]?.scalar?.integer.flatMap(Int.init(exactly:))
    if sentCode == Code.invalidSession, credentials.isMaster {
      return ParseClientError(code: Code.invalidSession, status: status, message: "The server rejects the master key")
    }
    // A database's error is an object, which also has the whole statement. Only its code is taken.
    let sqlState = body?["error"]?["code"]?.string
    let words = body?["error"]?.string ?? body?["message"]?.string ?? sqlState.map { "PostgreSQL gave the error \($0)" }
    let message = [words.map(shown), Self.advice(for: status, hasCode: sentCode != nil)].compactMap(\.self)
    return ParseClientError(
      code: sentCode ?? Self.code(for: status), status: status,
      message: message.isEmpty ? "The server could not answer" : message.joined(separator: ". "), sqlState: sqlState)
  }

  /// The error for a 200 whose body cannot be read.
  func failure(reading error: QueryError) -> any Error {
    let found = error.diagnostics.first
    // An object that is too deep would be so again.
    if let found, found.kind == .limit { return QueryError(found.cause, found.message) }
    // The rest is what a connection leaves when it is cut, or what a hotel's login page sends.
    let message =
      "The answer from \(address.host) is cut short, or is not Parse Server's. " + shown(found?.message ?? "")
    return ParseClientError(code: Code.connectionFailed, status: 200, message: message)
  }

  private func shown(_ text: String) -> String {
    let hidden = secrets.reduce(text) { $0.replacing($1, with: "<secret>") }
    return String(hidden.prefix(Self.longestMessage)).printable
  }

  private static func code(for status: Int) -> Int {
    if status == 408 { return Code.timeout }
    if status == 429 { return Code.tooManyRequests }
    return status >= 500 ? Code.internalError : Code.other
  }

  /// What to look at, for a refusal that comes before Parse's own checks.
  private static func advice(for status: Int, hasCode: Bool) -> String? {
    guard !hasCode else { return nil }
    return switch status {
    case 401, 403: "Check the application id, and the keys that this call needs"
    case 404: "The server has no such route. Check that its URL ends with the mount point, such as /parse"
    case 413, 414, 431: "The request is too large for the server"
    case 429: "The server is getting too many requests"
    default: nil
    }
  }
}
