/// The error that every call throws for a bad query or bad data.
///
///     do { _ = try Condition(format: "id NOT IN {1}") } catch let error as QueryError {
///       print(error.diagnostics[0].code)   // misplaced-not
///     }
public struct QueryError: Error, Hashable, CustomStringConvertible {
  /// What was found, with at least one error among it: `error.diagnostics.map(\.message)`.
  public let diagnostics: [QueryDiagnostic]

  package init(_ diagnostics: [QueryDiagnostic]) { self.diagnostics = diagnostics }

  package init(_ code: DiagnosticCode, _ message: String, at origin: Origin = .unknown) {
    diagnostics = [QueryDiagnostic(code, message, at: origin, severity: .error)]
  }

  package init(_ code: DiagnosticCode, _ message: String, inFile file: String) {
    diagnostics = [QueryDiagnostic(code, message, inFile: file, severity: .error)]
  }

  /// The error with one more sentence after each of its messages, such as "It is in row 3."
  package func adding(_ sentence: String) -> QueryError {
    QueryError(
      diagnostics.map { diagnostic in
        var longer = diagnostic
        longer.message += " " + sentence
        return longer
      })
  }

  /// Every diagnostic, each with its place, as `print(error)` shows them.
  public var description: String { diagnostics.map(\.description).joined(separator: "\n") }
}

extension Error {
  /// This error as a decoder reports one.
  package func corrupting(_ decoder: any Decoder) -> DecodingError {
    .dataCorrupted(.init(codingPath: decoder.codingPath, debugDescription: "\(self)", underlyingError: self))
  }
}
