import Wherefore

// SARIF 2.1.0, with all that GitHub's code scanning requires.
extension CheckReport {
  var sarif: QueryValue {
    let codes = diagnostics.map(\.cause).uniqued()
    var occurrences: [UInt64: Int] = [:]
    let results = findings.map { finding -> QueryValue in
      let diagnostic = finding.diagnostic
      let path = diagnostic.file.map(FileSystem.pathInRepository)
      // As in a baseline the line is left out, so that an alert stays the same one when code moves.
      let hash = [path ?? "", diagnostic.code, finding.query].joined(separator: "\0").utf8.stableHash
      occurrences[hash, default: 0] += 1
      let fingerprint = "\(hash.padded(to: 16, radix: 16).lowercased()):\(occurrences[hash, default: 1])"
      var result: QueryObject = [
        "ruleId": .string(diagnostic.code), "ruleIndex": codes.firstIndex(of: diagnostic.cause).queryValue,
        "level": .string(diagnostic.severity.rawValue), "message": Self.message(diagnostic.messageWithFix),
        "partialFingerprints": ["primaryLocationLineHash": .string(fingerprint)],
      ]
      result["locations"] = path.map { [["physicalLocation": Self.location(of: diagnostic, in: $0)]] }
      return .object(result)
    }
    let run: QueryValue = [
      "tool": ["driver": ["name": "wherefore", "rules": .array(codes.map(Self.rule))]],
      "columnKind": "unicodeCodePoints",
      "results": .array(results),
    ]
    return ["$schema": "https://json.schemastore.org/sarif-2.1.0.json", "version": "2.1.0", "runs": [run]]
  }

  private static func rule(for code: DiagnosticCode) -> QueryValue {
    func text(_ text: String) -> QueryValue { ["text": .string(text)] }
    let sentences = code.explanation.split(separator: ". ")
    let help = "\(code.explanation) To hide a finding, write // wherefore:ignore \(code.rawValue) on or above its line."
    return [
      "id": .string(code.rawValue),
      "shortDescription": text(sentences.count > 1 ? sentences[0] + "." : code.explanation),
      "fullDescription": text(code.explanation), "help": text(help),
      "defaultConfiguration": ["level": .string(code.severity.rawValue)],
    ]
  }

  /// In a message, square brackets make a link and braces a placeholder.
  private static func message(_ text: String) -> QueryValue {
    let escapes: [Unicode.Scalar: String] = ["[": "\\[", "]": "\\]", "\\": "\\\\", "{": "{{", "}": "}}"]
    return ["text": .string(text.printable.unicodeScalars.map { escapes[$0] ?? String($0) }.joined())]
  }

  private static func location(of diagnostic: QueryDiagnostic, in path: String) -> QueryValue {
    let uri = path.parts(separatedBy: "/").map(PercentEncoding.encode).joined(separator: "/")
    let start = (line: diagnostic.line ?? 1, column: diagnostic.column ?? 1)
    // What marks no text gets one character, so that it shows.
    var end = (line: start.line, column: start.column + 1)
    if let marked = diagnostic.end, (marked.line, marked.column) > start { end = (marked.line, marked.column) }
    return [
      "artifactLocation": ["uri": .string(uri.hasPrefix("/") ? "file://" + uri : uri)],
      "region": [
        "startLine": start.line.queryValue, "startColumn": start.column.queryValue, "endLine": end.line.queryValue,
        "endColumn": end.column.queryValue,
      ],
    ]
  }
}
