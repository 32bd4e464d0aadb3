import WhereforeCore

struct SQLite: Engine {
  var traits: EngineTraits { Self.traits }

  private static let traits = EngineTraits(
    name: "SQLite", placeholderMark: "?",
    // An unknown name in double quotes is read as a string, and a column called "true" takes the place of TRUE.
    looseColumnQuote: "`", truths: ("1", "0"), hasEscapeStrings: false, sameness: ("IS", "IS NOT"), noLimit: "-1",
    sortsNullFirst: true, hasNativeTypes: false, conversionsCanFail: false, failsOutOfRange: false,
    takesFunctions: true,
    innerColumns: ["key", "value", "type", "atom", "id", "parent", "fullkey", "path", "json", "root", "rowid", "oid"],
    limits: (bindings: 32_766, nameBytes: .max, stackDepth: 98, treeHeight: 1000))

  func bind(_ constant: Constant) -> Fragment {
    switch (constant.value, constant.storage) {
    case (.boolean(let truth), _): .bound(.integer(truth ? 1 : 0))
    // SQLite does not always read a decimal as the nearest double, so the constant is read as the JSON was.
    case (.text, .decimal): "(\(.bound(constant.value)) + 0)"
    default: .bound(constant.value)
    }
  }

  func membership(inPacked constants: [Constant]) -> Fragment? {
    var column: Fragment = "value"
    let items = constants.map { constant in
      guard constant.storage != .decimal else { return constant.value.value.string ?? constant.json }
      guard case .real(let number) = constant.value else { return constant.json }
      // A decimal might not be read as this very double, so it goes as a whole number and a power of two.
      column = "iif(type = 'array', (value ->> 0) * pow(2, value ->> 1), value)"
      let width = number.significandWidth
      let whole = Double(sign: number.sign, exponent: width, significand: number.significand)
      return "[\(whole.shortestDescription),\(number.isZero ? 0 : number.exponent - width)]"
    }
    return "IN (SELECT \(column) FROM json_each(\(bind("[" + items.joined(separator: ",") + "]"))))"
  }

  func cast(_ value: Fragment, to storage: Storage) -> Fragment {
    switch storage {
    case .double: "CAST(\(value) AS REAL)"
    case .integer: "CAST(\(value) AS INTEGER)"
    case .text: "CAST(\(value) AS TEXT)"
    default: value
    }
  }

  func bytewise(_ text: Fragment) -> Fragment { text }
  func isoText(ofTimestamp value: Fragment) -> Fragment { value }
  func withoutCollation(_ column: Fragment) -> Fragment { "\(column) COLLATE BINARY" }
  func overlaps(_ array: Fragment, _ constants: [Constant], storage: Storage) -> Truth? { nil }

  /// The number of digits, and then each digit as a character that sorts by its value.
  func sortKey(ofBase64 text: Fragment) -> Fragment {
    """
    (SELECT char(65536 + length(_digits) / 65536, 65536 + length(_digits) % 65536) || group_concat(char(64 + instr(\
    'ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/', substr(_digits, key + 1, 1))), '') \
    FROM (SELECT rtrim(\(text), '=') AS _digits), \
    json_each('[' || replace(hex(zeroblob(length(_digits))), '00', '0,') || '0]') WHERE _digits IS NOT NULL)
    """
  }

  func sortKeys(ofUntyped column: Fragment) -> [Fragment] { [column] }

  /// Numbers sort before text by themselves. The ranks below them take the two least numbers.
  func sortKey(rank: Int, number: Fragment?, text: Fragment?) -> Fragment {
    if let number { return number }
    guard rank > Cell.null.sortRank else { return rank == Cell.null.sortRank ? "-1.7976931348623157e308" : "-9e999" }
    let prefix = Fragment.quoted(rank.padded(to: 2))
    return text.map { "\(prefix) || \($0.grouped)" } ?? prefix
  }

  func finite(_ number: Fragment) -> Fragment { "nullif(nullif(\(number), 9e999), -9e999)" }
  func guarded(_ operation: MathFunction, _ x: Fragment, _ y: Fragment) -> Fragment? { nil }
  func atMostOne(_ number: Fragment) -> Fragment { "min(\(number), 1.0)" }

  func apply(_ function: EngineFunction, _ x: Fragment, _ y: Fragment) -> Fragment {
    switch function {
    case .modulus: "mod(\(x), \(y))"
    case .power: "pow(\(x), \(y))"
    case .squareRoot: "sqrt(\(x))"
    // Some versions divide by ln(10), which misses the powers of ten.
    case .commonLogarithm: "iif(pow(10, round(log10(\(x)))) = \(x), round(log10(\(x))), log10(\(x)))"
    case .naturalLogarithm: "ln(\(x))"
    case .exponential: "exp(\(x))"
    case .bitwiseXor: "(\(x) | \(y)) & ~(\(x) & \(y))"
    case .shiftLeft: "\(x) << \(y)"
    case .shiftRight: "\(x) >> \(y)"
    }
  }
}

extension Constant {
  fileprivate var json: String { value.value.json }
}
