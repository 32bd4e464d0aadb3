import WhereforeCore

/// How a database folds, searches and orders text: `name LIKE '*a'` is a GLOB in one and a LIKE in another.
protocol TextDialect: ScalarDialect {
  /// Text that orders by its bytes. By default, all text does.
  func bytewise(_ text: Fragment) -> Fragment
  /// A column that is equal only to the same bytes. `isInsensitive` says that it is known to be equal to others too.
  func withoutCollation(_ column: Fragment, isInsensitive: Bool) -> Fragment
  /// The text with `options` applied. With the `alphabet` of some patterns, only they need read it right.
  func fold(_ text: Fragment, _ options: TextOptions, alphabet: Set<UInt32>?) -> Fragment
  func changeCase(of text: Fragment, toUpper: Bool) -> Fragment
  func matches(_ text: Fragment, _ pattern: TextPattern) throws(Refusal) -> SQLCondition
  func matches(_ text: Fragment, _ pattern: RegexPattern) throws(Refusal) -> SQLCondition
  /// A match with a pattern that is known only when the query runs. By default it is refused.
  func matches(_ text: Fragment, patternInRow pattern: Fragment, as syntax: PatternSyntax, _ options: TextOptions)
    throws(Refusal) -> SQLCondition
  /// Where the needle first occurs, from 1, or else 0.
  func position(of needle: Fragment, in text: Fragment) -> Fragment
  func suffix(of text: Fragment, length: Fragment) -> Fragment
}

extension TextDialect {
  func bytewise(_ text: Fragment) -> Fragment { text }
  func withoutCollation(_ column: Fragment) -> Fragment { withoutCollation(column, isInsensitive: false) }

  func matches(_ text: Fragment, patternInRow pattern: Fragment, as syntax: PatternSyntax, _ options: TextOptions)
    throws(Refusal) -> SQLCondition
  {
    throw Refusal(message: "\(traits.name) cannot read our patterns from a row; make the pattern a constant.")
  }
}

/// How a pattern that comes from a row is written, as in `name LIKE mask`.
enum PatternSyntax {
  /// With the wildcards of LIKE: `S*n`.
  case like
  /// As the regular expression of MATCHES: `S.*n`.
  case regex
}
