import WhereforeCore

/// The Decimal128 that is written as a double is, but that MongoDB holds to be another number.
///
///     DecimalTwin(of: 19.99)?.isGreater  // true, since the double is 19.98999…
///     DecimalTwin(of: 0.5)               // nil
struct DecimalTwin {
  let value: MongoValue
  let isGreater: Bool

  init?(of number: Double) {
    // A large whole number's twin could equal a stored 64-bit integer that the number does not.
    guard number.isFinite, Int64(exactly: number) == nil else { return nil }
    let digits = DecimalDigits(number)
    let binary = number.binary
    // Each negative power moves to the other side, so that both sides are whole.
    let twos = digits.exponent - binary.exponent
    let decimal = Self.product(digits.whole.magnitude, twos: twos, fives: digits.exponent)
    let double = Self.product(binary.whole.magnitude, twos: -twos, fives: -digits.exponent)
    guard decimal != double else { return nil }
    value = .decimal(digits.whole, exponent: digits.exponent)
    isGreater = double.lexicographicallyPrecedes(decimal) == (number > 0)
  }

  /// The words of a product, as their count and then the highest first, which orders them as their numbers.
  /// A negative power is left out.
  private static func product(_ start: UInt64, twos: Int, fives: Int) -> [UInt64] {
    var words = [start]
    for (base, power) in [(UInt64(2), twos), (5, fives)] {
      // 5^27 is the greatest power that fits in a word.
      for remaining in stride(from: power, to: 0, by: -27) {
        multiply(&words, by: repeatElement(base, count: min(remaining, 27)).reduce(1, *))
      }
    }
    return [UInt64(words.count)] + words.reversed()
  }

  private static func multiply(_ words: inout [UInt64], by factor: UInt64) {
    var carry: UInt64 = 0
    for index in words.indices {
      let (high, low) = words[index].multipliedFullWidth(by: factor)
      let (sum, overflows) = low.addingReportingOverflow(carry)
      words[index] = sum
      carry = high + (overflows ? 1 : 0)
    }
    if carry != 0 { words.append(carry) }
  }
}
