import WhereforeCore

/// One word, sign or constant of a format string: `age >= 18` has three, and then `end`.
///
/// A token holds no reference, so that the parser can look at one as often as it likes. Its text stays in the source.
struct Token {
  /// What a token is, with its value if it has one: `18` is `literal(.integer(18))`.
  enum Kind: Equatable {
    /// A name that is not reserved: `age`, or the `sqrt` of `sqrt(x)`.
    case word
    /// A name that is always a key: `#size` without its `#`, or the `0` of `tags.0`.
    case escapedWord(name: Range<Int>)
    /// A reserved word: `AND`.
    case keyword(Keyword)
    /// A bracket, a separator or an operator: `>=`.
    case symbol(Symbol)
    /// A collection operator: `@count`, without the `@`.
    case aggregate(name: Range<Int>)
    /// A variable: `$name`, without the `$`.
    case variable(name: Range<Int>)
    /// The place of an argument, such as `%@`, by its position in ``Lexer/specifiers``.
    case specifier(Int)
    /// A number or a string: `18` or `'Kim'`.
    case literal(Literal)
    /// Text that the lexer has already reported, such as the unclosed string `'Kim`.
    case invalid
    /// The empty token after the last character, as after the `18` of `age >= 18`.
    case end
  }

  /// The value of a number or a string.
  enum Literal: Equatable {
    /// A whole number: `18`.
    case integer(Int64)
    /// A string that is written as it is, by its place between the quotes: `'Kim'`.
    case string(Range<Int>)
    /// A string with a backslash in it, such as `'a\n'`, by its position in ``Lexer/unescapedStrings``.
    case escapedString(Int)
    /// Any other number: `4.5`.
    case double(Double)
  }

  let kind: Kind
  /// The token's bytes in the format string.
  let range: Range<Int>
  /// Whether this is the parenthesis of `(a > 1) AND …`, and not that of `(a + 1) > 2`. The parser works that out.
  var opensPredicate = false
}

/// Punctuation. Spellings such as `!=` and `<>` share a case, and `&&`, `||` and `!` become keywords.
enum Symbol: Equatable {
  /// The brackets of a group or a call: `(a + b)`.
  case openParenthesis, closeParenthesis
  /// The brackets of a list: `{1, 2}`.
  case openBrace, closeBrace
  /// The brackets of an index or of options: `tags[0]`, `==[c]`.
  case openBracket, closeBracket
  /// What separates items and arguments: `{1, 2}`.
  case comma
  /// What separates the keys of a path: `address.city`.
  case dot
  /// A part of a function's name: `add:to:(1, 2)`.
  case colon
  /// A comparison that is written as a sign: `<=`.
  case comparison(Comparison.Operator)
  /// An operator on numbers or bits: `+` or `<<`.
  case arithmetic(Function)
}

/// The reserved words, which may be written in any case. A key of the same name takes a `#`, as in `#size`.
enum Keyword: String, CaseIterable {
  /// The connectives: `a == 1 AND NOT b == 2`.
  case and, or, not
  /// The quantifiers: `ANY tags == 'red'`.
  case all, any, some, none
  /// The comparisons that are written as words: `name BEGINSWITH 'K'`.
  case `in`, like, matches, contains, beginswith, endswith, between
  /// The constants: `owner == nil`, `isPublic == YES`.
  case null, `nil`, `true`, yes, `false`, no
  /// The object that is being tested: `SELF IN friends`.
  case object = "self"
  /// The named indexes: `tags[FIRST]`.
  case first, last, size
  /// The words that start an expression of their own: `SUBQUERY(items, $i, $i.qty > 1)`.
  case anykey, subquery, fetch, cast
  /// Words that Foundation reserves and the grammar has no use for: `ci == 1` must be `#ci == 1`.
  case caseinsensitive, ci
  /// The predicates that every object or none passes: `TRUEPREDICATE`.
  case truepredicate, falsepredicate
  /// An operator that parses, though no target can run it: `kind UTI-CONFORMS-TO 'public.image'`.
  case conformsToType = "uti-conforms-to"
  /// An operator that parses, though no target can run it: `kind UTI-EQUALS 'public.png'`.
  case equalsType = "uti-equals"

  /// The length of the longest keyword, in bytes.
  private static let longest = 15
  /// Each keyword with its code, in the slot of that code or the next free one. Looking a word up so needs no string.
  private static let slots = {
    var slots = [(code: Code, keyword: Keyword)?](repeating: nil, count: Int(UInt8.max) + 1)
    for keyword in allCases {
      let code = keyword.rawValue.withBytes(Code.init)
      var slot = code.slot
      while slots[Int(slot)] != nil { slot &+= 1 }
      slots[Int(slot)] = (code, keyword)
    }
    return slots
  }()

  /// Reads a word in any case.
  @inline(__always) init?(word: Bytes) {
    guard word.count <= Self.longest else { return nil }
    let code = Code(word)
    var slot = code.slot
    while let entry = Self.slots[Int(slot)] {
      if entry.code == code {
        self = entry.keyword
        return
      }
      slot &+= 1
    }
    return nil
  }

  init?(word: String) {
    guard let keyword = word.withBytes(Keyword.init(word:)) else { return nil }
    self = keyword
  }

  /// A word of up to 15 bytes as two numbers, which hold its bytes in lower case and then its length.
  private struct Code: Equatable {
    private let low: UInt64
    private let high: UInt64

    @inline(__always) init(_ word: Bytes) {
      // Every letter has the bit above the case bit, and the only other character of a keyword, the hyphen, has not.
      func lowercased(_ bytes: UInt64) -> UInt64 { bytes | (bytes & 0x4040_4040_4040_4040) >> 1 }
      let (first, second) = word.shortWords
      low = lowercased(first)
      high = lowercased(second) | UInt64(truncatingIfNeeded: word.count) << 56
    }

    /// A hash. There are far more slots than keywords, so most other words meet an empty one at once.
    var slot: UInt8 { UInt8(truncatingIfNeeded: (low &* 0x9E37_79B9_7F4A_7C15) >> 56) }
  }
}

/// A `%` conversion, which stands for one argument: the `%@` in `name == %@`.
package struct Specifier: Equatable, Sendable {
  /// What the argument must be, going by the conversion's letter: a whole number for `%d`.
  package enum Kind: Sendable {
    /// Any value: `%@`.
    case value
    /// A key path: `%K`.
    case key
    /// A whole number: `%d` or `%ld`.
    case signed
    /// A whole number, 0 or more: `%u` or `%x`.
    case unsigned
    /// Any number: `%f` or `%g`.
    case floatingPoint
    /// A string: `%s`.
    case string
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

  /// Whether this is AND or OR.
  var isConnective: Bool {
    switch self {
    case .keyword(.and), .keyword(.or): true
    default: false
    }
  }

  /// Whether this is a string in quotes.
  var isString: Bool {
    switch self {
    case .literal(.string), .literal(.escapedString): true
    default: false
    }
  }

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
