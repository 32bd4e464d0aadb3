/// The query tree: what every way in lowers to. Nothing in it records which way that was.
package indirect enum Node: Hashable, Sendable, Junction {
  case constant(Bool)
  /// Two or more nodes, none of them an `all`.
  case all([Node])
  /// Two or more nodes, none of them an `any`.
  case any([Node])
  case not(Node)
  case comparison(Comparison)
  case constraint(KeyReference, Constraint, Origin)
  /// The object is a member of the Relation `key` of `owner`.
  case related(owner: ObjectPointer, key: ExactString, Origin)
  /// What a builder leaves in place of a clause that it could not make.
  case invalid(QueryError)

  package var isNear: Bool { if case .constraint(_, .near, _) = self { true } else { false } }

  /// The tree keeps a TRUEPREDICATE where it was written.
  package var truth: Bool? { nil }
  package var partsOfAll: [Self]? { if case .all(let parts) = self { parts } else { nil } }
  package var partsOfAny: [Self]? { if case .any(let parts) = self { parts } else { nil } }

  /// A key against a constant.
  package static func compare(
    _ path: FieldPath, _ relation: Comparison.Operator, _ value: QueryValue, options: TextOptions = [],
    at origin: Origin = .unknown
  ) -> Node {
    .comparison(Comparison(.key(KeyReference(path)), relation, .value(value), options: options, origin: origin))
  }
}

/// Two operands and an operator.
package struct Comparison: Hashable, Sendable {
  package enum Operator: Hashable, Sendable {
    case equal, notEqual
    case ordered(Inequality)
    case between, isIn, contains, beginsWith, endsWith, like, matches

    package var spelling: String {
      switch self {
      case .equal: "=="
      case .notEqual: "!="
      case .ordered(let inequality): inequality.symbol.description
      case .between: "BETWEEN"
      case .isIn: "IN"
      case .contains: "CONTAINS"
      case .beginsWith: "BEGINSWITH"
      case .endsWith: "ENDSWITH"
      case .like: "LIKE"
      case .matches: "MATCHES"
      }
    }
  }

  package enum Quantifier: Hashable, Sendable {
    case any, all, none
  }

  package var quantifier: Quantifier?
  package var left: Operand
  package var relation: Operator
  package var right: Operand
  package var options: TextOptions
  package var origin: Origin

  package init(
    _ left: Operand, _ relation: Operator, _ right: Operand, quantifier: Quantifier? = nil, options: TextOptions = [],
    origin: Origin = .unknown
  ) {
    (self.left, self.relation, self.right) = (left, relation, right)
    (self.quantifier, self.options, self.origin) = (quantifier, options, origin)
  }
}

/// One of Parse's tests on a field that is not a comparison.
package enum Constraint: Hashable, Sendable {
  case exists
  case regex(RegexPattern)
  /// No element is outside the list.
  case containedBy([QueryValue])
  /// A filter, and also an order unless it is under a NOT or an OR.
  case near(Coordinate, within: GeoDistance?)
  case within(Region)
  /// The field is a polygon that holds the point.
  case encloses(Coordinate)
  /// The field is among the values of `key` in the query's objects or, with no key, points to one of those objects.
  indirect case inQuery(ObjectQuery, key: FieldPath?)
  /// The operand of `$text.$search`, which only Parse Server can run.
  case search(QueryObject)
}
