import WhereforeCore

/// A format string that has been parsed, and can be bound to arguments any number of times.
///
///     FormatSyntax.parse(SourceText("age >= %d"), limits: QueryLimits(), log: &log) { syntax, _ in syntax.argumentCount }
package struct FormatSyntax {
  /// How often a text is mended and parsed again. One mistake can hide the next in its clause.
  private static let mostRepairs = 4

  let source: SourceText
  let root: PredicateSyntax
  /// Every specifier outside quotes, in order.
  package let specifiers: [(specifier: Specifier, range: Range<Int>)]

  /// The number of arguments that the format reads.
  package var argumentCount: Int { specifiers.reduce(0) { max($0, ($1.specifier.index ?? -1) + 1) } }

  /// Parses a format and calls `body` with its syntax, which is valid only during that call.
  /// If the format does not parse, it logs every independent mistake in it and gives nil.
  package static func parse<Result>(
    _ source: SourceText, interpolations: Set<Int> = [], limits: QueryLimits, log: inout DiagnosticLog,
    _ body: (FormatSyntax, inout DiagnosticLog) -> Result?
  ) -> Result? {
    guard isReadable(source, limits: limits, log: &log) else { return nil }
    return Parser.parse(source, interpolations: interpolations, limits: limits) { parser, root in
      if !parser.lexer.mistakes.isEmpty {
        // A text with interpolations is not the text that was typed, so a mended copy of it would be of no use.
        let fix = interpolations.isEmpty ? mended(source, parser.lexer.mistakes, limits) : nil
        report(parser.lexer.mistakes, in: source, fix: fix, log: &log)
      }
      guard let root else { return nil }
      return body(FormatSyntax(source: source, root: root, specifiers: parser.lexer.specifiers), &log)
    }
  }

  /// Whether a text is short enough, and valid UTF-8. If not, that is logged.
  private static func isReadable(_ source: SourceText, limits: QueryLimits, log: inout DiagnosticLog) -> Bool {
    do {
      try limits.checkLength(of: source)
    } catch {
      log.add(error.diagnostics)
      return false
    }
    guard let offset = source.firstInvalidOffset else { return true }
    log.report(.unexpectedCharacter, JSONFault.encoding.message, at: source.origin(offset..<offset))
    return false
  }

  private static func report(_ mistakes: [SyntaxError], in source: SourceText, fix: String?, log: inout DiagnosticLog) {
    let hasErrors = mistakes.contains(where: \.isError)
    for mistake in mistakes {
      let isMended = !mistake.edits.isEmpty && mistake.isError == hasErrors
      log.report(mistake.cause, mistake.message, at: source.origin(mistake.range), fix: isMended ? fix : nil)
    }
  }

  /// The text with every certain fix made, provided that it then parses. Warnings are mended only if there is no error.
  private static func mended(_ source: SourceText, _ mistakes: [SyntaxError], _ limits: QueryLimits) -> String? {
    var text = source
    var remaining = mistakes.contains(where: \.isError) ? mistakes.filter(\.isError) : mistakes
    for _ in 0..<mostRepairs {
      let edits = remaining.flatMap(\.edits)
      guard !edits.isEmpty, let edited = text.applying(edits) else { return nil }
      text = edited
      remaining = Parser.parse(edited, interpolations: [], limits: limits) { parser, _ in
        parser.lexer.mistakes.filter(\.isError)
      }
      if remaining.isEmpty { return text[text.bytes.indices] }
    }
    return nil
  }
}
