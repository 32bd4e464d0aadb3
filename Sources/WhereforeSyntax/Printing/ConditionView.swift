import WhereforeCore

/// A condition's tree, for a back end of your own. It has a case for each form of the format language.
///
///     switch try condition.view() {
///     case .all(let parts): …
///     case .comparison(.key(let key), .equal, .value(let value), quantifier: nil, options: []): …
///     default: throw Unsupported()
///     }
///
/// Refuse what you do not know, and leave that to a matcher: later releases may add cases.
@nonexhaustive public indirect enum ConditionView: Hashable, Sendable {
  /// A condition that every object or none passes: `TRUEPREDICATE` or `FALSEPREDICATE`.
  case constant(Bool)
  /// Two or more parts, joined by AND: `a == 1 AND b == 2`.
  case all([ConditionView])
  /// Two or more parts, joined by OR: `a == 1 OR b == 2`.
  case any([ConditionView])
  /// The exact complement of a condition: `NOT (a == 1)`.
  case not(ConditionView)
  /// Two operands and an operator: `age >= 18`.
  ///
  /// A key against a constant, with no quantifier, is a field test; anything else compares computed values.
  case comparison(Operand, Operator, Operand, quantifier: Quantifier?, options: TextOptions)
  /// The key is there, even if it holds null: `nickname IN SELF`.
  case exists(Key)
  /// A PCRE2 pattern is found in the string: `regex(name, '^k', 'i')`.
  case regex(Key, pattern: String, options: RegexOptions)
  /// No element is outside the list: `containedBy(tags, {'red', 'blue'})`.
  case containedBy(Key, [QueryValue])
  /// The point is near a centre, which may also give the order: `near(home, geo(59.9, 10.7), km(5))`.
  case near(Key, center: Coordinate, radius: GeoDistance?)
  /// The point is in a circle on the globe: `within(home, circle(geo(59.9, 10.7), km(5)))`.
  case withinCircle(Key, center: Coordinate, radius: GeoDistance)
  /// The point is in a box: `within(home, box(geo(59, 10), geo(60, 11)))`.
  case withinBox(Key, southwest: Coordinate, northeast: Coordinate)
  /// The point is in a polygon on the flat map: `within(home, polygon(geo(0, 0), geo(0, 1), geo(1, 1)))`.
  case withinPolygon(Key, [Coordinate])
  /// The key holds a polygon that has the point in it: `encloses(area, geo(59.9, 10.7))`.
  case encloses(Key, Coordinate)
  /// The value points to one of a query's objects: `team IN query('Team', wins > 9)`.
  ///
  /// With a `selectedKey` it is among that key's values: `city IN select('city', query('Team', wins > 9))`.
  case inQuery(Key, ObjectQuery, selectedKey: [String]?)
  /// The object is a member of the owner's Relation: `relatedTo(pointer('Team', 't01'), 'members')`.
  case related(owner: ObjectPointer, key: String)
  /// A full-text search, with the operand of Parse's `$search`: `search(title, 'night train')`.
  case search(Key, QueryObject)

  /// A path to a value, such as `address.city`.
  public struct Key: Hashable, Sendable {
    fileprivate let reference: KeyReference

    /// The positions in the path of the steps that are Foundation's accessors unless a key of that name is stored.
    ///
    ///     // For `tags.count` in a format string, the path is ["tags", "count"] and this is [1].
    public var accessorPositions: [Int] { reference.accessors }

    /// The SUBQUERY variable that the path starts from, without its `$`; nil for the object itself.
    public var variable: String? { reference.variable?.text }

    /// The keys along the path; none for `SELF`.
    public var path: [String] { reference.path.keys.map(\.text) }
  }

  /// One side of a comparison, such as the `price * 2` of `price * 2 > 10`.
  @nonexhaustive public indirect enum Operand: Hashable, Sendable {
    /// A constant: `18`.
    case value(QueryValue)
    /// What a path leads to: `address.city`.
    case key(Key)
    /// A path from a computed value: `items[0].sku`.
    case member(Operand, path: [String])
    /// A list with something computed in it: `{low, high + 1}`.
    case list([Operand])
    /// A function or an operator, by its name in the format language, such as `abs`, `count` or `add:to`. The forms
    /// with no such name are `negate`, `element`, `lastElement`, `lengths`, and the casts `dateSince2001` and `number`.
    /// One of Foundation's accessors after a computed value has its name behind a dot, as `.count` does.
    case call(String, [Operand])
    /// The elements for which a condition holds: `SUBQUERY(items, $i, $i.qty > 1)`.
    case filter(Operand, variable: String, ConditionView)
    /// The first value where a condition holds, and otherwise the second: `TERNARY(stock != nil, stock, 0)`.
    case choice(ConditionView, Operand, otherwise: Operand)
    /// The present instant, moved by a number of seconds: `now()` or `relativeTime('3 days ago')`.
    case now(offset: Int64)
  }

  /// The operator of a comparison. Its raw value is its spelling, such as `>=`.
  @nonexhaustive public enum Operator: String, Sendable {
    /// The two sides have the same value: `age == 18`.
    case equal = "=="
    /// The complement of `==`: `age != 18`.
    case notEqual = "!="
    /// The left side comes first, in the order of one type: `age < 18`.
    case less = "<"
    /// The left side comes first or is equal: `age <= 18`.
    case lessOrEqual = "<="
    /// The left side comes last: `age > 18`.
    case greater = ">"
    /// The left side comes last or is equal: `age >= 18`.
    case greaterOrEqual = ">="
    /// The left side is within two bounds, or equal to one: `age BETWEEN {18, 65}`.
    case between = "BETWEEN"
    /// The right side contains the left: `level IN {3, 5}`.
    case isIn = "IN"
    /// The left side has the element, or the substring: `tags CONTAINS 'red'`.
    case contains = "CONTAINS"
    /// The string has the prefix: `name BEGINSWITH 'K'`.
    case beginsWith = "BEGINSWITH"
    /// The string has the suffix: `name ENDSWITH 'm'`.
    case endsWith = "ENDSWITH"
    /// The whole string fits a pattern with `*` and `?`: `name LIKE 'K?m*'`.
    case like = "LIKE"
    /// The whole string fits a regular expression: `name MATCHES 'K[a-z]+'`.
    case matches = "MATCHES"
  }

  /// How many of the left operand's elements must pass: at least one in `ANY scores > 9`.
  @nonexhaustive public enum Quantifier: Sendable {
    /// One element or more must pass: `ANY scores > 9`.
    case atLeastOne
    /// Every element must pass: `ALL scores > 9`.
    case every
    /// No element may pass: `NONE scores > 9`.
    case notOne
  }
}

