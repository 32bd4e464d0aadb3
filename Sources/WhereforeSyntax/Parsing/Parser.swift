import WhereforeCore

/// A recursive-descent parser, which reads a format string such as `age >= %d` as a ``PredicateSyntax``.
///
/// `Grammar/predicate.ebnf` has the whole grammar. Here `{ }` repeats and `[ ]` is optional:
///
///     predicate   = conjunction { OR conjunction }
///     conjunction = negation { AND negation }
///     negation    = NOT negation | "(" predicate ")" | TRUEPREDICATE | FALSEPREDICATE | comparison | constraint
///     comparison  = [ ANY | SOME | ALL | NONE ] expression operator [ "[" letters "]" ] expression
///     constraint  = call                                  such as near(home, geo(59.9, 10.7))
///
///     expression  = unary { infix unary }                 from loose to tight:  UNION INTERSECT MINUS   |   ^   &   << >>
///                                                         + -   * /   **
///     unary       = { "-" } primary { step }
///     primary     = literal | key | specifier | variable | SELF | aggregate | list | "(" expression ")" | call
///                 | SUBQUERY "(" expression "," variable "," predicate ")"
///     step        = "." ( key | aggregate | SELF | specifier ) | "[" ( expression | FIRST | LAST | SIZE ) "]"
///     list        = "{" [ expression { "," expression } ] "}"
///     call        = name "(" [ argument { "," argument } ] ")"
///     argument    = expression | predicate                a predicate only as in query('Team', wins > 9)
///
/// After a mistake it goes on at the next AND or OR, so that one pass finds all that are independent.
struct Parser {
  /// After this many mistakes the parser stops.
  private static let mostMistakes = 300

  let source: SourceText
  let tokens: [Token]
  let limits: QueryLimits
  var mistakes: [SyntaxError]
  /// The index in `tokens` of the next token to read.
  var position = 0
  /// How many groups, lists, calls and NOTs are open around that token.
  private var depth = 0
  /// The positions of the parentheses that open a predicate rather than an expression.
  private let predicateGroups: Set<Int>

  static func parse(
    _ source: SourceText, interpolations: Set<Int>, limits: QueryLimits
  ) -> (root: PredicateSyntax?, tokens: [Token], mistakes: [SyntaxError]) {
    let (tokens, mistakes) = Lexer.tokenize(source, interpolations: interpolations)
    var parser = Parser(source: source, tokens: tokens, limits: limits, mistakes: mistakes)
    var root: PredicateSyntax?
    do {
      root = try parser.whole()
    } catch {
      parser.mistakes.append(error)
    }
    parser.mistakes.sort { $0.range.lowerBound < $1.range.lowerBound }
    return (parser.mistakes.contains(where: \.isError) ? nil : root, tokens, parser.mistakes)
  }

  private init(source: SourceText, tokens: [Token], limits: QueryLimits, mistakes: [SyntaxError]) {
    self.source = source
    self.tokens = tokens
    self.limits = limits
    self.mistakes = mistakes
    predicateGroups = Self.predicateGroups(in: tokens)
  }

  var token: Token { tokens[position] }
  /// The offset at which the last token that was read ends.
  var previousEnd: Int { position > 0 ? tokens[position - 1].range.upperBound : 0 }
  /// The kind of the last token that was read, or `end` if there is none.
  var previousKind: Token.Kind { position > 0 ? tokens[position - 1].kind : .end }

  func peek(_ ahead: Int = 1) -> Token { tokens[min(position + ahead, tokens.count - 1)] }
  func span(from start: Int) -> Range<Int> { start..<max(start, previousEnd) }

  mutating func advance() { position = min(position + 1, tokens.count - 1) }

  mutating func take(_ kind: Token.Kind) -> Bool {
    guard token.kind == kind else { return false }
    advance()
    return true
  }

  /// Counts a level of recursion, to be undone by `leave`.
  mutating func enter() throws(SyntaxError) {
    depth += 1
    _ = try checked(height: depth)
  }

  mutating func leave() { depth -= 1 }

  /// Gives the height back, or throws if it is over the limit for nesting.
  func checked(height: Int) throws(SyntaxError) -> Int {
    guard height > limits.nesting else { return height }
    throw SyntaxError(.tooDeep, limits.tooDeep(at: .unknown).diagnostics[0].message, at: token.range)
  }

  private mutating func whole() throws(SyntaxError) -> PredicateSyntax {
    guard token.kind != .end else {
      throw SyntaxError(.emptyQuery, "The query is empty; TRUEPREDICATE matches every object.", at: token.range)
    }
    return try predicate(until: .end)
  }

  /// Reads clauses and the ANDs and ORs between them, up to `terminator`. An argument may also end at a `)`.
  mutating func predicate(until terminator: Token.Kind) throws(SyntaxError) -> PredicateSyntax {
    var branches: [PredicateSyntax] = []
    var clauses: [PredicateSyntax] = []
    clauses.reserveCapacity(4)
    while true {
      let first = position
      let outerDepth = depth
      do throws(SyntaxError) {
        clauses.append(try negation())
        if !endsClause(before: terminator) { throw trailingText(expecting: terminator) }
      } catch {
        depth = outerDepth
        try recover(from: error, inClauseAt: first, until: terminator)
      }
      if take(.keyword(.and)) { continue }
      let conjunction = try joined(clauses, by: PredicateSyntax.Kind.all)
      guard take(.keyword(.or)) else {
        return branches.isEmpty ? conjunction : try joined(branches + [conjunction], by: PredicateSyntax.Kind.any)
      }
      branches.append(conjunction)
      clauses = []
    }
  }

