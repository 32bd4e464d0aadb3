/// The shortest decimal that stands for a finite double, as a whole number and a power of ten.
///
///     DecimalDigits(9.99)  // whole: 999, exponent: -2
package struct DecimalDigits {
  package let whole: Int64
  package let exponent: Int
  package let number: Double

  package init(_ number: Double) {
    // The description is such as "9.99" or "1.5e-07".
    let parts = number.description.parts(separatedBy: "e")
    let digitRuns = (parts.first ?? "").parts(separatedBy: ".")
    let writtenExponent = parts.dropFirst().first.flatMap { Int($0) } ?? 0
    let decimalPlaces = digitRuns.dropFirst().first?.utf8.count ?? 0
    var whole = Int64(digitRuns.joined()) ?? 0
    var exponent = writtenExponent - decimalPlaces
    while whole != 0, whole % 10 == 0 {
      whole /= 10
      exponent += 1
    }
    self.whole = whole
    self.exponent = exponent
    self.number = number
  }

  /// Whether both parts are doubles themselves, so that one product or quotient gives the number.
  package var isShort: Bool { whole.magnitude < 1_000_000_000_000_000 && exponent.magnitude <= 22 }
}

extension Double {
  /// This number as a whole number times a power of two, which no parser can misread.
  package var binary: (whole: Int64, exponent: Int) {
    guard isFinite, !isZero else { return (0, 0) }
    let whole = Double(sign: sign, exponent: significandWidth, significand: significand)
    return (Int64(exactly: whole) ?? 0, exponent - significandWidth)
  }
}
