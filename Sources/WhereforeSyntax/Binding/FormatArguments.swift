import WhereforeCore

/// What fills the placeholders of a format string.
package struct FormatArguments {
  package var positional: [any QueryArgument]
  package var variables: [String: any QueryArgument]
  /// By the offset of the specifier that stands for each.
  package var interpolated: [Int: any QueryArgument]
  /// A variable that stands for a string that there is none of. Each comparison with it is false.
  package var absentVariable: String?
  /// Those of the above that only stand for arguments.
  package var placeholders = Placeholders.none

  package init(
    positional: [any QueryArgument] = [], variables: [String: any QueryArgument] = [:],
    interpolated: [Int: any QueryArgument] = [:]
  ) {
    (self.positional, self.variables, self.interpolated) = (positional, variables, interpolated)
  }
}

extension Condition {
  /// Parses a format and binds its arguments. Nil if an error was logged.
  package init?(format source: SourceText, arguments: FormatArguments, limits: QueryLimits, log: inout DiagnosticLog) {
    let interpolations = Set(arguments.interpolated.keys)
    guard let syntax = FormatSyntax(source, interpolations: interpolations, limits: limits, log: &log) else {
      return nil
    }
    self.init(syntax, arguments: arguments, limits: limits, log: &log)
  }

  package init?(_ syntax: FormatSyntax, arguments: FormatArguments, limits: QueryLimits, log: inout DiagnosticLog) {
    var binder = Binder(source: syntax.source, arguments: arguments, limits: limits)
    let node = binder.bind(syntax.root)
    log.add(binder.log.diagnostics)
    guard !binder.log.hasErrors,
      let condition = log.attempt({ () throws(QueryError) in try Condition(checking: node, limits: limits) })
    else { return nil }
    syntax.noteUnusedArguments(among: arguments.positional.count, log: &log)
    // An argument is left over and a specifier is in quotes, so the one was surely meant for the other.
    if arguments.positional.count > syntax.argumentCount,
      var quoted = log.diagnostics.first(where: { $0.cause == .quotedSpecifier })
    {
      quoted.severity = .error
      log = DiagnosticLog()
      log.add([quoted])
      return nil
    }
    self = condition
    format = syntax.source
    placeholders = arguments.placeholders
  }
}

extension FormatSyntax {
  package func noteUnusedArguments(among given: Int, log: inout DiagnosticLog) {
    guard given > argumentCount else { return }
    log.report(
      .unusedArgument, "The format reads \(argumentCount) of the \(given) arguments given, so the rest are ignored.")
  }
}

extension Specifier {
  package func missing(among given: Int, at origin: Origin) -> QueryError {
    let counts = "\(origin.source?[origin.range] ?? "") needs argument \((index ?? given) + 1)"
    return QueryError(.missingArgument, "\(counts), but \(given) \(given == 1 ? "was" : "were") given.", at: origin)
  }
}
