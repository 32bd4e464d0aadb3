import WhereforeCore

/// Splits a format string into tokens: `age >= 18` is a word, a comparison and a literal.
///
/// Where the meaning is plain, a mistake is reported and still yields the right token, as `≥` does for `>=`.
struct Lexer {
  /// After this many mistakes, only a first error is still kept.
  private static let mostMistakes = 200
  /// The tokens that there is room for at first. As many as this fit in the stack memory of a temporary arena.
  private static let fewestTokens = 20

  let text: Bytes
  /// The offsets of the specifiers that stand for interpolated values.
  let interpolations: Set<Int>
  /// The offset of the next byte to read.
  var offset = 0
  /// The offset at which the current token starts.
  var start = 0
  var mistakes: [SyntaxError] = []
  /// How many specifiers without a position, such as `%@` but not `%1$@`, have been read.
  var argumentCount = 0
  /// Whether any token is an opening parenthesis.
  private(set) var hasParenthesis = false
  private var read: ArenaList<Token>
  /// Every specifier outside quotes, in order.
  var specifiers: [(specifier: Specifier, range: Range<Int>)] = []
  /// The values of the strings that have a backslash in them, in order.
  var unescapedStrings: [String] = []

  /// Reads all the tokens of a text that is valid UTF-8. The last is `end`.
  init(reading text: Bytes, interpolations: Set<Int>, in arena: inout Arena) {
    self.text = text
    self.interpolations = interpolations
    read = ArenaList(capacity: max(Self.fewestTokens, text.count / 8), in: &arena)
    repeat {
      skip { $0.isASCIIWhitespace }
      start = offset
      if let kind = next() { read.append(Token(kind: kind, range: range), in: &arena) }
    } while start < text.count
  }

  /// The tokens so far. They are in the arena.
  var tokens: UnsafeBufferPointer<Token> { read.elements }

  /// Sets ``Token/opensPredicate`` for the token at a position.
  mutating func markAsOpeningPredicate(_ position: Int) {
    UnsafeMutableBufferPointer(mutating: tokens)[position].opensPredicate = true
  }

  /// The bytes of the current token so far.
  var range: Range<Int> { start..<offset }

  /// The next byte, or one further ahead. It is zero past the end.
  func peek(_ ahead: Int = 0) -> UInt8 { offset &+ ahead < text.count ? text[offset &+ ahead] : 0 }

  @inline(__always) mutating func skip(while predicate: (UInt8) -> Bool) {
    let text = text
    var end = offset
    while end < text.count, predicate(text[end]) { end &+= 1 }
    offset = end
  }

  mutating func take(_ character: Unicode.Scalar) -> Bool {
    guard peek() == character else { return false }
    offset += 1
    return true
  }

  mutating func takeScalar() -> Unicode.Scalar? {
    guard offset < text.count else { return nil }
    let first = offset
    offset += 1
    skip(while: \.isContinuation)
    return text.part(first..<offset).text.unicodeScalars.first
  }

  mutating func report(_ cause: DiagnosticCode, _ message: String, at place: Range<Int>? = nil, fix: String? = nil) {
    if mistakes.count >= Self.mostMistakes {
      guard cause.severity == .error, !mistakes.contains(where: \.isError) else { return }
    }
    let place = place ?? range
    let edits = fix.map { [Edit(place, $0)] } ?? []
    mistakes.append(SyntaxError(cause, message, at: place, fix: edits))
  }

  /// Reads one token. Nil for text that is passed over, such as a no-break space.
  @inline(__always) private mutating func next() -> Token.Kind? {
    guard offset < text.count else { return .end }
    let byte = peek()
    if byte.isLetter || byte == "_" { return word() }
    if byte.isDigit, isAttached(to: .symbol(.dot)) { return .escapedWord(name: identifier()) }
    if byte.isDigit || (byte == "." && peek(1).isDigit && !continuesPath) { return number() }
    switch byte {
    case "'", "\"": return string()
    case "%": return specifier()
    case "#", "$", "@": return prefixedWord()
    default: return symbol() ?? otherCharacter()
    }
  }

  /// Whether the last token is of a kind, and no space follows it.
  private func isAttached(to kind: Token.Kind) -> Bool {
    tokens.last?.range.upperBound == offset && tokens.last?.kind == kind
  }

