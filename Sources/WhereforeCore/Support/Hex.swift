extension [UInt8] {
  /// Reads two hexadecimal digits, of either case, for each byte. Nil for any other text.
  package init?(hex text: String) {
    let digits = text.unicodeScalars.compactMap { $0.isASCII ? Character($0).hexDigitValue : nil }
    guard digits.count == text.utf8.count, digits.count.isMultiple(of: 2) else { return nil }
    self = stride(from: 0, to: digits.count, by: 2).map { UInt8(truncatingIfNeeded: digits[$0] << 4 | digits[$0 + 1]) }
  }

  /// Two digits for each byte, in upper case: `0AFF`.
  package var hex: String { map { $0.padded(to: 2, radix: 16) }.joined().uppercased() }
}
