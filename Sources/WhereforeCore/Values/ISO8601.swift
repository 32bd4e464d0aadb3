/// Reads and writes dates on the proleptic Gregorian calendar.
package struct ISO8601 {
  private static let day: Int64 = 86_400_000

  private let text: Bytes
  private var offset = 0

  package static func read(_ text: Bytes) -> Timestamp? {
    var reader = ISO8601(text: text)
    guard let days = reader.days(), let time = reader.isAtEnd ? 0 : reader.time(), reader.isAtEnd else { return nil }
    let date = Timestamp(milliseconds: days * day + time)
    return date.isValid ? date : nil
  }

  static func write(_ date: Timestamp) -> String {
    var (days, time) = date.milliseconds.quotientAndRemainder(dividingBy: day)
    if time < 0 { (days, time) = (days - 1, time + day) }
    var year = 1970 + days * 400 / 146_097 + 1
    while daysSince1970(year: year, month: 1) > days { year -= 1 }
    let month = (1...12).last { daysSince1970(year: year, month: $0) <= days } ?? 1
    let dayOfMonth = days - daysSince1970(year: year, month: month) + 1
    var text: [UInt8] = []
    text.reserveCapacity(27)
    func append(_ number: Int64, digits: Int, then mark: Unicode.Scalar) {
      let start = text.count
      var rest = number
      for _ in 0..<digits {
        text.insert(0x30 + UInt8(truncatingIfNeeded: rest % 10), at: start)
        rest /= 10
      }
      text.append(UInt8(ascii: mark))
    }
    let isPlainYear = (0...9999).contains(year)
    if !isPlainYear { text.append(UInt8(ascii: year < 0 ? "-" : "+")) }
    append(abs(year), digits: isPlainYear ? 4 : max(6, String(abs(year)).utf8.count), then: "-")
    append(month, digits: 2, then: "-")
    append(dayOfMonth, digits: 2, then: "T")
    append(time / 3_600_000, digits: 2, then: ":")
    append(time / 60_000 % 60, digits: 2, then: ":")
    append(time / 1000 % 60, digits: 2, then: ".")
    append(time % 1000, digits: 3, then: "Z")
    return String(decoding: text, as: UTF8.self)
  }

  /// Days to the first of a month, from 1 to 13. Years are counted from March, which puts the leap day last.
  private static func daysSince1970(year: Int64, month: Int64) -> Int64 {
    let eras: Int64 = 1_000_000  // Shifts every year above zero, where division rounds down.
    let years = (month > 2 ? year : year - 1) + 400 * eras
    let daysIntoYear = (153 * ((month + 9) % 12) + 2) / 5
    return years * 365 + years / 4 - years / 100 + years / 400 + daysIntoYear - 719_468 - 146_097 * eras
  }

  private var isAtEnd: Bool { offset == text.count }

  private mutating func days() -> Int64? {
    let sign = sign()
    guard let digits = number(digits: sign == nil ? 4 : 6), take("-"), let month = number(digits: 2), take("-"),
      let day = number(digits: 2), (1...12).contains(month), day >= 1
    else { return nil }
    let year = digits * (sign ?? 1)
    let days = Self.daysSince1970(year: year, month: month) + day - 1
    let isInMonth = day <= 28 || days < Self.daysSince1970(year: year + month / 12, month: month % 12 + 1)
    return isInMonth ? days : nil
  }

  private mutating func time() -> Int64? {
    guard take("T"), let hour = number(digits: 2), hour < 24, take(":"), let minute = sexagesimal(),
      let second = take(":") ? seconds() : 0, let zone = zoneMinutes()
    else { return nil }
    return (hour * 60 + minute - zone) * 60_000 + second
  }

  /// Seconds and their fraction, in milliseconds. Further digits are dropped.
  private mutating func seconds() -> Int64? {
    guard let whole = sexagesimal() else { return nil }
    guard take(".") else { return whole * 1000 }
    var (milliseconds, weight) = (whole * 1000, 100 as Int64)
    while let digit = number(digits: 1) { (milliseconds, weight) = (milliseconds + digit * weight, weight / 10) }
    return weight == 100 ? nil : milliseconds
  }

  private mutating func zoneMinutes() -> Int64? {
    if take("Z") { return 0 }
    guard let sign = sign(), let hours = number(digits: 2), hours < 24 else { return nil }
    guard take(":") || !isAtEnd else { return sign * hours * 60 }
    return sexagesimal().map { sign * (hours * 60 + $0) }
  }

  private mutating func sign() -> Int64? { take("+") ? 1 : take("-") ? -1 : nil }

  private mutating func sexagesimal() -> Int64? { number(digits: 2).flatMap { $0 < 60 ? $0 : nil } }

  private mutating func number(digits: Int) -> Int64? {
    guard offset + digits <= text.count else { return nil }
    var value: Int64 = 0
    for byte in text[offset..<offset + digits] {
      guard byte.isDigit else { return nil }
      value = value &* 10 &+ Int64(byte &- 0x30)
    }
    offset += digits
    return value
  }

  private mutating func take(_ character: Unicode.Scalar) -> Bool {
    guard !isAtEnd, text[offset] == character else { return false }
    offset += 1
    return true
  }
}
