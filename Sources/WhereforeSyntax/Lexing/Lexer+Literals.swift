import WhereforeCore

// Numbers, strings and specifiers.
extension Lexer {
  /// Reads a number such as `12`, `.5`, `1e3` or `0x1F`.
  mutating func number() -> Token.Kind {
    warnOfUnquotedDate()
    if let radix = prefixedRadix, let digit = peek(2).hexValue, digit < radix { return integer(radix: radix) }
    skip(while: \.isDigit)
    if take(".") { skip(while: \.isDigit) }
    let signs = peek(1) == "+" || peek(1) == "-" ? 1 : 0
    if peek().lowercasedLetter == "e", peek(1 + signs).isDigit {
      offset += 1 + signs
      skip(while: \.isDigit)
    }
    if let whole = wholeNumber { return .literal(.integer(whole)) }
    if let number = Double(text.part(range).text), number.isFinite { return .literal(.double(number)) }
    report(.invalidNumber, "This number is too large.")
    return .invalid
  }

  /// The current token as an integer. Nil if it has more than digits, or too many of them.
  private var wholeNumber: Int64? {
    var whole: Int64 = 0
    for byte in text.part(range) {
      guard byte.isDigit, whole <= .max / 10 else { return nil }
      let (sum, overflows) = (whole * 10).addingReportingOverflow(Int64(byte - UInt8(ascii: "0")))
      guard !overflows else { return nil }
      whole = sum
    }
    return whole
  }

  /// 16, 8 or 2 if the text goes on with `0x`, `0o` or `0b`.
  private var prefixedRadix: Int? {
    guard peek() == "0" else { return nil }
    switch peek(1).lowercasedLetter {
    case "x": return 16
    case "o": return 8
    case "b": return 2
    default: return nil
    }
  }

  private mutating func integer(radix: Int) -> Token.Kind {
    offset += 2
    skip { $0.isDigit || (radix == 16 && $0.hexValue != nil) }
    if let whole = UInt64(text.part(start + 2..<offset).text, radix: radix) {
      return .literal(Int64(exactly: whole).map(Token.Literal.integer) ?? .double(Double(whole)))
    }
    report(.invalidNumber, "This is not a number of at most 64 bits in base \(radix).")
    return .invalid
  }

  /// `2024-06-01` is valid, as 2024 minus 6 minus 1, but is never what was meant.
  private mutating func warnOfUnquotedDate() {
    guard peek(4) == "-" else { return }
    let day = offset..<offset + "YYYY-MM-DD".utf8.count
    guard day.upperBound <= text.count, ISO8601.read(text.part(day)) != nil else { return }
    let message = "This is a subtraction; a date is written date('…')."
    report(.unquotedDate, message, at: day, fix: "date('\(text.part(day).text)')")
  }

  mutating func string() -> Token.Kind {
    let quote = peek()
    offset += 1
    // The value up to the last escape. Most strings have none, and stay where they are in the text.
    var unescaped: String?
    while true {
      let first = offset
      skip { $0 != quote && $0 != "\\" }
      let run = first..<offset
      guard offset < text.count else { return unclosedString(quote: quote) }
      offset += 1
      if text[run.upperBound] == quote {
        warnOfQuotedSpecifier()
        guard let unescaped else { return .literal(.string(run)) }
        unescapedStrings.append(unescaped + text.part(run).text)
        return .literal(.escapedString(unescapedStrings.count - 1))
      }
      if unescaped == nil { unescaped = "" }
      unescaped?.append(text.part(run).text)
      if let scalar = escape() { unescaped?.unicodeScalars.append(scalar) }
    }
  }

  private mutating func unclosedString(quote: UInt8) -> Token.Kind {
    let isEscaped = range.count > 2 && text[offset - 1] == quote
    let reason = isEscaped ? ", since a backslash makes the quote after it part of the string" : ""
    report(.unclosedString, "This string has no closing \(Unicode.Scalar(quote))\(reason).")
    return .invalid
  }

  /// Reads what follows a backslash, such as `n`, `101` or `u00e9`, and gives the character that it stands for.
  private mutating func escape() -> Unicode.Scalar? {
    let backslash = offset - 1
    if peek().lowercasedLetter == "u" { return numberedEscape(digits: 4) }
    if peek().lowercasedLetter == "x" { return numberedEscape(digits: 2) }
    for digits in [3, 2, 1] {
      guard let octal = UTF8Text.number(in: text, at: offset, digits: digits, radix: 8) else { continue }
      offset += digits
      return Unicode.Scalar(octal)
    }
    guard let scalar = takeScalar() else { return nil }
    if let control = Self.controls[scalar] { return control }
    if !["\\", "'", "\""].contains(scalar) {
      let message = "This backslash is dropped; one that a pattern should see is written twice."
      report(.droppedBackslash, message, at: backslash..<offset)
    }
    return scalar
  }

