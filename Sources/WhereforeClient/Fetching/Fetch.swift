import Wherefore

/// What one query and its sub-queries share while they run: the server, what is known of its data, and the count of
/// what was downloaded. One task uses it at a time.
final class Fetch {
  let server: Server
  let database: ParseDatabase
  let learnedTypes: LearnedTypes
  /// Their clock stands still, so that the server and the matcher mean the same by `now()`.
  private(set) var options: CompileOptions
  var facts = Facts()
  /// What has been fetched for the matcher, by what it asked for.
  var fetched: [Demand: [QueryObject]] = [:]

  private let onProgress: ((Int) -> Void)?
  private var downloads = 0
  private var localDownloads = 0

  init(client: ParseClient, modelTypes: SchemaCatalog?, onProgress: ((Int) -> Void)?) {
    server = client.server
    database = client.database
    learnedTypes = client.learnedTypes
    options = client.configuration.options
    options.now = options.now ?? .now
    options.modelTypes = modelTypes
    self.onProgress = onProgress
  }

  /// The query in resolved form, with the types of all the keys that the server could be asked about.
  func resolve(_ query: ObjectQuery) async throws -> ResolvedQuery {
    // A mistake is found before anything is sent, and each warning is given once.
    _ = try options.resolve(query, as: .forVerdict)
    // The server applies ACLs, so the user matters only to a policy's `$viewer`.
    let hasRules = query.restriction?.rules.isEmpty == false
    let viewer = Viewer(ignoresACLs: true, userId: hasRules ? try await server.userId() : nil, roles: [])
    let declared = options.catalog(for: query) ?? SchemaCatalog(partial: [:])
    while true {
      options.catalog = declared.adding(learnedTypes.all)
      let resolved = try options.silent.resolve(query, as: viewer)
      if try await settleDoubts(about: resolved) { continue }
      if declared.isInferred { try warnOfMismatchedTypes(in: query) }
      return resolved
    }
  }

  /// Warns of `score == '5'`, as a schema would have. A column has one type, so what was learned is as sure as that.
  private func warnOfMismatchedTypes(in query: ObjectQuery) throws {
    func mismatches(by catalog: SchemaCatalog?) -> [QueryDiagnostic] {
      var log = DiagnosticLog()
      _ = CompileOptions(catalog: catalog, now: options.now).resolve(query, log: &log)
      return log.diagnostics.filter { $0.cause == .typeMismatch }
    }
    let reported = mismatches(by: options.catalog)
    try warn(of: mismatches(by: options.catalog?.trusted).filter { !reported.contains($0) })
  }

  /// Hands on warnings or, if the options are strict, throws them.
  func warn(of warnings: [QueryDiagnostic]) throws(QueryError) {
    var log = DiagnosticLog()
    log.add(warnings)
    try options.finish(log)
  }

  var pages: PageReader { PageReader(server: server, database: database, catalog: options.catalog) }
  var pageSize: Int { max(1, server.configuration.pageSize) }

  /// Whether the server gives exactly the query's objects, for all that the data may hold.
  func serverRuns(_ query: ResolvedQuery) -> Bool {
    let page = pages.request(for: query)
    return page.doubts.isSubset(of: facts.cleared) && !page.findings.contains(where: \.isObstacle)
  }

  /// How many more objects may be downloaded to be filtered or sorted here.
  var allowance: Int { max(0, server.configuration.maximumLocalObjects) - localDownloads }

  /// Counts a download, and throws if it is for local work and passes the bound on that.
  func note(download count: Int, isForLocalWork: Bool) throws(QueryError) {
    downloads += count
    onProgress?(downloads)
    guard isForLocalWork else { return }
    guard count <= allowance else { throw tooManyDownloads() }
    localDownloads += count
  }

  /// `key` is the one that the server cannot sort by, if that is why the objects are needed.
  func tooManyDownloads(toSortBy key: FieldPath? = nil) -> QueryError {
    let bound = server.configuration.maximumLocalObjects
    let need =
      key.map { "The server cannot sort by \($0.quoted) exactly, and sorting here needs more than \(bound) objects" }
      ?? "The query needs more than \(bound) objects downloaded, to filter or sort them here"
    let advice = "add a condition that the server can run, or raise maximumLocalObjects (--max-local)"
    return QueryError(.downloadLimit, "\(need); \(advice).")
  }
}

extension QueryDiagnostic {
  /// The writer's one `serverQuirk` is that deleted members of a Relation are passed over. No client can see those.
  fileprivate var isObstacle: Bool { cause != .serverQuirk }
}
