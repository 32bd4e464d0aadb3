import WhereforeCore

/// The spellings in which databases differ: where a needle occurs is `instr` in one and `strpos` in another.
///
/// What a query means is the writers' business, and is not repeated here. They ask what a dialect can do, and never
/// which one it is.
protocol Dialect: JSONDialect, TextDialect, NumberDialect, DateDialect {}

/// What the parts of a dialect share: how to bind, convert and sort a scalar, as in `$1::bigint` or `CAST(n AS REAL)`.
protocol ScalarDialect: Sendable {
  var traits: DialectTraits { get }
  /// Nil, the default, if timestamps, UUIDs, enums and arrays are all kept as text.
  var nativeTypes: (any NativeTypes)? { get }

  func bind(_ constant: Constant) -> Fragment
  /// What follows a value to ask whether it is among many constants, bound as one. Nil if they cannot be.
  func membership(inPacked constants: [Constant]) -> Fragment?
  func cast(_ value: Fragment, to storage: Storage) -> Fragment
  /// Ends the statement with an error that quotes the text, unless that is NULL.
  func failure(saying text: Fragment) -> Fragment
  /// Two digits in upper case for each byte, and NULL for NULL.
  func hex(ofBytes bytes: Fragment) -> Fragment
  /// The text of a JSON array, by the cheapest way. An element is JSON, or else text, an integer or a timestamp.
  func text(ofArray elements: [(sql: Fragment, isJSON: Bool)]) -> Fragment
  /// Text that sorts as bytes do: by length, then by content.
  func sortKey(ofBase64 text: Fragment) -> Fragment
  /// One value that sorts by rank, and then by the number or the text.
  func sortKey(rank: Int, number: Scalar?, text: Fragment?) -> Fragment
  /// What to sort by for a column of unknown type.
  func sortKeys(ofUntyped column: Fragment) -> [Fragment]
}

extension ScalarDialect {
  var nativeTypes: (any NativeTypes)? { nil }

  func bind(_ text: String) -> Fragment { bind(Constant(.text(text), .text)) }
  func bind(_ number: Double) -> Fragment { bind(Constant(.real(number), .double)) }

  /// How a column of a declared type is held. With no native types, an enum is text and an `integer` is any number.
  func storage(forDeclared storage: Storage) -> Storage {
    guard nativeTypes == nil else { return storage }
    switch storage {
    case .integer, .double, .decimal, .anyNumber, .likelyDouble, .json: return .anyNumber
    case .text, .timestamp, .enumeration: return .text
    case .localTimestamp: return .dateText(.spaced)
    case .boolean, .dateText, .dateCount, .uuid, .uuidBlob, .blob: return storage
    }
  }

  /// What keeps a planner from merging a sub-query into its user, and so from repeating its work, or from folding and
  /// failing on a branch that is never taken.
  var fence: Fragment { " LIMIT \(traits.noLimit) OFFSET 0" }

  /// A result from named values, each worked out once: `_x * _x`, given `a + b AS _x`.
  ///
  /// The names start with `_`, and the result reads nothing else. ALL tells ``ParserDepth`` that no column of the
  /// caller's is hidden.
  func select(_ result: Fragment, given values: Fragment) -> Fragment {
    .primary("(SELECT ALL \(result) FROM (SELECT ALL \(values)\(fence)) AS _0)")
  }

  /// `left = right`, whose opposite also holds where `left` is NULL.
  func equal(_ left: Fragment, toNonNull right: Fragment) -> SQLCondition {
    .atom("\(left) = \(right)", opposite: "\(left) \(traits.isDistinct) \(right)")
  }
}

/// What a database with types of its own for timestamps and arrays does with them, such as `cardinality(tags)`.
protocol NativeTypes: Sendable {
  /// The text that a date is bound as, to be read as a timestamp.
  func text(ofTimestamp date: Timestamp) -> String
  /// A timestamp as ISO 8601 text.
  func isoText(ofTimestamp value: Fragment, hasZone: Bool) -> Fragment
  func json(ofNativeArray array: Fragment) -> Fragment
  func count(ofNativeArray array: Fragment) -> Fragment
  /// Rows with a `value`, and a `key` that gives their order.
  func elements(ofNativeArray array: Fragment) -> Fragment
  /// Whether an array has one of the constants. Nil if there is no operator for that.
  func overlaps(_ array: Fragment, _ constants: [Constant], storage: Storage) -> SQLCondition?
}

/// What a database is like, as far as plain data can say: SQLite's placeholders start with `?`, and NULL sorts first.
struct DialectTraits {
  /// The most that a database takes in one statement, such as 32,766 bindings.
  struct Limits {
    let bindings: Int
    /// The length of a table's or column's name.
    let nameBytes: Int
    /// See ``ParserDepth/stackDepth``.
    let stackDepth: Int
    /// See ``ParserDepth/treeHeight``.
    let treeHeight: Int
  }

  /// For messages.
  let name: String
  let placeholderMark: String
  /// What quotes a column that has no table in front of it.
  let looseColumnQuote: Unicode.Scalar
  let trueLiteral: String
  let falseLiteral: String
  /// Whether a string with a backslash must be written as `E'…'`.
  let hasEscapeStrings: Bool
  /// The operator for equality that counts NULL as a value.
  let isSame: Fragment
  /// Its opposite.
  let isDistinct: Fragment
  /// What a LIMIT is given for no limit.
  let noLimit: Fragment
  let sortsNullFirst: Bool
  /// Whether a conversion of the wrong value is an error, so that it must stand inside a CASE.
  let conversionsCanFail: Bool
  /// Whether element 0 of a JSON scalar is that scalar, as if it were an array of one.
  let indexesScalarsAsArrays: Bool
  /// Whether folding text takes an ``SQLFunction``, which is worth avoiding, since the caller must register it.
  let foldsByFunction: Bool
  /// The functions that some builds of the database lack.
  let optionalFunctions: Set<String>
  /// The names that our sub-queries' own columns have, besides those that start with `_`.
  let innerColumns: Set<String>
  let limits: Limits

  func isInnerColumn(_ name: String) -> Bool { name.hasPrefix("_") || innerColumns.contains(name.lowercased()) }
}
