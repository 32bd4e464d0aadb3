import WhereforeCore

// Comparisons, such as `ANY tags ==[c] 'red'`, and the calls that stand in place of one.
extension Parser {
  mutating func comparison() throws(SyntaxError) -> PredicateSyntax {
    let start = token.range.lowerBound
    var quantifier = token.kind.quantifier
    if quantifier != nil, isUsedAsKey { quantifier = nil }
    if quantifier != nil { advance() }
    let left = try expression()
    guard let relation = token.kind.comparisonOperator else {
      return try withoutOperator(after: left, isQuantified: quantifier != nil, from: start)
    }
    return try comparison(of: left, by: relation, quantifier: quantifier, from: start)
  }

  /// Reads a comparison from its operator on.
  private mutating func comparison(
    of left: ExpressionSyntax, by relation: Comparison.Operator, quantifier: Comparison.Quantifier?, from start: Int
  ) throws(SyntaxError) -> PredicateSyntax {
    advance()
    let options = token.kind == .symbol(.openBracket) ? try options() : []
    let isInParentheses = token.kind == .symbol(.openParenthesis)
    let right = try expression()
    if case .isIn = relation, isInParentheses { warnIfMeantAsList(right) }
    if case .between = relation, let mistake = sqlBetween(lowerBound: right) { throw mistake }
    let height = max(left.height, right.height)
    let comparison = ComparisonSyntax(
      left: left, right: right, quantifier: quantifier, relation: relation, options: options)
    return PredicateSyntax(.comparison(comparison), range: span(from: start), height: height, in: &arena)
  }

  /// Reads on after an expression that no operator follows: `near(…)`, `a UTI-EQUALS b`, or the mistake `a NOT IN b`.
  private mutating func withoutOperator(
    after left: ExpressionSyntax, isQuantified: Bool, from start: Int
  ) throws(SyntaxError) -> PredicateSyntax {
    if case .call(let name, let arguments) = left.kind, FunctionNames.constraints.contains(name.text), !isQuantified {
      return PredicateSyntax(.constraint(name: name, arguments), range: left.range, height: left.height, in: &arena)
    }
    let operatorToken = token
    if token.kind == .keyword(.not), let relation = peek().kind.comparisonOperator {
      let gap = token.range.lowerBound..<peek().range.lowerBound
      advance()
      let whole = try comparison(of: left, by: relation, quantifier: nil, from: start)
      let fix = [
        Edit(insert: "NOT (", at: start), Edit(gap, gap.lowerBound == left.range.upperBound ? " " : ""),
        Edit(insert: ")", at: whole.range.upperBound),
      ]
      let message = "NOT goes in front of the whole comparison."
      // After a quantifier the NOT could belong to the elements or to the whole.
      lexer.mistakes.append(SyntaxError(.misplacedNot, message, at: operatorToken.range, fix: isQuantified ? [] : fix))
      return whole
    }
    let isSelector = if case .word = token.kind { peek().kind == .symbol(.colon) } else { false }
    let isFoundationOnly =
      [.keyword(.conformsToType), .keyword(.equalsType)].contains(token.kind)
      || source[token.range].uppercased() == "TOKENMATCHES"
    guard isSelector || isFoundationOnly else { throw missingOperator(after: left) }
    advance()
    if isSelector { advance() }
    _ = try options()
    _ = try expression()
    let form = isSelector ? "A selector as an operator" : source[operatorToken.range].uppercased()
    return PredicateSyntax(.unsupported(arena.store(text: form)), range: operatorToken.range, in: &arena)
  }

  /// Reads the `[cd]` after an operator, and gives its letters. There are none if there are no options.
  private mutating func options() throws(SyntaxError) -> OptionLetters {
    // The five tokens of `[c,d]`, and then an operand. Without the operand they would be a list.
    if token.kind == .symbol(.openBracket), peek(2).kind == .symbol(.comma), peek(4).kind == .symbol(.closeBracket),
      peek(5).kind.isOperand
    {
      let comma = Edit(peek().range.upperBound..<peek(3).range.lowerBound, "")
      let message = "Options have no comma between them, as in [cd]."
      lexer.mistakes.append(SyntaxError(.invalidOption, message, at: peek(2).range, fix: [comma]))
      for _ in 0..<5 { advance() }
      return []
    }
    guard token.kind == .symbol(.openBracket), peek().kind == .word, peek(2).kind != .symbol(.comma) else { return [] }
    advance()
    guard let letters = OptionLetters(text.part(token.range)) else {
      throw SyntaxError(
        .invalidOption, "The options are c, d and n, as in [cd]; a list is written in braces.", at: token.range)
    }
    advance()
    try close(.closeBracket)
    guard token.kind == .symbol(.openBracket), case .word = peek().kind else { return letters }
    let seam = tokens[position - 1].range.lowerBound..<token.range.upperBound
    throw SyntaxError(
      .invalidOption, "Options go in one pair of brackets, as in [cd].", at: token.range, fix: [Edit(seam, "")])
  }
}
