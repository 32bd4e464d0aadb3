extension Postgres {
  /// A cast fails on text that is no date, and reads one with no zone in the session's.
  func isoText(ofAnyDateText text: Fragment) -> Fragment {
    let day = "^[0-9]{4}-[01][0-9]-[0-3][0-9]"
    let time = "[T ][0-9]{2}:[0-9]{2}(:[0-9]{2}([.][0-9]+)?)?"
    let subject = bytewise(text)
    // The cast would round a fraction of more than six digits.
    let cut: Fragment = "regexp_replace(\(subject), '([.][0-9]{3})[0-9]+', E'\\\\1')"
    return .primary(
      """
      CASE WHEN \(subject) LIKE '__________T________.___Z' THEN \(text) \
      WHEN \(subject) ~ \(.quoted("\(day)(\(time))?$")) THEN \(isoText(ofTimestamp: .primary(cut), hasZone: false)) \
      WHEN \(subject) ~ \(.quoted("\(day)\(time)(Z|[-+][0-9]{2}(:?[0-9]{2})?)$")) \
      THEN \(isoText(ofTimestamp: cast(.primary(cut), to: .timestamp), hasZone: true)) END
      """)
  }

  func isoText(ofUTCText text: Fragment) -> Fragment { isoText(ofAnyDateText: text) }

  /// The seconds and the rest are added apart, since a double could not hold a far date's microseconds.
  func isoText(ofMilliseconds milliseconds: Fragment) -> Fragment {
    let instant: Fragment = "to_timestamp(_x / 1000) + _x % 1000 * interval '1 millisecond'"
    return select(isoText(ofTimestamp: instant, hasZone: true), given: "\(milliseconds) AS _x")
  }

  func milliseconds(ofISOText text: Fragment) -> Fragment {
    let readable: Fragment = "regexp_replace(\(bytewise(text)), '^0000(.*)', E'0001\\\\1 BC')"
    return .primary("(extract(epoch FROM \(readable)::timestamptz) * 1000)::bigint")
  }

  /// `round` would give the even one of two integers that are as near.
  func rounded(_ number: Fragment) -> Fragment {
    .primary("trunc(\(number) + sign(\(number)) / 2)::bigint")
  }
}
