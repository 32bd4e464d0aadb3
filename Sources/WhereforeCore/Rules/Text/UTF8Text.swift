/// Reads, checks and writes UTF-8 a scalar at a time: the bytes C3 A9 are é.
package enum UTF8Text {
  /// The length of the well-formed sequence of two or more bytes at `offset`, or nil if there is none.
  package static func sequenceLength(in text: Bytes, at offset: Int) -> Int? {
    let lead = text[offset]
    let length = (~lead).leadingZeroBitCount
    guard (0xC2...0xF4).contains(lead), offset + length <= text.count else { return nil }
    // The second byte rules out overlong forms, surrogates and anything past U+10FFFF.
    let low: UInt8 =
      switch lead {
      case 0xE0: 0xA0
      case 0xF0: 0x90
      default: 0x80
      }
    let high: UInt8 =
      switch lead {
      case 0xED: 0x9F
      case 0xF4: 0x8F
      default: 0xBF
      }
    guard (low...high).contains(text[offset + 1]) else { return nil }
    return text[offset + 2..<offset + length].allSatisfy(\.isContinuation) ? length : nil
  }

  /// The offset of the first byte that is not part of a well-formed sequence.
  package static func firstInvalidOffset(in text: Bytes) -> Int? {
    var offset = 0
    while offset < text.count {
      // Eight bytes with no top bit set are all ASCII.
      while offset + 8 < text.count, text.word(at: offset) & 0x8080_8080_8080_8080 == 0 { offset += 8 }
      guard let length = UTF8.isASCII(text[offset]) ? 1 : sequenceLength(in: text, at: offset) else { return offset }
      offset += length
    }
    return nil
  }

  /// Reads a scalar of two or more bytes from valid text, and moves past it.
  static func scalar(in text: Bytes, at offset: inout Int) -> UInt32 {
    let length = (~text[offset]).leadingZeroBitCount
    // The first byte holds the bits after its run of ones, and each further byte holds six.
    let lead = UInt32(text[offset] & (0x7F >> UInt8(length)))
    let scalar = text[offset + 1..<offset + length].reduce(lead) { $0 << 6 | UInt32($1 & 0x3F) }
    offset += length
    return scalar
  }

  /// Writes a scalar, or U+FFFD for a number that is none.
  @inline(__always)
  package static func write(_ scalar: UInt32, to output: UnsafeMutableBufferPointer<UInt8>, at offset: inout Int) {
    (Unicode.Scalar(scalar) ?? "\u{FFFD}").utf8Bytes {
      output[offset] = $0
      offset &+= 1
    }
  }

  /// The scalar that two UTF-16 surrogates stand for, if they are a pair.
  package static func scalar(high: UInt32, low: UInt32) -> UInt32? {
    guard (0xD800..<0xDC00).contains(high), (0xDC00..<0xE000).contains(low) else { return nil }
    return 0x10000 + (high - 0xD800) << 10 + (low - 0xDC00)
  }

  /// The number that exactly `count` digits spell.
  package static func number(in text: Bytes, at offset: Int, digits count: Int, radix: UInt32 = 16) -> UInt32? {
    guard offset + count <= text.count else { return nil }
    var value: UInt32 = 0
    for byte in text[offset..<offset + count] {
      guard let digit = byte.hexValue, digit < radix else { return nil }
      value = value * radix + UInt32(digit)
    }
    return value
  }
}

extension Unicode.Scalar {
  /// Visits the bytes of the scalar's UTF-8.
  @inline(__always) fileprivate func utf8Bytes(_ visit: (UInt8) -> Void) {
    func lead(_ mark: UInt8, shift: UInt32) { visit(mark | UInt8(truncatingIfNeeded: value &>> shift)) }
    func continuation(shift: UInt32) { visit(0x80 | UInt8(truncatingIfNeeded: value &>> shift) & 0x3F) }
    if value < 0x80 { return lead(0, shift: 0) }
    if value < 0x800 {
      lead(0xC0, shift: 6)
    } else if value < 0x10000 {
      lead(0xE0, shift: 12)
      continuation(shift: 6)
    } else {
      lead(0xF0, shift: 18)
      continuation(shift: 12)
      continuation(shift: 6)
    }
    continuation(shift: 0)
  }
}

extension String {
  /// Leaves out any number that is no scalar.
  package init(scalars: some Sequence<UInt32>) { self.init(UnicodeScalarView(scalars.compactMap(Unicode.Scalar.init))) }

  package var scalars: [UInt32] { unicodeScalars.map(\.value) }
}
