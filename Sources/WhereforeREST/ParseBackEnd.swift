import WhereforeCore

extension QueryTarget {
  /// The REST API of a Parse Server on MongoDB: `try query.plan(for: .parseServer)`.
  public static let parseServer = parse(.server)

  /// Parse Server, reached by the rules of a profile or on another database than MongoDB.
  ///
  ///     query.diagnostics(for: .parse(.iOSSDK))
  ///     try query.plan(for: .parse(database: .postgres), options: CompileOptions(catalog: schema))
  public static func parse(_ profile: ParseProfile = .server, database: ParseDatabase = .mongodb) -> QueryTarget {
    QueryTarget(ParseBackEnd(profile: profile, database: database))
  }
}

/// Parse Server as a target: it writes `score > 1000` as `{"score":{"$gt":1000}}`, alone or in a request.
package struct ParseBackEnd: BackEnd {
  package let profile: ParseProfile
  /// What the server does with a request, which the writer and the audits all go by.
  package let behavior: ServerBehavior

  package init(profile: ParseProfile, database: ParseDatabase) {
    self.profile = profile
    behavior = database.behavior
  }

  package var capabilities: Capabilities {
    var capabilities = Capabilities()
    capabilities.appliesPermissions = true
    capabilities.largestLimit = RESTRequest.largestCount
    return capabilities
  }

  package func sight(of className: String) -> TypeSight { .nothing }

  /// The `where`, as JSON text.
  package func condition(of compilation: Compilation, log: inout DiagnosticLog) -> String {
    auditForSDK(compilation, log: &log)
    log.notePartsLeftOut(of: compilation.original, by: "A where")
    return WhereWriter.condition(of: compilation.query, behavior: behavior, catalog: compilation.catalog, log: &log)
      .json
  }

  /// The request for the whole query.
  package func request(for compilation: Compilation, log: inout DiagnosticLog) -> RESTRequest {
    auditForSDK(compilation, log: &log)
    return RESTRequest(compilation.query, behavior: behavior, catalog: compilation.catalog, log: &log)
  }

  package func write(_ form: OutputForm, of compilation: Compilation, log: inout DiagnosticLog) -> (any BackEndOutput)?
  {
    switch form {
    case .condition: WhereText(plainText: condition(of: compilation, log: &log))
    case .query, .count: request(for: compilation, log: &log)
    }
  }

  /// An SDK is judged by the `where` that it would write itself, which differs from Wherefore's.
  package func judge(_ compilation: Compilation, log: inout DiagnosticLog) {
    guard profile.sdk != nil else { return rehearse(compilation, log: &log) }
    auditForSDK(compilation, log: &log)
  }

  private func auditForSDK(_ compilation: Compilation, log: inout DiagnosticLog) {
    guard let sdk = profile.sdk else { return }
    SDKAudit.run(compilation.original, sdk: sdk, behavior: behavior, catalog: compilation.catalog, log: &log)
    guard behavior.has(.storesColumns), !log.hasErrors else { return }
    log.add(ServerAudit.findings(inSpellingForMongoDBOf: compilation, behavior: behavior))
  }
}

/// A written `where`, such as `{"score":{"$gt":1000}}`, which is JSON however it is asked for.
private struct WhereText: BackEndOutput {
  let plainText: String

  var jsonText: String { plainText }
}

extension RESTRequest: BackEndOutput {
  /// Without a class there is no path to show.
  package var plainText: String { path == "/classes/" ? encodedQuery : description }
  package var jsonText: String { parameters.json }
  package var readableText: String { jsonText }
}
