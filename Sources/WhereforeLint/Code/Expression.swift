import Wherefore

/// Some tokens that make one expression, such as an argument of a call or what a literal interpolates.
struct Expression {
  let code: Code
  let tokens: Range<Int>
  /// The token of the file from which its names are looked up.
  let anchor: Int

  /// Takes off parentheses around the whole, and a cast such as `as NSString`.
  init(_ code: Code, _ tokens: Range<Int>, anchor: Int) {
    var tokens = tokens
    while true {
      if code.isSymbol("(", at: tokens.lowerBound), code.closer(of: tokens.lowerBound) == tokens.last {
        tokens = tokens.dropFirst().dropLast()
      } else if tokens.count > 2, code.isWord("as", at: tokens.upperBound - 2),
        code.isWord("String", at: tokens.upperBound - 1)
      {
        tokens = tokens.dropLast(2)
      } else {
        break
      }
    }
    self.code = code
    self.tokens = tokens
    self.anchor = anchor
  }

  /// Where it starts in the file.
  var place: Int { code.tokens.indices.contains(first) ? code.tokens[first].range.lowerBound : code.text.count }

  var first: Int { tokens.lowerBound }

  func part(_ tokens: Range<Int>) -> Expression { Expression(code, tokens, anchor: anchor) }

  /// Whether it starts with these tokens: `starts(with: "String", "(")`.
  func starts(with spellings: String...) -> Bool {
    tokens.count >= spellings.count && zip(tokens, spellings).allSatisfy { $1.withBytes(code.bytes($0).equals) }
  }

  /// The names of `a.b.c`. Nil for anything else.
  var names: [String]? {
    guard !tokens.count.isMultiple(of: 2), code.bytes(first).first?.isDigit == false else { return nil }
    let isChain = tokens.allSatisfy {
      ($0 - first).isMultiple(of: 2) ? code.isWord(at: $0) : code.isSymbol(".", at: $0)
    }
    return isChain ? stride(from: first, to: tokens.upperBound, by: 2).map(code.spelling) : nil
  }

  /// The last name of `f(x).rawValue` or `a?.count`.
  var lastMember: String? {
    tokens.count > 2 && code.isSymbol(".", at: tokens.upperBound - 2) ? code.spelling(tokens.upperBound - 1) : nil
  }

  /// What is between the brackets that open at a token and close at the last.
  func inside(bracketAt index: Int) -> Range<Int>? {
    code.closer(of: index) == tokens.upperBound - 1 ? index + 1..<tokens.upperBound - 1 : nil
  }

  /// The two values of `condition ? first : second`, or of `first ?? second`.
  var alternatives: (first: Expression, second: Expression)? {
    // In Swift, a `?` that touches what stands before it is an optional's.
    func isOperator(_ index: Int) -> Bool {
      code.isSymbol("?", at: index) && (code.language == .objectiveC || !code.touchesPrevious(index))
    }
    var mark: Int?
    var open = 0
    for index in code.outermost(in: tokens) {
      if isOperator(index), !code.isSymbol("?", at: index + 1) {
        mark = mark ?? index
        open += 1
      } else if let mark, code.isSymbol(":", at: index) {
        open -= 1
        if open == 0 { return (part(mark + 1..<index), part(index + 1..<tokens.upperBound)) }
      }
    }
    let fallback = code.outermost(in: tokens.dropLast()).first { isOperator($0) && code.isSymbol("?", at: $0 + 1) }
    return fallback.map { (part(first..<$0), part($0 + 2..<tokens.upperBound)) }
  }

  /// What is joined: by `+` in Swift, and in Objective-C by standing side by side, as literals and macros do.
  var operands: [Expression] {
    guard code.language == .swift else {
      let areAdjacent = tokens.allSatisfy { code.isWord(at: $0) || code.kind($0)?.literal != nil }
      return areAdjacent ? tokens.map { part($0..<$0 + 1) } : [self]
    }
    let signs = code.outermost(in: tokens).filter { code.isSymbol("+", at: $0) }
    return zip([first - 1] + signs, signs + [tokens.upperBound]).map { part($0 + 1..<$1) }
  }
}

extension Declarations {
  /// An expression of the file itself.
  func expression(_ tokens: Range<Int>) -> Expression { Expression(code, tokens, anchor: tokens.lowerBound) }

  /// What `name`, `self.name` or `Type.name` means.
  func declaration(of names: ArraySlice<String>, seenFrom anchor: Int) -> Declaration? {
    guard let name = names.last else { return nil }
    let owner = names.dropLast()
    guard !owner.isEmpty else { return declaration(of: name, seenFrom: anchor) }
    let isOwn = owner.first == "self" || owner.first == "Self"
    return member(name, of: isOwn ? owner.dropFirst() : owner, seenFrom: anchor)
  }

  func declaration(of expression: Expression) -> Declaration? {
    expression.names.flatMap { declaration(of: $0[...], seenFrom: expression.anchor) }
  }

  /// The value of the constant that an expression names.
  func constant(_ name: Expression) -> Expression? {
    guard let found = declaration(of: name), found.isConstant, !found.isCase, !found.value.isEmpty else { return nil }
    return expression(found.value)
  }
}
