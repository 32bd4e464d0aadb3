// MATCHES, whose patterns are written for ICU, as a PCRE2 search.
extension RegexPattern {
  /// Under `[d]`, a range that reaches past ASCII can add hundreds of letters to its class.
  private static let mostFoldedRanges = 200

  /// The search that does what MATCHES does: the whole string, Unicode classes, `.` across lines and ICU's `\uXXXX`.
  package init(wholeMatch pattern: String, options: TextOptions, at origin: Origin) throws(QueryError) {
    let tokens = Self.readingUnicodeEscapes(RegexTokenizer.tokens(of: pattern, options: []))
    guard !Self.breaksOutOfItsGroup(tokens) else {
      throw QueryError(.invalidRegex, "The pattern closes a parenthesis that it did not open.", at: origin)
    }
    let dropsDiacritics = options.contains(.diacriticInsensitive)
    var body = try Self.spelling(of: tokens, droppingDiacritics: dropsDiacritics, at: origin)
    // A comment runs to the end of its line, and would take the anchor with it.
    if let last = tokens.last, last.kind == .ignored, last.text.utf8.first == UInt8(ascii: "#") { body += "\n" }
    let needsClasses = tokens.contains(where: \.dependsOnUnicodeClasses)
    let anchored = RegexPattern(
      (needsClasses ? "(*UCP)" : "") + "\\A(?:" + body + ")\\z",
      options: options.contains(.caseInsensitive) ? [.caseInsensitive, .dotMatchesNewline] : .dotMatchesNewline)
    self = anchored.settled
    self.dropsDiacritics = dropsDiacritics
  }

  private static func breaksOutOfItsGroup(_ tokens: [RegexToken]) -> Bool {
    var depth = 0
    return tokens.contains { token in
      if token.kind == .group, !token.text.hasSuffix(")") { depth += 1 }
      if token.kind == .symbol(")") { depth -= 1 }
      return depth < 0
    }
  }

  private static func spelling(of tokens: [RegexToken], droppingDiacritics: Bool, at origin: Origin)
    throws(QueryError) -> String
  {
    var (rest, text, foldedRanges) = (tokens[...], "", 0)
    var followsSet = false
    while let token = rest.popFirst() {
      if let low = token.literal, rest.first?.kind == .symbol("-"), let high = rest.dropFirst().first?.literal {
        text += token.text + rest.prefix(2).map(\.text).joined()
        (rest, followsSet) = (rest.dropFirst(2), true)
        guard droppingDiacritics, low <= high, !high.isASCII else { continue }
        foldedRanges += 1
        guard foldedRanges <= mostFoldedRanges else {
          let message = "Under [d], a pattern can have at most \(mostFoldedRanges) ranges that reach past ASCII."
          throw QueryError(.regexLimit, message, at: origin)
        }
        text += TextOptions.bases(outside: low.value...high.value).map(escaped).joined()
        continue
      }
      if token.kind == .symbol("-"), rest.first?.text == "-", followsSet || rest.dropFirst().first?.isSet == true {
        let message = "A class cannot subtract with --; put a look-ahead before it, as in (?!\\d)\\w."
        throw QueryError(.invalidRegex, message, at: origin)
      }
      // ICU reads the `-` of `[\w-.]` as itself, where PCRE2 refuses it.
      let isPlainHyphen = token.kind == .symbol("-") && (followsSet || rest.first?.isSet == true)
      text += isPlainHyphen ? "\\-" : droppingDiacritics ? token.withoutDiacritics : token.text
      followsSet = token.isSet
    }
    return text
  }

  fileprivate static func escaped(_ scalar: UInt32) -> String { "\\x{\(scalar.padded(to: 1, radix: 16))}" }

  /// Turns each `\uXXXX`, or a surrogate pair of them, into the `\x{…}` that PCRE2 reads.
  private static func readingUnicodeEscapes(_ tokens: [RegexToken]) -> [RegexToken] {
    func unit(_ token: RegexToken?) -> UInt32? {
      guard let token, token.kind == .escape("u"), token.text.utf8.count == 6 else { return nil }
      return UInt32(token.text.dropFirst(2), radix: 16)
    }
    var read: [RegexToken] = []
    for token in tokens {
      let paired = unit(read.last).flatMap { high in unit(token).flatMap { UTF8Text.scalar(high: high, low: $0) } }
      guard let scalar = (paired ?? unit(token)).flatMap(Unicode.Scalar.init) else {
        read.append(token)
        continue
      }
      if paired != nil { read.removeLast() }
      read.append(RegexToken(kind: .literal(scalar), text: escaped(scalar.value), isInClass: token.isInClass))
    }
    return read
  }
}

extension RegexToken {
  fileprivate var literal: Unicode.Scalar? { if case .literal(let scalar) = kind { scalar } else { nil } }

  fileprivate var dependsOnUnicodeClasses: Bool {
    if case .wordEdge = kind { true } else { kind == .posixClass || isEscape(among: "dDsSwWbB") }
  }

  /// Whether this stands for many characters, and so cannot be the end of a range.
  fileprivate var isSet: Bool { kind == .posixClass || isEscape(among: "dDsSwWhHvVpP") }

  /// A mark stays in a class, where it matches nothing, since the class could otherwise be left empty.
  fileprivate var withoutDiacritics: String {
    guard let scalar = literal, !scalar.isASCII else { return text }
    guard let base = TextOptions.diacriticInsensitive.fold(scalar.value) else { return isInClass ? text : "" }
    return text.utf8.first == 0x5C ? RegexPattern.escaped(base) : Unicode.Scalar(base).map(String.init) ?? ""
  }

  private func isEscape(among letters: String) -> Bool {
    if case .escape(let letter) = kind { letters.unicodeScalars.contains(letter) } else { false }
  }
}
