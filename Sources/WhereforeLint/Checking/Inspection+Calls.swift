import Wherefore

// Queries that stand inside a file, whose arguments are not known.
extension Inspection {
  /// Nil if the text cannot be judged, since a part of it is known only at run time.
  func findings(in found: FoundQuery) -> [QueryDiagnostic]? {
    guard let text = found.text,
      text.bytes.withUnsafeBufferPointer(UTF8Text.firstInvalidOffset) == nil || found.callNames.isEmpty
    else { return nil }
    let source = SourceText(bytes: text.bytes)
    if found.dialect == .parseWhere {
      return text.interpolations.isEmpty ? json(source, isRequest: false, shape: { $0 }) : nil
    }

    let isSpliced = found.dialect != .format && !text.interpolations.isEmpty
    var log = DiagnosticLog()
    guard
      let syntax = FormatSyntax(
        source, interpolations: Set(text.interpolations.map(\.offset)), limits: QueryLimits(), log: &log)
    else {
      return isSpliced ? nil : log.diagnostics
    }
    if let count = found.argumentCount {
      Self.countArguments(of: syntax, in: source, given: count, mayReadMore: isSpliced, log: &log)
    }
    for (name, origin) in syntax.additions where found.dialect == .foundation {
      log.report(
        .unknownFunction, "Foundation has no function \(name.quoted); pass the value as an argument.", at: origin)
    }

    var meaning = DiagnosticLog()
    if let condition = Condition(
      syntax, arguments: syntax.placeholders(keys: found.stringArguments), limits: QueryLimits(), log: &meaning)
    {
      check(
        ObjectQuery(unnamed: condition), keysAreScalar: found.dialect == .foundation && targets.isEmpty, log: &meaning)
    }
    return (log.diagnostics + concerning(meaning.diagnostics)).compactMap {
      adapt($0, to: found.dialect, isSpliced: isSpliced)
    }
  }

  private static func countArguments(
    of syntax: FormatSyntax, in source: SourceText, given: Int, mayReadMore: Bool, log: inout DiagnosticLog
  ) {
    if let (specifier, range) = syntax.specifiers.first(where: { $0.specifier.index ?? -1 >= given }) {
      log.add(specifier.missing(among: given, at: source.origin(range)).diagnostics)
    } else if !mayReadMore {
      syntax.noteUnusedArguments(among: given, log: &log)
    }
  }

  private func adapt(_ diagnostic: QueryDiagnostic, to dialect: FormatCall.Dialect, isSpliced: Bool) -> QueryDiagnostic?
  {
    var diagnostic = diagnostic
    diagnostic.message = Placeholders.hidingKeys(in: diagnostic.message)
    if isSpliced {
      // A stand-in is spliced into strings too, so what depends on their text cannot be told.
      if [.alwaysTrue, .alwaysFalse, .neverMatches, .invalidValue, .invalidRegex].contains(diagnostic.cause) {
        return nil
      }
      diagnostic.fix = nil
    }
    guard dialect == .foundation else { return diagnostic }
    // A predicate with no class may be for Core Data, to which the schema does not apply.
    if diagnostic.cause == .classNeeded, diagnostic.severity == .warning { return nil }
    if diagnostic.cause == .unquotedDate {
      (diagnostic.message, diagnostic.fix) = ("This is a subtraction; pass a date as an argument.", nil)
    }
    // Foundation's patterns and values are not quite ours, so our doubts of them stop no build.
    if targets.isEmpty, diagnostic.severity == .error,
      diagnostic.kind == .type || diagnostic.kind == .limit || diagnostic.cause == .invalidRegex
    {
      diagnostic.severity = .warning
    }
    return diagnostic
  }
}
