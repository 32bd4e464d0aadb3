import WhereforeCore

/// Turns syntax into the query tree: `%K >= %d` with the arguments `"age"` and `18` becomes `age >= 18`.
///
/// Each argument goes in as one value or one key path, and is never read as syntax.
struct Binder: ~Copyable {
  let source: SourceText
  let arguments: FormatArguments
  let limits: QueryLimits
  var log = DiagnosticLog()
  /// The SUBQUERY variables in scope.
  var loopVariables: [String] = []
  /// Holds the keys of each `%K`, which become steps of the syntax.
  var arena = Arena()
  /// The list items put in so far. An argument can be used many times, so the text's length does not bound this.
  private var boundItems = 0
  /// Whether the current clause reads ``FormatArguments/absentVariable``, which makes it false.
  private var readsAbsentVariable = false

  init(source: SourceText, arguments: FormatArguments, limits: QueryLimits) {
    self.source = source
    self.arguments = arguments
    self.limits = limits
  }

  func failure(_ cause: DiagnosticCode, _ message: String, at range: Range<Int>) -> QueryError {
    QueryError(cause, message, at: source.origin(range))
  }

  func unsupported(_ form: String, at range: Range<Int>) -> QueryError {
    failure(.unsupportedForm, "\(form) is valid in Foundation, but no target here can run it.", at: range)
  }

  /// The tree for a predicate. A clause with a mistake is logged and stands as false, so that the others are checked.
  mutating func bind(_ predicate: PredicateSyntax) -> Node {
    switch predicate.kind {
    case .constant(let truth): return .constant(truth)
    case .all(let parts): return .all(of: parts.map { bind($0) })
    case .any(let parts): return .any(of: parts.map { bind($0) })
    case .not(let inner): return .not(bind(inner))
    case .comparison, .constraint, .unsupported:
      guard !log.isFull else { return .constant(false) }
      let outer = readsAbsentVariable
      readsAbsentVariable = false
      defer { readsAbsentVariable = outer }
      do {
        let node = try clause(predicate)
        return readsAbsentVariable ? .constant(false) : node
      } catch {
        log.add(error.diagnostics)
        return .constant(false)
      }
    }
  }

  @inline(__always) private mutating func clause(_ predicate: PredicateSyntax) throws(QueryError) -> Node {
    switch predicate.kind {
    case .comparison(let comparison): return try bind(comparison, at: predicate.range)
    case .constraint(let name, let arguments): return try constraint(Call(name, arguments, at: predicate.range))
    case .unsupported(let form): throw unsupported(form.text, at: predicate.range)
    case .constant, .all, .any, .not: return bind(predicate)
    }
  }

  private mutating func bind(_ syntax: ComparisonSyntax, at range: Range<Int>) throws(QueryError) -> Node {
    let left = try operand(syntax.left)
    if syntax.isPlainIn, let key = left.key, let membership = try membership(in: syntax.right) {
      return .constraint(key, membership, source.origin(range))
    }
    let right = try operand(syntax.right)
    let options = try options(syntax.options, at: range)
    let comparison = Comparison(
      consume left, syntax.relation, consume right, quantifier: syntax.quantifier, options: options,
      origin: source.origin(range))
    if let key = comparison.testedKey { return .constraint(key, .exists, comparison.origin) }
    return .comparison(comparison)
  }

  private func options(_ letters: OptionLetters, at range: Range<Int>) throws(QueryError) -> TextOptions {
    guard !letters.contains(.n) else { return [] }
    guard !letters.contains(.l) else { throw unsupported("The locale option [l]", at: range) }
    var options: TextOptions = []
    if letters.contains(.c) { options.insert(.caseInsensitive) }
    if letters.contains(.d) { options.insert(.diacriticInsensitive) }
    return options
  }

