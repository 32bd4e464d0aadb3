/// A piece of a PCRE2 pattern: enough structure to respell a pattern without changing what it matches.
package struct RegexToken: Hashable, Sendable {
  package enum Kind: Hashable, Sendable {
    /// A character that stands for itself, however it was written.
    case literal(Unicode.Scalar)
    /// A backslash and a letter or digit, with any argument: `\d`, `\p{Lu}`, `\1`.
    case escape(Unicode.Scalar)
    /// One of `. ^ $ | )`, or the `-` of a range.
    case symbol(Unicode.Scalar)
    /// `(` with what makes it special: `(?:`, `(?<=`, `(?i)`, `(*UCP)`.
    case group
    /// `*`, `+`, `?` or `{m,n}`, with any `?` or `+` after it.
    case quantifier
    /// `[` or `[^`, with any empty quotation around the `^`.
    case classStart
    case classEnd
    /// `[:alpha:]`, inside a class.
    case posixClass
    /// `[[:<:]]` or `[[:>:]]`, which only look like classes.
    case wordEdge(isStart: Bool)
    /// `\Q`, `\E`, a comment, or white space in extended mode.
    case ignored
  }

  package let kind: Kind
  package let text: String
  package let isInClass: Bool
  var isCaseless = false

  var startsInvertedClass: Bool { kind == .classStart && text.utf8.contains(UInt8(ascii: "^")) }
}

/// Splits a pattern into tokens whose texts join up to it. It accepts anything; PCRE2 judges what is valid.
struct RegexTokenizer {
  let scalars: [Unicode.Scalar]
  var offset = 0
  var isQuoting = false
  private var isInClass = false
  /// The options in force in each open group.
  private var modes: [RegexOptions]
  private var lastKind: RegexToken.Kind?

  init(_ pattern: String, options: RegexOptions) {
    scalars = Array(pattern.unicodeScalars)
    modes = [options]
  }

  static func tokens(of pattern: String, options: RegexOptions) -> [RegexToken] {
    var tokenizer = Self(pattern, options: options)
    var tokens: [RegexToken] = []
    while let token = tokenizer.nextToken() { tokens.append(token) }
    if tokenizer.isQuoting { tokens.append(RegexToken(kind: .ignored, text: "\\E", isInClass: false)) }
    return tokens
  }

  var mode: RegexOptions { modes.last ?? [] }

  /// Nil at the end of the pattern.
  mutating func nextToken() -> RegexToken? {
    guard offset < scalars.count else { return nil }
    let start = offset
    let wasInClass = isInClass
    let kind = next()
    lastKind = kind
    return RegexToken(
      kind: kind, text: text(from: start), isInClass: wasInClass, isCaseless: mode.contains(.caseInsensitive))
  }

  private mutating func next() -> RegexToken.Kind {
    if take("\\E") {
      isQuoting = false
      return .ignored
    }
    let scalar = scalars[offset]
    offset += 1
    if isQuoting { return .literal(scalar) }
    if scalar == "\\" { return escape() }
    if isInClass { return classMember(scalar) }
    return skipFreeSpace(startingWith: scalar) ? .ignored : syntax(scalar)
  }

  /// Whether a scalar that was just taken is white space or starts a comment, in extended mode. A comment is taken too.
  mutating func skipFreeSpace(startingWith scalar: Unicode.Scalar) -> Bool {
    guard mode.contains(.extended), scalar == "#" || scalar.properties.isPatternWhitespace else { return false }
    if scalar == "#" { skip(through: "\n") }
    return true
  }

  private mutating func syntax(_ scalar: Unicode.Scalar) -> RegexToken.Kind {
    switch scalar {
    case "[":
      for edge in "<>".unicodeScalars where take("[:\(edge):]]") { return .wordEdge(isStart: edge == "<") }
      isInClass = true
      skipEmptyQuotes()
      if take("^") { skipEmptyQuotes() }
      return .classStart
    case "(":
      return group()
    case ")":
      if modes.count > 1 { modes.removeLast() }
      return .symbol(scalar)
    case ".", "^", "$", "|":
      return .symbol(scalar)
    case "*", "+", "?", "{":
      guard scalar != "{" || takeBounds() else { return .literal(scalar) }
      _ = take("?") || take("+")
      return .quantifier
    default:
      return .literal(scalar)
    }
  }

