import WhereforeCore

/// How a database reads and makes JSON: the text at `name` is `doc ->> '$.name'` or `doc ->> 'name'`.
///
/// A node's `presence` is the writer's to apply.
protocol JSONDialect: ScalarDialect {
  // MARK: Reading

  /// Whether a key can be a step of a node.
  func canSpell(key: String) -> Bool
  func json(_ node: JSONNode) -> Fragment
  /// The text of a string. NULL for nil, and only then.
  func text(_ node: JSONNode) -> Fragment
  /// A number or Boolean. It gives no error if the node, being of unknown type, holds something else.
  func scalar(_ node: JSONNode, as type: ValueType) -> Scalar
  /// Whether JSON of another type can be read as equal to a string, number or Boolean.
  func hasLookalike(_ constant: QueryValue) -> Bool
  /// The name of the value's type, and NULL if it is missing.
  func kind(_ node: JSONNode) -> Fragment
  /// What ``kind(_:)`` may give for a type.
  func names(of kind: JSONKind) -> [Fragment]
  func count(ofArray node: JSONNode) -> Fragment
  /// Rows with a `value`, and a `key` that counts from 0. What is not an array gives rows of no meaning, or none.
  func elements(of node: JSONNode) -> Fragment
  /// Rows with a `key` and a `value`, on the same terms.
  func members(of node: JSONNode) -> Fragment
  /// A value that is equal for equal JSON, and for null and missing.
  func identity(_ node: JSONNode) -> Fragment
  /// Whether there is an included object anywhere below the top of a document.
  func holdsIncludedObject(_ document: Fragment) -> SQLCondition

  // MARK: Using indexes

  /// Something that every array passes, and that the index which serves a test on values of `type` can serve too.
  func indexHint(forArrayAt node: JSONNode, besideValuesOf type: ValueType) -> SQLCondition
  /// The same for an object, which has the `__type` if one is given.
  func indexHint(forObjectAt node: JSONNode, tag: String?) -> SQLCondition
  /// Whether the value or one of its elements is the constant. Nil, the default, if there is no operator for that.
  func holds(_ node: JSONNode, _ constant: QueryValue) -> SQLCondition?

  // MARK: Making

  /// From a string, number or Boolean.
  func json(of scalar: Scalar) -> Fragment
  /// From a number, for our own parser to read. By default, as for any scalar.
  func json(ofExactNumber number: Scalar) -> Fragment
  /// From a column of any type, such as text that is no JSON.
  func json(ofUntyped column: Fragment) -> Fragment
  /// From JSON's text. By default, a cast.
  func json(parsing text: Fragment) -> Fragment
  func array(of elements: [Fragment]) -> Fragment
  func array(aggregating element: Fragment, by position: Fragment) -> Fragment
  func object(of fields: [(key: Fragment, json: Fragment)]) -> Fragment
  func object(aggregating value: Fragment, under key: Fragment) -> Fragment
}

extension JSONDialect {
  func holds(_ node: JSONNode, _ constant: QueryValue) -> SQLCondition? { nil }
  func json(ofExactNumber number: Scalar) -> Fragment { json(of: number) }
  func json(parsing text: Fragment) -> Fragment { cast(text, to: .json) }
}