  private static let controls: [Unicode.Scalar: Unicode.Scalar] = [
    "a": "\u{7}", "b": "\u{8}", "f": "\u{C}", "n": "\n", "r": "\r", "t": "\t", "v": "\u{B}",
  ]

  /// Reads `x41` or `u00e9`, or both halves of a surrogate pair.
  private mutating func numberedEscape(digits: Int) -> Unicode.Scalar? {
    let backslash = offset - 1
    offset += 1
    guard let unit = UTF8Text.number(in: text, at: offset, digits: digits) else {
      let message = "This escape needs \(digits) hexadecimal digits; a backslash itself is written twice."
      report(.invalidEscape, message, at: backslash..<offset)
      return nil
    }
    offset += digits
    if peek() == "\\", peek(1).lowercasedLetter == "u", let low = UTF8Text.number(in: text, at: offset + 2, digits: 4),
      let paired = UTF8Text.scalar(high: unit, low: low)
    {
      offset += 6
      return Unicode.Scalar(paired)
    }
    if Unicode.Scalar(unit) == nil {
      report(.invalidEscape, "This is half of a surrogate pair.", at: backslash..<offset)
    }
    return Unicode.Scalar(unit)
  }

  /// Reports the `%@` in `name == '%@'`, which is plain text and takes no argument.
  private mutating func warnOfQuotedSpecifier() {
    let body = start + 1..<offset - 1
    let specifiers = body.lazy.filter { [text] in text[$0] == "%" && (text[$0 + 1] == "@" || text[$0 + 1] == "K") }
    guard let first = specifiers.first else { return }
    if specifiers.contains(where: interpolations.contains) {
      return report(.quotedInterpolation, "An interpolated value is bound as it is, so it takes no quotes.")
    }
    let spelling = text.part(first..<first + 2).text
    let message = "Inside quotes \(spelling) is plain text, and takes no argument."
    report(.quotedSpecifier, message, fix: body.count == 2 ? spelling : nil)
  }

  /// Reads the rest of a string such as `“Kim”`, and reports its quotes.
  mutating func typographicString(closedBy closers: [Unicode.Scalar]) -> Token.Kind {
    let message = "A string takes straight quotes, ' or \", not typographic ones."
    let body = offset
    while offset < text.count {
      let end = offset
      // An apostrophe between two letters is part of the text.
      guard let scalar = takeScalar(), closers.contains(scalar), !(text[end - 1].isLetter && peek().isLetter) else {
        continue
      }
      let value = text.part(body..<end).text
      let quote = closers.contains("'") ? "'" : "\""
      report(.typographicCharacter, message, fix: value.contains(quote) ? nil : quote + value + quote)
      return .literal(.string(body..<end))
    }
    report(.typographicCharacter, message, at: start..<body)
    return .invalid
  }

  /// Reads a specifier such as `%@`, `%2$K` or `%5.2lf`. A width, a precision and a size make no difference.
  mutating func specifier() -> Token.Kind {
    offset += 1
    skip(while: \.isDigit)
    let digits = text.part(start + 1..<offset)
    var position: Int?
    if !digits.isEmpty, take("$") { position = Int(digits.text) ?? 0 }
    skip { $0.isDigit || $0 == "." }
    skip { "hlqLztj".utf8.contains($0) }
    guard let kind = Self.specifierKind(peek()), position != 0 else {
      offset = start + 1
      let remainder = "a remainder is written modulus:by:(a, b)"
      report(.invalidSpecifier, "A specifier such as %@, %K, %d or %f should follow the %; \(remainder).")
      return .invalid
    }
    offset += 1
    var index: Int?
    if !interpolations.contains(start) {
      if position == nil { argumentCount += 1 }
      index = (position ?? argumentCount) - 1
    }
    specifiers.append((Specifier(kind: kind, index: index, offset: start), range))
    return .specifier(specifiers.count - 1)
  }

  private static func specifierKind(_ conversion: UInt8) -> Specifier.Kind? {
    switch conversion {
    case "@": .value
    case "K": .key
    case "d", "D", "i", "c", "C": .signed
    case "u", "U", "x", "X", "o", "O": .unsigned
    case "f", "F", "e", "E", "g", "G", "a", "A": .floatingPoint
    case "s", "S": .string
    default: nil
    }
  }
}