  /// Whether a dot here is a step of a path, as in `tags.0`, and not the start of a number.
  private var continuesPath: Bool {
    guard let last = tokens.last, last.range.upperBound == offset else { return false }
    if case .literal = last.kind { return last.kind.isString }
    if last.kind == .symbol(.closeBracket) { return !closesOptions }
    if case .keyword(let keyword) = last.kind { return Self.valueWords.contains(keyword) }
    return last.kind.isOperand || last.kind.nestingChange < 0
  }

  private static let valueWords: [Keyword] = [.object, .true, .yes, .false, .no, .null, .nil]

  /// Whether the last four tokens are an operator and its options, as in `==[c]`.
  private var closesOptions: Bool { tokens.count >= 4 && tokens[tokens.count - 4].kind.comparisonOperator != nil }

  /// Reads a name, and gives its place.
  @inline(__always) private mutating func identifier() -> Range<Int> {
    let first = offset
    repeat { offset = text.endOfWord(from: offset) } while !Unicode.ASCII.isASCII(peek()) && takeLetterBeyondASCII()
    return first..<offset
  }

  /// Reads a character such as `é`, if it can continue a name.
  @inline(never) private mutating func takeLetterBeyondASCII() -> Bool {
    let end = offset
    if takeScalar()?.properties.isXIDContinue == true { return true }
    offset = end
    return false
  }

  @inline(__always) private mutating func word() -> Token.Kind {
    let word = identifier()
    if peek() == "-", let keyword = hyphenatedKeyword() { return .keyword(keyword) }
    return Keyword(word: text.part(word)).map(Token.Kind.keyword) ?? .word
  }

  /// Reads the rest of `UTI-EQUALS` or `UTI-CONFORMS-TO`, if the current token starts one.
  @inline(never) private mutating func hyphenatedKeyword() -> Keyword? {
    for keyword in [Keyword.conformsToType, .equalsType] {
      let end = min(start + keyword.rawValue.utf8.count, text.count)
      guard Keyword(word: text.part(start..<end)) == keyword else { continue }
      offset = end
      return keyword
    }
    return nil
  }

  /// Reads `#key`, `$variable` or `@count`.
  private mutating func prefixedWord() -> Token.Kind? {
    let prefix = peek()
    offset += 1
    if prefix == "@", peek() == "\"" {
      report(.foreignSyntax, "A string in a format has no @ in front of it.", fix: "")
      return nil
    }
    let name = peek().isDigit ? offset..<offset : identifier()
    guard !name.isEmpty else {
      report(.unexpectedCharacter, "A name must follow \(text.part(range).text.quoted).")
      return .invalid
    }
    switch prefix {
    case "#": return .escapedWord(name: name)
    case "$": return .variable(name: name)
    default: return .aggregate(name: name)
    }
  }

  private mutating func symbol() -> Token.Kind? {
    let byte = peek()
    offset += 1
    switch byte {
    case "(":
      hasParenthesis = true
      return .symbol(.openParenthesis)
    case ")": return .symbol(.closeParenthesis)
    case "{": return .symbol(.openBrace)
    case "}": return .symbol(.closeBrace)
    case "[": return .symbol(.openBracket)
    case "]": return .symbol(.closeBracket)
    case ",": return .symbol(.comma)
    case ".": return .symbol(.dot)
    case ":": return .symbol(.colon)
    case "+": return .symbol(.arithmetic(.math(.add)))
    case "-": return .symbol(.arithmetic(.math(.subtract)))
    case "/": return .symbol(.arithmetic(.math(.divide)))
    case "^": return .symbol(.arithmetic(.bits(.bitwiseXor)))
    case "*": return .symbol(.arithmetic(take("*") ? .math(.power) : .math(.multiply)))
    case "&": return take("&") ? .keyword(.and) : .symbol(.arithmetic(.bits(.bitwiseAnd)))
    case "|": return take("|") ? .keyword(.or) : .symbol(.arithmetic(.bits(.bitwiseOr)))
    case "!": return take("=") ? equality(.notEqual, spelled: "!=") : .keyword(.not)
    case "=":
      if take("<") { return ordered(.lessOrEqual) }
      if take(">") { return ordered(.greaterOrEqual) }
      return equality(.equal, spelled: "==")
    case "<":
      if take("<") { return .symbol(.arithmetic(.bits(.shiftLeft))) }
      if take(">") { return .symbol(.comparison(.notEqual)) }
      return ordered(take("=") ? .lessOrEqual : .less)
    case ">":
      if take(">") { return .symbol(.arithmetic(.bits(.shiftRight))) }
      return ordered(take("=") ? .greaterOrEqual : .greater)
    default:
      offset = start
      return nil
    }
  }

