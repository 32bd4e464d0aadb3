/// A tree of ANDs, ORs and NOTs, of which a target may be sent the part that it can run.
package protocol Loosenable: Junction, Equatable {
  /// What this is the NOT of, if it is one.
  var operandOfNot: Self? { get }
}

extension Loosenable {
  /// The condition with each clause that a target cannot run taken to pass, so that it loses no object.
  /// `(a AND x) OR b` becomes `a OR b`, if `x` cannot be run.
  ///
  /// `runnable` gives a clause, or its negation, as it is to be sent. It gives nil if the target cannot run that.
  package func loosened(isNegated: Bool = false, to runnable: (Self, _ isNegated: Bool) -> Self?)
    -> (condition: Self, isExact: Bool)
  {
    if let inner = operandOfNot { return inner.loosened(isNegated: !isNegated, to: runnable) }
    guard let whole = partsOfAll ?? partsOfAny else {
      guard let clause = runnable(self, isNegated) else { return (.constant(true), false) }
      return (clause, true)
    }
    let parts = whole.map { $0.loosened(isNegated: isNegated, to: runnable) }
    let kept = parts.map(\.condition).filter { $0 != .constant(true) }
    let isExact = parts.allSatisfy(\.isExact)
    let isAnd = (partsOfAll != nil) != isNegated
    if isAnd { return (.all(of: kept), isExact) }
    // One branch that always passes makes the whole OR pass.
    return (kept.count < parts.count ? .constant(true) : .any(of: kept), isExact)
  }
}

extension Node: Loosenable {
  package var operandOfNot: Node? { if case .not(let inner) = self { inner } else { nil } }
}

extension ResolvedCondition: Loosenable {
  package var operandOfNot: ResolvedCondition? { if case .not(let inner) = self { inner } else { nil } }
}
