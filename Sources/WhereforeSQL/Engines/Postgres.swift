import WhereforeCore

struct Postgres: Engine {
  var traits: EngineTraits { Self.traits }

  private static let traits = EngineTraits(
    name: "PostgreSQL", placeholderMark: "$", looseColumnQuote: "\"", truths: ("TRUE", "FALSE"), hasEscapeStrings: true,
    sameness: ("IS NOT DISTINCT FROM", "IS DISTINCT FROM"), noLimit: "ALL", sortsNullFirst: false,
    hasNativeTypes: true, conversionsCanFail: true, failsOutOfRange: true, takesFunctions: false,
    innerColumns: ["key", "value"],
    // A longer name is cut short without an error, and could then be another's.
    limits: (bindings: 65_535, nameBytes: 63, stackDepth: 2000, treeHeight: .max))

  func bind(_ constant: Constant) -> Fragment { bind(constant.value, as: constant.storage, suffix: "") }

  func membership(inPacked constants: [Constant]) -> Fragment? {
    guard let storage = constants.first?.storage, constants.allSatisfy({ $0.storage == storage }) else { return nil }
    return "= ANY(\(array(of: constants, storage: storage)))"
  }

  /// The cast does nothing to a column of that very type, so a GIN index on it still serves.
  func overlaps(_ array: Fragment, _ constants: [Constant], storage: Storage) -> Truth? {
    if case .enumeration = storage { return nil }
    return .atom("\(cast(array, to: storage))[] && \(self.array(of: constants, storage: storage))")
  }

  private func array(of constants: [Constant], storage: Storage) -> Fragment {
    let items = constants.map(\.value.value).map { item in
      item.string.map { "\"" + $0.escaping("\"\\") + "\"" } ?? item.json
    }
    return bind(.text("{" + items.joined(separator: ",") + "}"), as: storage, suffix: "[]")
  }

  private func bind(_ value: SQLBinding, as storage: Storage, suffix: StaticString) -> Fragment {
    let bound = Fragment(.bound(value, cast: "\(Self.typeName(of: storage))\(suffix)"))
    guard case .enumeration(let name, _) = storage else { return bound }
    return "\(bound)::\(.name(name))\(Fragment(stringLiteral: suffix))"
  }

  private static func typeName(of storage: Storage) -> StaticString {
    switch storage {
    case .text, .enumeration: "text"
    case .integer: "bigint"
    case .double: "float8"
    case .decimal, .anyNumber: "numeric"
    case .boolean: "boolean"
    case .timestamp: "timestamptz"
    case .uuid: "uuid"
    case .json: "jsonb"
    }
  }

  func cast(_ value: Fragment, to storage: Storage) -> Fragment {
    "\(value.grouped)::\(Fragment(stringLiteral: Self.typeName(of: storage)))"
  }

  func withoutCollation(_ column: Fragment) -> Fragment { column }
  func bytewise(_ text: Fragment) -> Fragment { "\(text.grouped) COLLATE \"C\"" }

  func isoText(ofTimestamp value: Fragment) -> Fragment {
    "to_char(\(value.grouped) AT TIME ZONE 'UTC', 'YYYY-MM-DD\"T\"HH24:MI:SS.MS\"Z\"')"
  }

  func sortKey(ofBase64 text: Fragment) -> Fragment {
    let bytes: Fragment = "decode(\(text), 'base64')"
    return "lpad(length(\(bytes))::text, 10, '0') || upper(encode(\(bytes), 'hex') COLLATE \"C\")"
  }

  /// A row does not keep its fields' collations, so the text goes in as bytes.
  func sortKey(rank: Int, number: Fragment?, text: Fragment?) -> Fragment {
    "ROW(\(rank), \(cast(number ?? "0", to: .decimal)), \(text.map { "convert_to(\($0), 'UTF8')" } ?? "''::bytea"))"
  }

  func sortKeys(ofUntyped column: Fragment) -> [Fragment] {
    [bytewise("CASE WHEN pg_typeof(\(column)) IN ('text', 'varchar') THEN \(column)::text END"), column]
  }

  /// PostgreSQL raises an error instead.
  func finite(_ number: Fragment) -> Fragment { number }

