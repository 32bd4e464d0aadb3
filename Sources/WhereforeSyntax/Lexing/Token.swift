import WhereforeCore

struct Token {
  enum Kind: Equatable {
    case word(String)
    /// A word after `#`, or digits after a dot: always a key.
    case escapedWord(String)
    case keyword(Keyword)
    case symbol(Symbol)
    /// `@count`, without the `@`.
    case aggregate(String)
    /// `$name`, without the `$`.
    case variable(String)
    indirect case specifier(Specifier)
    indirect case literal(QueryValue)
    /// Text that the lexer has already reported.
    case invalid
    case end
  }

  let kind: Kind
  let range: Range<Int>
}

/// Punctuation. Alternative spellings share a case, and `&&`, `||` and `!` become keywords.
enum Symbol: Equatable {
  case openParenthesis, closeParenthesis, openBrace, closeBrace, openBracket, closeBracket, comma, dot, colon
  case comparison(Comparison.Operator)
  case arithmetic(Function)
}

/// The reserved words.
enum Keyword: String, CaseIterable {
  case and, or, not, all, any, some, none
  case `in`, like, matches, contains, beginswith, endswith, between
  case null, `nil`, `true`, yes, `false`, no
  case object = "self"
  case first, last, size, anykey, subquery, fetch, cast, caseinsensitive, ci
  case truepredicate, falsepredicate
  case conformsToType = "uti-conforms-to"
  case equalsType = "uti-equals"

  private static let longest = 15
  private static let codesByLength = (0...longest).map { length in
    allCases.filter { $0.rawValue.utf8.count == length }.map { (code: $0.rawValue.withBytes(code), keyword: $0) }
  }

  /// Reads a word in any case.
  init?(word: Bytes) {
    guard word.count <= Self.longest else { return nil }
    let code = Self.code(word)
    guard let keyword = Self.codesByLength[word.count].first(where: { $0.code == code })?.keyword else { return nil }
    self = keyword
  }

  init?(word: String) {
    guard let keyword = word.withBytes(Keyword.init(word:)) else { return nil }
    self = keyword
  }

  /// Up to 15 bytes, in lower case.
  private static func code(_ word: Bytes) -> (UInt64, UInt64) {
    word.reduce((0, 1)) { ($0.0 << 8 | $0.1 >> 56, $0.1 << 8 | UInt64($1.isLetter ? $1 | 0x20 : $1)) }
  }
}

/// A `%` conversion, which stands for one argument.
package struct Specifier: Equatable, Sendable {
  package enum Kind: Sendable {
    case value, key, signed, unsigned, floatingPoint, string
  }

  package let kind: Kind
  /// The argument's place, from 0; nil for a value that was interpolated.
  package let index: Int?
  /// Where its `%` is. The range of its expression may start earlier, at a parenthesis.
  let offset: Int
}

extension Token.Kind {
  var comparisonOperator: Comparison.Operator? {
    switch self {
    case .symbol(.comparison(let relation)): relation
    case .keyword(.in): .isIn
    case .keyword(.like): .like
    case .keyword(.matches): .matches
    case .keyword(.contains): .contains
    case .keyword(.beginswith): .beginsWith
    case .keyword(.endswith): .endsWith
    case .keyword(.between): .between
    default: nil
    }
  }

  var quantifier: Comparison.Quantifier? {
    switch self {
    case .keyword(.any), .keyword(.some): .any
    case .keyword(.all): .all
    case .keyword(.none): Comparison.Quantifier.none
    default: nil
    }
  }

  var isConnective: Bool { self == .keyword(.and) || self == .keyword(.or) }

  /// Whether this token alone is an operand.
  var isOperand: Bool {
    switch self {
    case .word, .escapedWord, .aggregate, .variable, .specifier, .literal: true
    default: false
    }
  }

  /// 1 for an opening bracket of any shape, -1 for a closing one.
  var nestingChange: Int {
    switch self {
    case .symbol(.openParenthesis), .symbol(.openBrace), .symbol(.openBracket): 1
    case .symbol(.closeParenthesis), .symbol(.closeBrace), .symbol(.closeBracket): -1
    default: 0
    }
  }
}