  private func endsClause(before terminator: Token.Kind) -> Bool {
    token.kind.isConnective || token.kind == terminator || token.kind == .end
      || (terminator != .end && token.kind == .symbol(.closeParenthesis))
  }

  /// Keeps a mistake, and moves to the end of its clause, past any brackets that the clause has opened.
  private mutating func recover(from mistake: SyntaxError, inClauseAt first: Int, until terminator: Token.Kind)
    throws(SyntaxError)
  {
    guard mistake.cause != .tooDeep, mistakes.count < Self.mostMistakes else { throw mistake }
    // The lexer has said what is wrong with an invalid token, and one place needs only one message.
    let isRepeat = mistakes.last.map { $0.isError && $0.range.lowerBound == mistake.range.lowerBound } ?? false
    if token.kind != .invalid, !isRepeat, !swallowedByString { mistakes.append(mistake) }
    var open = tokens[first..<position].reduce(0) { max(0, $0 + $1.kind.nestingChange) }
    while token.kind != .end, open > 0 || !endsClause(before: terminator) {
      open = max(0, open + token.kind.nestingChange)
      advance()
    }
  }

  /// Whether the end came early because a string was left open.
  private var swallowedByString: Bool { token.kind == .end && previousKind == .invalid }

  private func joined(
    _ parts: [PredicateSyntax], by join: ([PredicateSyntax]) -> PredicateSyntax.Kind
  ) throws(SyntaxError) -> PredicateSyntax {
    if let only = parts.only { return only }
    let height = try checked(height: parts.reduce(0) { max($0, $1.height) } + 1)
    return PredicateSyntax(kind: join(parts), range: span(from: parts.first?.range.lowerBound ?? 0), height: height)
  }

  /// Each case is a method of its own, since a debug build keeps room for all of them at every level of nesting.
  private mutating func negation() throws(SyntaxError) -> PredicateSyntax {
    switch token.kind {
    case .keyword(.not) where !isUsedAsKey: return try negatedPredicate()
    case .symbol(.openParenthesis) where predicateGroups.contains(position): return try predicateGroup()
    case .keyword(.truepredicate), .keyword(.falsepredicate): return constantPredicate()
    default: return try comparison()
    }
  }

  /// `NOT a == 1`
  private mutating func negatedPredicate() throws(SyntaxError) -> PredicateSyntax {
    let start = token.range.lowerBound
    advance()
    // `NOT (…)` is one level, as it is in the tree.
    let opensGroup = predicateGroups.contains(position)
    if !opensGroup { try enter() }
    let inner = try negation()
    if !opensGroup { leave() }
    return PredicateSyntax(kind: .not(inner), range: span(from: start), height: try checked(height: inner.height + 1))
  }

  /// `(a == 1 OR b == 2)`
  private mutating func predicateGroup() throws(SyntaxError) -> PredicateSyntax {
    try enter()
    advance()
    let inner = try predicate(until: .symbol(.closeParenthesis))
    try close(.closeParenthesis)
    leave()
    return inner
  }

  /// `TRUEPREDICATE`
  private mutating func constantPredicate() -> PredicateSyntax {
    defer { advance() }
    return PredicateSyntax(kind: .constant(token.kind == .keyword(.truepredicate)), range: token.range)
  }

  /// Finds the parentheses that open a predicate, as in `(a > 1) AND …`, and not an expression, as in `(a + 1) > 2`.
  ///
  /// A group is a predicate if it holds what no expression can, other than inside a call.
  private static func predicateGroups(in tokens: [Token]) -> Set<Int> {
    var groups: Set<Int> = []
    var open: [(position: Int, isCall: Bool, holdsPredicate: Bool)] = []
    func closeGroup() {
      guard let group = open.popLast(), group.holdsPredicate, !group.isCall else { return }
      groups.insert(group.position)
      if !open.isEmpty { open[open.count - 1].holdsPredicate = true }
    }
    for (position, token) in tokens.enumerated() where !open.isEmpty || token.kind == .symbol(.openParenthesis) {
      let previous = position > 0 ? tokens[position - 1].kind : .end
      // Two operands in a row are taken for a comparison with a misspelled operator.
      let areOperands = [previous, token.kind].allSatisfy { $0.isOperand && $0.setOperator == nil }
      var showsPredicate = token.kind.belongsToPredicate || areOperands
      if token.kind == .symbol(.openParenthesis), case .word(let name) = previous {
        showsPredicate = FunctionNames.constraints.contains(name)
      }
      if showsPredicate, !open.isEmpty { open[open.count - 1].holdsPredicate = true }
      if token.kind == .symbol(.openParenthesis) { open.append((position, previous.canBeCalled, false)) }
      if token.kind == .symbol(.closeParenthesis) { closeGroup() }
    }
    while !open.isEmpty { closeGroup() }
    return groups
  }
}

extension Token.Kind {
  fileprivate var belongsToPredicate: Bool {
    guard case .keyword(let keyword) = self else { return comparisonOperator != nil }
    return comparisonOperator != nil || quantifier != nil
      || [.and, .or, .not, .truepredicate, .falsepredicate, .conformsToType, .equalsType].contains(keyword)
  }

  fileprivate var canBeCalled: Bool {
    switch self {
    case .word, .symbol(.colon), .keyword(.subquery), .keyword(.cast), .keyword(.fetch): true
    default: false
    }
  }
}
