import WhereforeCore

/// A `where` in which every constraint has its spelling, but has not yet been given a place in an object.
indirect enum Clause: Junction {
  case constant(Bool)
  case all([Clause])
  case any([Clause])
  case not(Clause)
  case constraint(FieldConstraint)
  /// The operand of a `$relatedTo`, and the same test as a sub-query for where the server would not find it.
  case relatedTo(QueryValue, asSubquery: FieldConstraint)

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
    case .all(let parts): contains(where: \.isRelation) ? .any(of: parts.map(\.negated)) : .not(self)
    case .constraint(let constraint), .relatedTo(_, let constraint):
      constraint.negated.map(Clause.constraint) ?? .not(self)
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
  var isRelation: Bool { if case .constraint(let constraint) = self { constraint.isRelation } else { isRelatedTo } }
}

/// What stands under one key.
struct FieldConstraint {
  enum Form {
    case bare(QueryValue)
    case operators(QueryObject)
  }

  let key: String
  var form: Form
  var complement: Form?
  /// Whether the server misreads this beside another operator on its key.
  var isAlone = false
  var isRelation = false
  /// Whether this is written under two `$nor`s, which keeps the server off its geo index.
  var avoidsIndex = false

  var negated: FieldConstraint? {
    guard let complement else { return nil }
    var negated = self
    (negated.form, negated.complement) = (complement, form)
    return negated
  }
}
