import Wherefore

extension CodeTokenizer {
  /// C++ allows this many bytes in the tag of a raw string.
  private static let longestRawTag = 16

  /// Interpolations deeper than this are passed over as plain text, which bounds the recursion.
  private static let deepestInterpolation = 16

  /// Reads a string or a regular expression, with any `#`s around it. Nil if none starts here.
  mutating func swiftLiteral(depth: Int) -> CodeToken.Kind? {
    if peek() == "/" { return bareRegex() }
    guard peek() == "#" || peek() == "\"" else { return nil }
    let start = offset
    skip { $0 == "#" }
    let pounds = offset - start
    if peek() == "\"" { return add(swiftString(pounds: pounds, depth: depth)) }
    guard peek() == "/" else { return .symbol(UInt8(ascii: "#")) }
    offset += 1
    let isMultiline = peek().endsLine
    while offset < text.count, isMultiline || !isAtLineEnd {
      if take(UInt8(ascii: "/"), count: 1, pounds: pounds) { break }
      offset += peek() == "\\" ? 2 : 1
    }
    return .other
  }

  /// A slash opens a regular expression where no operand stands before it and no space after it.
  private mutating func bareRegex() -> CodeToken.Kind? {
    guard let last = tokens.last, "(,=:[".unicodeScalars.contains(where: last.isSymbol) else { return nil }
    guard !peek(1).isBlank, peek(1) != ")" else { return nil }
    offset += 1
    while !isAtLineEnd, !take(UInt8(ascii: "/"), count: 1, pounds: 0) { offset += peek() == "\\" ? 2 : 1 }
    return .other
  }

  private mutating func swiftString(pounds: Int, depth: Int) -> StringLiteral {
    // `#"""#` is a string of one quote, so three quotes open a multi-line literal only at the end of a line.
    let afterThree = text[min(offset + 3, text.count)...].first { !$0.isSpaceOrTab }
    let isMultiline = peek(1) == "\"" && peek(2) == "\"" && afterThree?.endsLine == true
    let quotes = isMultiline ? 3 : 1
    offset += quotes
    var literal = StringLiteral(body: offset..<offset, pounds: pounds, isMultiline: isMultiline)
    while offset < text.count, literal.isMultiline || !isAtLineEnd {
      let start = offset
      if take(UInt8(ascii: "\""), count: quotes, pounds: pounds) {
        literal.body = literal.body.lowerBound..<start
        literal.isClosed = true
        break
      }
      let isEscape = take(UInt8(ascii: "\\"), count: 1, pounds: pounds)
      if isEscape, peek() == "(", depth < Self.deepestInterpolation {
        skipInterpolation(depth: depth + 1, crossesLines: literal.isMultiline)
        literal.interpolations.append(start..<min(offset, text.count))
      } else {
        offset += 1
      }
    }
    return literal
  }

  private mutating func skipInterpolation(depth: Int, crossesLines: Bool) {
    var open = 0
    repeat {
      let kind = next(depth: depth)
      if kind == .symbol(UInt8(ascii: "(")) {
        open += 1
      } else if kind == .symbol(UInt8(ascii: ")")) {
        open -= 1
      }
    } while open > 0 && offset < text.count && (crossesLines || !isAtLineEnd)
  }

  /// Takes a delimiter and the `#`s after it, if they are all there.
  private mutating func take(_ byte: UInt8, count: Int, pounds: Int) -> Bool {
    guard peek() == byte else { return false }
    for ahead in 0..<count where peek(ahead) != byte { return false }
    for ahead in count..<count + pounds where peek(ahead) != "#" { return false }
    offset += count + pounds
    return true
  }

  /// Reads a string or a character. Nil if none starts here.
  mutating func objectiveCLiteral() -> CodeToken.Kind? {
    let prefix = peek() == "@" ? 1 : 0
    if peek(prefix) == "R", peek(prefix + 1) == "\"", let literal = rawString(from: offset + prefix + 2) {
      return add(literal)
    }
    let quote = peek(prefix)
    guard quote == "\"" || quote == "'" else { return nil }
    // C++ separates digits with the same mark that quotes a character.
    if quote == "'", prefix == 0, let last = tokens.last, last.range.upperBound == offset,
      text[last.range.lowerBound].isDigit
    {
      return nil
    }
    offset += prefix + 1
    let start = offset
    while !isAtLineEnd, peek() != quote {
      if peek() == "\\" {
        let escapesCRLF = peek(1) == "\r" && peek(2) == "\n"
        offset += escapesCRLF ? 2 : 1
      }
      offset += 1
    }
    let literal = StringLiteral(body: start..<min(offset, text.count), isClosed: peek() == quote)
    if literal.isClosed { offset += 1 }
    return quote == "'" ? .other : add(literal)
  }

  /// Reads C++'s `R"tag(…)tag"`, whose tag starts at `start`.
  private mutating func rawString(from start: Int) -> StringLiteral? {
    guard let parenthesis = text[start...].prefix(Self.longestRawTag + 1).firstIndex(of: UInt8(ascii: "(")) else {
      return nil
    }
    let closer = [UInt8(ascii: ")")] + text[start..<parenthesis] + [UInt8(ascii: "\"")]
    let length = closer.withUnsafeBufferPointer(text.part(parenthesis + 1..<text.count).offset)
    let end = length.map { parenthesis + 1 + $0 } ?? text.count
    offset = end + closer.count
    return StringLiteral(body: parenthesis + 1..<end, pounds: nil, isClosed: length != nil)
  }

  private mutating func add(_ literal: StringLiteral) -> CodeToken.Kind {
    literals.append(literal)
    return .string(literals.count - 1)
  }
}
