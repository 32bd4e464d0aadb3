import WhereforeCore

/// PostgreSQL, where each placeholder has a type and JSON is `jsonb`: `(doc ->> 'score')::numeric > $1::numeric`.
struct Postgres: Dialect {
  var traits: DialectTraits { Self.traits }
  var nativeTypes: (any NativeTypes)? { self }

  private static let traits = DialectTraits(
    name: "PostgreSQL",
    placeholderMark: "$",
    looseColumnQuote: "\"",
    trueLiteral: "TRUE",
    falseLiteral: "FALSE",
    hasEscapeStrings: true,
    isSame: "IS NOT DISTINCT FROM",
    isDistinct: "IS DISTINCT FROM",
    noLimit: "ALL",
    sortsNullFirst: false,
    conversionsCanFail: true,
    indexesScalarsAsArrays: true,
    foldsByFunction: false,
    optionalFunctions: [],
    innerColumns: ["key", "value"],
    // A longer name is cut short without an error, and could then be another's.
    limits: DialectTraits.Limits(bindings: 65_535, nameBytes: 63, stackDepth: 2000, treeHeight: .max))

  func bind(_ constant: Constant) -> Fragment {
    if case .blob(let bytes) = constant.value { return .primary("decode(\(bind(bytes.hex)), 'hex')") }
    // A driver may send a double as one, and the cast to numeric would keep only 15 digits of it.
    if case .real(let number) = constant.value, constant.storage != .double, !DecimalDigits(number).isShort {
      return bind(.text(constant.value.value.json), as: constant.storage, isArray: false)
    }
    return bind(constant.value, as: constant.storage, isArray: false)
  }

  /// With `= ANY`, a list that a driver binds as text would be converted to an array again for every row.
  func membership(inPacked constants: [Constant]) -> Fragment? {
    guard let storage = constants.first?.storage, constants.allSatisfy({ $0.storage == storage }) else { return nil }
    guard case .blob = constants.first?.value else {
      return "IN (SELECT unnest(\(array(of: constants, storage: storage))))"
    }
    return "IN (SELECT decode(unnest(\(array(of: constants, storage: .text))), 'hex'))"
  }

  /// The constants as one bound array: `{"a","b"}`.
  private func array(of constants: [Constant], storage: Storage) -> Fragment {
    let items = constants.map { constant -> String in
      if case .blob(let bytes) = constant.value { return "\"\(bytes.hex)\"" }
      guard case .text(let text) = constant.value else { return constant.value.value.json }
      return "\"" + text.escaping("\"\\") + "\""
    }
    return bind(.text("{" + items.joined(separator: ",") + "}"), as: storage, isArray: true)
  }

  private func bind(_ value: SQLBinding, as storage: Storage, isArray: Bool) -> Fragment {
    let brackets: StaticString = isArray ? "[]" : ""
    let suffix = "::\(Self.typeName(of: storage))\(brackets)"
    let cast = Fragment.Cast(suffix: suffix, isNeededByLiteral: suffix != "::text" && suffix != "::boolean")
    let bound = Fragment(.bound(value, cast: cast))
    guard case .enumeration(let name, _) = storage else { return bound }
    return .primary("\(bound)::\(.name(name))\(Fragment(stringLiteral: brackets))")
  }

  private static func typeName(of storage: Storage) -> StaticString {
    switch storage {
    case .text, .enumeration, .dateText: "text"
    case .integer: "bigint"
    case .double, .dateCount: "float8"
    case .decimal, .anyNumber, .likelyDouble: "numeric"
    case .boolean: "boolean"
    case .timestamp: "timestamptz"
    case .localTimestamp: "timestamp"
    case .uuid: "uuid"
    case .uuidBlob, .blob: "bytea"
    case .json: "jsonb"
    }
  }

  func cast(_ value: Fragment, to storage: Storage) -> Fragment {
    .primary("\(value.grouped)::\(Fragment(stringLiteral: Self.typeName(of: storage)))")
  }

  /// The text is no Boolean, so the cast fails.
  func failure(saying text: Fragment) -> Fragment { cast(text, to: .boolean) }

  func hex(ofBytes bytes: Fragment) -> Fragment { .primary("upper(encode(\(bytes), 'hex'))") }

  func text(ofArray elements: [(sql: Fragment, isJSON: Bool)]) -> Fragment {
    .primary("json_build_array(\(elements.map(\.sql).joined()))::text")
  }

  func sortKey(ofBase64 text: Fragment) -> Fragment {
    let bytes: Fragment = "decode(\(text), 'base64')"
    return "lpad(length(\(bytes))::text, 10, '0') || upper(encode(\(bytes), 'hex') COLLATE \"C\")"
  }

  /// A row does not keep its fields' collations, so the text goes in as bytes.
  func sortKey(rank: Int, number: Scalar?, text: Fragment?) -> Fragment {
    let number: Fragment = number.map(decimal) ?? "0::numeric"
    let bytes: Fragment = text.map { "convert_to(\($0), 'UTF8')" } ?? "''::bytea"
    return .primary("ROW(\(rank), \(number), \(bytes))")
  }

  /// Text sorts by its bytes in the first key. Any other type is NULL there, and sorts by the second.
  func sortKeys(ofUntyped column: Fragment) -> [Fragment] {
    [bytewise("CASE WHEN pg_typeof(\(column)) IN ('text', 'varchar') THEN \(column)::text END"), column]
  }
}

extension Postgres: NativeTypes {
  /// There is no year 0 here: it is 1 BC.
  func text(ofTimestamp date: Timestamp) -> String {
    let iso = date.description
    return iso.hasPrefix("0000") ? "0001\(iso.dropFirst(4)) BC" : iso
  }

  func isoText(ofTimestamp value: Fragment, hasZone: Bool) -> Fragment {
    let local: Fragment = hasZone ? "\(value.grouped) AT TIME ZONE 'UTC'" : cast(value, to: .localTimestamp)
    return .primary("to_char(\(local), 'YYYY-MM-DD\"T\"HH24:MI:SS.MS\"Z\"')")
  }

  func json(ofNativeArray array: Fragment) -> Fragment { .primary("to_jsonb(\(array))") }
  func count(ofNativeArray array: Fragment) -> Fragment { .primary("cardinality(\(array))") }

  func elements(ofNativeArray array: Fragment) -> Fragment {
    "LATERAL (SELECT * FROM unnest(\(array)) WITH ORDINALITY AS _0(value, key))"
  }

  /// The cast does nothing to a column of that very type, so a GIN index on it still serves.
  func overlaps(_ array: Fragment, _ constants: [Constant], storage: Storage) -> SQLCondition? {
    if case .enumeration = storage { return nil }
    // The sub-query converts the bound text once, and not for every row.
    return .atom("\(cast(array, to: storage))[] && (SELECT \(self.array(of: constants, storage: storage)))")
  }
}

extension String {
  /// The text with a backslash before each of some characters.
  func escaping(_ special: String) -> String {
    var escaped = ""
    for scalar in unicodeScalars {
      if special.unicodeScalars.contains(scalar) { escaped.unicodeScalars.append("\\") }
      escaped.unicodeScalars.append(scalar)
    }
    return escaped
  }
}
