import Wherefore

/// Finds the queries in one file, checks each, and places the findings in the file.
///
///     fileCheck.run(as: .code(.swift), into: &report)
struct FileCheck {
  /// What a file holds, as its extension tells: `Feed.m` is `.code(.objectiveC)`.
  enum Kind {
    /// Source code with queries in its calls: `Feed.swift`.
    case code(Language)
    /// Format strings, one a line: `feed.predicate`.
    case predicates
    /// One `where` or request: `feed.json`.
    case json
    /// The XML of a Core Data model, whose predicates have been found.
    case model([FoundQuery])

    init?(path: String) {
      guard path.utf8.contains(UInt8(ascii: ".")) else { return nil }
      switch path.parts(separatedBy: ".").last?.lowercased() {
      case "swift": self = .code(.swift)
      case "m", "mm", "h": self = .code(.objectiveC)
      case "predicate": self = .predicates
      case "json": self = .json
      default: return nil
      }
    }
  }

  let source: SourceText
  let calls: [FormatCall]
  /// The Core Data models among the files that are checked.
  let models: DataModels?
  /// The rules for a query in this file, by the names of its calls.
  let rules: (_ callNames: [String]) -> CheckRules

  func run(as kind: Kind, into report: inout CheckReport) {
    report.fileCount += 1
    switch kind {
    case .code(let language):
      let scan = source.bytes.withUnsafeBufferPointer { CallFinder.scan($0, language: language, for: calls) }
      check(scan, into: &report)
    case .predicates: check(QueryFile.scan(predicates: source.bytes), into: &report)
    case .json: checkJSON(into: &report)
    case .model(let queries): check(FileScan(queries: queries), into: &report)
    }
  }

  private func checkJSON(into report: inout CheckReport) {
    let rules = rules([])
    let json = try? JSONReader.read(data: source, limits: QueryLimits())
    report.queryCount += 1
    let isRequest = json.map(QueryFile.isRequest) ?? false
    // A baseline knows a finding by the text of its query, so white space is left out of that.
    let query = String(decoding: source.bytes.filter { !$0.isBlank }, as: UTF8.self)
    let found = Inspection(rules).json(source, isRequest: isRequest, shape: { $0 })
    for var diagnostic in found.compactMap(rules.grading) {
      // Offsets in a `where` that is sent as a string count from that string, so point at the string as a whole.
      if isRequest, let text = json?["where"], text.string != nil {
        diagnostic.place(at: text.range, in: source)
      }
      if diagnostic.line == nil { diagnostic.place(at: 0..<0, in: source) }
      report.findings.append(CheckReport.Finding(diagnostic: diagnostic, query: query))
    }
  }

  private func check(_ scan: FileScan, into report: inout CheckReport) {
    let checked = scan.queries.map { check($0, isInTest: scan.isTest, countingIn: &report) }
    // Most files have no finding, and so need no index of their lines.
    guard checked.contains(where: { !$0.found.isEmpty }) || !checked.isEmpty && source.mentions(Suppressions.marker)
    else { return }
    var lines = LineIndex(source.bytes)
    let suppressions = Suppressions(comments: scan.comments, in: source.bytes, lines: lines)
    var findings = unknownCodeFindings(in: suppressions, lines: &lines)
    // A constant's mistake is found at each use.
    var seen: Set<QueryDiagnostic> = []
    // Placing goes through the file once if it is done in order.
    let all = checked.indices.flatMap { index in checked[index].found.map { (index: index, found: $0) } }
    for (index, (diagnostic, place, text)) in all.inOrder(by: { $0.found.place.lowerBound < $1.found.place.lowerBound })
    {
      let rules = checked[index].rules
      let placed = lines.placing(diagnostic, at: place, inFile: source.file)
      guard let graded = rules.grading(placed) else { continue }
      let ranges = [scan.queries[index].range, place.lowerBound..<place.lowerBound + 1]
      let isHidden = ranges.contains { suppressions.hidden(on: lines.lines(of: $0)).contains(graded.cause) }
      if isHidden {
        report.hiddenCount += 1
      } else if graded.cause == .unreadFormat, rules.severities[.unreadFormat] == nil {
        report.unlistedFormats.append(graded)
      } else if seen.insert(graded).inserted {
        findings.append(CheckReport.Finding(diagnostic: graded, query: text))
      }
    }
    report.findings += findings.inOrder { ($0.diagnostic.offset ?? 0) < ($1.diagnostic.offset ?? 0) }
  }

  /// The findings of one query, and the rules that are to grade them.
  private func check(_ query: FoundQuery, isInTest: Bool, countingIn report: inout CheckReport) -> (
    rules: CheckRules, found: [Placed]
  ) {
    var rules = rules(query.callNames).applied(to: query, found: models)
    if isInTest { rules.severities.merge([.interpolatedFormat: nil]) { configured, _ in configured } }
    let (found, isRead) = Self.findings(in: query, by: Inspection(rules))
    if isRead { report.queryCount += 1 } else { report.unreadCount += 1 }
    if models != nil || rules.models != nil {
      let hasEntity = isRead && rules.catalog?.isCoreData == true
      report.entityQueryCount = (report.entityQueryCount ?? 0) + (hasEntity ? 1 : 0)
    }
    return (rules, found)
  }

  /// A warning for each word of a `wherefore:ignore` comment that looks like a code and is none.
  private func unknownCodeFindings(in suppressions: Suppressions, lines: inout LineIndex) -> [CheckReport.Finding] {
    var findings: [CheckReport.Finding] = []
    for (word, place) in suppressions.unknownCodes {
      let hint = Spelling.hint(for: word, among: DiagnosticCode.allCases.map(\.rawValue))
      let warning = QueryDiagnostic(
        .invalidConfiguration, "No diagnostic has the code \(word.quoted).\(hint)", severity: .warning)
      guard let graded = rules([]).grading(warning) else { continue }
      let placed = lines.placing(graded, at: place..<place + Suppressions.marker.utf8.count, inFile: source.file)
      findings.append(CheckReport.Finding(diagnostic: placed, query: word))
    }
    return findings
  }

  /// A finding, its range in the file, and the text of its query.
  private typealias Placed = (diagnostic: QueryDiagnostic, place: Range<Int>, query: String)

  /// A query's findings and those about how it is put together, and whether each of its texts could be judged.
  private static func findings(in query: FoundQuery, by inspection: Inspection) -> (found: [Placed], isRead: Bool) {
    var placed: [Placed] = []
    var isRead = !query.texts.isEmpty
    for written in query.texts {
      let standIns = StandIns(for: written)
      let text = String(decoding: standIns.text.bytes, as: UTF8.self)
      let found = inspection.findings(in: standIns, of: query)
      isRead = isRead && found != nil
      for diagnostic in found ?? [] {
        var place = diagnostic.scalars.map(standIns.text.places) ?? query.range
        // A constant may be right for its other uses.
        if diagnostic.kind == .arguments, !query.range.contains(place.lowerBound) { place = query.range }
        placed.append((diagnostic, place, text))
      }
      guard let risk = standIns.placeOfRisk else { continue }
      let message = "A value that is spliced into a query is read as part of it; pass it as an argument, with %@ or %K."
      placed.append((QueryDiagnostic(.interpolatedFormat, message), risk..<risk, text))
    }
    guard !isRead else { return (placed, true) }
    let message = "This format is put together at run time, so it is not checked."
    return (placed + [(QueryDiagnostic(.unreadFormat, message), query.range, "")], false)
  }
}
