import Wherefore
import WhereforeLint

extension Option {
  static let queryText = Option("query", "QUERY", "Check this query.")
  static let format = Option("format", "text|github|sarif|json", "How findings are printed; text by default.")
  static let baseline = Option("baseline", "FILE", "Hide the findings in an earlier report of --format json.")
  static let configuration = Option("config", "FILE", "Use this file in place of the nearest .wherefore.json.")
  static let listUnread = Option("list-unread", "Add a note for each format that is put together at run time.")
}

extension Command {
  static let check = Command(
    name: "check", operands: "[PATH...] [--query QUERY] [--to TARGET]... [OPTION...]",
    summary: "Find bad queries in Swift and Objective-C sources and in .predicate and .json files.",
    options: [.queryText, .target, .layout, .format, .baseline, .configuration, .listUnread] + Option.query,
    examples: [
      "wherefore check Sources",
      "wherefore check Sources/Sync --profile ios-sdk --format github",
      "wherefore check Sources --format json > baseline.json",
      #"wherefore check --query '{"tags":[]}' --to parse --to sqlite"#,
    ]
  ) { invocation, console in
    let format = try invocation.choice(.format, among: ReportFormat.allCases.map(\.rawValue)).flatMap(ReportFormat.init)
    var report = try invocation.checkReport(console)
    if let baseline = invocation[.baseline] { try report.hideFindings(inBaseline: baseline) }
    if invocation.has(.strict) { report.makeStrict() }
    if invocation.has(.listUnread) { report.listUnreadFormats() }
    console.hasErrors = report.hasErrors
    if !console.speaksJSON || format != nil { try console.write(report.formatted(as: format ?? .text).utf8) }
    try console.flush()
    guard console.speaksJSON else { return console.complain(report.summary) }
    for diagnostic in report.diagnostics { console.complain(diagnostic.json) }
    if report.unreadCount > 0 { console.complain(QueryDiagnostic(.unreadFormat, report.summary).json) }
  }
}

extension Invocation {
  fileprivate func checkReport(_ console: Console) throws -> CheckReport {
    var checker = try self[.configuration].map(SourceChecker.init(configurationFile:)) ?? SourceChecker()
    let catalog = try compileOptions(reportingTo: console).catalog
    (checker.rules.catalog, checker.rules.className) = (catalog, self[.className])
    checker.rules.profile = try profile()
    checker.rules.targets = has(.target) ? try targetNames() : nil
    checker.rules.layout = has(.layout) ? try sqlLayout() : nil

    guard !has(.queryText) || !has(.queryFile) else { throw UsageError("--query does not go with --query-file.") }
    guard has(.queryText) || has(.queryFile) else {
      if let stray = Option.query.first(where: { has($0) && ![.schema, .className, .profile].contains($0) }) {
        throw UsageError("--\(stray.name) needs --query.")
      }
      return try checker.check(paths: operands.isEmpty ? ["."] : operands)
    }
    var given = ArraySlice(all(.queryText))
    let text = try QueryText(self, operands: &given)
    let (arguments, policy) = (try formatArguments(for: text), try accessPolicy(over: catalog))
    var refusals: [QueryDiagnostic] = []
    func complete(_ query: ObjectQuery) throws -> ObjectQuery {
      let query = try shape(query)
      do { return try policy.map(query.restricted) ?? query } catch let error as QueryError {
        refusals = error.diagnostics
      }
      return query
    }
    var report = try checker.check(query: text.source[text.source.bytes.indices]) { inspection in
      let found =
        text.language == .predicate
        ? try inspection.format(text.source, arguments: arguments, shape: complete)
        : try inspection.json(text.source, isRequest: text.language == .rest, shape: complete)
      return text.doubts + (refusals.isEmpty ? found : refusals)
    }
    report.add(try checker.check(paths: operands))
    return report
  }
}
