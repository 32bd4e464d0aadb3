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
  /// `TRUEPREDICATE` or `FALSEPREDICATE`.
  case constant(Bool)
  /// Two or more parts, joined by AND.
  case all([ConditionView])
  /// Two or more parts, joined by OR.
  case any([ConditionView])
  /// The exact complement.
  case not(ConditionView)
  /// A key against a constant, with no quantifier, is a field test; anything else compares computed values.
  case comparison(Operand, Operator, Operand, quantifier: Quantifier?, options: TextOptions)
  /// The key is there, even if it holds null.
  case exists(Key)
  /// A PCRE2 pattern is found in the string.
  case regex(Key, pattern: String, options: RegexOptions)
  /// No element is outside the list.
  case containedBy(Key, [QueryValue])
  /// A filter on a point, and perhaps an order.
  case near(Key, center: Coordinate, radius: GeoDistance?)
  /// The point is in a circle on the globe.
  case withinCircle(Key, center: Coordinate, radius: GeoDistance)
  /// The point is in a box.
  case withinBox(Key, southwest: Coordinate, northeast: Coordinate)
  /// The point is in a polygon on the flat map.
  case withinPolygon(Key, [Coordinate])
  /// The key holds a polygon that has the point in it.
  case encloses(Key, Coordinate)
  /// The value is among those of a query's `selectedKey` or, with none, points to one of its objects.
  case inQuery(Key, ObjectQuery, selectedKey: [String]?)
  /// The object is a member of the owner's Relation.
  case related(owner: ObjectPointer, key: String)
  /// A full-text search, with the operand of Parse's `$search`.
  case search(Key, QueryObject)

  /// A path to a value.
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

  /// One side of a comparison.
  @nonexhaustive public indirect enum Operand: Hashable, Sendable {
    /// A constant.
    case value(QueryValue)
    /// What a path leads to.
    case key(Key)
    /// A path from a computed value.
    case member(Operand, path: [String])
    /// A list with something computed in it.
    case list([Operand])
    /// A function or an operator, by its name in the format language, such as `abs`, `count` or `add:to`. The forms
    /// with no such name are `negate`, `element`, `lastElement`, `lengths` and `dateSince2001`.
    /// One of Foundation's accessors after a computed value has its name behind a dot, as `.count` does.
    case call(String, [Operand])
    /// SUBQUERY: the elements for which a condition holds.
    case filter(Operand, variable: String, ConditionView)
    /// The present instant, moved by a number of seconds.
    case now(offset: Int64)
  }

  /// The operator of a comparison, named as it is written.
  @nonexhaustive public enum Operator: String, Sendable {
    /// The same value.
    case equal = "=="
    /// The complement of `==`.
    case notEqual = "!="
    /// Before, in the order of one type.
    case less = "<"
    /// Not after.
    case lessOrEqual = "<="
    /// After.
    case greater = ">"
    /// Not before.
    case greaterOrEqual = ">="
    /// Within a list of two bounds.
    case between = "BETWEEN"
    /// The right side contains the left.
    case isIn = "IN"
    /// Has the element, or the substring.
    case contains = "CONTAINS"
    /// Has the prefix.
    case beginsWith = "BEGINSWITH"
    /// Has the suffix.
    case endsWith = "ENDSWITH"
    /// Is covered by a pattern with `*` and `?`.
    case like = "LIKE"
    /// Is covered by a regular expression.
    case matches = "MATCHES"
  }

  /// How many of the left operand's elements must pass.
  @nonexhaustive public enum Quantifier: Sendable {
    /// `ANY`.
    case atLeastOne
    /// `ALL`.
    case every
    /// `NONE`.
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
    let count: ConditionView.Quantifier? = quantifier.map { $0 == .any ? .atLeastOne : $0 == .all ? .every : .notOne }
    return .comparison(try left.view(), relation, try right.view(), quantifier: count, options: options)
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
    case .now(let offset): .now(offset: offset)
    }
  }
}
