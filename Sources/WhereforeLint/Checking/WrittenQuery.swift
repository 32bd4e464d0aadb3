import Wherefore

/// A `where` or a request, both as it is spelled and as what it means.
///
/// Parse Server misreads some spellings, so `{"tags":[]}` is audited as written and not only as a condition.
struct WrittenQuery {
  /// The most bytes in a fix that is repeated on every finding.
  private static let longestRepeatedFix = 4096

  let query: ObjectQuery
  private let source: SourceText
  private let condition: JSON?
  /// Nil for a `where` alone.
  private let parameters: [JSON.Member]?

  init(_ source: SourceText, isRequest: Bool) throws(QueryError) {
    self.source = source
    if isRequest {
      let request = try RequestText(source, limits: QueryLimits())
      query = try request.query(limits: QueryLimits())
      condition = request.parameters.first { $0.key == "where" }?.value
      parameters = request.parameters
    } else {
      query = ObjectQuery(unnamed: try Condition(parseWhere: source, limits: QueryLimits()))
      condition = try JSONReader.read(query: source, limits: QueryLimits())
      parameters = nil
    }
  }

  /// What the server would reject or misread, each with the safe spelling as its fix if there is one.
  func serverFindings(for query: ObjectQuery, behavior: ServerBehavior, options: CompileOptions) -> [QueryDiagnostic] {
    var found = ServerAudit.findings(
      in: condition, parameters: parameters ?? [], of: query, behavior: behavior, catalog: options.catalog)
    guard !found.isEmpty else { return [] }
    let fix = safeSpelling(of: query, behavior: behavior, options: options)
    // All findings have the same fix, so a long one is given only on the first.
    let isLong = (fix?.utf8.count ?? 0) > Self.longestRepeatedFix
    for index in found.indices where index == 0 || !isLong { found[index].fix = fix }
    return found
  }

  /// The query as Wherefore would send it, in the form that it came in: a `where`, JSON parameters or a URL.
  private func safeSpelling(of query: ObjectQuery, behavior: ServerBehavior, options: CompileOptions) -> String? {
    var log = DiagnosticLog(showsPlaces: false)
    let resolved = options.resolve(query, log: &log)
    let request = RESTRequest(resolved, behavior: behavior, catalog: options.catalog, log: &log)
    guard !log.hasErrors, !log.diagnostics.contains(where: { $0.kind == .hazard }) else { return nil }
    // The writer turns a relative time into a fixed one, which would be another query tomorrow.
    guard !source.mentions("relativeTime") else { return nil }
    guard readsAsItIsSent(request, for: query, behavior: behavior, options: options) else { return nil }
    guard parameters != nil else { return (request.parameters["where"] ?? [:]).json }
    if source.bytes.first(where: { !$0.isBlank }) == UInt8(ascii: "{") { return request.parameters.json }
    return self.query.className.isEmpty ? request.encodedQuery : request.description
  }

  /// Some spellings for PostgreSQL work only because the server misreads them. As a fix, one would be reported in turn.
  private func readsAsItIsSent(
    _ request: RESTRequest, for query: ObjectQuery, behavior: ServerBehavior, options: CompileOptions
  ) -> Bool {
    let text = SourceText((request.parameters["where"] ?? [:]).json)
    guard let json = try? JSONReader.read(query: text, limits: QueryLimits()) else { return false }
    return ServerAudit.findings(in: json, of: query, behavior: behavior, catalog: options.catalog).isEmpty
  }
}

extension SourceText {
  /// Whether these bytes are anywhere in the source.
  func mentions(_ text: String) -> Bool { bytes.withUnsafeBufferPointer { text.withBytes($0.offset) != nil } }
}
