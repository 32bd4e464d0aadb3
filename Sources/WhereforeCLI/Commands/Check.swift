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
    summary: "Find bad queries in Swift and Objective-C sources, Core Data models, and .predicate and .json files.",
    options: [.queryText, .target, .database, .layout, .format, .baseline, .configuration, .listUnread] + Option.query,
    examples: [
      "wherefore check Sources",
      "wherefore check Sources/Sync --profile ios-sdk --format github",
      "wherefore check Sources --format json > baseline.json",
      #"wherefore check --query '{"tags":[]}' --to parse --to sqlite"#,
    ], run: runCheck)

  private static func runCheck(_ invocation: Invocation, _ console: Console) throws {
    let format = try invocation.choice(.format, of: ReportFormat.self)
    var report = try invocation.checkReport(console)
    if let baseline = invocation[.baseline] { try report.hideFindings(inBaseline: baseline) }
    if invocation.has(.strict) { report.makeStrict() }
    if invocation.has(.listUnread) { report.listUnreadFormats() }
    console.hasErrors = report.hasErrors
    if !console.reportsAsJSON || format != nil {
      try console.write(report.formatted(as: format ?? .text, inColor: Process.Stream.output.takesColor).utf8)
    }
    try console.flush()
    guard console.reportsAsJSON else { return console.writeToStandardError(report.summary) }
    for diagnostic in report.diagnostics { console.writeToStandardError(diagnostic.json) }
    if report.unreadCount > 0 { console.writeToStandardError(QueryDiagnostic(.unreadFormat, report.summary).json) }
  }
}

extension Invocation {
  /// Checks the query that is given, if there is one, and then the paths.
  fileprivate func checkReport(_ console: Console) throws -> CheckReport {
    let checker = try sourceChecker(console)
    guard !has(.queryText) || !has(.queryFile) else { throw UsageError("--query does not go with --query-file.") }
    if has(.queryText) || has(.queryFile) {
      var report = try checkGivenQuery(with: checker)
      report.add(try checker.check(paths: operands))
      return report
    }
    let optionsForFiles: [Option] = [.schema, .className, .profile]
    for option in Option.query where has(option) && !optionsForFiles.contains(option) {
      throw UsageError("--\(option.name) needs --query.")
    }
    return try checker.check(paths: operands.isEmpty ? ["."] : operands)
  }

  /// A checker whose rules are the options, laid over the configuration file.
  private func sourceChecker(_ console: Console) throws -> SourceChecker {
    var checker = try self[.configuration].map(SourceChecker.init(configurationFile:)) ?? SourceChecker()
    if let schema = try schemaFile() { checker.rules.use(schema) }
    checker.rules.className = self[.className]
    checker.rules.profile = try profile()
    checker.rules.database = try parseDatabase()
    checker.rules.targets = has(.target) ? try targetNames() : nil
    checker.rules.use(try layoutNames())
    return checker
  }

  /// Checks the query of `--query` or `--query-file`. If the policy refuses it, the refusal replaces other findings.
  private func checkGivenQuery(with checker: SourceChecker) throws -> CheckReport {
    var given = ArraySlice(all(.queryText))
    let text = try QueryText(self, operands: &given)
    let arguments = try formatArguments(for: text)
    let policy = try accessPolicy(over: checker.rules.catalog)
    var refusals: [QueryDiagnostic] = []
    func complete(_ query: ObjectQuery) throws -> ObjectQuery {
      let query = try shape(query)
      do {
        return try policy.map(query.restricted) ?? query
      } catch let error as QueryError {
        refusals = error.diagnostics
        return query
      }
    }
    return try checker.check(query: text.source[text.source.bytes.indices]) { inspection in
      let found: [QueryDiagnostic]
      switch text.language {
      case .predicate: found = try inspection.format(text.source, arguments: arguments, shape: complete)
      case .where, .rest: found = try inspection.json(text.source, isRequest: text.language == .rest, shape: complete)
      }
      return text.doubts + (refusals.isEmpty ? found : refusals)
    }
  }
}
