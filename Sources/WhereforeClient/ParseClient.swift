import Foundation
@_exported import WhereforeStore

/// Runs queries on a Parse Server, and gives the objects that they give in memory.
///
///     let client = ParseClient(server: url, applicationId: "app", database: .mongodb, sessionToken: token)
///     let best = try await client.fetch(Player.where { $0.wins > $0.losses }.limit(10))
///
/// The server is sent all that it can answer exactly, and the rest is finished here. Any number of tasks may share a
/// client. It stands for one caller, so make another when the user changes.
public struct ParseClient: Sendable {
  /// How a client compiles its queries, and how it talks to its server.
  ///
  ///     var client = ParseClient(server: url, applicationId: "app", database: .postgres)
  ///     client.configuration.maximumLocalObjects = 100_000
  public struct Configuration: Sendable {
    /// What queries are compiled with, and where their warnings go: `configuration.options.catalog = schema`.
    public var options = CompileOptions()

    /// The most objects that one query may download to filter or sort here: 10,000 by default.
    /// A query that needs more throws `download-limit`.
    public var maximumLocalObjects = 10_000

    /// The most objects that one request asks for: 1,000 by default. The server may give fewer.
    public var pageSize = 1000

    /// How long a request may go without a sign from the server: `.seconds(30)` by default.
    public var timeout = Duration.seconds(30)

    /// How often a request is sent again after a time-out, a dropped connection, a 429 or a 5xx: 3 by default.
    public var retries = 3

    /// About how long the first retry waits: `.milliseconds(250)` by default. Each later one waits twice as long.
    public var retryDelay = Duration.milliseconds(250)

    /// More headers for every request, such as `["X-Parse-Client-Key": key]`. Their values are kept as secret as a token.
    public var headers: [String: String] {
      get { secretHeaders.mapValues(\.text) }
      set { secretHeaders = newValue.mapValues(Secret.init) }
    }

    /// What sends the requests: a ``URLSessionTransport`` by default.
    public var transport: any ParseTransport = URLSessionTransport.shared

    private(set) var secretHeaders: [String: Secret] = [:]

    /// Creates the default configuration: `ParseClient.Configuration()`.
    public init() {}
  }

  /// The client's settings: `client.configuration.retries = 0`.
  public var configuration: Configuration

  let address: ServerAddress
  let applicationId: String
  let database: ParseDatabase
  let credentials: Credentials
  let store: ObjectStore?
  let learnedTypes = LearnedTypes()

  /// Creates a client for a user's session or, with no token, for someone who is not logged in.
  ///
  ///     ParseClient(server: url, applicationId: "app", database: .mongodb, sessionToken: token, cache: store)
  ///
  /// - Parameters:
  ///   - server: Where the server is mounted, such as `https://example.com/parse`.
  ///   - applicationId: The server's `appId`.
  ///   - database: The server's database, which it does not reveal. With the wrong one, answers can be wrong.
  ///   - sessionToken: The token that the server gave when the user logged in.
  ///   - cache: The store that keeps cached answers, and whose pinned objects are refreshed.
  ///   - configuration: Limits, retries and the transport.
  public init(
    server: URL, applicationId: String, database: ParseDatabase, sessionToken: String? = nil, cache: ObjectStore? = nil,
    configuration: Configuration = Configuration()
  ) {
    let credentials = sessionToken.map { Credentials.session(Secret($0)) } ?? .anonymous
    self.init(server, applicationId, database, credentials, cache, configuration)
  }

  /// Creates a client that sees every object. Keep the master key on your own servers, and out of apps.
  ///
  ///     ParseClient(server: url, applicationId: "app", database: .postgres, masterKey: key)
  public init(
    server: URL, applicationId: String, database: ParseDatabase, masterKey: String, cache: ObjectStore? = nil,
    configuration: Configuration = Configuration()
  ) {
    self.init(server, applicationId, database, .master(Secret(masterKey)), cache, configuration)
  }

  private init(
    _ server: URL, _ applicationId: String, _ database: ParseDatabase, _ credentials: Credentials,
    _ store: ObjectStore?,
    _ configuration: Configuration
  ) {
    self.address = ServerAddress(server)
    self.applicationId = applicationId
    self.database = database
    self.credentials = credentials
    self.store = store
    self.configuration = configuration
  }

  var server: Server {
    Server(address: address, applicationId: applicationId, credentials: credentials, configuration: configuration)
  }
}

extension ParseClient: CustomStringConvertible, CustomReflectable {
  /// The server and the application, and no key or token: `ParseClient(https://example.com/parse, app)`.
  public var description: String { "ParseClient(\(address.mount), \(applicationId))" }

  /// Keeps the client's insides out of `dump(client)`.
  public var customMirror: Mirror { Mirror(self, children: [:]) }
}
