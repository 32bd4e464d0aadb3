import WhereforeCore

/// How a column of numbers counts time: `1717264800` is in seconds since 1970.
struct DateCount: Hashable {
  static let unixSeconds = DateCount(start: 0, millisecondsPerUnit: 1000)
  static let unixMilliseconds = DateCount(start: 0, millisecondsPerUnit: 1)
  static let secondsSince2001 = DateCount(start: Timestamp.startOf2001, millisecondsPerUnit: 1000)
  /// What a cast gives.
  static let wholeMilliseconds = DateCount(start: 0, millisecondsPerUnit: 1, isWhole: true)

  /// The instant that 0 stands for, in milliseconds since 1970.
  let start: Int64
  let millisecondsPerUnit: Int
  /// Whether the numbers are whole milliseconds since 1970 already.
  var isWhole = false

  /// The nearest millisecond, as Foundation's dates are read. Nil for a number that is no date.
  func date(at count: Double) -> Timestamp? {
    let milliseconds = (count * Double(millisecondsPerUnit)).rounded() + Double(start)
    return Int64(exactly: milliseconds).map(Timestamp.init(milliseconds:)).flatMap { $0.isValid ? $0 : nil }
  }

  /// The least number that is read as this date or a later one.
  func least(reaching date: Timestamp) -> Double {
    let wanted = Double(date.milliseconds - start)
    let unit = Double(millisecondsPerUnit)
    // This is a few doubles below the turn, whichever way the division has rounded.
    var count = ((wanted - 0.5) / unit).nextDown.nextDown.nextDown
    while (count * unit).rounded() < wanted { count = count.nextUp }
    return count
  }
}

/// How a column of text spells each of its dates, in UTC. Both forms sort as their dates do.
enum DateSpelling: Hashable {
  /// `2024-06-01 18:00:00.000`, with any number of digits after the seconds, or cut short after any part.
  case spaced
  /// `2024-06-01T18:00:00Z`
  case wholeSeconds

  /// Text that no spelling of this date, or of a later one, comes before, and every earlier one does.
  func least(reaching date: Timestamp) -> String {
    switch self {
    case .wholeSeconds:
      let rest = (1000 - date.milliseconds % 1000) % 1000
      return String(Timestamp(milliseconds: date.milliseconds + rest).description.prefix(19)) + "Z"
    case .spaced:
      let iso = date.description
      var time = iso.dropFirst(11).dropLast()
      // A stored date may leave out the zeros at its end.
      while let last = time.last, "0:.".contains(last) { time.removeLast() }
      return time.isEmpty ? String(iso.prefix(10)) : "\(iso.prefix(10)) \(time)"
    }
  }
}
