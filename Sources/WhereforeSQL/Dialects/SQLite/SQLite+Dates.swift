extension SQLite {
  private static let isoFormat: Fragment = "'%Y-%m-%dT%H:%M:%fZ'"

  /// `strftime` would round a longer fraction, take `+02:00` but not `+0200`, and read a number or `now` as a date.
  func isoText(ofAnyDateText text: Fragment) -> Fragment {
    let local: Fragment = "substr(_x, 1, min(23, length(_x) - length(_zone)))"
    let zone: Fragment = """
      CASE length(_zone) WHEN 3 THEN _zone || ':00' WHEN 5 THEN substr(_zone, 1, 3) || ':' || substr(_zone, 4) \
      ELSE _zone END
      """
    let converted = select(
      "strftime(\(Self.isoFormat), \(local) || \(zone))",
      given: "\(text) AS _x, ltrim(substr(\(text), 17), ':.0123456789') AS _zone")
    return .primary(
      "CASE WHEN \(text) GLOB '??????????T????????.???Z' THEN \(text) WHEN \(text) GLOB '????-??-??*' THEN \(converted) END"
    )
  }

  func isoText(ofUTCText text: Fragment) -> Fragment {
    .primary("strftime(\(Self.isoFormat), substr(\(text), 1, 23))")
  }

  func isoText(ofMilliseconds milliseconds: Fragment) -> Fragment {
    .primary("strftime(\(Self.isoFormat), \(milliseconds.grouped) / 1000.0, 'unixepoch')")
  }

  func milliseconds(ofISOText text: Fragment) -> Fragment {
    .primary("(strftime('%s', substr(\(text), 1, 19)) * 1000 + substr(\(text), 21, 3))")
  }

  func rounded(_ number: Fragment) -> Fragment { cast("round(\(number))", to: .integer) }
}
