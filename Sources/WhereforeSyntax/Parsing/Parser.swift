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
struct Parser: ~Copyable {
  /// What follows a predicate.
  enum Terminator {
    /// The end of the text.
    case end
    /// The `)` of a group: `(a == 1)`.
    case parenthesis
    /// The `,` or the `)` after an argument: `query('Team', wins > 9, limit(1))`.
    case comma
  }

  /// After this many mistakes the parser stops.
  private static let mostMistakes = 300

  let source: SourceText
  let limits: QueryLimits
  /// What the lexer has read. The parser adds its own mistakes to the lexer's.
  var lexer: Lexer
  /// Holds the syntax.
  var arena: Arena
  /// The index in `tokens` of the next token to read.
  var position = 0
  /// How many groups, lists, calls and NOTs are open around that token.
  private var depth = 0

  private init(source: SourceText, limits: QueryLimits, lexer: Lexer, arena: consuming Arena) {
    self.source = source
    self.limits = limits
    self.lexer = lexer
    self.arena = arena
  }

  /// Parses a text and calls `body` with the parser and the syntax, which is nil if one of the mistakes is an error.
  /// The syntax is valid only during that call.
  static func parse<Result>(
    _ source: SourceText, interpolations: Set<Int>, limits: QueryLimits,
    _ body: (borrowing Parser, _ root: PredicateSyntax?) -> Result
  ) -> Result {
    source.bytes.withUnsafeBufferPointer { text in
      Arena.withTemporary { tokenArena in
        withUnsafeTemporaryAllocation(byteCount: 1024, alignment: 8) { stack in
          var parser = Parser(
            source: source, limits: limits,
            lexer: Lexer(reading: text, interpolations: interpolations, in: &tokenArena),
            arena: Arena(startingIn: stack))
          let root = parser.root()
          return body(parser, root)
        }
      }
    }
  }

  /// Reads the whole text, and puts the mistakes in order. Nil if one of them is an error.
  private mutating func root() -> PredicateSyntax? {
    if lexer.hasParenthesis { markPredicateGroups() }
    var root: PredicateSyntax?
    do { root = try whole() } catch { lexer.mistakes.append(error) }
    guard !lexer.mistakes.isEmpty else { return root }
    lexer.mistakes.sort { $0.range.lowerBound < $1.range.lowerBound }
    return lexer.mistakes.contains(where: \.isError) ? nil : root
  }

  /// The bytes of `source`.
  var text: Bytes { lexer.text }
  var tokens: UnsafeBufferPointer<Token> { lexer.tokens }
  var token: Token { tokens[position] }
  /// The offset at which the last token that was read ends.
  var previousEnd: Int { position > 0 ? tokens[position - 1].range.upperBound : 0 }
  /// The kind of the last token that was read, or `end` if there is none.
  var previousKind: Token.Kind { position > 0 ? tokens[position - 1].kind : .end }

  @inline(__always) func peek(_ ahead: Int = 1) -> Token { tokens[min(position + ahead, tokens.count - 1)] }
  func span(from start: Int) -> Range<Int> { start..<max(start, previousEnd) }

  mutating func advance() { position = min(position + 1, tokens.count - 1) }

