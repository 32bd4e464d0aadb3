import Foundation
import Wherefore

/// A Parse Server as one caller reaches it. It sends a request, tries again where that may help, and reads the answer.
///
///     let page = try await server.find(request)
struct Server: Sendable {
  /// A longer query goes in the body of a `POST`. The server takes 16 KB for a URL and its headers, and proxies less.
  private static let longestURL = 2000
  private static let mostRedirects = 5
  /// A server that asks for a longer wait than this gets no retry.
  private static let longestWait = Duration.seconds(30)

  let address: ServerAddress
  let applicationId: String
  let credentials: Credentials
  let configuration: ParseClient.Configuration

  /// The objects and the count in the answer to a query. Each object has an id.
  /// With `expectsServerError`, a 500 is likely to come again, and is tried only once more.
  func find(_ request: RESTRequest, expectsServerError: Bool = false) async throws -> QueryResults {
    var limits = configuration.options.limits
    // The limits are for one object, and a page has many, two levels down.
    limits.rowBytes = .max
    limits.rowNesting = min(limits.rowNesting, .max - 2) + 2
    return try await send(request, expectsServerError: expectsServerError) { [limits] body in
      let answer = try QueryResults(restResponse: body, limits: limits)
      let lacksCount = request.parameters["count"] != nil && answer.count == nil
      guard !lacksCount, answer.objects.allSatisfy({ $0.objectId != nil }) else {
        throw QueryError(.malformedRow, "It lacks an objectId or the count.")
      }
      return answer
    }
  }

  func schema() async throws -> SchemaCatalog {
    try await send(RESTRequest(path: "/schemas")) { try SchemaCatalog(source: SourceText(bytes: $0)) }
  }

  /// The id of the session's user, or nil if there is no session.
  func userId() async throws -> String? {
    guard credentials.isSession else { return nil }
    return try await send(RESTRequest(path: "/users/me")) { body in
      try JSONReader.read(data: SourceText(bytes: body), limits: QueryLimits())["objectId"]?.string
    }
  }

  private func send<Value>(_ request: RESTRequest, expectsServerError: Bool = false, read: ([UInt8]) throws -> Value)
    async throws -> Value
  {
    let request = try httpRequest(for: request)
    var retriesLeft = configuration.retries
    var delay = min(configuration.retryDelay, Self.longestWait)
    while true {
      var response: ParseHTTPResponse?
      do {
        let received = try await followingRedirects(request)
        response = received
        return try value(in: received, read: read)
      } catch let error as ParseClientError {
        let askedWait = response?.header("retry-after").flatMap(Self.wait) ?? .zero
        guard error.isTemporary, retriesLeft > 0, askedWait <= Self.longestWait else { throw error }
        // Clients that failed together should not come back together.
        try await Task.sleep(for: max(askedWait, delay * Double.random(in: 0.75...1.25)))
        retriesLeft = expectsServerError && error.status == 500 ? 0 : retriesLeft - 1
        delay = min(delay * 2, Self.longestWait)
      }
    }
  }

  /// The wait that a `Retry-After` header asks for: `120`, or until `Fri, 31 Dec 2027 23:59:59 GMT`.
  private static func wait(askedBy header: String) -> Duration? {
    if let seconds = Int(header) { return .seconds(seconds) }
    let format = DateFormatter()
    format.locale = Locale(identifier: "en_US_POSIX")
    format.dateFormat = "EEE, dd MMM yyyy HH:mm:ss zzz"
    return format.date(from: header).map { .seconds($0.timeIntervalSinceNow) }
  }

  private func httpRequest(for request: RESTRequest) throws(QueryError) -> ParseHTTPRequest {
    var headers = configuration.secretHeaders.merging(credentials.headers) { _, own in own }
    headers["X-Parse-Application-Id"] = Secret(applicationId)
    for (name, value) in headers where !(name + value.text).utf8.allSatisfy({ (0x20...0x7E).contains($0) }) {
      throw QueryError(
        .invalidConfiguration, "The header \(name.quoted) may hold only printable ASCII, and no line break.")
    }
    let target = request.description
    let holdsSecret = secrets.contains { target.contains(PercentEncoding.encode($0)) }
    guard !request.parameters.isEmpty, holdsSecret || target.utf8.count > Self.longestURL else {
      let url = try address.url(of: target)
      return ParseHTTPRequest(url: url, body: nil, timeout: configuration.timeout, secretHeaders: headers)
    }
    var parameters = request.parameters
    parameters["_method"] = "GET"
    // Without this header the server would create an object.
    headers["Content-Type"] = Secret("application/json")
    let url = try address.url(of: request.path)
    return ParseHTTPRequest(
      url: url, body: Data(parameters.json.utf8), timeout: configuration.timeout, secretHeaders: headers)
  }

  private func followingRedirects(_ first: ParseHTTPRequest) async throws -> ParseHTTPResponse {
    var request = first
    for _ in 0...Self.mostRedirects {
      let response = try await exchange(request)
      guard (300..<400).contains(response.status), let location = response.header("location") else { return response }
      guard let url = ServerAddress.following(location, from: request.url) else {
        let message = "The server redirects to another host or port, which is not given this client's keys"
        throw ParseClientError(code: ParseClientError.Code.other, status: response.status, message: message)
      }
      request.url = url
    }
    throw ParseClientError(code: ParseClientError.Code.other, status: nil, message: "The server redirects in a circle")
  }

  private func exchange(_ request: ParseHTTPRequest) async throws -> ParseHTTPResponse {
    try Task.checkCancellation()
    do {
      return try await configuration.transport.send(request)
    } catch {
      try Task.checkCancellation()
      throw failure(ofTransport: error)
    }
  }

  private func value<Value>(in response: ParseHTTPResponse, read: ([UInt8]) throws -> Value) throws -> Value {
    guard response.status == 200 else { throw failure(in: response) }
    do { return try read(Array(response.body)) } catch let error as QueryError { throw failure(reading: error) }
  }

  /// What must not be shown. A value of a few letters is no key, and would be found in any text.
  var secrets: [String] {
    let others = configuration.secretHeaders.values.filter { $0.text.utf8.count >= 8 }
    return ([credentials.secret].compactMap(\.self) + others).map(\.text).filter { !$0.isEmpty }
  }
}
