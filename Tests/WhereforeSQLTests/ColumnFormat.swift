import Foundation
import Wherefore
import WhereforeDatabaseSupport
import WhereforeTestSupport

/// One way in which apps keep a value in a column. The cells are written without any of Wherefore's own conversions.
struct ColumnFormat: Sendable {
  let declaration: String
  /// The type to declare, where a database does not tell it.
  var type: SQLType?
  /// A value as a query sees it, and its SQL.
  let cell: @Sendable (inout SeededRandom) -> (value: QueryValue, sql: String)

  static func all(for engine: Engine) -> [ColumnFormat] { engine == .sqlite ? shared + sqlite : shared + postgres }

  /// The formats of an id, each with the id and the SQL for a row's number. Integers are the most common.
  static func ids(for engine: Engine) -> [(declaration: String, cell: (Int) -> (id: String, sql: String))] {
    func uuid(_ row: Int) -> String { String(format: "%08X-0000-4000-8000-00000000000A", row * 0x0BAD_F00D) }
    func integer(_ row: Int) -> (id: String, sql: String) { ("\(row * 3)", "\(row * 3)") }
    func text(_ row: Int) -> (id: String, sql: String) { ("k\(row)", "'k\(row)'") }
    func blob(_ row: Int) -> (id: String, sql: String) { (uuid(row), "x'\(uuid(row).replacing("-", with: ""))'") }
    func native(_ row: Int) -> (id: String, sql: String) { (uuid(row).lowercased(), quoted(uuid(row))) }
    let ofUUIDs = (declaration: engine == .sqlite ? "blob" : "uuid", cell: engine == .sqlite ? blob : native)
    return [("integer", integer), ("integer", integer), ("text", text), ofUUIDs]
  }

  private static let shared = [
    text("text"), text("varchar(40)"), whole("bigint"),
    ColumnFormat(declaration: "double precision") { random in
      let number = random.pick([0, 1, 2, 2.5, -0.5, 100, 0.125])
      return (.double(number), "\(number)")
    },
    ColumnFormat(declaration: "boolean") { $0.chance(50) ? (true, "true") : (false, "false") },
    count("double precision", .unixSeconds) { "\(Double($0) / 1000)" },
    count("bigint", .unixSeconds, step: 1000) { "\($0 / 1000)" },
    count("bigint", .unixMilliseconds) { "\($0)" },
    count("double precision", .secondsSince2001) { "\(Double($0 - 978_307_200_000) / 1000 + 0.0002)" },
  ]

  private static let sqlite = [
    text("text COLLATE NOCASE"), text("text COLLATE RTRIM"), jsonArray("text"),
    date("datetime", "yyyy-MM-dd HH:mm:ss.SSS"), date("datetime", "yyyy-MM-dd HH:mm:ss.SSS'456'"),
    date("text", "yyyy-MM-dd HH:mm:ss", step: 1000), date("date", "yyyy-MM-dd", step: 86_400_000),
    date("text", "yyyy-MM-dd'T'HH:mm:ss.SSS'Z'"), date("text", "yyyy-MM-dd'T'HH:mm:ss'Z'", step: 1000),
    date("datetime", "yyyy-MM-dd'T'HH:mm:ss.SSSxxx", zone: 7200), uuid("blob"),
    ColumnFormat(declaration: "", type: .mixed) { $0.pick([(1, "1"), (2.5, "2.5"), ("1", "'1'"), ("a", "'a'")]) },
  ]

  private static let postgres = [
    text(#"text COLLATE "C""#), text("text COLLATE pg_temp.loose"), whole("smallint"), whole("numeric"),
    ColumnFormat(declaration: "real") { $0.pick([(0.1, "0.1"), (2, "2"), (2.5, "2.5")]) },
    jsonArray("jsonb", as: .jsonArray), jsonArray("json"), uuid("uuid"),
    ColumnFormat(declaration: "text[]") { random in
      let words = random.some(0...3) { $0.text() }
      return (words.queryValue, "ARRAY[\(words.map(quoted).joined(separator: ", "))]::text[]")
    },
    date("timestamptz", "yyyy-MM-dd HH:mm:ss.SSS'456'xxx", zone: 7200), date("timestamp", "yyyy-MM-dd HH:mm:ss.SSS"),
    date("date", "yyyy-MM-dd", step: 86_400_000), date("text", "yyyy-MM-dd HH:mm:ss.SSS", as: .dateText),
    date("text", "yyyy-MM-dd'T'HH:mm:ssxx", as: .anyDateText, step: 1000, zone: -3600),
  ]

  private static func quoted(_ text: String) -> String {
    "'" + text.unicodeScalars.map { $0 == "'" ? "''" : String($0) }.joined() + "'"
  }

  private static func text(_ declaration: String) -> ColumnFormat {
    ColumnFormat(declaration: declaration) { random in
      let text = random.text()
      return (.string(text), quoted(text))
    }
  }

  private static func whole(_ declaration: String) -> ColumnFormat {
    ColumnFormat(declaration: declaration) { random in
      let number = random.pick([0, 1, 2, 3, 5, -1, 100])
      return (number.queryValue, "\(number)")
    }
  }

  private static func uuid(_ declaration: String) -> ColumnFormat {
    ColumnFormat(declaration: declaration) { random in
      let text = random.pick(["0", "9", "A", "F"]) + "0112233-4455-6677-8899-AABBCCDDEEFF"
      guard declaration == "blob" else { return (.string(text.lowercased()), quoted(text)) }
      return (.string(text), "x'\(text.replacing("-", with: ""))'")
    }
  }

  private static func jsonArray(_ declaration: String, as type: SQLType? = nil) -> ColumnFormat {
    ColumnFormat(declaration: declaration, type: type) { random in
      let array = QueryValue.array(random.some(0...3) { $0.pick([1, 2, 2.5, "a", "A", "b", true, .null, ["x": 1]]) })
      return (array, quoted(array.json))
    }
  }

  /// A date whose milliseconds are a multiple of `step`.
  private static func instant(_ random: inout SeededRandom, step: Int64) -> Int64 {
    (World.now.milliseconds + random.pick([0, 1, 1000, -86_400_000, 86_400_000, -2_000_000_000_250])) / step * step
  }

  private static func count(
    _ declaration: String, _ type: SQLType, step: Int64 = 1, _ write: @escaping @Sendable (Int64) -> String
  ) -> ColumnFormat {
    ColumnFormat(declaration: declaration, type: type) { random in
      let milliseconds = instant(&random, step: step)
      return (.date(Timestamp(milliseconds: milliseconds)), write(milliseconds))
    }
  }

  private static func date(
    _ declaration: String, _ pattern: String, as type: SQLType? = nil, step: Int64 = 1, zone: Int = 0
  ) -> ColumnFormat {
    ColumnFormat(declaration: declaration, type: type) { random in
      let milliseconds = instant(&random, step: step)
      let formatter = DateFormatter()
      formatter.locale = Locale(identifier: "en_US_POSIX")
      formatter.timeZone = TimeZone(secondsFromGMT: zone)
      formatter.dateFormat = pattern
      let text = formatter.string(from: Date(timeIntervalSince1970: Double(milliseconds) / 1000))
      return (.date(Timestamp(milliseconds: milliseconds)), quoted(text))
    }
  }
}
