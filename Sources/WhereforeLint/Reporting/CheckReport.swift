import Wherefore

/// What a check found.
///
///     let report = try SourceChecker().check(paths: ["Sources"])
///     if report.hasErrors { print(report.formatted(as: .text)) }
public struct CheckReport: Sendable {
  /// A diagnostic and the query that it is about, such as `unknown-key` and `scor > 1`.
  struct Finding: Sendable {
    var diagnostic: QueryDiagnostic
    /// The text of the query, by which a baseline knows the finding when its line has moved.
    let query: String
  }

  var findings: [Finding] = []
  /// A note for each format that could not be read. They become findings with `--list-unread`.
  var unlistedFormats: [QueryDiagnostic] = []

  /// The number of queries that were held to an entity. Nil if there is no Core Data model.
  var entityQueryCount: Int?

  /// The number of files that were read: 2 for `Feed.swift` and `feed.predicate`.
  public internal(set) var fileCount = 0

  /// The number of queries that were checked: 1 for a file with `NSPredicate(format: "score > 1")`.
  public internal(set) var queryCount = 0

  /// The number of formats that could not be checked, because their text is put together at run time, as in
  /// `NSPredicate(format: text)`.
  public internal(set) var unreadCount = 0

  /// The number of findings that the baseline or a comment such as `// wherefore:ignore` hides.
  public internal(set) var hiddenCount = 0

  /// The findings, by file and place: `report.diagnostics.first?.line`.
  public var diagnostics: [QueryDiagnostic] { findings.map(\.diagnostic) }

  /// Whether any finding is an error: `exit(report.hasErrors ? 1 : 0)`.
  public var hasErrors: Bool { findings.contains { $0.diagnostic.severity == .error } }

  /// One sentence, such as "Checked 12 queries in 3 files: 1 error, 0 warnings; 2 formats could not be read."
  public var summary: String {
    func counted(_ count: Int, _ noun: String, plural: String? = nil) -> String {
      let plural = plural ?? noun + "s"
      return "\(count) \(count == 1 ? noun : plural)"
    }
    func total(_ severity: QueryDiagnostic.Severity) -> String {
      counted(findings.count { $0.diagnostic.severity == severity }, severity.rawValue)
    }
    var text = "Checked \(counted(queryCount, "query", plural: "queries")) in \(counted(fileCount, "file")): "
    text += "\(total(.error)), \(total(.warning))"
    if hiddenCount > 0 { text += ", \(hiddenCount) hidden" }
    text += "; \(counted(unreadCount, "format")) could not be read."
    return text + (entityQueryCount.map { " The Core Data entity was known for \($0)." } ?? "")
  }

  /// Makes the formats that could not be read findings like any other.
  package mutating func listUnreadFormats() { findings += unlistedFormats.map { Finding(diagnostic: $0, query: "") } }

  /// Makes every finding an error.
  package mutating func makeStrict() {
    for index in findings.indices { findings[index].diagnostic.severity = .error }
  }

  package mutating func add(_ other: CheckReport) {
    findings += other.findings
    unlistedFormats += other.unlistedFormats
    fileCount += other.fileCount
    queryCount += other.queryCount
    if let count = other.entityQueryCount { entityQueryCount = (entityQueryCount ?? 0) + count }
    unreadCount += other.unreadCount
    hiddenCount += other.hiddenCount
  }
}
