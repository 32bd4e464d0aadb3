import Foundation
import WhereforeClient

extension Option {
  static let server = Option("server", "URL", "Where Parse Server is mounted, such as https://example.com/parse.")
  static let applicationId = Option("app-id", "ID", "The server's application id.")
  static let serverDatabase = Option("database", "mongodb|postgres", "The server's database, which it does not reveal.")
  static let maximumLocal = Option(
    "max-local", "N", "Download at most N objects to filter or sort here; 10000 by default.")
}

extension Command {
  static let fetch = Command(
    name: "fetch", operands: "QUERY --class NAME --server URL --app-id ID --database DATABASE [OPTION...]",
    summary: "Print what a query gives on a Parse Server, as PARSE_SESSION_TOKEN or PARSE_MASTER_KEY if one is set.",
    options: [.server, .applicationId, .serverDatabase, .maximumLocal] + Option.results
      + Option.query.filter { ![.user, .role, .anonymous, .profile].contains($0) },
    examples: [
      #"wherefore fetch "wins > losses" --class Player --server $URL --app-id app --database mongodb"#,
      #"wherefore fetch TRUEPREDICATE --class Player --count --server $URL --app-id app --database postgres"#,
    ], run: runFetch)

  private static func runFetch(_ invocation: Invocation, _ console: Console) throws {
    var client = try invocation.client(reportingTo: console)
    let input = try QueryInput(soleOperandOf: "fetch", invocation, console)
    guard !input.query.className.isEmpty else { throw UsageError("fetch needs --class.") }
    client.configuration.options = input.options
    // With --strict a warning is an error.
    guard !console.hasErrors else { return }
    try Process.wait { [client, given = input.query] in
      let printer = try ResultPrinter(of: given, invocation, console)
      var query = printer.printsCount ? given.countAlone : given
      if !printer.printsCount, !printer.showsCount { query.shape.asksForCount = false }
      do {
        let foundAny = try await print(Answer(to: query, from: client), with: printer, console)
        if !foundAny { console.report(try await client.warnings(ofClass: query.className)) }
      } catch let error as ParseClientError {
        throw QueryError(.requestFailed, error.description + ".")
      }
    }
  }

  /// Gives whether the query has any match.
  private static func print(_ answer: Answer, with printer: ResultPrinter, _ console: Console) async throws -> Bool {
    var printer = printer
    var foundAny = false
    answer.onProgress = { count in console.progress.show { "Fetching: \(count) objects so far" } }
    while let objects = try await answer.next() {
      for object in objects { try printer.print(downloaded: object) }
      try console.flush()
      foundAny = true
    }
    try printer.finish(count: answer.count)
    return foundAny || (answer.count ?? 0) > 0
  }
}

extension Invocation {
  /// The client that the options and the environment describe. No secret is an option, since others can list those.
  fileprivate func client(reportingTo console: Console) throws(UsageError) -> ParseClient {
    guard let text = self[.server], let applicationId = self[.applicationId] else {
      throw UsageError("fetch needs --server and --app-id.")
    }
    guard let server = URL(string: text), ["http", "https"].contains(server.scheme?.lowercased()) else {
      throw UsageError("--server needs a URL, such as https://example.com/parse.")
    }
    guard let database = try parseDatabase() else {
      throw UsageError(
        "fetch needs --database mongodb or --database postgres, since a server does not say which it has.")
    }
    var configuration = ParseClient.Configuration()
    configuration.maximumLocalObjects = try count(.maximumLocal) ?? configuration.maximumLocalObjects
    configuration.headers["X-Parse-REST-API-Key"] = Self.secret("PARSE_REST_API_KEY")
    let token = Self.secret("PARSE_SESSION_TOKEN")
    guard let masterKey = Self.secret("PARSE_MASTER_KEY") else {
      return ParseClient(
        server: server, applicationId: applicationId, database: database, sessionToken: token,
        configuration: configuration)
    }
    if token != nil {
      let message = "PARSE_MASTER_KEY is set, so PARSE_SESSION_TOKEN is not used and every object is shown."
      console.report([QueryDiagnostic(.invalidConfiguration, message, severity: .warning)])
    }
    return ParseClient(
      server: server, applicationId: applicationId, database: database, masterKey: masterKey,
      configuration: configuration)
  }

  /// A variable of the environment, without the line break that a file may have left on it. Nil if it is empty.
  private static func secret(_ name: String) -> String? {
    let text = Process.variable(name)?.trimmed
    return text?.isEmpty == false ? text : nil
  }
}

extension Process {
  /// Runs async work, and blocks until it is done.
  fileprivate static func wait(for work: @escaping @Sendable () async throws -> Void) throws {
    let isDone = DispatchSemaphore(value: 0)
    nonisolated(unsafe) var failure: (any Error)?
    Task.detached {
      do { try await work() } catch { failure = error }
      isDone.signal()
    }
    isDone.wait()
    if let failure { throw failure }
  }
}
