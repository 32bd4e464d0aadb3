import WhereforeCore

// What to say when the next token cannot continue the predicate.
extension Parser {
  /// The operators of SQL and other languages, each with its spelling here.
  private static let foreignOperators = [
    "STARTSWITH": "BEGINSWITH", "STARTS WITH": "BEGINSWITH", "BEGINS WITH": "BEGINSWITH", "ENDS WITH": "ENDSWITH",
    "IS NULL": "== nil", "IS NIL": "== nil", "IS NOT NULL": "!= nil", "IS NOT NIL": "!= nil", "IS TRUE": "== YES",
    "IS FALSE": "== NO", "EQUALS": "==", "EQ": "==", "NE": "!=", "GT": ">", "LT": "<", "! =": "!=",
  ]
  private static let wordOperators = ["BEGINSWITH", "ENDSWITH", "CONTAINS", "MATCHES", "BETWEEN", "LIKE"]

  /// The next token, as a message names it.
  private var spelling: String { token.kind == .end ? "the end" : source[token.range].quoted }

  /// Whether the reserved word here is followed by what follows a key, as `all` is in `all == 1`.
  var isUsedAsKey: Bool {
    guard text.dropFirst(token.range.lowerBound).first?.isLetter == true else { return false }
    if case .symbol(.comparison) = peek().kind { return true }
    if peek().kind == .symbol(.dot) { return true }
    // In `ANY matches CONTAINS 1` it is the second word that is meant as a key.
    return peek().kind.comparisonOperator != nil && peek(2).kind.comparisonOperator == nil
  }

  /// Reports a reserved word that stands where a key would, and gives it as that key. Throws for anything else.
  mutating func reservedWordAsKey() throws(SyntaxError) -> Bytes {
    guard case .keyword(let keyword) = token.kind, source.bytes[token.range.lowerBound].isLetter else {
      throw missingValue()
    }
    let followsDot = previousKind == .symbol(.dot)
    let startsClause = position == 0 || previousKind.isConnective || previousKind.nestingChange > 0
    let isLikelyKey = [.first, .last, .size, .cast, .fetch, .subquery, .ci, .caseinsensitive].contains(keyword)
    let standsAsKey = isUsedAsKey && (startsClause || !token.kind.isConnective)
    guard followsDot || isLikelyKey || standsAsKey else { throw missingValue() }
    let word = source[token.range]
    let message = "\(word.uppercased()) is a reserved word; as a key it is written #\(word)."
    lexer.mistakes.append(
      SyntaxError(.reservedWord, message, at: token.range, fix: [Edit(insert: "#", at: token.range.lowerBound)]))
    return text.part(token.range)
  }

  /// The error for a place that needs a key or a value, as the end of `age >` does.
  func missingValue() -> SyntaxError {
    if case .symbol(.comparison) = token.kind, case .symbol(.comparison) = previousKind {
      let fix = [Edit(previousEnd..<token.range.lowerBound, "")]
      return SyntaxError(.expectedValue, "An operator is written with no space inside it.", at: token.range, fix: fix)
    }
    if token.kind.quantifier != nil, previousKind.comparisonOperator != nil {
      return SyntaxError(
        .misplacedQuantifier, "A quantifier goes first, and ranges over the left side.", at: token.range)
    }
    var advice = ""
    if token.kind == .symbol(.arithmetic(.math(.multiply))) {
      advice = "; wildcards go inside the string or the argument"
    } else if token.kind.comparisonOperator != nil, previousKind.isConnective {
      advice = "; each comparison needs its own left side"
    }
    let wanted = previousKind == .symbol(.dot) ? "A key" : "A key or a value"
    return SyntaxError(.expectedValue, "\(wanted) should come before \(spelling)\(advice).", at: token.range)
  }

  /// The error for an expression that no operator follows, as in `isPublic AND …` or `name IS NULL`.
  func missingOperator(after left: ExpressionSyntax) -> SyntaxError {
    for length in [3, 2, 1] where position + length < tokens.count {
      let range = token.range.lowerBound..<peek(length - 1).range.upperBound
      let phrase = tokens[position..<position + length].map { source[$0.range].uppercased() }.joined(separator: " ")
      guard let replacement = Self.foreignOperators[phrase] else { continue }
      return SyntaxError(
        .foreignSyntax, "\(phrase) is written \(replacement).", at: token.range, fix: [Edit(range, replacement)])
    }
    if token.kind.quantifier != nil {
      let fix = [
        Edit(insert: source[token.range] + " ", at: left.range.lowerBound),
        Edit(previousEnd..<token.range.upperBound, ""),
      ]
      return SyntaxError(.misplacedQuantifier, "A quantifier goes before the collection.", at: token.range, fix: fix)
    }
    if token.kind == .word, let meant = Spelling.nearest(to: source[token.range], among: Self.wordOperators) {
      let message = "There is no operator \(spelling). Did you mean \(meant)?"
      // A prefix, as in ILIKE or UNLIKE, is no slip but another meaning.
      let isSlip = !source[token.range].uppercased().hasSuffix(meant)
      return SyntaxError(.expectedOperator, message, at: token.range, fix: isSlip ? [Edit(token.range, meant)] : [])
    }
    let endsClause = token.kind == .end || token.kind.isConnective
    let advice =
      switch left.kind {
      case .subquery: "a SUBQUERY is a collection, so test it with .@count > 0"
      case .operation(.bits(.shiftLeft), _), .operation(.bits(.shiftRight), _):
        "<< and >> shift bits, while < and > compare"
      case .specifier: "an argument is one value, never a predicate"
      case .key where endsClause, .path where endsClause: "a Boolean key is tested with == YES"
      case .literal, .variable, .object, .key, .path, .list, .operation, .call, .predicate, .unsupported:
        "an operator such as ==, IN or CONTAINS makes a comparison"
      }
    return SyntaxError(.expectedOperator, "An operator should come before \(spelling); \(advice).", at: token.range)
  }