  /// PCRE2 looks past these for the `^` or the `]` that starts a class.
  private mutating func skipEmptyQuotes() {
    while take(#"\E"#) || take(#"\Q\E"#) {}
  }

  private mutating func classMember(_ scalar: Unicode.Scalar) -> RegexToken.Kind {
    let isFirst = lastKind == .classStart
    if scalar == "]", !isFirst {
      isInClass = false
      return .classEnd
    }
    let start = offset
    if scalar == "[", take(":") {
      skip { $0.properties.isAlphabetic || $0 == "^" }
      if take(":]") { return .posixClass }
      offset = start
    }
    return scalar == "-" && !isFirst && !sees("]") ? .symbol(scalar) : .literal(scalar)
  }

  private mutating func group() -> RegexToken.Kind {
    let start = offset
    var mode = mode
    if take("?#") {
      skip(through: ")")
      return .ignored
    } else if take("*") {
      skip { $0 != ")" && $0 != ":" }
      _ = take(")") || take(":")
    } else if take("?") {
      skip { "imnsxJU-^".unicodeScalars.contains($0) }
      var turnsOn = true
      for letter in scalars[start..<offset] {
        if letter == "^" { mode = [] } else if letter == "-" { turnsOn = false }
        let option = RegexOptions(letters: String(letter)) ?? []
        mode = turnsOn ? mode.union(option) : mode.subtracting(option)
      }
      _ = [")", ":", "=", "!", "<=", "<!", ">", "|"].contains { take($0) }
    }
    if offset > start, scalars[offset - 1] == ")" { modes.removeLast() }
    modes.append(mode)
    return .group
  }

  private mutating func escape() -> RegexToken.Kind {
    guard offset < scalars.count else { return .escape("\\") }
    let scalar = scalars[offset]
    offset += 1
    guard scalar.isASCII, UInt8(scalar.value).isLetter || UInt8(scalar.value).isDigit else { return .literal(scalar) }
    switch scalar {
    case "Q":
      isQuoting = true
      return .ignored
    case "n": return .literal("\n")
    case "r": return .literal("\r")
    case "t": return .literal("\t")
    case "x": return hexadecimal().map(RegexToken.Kind.literal) ?? .escape(scalar)
    case "p", "P", "c": if scalar != "c", take("{") { skip(through: "}") } else { skip(atMost: 1) { _ in true } }
    case "g", "k", "o": if take("{") { skip(through: "}") }
    case "0"..."9": skip { ("0"..."9").contains($0) }
    default: break
    }
    return .escape(scalar)
  }

  private mutating func hexadecimal() -> Unicode.Scalar? {
    let isBraced = take("{")
    let start = offset
    skip(atMost: isBraced ? 8 : 2, while: \.properties.isASCIIHexDigit)
    let value = UInt32(text(from: start), radix: 16)
    return !isBraced || take("}") ? value.flatMap(Unicode.Scalar.init) : nil
  }

  /// Takes the rest of `{m}`, `{m,}`, `{m,n}` or, as PCRE2 does from 10.43, `{,n}` and any of them with spaces.
  private mutating func takeBounds() -> Bool {
    let start = offset
    skip { ("0"..."9").contains($0) || $0 == "," || $0 == " " }
    let bounds = text(from: start).parts(separatedBy: ",").map(\.trimmed).filter { !$0.isEmpty }
    let commas = text(from: start).utf8.count { $0 == "," }
    if commas <= 1, !bounds.isEmpty, bounds.allSatisfy({ !$0.contains(" ") }), take("}") { return true }
    offset = start
    return false
  }

  func text(from start: Int) -> String { String(String.UnicodeScalarView(scalars[start..<offset])) }

  func sees(_ text: String) -> Bool { scalars[offset...].starts(with: text.unicodeScalars) }

  mutating func take(_ text: String) -> Bool {
    guard sees(text) else { return false }
    offset += text.utf8.count
    return true
  }

  mutating func skip(atMost limit: Int = .max, while predicate: (Unicode.Scalar) -> Bool) {
    offset += scalars[offset...].prefix(limit).prefix(while: predicate).count
  }

  mutating func skip(through last: Unicode.Scalar) {
    offset = scalars[offset...].firstIndex(of: last).map { $0 + 1 } ?? scalars.count
  }
}
