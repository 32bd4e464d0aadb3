import WhereforeCore

// In SQL a test on null is unknown, and so is its opposite. Unknown counts as false in the end, which is right for
// every test but one that is under a NOT.
extension Clause {
  /// The same clause, but false where it was unknown: `{"a":{"$gt":1,"$exists":true}}` for `{"a":{"$gt":1}}`.
  var twoValued: Clause {
    switch self {
    case .all(let parts): .all(of: parts.map(\.twoValued))
    case .any(let parts): .any(of: parts.map(\.twoValued))
    case .constraint(let constraint): constraint.isUnknownOnNull ? constraint.excludingNull : self
    case .constant, .not, .relatedTo: self
    }
  }

  /// The test that a column, or a key inside one, is null or missing.
  static func isNull(_ key: String) -> Clause {
    // On a dotted key, `$exists` fails the request or is dropped.
    let complement: FieldConstraint.Form? = key.contains(".") ? nil : .operators(["$exists": true])
    return .constraint(FieldConstraint(key: key, form: .bare(.null), complement: complement))
  }
}

extension FieldConstraint {
  fileprivate var isUnknownOnNull: Bool {
    guard isOnNullableColumn else { return false }
    guard case .operators(let operators) = form else { return true }
    // The server writes `$ne` so that null passes it.
    return operators["$ne"] == nil
  }

  fileprivate var excludingNull: Clause {
    var guarded = FieldConstraint(key: key, form: form, isAlone: true)
    guard !key.contains(".") else { return .all([.not(.isNull(key)), .constraint(guarded)]) }
    var operators =
      switch form {
      case .bare(let value): QueryObject(key: "$eq", value: value)
      case .operators(let operators): operators
      }
    operators["$exists"] = true
    guarded.form = .operators(operators)
    return .constraint(guarded)
  }
}