  /// The error for text after a complete clause, such as the `< 9` of `1 < age < 9`.
  func trailingText() -> SyntaxError {
    if token.kind.comparisonOperator != nil {
      let message = "Comparisons do not chain; join them with AND, or use BETWEEN."
      return SyntaxError(.chainedComparison, message, at: token.range)
    }
    if token.kind.nestingChange < 0 {
      return SyntaxError(.unexpectedToken, "Nothing is open for \(spelling) to close.", at: token.range)
    }
    let previous = tokens[position - 1]
    if previous.kind.isString, previous.range.upperBound == token.range.lowerBound {
      let quote = previous.range.upperBound - 1
      let isDoubled = source.bytes[token.range.lowerBound] == source.bytes[quote]
      let message = "The string ends before this; a quote inside it is written with a backslash."
      return SyntaxError(
        .unexpectedToken, message, at: token.range, fix: [Edit(quote..<quote + (isDoubled ? 1 : 0), "\\")])
    }
    if ["ORDER", "SORT", "LIMIT", "GROUP"].contains(source[token.range].uppercased()),
      peek().kind.comparisonOperator == nil
    {
      return SyntaxError(
        .foreignSyntax, "A predicate holds only a condition; order and limit are given beside it.", at: token.range)
    }
    let advice = previous.kind.isOperand && token.kind.isOperand ? "; text with spaces in it needs quotes" : ""
    return SyntaxError(.unexpectedToken, "AND or OR should come before \(spelling)\(advice).", at: token.range)
  }

  /// Reads a closing bracket, or throws if something else comes next.
  mutating func close(_ closer: Symbol) throws(SyntaxError) {
    guard !take(.symbol(closer)) else { return }
    let bracket =
      switch closer {
      case .closeParenthesis: "')'"
      case .closeBrace: "'}'"
      default: "']'"
      }
    let wanted = closer == .closeBrace && token.kind != .end ? "A ',' or \(bracket)" : "A \(bracket)"
    throw SyntaxError(.unclosedBracket, "\(wanted) should come before \(spelling).", at: token.range)
  }

  /// Recognizes SQL's `BETWEEN 1 AND 9`, and moves past it.
  mutating func sqlBetween(lowerBound: ExpressionSyntax) -> SyntaxError? {
    if case .list = lowerBound.kind { return nil }
    let length = peek().kind == .symbol(.arithmetic(.math(.subtract))) ? 2 : 1
    let after = peek(length + 1).kind
    guard token.kind == .keyword(.and), peek(length).kind.isOperand,
      after == .end || after.isConnective || after == .symbol(.closeParenthesis)
    else { return nil }
    let fix = [
      Edit(insert: "{", at: lowerBound.range.lowerBound), Edit(previousEnd..<token.range.upperBound, ","),
      Edit(insert: "}", at: peek(length).range.upperBound),
    ]
    let place = token.range
    position += length + 1
    return SyntaxError(.foreignSyntax, "BETWEEN takes its bounds as a list, as in {1, 9}.", at: place, fix: fix)
  }

  /// Warns of `name IN ('Kim')`. In SQL that is a list of one string, but here it looks inside the string.
  mutating func warnIfMeantAsList(_ operand: ExpressionSyntax) {
    guard case .literal(.string) = operand.kind else { return }
    let start = operand.range.lowerBound
    let end = operand.range.upperBound
    let message = "IN looks inside this string; a list is written in braces, as in {'a'}."
    let fix = [Edit(start..<start + 1, "{"), Edit(end - 1..<end, "}")]
    lexer.mistakes.append(SyntaxError(.parenthesizedString, message, at: operand.range, fix: fix))
  }

  func tooDeep() -> SyntaxError {
    SyntaxError(.tooDeep, limits.tooDeep(at: .unknown).diagnostics[0].message, at: token.range)
  }

  func unknownFunction(_ name: String) -> SyntaxError {
    let hint = Spelling.hint(for: name, among: FunctionNames.all)
    return SyntaxError(.unknownFunction, "There is no function \(name.quoted).\(hint)", at: token.range)
  }
}
