/// Why a target cannot spell something, for the writer that knows the place to report it at.
///
///     throw Refusal(code: .targetLimit, message: "This regular expression is too large for PostgreSQL.")
package struct Refusal: Error {
  package let code: DiagnosticCode
  package let message: String

  package init(code: DiagnosticCode = .unsupportedClause, message: String) {
    self.code = code
    self.message = message
  }
}
