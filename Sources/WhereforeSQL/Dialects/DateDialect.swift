/// How a database converts dates that are held as text or as numbers. ISO text is `2024-06-01T18:00:00.000Z`.
protocol DateDialect: ScalarDialect {
  /// The ISO text of a day, or of a time with any fraction and any zone. One with no zone is in UTC.
  /// It gives NULL for other text, unless that is shaped like ISO text.
  func isoText(ofAnyDateText text: Fragment) -> Fragment
  /// The same, for text in a ``DateSpelling``.
  func isoText(ofUTCText text: Fragment) -> Fragment
  /// From the milliseconds since 1970, in the years 0 to 9999.
  func isoText(ofMilliseconds milliseconds: Fragment) -> Fragment
  func milliseconds(ofISOText text: Fragment) -> Fragment
  /// The nearest integer to a double, and of two the one further from 0.
  func rounded(_ number: Fragment) -> Fragment
}
