import WhereforeCore

/// Compares and converts dates, however a column holds them: as a timestamp, as text or as a count of seconds.
///
/// A constant is put into the column's own format, so that a plain index serves the test. It stands for its whole
/// millisecond, since the column may be more exact.
struct DateWriter: ContextWriter {
  private static let day: Int64 = 86_400_000

  let context: SQLContext

  /// `due > date('2024-06-01')`
  func compare(_ scalar: Scalar, _ inequality: Inequality, _ date: Timestamp) -> SQLCondition {
    constants.checkStorable(.date(date))
    let isNear = isNear(scalar, inequality, date)
    guard scalar.mayBeFinerThanDates, inequality == .greater || inequality == .lessOrEqual else {
      return isNear && compare(scalar, inequality, from: date)
    }
    let next = Timestamp(milliseconds: date.milliseconds + 1)
    constants.checkStorable(.date(next))
    return isNear && compare(scalar, inequality == .greater ? .greaterOrEqual : .less, from: next)
  }

  /// `due IN {…}`, for a list of dates.
  func isAmong(_ scalar: Scalar, _ list: [QueryValue]) -> SQLCondition {
    if let date = list.only?.date, scalar.mayBeFinerThanDates || scalar.indexed != nil {
      return compare(scalar, .greaterOrEqual, date) && compare(scalar, .lessOrEqual, date)
    }
    let subject = scalar.mayBeFinerThanDates ? Scalar(isoText(of: scalar), .date) : scalar
    return constants.isAmong(subject.sql, list.compactMap { constants.constant($0, in: subject.storage) })
  }

  /// What orders the dates in a format of the database's own, to the full precision of that.
  func sortKey(of scalar: Scalar) -> Fragment {
    // SQLite's own collations all order a date's characters alike.
    guard case .dateText = scalar.storage, dialect.nativeTypes != nil else { return scalar.sql }
    return dialect.bytewise(scalar.sql)
  }

  /// The date as `2024-06-01T18:00:00.000Z`.
  func isoText(of scalar: Scalar) -> Fragment {
    switch scalar.storage {
    case .dateText: dialect.isoText(ofUTCText: scalar.sql)
    case .dateCount(let count): dialect.isoText(ofMilliseconds: milliseconds(of: scalar.sql, in: count))
    case .timestamp, .localTimestamp:
      dialect.nativeTypes?.isoText(ofTimestamp: scalar.sql, hasZone: scalar.storage == .timestamp) ?? scalar.sql
    default: scalar.sql
    }
  }

  /// The milliseconds since 1970, and NULL where the value is no date.
  func milliseconds(of read: TypedRead) -> Fragment {
    guard case .dateCount(let count) = read.scalar.storage else {
      return dialect.milliseconds(ofISOText: values.comparable(read))
    }
    return read.isOfType.then(milliseconds(of: read.scalar.sql, in: count))
  }

  func milliseconds(of number: Fragment, in count: DateCount) -> Fragment {
    if count.isWhole { return number }
    let scaled: Fragment = "\(dialect.cast(number, to: .double)) * \(count.millisecondsPerUnit)"
    let whole = dialect.rounded(scaled)
    return count.start == 0
      ? whole : .primary("(\(whole) + \(dialect.bind(Constant(.integer(count.start), .integer))))")
  }

  /// An ordering against the instant at which a millisecond starts.
  private func compare(_ scalar: Scalar, _ inequality: Inequality, from date: Timestamp) -> SQLCondition {
    switch scalar.storage {
    case .dateCount(let count):
      return compare(count: scalar.sql, inequality, count.least(reaching: date))
    case .dateText(let spelling):
      return .atom("\(sortKey(of: scalar)) \(inequality) \(dialect.bind(spelling.least(reaching: date)))")
    default:
      guard let limit = constants.constant(.date(date), in: scalar.storage) else { return .never }
      let subject = scalar.storage == .text ? dialect.bytewise(scalar.sql) : scalar.sql
      return .atom("\(subject) \(inequality) \(dialect.bind(limit))")
    }
  }

  private func compare(count: Fragment, _ inequality: Inequality, _ limit: Double) -> SQLCondition {
    let exact = SQLCondition.atom("\(count) \(inequality) \(dialect.bind(limit))")
    // A database with types would not use the index of a column of integers for a double.
    let rounding: FloatingPointRoundingRule = inequality.admits(.less) ? .up : .down
    guard dialect.nativeTypes != nil, let whole = Int64(exactly: limit.rounded(rounding)) else { return exact }
    return .atom("\(count) \(inequality) \(dialect.bind(Constant(.integer(whole), .integer)))") && exact
  }

  /// For a date that is read from text in any zone: a test of the day that the text starts with, for an index on it.
  private func isNear(_ scalar: Scalar, _ inequality: Inequality, _ date: Timestamp) -> SQLCondition {
    guard let text = scalar.indexed else { return .always }
    let isUpper = inequality.admits(.less)
    let furthest = Timestamp(milliseconds: date.milliseconds + (isUpper ? 2 * Self.day : -Self.day))
    guard furthest.hasSortableText else { return .always }
    let widened: Inequality = isUpper ? .less : .greaterOrEqual
    return .atom("\(dialect.bytewise(text)) \(widened) \(dialect.bind(String(furthest.description.prefix(10))))")
  }
}
