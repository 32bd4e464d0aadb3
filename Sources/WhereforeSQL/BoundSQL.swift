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
    var renderer = Renderer(dialect: dialect.base, firstPlaceholder: firstPlaceholder)
    text = renderer.render(fragment)
    bindings = renderer.bindings
    functions = renderer.functions.map(\.rawValue).inOrder()
    self.fragment = fragment
    self.dialect = dialect
  }

  /// The math functions that ``text`` calls and that some builds of SQLite lack, by name. Empty for PostgreSQL.
  ///
  /// Most builds have them all. For one that does not, WhereforeStore's `SQLiteFunctions` supplies them.
  ///
  ///     try Condition(format: "sqrt(area) > 5").sqlExpression(.sqlite).mathFunctions  // ["sqrt"]
  public var mathFunctions: [String] {
    let optional = dialect.base.traits.optionalFunctions
    return optional.isEmpty ? [] : optional.intersection(fragment.calledNames).inOrder()
  }

  /// The SQL with its values written in and quoted, for a shell or a log.
  public var inlined: String {
    var renderer = Renderer(dialect: dialect.base, firstPlaceholder: nil)
    return renderer.render(fragment)
  }
}

/// The value of a placeholder. Dates, JSON and exact decimals travel as text, which the SQL converts.
///
///     try Condition(format: "name == 'Kim'").sqlExpression(.sqlite).bindings  // [.text("Kim")]
@nonexhaustive public enum SQLBinding: Sendable {
  /// A 64-bit integer: the 1000 of `score > 1000`.
  case integer(Int64)
  /// A double: the 4.5 of `rating > 4.5`.
  case real(Double)
  /// Text, which the SQL casts where it needs another type: `Kim`, `2024-06-01T00:00:00.000Z`.
  case text(String)
  /// The `YES` of `isActive == YES`. Only for PostgreSQL; SQLite is given 0 or 1.
  case boolean(Bool)
  /// The bytes of a UUID or of `bytes('aGk=')`. Only for a column of SQLite's that is mapped as a blob.
  case blob([UInt8])

  package var value: QueryValue {
    switch self {
    case .integer(let number): .integer(number)
    case .real(let number): .double(number)
    case .text(let text): .string(text)
    case .boolean(let flag): .bool(flag)
    case .blob(let bytes): .bytes(bytes)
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