  @inline(__always) mutating func take(_ kind: Token.Kind) -> Bool {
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
  @inline(__always) func checked(height: Int) throws(SyntaxError) -> Int {
    guard height <= limits.nesting else { throw tooDeep() }
    return height
  }

  private mutating func whole() throws(SyntaxError) -> PredicateSyntax {
    guard token.kind != .end else {
      throw SyntaxError(.emptyQuery, "The query is empty; TRUEPREDICATE matches every object.", at: token.range)
    }
    return try predicate(until: .end)
  }

  /// Reads clauses and the ANDs and ORs between them, up to `terminator`.
  mutating func predicate(until terminator: Terminator) throws(SyntaxError) -> PredicateSyntax {
    let first = try conjunction(until: terminator)
    guard token.kind == .keyword(.or) else { return first }
    var branches = ArenaList<PredicateSyntax>()
    branches.append(first, in: &arena)
    while take(.keyword(.or)) { branches.append(try conjunction(until: terminator), in: &arena) }
    return try joined(branches.elements, by: PredicateSyntax.Kind.any)
  }

  /// Reads clauses and the ANDs between them.
  private mutating func conjunction(until terminator: Terminator) throws(SyntaxError) -> PredicateSyntax {
    var clauses = ArenaList<PredicateSyntax>()
    repeat {
      let first = position
      let outerDepth = depth
      do throws(SyntaxError) {
        clauses.append(try negation(), in: &arena)
        guard endsClause(before: terminator) else { throw trailingText() }
      } catch {
        depth = outerDepth
        try recover(from: error, inClauseAt: first, until: terminator)
      }
    } while take(.keyword(.and))
    return try joined(clauses.elements, by: PredicateSyntax.Kind.all)
  }

  @inline(__always) private func endsClause(before terminator: Terminator) -> Bool {
    switch token.kind {
    case .keyword(.and), .keyword(.or), .end: true
    case .symbol(.closeParenthesis): terminator != .end
    case .symbol(.comma): terminator == .comma
    default: false
    }
  }

  /// Keeps a mistake, and moves to the end of its clause, past any brackets that the clause has opened.
  private mutating func recover(from mistake: SyntaxError, inClauseAt first: Int, until terminator: Terminator)
    throws(SyntaxError)
  {
    guard mistake.cause != .tooDeep, lexer.mistakes.count < Self.mostMistakes else { throw mistake }
    // The lexer has said what is wrong with an invalid token, and one place needs only one message.
    let isRepeat = lexer.mistakes.last.map { $0.isError && $0.range.lowerBound == mistake.range.lowerBound } ?? false
    if token.kind != .invalid, !isRepeat, !swallowedByString { lexer.mistakes.append(mistake) }
    var open = tokens[first..<position].reduce(0) { max(0, $0 + $1.kind.nestingChange) }
    while token.kind != .end, open > 0 || !endsClause(before: terminator) {
      open = max(0, open + token.kind.nestingChange)
      advance()
    }
  }

  /// Whether the end came early because a string was left open.
  private var swallowedByString: Bool { token.kind == .end && previousKind == .invalid }

  @inline(__always) private mutating func joined(
    _ parts: SyntaxList<PredicateSyntax>, by join: (SyntaxList<PredicateSyntax>) -> PredicateSyntax.Kind
  ) throws(SyntaxError) -> PredicateSyntax {
    if let only = parts.only { return only }
    let height = try checked(height: parts.reduce(0) { max($0, $1.height) } + 1)
    return PredicateSyntax(
      join(parts), range: span(from: parts.first?.range.lowerBound ?? 0), height: height, in: &arena)
  }

  /// Each case is a method of its own, since a debug build keeps room for all of them at every level of nesting.
  private mutating func negation() throws(SyntaxError) -> PredicateSyntax {
    switch token.kind {
    case .keyword(.not) where !isUsedAsKey: return try negatedPredicate()
    case .symbol(.openParenthesis) where token.opensPredicate: return try predicateGroup()
    case .keyword(.truepredicate), .keyword(.falsepredicate): return constantPredicate()
    default: return try comparison()
    }
  }

  /// `NOT a == 1`
  private mutating func negatedPredicate() throws(SyntaxError) -> PredicateSyntax {
    let start = token.range.lowerBound
    advance()
    // `NOT (…)` is one level, as it is in the tree.
    let opensGroup = token.opensPredicate
    if !opensGroup { try enter() }
    let inner = try negation()
    if !opensGroup { leave() }
    return PredicateSyntax(
      .not(inner), range: span(from: start), height: try checked(height: inner.height + 1), in: &arena)
  }

  /// `(a == 1 OR b == 2)`
  private mutating func predicateGroup() throws(SyntaxError) -> PredicateSyntax {
    try enter()
    advance()
    let inner = try predicate(until: .parenthesis)
    try close(.closeParenthesis)
    leave()
    return inner
  }

  /// `TRUEPREDICATE`
  private mutating func constantPredicate() -> PredicateSyntax {
    defer { advance() }
    return PredicateSyntax(.constant(token.kind == .keyword(.truepredicate)), range: token.range, in: &arena)
  }

  /// Marks the parentheses that open a predicate, as in `(a > 1) AND …`, and not an expression, as in `(a + 1) > 2`.
  ///
  /// A group is a predicate if it holds what no expression can, other than inside a call.
  private mutating func markPredicateGroups() {
    var open: [(position: Int, isCall: Bool, holdsPredicate: Bool)] = []
    func closeGroup() {
      guard let group = open.popLast(), group.holdsPredicate, !group.isCall else { return }
      lexer.markAsOpeningPredicate(group.position)
      if !open.isEmpty { open[open.count - 1].holdsPredicate = true }
    }
    for position in tokens.indices {
      if open.last?.holdsPredicate == false, showsPredicate(at: position) { open[open.count - 1].holdsPredicate = true }
      switch tokens[position].kind {
      case .symbol(.openParenthesis):
        open.append((position, position > 0 && tokens[position - 1].kind.canBeCalled, false))
      case .symbol(.closeParenthesis): closeGroup()
      default: break
      }
    }
    while !open.isEmpty { closeGroup() }
  }

  /// Whether a token inside parentheses is one that no expression can hold.
  private func showsPredicate(at position: Int) -> Bool {
    let (previous, token) = (tokens[position - 1], tokens[position])
    if token.kind == .symbol(.openParenthesis), previous.kind == .word {
      return FunctionNames.constraints.contains(source[previous.range])
    }
    // Two operands in a row are taken for a comparison with a misspelled operator.
    guard previous.kind.isOperand, token.kind.isOperand else { return token.kind.belongsToPredicate }
    return setOperator(previous) == nil && setOperator(token) == nil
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
