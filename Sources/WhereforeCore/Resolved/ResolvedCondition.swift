/// A condition in the resolved form, which is all that a back end has to understand.
///
/// The resolver has already removed BETWEEN, `!=`, quantifiers, coercions and the clock: `level != 3` arrives as
/// `.not(.field(level, .oneOf([3])))`. Build one with `all(of:)`, `any(of:)` and `negated`, which simplify as they go
/// and never make a result larger than its parts.
package enum ResolvedCondition: Hashable, Sendable, Junction {
  /// The answer is known without reading an object: `TRUEPREDICATE`, `1 == 2`.
  case constant(Bool)
  /// Every part holds: `a == 1 AND b == 2`.
  case all([ResolvedCondition])
  /// At least one part holds: `a == 1 OR b == 2`.
  case any([ResolvedCondition])
  /// The condition does not hold: `NOT a == 1`, `a != 1`.
  indirect case not(ResolvedCondition)
  /// Some value at the path, or some element of one, passes the test: `score > 1000`.
  indirect case field(ResolvedPath, ValueTest, Origin)
  /// One computed value passes the test: `score * 2 > 1000`. An array is tested whole, not element by element.
  indirect case value(ResolvedOperand, ValueTest, Origin)
  /// Two values, neither tested as a constant, are compared: `wins > losses`.
  indirect case relation(ResolvedOperand, BinaryTest, ResolvedOperand, TextOptions, Origin)
  /// The body holds for some element of the collection: `ANY scores > 4`.
  /// `level` is the number of loops around this one. A path in the body names the element by that number.
  indirect case some(ResolvedOperand, level: Int, ResolvedCondition, Origin)

  package var truth: Bool? { if case .constant(let truth) = self { truth } else { nil } }
  package var partsOfAll: [Self]? { if case .all(let parts) = self { parts } else { nil } }
  package var partsOfAny: [Self]? { if case .any(let parts) = self { parts } else { nil } }

  /// The test that an object has one of some ids.
  package static func hasId(among ids: [String]) -> ResolvedCondition {
    .field(.objectId, .oneOf(ids.map(QueryValue.string), []), .unknown)
  }

  /// The opposite condition, with no NOT around a constant or another NOT.
  package var negated: ResolvedCondition {
    switch self {
    case .constant(let truth): .constant(!truth)
    case .not(let inner): inner
    case .all, .any, .field, .value, .relation, .some: .not(self)
    }
  }

  package consuming func negated(if isNegated: Bool) -> ResolvedCondition {
    if isNegated { return negated }
    return self
  }

  /// Turns `a == 1 OR a == 2` into one list, and likewise `a != 1 AND a != 2`.
  package static func merging(_ parts: [ResolvedCondition], inAll: Bool) -> [ResolvedCondition] {
    guard parts.count(where: { ListTest($0, isNegated: inAll) != nil }) > 1 else { return parts }
    var valuesBySubject: [ListTest.Subject: [QueryValue]] = [:]
    for part in parts {
      guard let list = ListTest(part, isNegated: inAll) else { continue }
      valuesBySubject[list.subject, default: []] += list.values
    }
    var merged: [ResolvedCondition] = []
    for part in parts {
      guard let list = ListTest(part, isNegated: inAll) else {
        merged.append(part)
        continue
      }
      // The first test of a subject takes all of its values, and the later ones are dropped.
      guard let values = valuesBySubject.removeValue(forKey: list.subject) else { continue }
      let test = ValueTest.oneOf(values.uniqued(), list.subject.options)
      merged.append(ResolvedCondition.field(list.subject.path, test, list.origin).negated(if: inAll))
    }
    return merged
  }
}

/// A field test against a list of values, which can merge with others on the same field: `a == 1`, `a IN {2, 3}`.
private struct ListTest {
  /// What two tests must share to merge: the `name` and the `[c]` of `name ==[c] 'kim'`.
  struct Subject: Hashable {
    let path: ResolvedPath
    let options: TextOptions
  }

  let subject: Subject
  let values: [QueryValue]
  let origin: Origin

  /// Nil unless the condition is such a test or, with `isNegated`, the NOT of one.
  init?(_ condition: ResolvedCondition, isNegated: Bool) {
    var positive = condition
    if isNegated {
      guard case .not(let inner) = condition else { return nil }
      positive = inner
    }
    guard case .field(let path, .oneOf(let values, let options), let origin) = positive else { return nil }
    self.subject = Subject(path: path, options: options)
    self.values = values
    self.origin = origin
  }
}
