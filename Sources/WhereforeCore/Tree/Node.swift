/// The query tree: a condition as it was written, before a schema or a clock gives it a meaning.
///
/// Format strings, Parse JSON and the builders all give this tree, and nothing in it records which of them did.
/// `a == 1 AND NOT b == 2` is `.all([.comparison(…), .not(.comparison(…))])`.
package enum Node: Hashable, Sendable, Junction {
  /// A condition with a fixed answer: `TRUEPREDICATE`, `FALSEPREDICATE`.
  case constant(Bool)
  /// Every part holds: `a == 1 AND b == 2`. There are two or more parts, and none is itself an `all`.
  case all([Node])
  /// At least one part holds: `a == 1 OR b == 2`. There are two or more parts, and none is itself an `any`.
  case any([Node])
  /// The condition does not hold: `NOT a == 1`.
  indirect case not(Node)
  /// Two operands and an operator: `score > 1000`.
  case comparison(Comparison)
  /// One of Parse's tests on a key: `regex(name, '^se')`.
  indirect case constraint(KeyReference, Constraint, Origin)
  /// The object is a member of the Relation `key` of `owner`: `relatedTo(pointer('Team', 't01'), 'members')`.
  indirect case related(owner: ObjectPointer, key: ExactString, Origin)
  /// The error that a builder leaves in place of a clause that it could not make: `Field("score") > Double.nan`.
  case invalid(QueryError)

  /// Whether this is a `near(…)` clause, which may also order the results.
  package var isNear: Bool { if case .constraint(_, .near, _) = self { true } else { false } }

  /// Always nil, so that a TRUEPREDICATE stays where it was written instead of being folded into its neighbours.
  package var truth: Bool? { nil }
  package var partsOfAll: [Self]? { if case .all(let parts) = self { parts } else { nil } }
  package var partsOfAny: [Self]? { if case .any(let parts) = self { parts } else { nil } }

  // Other modules would otherwise run these through the protocol's witnesses.
  package static func all(of parts: [Node]) -> Node { joining(parts, inAll: true) }
  package static func any(of parts: [Node]) -> Node { joining(parts, inAll: false) }

  /// Compares a key with a constant: `.compare(.objectId, .equal, "p1")` is `objectId == 'p1'`.
  package static func compare(
    _ path: FieldPath, _ relation: Comparison.Operator, _ value: QueryValue, options: TextOptions = [],
    at origin: Origin = .unknown
  ) -> Node {
    .comparison(Comparison(.key(KeyReference(path)), relation, .value(value), options: options, origin: origin))
  }
}
