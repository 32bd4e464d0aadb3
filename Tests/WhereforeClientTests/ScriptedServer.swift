import Foundation
import Testing
import WhereforeClient
import WhereforeTestSupport

#if canImport(FoundationNetworking)
  import FoundationNetworking
#endif

/// A stand-in for Parse Server on loopback, with the conformance data. `scripted_server.py` says what it can be told.
final class ScriptedServer: @unchecked Sendable {
  /// What the server has been sent, and how many objects it gave.
  struct Log {
    let requests: [QueryObject]
    let objectsSent: Int
  }

  let url: URL
  let database: ParseDatabase
  private let process = Process()

  init(_ database: ParseDatabase = .mongodb, maxLimit: Int? = 25) throws {
    self.database = database
    let script = Project.root.appending(path: "Tests/WhereforeClientTests/scripted_server.py").path
    let output = Pipe()
    process.executableURL = URL(fileURLWithPath: "/usr/bin/env")
    process.arguments = ["python3", "-B", script, database.rawValue] + (maxLimit.map { [String($0)] } ?? [])
    process.standardInput = Pipe()
    process.standardOutput = output
    try process.run()
    var line = Data()
    while let byte = try output.fileHandleForReading.read(upToCount: 1), !byte.isEmpty, byte != Data([10]) {
      line += byte
    }
    url = try #require(URL(string: String(decoding: line, as: UTF8.self)))
  }

  deinit { kill(process.processIdentifier, SIGKILL) }

  /// The options of `wherefore fetch` that lead here.
  var options: String { "--server \(url) --app-id app --database \(database.rawValue)" }

  /// A client that has the schema and hardly waits between retries. With no user it is anonymous.
  func client(as user: String? = nil, cache: ObjectStore? = nil, hasSchema: Bool = true) throws -> ParseClient {
    ParseClient(
      server: url, applicationId: "app", database: database, sessionToken: user.map { "r:" + $0 }, cache: cache,
      configuration: try configuration(hasSchema: hasSchema))
  }

  func master(key: String = "master", hasSchema: Bool = true) throws -> ParseClient {
    ParseClient(
      server: url, applicationId: "app", database: database, masterKey: key,
      configuration: try configuration(hasSchema: hasSchema))
  }

  /// Gives an order, and takes the log since the last one.
  @discardableResult func control(_ order: QueryObject = [:]) async throws -> Log {
    var request = URLRequest(url: url.deletingLastPathComponent().appending(path: "control"))
    request.httpMethod = "POST"
    request.httpBody = Data(order.json.utf8)
    let (body, _) = try await URLSession.shared.data(for: request)
    // A logged body is a query, and not values to be read as Parse's.
    let text = String(decoding: body, as: UTF8.self).replacing("\"__type\"", with: "\"type\"")
    let log = try QueryObject(json: text)
    return Log(
      requests: log["requests"]?.array?.compactMap(\.object) ?? [], objectsSent: Int(log["objectsSent"]?.integer ?? 0))
  }

  func log() async throws -> Log { try await control() }
  func script(_ steps: QueryValue...) async throws { try await control(["script": .array(steps)]) }
  func always(_ step: QueryValue) async throws { try await control(["always": step]) }
  func goOffline() async throws { try await always(["cut": "silently"]) }

  private func configuration(hasSchema: Bool) throws -> ParseClient.Configuration {
    var configuration = ParseClient.Configuration()
    configuration.options = CompileOptions(catalog: hasSchema ? try corpus.get().catalog : nil) { _ in }
    configuration.retryDelay = .milliseconds(1)
    // Other tests can keep both cores busy for a long time.
    configuration.timeout = .seconds(300)
    return configuration
  }
}

let corpus = Result { try Corpus.world(hasSchema: true) }

/// A step that answers with a status.
func reply(_ status: Int, headers: QueryObject = [:], _ body: QueryValue = "") -> QueryValue {
  ["reply": ["status": status.queryValue, "headers": .object(headers), "body": body]]
}

func query(_ format: String, in className: String = "Player") throws -> ObjectQuery {
  ObjectQuery(className).where(try Condition(parsing: format))
}

extension ObjectQuery {
  /// The results on the conformance data, in memory.
  func expected(as viewer: Viewer = .anonymous) throws -> QueryResults {
    try run(on: corpus.get().objects, as: viewer, options: corpus.get().options)
  }
}

extension QueryResults {
  var ids: [String] { objects.compactMap(\.objectId) }
}

/// The error that a call throws, which must be of this type.
func error<Failure: Error>(
  _ type: Failure.Type = ParseClientError.self, sourceLocation: SourceLocation = #_sourceLocation,
  from call: () async throws -> Any?
) async throws -> Failure {
  try await #require(throws: type, sourceLocation: sourceLocation) { _ = try await call() }
}

struct Team: Codable, QueryableObject, Equatable {
  var objectId: String?
  var name: String?
  var wins: Int?

  static let className = "Team"
}