  func guarded(_ operation: MathFunction, _ x: Fragment, _ y: Fragment) -> Fragment? {
    let cases: Fragment =
      switch operation {
      case .multiply:
        "WHEN _x = 0 OR _y = 0 THEN _x * _y ELSE \(inRange(exponent: "ln(abs(_x)) + ln(abs(_y))", "_x * _y"))"
      case .divide:
        "WHEN _y = 0 THEN NULL WHEN _x = 0 THEN _x / _y ELSE \(inRange(exponent: "ln(abs(_x)) - ln(abs(_y))", "_x / _y"))"
      default:
        "WHEN abs(_x) < 1 OR abs(_y) < 1 THEN _x + _y WHEN abs(_x / 2 + _y / 2) <= 8.988465674311579e307 THEN _x + _y"
      }
    return choice(cases, x: x, y: operation == .subtract ? "(- \(y))" : y)
  }

  /// A CASE on `_x` and `_y`, each worked out once. The OFFSET keeps the planner from folding, and failing on, a branch
  /// that is never taken.
  private func choice(_ cases: Fragment, x: Fragment, y: Fragment) -> Fragment {
    "(SELECT CASE \(cases) END FROM (SELECT \(x) AS _x, \(cast(y, to: .double)) AS _y OFFSET 0) AS _0)"
  }

  /// `least` would pass over a NULL.
  func atMostOne(_ number: Fragment) -> Fragment { "float8smaller(\(number), 1)" }

  func apply(_ function: EngineFunction, _ x: Fragment, _ y: Fragment) -> Fragment {
    switch function {
    case .modulus: remainder(x, y)
    case .power:
      """
      CASE WHEN \(x) = 0 THEN CASE WHEN \(y) >= 0 THEN power(0::float8, abs(\(y))) END \
      WHEN \(x) > 0 OR \(y) = trunc(\(y)) THEN \(inRange(exponent: "\(y)::numeric * ln(abs(\(x)))::numeric", "power(\(x), \(y))")) END
      """
    case .squareRoot: "CASE WHEN \(x) >= 0 THEN sqrt(\(x)) END"
    case .commonLogarithm: "CASE WHEN \(x) > 0 THEN log(\(x)) END"
    case .naturalLogarithm: "CASE WHEN \(x) > 0 THEN ln(\(x)) END"
    case .exponential: inRange(exponent: x, "exp(\(x))")
    case .bitwiseXor: "\(x) # \(y)"
    case .shiftLeft: shift(x, left: y)
    case .shiftRight: shift(x, left: "(-\(y)::numeric)")
    }
  }

  /// The result, given its natural logarithm: 0 where it would underflow and NULL where it would overflow.
  private func inRange(exponent: Fragment, _ result: Fragment) -> Fragment {
    "CASE WHEN \(exponent) < -745.1332191019411 THEN 0 WHEN \(exponent) <= 709.782712893384 THEN \(result) END"
  }

  /// The operators take their count modulo 64.
  private func shift(_ bits: Fragment, left count: Fragment) -> Fragment {
    """
    CASE WHEN \(count) >= 64 THEN \(bits) & 0 WHEN \(count) >= 0 THEN \(bits) << \(count)::int \
    WHEN \(count) < 0 THEN \(bits) >> (-greatest(\(count), -63))::int END
    """
  }

  /// There is no `%` on doubles, and a cast to numeric rounds. Unless both are whole, each is turned into the number
  /// of times that it holds the least double, 2^-1074, where the remainder is exact.
  private func remainder(_ x: Fragment, _ y: Fragment) -> Fragment {
    func units(_ number: Fragment) -> Fragment {
      """
      (SELECT (_bits % 4503599627370496 + least(_bits >> 52, 1) * 4503599627370496) \
      * 2::numeric ^ greatest((_bits >> 52) - 1, 0) \
      FROM (SELECT ('x' || encode(float8send(abs(\(number))), 'hex'))::bit(64)::bigint AS _bits) AS _0)
      """
    }
    let cases: Fragment = """
      WHEN _y = 0 THEN NULL WHEN _x = trunc(_x) AND _y = trunc(_y) AND abs(_x) < 9e18 AND abs(_y) < 9e18 \
      THEN (_x::bigint % _y::bigint)::float8 \
      ELSE sign(_x) * (trunc(\(units("_x")) % \(units("_y"))) * trunc(5::numeric ^ 1074) * 1e-1074)::float8
      """
    return choice(cases, x: x, y: y)
  }
}

extension String {
  /// The text with a backslash before each of some characters.
  func escaping(_ special: String) -> String {
    unicodeScalars.map { special.unicodeScalars.contains($0) ? "\\\($0)" : String($0) }.joined()
  }
}
