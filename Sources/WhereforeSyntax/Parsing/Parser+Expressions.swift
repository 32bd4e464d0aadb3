import WhereforeCore

extension Function {
  /// How tightly an operator binds, and how it is written; nil for a function that is not one.
  var infix: (precedence: Int, symbol: String)? {
    switch self {
    case .collection(.union): (0, "UNION")
    case .collection(.intersection): (0, "INTERSECT")
    case .collection(.difference): (0, "MINUS")
    case .bits(.bitwiseOr): (1, "|")
    case .bits(.bitwiseXor): (2, "^")
    case .bits(.bitwiseAnd): (3, "&")
    case .bits(.shiftLeft): (4, "<<")
    case .bits(.shiftRight): (4, ">>")
    case .math(.add): (5, "+")
    case .math(.subtract): (5, "-")
    case .math(.multiply): (6, "*")
    case .math(.divide): (6, "/")
    case .math(.power): (7, "**")
    case .math, .bits, .aggregate, .text, .geo, .collection, .accessor, .element, .lastElement, .dateSince2001, .number:
      nil
    }
  }
}

// Expressions, such as `items[0].price * 2`.
extension Parser {
  /// The most tokens in the name of a call. `add:to:` has four.
  private static let longestCallName = 16

  mutating func expression() throws(SyntaxError) -> ExpressionSyntax {
    let first = try unary()
    switch token.kind {
    case .symbol(.arithmetic), .word: return try operations(after: first)
    default: return first
    }
  }

  /// Reads operators and their operands with a stack of its own, so that only brackets recurse.
  @inline(never) private mutating func operations(after first: ExpressionSyntax) throws(SyntaxError) -> ExpressionSyntax
  {
    var right = first
    var pending: [(left: ExpressionSyntax, function: Function)] = []
    while let function = infixOperator {
      try reduce(&pending, into: &right, before: function)
      pending.append((right, function))
      _ = try checked(height: pending.count)
      advance()
      right = try unary()
    }
    try reduce(&pending, into: &right, before: nil)
    return right
  }

  /// The operator that the next token is. `UNION` and its kin are not reserved, so a key may have such a name.
  private var infixOperator: Function? {
    switch token.kind {
    case .symbol(.arithmetic(let function)): function
    case .word where peek().kind != .symbol(.colon): setOperator(token)
    default: nil
    }
  }

  /// The function that a word such as `UNION` stands for, if it is between two operands.
  func setOperator(_ token: Token) -> Function? {
    guard token.kind == .word else { return nil }
    let spelling = source[token.range].uppercased()
    return CollectionFunction.allCases.lazy.map(Function.collection).first { $0.infix?.symbol == spelling }
  }

  /// Applies the pending operators that bind at least as tightly as `next`: the `*` in `a * b + c`, on meeting the `+`.
  private mutating func reduce(
    _ pending: inout [(left: ExpressionSyntax, function: Function)], into right: inout ExpressionSyntax,
    before next: Function?
  ) throws(SyntaxError) {
    // `**` binds most tightly, and groups to the right.
    if next == .math(.power) { return }
    let precedence = next?.infix?.precedence ?? 0
    while let (left, function) = pending.last, (function.infix?.precedence ?? 0) >= precedence {
      pending.removeLast()
      let operands = arena.store([left, right])
      right = try node(.operation(function, operands), over: operands, from: left.range.lowerBound)
    }
  }

  private mutating func node(
    _ kind: ExpressionSyntax.Kind, over children: SyntaxList<ExpressionSyntax>, from start: Int
  )
    throws(SyntaxError)
    -> ExpressionSyntax
  {
    let height = try checked(height: children.reduce(0) { max($0, $1.height) } + 1)
    return ExpressionSyntax(kind, range: span(from: start), height: height, in: &arena)
  }

  private mutating func unary() throws(SyntaxError) -> ExpressionSyntax {
    let firstSign = position
    // The last token is `end`, so this stops.
    while case .symbol(.arithmetic(.math(.subtract))) = token.kind { position += 1 }
    let signs = firstSign..<position
    var operand = try primary()
    if startsStep { operand = try steps(after: operand) }
    if !signs.isEmpty { operand = try applying(signs, to: operand) }
    return operand
  }

  /// `- -x`, given the positions of its minus signs. A sign before a number becomes part of the number.
  private mutating func applying(_ signs: Range<Int>, to operand: ExpressionSyntax) throws(SyntaxError)
    -> ExpressionSyntax
  {
    var operand = operand
    for sign in signs.reversed() {
      let start = tokens[sign].range.lowerBound
      if case .literal(let literal) = operand.kind, let negative = literal.negated {
        operand = ExpressionSyntax(.literal(negative), range: span(from: start), in: &arena)
      } else {
        let operands = arena.store(CollectionOfOne(operand))
        operand = try node(.operation(.math(.negate), operands), over: operands, from: start)
      }
    }
    return operand
  }

