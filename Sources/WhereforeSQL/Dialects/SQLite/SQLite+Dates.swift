extension SQLite {
  private static let isoFormat: Fragment = "'%Y-%m-%dT%H:%M:%fZ'"

  /// `strftime` would round a longer fraction, take `+02:00` but not `+0200`, and read a number or `now` as a date.
  func isoText(ofAnyDateText text: Fragment) -> Fragment {
    let local: Fragment = "substr(_x, 1, min(23, length(_x) - length(_zone)))"
    let offset: Fragment = "substr(_zone, 1, 3) || ':' || substr('00' || ltrim(substr(_zone, 4), ':'), -2)"
    let converted = select(
      "strftime(\(Self.isoFormat), \(local) || iif(_zone IN ('', 'Z'), '', \(offset)))",
      given: "\(text) AS _x, ltrim(substr(\(text), 17), ':.0123456789') AS _zone")
    return .primary(
      "CASE WHEN \(text) GLOB '??????????T????????.???Z' THEN \(text) WHEN \(text) GLOB '????-??-??*' THEN \(converted) END"
    )
  }

  func isoText(ofMilliseconds milliseconds: Fragment) -> Fragment {
    .primary("strftime(\(Self.isoFormat), \(milliseconds.grouped) / 1000.0, 'unixepoch')")
  }

  func milliseconds(ofISOText text: Fragment) -> Fragment {
    .primary("(strftime('%s', substr(\(text), 1, 19)) * 1000 + substr(\(text), 21, 3))")
  }

  func rounded(_ number: Fragment) -> Fragment { cast("round(\(number))", to: .integer) }
}
