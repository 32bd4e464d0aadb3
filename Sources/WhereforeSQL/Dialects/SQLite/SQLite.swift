import WhereforeCore

/// SQLite, where a column may hold any type and JSON is text: `doc ->> '$.score' > ?1`.
struct SQLite: Dialect {
  /// How the decimals in JSON are read, such as 41.001417. All but the first need our functions.
  enum Decimals {
    /// By any release, which may be one double off: the caller's own database.
    case unknown
    /// By a build that is known to give the nearest double: a store on SQLite 3.53.
    case exact
    /// By a build that gives the nearest double once ``SQLFunction/json`` has respelled them: a store on SQLite 3.45.
    case respelled
  }

  var decimals = Decimals.unknown
  var traits: DialectTraits { Self.traits }

  private static let traits = DialectTraits(
    name: "SQLite",
    placeholderMark: "?",
    // An unknown name in double quotes is read as a string.
    looseColumnQuote: "`",
    // A column called "true" would take the place of TRUE.
    trueLiteral: "1",
    falseLiteral: "0",
    hasEscapeStrings: false,
    isSame: "IS",
    isDistinct: "IS NOT",
    noLimit: "-1",
    sortsNullFirst: true,
    conversionsCanFail: false,
    indexesScalarsAsArrays: false,
    foldsByFunction: true,
    optionalFunctions: [
      "acos", "acosh", "asin", "asinh", "atan", "atan2", "atanh", "ceil", "ceiling", "cos", "cosh", "degrees", "exp",
      "floor", "ln", "log", "log10", "log2", "mod", "pi", "pow", "power", "radians", "sin", "sinh", "sqrt", "tan",
      "tanh", "trunc",
    ],
    innerColumns: ["key", "value", "type", "atom", "id", "parent", "fullkey", "path", "json", "root", "rowid", "oid"],
    limits: DialectTraits.Limits(bindings: 32_766, nameBytes: .max, stackDepth: 98, treeHeight: 1000))

  func bind(_ constant: Constant) -> Fragment {
    if case .boolean(let isTrue) = constant.value { return .bound(.integer(isTrue ? 1 : 0)) }
    if case .text(let text) = constant.value, constant.storage == .decimal { return bind(decimal: text) }
    return .bound(constant.value)
  }

  func cast(_ value: Fragment, to storage: Storage) -> Fragment {
    switch storage {
    case .double: .primary("CAST(\(value) AS REAL)")
    case .integer: .primary("CAST(\(value) AS INTEGER)")
    case .text: .primary("CAST(\(value) AS TEXT)")
    default: value
    }
  }

  /// The text is no JSON path, so the call fails.
  func failure(saying text: Fragment) -> Fragment { .primary("json_extract('0', \(text))") }

  func hex(ofBytes bytes: Fragment) -> Fragment { .primary("nullif(hex(\(bytes)), '')") }

  /// This is worked out for every row of a page, so the JSON is not parsed again.
  func text(ofArray elements: [(sql: Fragment, isJSON: Bool)]) -> Fragment {
    let arguments: [Fragment] = elements.map { $0.isJSON ? "json(\($0.sql))" : $0.sql }
    return .primary("json_array(\(arguments.joined()))")
  }

  func sortKeys(ofUntyped column: Fragment) -> [Fragment] { [withoutCollation(column)] }

  /// The number of digits, and then each digit as a character that sorts by its value.
  func sortKey(ofBase64 text: Fragment) -> Fragment {
    let key: Fragment = """
      (SELECT char(65536 + length(_digits) / 65536, 65536 + length(_digits) % 65536) || group_concat(char(64 + instr(\
      'ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/', substr(_digits, key + 1, 1))), '') \
      FROM (SELECT rtrim(\(text), '=') AS _digits), \
      json_each('[' || replace(hex(zeroblob(length(_digits))), '00', '0,') || '0]') WHERE _digits IS NOT NULL)
      """
    return .primary(key)
  }

  /// Numbers sort before text by themselves. The two ranks below them take NULL and minus infinity.
  func sortKey(rank: Int, number: Scalar?, text: Fragment?) -> Fragment {
    if let number { return number.sql }
    if rank < ValueType.null.sortRank { return .null }
    if rank == ValueType.null.sortRank { return "-9e999" }
    let prefix = Fragment.quoted(rank.padded(to: 2))
    guard let text else { return prefix }
    return "\(prefix) || \(text.grouped)"
  }
}