  @inline(__always) private mutating func primary() throws(SyntaxError) -> ExpressionSyntax {
    switch token.kind {
    case .symbol(.openParenthesis): return try parenthesized()
    case .symbol(.openBrace), .symbol(.openBracket): return try list()
    case .keyword(.subquery) where peek().kind == .symbol(.openParenthesis): return try subquery()
    default:
      guard mayStartCall, let length = callNameLength else { return try atom() }
      return try call(nameLength: length)
    }
  }

  /// Reads an expression of one token, such as `18`, `%@` or `age`.
  @inline(__always) private mutating func atom() throws(SyntaxError) -> ExpressionSyntax {
    let kind: ExpressionSyntax.Kind =
      switch token.kind {
      case .literal(let literal): .literal(syntax(of: literal))
      case .specifier(let position): .specifier(lexer.specifiers[position].specifier)
      case .variable(let name): .variable(text.part(name))
      case .word: .key(text.part(token.range))
      case .escapedWord(let name): .key(text.part(name))
      case .aggregate(let name): .path(nil, arena.store(CollectionOfOne(.aggregate(text.part(name), token.range))))
      case .keyword(.true), .keyword(.yes): .literal(.bool(true))
      case .keyword(.false), .keyword(.no): .literal(.bool(false))
      case .keyword(.null), .keyword(.nil): .literal(.null)
      case .keyword(.object): .object
      case .keyword(.anykey): .unsupported(Bytes(literal: "ANYKEY"))
      default: .key(try reservedWordAsKey())
      }
    defer { advance() }
    return ExpressionSyntax(kind, range: token.range, in: &arena)
  }

  private mutating func syntax(of literal: Token.Literal) -> LiteralSyntax {
    switch literal {
    case .integer(let number): .integer(number)
    case .double(let number): .double(number)
    case .string(let place): .string(text.part(place))
    case .escapedString(let position): .string(arena.store(text: lexer.unescapedStrings[position]))
    }
  }

  private mutating func parenthesized() throws(SyntaxError) -> ExpressionSyntax {
    let open = position
    advance()
    guard token.kind != .symbol(.closeParenthesis) else { throw missingValue() }
    let items = try items(closedBy: .closeParenthesis)
    guard let only = items.only else { return try foreignList(items, openedAt: open) }
    return ExpressionSyntax(
      only.kind, range: span(from: tokens[open].range.lowerBound), height: only.height, in: &arena)
  }

  private mutating func list() throws(SyntaxError) -> ExpressionSyntax {
    let open = position
    advance()
    guard tokens[open].kind == .symbol(.openBrace) else {
      return try foreignList(try items(closedBy: .closeBracket), openedAt: open)
    }
    let items = try items(closedBy: .closeBrace)
    return try node(.list(items), over: items, from: tokens[open].range.lowerBound)
  }

  /// Reports the list `(1, 2)` or `[1, 2]`, which has just been closed, and gives it as `{1, 2}`.
  private mutating func foreignList(_ items: SyntaxList<ExpressionSyntax>, openedAt open: Int) throws(SyntaxError)
    -> ExpressionSyntax
  {
    let opener = tokens[open]
    let closer = tokens[position - 1]
    var place = opener
    // In parentheses, all is well up to the first comma.
    if opener.kind == .symbol(.openParenthesis) {
      let firstItemEnd = items.first?.range.upperBound ?? 0
      place = tokens[open..<position].first { $0.range.lowerBound >= firstItemEnd } ?? opener
    }
    let fix = [Edit(opener.range, "{"), Edit(closer.range, "}")]
    lexer.mistakes.append(
      SyntaxError(.foreignSyntax, "A list is written in braces, as in {1, 2}.", at: place.range, fix: fix))
    return try node(.list(items), over: items, from: opener.range.lowerBound)
  }

  /// Reads expressions between commas, and the bracket after them. The item at index `predicateAt` is a predicate.
  private mutating func items(closedBy closer: Symbol, predicateAt: Int? = nil) throws(SyntaxError)
    -> SyntaxList<ExpressionSyntax>
  {
    try enter()
    var items = ArenaList<ExpressionSyntax>()
    while token.kind != .symbol(closer) || !items.elements.isEmpty {
      let item = items.elements.count == predicateAt ? try predicateArgument() : try expression()
      items.append(item, in: &arena)
      guard take(.symbol(.comma)) else { break }
    }
    try close(closer)
    leave()
    return items.elements
  }

  private mutating func predicateArgument() throws(SyntaxError) -> ExpressionSyntax {
    try enter()
    let predicate = try predicate(until: .comma)
    leave()
    return ExpressionSyntax(.predicate(predicate), range: predicate.range, height: predicate.height, in: &arena)
  }