extension Condition {
  /// The tree, for a back end of your own. Throws any mistake that the condition holds.
  public func view() throws -> ConditionView { try node.view() }
}

extension Node {
  fileprivate func view() throws -> ConditionView {
    switch self {
    case .constant(let truth): .constant(truth)
    case .all(let nodes): .all(try nodes.map { try $0.view() })
    case .any(let nodes): .any(try nodes.map { try $0.view() })
    case .not(let node): .not(try node.view())
    case .comparison(let comparison): try comparison.view()
    case .constraint(let key, let constraint, _): constraint.view(on: ConditionView.Key(reference: key))
    case .related(let owner, let key, _): .related(owner: owner, key: key.text)
    case .invalid(let error): throw error
    }
  }
}

extension Comparison {
  fileprivate func view() throws -> ConditionView {
    guard let relation = ConditionView.Operator(rawValue: relation.spelling) else {
      throw QueryError(.unsupportedForm, "The view has no case for \(relation.spelling).", at: origin)
    }
    return .comparison(try left.view(), relation, try right.view(), quantifier: quantifier?.view, options: options)
  }
}

extension Comparison.Quantifier {
  fileprivate var view: ConditionView.Quantifier {
    switch self {
    case .any: .atLeastOne
    case .all: .every
    case .none: .notOne
    }
  }
}

extension Constraint {
  fileprivate func view(on key: ConditionView.Key) -> ConditionView {
    switch self {
    case .exists: .exists(key)
    case .regex(let pattern): .regex(key, pattern: pattern.source.text, options: pattern.options)
    case .containedBy(let values): .containedBy(key, values)
    case .near(let center, let radius): .near(key, center: center, radius: radius)
    case .within(.circle(let center, let radius)): .withinCircle(key, center: center, radius: radius)
    case .within(.box(let southwest, let northeast)): .withinBox(key, southwest: southwest, northeast: northeast)
    case .within(.polygon(let ring)): .withinPolygon(key, ring)
    case .encloses(let point): .encloses(key, point)
    case .inQuery(let query, let selected): .inQuery(key, query, selectedKey: selected?.keys.map(\.text))
    case .search(let terms): .search(key, terms)
    }
  }
}

extension Operand {
  fileprivate func view() throws -> ConditionView.Operand {
    switch self {
    case .value(let value): .value(value)
    case .key(let key): .key(ConditionView.Key(reference: key))
    case .member(let base, let path): .member(try base.view(), path: path.keys.map(\.text))
    case .list(let items): .list(try items.map { try $0.view() })
    case .call(let function, let arguments):
      .call(FunctionNames.name(of: function), try arguments.map { try $0.view() })
    case .filter(let collection, let variable, let body):
      .filter(try collection.view(), variable: variable.text, try body.view())
    case .choice(let condition, let first, let second):
      .choice(try condition.view(), try first.view(), otherwise: try second.view())
    case .now(let offset): .now(offset: offset)
    }
  }
}