  /// What a specifier or a variable stands for, or nil if the expression is neither.
  mutating func argument(for expression: ExpressionSyntax) throws(QueryError) -> (any QueryArgument)? {
    switch expression.kind {
    case .specifier(let specifier):
      return try argument(for: specifier, at: expression.range)
    case .variable(let bytes) where !loopVariables.contains(bytes.text):
      let name = bytes.text
      if let value = arguments.variables[name] { return value }
      if name == arguments.absentVariable {
        readsAbsentVariable = true
        return name
      }
      let hint = Spelling.hint(for: "$" + name, among: (loopVariables + arguments.variables.keys).map { "$" + $0 })
      throw failure(.missingVariable, "The variable \(("$" + name).quoted) has no value.\(hint)", at: expression.range)
    case .variable, .literal, .object, .key, .path, .list, .operation, .call, .subquery, .predicate, .unsupported:
      return nil
    }
  }

  func argument(for specifier: Specifier, at range: Range<Int>) throws(QueryError) -> any QueryArgument {
    if let value = arguments.interpolated[specifier.offset] { return value }
    if let index = specifier.index, index < arguments.positional.count { return arguments.positional[index] }
    throw specifier.missing(among: arguments.positional.count, at: source.origin(range))
  }

  /// An argument as the kind of value that its specifier asks for.
  mutating func value(_ argument: any QueryArgument, as kind: Specifier.Kind, at range: Range<Int>) throws(QueryError)
    -> QueryValue
  {
    guard let value = (argument as? any QueryValueConvertible)?.queryValue else {
      let advice =
        argument is any QueryRepresentable
        ? "a query can stand only in `key IN query`" : "its type is not QueryValueConvertible"
      throw failure(.unsuitableArgument, "The argument for \(source[range]) is not a value; \(advice).", at: range)
    }
    guard kind.accepts(value) || self.arguments.placeholders.contains(value) else {
      let message = "\(source[range]) needs \(kind.wanted), but its argument is \(value.type.phrase)."
      throw failure(.unsuitableArgument, message, at: range)
    }
    if value.holds(where: \.isUnsavedPointer) {
      throw failure(.invalidValue, "An object that has no objectId yet cannot be compared with.", at: range)
    }
    boundItems += try TreeSize(of: value, limits: limits, at: source.origin(range)).listItems
    try TreeSize(listItems: boundItems).check(against: limits)
    return value
  }
}

extension Specifier.Kind {
  /// Whether a value can be the argument. A Boolean counts as a whole number, since Objective-C passes one as `%d`.
  fileprivate func accepts(_ value: QueryValue) -> Bool {
    switch self {
    case .value: return true
    case .key, .string: return value.type == .string
    case .signed: return value.integer != nil || value.type == .boolean
    case .unsigned:
      guard let number = value.double else { return value.type == .boolean }
      return number >= 0 && number == number.rounded()
    case .floatingPoint: return value.type == .number
    }
  }

  /// What the argument must be, as a message says it.
  fileprivate var wanted: String {
    switch self {
    case .value: "a value"
    case .key, .string: "a string"
    case .signed: "a whole number"
    case .unsigned: "a whole number, 0 or more"
    case .floatingPoint: "a number"
    }
  }
}

extension Comparison {
  /// The key in `key IN SELF`, which asks whether the key is there.
  fileprivate var testedKey: KeyReference? {
    switch (quantifier, relation) {
    case (nil, .isIn): Self.key(left, testedIn: right)
    case (nil, .contains): Self.key(right, testedIn: left)
    default: nil
    }
  }

  private static func key(_ needle: Operand, testedIn collection: Operand) -> KeyReference? {
    guard case .key(let object) = collection, object.isRow, let key = needle.key else { return nil }
    return key.path.isEmpty ? nil : key
  }
}

extension ComparisonSyntax {
  /// Whether this is an IN that may have a query on its right.
  fileprivate var isPlainIn: Bool {
    guard case .isIn = relation else { return false }
    return options.isEmpty && (quantifier ?? .any) == .any
  }
}
