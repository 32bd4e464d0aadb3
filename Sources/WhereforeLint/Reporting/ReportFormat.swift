import Wherefore

/// A way to write findings down: `report.formatted(as: .github)`.
@nonexhaustive public enum ReportFormat: String, Sendable, CaseIterable {
  /// `file:line:column: severity: message`, which Xcode and most editors read.
  case text
  /// Workflow commands, which GitHub Actions shows as annotations: `::error file=Feed.swift,line=12,…`.
  case github
  /// SARIF 2.1.0, for code scanning: `{"version":"2.1.0","runs":[…]}`.
  case sarif
  /// An array of diagnostics, one a line: `[{"code":"unknown-key",…}]`. It also serves as a baseline.
  case json
}

extension CheckReport {
  /// The findings in a format. Each line ends with a newline.
  ///
  ///     print(report.formatted(as: .text), terminator: "")
  public func formatted(as format: ReportFormat) -> String { formatted(as: format, inColor: false) }

  package func formatted(as format: ReportFormat, inColor: Bool) -> String {
    let lines: [String] =
      switch format {
      case .text: diagnostics.map { $0.compilerLine(inColor: inColor) }
      case .github: diagnostics.map(\.workflowCommand)
      case .sarif: [sarif.json]
      case .json: findings.isEmpty ? ["[]"] : ["[", findings.map(\.json).joined(separator: ",\n"), "]"]
      }
    return lines.map { $0 + "\n" }.joined()
  }
}

extension CheckReport.Finding {
  fileprivate var json: String {
    var object = diagnostic.jsonObject
    object["file"] = diagnostic.file.map { .string(FileSystem.shortened($0)) }
    object["query"] = .string(query)
    return object.json
  }
}

extension QueryDiagnostic {
  /// A query that came from no file has no line to go to, so it is shown with a caret.
  fileprivate func compilerLine(inColor: Bool) -> String {
    guard file != nil else { return display(inColor: inColor) }
    var shown = self
    shown.message = messageWithFix
    return shown.headline(inColor: inColor)
  }

  var messageWithFix: String { fix.map { "\(message) Fix: \($0)" } ?? message }

  fileprivate var workflowCommand: String {
    var properties: [String] = []
    if let file {
      properties.append("file=" + Self.percentEscaped(FileSystem.pathInRepository(file), reserving: "%:,"))
    }
    if let line { properties.append("line=\(line)") }
    if let column { properties.append("col=\(column)") }
    properties.append("title=" + code)
    var text = Self.percentEscaped(message, reserving: "%")
    if let fix { text += "%0A" + Self.percentEscaped("Fix: " + fix, reserving: "%") }
    let level = severity == .note ? "notice" : severity.rawValue
    return "::\(level) \(properties.joined(separator: ","))::\(text)"
  }

  private static func percentEscaped(_ text: String, reserving reserved: String) -> String {
    var escaped = ""
    for scalar in text.printable.unicodeScalars {
      let isReserved = reserved.unicodeScalars.contains(scalar)
      escaped += isReserved ? "%" + scalar.value.padded(to: 2, radix: 16) : String(scalar)
    }
    return escaped
  }
}
