import Wherefore

// Reading a string literal.
extension EmbeddedText {
  /// What a literal stands for. `interpolate` gives the text for each `\(…)`.
  /// Nil if the literal is one that no compiler would take.
  init?(
    _ literal: StringLiteral, in file: Bytes, language: Language,
    interpolate: (_ expression: Range<Int>, _ place: Int) -> EmbeddedText
  ) {
    guard literal.isClosed, let (body, indentation) = file.contents(of: literal) else { return nil }
    self.init()
    var offset = body.lowerBound
    var pending = literal.interpolations[...]
    while offset < body.upperBound {
      let start = offset
      // If an escape starts here, this is the offset after its backslash and its `#`s.
      let marker = start + 1 + (literal.pounds ?? 0)
      if let range = pending.first, range.lowerBound == start {
        append(interpolate(marker + 1..<max(marker + 1, range.upperBound - 1), start))
        offset = pending.removeFirst().upperBound
      } else if file[start] == "\\", literal.pounds != nil, marker < literal.body.upperBound,
        file[start + 1..<marker].allSatisfy({ $0 == "#" })
      {
        guard let next = escape(at: marker, from: start, in: file, language: language, indentation: indentation) else {
          return nil
        }
        offset = next
      } else if file[start].endsLine {
        append("\n".utf8, from: start)
        offset = file.pastLineBreak(at: start, indentation: indentation)
      } else {
        append(CollectionOfOne(file[start]), from: start)
        offset += 1
      }
    }
    end = body.upperBound
  }

  /// The byte that a backslash and a letter stand for: a line feed for `n`, and a quote for `"`.
  private static func unescaped(_ letter: UInt8) -> UInt8 {
    switch letter {
    case "a": UInt8(ascii: "\u{07}")
    case "b": UInt8(ascii: "\u{08}")
    case "e": UInt8(ascii: "\u{1B}")
    case "f": UInt8(ascii: "\u{0C}")
    case "n": UInt8(ascii: "\n")
    case "r": UInt8(ascii: "\r")
    case "t": UInt8(ascii: "\t")
    case "v": UInt8(ascii: "\u{0B}")
    default: letter
    }
  }

  /// Adds what the escape whose letter is at `marker` stands for, and gives the offset after it.
  private mutating func escape(at marker: Int, from start: Int, in file: Bytes, language: Language, indentation: Int)
    -> Int?
  {
    let letter = file[marker]
    // A backslash at the end of a line joins the next line to it.
    if let lineBreak = file[marker...].firstIndex(where: { !$0.isSpaceOrTab }), file[lineBreak].endsLine {
      return file.pastLineBreak(at: lineBreak, indentation: indentation)
    }
    // Where the digits start, how many there may be, and their base.
    let number: (start: Int, most: Int, radix: Int)? =
      switch (language, letter) {
      case (.swift, "u"): (marker + 2, 8, 16)
      case (_, "u"): (marker + 1, 4, 16)
      case (_, "U"): (marker + 1, 8, 16)
      case (_, "x"): (marker + 1, 2, 16)
      case _ where letter.isDigit: (marker, language == .swift ? 1 : 3, 8)
      default: nil
      }
    guard let number else {
      append(CollectionOfOne(Self.unescaped(letter)), from: start)
      return marker + 1
    }
    let candidates = file[min(number.start, file.count)...].prefix(number.most)
    let digits = candidates.prefix { ($0.hexValue ?? .max) < number.radix }
    guard let value = UInt32(String(decoding: digits, as: UTF8.self), radix: number.radix) else { return nil }
    if letter == "u" || letter == "U" {
      guard let scalar = Unicode.Scalar(value) else { return nil }
      append(String(scalar).utf8, from: start)
    } else {
      append(CollectionOfOne(UInt8(truncatingIfNeeded: value)), from: start)
    }
    let hasClosingBrace = language == .swift && letter == "u"
    return hasClosingBrace ? digits.endIndex + 1 : digits.endIndex
  }
}

extension UnsafeBufferPointer<UInt8> {
  /// Where a literal's text is, and how much indentation each line loses. A multi-line literal's text leaves out the
  /// lines of its quotes, and is nil if it has no line break.
  fileprivate func contents(of literal: StringLiteral) -> (range: Range<Int>, indentation: Int)? {
    let body = literal.body
    guard literal.isMultiline else { return (body, 0) }
    guard let firstBreak = self[body].firstIndex(where: \.endsLine),
      let lastBreak = self[body].lastIndex(where: \.endsLine)
    else { return nil }
    let indentation = body.upperBound - lastBreak - 1
    let start = pastLineBreak(at: firstBreak, indentation: indentation)
    let endsInCRLF = self[lastBreak] == "\n" && self[lastBreak - 1] == "\r"
    let end = endsInCRLF ? lastBreak - 1 : lastBreak
    return (start..<Swift.max(start, end), indentation)
  }

  /// Where the text goes on after a line break and the indentation that a multi-line literal strips.
  fileprivate func pastLineBreak(at offset: Int, indentation: Int) -> Int {
    let isCRLF = self[offset] == "\r" && offset + 1 < count && self[offset + 1] == "\n"
    let next = offset + (isCRLF ? 2 : 1)
    return self[next...].prefix(indentation).prefix { $0.isSpaceOrTab }.endIndex
  }
}
