import WhereforeCVectors
import WhereforeCore

// Searches that look at many bytes at once. They read past what they find, so the text must end in zero padding.
extension UnsafePointer<UInt8> {
  /// A word with this in each of its eight bytes.
  @inline(__always) private static func each(_ byte: UInt8) -> UInt64 { 0x0101_0101_0101_0101 &* UInt64(byte) }

  @inline(__always) private var word: UInt64 { Bytes(start: self, count: 8).word(at: 0) }

  /// Zero if this starts with a text that was made into masked words.
  @inline(__always) func differences(from words: (UInt64, UInt64), under masks: (UInt64, UInt64)) -> UInt64 {
    // Were both halves spelled alike, the compiler would use a vector, whose answer comes later.
    ((word & masks.0) ^ words.0) | (((self + 8).word ^ words.1) & masks.1)
  }

  /// The same as a test. Most texts differ in their first word, which settles it sooner than a vector would.
  @inline(__always) func starts(with words: (UInt64, UInt64), under masks: (UInt64, UInt64)) -> Bool {
    guard _fastPath(word & masks.0 == words.0) else { return false }
    return (self + 8).word & masks.1 == words.1
  }

  /// Whether a string starts here that cannot hold some text, in any case and however it is folded.
  @inline(__always) func isString(thatSurelyLacks needle: Bytes) -> Bool {
    // The padding allows a look this far ahead.
    let distance = min(needle.count, 16) &- 1
    return self[0] == "\"" && wherefore_surely_lacks(self + 1, needle[0], needle[distance], distance)
  }

  /// The first quote or backslash.
  @inline(__always) var nextQuoteOrBackslash: Self {
    wherefore_find_either(self, UInt8(ascii: "\""), UInt8(ascii: "\\"))
  }

  @inline(__always) var nextQuote: Self { wherefore_find_either(self, UInt8(ascii: "\""), UInt8(ascii: "\"")) }

  /// A bit for each of the next eight bytes that is a quote, a backslash, a control character or not ASCII.
  @inline(__always) package var stopsInWord: UInt8 {
    let highBits = Self.each(0x80)
    let lowBits = Self.each(0x7F)
    // Each sum leaves its answer in a byte's high bit. Those bits start clear, so no sum carries into the next byte.
    let low = word & lowBits
    let isNotQuote = (low ^ Self.each(UInt8(ascii: "\""))) &+ lowBits
    let isNotBackslash = (low ^ Self.each(UInt8(ascii: "\\"))) &+ lowBits
    let isNotControl = low &+ Self.each(0x80 - UInt8(ascii: " "))
    let isASCII = ~word
    let stops = ~(isNotQuote & isNotBackslash & isNotControl & isASCII) & highBits
    // The product gathers the eight answers in the top byte.
    return UInt8(truncatingIfNeeded: ((stops >> 7) &* 0x0102_0408_1020_4080) >> 56)
  }

  /// The first byte that is not a digit: the comma in `1337,`.
  @inline(__always) var endOfDigits: Self {
    var position = self
    while true {
      let values = position.word ^ Self.each(UInt8(ascii: "0"))
      // A byte of 10 or more has its high bit set by the sum, unless it had that bit already.
      let stops = ((values &+ Self.each(0x80 - 10)) | values) & Self.each(0x80)
      if _fastPath(stops != 0) { return position + (stops.trailingZeroBitCount >> 3) }
      position += 8
    }
  }
}

extension UnsafeBufferPointer<UInt8> {
  /// Up to the first 16 bytes as two words, and the masks that pick those bytes from a longer text's words.
  var asMaskedWords: (words: (UInt64, UInt64), masks: (UInt64, UInt64)) {
    func word(_ bytes: Slice<Self>, _ value: (UInt8) -> UInt8) -> UInt64 {
      bytes.reversed().reduce(0) { $0 << 8 | UInt64(value($1)) }
    }
    let front = prefix(8)
    let back = dropFirst(8).prefix(8)
    return ((word(front) { $0 }, word(back) { $0 }), (word(front) { _ in 0xFF }, word(back) { _ in 0xFF }))
  }
}