  private func ordered(_ inequality: Inequality) -> Token.Kind { .symbol(.comparison(.ordered(inequality))) }

  /// Reads the rest of `==` or `!=`, and reports JavaScript's `===` and `!==`.
  private mutating func equality(_ relation: Comparison.Operator, spelled spelling: String) -> Token.Kind {
    skip { $0 == "=" }
    if range.count > 2 {
      report(.foreignSyntax, "This operator is written \(spelling).", at: start + 2..<offset, fix: "")
    }
    return .symbol(.comparison(relation))
  }

  /// Reads a character that starts no ASCII token: a Unicode space or letter, or a mistake such as `≤` or `;`.
  @inline(never) private mutating func otherCharacter() -> Token.Kind? {
    guard let scalar = takeScalar() else { return .end }
    let isByteOrderMark = scalar == "\u{FEFF}" && start == 0
    if scalar.properties.isWhitespace || isByteOrderMark { return nil }
    if scalar.properties.isXIDStart {
      offset = start
      return word()
    }
    if let (spelling, kind) = Self.lookalikes[scalar] {
      report(.typographicCharacter, "The sign \(scalar) is written \(spelling).", fix: spelling)
      return kind
    }
    switch scalar {
    case "“", "”", "„": return typographicString(closedBy: ["“", "”", "\""])
    case "‘", "’", "‚": return typographicString(closedBy: ["‘", "’", "'"])
    case "`": return backquotedKey()
    case ";" where text[offset...].allSatisfy({ $0 <= UInt8(ascii: " ") }):
      report(.foreignSyntax, "A predicate does not end with a semicolon.", fix: "")
      return nil
    case "?": report(.foreignSyntax, "An argument is written %@, not ?.")
    default:
      let code = "U+" + scalar.value.padded(to: 4, radix: 16)
      report(.unexpectedCharacter, "The character \(String(scalar).quoted) (\(code)) has no meaning outside a string.")
    }
    return .invalid
  }

  /// The typographic signs that are taken for operators, each with its right spelling.
  private static let lookalikes: [Unicode.Scalar: (String, Token.Kind)] = [
    "≤": ("<=", .symbol(.comparison(.ordered(.lessOrEqual)))),
    "≥": (">=", .symbol(.comparison(.ordered(.greaterOrEqual)))),
    "≠": ("!=", .symbol(.comparison(.notEqual))),
    "×": ("*", .symbol(.arithmetic(.math(.multiply)))),
    "−": ("-", .symbol(.arithmetic(.math(.subtract)))),
    "–": ("-", .symbol(.arithmetic(.math(.subtract)))),
  ]

  private mutating func backquotedKey() -> Token.Kind {
    let place = identifier()
    let name = text.part(place).text
    let isClosed = !name.isEmpty && take("`")
    let spelling = Keyword(word: name) == nil ? name : "#" + name
    let message = "A key is written without back quotes, and a reserved word as #word."
    report(.foreignSyntax, message, fix: isClosed ? spelling : nil)
    return isClosed ? .escapedWord(name: place) : .invalid
  }
}

extension UInt8 {
  /// Whether this is a space, a tab, a line feed, a vertical tab, a form feed or a carriage return.
  fileprivate var isASCIIWhitespace: Bool { self == " " || (self >= UInt8(ascii: "\t") && self <= UInt8(ascii: "\r")) }

  /// An ASCII letter in lower case: `x` for both `x` and `X`. No other byte gives a letter.
  var lowercasedLetter: UInt8 {
    let caseBit = UInt8(ascii: "a") - UInt8(ascii: "A")
    return self | caseBit
  }
}
