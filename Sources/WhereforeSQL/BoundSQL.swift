import WhereforeCore

/// SQL, and the values of its placeholders.
///
///     let sql = try Condition(format: "score > 1000").sqlExpression(.sqlite)
///     sql.text      // `score` > ?1
///     sql.bindings  // [.integer(1000)]
public struct BoundSQL: Sendable {
  /// The SQL, with a numbered placeholder for each value.
  public let text: String

  /// The value of each placeholder, in the order of their numbers. A placeholder may occur more than once.
  public let bindings: [SQLBinding]

  /// The functions that SQLite must be given first, usually none. WhereforeStore's `SQLiteFunctions` registers them.
  public let functions: [String]

  /// Whether the statement fails, with ``stopMark`` in its message, on a row that it would misread.
  package var mayStop = false
  package static let stopMark = "Wherefore stops"
  private let fragment: Fragment
  private let dialect: SQLDialect

  package init(_ fragment: Fragment, dialect: SQLDialect, firstPlaceholder: Int = 1) {
    var renderer = Renderer(engine: dialect.engine, firstPlaceholder: firstPlaceholder)
    text = renderer.render(fragment)
    (bindings, functions) = (renderer.bindings, renderer.functions.map(\.rawValue).sorted())
    (self.fragment, self.dialect) = (fragment, dialect)
  }

  /// The SQL with its values written in and quoted, for a shell or a log.
  public var inlined: String {
    var renderer = Renderer(engine: dialect.engine, firstPlaceholder: nil)
    return renderer.render(fragment)
  }
}

/// The value of a placeholder. Dates, JSON and exact decimals travel as text, which the SQL converts.
@nonexhaustive public enum SQLBinding: Sendable {
  /// A 64-bit integer.
  case integer(Int64)
  /// A double.
  case real(Double)
  /// Text, which the SQL casts where it needs another type.
  case text(String)
  /// Only for PostgreSQL; SQLite is given 0 or 1.
  case boolean(Bool)

  package var value: QueryValue {
    switch self {
    case .integer(let number): .integer(number)
    case .real(let number): .double(number)
    case .text(let text): .string(text)
    case .boolean(let truth): .bool(truth)
    }
  }
}

extension SQLBinding: Hashable {
  /// Whether both are of one case and hold the same value. Text compares by its UTF-8 bytes.
  public static func == (left: Self, right: Self) -> Bool {
    if case (.integer, .real) = (left, right) { return false }
    if case (.real, .integer) = (left, right) { return false }
    return left.value == right.value
  }

  /// Hashes the value.
  public func hash(into hasher: inout Hasher) { hasher.combine(value) }
}

/// What stock SQLite cannot do. Each gives NULL for arguments of other types; options are `TextOptions` as bits.
package enum SQLFunction: String, CaseIterable, Sendable {
  /// `(text, pattern)`: whether a PCRE2 pattern occurs.
  case regexp = "wherefore_regexp"
  /// `(text, pattern, options)`: MATCHES, with a pattern that comes from the data.
  case matches = "wherefore_matches"
  /// `(text, pattern, options)`: LIKE, likewise.
  case like = "wherefore_like"
  /// `(text, options)`
  case fold = "wherefore_fold"
  /// `(text)`
  case lowercase = "wherefore_lower"
  /// `(text)`
  case uppercase = "wherefore_upper"
  /// `(json)` or `(number)`: JSON in which this SQLite reads each decimal as the nearest double. For a store.
  case json = "wherefore_json"
  /// `(number)`: `log10`, which some releases round in a way of their own. For a store.
  case commonLogarithm = "wherefore_log10"
}
