import Wherefore

/// Finds the queries in Swift and Objective-C sources, Core Data models, and `.predicate` and `.json` files, and
/// checks them.
///
///     let report = try SourceChecker().check(paths: ["Sources"])
///     print(report.formatted(as: .text))
///     // Sources/App/Feed.swift:12:45: error: NOT goes in front of the whole comparison. …
public struct SourceChecker: Sendable {
  /// The configuration for every file, or nil to use the one nearest to each.
  private var configuration: Configuration?
  /// Rules that win over any configuration, such as those from the command line.
  package var rules = CheckRules()

  /// Creates a checker that holds each file to the nearest `.wherefore.json` in or above its directory.
  ///
  ///     let checker = SourceChecker()
  public init() {}

  /// Creates a checker that holds every file to one configuration: `try SourceChecker(configurationFile: "ci.json")`.
  public init(configurationFile path: String) throws { configuration = try Configuration(contentsOf: path) }

  /// Checks files, and all that is below directories other than build output.
  ///
  ///     try checker.check(paths: ["Sources", "Queries/feed.predicate"])
  ///
  /// A file that cannot be read is a finding. Only a faulty configuration throws.
  public func check(paths: [String]) throws -> CheckReport {
    let tree = try SourceTree(paths: paths, configuration: configuration)
    var report = CheckReport()
    report.add(QueryError(tree.failures))
    var models: [(model: DataModel, item: SourceTree.Item)] = []
    for item in tree.models {
      do {
        models.append((try DataModel(path: item.path), item))
      } catch {
        // The compiler will say what is wrong with a model, or take one that is in a form of Xcode's past.
        report.add(error, severity: item.isNamed ? .error : .warning)
      }
    }
    let schema = models.isEmpty ? nil : DataModels(models.map(\.model))
    for file in tree.files { check(file, models: schema, into: &report) }
    for (model, item) in models {
      let check = fileCheck(of: model.source, names: item.names, by: item.configuration, models: DataModels([model]))
      check.run(as: .model(model.queries), into: &report)
    }
    return report
  }

  /// Checks the contents of a file that need not be on disk. The path's extension says what language it is in.
  ///
  ///     try checker.check(contents: "score >".utf8, path: "feed.predicate").hasErrors  // true
  public func check(contents: some Sequence<UInt8>, path: String) throws -> CheckReport {
    var report = CheckReport()
    let names = FileSystem.components(of: path)
    guard let kind = FileCheck.Kind(path: path) else { throw Self.unknownKind(of: path) }
    let configuration = try Configuration(given: configuration, orNearest: names.dropLast())
    let source = SourceText(bytes: Array(contents), file: path)
    fileCheck(of: source, names: names, by: configuration, models: nil).run(as: kind, into: &report)
    return report
  }

  /// Checks one query that is in no file, by the configuration of the working directory.
  package func check(query text: String, _ inspect: (Inspection) throws -> [QueryDiagnostic]) throws -> CheckReport {
    let configuration = try Configuration(given: configuration, orNearest: FileSystem.components(of: "."))
    let rules = configuration.rules(for: []).overridden(by: rules)
    var report = CheckReport()
    report.queryCount = 1
    let diagnostics = try inspect(Inspection(rules)).compactMap(rules.grading)
    report.findings = diagnostics.map { CheckReport.Finding(diagnostic: $0, query: text) }
    return report
  }

  private func check(_ file: SourceTree.Item, models: DataModels?, into report: inout CheckReport) {
    do throws(QueryError) {
      guard let kind = FileCheck.Kind(path: file.path) else {
        guard file.isNamed else { return }
        // Open it first: if it does not exist, that is the more useful thing to report.
        _ = try RawFile(file.path)
        throw Self.unknownKind(of: file.path)
      }
      guard let source = try read(file, as: kind, into: &report) else { return }
      fileCheck(of: source, names: file.names, by: file.configuration, models: models).run(as: kind, into: &report)
    } catch {
      report.add(error)
    }
  }

  /// Nil for a JSON file that is no query.
  private func read(_ file: SourceTree.Item, as kind: FileCheck.Kind, into report: inout CheckReport) throws(QueryError)
    -> SourceText?
  {
    // Old sources have comments in Latin-1 and the like, which compilers let pass.
    guard case .json = kind else { return try SourceText(contentsOf: file.path, mustBeUnicode: false) }
    let limit = QueryLimits().textBytes
    if file.isNamed || file.configuration.listsAsQuery(file.names) {
      return try SourceText(contentsOf: file.path, limit: limit)
    }
    // Most JSON files in a directory are no queries, so only one that looks like a query is checked.
    // One that cannot be read is an error, since nothing shows that it is none.
    let candidate: SourceText
    do { candidate = try SourceText(contentsOf: file.path, limit: limit, mustBeUnicode: false) } catch {
      guard error.diagnostics.first?.cause == .textTooLong else { throw error }
      return nil
    }
    if QueryFile.looksLikeQuery(candidate) { return candidate }
    if let fault = QueryFile.faultInLikelyQuery(candidate).flatMap(file.configuration.rules(for: file.names).grading) {
      report.findings.append(CheckReport.Finding(diagnostic: fault, query: ""))
    }
    return nil
  }

  private func fileCheck(of source: SourceText, names: [String], by configuration: Configuration, models: DataModels?)
    -> FileCheck
  {
    FileCheck(source: source, calls: configuration.calls, models: models) {
      configuration.rules(for: names, callNames: $0).overridden(by: rules)
    }
  }

  private static func unknownKind(of path: String) -> QueryError {
    let message =
      "Only a file whose name ends in .swift, .m, .mm, .h, .predicate or .json, or a Core Data model, can be checked."
    return QueryError(.unreadableFile, message, inFile: path)
  }
}

extension CheckReport {
  /// Keeps a failure to read something as a finding.
  fileprivate mutating func add(_ error: QueryError, severity: QueryDiagnostic.Severity = .error) {
    for var diagnostic in error.diagnostics {
      diagnostic.severity = severity
      findings.append(Finding(diagnostic: diagnostic, query: ""))
    }
  }
}
