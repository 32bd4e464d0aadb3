import WhereforeCore

// Most values are written in a few ways that can be read with no loop and no memory. Each of these reads one such way
// from valid, padded JSON. It gives the value and its end, or nil for `JSONDecoding` to read what is there.
extension UnsafePointer<UInt8> {
  /// A string with no escape, a short number, or a keyword.
  @inline(__always) var simpleValue: (value: Cell, end: Self)? {
    let first = self[0]
    if first == "\"" { return plainString.map { (.string($0.text), $0.end) } }
    if first.isDigit || first == "-" { return shortNumber }
    if first == "n" { return (.null, self + JSONKeyword.nullLength) }
    guard !first.isOpeningBracket else { return nil }
    return (.bool(first == "t"), self + (first == "t" ? JSONKeyword.trueLength : JSONKeyword.falseLength))
  }

  /// A point, a date or a pointer, exactly as Parse Server writes it.
  @inline(__always) func typedValue(in arena: inout Arena) -> (value: Cell, end: Self)? {
    guard let type = after(#"{"__type":""#) else { return nil }
    if let start = type.after(#"GeoPoint","latitude":"#) {
      guard let (latitude, middle) = start.coordinate,
        let (longitude, end) = middle.after(#","longitude":"#)?.coordinate
      else { return nil }
      let point = Coordinate(latitude: latitude, longitude: longitude)
      return point.isValid && end[0] == "}" ? (.point(point), end + 1) : nil
    }
    if let (iso, end) = type.after(#"Date","iso":"#)?.plainString, end[0] == "}" {
      return ISO8601.read(iso).map { (.date($0.milliseconds), end + 1) }
    }
    guard let (className, middle) = type.after(#"Pointer","className":"#)?.plainString,
      let (id, end) = middle.after(#","objectId":"#)?.plainString, end[0] == "}"
    else { return nil }
    return (.pointer(Cell.pair(className, id, in: &arena)), end + 1)
  }

  /// What follows a text of 8 to 24 bytes, if that is here.
  @inline(__always) private func after(_ literal: StaticString) -> Self? {
    let expected = Bytes(literal: literal)
    let text = Bytes(start: self, count: expected.count)
    func difference(at offset: Int) -> UInt64 { text.word(at: offset) ^ expected.word(at: offset) }
    let last = expected.count - 8
    return difference(at: 0) | difference(at: last / 2) | difference(at: last) == 0 ? self + expected.count : nil
  }

  /// A string with no escape.
  @inline(__always) var plainString: (text: Bytes, end: Self)? {
    guard self[0] == "\"" else { return nil }
    let stop = (self + 1).nextQuoteOrBackslash
    return stop[0] == "\"" ? (Bytes(start: self + 1, count: stop - self - 1), stop + 1) : nil
  }

  @inline(__always) private var coordinate: (degrees: Double, end: Self)? {
    guard self[0].isDigit || self[0] == "-" else { return nil }
    let (value, end) = shortNumber ?? anyNumber
    return value.number.map { ($0, end) }
  }

  /// The padding ends any number, so the length given here is never reached.
  var anyNumber: (value: Cell, end: Self) {
    let (value, length) = JSONLexeme.number(Bytes(start: self, count: Int.max / 4))
    return (value, self + length)
  }

  /// A number with up to seven digits on each side of any point, and no exponent.
  @inline(__always) private var shortNumber: (value: Cell, end: Self)? {
    let signLength = self[0] == "-" ? 1 : 0
    let sign = Int64(1 &- 2 &* signLength)
    guard let (whole, point) = (self + signLength).fewDigits else { return nil }
    if _fastPath(point[0] != ".") { return point[0].withLowercaseBit == "e" ? nil : (.integer(sign &* whole), point) }
    guard let (fraction, end) = (point + 1).fewDigits, end[0].withLowercaseBit != "e" else { return nil }
    let powers = SIMD8<Int64>(1, 10, 100, 1000, 10_000, 100_000, 1_000_000, 10_000_000)
    let scale = powers[(end - point &- 1) & 7]
    // Both numbers are exact as doubles, so their quotient is correctly rounded.
    return (.double(Double(sign &* (whole &* scale &+ fraction)) / Double(scale)), end)
  }

  /// One to seven digits. No branch depends on how many.
  @inline(__always) private var fewDigits: (value: Int64, end: Self)? {
    let end = endOfDigits
    guard _fastPath(end - self < 8) else { return nil }
    // With zeros in front to make eight digits, three products join them in pairs, in fours and in all.
    let digits = (Bytes(start: self, count: 8).word(at: 0) & 0x0F0F_0F0F_0F0F_0F0F) &<< (64 &- 8 &* (end - self))
    let pairs = ((digits &* (10 << 8 + 1)) >> 8) & 0x00FF_00FF_00FF_00FF
    let fours = ((pairs &* (100 << 16 + 1)) >> 16) & 0x0000_FFFF_0000_FFFF
    return (Int64(truncatingIfNeeded: (fours &* (10000 << 32 + 1)) >> 32), end)
  }
}
