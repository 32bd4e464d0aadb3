import Wherefore

// Queries that stand inside a file, whose arguments are not known.
extension Inspection {
  /// The mistakes that no spliced text would mend.
  private static let certainMistakes: [DiagnosticCode] = [.misplacedNot, .typographicCharacter, .reservedWord]

  /// Nil if the text cannot be judged, since a part of it is known only at run time.
  func findings(in standIns: StandIns, of found: FoundQuery) -> [QueryDiagnostic]? {
    // Escapes such as `\xE9` can give a literal bytes that are no UTF-8. In a query file, such bytes are an error.
    let isUnicode = standIns.text.bytes.withUnsafeBufferPointer(UTF8Text.firstInvalidOffset) == nil
    guard isUnicode || found.callNames.isEmpty else { return nil }
    let source = SourceText(bytes: standIns.text.bytes)
    if found.dialect == .parseWhere {
      return standIns.offsets.isEmpty ? json(source, isRequest: false, shape: { $0 }) : nil
    }

    // Splices alone say nothing, though their stand-ins may parse.
    guard standIns.hasOwnText else { return nil }
    let isSpliced = found.dialect != .format && !standIns.offsets.isEmpty
    var log = DiagnosticLog()
    let findings = FormatSyntax.parse(source, interpolations: standIns.offsets, limits: QueryLimits(), log: &log) {
      syntax, log in
      self.findings(in: syntax, from: source, of: found, isSpliced: isSpliced, log: &log)
    }
    if let findings { return findings }
    guard isSpliced else { return log.diagnostics }
    guard let first = log.diagnostics.first, Self.certainMistakes.contains(first.cause) else { return nil }
    return [first]
  }

  /// What is wrong with a format that parses.
  private func findings(
    in syntax: FormatSyntax, from source: SourceText, of found: FoundQuery, isSpliced: Bool, log: inout DiagnosticLog
  ) -> [QueryDiagnostic] {
    if let count = found.argumentCount {
      Self.countArguments(
        of: syntax, in: source, given: count, mayReadMore: isSpliced || found.texts.count > 1, log: &log)
    }
    // A splice may bring specifiers of its own, which shift the arguments of those after it.
    if !isSpliced || found.argumentCount == syntax.argumentCount {
      Self.checkTypes(found.argumentTypes, for: syntax, in: source, log: &log)
    }
    for (name, origin) in syntax.additions where found.dialect == .foundation {
      log.report(
        .unknownFunction, "Foundation has no function \(name.quoted); pass the value as an argument.", at: origin)
    }
    let diagnostics = log.diagnostics + meaningFindings(in: syntax, of: found)
    return diagnostics.compactMap { adapt($0, to: found.dialect, isSpliced: isSpliced) }
  }

  /// What is wrong with what a format says, once it has made-up arguments.
  private func meaningFindings(in syntax: FormatSyntax, of found: FoundQuery) -> [QueryDiagnostic] {
    var log = DiagnosticLog()
    let arguments = syntax.placeholders(keys: found.stringArguments)
    guard let condition = Condition(syntax, arguments: arguments, limits: QueryLimits(), log: &log) else {
      return relevant(log.diagnostics)
    }
    let query = ObjectQuery(unnamed: condition)
    let isForFoundation = found.dialect == .foundation && targets.isEmpty
    check(query, keysAreScalar: isForFoundation, log: &log)
    guard isForFoundation else { return relevant(log.diagnostics) }
    // Foundation needs no class, and has all of ICU. A lone `name CONTAINS ''` is the empty row of a predicate editor.
    let harmless: [DiagnosticCode] = condition.node.children.isEmpty ? [.classNeeded, .emptyNeedle] : [.classNeeded]
    return relevant(log.diagnostics).filter { !harmless.contains($0.cause) && !query.hasValidICU(reportedBy: $0) }
  }

  /// Reports a specifier that has no argument, or else arguments that no specifier reads.
  private static func countArguments(
    of syntax: FormatSyntax, in source: SourceText, given: Int, mayReadMore: Bool, log: inout DiagnosticLog
  ) {
    if let (specifier, range) = syntax.specifiers.first(where: { ($0.specifier.index ?? -1) >= given }) {
      log.add(specifier.missing(among: given, at: source.origin(range)).diagnostics)
    } else if !mayReadMore {
      syntax.noteUnusedArguments(among: given, log: &log)
    }
  }

  /// Reports each specifier that would misread its argument, as `%@` does 12.
  private static func checkTypes(
    _ types: [Int: (type: ArgumentType, isCertain: Bool)], for syntax: FormatSyntax, in source: SourceText,
    log: inout DiagnosticLog
  ) {
    for (specifier, range) in syntax.specifiers {
      guard let index = specifier.index, let (type, isCertain) = types[index],
        let advice = type.advice(for: specifier.kind)
      else {
        continue
      }
      let message = "Argument \(index + 1) is \(type.rawValue), which \(source[range]) misreads; \(advice)."
      log.report(.unsuitableArgument, message, at: source.origin(range), severity: isCertain ? .error : .warning)
    }
  }

  /// Rewords, softens or drops a diagnostic, since it was made with stand-ins or for another parser's format.
  private func adapt(_ diagnostic: QueryDiagnostic, to dialect: FormatCall.Dialect, isSpliced: Bool) -> QueryDiagnostic?
  {
    var diagnostic = diagnostic
    diagnostic.message = Placeholders.hidingKeys(in: diagnostic.message)
    if isSpliced {
      // A stand-in is spliced into strings too, so what depends on their text cannot be told.
      let dependsOnText: [DiagnosticCode] = [
        .alwaysTrue, .alwaysFalse, .neverMatches, .invalidValue, .invalidRegex, .betweenNeedsBounds,
      ]
      if dependsOnText.contains(diagnostic.cause) { return nil }
      diagnostic.fix = nil
    }
    guard dialect == .foundation else { return diagnostic }
    // A predicate with no class may be for Core Data, to which the schema does not apply.
    if diagnostic.cause == .classNeeded, diagnostic.severity == .warning { return nil }
    if diagnostic.cause == .unquotedDate {
      diagnostic.message = "This is a subtraction; pass a date as an argument."
      diagnostic.fix = nil
    }
    // Foundation may accept patterns and values that Wherefore refuses, so these must not fail a build.
    let mayBeAccepted = diagnostic.kind == .type || diagnostic.kind == .limit || diagnostic.cause == .invalidRegex
    if targets.isEmpty, diagnostic.severity == .error, mayBeAccepted { diagnostic.severity = .warning }
    return diagnostic
  }
}
