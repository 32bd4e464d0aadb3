import WhereforeCore

/// Writes the conversions between dates and counts of seconds: `CAST(due, 'NSNumber')`, `due.timeIntervalSince1970`.
struct CastWriter: ContextWriter {
  let context: SQLContext
  private var arithmetic: ArithmeticWriter { ArithmeticWriter(context: context) }

  /// `CAST(x, 'NSDate')`. A column that no schema describes is taken to hold seconds.
  func date(from value: SQLValue) -> SQLValue {
    cases.map(value) { value in
      let counted = arithmetic.double(value).map(date(secondsSince2001:)) ?? .missing
      guard !value.isUntyped, let read = values.read(value, as: .date) else { return counted }
      return .choice(read.isOfType, .scalar(read.scalar), otherwise: counted)
    }
  }

  /// `CAST(x, 'NSNumber')`. A column that no schema describes is taken to hold dates.
  func number(from value: SQLValue) -> SQLValue {
    cases.map(value) { value in
      if value.isUntyped { context.note(.assumedType, "With no schema, the column is taken to hold dates.") }
      let isDate = values.read(value, as: .date)?.isOfType ?? .never
      let seconds = seconds(from: Timestamp(milliseconds: Timestamp.startOf2001), to: value)
      if isDate.isAlways { return seconds }
      return .choice(isDate, seconds, otherwise: AccessorWriter(context: context).read(.doubleValue, of: value))
    }
  }

  /// The seconds from an instant to a date, and nil for any other value.
  func seconds(from start: Timestamp, to value: SQLValue) -> SQLValue {
    let seconds = cases.sql(for: value) { value in
      guard let read = values.read(value, as: .date) else { return nil }
      let milliseconds = dialect.cast(dates.milliseconds(of: read), to: .double)
      return "(\(milliseconds) - \(dialect.bind(Double(start.milliseconds)))) / 1000"
    }
    return .number(seconds?.grouped, mayOverflow: false)
  }

  private func date(secondsSince2001 seconds: Fragment) -> SQLValue {
    let count = DateCount.secondsSince2001
    func isWithin(_ milliseconds: ClosedRange<Int64>) -> SQLCondition {
      let first = count.least(reaching: Timestamp(milliseconds: milliseconds.lowerBound))
      let end = count.least(reaching: Timestamp(milliseconds: milliseconds.upperBound + 1))
      return .atom("_x >= \(dialect.bind(first))") && .atom("_x < \(dialect.bind(end))")
    }
    let hasText = isWithin(Timestamp.withSortableText)
    let stop = stops.stop(
      if: isWithin(Timestamp.valid) && hasText.negated, because: "a date is outside the years 0 to 9999")
    let choices = [(hasText, dates.milliseconds(of: "_x", in: count)), (stop, .null)]
    let milliseconds = dialect.select(SQLCondition.first(of: choices, otherwise: nil), given: "\(seconds) AS _x")
    return .scalar(Scalar(milliseconds, .date, .dateCount(.wholeMilliseconds)))
  }
}
