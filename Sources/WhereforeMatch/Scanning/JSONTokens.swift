import WhereforeCore

/// JSON's `true`, `false` and `null`, each with its last four letters as one little-endian word.
enum JSONKeyword {
  @inline(__always) static var trueLength: Int { 4 }
  @inline(__always) static var falseLength: Int { 5 }
  @inline(__always) static var nullLength: Int { 4 }

  @inline(__always) static var `true`: UInt32 { word("t", "r", "u", "e") }
  @inline(__always) static var endOfFalse: UInt32 { word("a", "l", "s", "e") }
  @inline(__always) static var null: UInt32 { word("n", "u", "l", "l") }

  @inline(__always) private static func word(
    _ first: Unicode.Scalar, _ second: Unicode.Scalar, _ third: Unicode.Scalar, _ fourth: Unicode.Scalar
  ) -> UInt32 {
    let low: UInt32 = first.value | second.value << 8
    let high: UInt32 = third.value | fourth.value << 8
    return low | high << 16
  }
}

// Tokens in padded text.
extension UnsafePointer<UInt8> {
  /// The end of the number that starts here, or else the place where a digit is missing.
  @inline(__always) var passingNumber: (end: Self, isWhole: Bool) {
    // The search for the end does not wait to learn whether the first byte is a sign or a digit.
    var end = (self + 1).endOfDigits
    let digits = self + (self[0] == "-" ? 1 : 0)
    guard _fastPath(digits[0].isDigit) else { return (digits, false) }
    // A zero stands alone. This is one test, since many numbers start with a zero and few have a digit after it.
    if _slowPath(digits.firstTwoBytes & 0xF0FF == 0x3030) { return (digits + 1, true) }
    if end[0] == "." {
      guard _fastPath(end[1].isDigit) else { return (end + 1, false) }
      end = (end + 1).endOfDigits
    }
    guard _slowPath(end[0].withLowercaseBit == "e") else { return (end, true) }
    end += end[1] == "+" || end[1] == "-" ? 2 : 1
    return end[0].isDigit ? (end.endOfDigits, true) : (end, false)
  }

  @inline(__always) var endOfNumber: Self? {
    let (end, isWhole) = passingNumber
    return isWhole ? end : nil
  }

  @inline(__always) private var firstTwoBytes: UInt16 {
    UInt16(littleEndian: UnsafeRawPointer(self).loadUnaligned(as: UInt16.self))
  }

  /// The end of the `true`, `false` or `null` that starts here, if one does.
  @inline(__always) var endOfKeyword: Self? {
    // A keyword is compared as one word, which for `false` is what follows the `f`.
    let startsWithF = self[0] == "f"
    let lastFour = startsWithF ? self + 1 : self
    let word = UInt32(littleEndian: UnsafeRawPointer(lastFour).loadUnaligned(as: UInt32.self))
    let isKeyword = startsWithF ? word == JSONKeyword.endOfFalse : word == JSONKeyword.true || word == JSONKeyword.null
    return isKeyword ? lastFour + 4 : nil
  }
}

extension UInt8 {
  @inline(__always) var isJSONSpace: Bool { self == " " || self == "\n" || self == "\r" || self == "\t" }
  @inline(__always) var isSpaceOrControl: Bool { self <= UInt8(ascii: " ") }
  /// Whether this is `[` or `{`, which differ only in the bit of a letter's case.
  @inline(__always) var isOpeningBracket: Bool { withLowercaseBit == "{" }
  /// Whether this is `]` or `}`.
  @inline(__always) var isClosingBracket: Bool { withLowercaseBit == "}" }
}
