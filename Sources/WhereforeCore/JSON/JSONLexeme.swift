/// The meaning of JSON's numbers and escapes: `1e3` is 1000, and `\u00e9` is é.
package enum JSONLexeme {
  /// The length of the escape at `offset`, or nil if it is not one.
  package static func escapeLength(in text: Bytes, at offset: Int) -> Int? {
    guard offset + 1 < text.count else { return nil }
    if text[offset + 1] == "u" { return UTF8Text.number(in: text, at: offset + 2, digits: 4) == nil ? nil : 6 }
    return character(escapedAs: text[offset + 1]) == nil ? nil : 2
  }

  /// The text of a string whose escapes are valid. Half a surrogate pair becomes U+FFFD, as it does in a database.
  package static func unescape(_ text: Bytes, in arena: inout Arena) -> (text: Bytes, isLossy: Bool) {
    let output = arena.allocate(UInt8.self, count: text.count)
    var read = 0
    var written = 0
    var isLossy = false
    while read < text.count {
      if text[read] != "\\" {
        let length = copyPlainText(of: text, from: read, to: output, at: written)
        read &+= length
        written &+= length
      } else if text[read &+ 1] != "u" {
        output[written] = character(escapedAs: text[read &+ 1]) ?? text[read &+ 1]
        read &+= 2
        written &+= 1
      } else {
        var scalar = unit(in: text, at: read)
        read &+= 6
        if Unicode.Scalar(scalar) == nil {
          let isFollowed = read &+ 6 <= text.count && text[read] == "\\" && text[read &+ 1] == "u"
          let paired = isFollowed ? UTF8Text.scalar(high: scalar, low: unit(in: text, at: read)) : nil
          isLossy = isLossy || paired == nil
          scalar = paired ?? scalar
          read &+= paired == nil ? 0 : 6
        }
        UTF8Text.write(scalar, to: output, at: &written)
      }
    }
    return (Bytes(rebasing: output[..<written]), isLossy)
  }

  /// Copies one byte that is no backslash, or up to eight, and gives how many.
  @inline(__always) private static func copyPlainText(
    of text: Bytes, from read: Int, to output: UnsafeMutableBufferPointer<UInt8>, at written: Int
  ) -> Int {
    guard read &+ 8 <= text.count else {
      output[written] = text[read]
      return 1
    }
    let word = text.word(at: read)
    UnsafeMutableRawBufferPointer(output).storeBytes(of: word.littleEndian, toByteOffset: written, as: UInt64.self)
    // A backslash becomes a zero, and the first zero is the first byte to borrow in the subtraction.
    let ones: UInt64 = 0x0101_0101_0101_0101
    let differences = word ^ (ones &* UInt64(UInt8(ascii: "\\")))
    let backslashes = (differences &- ones) & ~differences & (ones << 7)
    return backslashes == 0 ? 8 : backslashes.trailingZeroBitCount >> 3
  }

  /// The number in the valid `\u00e9` at `offset`.
  @inline(__always) private static func unit(in text: Bytes, at offset: Int) -> UInt32 {
    let digits = UInt32(
      bigEndian: UnsafeRawBufferPointer(text).loadUnaligned(fromByteOffset: offset &+ 2, as: UInt32.self))
    // Only a letter has bit 6, and its low half is nine short of its value.
    let values = (digits & 0x0F0F_0F0F) &+ 9 &* ((digits >> 6) & 0x0101_0101)
    let pairs = (values | values >> 4) & 0x00FF_00FF
    return (pairs | pairs >> 8) & 0xFFFF
  }

  /// The value of the valid number that `text` starts with, and its length. Whole numbers keep 64 bits.
  package static func number(_ text: Bytes) -> (value: Cell, length: Int) {
    let isNegative = text[0] == "-"
    var offset = isNegative ? 1 : 0
    var digits = 0
    var mantissa: Int64 = 0
    func takeDigits() {
      while offset < text.count, text[offset].isDigit {
        mantissa = mantissa &* 10 &+ Int64(text[offset] &- UInt8(ascii: "0"))
        digits &+= 1
        offset &+= 1
      }
    }
    takeDigits()
    let wholeDigits = digits
    if offset < text.count, text[offset] == "." {
      offset += 1
      takeDigits()
    }
    let lowercaseBit: UInt8 = 0x20
    let hasExponent = offset < text.count && (text[offset] | lowercaseBit) == "e"
    // Any 18 digits fit in 64 bits, and any 15 in a double.
    if !hasExponent, digits == wholeDigits, digits <= 18 {
      return (.integer(isNegative ? -mantissa : mantissa), offset)
    }
    guard hasExponent || digits > 15 else {
      // Both numbers are exact as doubles, so their quotient is correctly rounded.
      let scale = (wholeDigits..<digits).reduce(1.0) { scale, _ in scale * 10 }
      return (.double(Double(isNegative ? -mantissa : mantissa) / scale), offset)
    }
    if hasExponent {
      offset += text[offset + 1].isDigit ? 1 : 2
      takeDigits()
    }
    let spelling = text.part(0..<offset).text
    if let whole = Int64(spelling) { return (.integer(whole), offset) }
    return (.double(Double(spelling) ?? .infinity), offset)
  }

  private static func character(escapedAs letter: UInt8) -> UInt8? {
    switch letter {
    case "\"", "\\", "/": letter
    case "b": UInt8(ascii: "\u{8}")  // Backspace
    case "f": UInt8(ascii: "\u{C}")  // Form feed
    case "n": UInt8(ascii: "\n")
    case "r": UInt8(ascii: "\r")
    case "t": UInt8(ascii: "\t")
    default: nil
    }
  }
}
