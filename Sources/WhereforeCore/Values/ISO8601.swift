/// Reads and writes dates on the proleptic Gregorian calendar: `2024-06-01T12:00:00.000Z`.
package struct ISO8601 {
  private static let millisecondsPerDay: Int64 = 86_400_000
  /// The calendar repeats every 400 years.
  private static var daysPer400Years: Int64 { 146_097 }

  private let text: Bytes
  private var offset = 0

  package static func read(_ text: Bytes) -> Timestamp? {
    var reader = ISO8601(text: text)
    guard let days = reader.days() else { return nil }
    guard let time = reader.isAtEnd ? 0 : reader.time(), reader.isAtEnd else { return nil }
    let date = Timestamp(milliseconds: days * millisecondsPerDay + time)
    return date.isValid ? date : nil
  }

  /// Whether text starts with a day and an hour, and so is meant as an instant even if it cannot be read as one.
  static func startsLikeInstant(_ text: Bytes) -> Bool {
    var reader = ISO8601(text: text)
    return reader.days() != nil && reader.takeTimeMark() && reader.number(digits: 2) != nil && reader.take(":")
  }

  /// Whether reading an instant drops digits of its seconds, as it does for `2024-06-01T12:00:00.123456Z`.
  package static func isFinerThanMilliseconds(_ text: Bytes) -> Bool {
    let point = 19
    guard text.count > point, text[point] == "." else { return false }
    return text[(point + 1)...].prefix(while: \.isDigit).dropFirst(3).contains { $0 != "0" }
  }

  static func write(_ date: Timestamp) -> String {
    var (days, time) = date.milliseconds.quotientAndRemainder(dividingBy: millisecondsPerDay)
    if time < 0 {
      days -= 1
      time += millisecondsPerDay
    }
    // Starts from an estimate that is never too early.
    var year = 1970 + days * 400 / daysPer400Years + 1
    while daysSince1970(year: year, month: 1) > days { year -= 1 }
    let month = (1...12).last { daysSince1970(year: year, month: $0) <= days } ?? 1
    let dayOfMonth = days - daysSince1970(year: year, month: month) + 1
    var text: [UInt8] = []
    text.reserveCapacity(27)
    func append(_ number: Int64, digits: Int, then mark: Unicode.Scalar) {
      let start = text.count
      var rest = number
      for _ in 0..<digits {
        text.insert(UInt8(ascii: "0") + UInt8(truncatingIfNeeded: rest % 10), at: start)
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
    let leapDays = years / 4 - years / 100 + years / 400
    let daysBefore1970: Int64 = 719_468 + daysPer400Years * eras
    return years * 365 + leapDays + daysIntoYear - daysBefore1970
  }

  private var isAtEnd: Bool { offset == text.count }

  /// Reads `2024-06-01`, or `+012024-06-01`, as days since 1970.
  private mutating func days() -> Int64? {
    let sign = sign()
    guard let digits = number(digits: sign == nil ? 4 : 6) else { return nil }
    guard take("-"), let month = number(digits: 2), (1...12).contains(month) else { return nil }
    guard take("-"), let day = number(digits: 2), day >= 1 else { return nil }
    let year = digits * (sign ?? 1)
    let days = Self.daysSince1970(year: year, month: month) + day - 1
    let isInMonth = day <= 28 || days < Self.daysSince1970(year: year + month / 12, month: month % 12 + 1)
    return isInMonth ? days : nil
  }

  /// Reads `T12:00:00.000+02:00` as milliseconds from midnight in UTC. Python and psql write a space for the `T`.
  private mutating func time() -> Int64? {
    guard takeTimeMark(), let hour = number(digits: 2), hour < 24 else { return nil }
    guard take(":"), let minute = numberBelow60() else { return nil }
    guard let milliseconds = take(":") ? seconds() : 0, let zone = zoneMinutes() else { return nil }
    return (hour * 60 + minute - zone) * 60_000 + milliseconds
  }

  /// Seconds and their fraction, in milliseconds. Further digits are dropped.
  private mutating func seconds() -> Int64? {
    guard let whole = numberBelow60() else { return nil }
    guard take(".") else { return whole * 1000 }
    var milliseconds = whole * 1000
    var weight: Int64 = 100
    while let digit = number(digits: 1) {
      milliseconds += digit * weight
      weight /= 10
    }
    let hasDigits = weight < 100
    return hasDigits ? milliseconds : nil
  }

  private mutating func takeTimeMark() -> Bool { take("T") || take(" ") }

  /// Reads `Z`, `UTC`, `+02`, `+0200` or `+02:00` as minutes ahead of UTC. Foundation and Ruby put a space before it.
  private mutating func zoneMinutes() -> Int64? {
    if take("Z") { return 0 }
    _ = take(" ")
    if take("U") { return take("T") && take("C") ? 0 : nil }
    guard let sign = sign(), let hours = number(digits: 2), hours < 24 else { return nil }
    guard take(":") || !isAtEnd else { return sign * hours * 60 }
    return numberBelow60().map { sign * (hours * 60 + $0) }
  }

  private mutating func sign() -> Int64? {
    if take("+") { return 1 }
    if take("-") { return -1 }
    return nil
  }

  private mutating func numberBelow60() -> Int64? { number(digits: 2).flatMap { $0 < 60 ? $0 : nil } }

  private mutating func number(digits: Int) -> Int64? {
    guard offset + digits <= text.count else { return nil }
    var value: Int64 = 0
    for byte in text[offset..<offset + digits] {
      guard byte.isDigit else { return nil }
      value = value &* 10 &+ Int64(byte &- UInt8(ascii: "0"))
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
