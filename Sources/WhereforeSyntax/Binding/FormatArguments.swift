import WhereforeCore

/// What fills the placeholders of a format string.
///
///     FormatArguments(positional: [18], variables: ["name": "Kim"])   // for age >= %d AND name == $name
package struct FormatArguments {
  /// The arguments of the specifiers, in order.
  package var positional: [any QueryArgument]
  /// The values of the variables, by their names without the `$`.
  package var variables: [String: any QueryArgument]
  /// The interpolated values, by the offset of the specifier that stands for each.
  package var interpolated: [Int: any QueryArgument]
  /// A string variable that has no value, such as the user's id when nobody is logged in. A test of it is false.
  package var absentVariable: String?
  /// The values among these that were made up, to check a format whose real arguments are not known.
  package var placeholders = Placeholders.none

  package init(
    positional: [any QueryArgument] = [], variables: [String: any QueryArgument] = [:],
    interpolated: [Int: any QueryArgument] = [:]
  ) {
    self.positional = positional
    self.variables = variables
    self.interpolated = interpolated
  }
}

extension Condition {
  /// Parses a format and binds its arguments. The warnings are kept in the condition.
  package init(reading source: SourceText, arguments: FormatArguments, limits: QueryLimits) throws(QueryError) {
    var log = DiagnosticLog()
    var binder = Binder(source: source, arguments: arguments, limits: limits)
    guard let (node, size) = binder.parsedTree(log: &log) else { throw QueryError(log.diagnostics) }
    self.init(
      node, size: size, limits: limits, warnings: log.diagnostics, format: source,
      placeholders: binder.arguments.placeholders)
  }

  /// Parses a format and binds its arguments. Nil if an error was logged.
  package init?(format source: SourceText, arguments: FormatArguments, limits: QueryLimits, log: inout DiagnosticLog) {
    var binder = Binder(source: source, arguments: arguments, limits: limits)
    guard let (node, size) = binder.parsedTree(log: &log) else { return nil }
    self.init(node, size: size, limits: limits, format: source, placeholders: arguments.placeholders)
  }

  /// Binds the arguments of a format that has been parsed. Nil if an error was logged.
  package init?(_ syntax: FormatSyntax, arguments: FormatArguments, limits: QueryLimits, log: inout DiagnosticLog) {
    var binder = Binder(source: syntax.source, arguments: arguments, limits: limits)
    guard let (node, size) = binder.tree(for: syntax, log: &log) else { return nil }
    self.init(node, size: size, limits: limits, format: syntax.source, placeholders: arguments.placeholders)
  }
}

extension Binder {
  /// Parses the source, and gives its ``tree(for:log:)``.
  fileprivate mutating func parsedTree(log: inout DiagnosticLog) -> (Node, TreeSize)? {
    let interpolations = arguments.interpolated.isEmpty ? [] : Set(arguments.interpolated.keys)
    return FormatSyntax.parse(source, interpolations: interpolations, limits: limits, log: &log) { syntax, log in
      tree(for: syntax, log: &log)
    }
  }

  /// The query tree with the arguments in their places, and its size. Nil if an error was logged.
  fileprivate mutating func tree(for syntax: FormatSyntax, log: inout DiagnosticLog) -> (Node, TreeSize)? {
    let node = bind(syntax.root)
    log.add(self.log.diagnostics)
    guard !self.log.hasErrors else { return nil }
    let size: TreeSize
    do {
      size = try TreeSize(of: node, limits: limits)
    } catch {
      log.add(error.diagnostics)
      return nil
    }
    guard arguments.positional.count > syntax.argumentCount else { return (node, size) }
    syntax.noteUnusedArguments(among: arguments.positional.count, log: &log)
    guard var quoted = log.diagnostics.first(where: { $0.cause == .quotedSpecifier }) else { return (node, size) }
    // An argument is left over and a specifier is in quotes, so the one was surely meant for the other.
    quoted.severity = .error
    log = DiagnosticLog()
    log.add([quoted])
    return nil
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
  /// The error for a specifier that has no argument: "%@ needs argument 2, but 1 was given."
  package func missing(among given: Int, at origin: Origin) -> QueryError {
    let counts = "\(origin.source?[origin.range] ?? "") needs argument \((index ?? given) + 1)"
    return QueryError(.missingArgument, "\(counts), but \(given) \(given == 1 ? "was" : "were") given.", at: origin)
  }
}
