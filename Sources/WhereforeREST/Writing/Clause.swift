import WhereforeCore

/// A `where` in which every constraint has its spelling, but has not yet been given a place in an object.
///
/// `a > 1 AND a < 5` is an `all` of the constraints `"a":{"$gt":1}` and `"a":{"$lt":5}`, which later share one key.
enum Clause: Junction {
  /// Every object or none: `{}` or `{"objectId":{"$in":[]}}`.
  case constant(Bool)
  /// Clauses that must all hold: `{"a":1,"b":2}`.
  case all([Clause])
  /// Clauses of which one must hold: `{"$or":[{"a":1},{"b":2}]}`.
  case any([Clause])
  /// The complement of a clause that has no opposite operator: `{"$nor":[{"a":{"$gt":1}}]}`.
  indirect case not(Clause)
  /// A test on one key: `{"a":{"$gt":1}}`.
  indirect case constraint(FieldConstraint)
  /// The operand of `{"$relatedTo":…}`, and the same test as a `$select`, for places where the server misses that.
  indirect case relatedTo(QueryValue, asSubquery: FieldConstraint)

  var partsOfAll: [Self]? { if case .all(let parts) = self { parts } else { nil } }
  var partsOfAny: [Self]? { if case .any(let parts) = self { parts } else { nil } }

  static func operators(_ key: String, _ operators: QueryObject, complement: QueryObject? = nil, isAlone: Bool = false)
    -> Clause
  {
    .constraint(
      FieldConstraint(
        key: key, form: .operators(operators), complement: complement.map { .operators($0) }, isAlone: isAlone))
  }

  static func exists(_ key: String) -> Clause { operators(key, ["$exists": true], complement: ["$exists": false]) }

  var truth: Bool? { if case .constant(let truth) = self { truth } else { nil } }

  /// The exact complement. The server does not look for relations under `$nor`, so around those the NOT is pushed in.
  var negated: Clause {
    switch self {
    case .constant(let truth): .constant(!truth)
    case .not(let inner): inner
    case .any(let parts): .all(of: parts.map(\.negated))
    case .all(let parts): contains(where: \.isRelation) ? .any(of: parts.map(\.negated)) : .not(twoValued)
    case .constraint(let constraint), .relatedTo(_, let constraint):
      constraint.negated.map(Clause.constraint) ?? .not(twoValued)
    }
  }

  func contains(where predicate: (Clause) -> Bool) -> Bool {
    switch self {
    case .all(let parts), .any(let parts): parts.contains { $0.contains(where: predicate) }
    case .not(let inner): inner.contains(where: predicate)
    case .constant, .constraint, .relatedTo: predicate(self)
    }
  }

  var isRelatedTo: Bool { if case .relatedTo = self { true } else { false } }

  /// Whether this is a `$relatedTo`, or has one inside it.
  @inline(__always) var holdsRelatedTo: Bool {
    if case .constraint = self { false } else { contains(where: \.isRelatedTo) }
  }

  /// Whether this is a `$relatedTo` or a test on a Relation key.
  var isRelation: Bool { if case .constraint(let constraint) = self { constraint.isRelation } else { isRelatedTo } }
}

/// One key of a `where` and what stands under it, such as `"level":{"$gt":3}`.
struct FieldConstraint {
  /// The two ways to write a test under a key: `3` and `{"$gt":3}`.
  enum Form {
    /// A value to be equal to: the 3 in `"level":3`.
    case bare(QueryValue)
    /// Operators with their operands: `{"$gt":3,"$lt":9}`.
    case operators(QueryObject)
  }

  let key: String
  var form: Form
  /// The form that matches exactly the other objects, if there is one: `{"$exists":false}` for `{"$exists":true}`.
  var complement: Form?
  /// Whether the complement of a bare value is its `$ne`. That is then made only if it is needed.
  var isNegatedByNe = false
  /// Whether the server misreads this beside another operator on its key.
  var isAlone = false
  /// Whether the key is a Relation.
  var isRelation = false
  /// Whether this is written under two `$nor`s, which keeps the server off its geo index.
  var avoidsIndex = false
  /// Whether the server rewrites this to a `$nor`, of which an object can hold only one.
  var becomesNor = false
  /// Whether the key is an SQL column that may be null, where most tests are neither true nor false.
  var isOnNullableColumn = false

  var negated: FieldConstraint? {
    var complement = complement
    if isNegatedByNe, case .bare(let value) = form { complement = .operators(QueryObject(key: "$ne", value: value)) }
    guard let complement else { return nil }
    var negated = self
    negated.form = complement
    negated.complement = form
    return negated
  }
}
