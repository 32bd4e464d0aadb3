/// Borrowed bytes, such as the `Sean` inside a row of JSON. Whoever hands them out keeps them alive.
package typealias Bytes = UnsafeBufferPointer<UInt8>

extension UnsafeBufferPointer<UInt8> {
  /// The bytes of a literal of two or more characters.
  @inlinable package init(literal: StaticString) {
    self.init(start: literal.utf8Start, count: literal.utf8CodeUnitCount)
  }

  /// The number of bytes that both start with: 2 for `Sean` and `Seth`.
  @inlinable package func sharedPrefixCount(with other: Self) -> Int {
    let limit = Swift.min(count, other.count)
    var offset = 0
    while offset &+ 8 <= limit, word(at: offset) == other.word(at: offset) { offset &+= 8 }
    while offset < limit, self[offset] == other[offset] { offset &+= 1 }
    return offset
  }

  @inlinable package func equals(_ other: Self) -> Bool {
    count == other.count && sharedPrefixCount(with: other) == count
  }

  @inlinable package func order(against other: Self) -> Order {
    let shared = sharedPrefixCount(with: other)
    guard shared < count, shared < other.count else { return Order(count, other.count) }
    return Order(self[shared], other[shared])
  }

  /// Eight bytes, the first of them lowest.
  @inlinable package func word(at offset: Int) -> UInt64 {
    UInt64(littleEndian: UnsafeRawBufferPointer(self).loadUnaligned(fromByteOffset: offset, as: UInt64.self))
  }

  /// Four bytes, the first of them lowest.
  @inlinable func halfWord(at offset: Int) -> UInt64 {
    UInt64(UInt32(littleEndian: UnsafeRawBufferPointer(self).loadUnaligned(fromByteOffset: offset, as: UInt32.self)))
  }

  @inlinable package func part(_ range: Range<Int>) -> Self { Self(rebasing: self[range]) }

  /// Up to 16 bytes as two words, the first byte lowest, and filled out with zeros.
  @inlinable @inline(__always) package var shortWords: (UInt64, UInt64) {
    if count > 8 { return (word(at: 0), word(at: count &- 8) &>> (8 &* (16 &- count))) }
    // Two reads that may overlap cover any length from four to eight.
    if count >= 4 { return (halfWord(at: 0) | halfWord(at: count &- 4) &<< (8 &* (count &- 4)), 0) }
    return (reversed().reduce(0) { $0 << 8 | UInt64($1) }, 0)
  }

  /// Where the run of ASCII letters, digits and underscores that starts at an offset ends.
  @inlinable @inline(__always) package func endOfWord(from start: Int) -> Int {
    var end = start
    while true {
      // Nearly all are letters, and a loop that asks nothing else is quicker.
      while end < count, self[end].isLetter { end &+= 1 }
      guard end < count, self[end].isWordCharacter else { return end }
      end &+= 1
    }
  }

  @inlinable package var text: String {
    RuntimeLayout.inlineString(from: self) ?? String(decoding: self, as: UTF8.self)
  }
}

extension String {
  @inlinable @inline(__always) package func withBytes<Result, Failure>(
    _ body: (UnsafeBufferPointer<UInt8>) throws(Failure) -> Result
  ) throws(Failure) -> Result {
    var text = self
    return try text.withUTF8 { bytes in Swift.Result { () throws(Failure) in try body(bytes) } }.get()
  }

  /// Whether the bytes of another string occur in this one, whatever marks follow them.
  package func hasBytes(of other: String) -> Bool { withBytes { other.withBytes($0.offset) } != nil }

  /// Splits at an ASCII character, even one that a combining mark follows.
  package func parts(separatedBy separator: Unicode.Scalar) -> [String] {
    unicodeScalars.split(separator: separator, omittingEmptySubsequences: false).map { String($0) }
  }

  /// The text without white space at either end.
  package var trimmed: String {
    var scalars = unicodeScalars[...]
    while scalars.first?.properties.isWhitespace == true { scalars.removeFirst() }
    while scalars.last?.properties.isWhitespace == true { scalars.removeLast() }
    return String(scalars)
  }
}

extension UInt8 {
  @inlinable package var isDigit: Bool { self &- UInt8(ascii: "0") < 10 }
  @inlinable package var isLetter: Bool { withLowercaseBit &- UInt8(ascii: "a") < 26 }
  /// The byte with the bit set in which an ASCII letter's cases differ: `E` gives `e`, and `[` gives `{`.
  @inlinable @inline(__always) package var withLowercaseBit: UInt8 { self | 0x20 }
  /// Whether this byte continues a UTF-8 sequence.
  @inlinable package var isContinuation: Bool { self & 0xC0 == 0x80 }
  @inlinable package var isWordCharacter: Bool { isLetter || isDigit || self == "_" }

  /// The value of a hexadecimal digit: 11 for `b` or `B`.
  package var hexValue: UInt8? {
    if isDigit { return self - UInt8(ascii: "0") }
    let letter = withLowercaseBit &- UInt8(ascii: "a")
    return letter < 6 ? letter + 10 : nil
  }

  @inlinable @inline(__always) package static func == (byte: UInt8, ascii: Unicode.Scalar) -> Bool {
    byte == UInt8(truncatingIfNeeded: ascii.value)
  }

  @inlinable @inline(__always) package static func != (byte: UInt8, ascii: Unicode.Scalar) -> Bool { !(byte == ascii) }

  @inlinable @inline(__always) package static func ~= (ascii: Unicode.Scalar, byte: UInt8) -> Bool { byte == ascii }
}

extension BinaryInteger {
  /// Digits with zeros in front: `7.padded(to: 3)` is `"007"`.
  package func padded(to width: Int, radix: Int = 10) -> String {
    let digits = String(self, radix: radix, uppercase: true)
    return String(repeating: "0", count: Swift.max(0, width - digits.utf8.count)) + digits
  }
}