  private mutating func subquery() throws(SyntaxError) -> ExpressionSyntax {
    let start = token.range.lowerBound
    position += 2
    let parts = try items(closedBy: .closeParenthesis, predicateAt: 2)
    guard parts.count == 3, case .variable(let name) = parts[1].kind, case .predicate(let body) = parts[2].kind else {
      let place = parts.count > 1 ? parts[1].range : tokens[position - 1].range
      throw SyntaxError(.unexpectedToken, "A SUBQUERY is written SUBQUERY(collection, $x, predicate).", at: place)
    }
    return try node(.subquery(parts[0], variable: name, body), over: parts, from: start)
  }

  /// Whether a `(` or a `:` follows the next token, as it does the first of a call. Most tokens need no closer look.
  @inline(__always) private var mayStartCall: Bool {
    switch peek().kind {
    case .symbol(.openParenthesis), .symbol(.colon): true
    default: false
    }
  }

  /// The number of tokens in `name`, `name:` or `add:to:`, if a parenthesis follows them.
  private var callNameLength: Int? {
    guard token.kind == .word || token.kind == .keyword(.cast) || token.kind == .keyword(.fetch) else { return nil }
    var length = 1
    while length < Self.longestCallName {
      // Names and colons take turns.
      let fits = length.isMultiple(of: 2) ? peek(length).kind == .word : peek(length).kind == .symbol(.colon)
      guard fits else { break }
      length += 1
    }
    return peek(length).kind == .symbol(.openParenthesis) ? length : nil
  }

  private mutating func call(nameLength: Int) throws(SyntaxError) -> ExpressionSyntax {
    let words = tokens[position..<position + nameLength]
    let start = token.range.lowerBound
    let spelling = words.map { source[$0.range] }.joined()
    let name = FunctionNames.canonical(spelling)
    guard FunctionNames.isKnown(name) || spelling.contains(":") else { throw unknownFunction(name) }
    position += nameLength + 1
    let arguments = try items(closedBy: .closeParenthesis, predicateAt: FunctionNames.predicatePositions[name])
    return try node(.call(name: arena.store(text: name), arguments), over: arguments, from: start)
  }

  @inline(__always) private var startsStep: Bool {
    switch token.kind {
    case .symbol(.dot), .symbol(.openBracket): true
    default: false
    }
  }

  private mutating func steps(after base: ExpressionSyntax) throws(SyntaxError) -> ExpressionSyntax {
    var steps = ArenaList<StepSyntax>()
    var height = base.height
    while startsStep {
      let step = token.kind == .symbol(.dot) ? try member() : try index()
      if case .index(let index) = step { height = max(height, index.height) }
      if !step.isKey { height = try checked(height: height + 1) }
      steps.append(step, in: &arena)
    }
    return ExpressionSyntax(
      .path(base, steps.elements), range: span(from: base.range.lowerBound), height: height, in: &arena)
  }

  /// Reads a dot and the step after it, such as `.city` or `.@count`.
  private mutating func member() throws(SyntaxError) -> StepSyntax {
    advance()
    let step = try stepAfterDot()
    advance()
    return step
  }

  private mutating func stepAfterDot() throws(SyntaxError) -> StepSyntax {
    switch token.kind {
    case .word:
      let name = text.part(token.range)
      return Accessor(rawValue: name.text).map(StepSyntax.accessor) ?? .key(name)
    case .escapedWord(let place):
      let name = text.part(place)
      // Foundation prints `.self` as `.#self`.
      return ["self", "SELF"].contains(name.text) ? .accessor(.itself) : .key(name)
    case .aggregate(let name): return .aggregate(text.part(name), token.range)
    case .specifier(let position) where lexer.specifiers[position].specifier.canBeStep:
      return .specifier(lexer.specifiers[position].specifier, token.range)
    case .keyword(.object): return .accessor(.itself)
    default: return .key(try reservedWordAsKey())
    }
  }

  /// Reads `FIRST`, `LAST` or `SIZE`, if that is the next token.
  private mutating func namedIndex() -> StepSyntax? {
    let range = token.range
    if take(.keyword(.first)) { return .index(ExpressionSyntax(.literal(.integer(0)), range: range, in: &arena)) }
    if take(.keyword(.last)) { return .last }
    if take(.keyword(.size)) { return .aggregate(Bytes(literal: "count"), range) }
    return nil
  }

  /// Reads a step in brackets, such as `[0]` or `[LAST]`.
  private mutating func index() throws(SyntaxError) -> StepSyntax {
    advance()
    try enter()
    let step = if let named = namedIndex() { named } else { StepSyntax.index(try expression()) }
    leave()
    try close(.closeBracket)
    return step
  }
}

extension Specifier {
  /// Whether this can follow a dot: `%K`, or a `%@` that is not an interpolated value.
  fileprivate var canBeStep: Bool { kind == .key || (kind == .value && index != nil) }
}
