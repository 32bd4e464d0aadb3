/// A test on one value, with every constant known: the `> 1000` of `score > 1000`.
package enum ValueTest: Hashable, Sendable {
  /// The value is there, even if it is null: `nickname IN SELF`.
  case exists
  /// The value equals one in the list: `level IN {3, 5}`, or `level == 3` with a list of one.
  /// Null in the list also matches a missing value. There are options only if there is a string for them to affect.
  case oneOf([QueryValue], TextOptions)
  /// The value is less or greater than a constant, whose type has an order: `score > 1000`.
  case ordered(Inequality, QueryValue, TextOptions)
  /// The whole string fits a pattern of wildcards: `name LIKE 'S?an*'`, `name BEGINSWITH 'Se'`.
  case text(TextPattern)
  /// A regular expression matches: `regex(name, '^se')`, `code MATCHES '[A-Z]+'`.
  case regex(RegexPattern)
  /// The constant is a substring of a string, or an element of an array: `tags CONTAINS 'a'`, `'a' IN tags`.
  /// On a path through an array, such as `books.title`, it is one of the values found.
  case contains(QueryValue, TextOptions, usually: ContainsMeaning)
  /// An array has an element that is not in the list: `NOT containedBy(tags, {'a', 'b'})`.
  /// On a path through an array, each value found counts as an element.
  case hasElementOutside(from: [QueryValue])
  /// The point is in a region: `within(home, circle(geo(1, 2), km(5)))`.
  /// The one circle with `givesOrder` is the `near(…)` by which the results are sorted.
  indirect case within(Region, givesOrder: Bool = false)
  /// The polygon holds a point: `encloses(zone, geo(0, 0))`.
  case encloses(Coordinate)
  /// The value is among those that a sub-query gives: `team IN query('Team', wins > 9)`.
  indirect case inSubquery(Subquery)
  /// The value is the id of a member of a Relation: `relatedTo(pointer('Team', 't01'), 'members')`.
  indirect case related(owner: ObjectPointer, key: ExactString)
  /// A full-text search, which only Parse Server can run: `search(bio, 'dragon')`.
  case search(QueryObject)
  /// The ACL is absent, or lets one of these read: `["*", "u1", "role:admin"]`. Only ``Access`` makes this test.
  case grantsRead([ExactString])

  /// What `contains` most likely means when the type of the field is unknown, going by how it was written.
  package enum ContainsMeaning: Hashable, Sendable {
    /// It was written with CONTAINS: `name CONTAINS 'ea'`.
    case substring
    /// It was written with IN: `'flying' IN skills`.
    case element
  }

  package static func equal(to value: QueryValue) -> ValueTest { .oneOf([value], []) }

  /// A list test without repeated values, and without options if it has no string.
  package static func oneOf(_ values: [QueryValue], foldingBy options: TextOptions) -> ValueTest {
    let distinct = values.count > 1 ? values.uniqued() : values
    let hasString = values.contains { $0.type == .string }
    return .oneOf(distinct, hasString ? options : [])
  }

  /// Whether this is `IN {}`, which nothing passes.
  var isEmptyList: Bool { if case .oneOf(let values, _) = self { values.isEmpty } else { false } }

  /// Whether a missing value passes, or nil if that depends on other objects.
  package var acceptsMissing: Bool? {
    switch self {
    case .oneOf(let values, _): values.contains(.null)
    case .inSubquery(let subquery): subquery.value == nil ? false : nil
    case .grantsRead: true
    case .exists, .ordered, .text, .regex, .contains, .hasElementOutside, .within, .encloses, .related, .search: false
    }
  }

  /// Whether a key that some object or element lacks could make this pass.
  package var mayPassMissing: Bool {
    if case .contains(let needle, _, _) = self { needle == .null } else { acceptsMissing != false }
  }

  /// Whether this is `== nil` or `IN SELF`.
  var asksOnlyForPresence: Bool {
    if case .exists = self { return true }
    return if case .oneOf(let values, _) = self { values == [.null] } else { false }
  }

  /// Whether only values that the query names can pass, as in `members == pointer('Player', 'p1')`.
  package var namesValues: Bool {
    switch self {
    case .oneOf(let values, _): !values.contains { $0.type == .null || $0.type == .array }
    case .contains, .inSubquery: true
    case .exists, .ordered, .text, .regex, .hasElementOutside, .within, .encloses, .related, .search, .grantsRead: false
    }
  }

  /// A mixed list as two tests: `members IN {'p1', nil}` gives one for `'p1'` and one for nil. Nil for any other test.
  /// A Relation is read in one way for a test that ``namesValues``, and in another for the rest.
  package var splitByNaming: [ValueTest]? {
    guard case .oneOf(let values, let options) = self, !namesValues else { return nil }
    let named = values.filter { ValueTest.equal(to: $0).namesValues }
    guard named.contains(where: { $0.type == .pointer || $0.type == .string }) else { return nil }
    let others = values.filter { !ValueTest.equal(to: $0).namesValues }
    return [.oneOf(named, foldingBy: options), .oneOf(others, foldingBy: options)]
  }

  /// The Booleans that this list also means if the key turns out to hold one: `[true]` for `done == 1`.
  package var spelledBooleans: [QueryValue] {
    guard case .oneOf(let values, _) = self else { return [] }
    var booleans: [QueryValue] = []
    if values.contains(0) { booleans.append(false) }
    if values.contains(1) { booleans.append(true) }
    return booleans
  }

  /// Whether this is also tried on the ids if the key turns out to hold a Pointer or a Relation, as `team == 't01'` is.
  package var spellsIds: Bool {
    switch self {
    case .oneOf(let values, let options): options.isEmpty && values.contains { $0.type == .string }
    case .inSubquery(let subquery): subquery.value != nil
    case .exists, .ordered, .text, .regex, .contains, .hasElementOutside, .within, .encloses, .related, .search,
      .grantsRead:
      false
    }
  }

  /// The part of this test that a value of one type can pass: `IN {1, 'a'}` is `IN {1}` for a number. Nil if none can.
  /// For an array the test is left whole, since the elements can be anything.
  package func narrowed(to type: ValueType) -> ValueTest? {
    guard type != .array else { return self }
    switch self {
    case .exists, .inSubquery, .search, .grantsRead: return self
    case .oneOf(let values, let options):
      let possible = values.filter { $0.type == type || $0.type == .null }
      return possible.isEmpty ? nil : .oneOf(possible, type == .string ? options : [])
    case .ordered(_, let bound, _): return bound.type == type ? self : nil
    case .text, .regex, .related: return type == .string ? self : nil
    case .contains(let needle, let options, _): return type == .string ? ValueTest.substring(needle, options) : nil
    case .hasElementOutside: return nil
    case .within: return type == .point ? self : nil
    case .encloses: return type == .polygon ? self : nil
    }
  }

  /// The test for a needle in a string, or at one end of it. Nil if no string passes: as in Foundation, none
  /// contains the empty string.
  package static func substring(
    _ needle: QueryValue, _ options: TextOptions, atStart: Bool = false, atEnd: Bool = false
  ) -> ValueTest? {
    guard let text = needle.string, !options.fold(text).isEmpty else { return nil }
    return .text(TextPattern(text, atStart: atStart, atEnd: atEnd, options: options))
  }
}
