// The one place that knows what each case of the resolved form holds. Every walk and rewrite is built on these.

/// A condition or a value in the resolved form: `a + 1 > 2` is one condition, over the values `a + 1`, `a` and `1`.
package enum ResolvedPart {
  /// A condition: `a + 1 > 2`.
  case condition(ResolvedCondition)
  /// A value: `a + 1`.
  case operand(ResolvedOperand)

  /// What this is made of. A sub-query tests other objects, and is not among them.
  package var children: [ResolvedPart] {
    switch self {
    case .condition(.all(let parts)), .condition(.any(let parts)): parts.map(Self.condition)
    case .condition(.not(let inner)): [.condition(inner)]
    case .condition(.field(let path, _, _)): [.operand(.path(path))]
    case .operand(.choice(let condition, let first, let second)):
      [.condition(condition), .operand(first), .operand(second)]
    case .condition(.value(let operand, _, _)), .operand(.member(let operand, _)): [.operand(operand)]
    case .condition(.relation(let left, _, let right, _, _)): [.operand(left), .operand(right)]
    case .condition(.some(let collection, _, let body, _)), .operand(.filter(let collection, _, let body)):
      [.operand(collection), .condition(body)]
    case .operand(.map(let collection, _, let value)): [.operand(collection), .operand(value)]
    case .operand(.list(let items)), .operand(.call(_, let items)): items.map(Self.operand)
    case .condition(.constant), .operand(.constant), .operand(.path), .operand(.rowPointer): []
    }
  }

  /// Visits this and all that it is made of, each with the place of its clause.
  package func forEach(at outer: Origin = .unknown, _ visit: (ResolvedPart, Origin) -> Void) {
    var origin = outer
    if case .condition(let condition) = self, let own = condition.origin { origin = own }
    visit(self, origin)
    for child in children { child.forEach(at: origin, visit) }
  }

  /// Whether this reads a key of the object that the element at a level points to. A loop with such a body passes over
  /// the pointers that lead nowhere.
  package func looksInside(elementAt level: Int) -> Bool {
    var looksInside = false
    forEach { part, _ in
      guard case .operand(.path(let path)) = part, path.element == level, path.tentativeKey != 0 else { return }
      if path.keys.first?.leavesPointer == true { looksInside = true }
    }
    return looksInside
  }
}

extension ResolvedCondition {
  /// The place of a clause; nil for what only combines others.
  package var origin: Origin? {
    switch self {
    case .field(_, _, let origin), .value(_, _, let origin), .relation(_, _, _, _, let origin),
      .some(_, _, _, let origin):
      origin
    case .constant, .all, .any, .not: nil
    }
  }

  /// Visits this and every condition inside it: under quantifiers, in SUBQUERYs and in sub-queries.
  package func forEachTest(_ visit: (ResolvedCondition) -> Void) {
    ResolvedPart.condition(self).forEach { part, _ in
      guard case .condition(let condition) = part else { return }
      visit(condition)
      if case .inSubquery(let subquery) = condition.valueTest { subquery.query.filter.forEachTest(visit) }
    }
  }

  /// The tests of a key or a value in this condition, each once. Those of a sub-query are not among them.
  package var tests: [ResolvedCondition] {
    var tests: [ResolvedCondition] = []
    ResolvedPart.condition(self).forEach { part, _ in
      if case .condition(let condition) = part, condition.valueTest != nil { tests.append(condition) }
    }
    return tests.uniqued()
  }

  /// The `> 3` of `level > 3`. Nil for a condition that is no test of a key or a value.
  package var valueTest: ValueTest? {
    switch self {
    case .field(_, let test, _), .value(_, let test, _): test
    case .constant, .all, .any, .not, .relation, .some: nil
    }
  }

  /// The same key or value with another test. Any other condition stays as it is.
  package func testing(_ test: ValueTest) -> ResolvedCondition {
    switch self {
    case .field(let path, _, let origin): .field(path, test, origin)
    case .value(let operand, _, let origin): .value(operand, test, origin)
    case .constant, .all, .any, .not, .relation, .some: self
    }
  }

  /// The condition with others in the place of some of its ``tests``.
  package func replacing(_ replacements: [ResolvedCondition: ResolvedCondition]) -> ResolvedCondition {
    guard !replacements.isEmpty else { return self }
    func replaced(_ operand: ResolvedOperand) -> ResolvedOperand {
      operand.mapChildren(conditions: { $0.replacing(replacements) }, operands: replaced)
    }
    // A replacement may keep an operand, and that may hold tests of its own.
    let condition = valueTest == nil ? self : replacements[self] ?? self
    return condition.mapChildren(conditions: { $0.replacing(replacements) }, operands: replaced)
  }

  /// Whether this, as a loop's body, reads a key of the object that the element points to.
  package func looksInside(elementAt level: Int) -> Bool { ResolvedPart.condition(self).looksInside(elementAt: level) }

  /// The same condition over other conditions or values. A field test keeps its path.
  package func mapChildren(
    conditions: (ResolvedCondition) -> ResolvedCondition, operands: (ResolvedOperand) -> ResolvedOperand
  ) -> ResolvedCondition {
    switch self {
    case .constant, .field: self
    case .all(let parts): .all(of: parts.map(conditions))
    case .any(let parts): .any(of: parts.map(conditions))
    case .not(let inner): conditions(inner).negated
    case .value(let operand, let test, let origin): .value(operands(operand), test, origin)
    case .relation(let left, let test, let right, let options, let origin):
      .relation(operands(left), test, operands(right), options, origin)
    case .some(let collection, let level, let body, let origin):
      .some(operands(collection), level: level, conditions(body), origin)
    }
  }
}

extension ResolvedOperand {
  /// The same value over other conditions or values.
  package func mapChildren(
    conditions: (ResolvedCondition) -> ResolvedCondition, operands: (ResolvedOperand) -> ResolvedOperand
  ) -> ResolvedOperand {
    switch self {
    case .constant, .path, .rowPointer: self
    case .choice(let condition, let first, let second):
      .choice(conditions(condition), operands(first), otherwise: operands(second))
    case .member(let base, let path): .member(operands(base), path)
    case .list(let items): .list(items.map(operands))
    case .call(let function, let arguments): .call(function, arguments.map(operands))
    case .filter(let collection, let level, let body): .filter(operands(collection), level: level, conditions(body))
    case .map(let collection, let level, let value): .map(operands(collection), level: level, operands(value))
    }
  }
}

extension ResolvedCondition {
  /// The same condition with every origin hidden, so that no diagnostic reveals what a row rule tests.
  var hidingOrigins: ResolvedCondition {
    func hiding(_ test: ValueTest) -> ValueTest {
      guard case .inSubquery(var subquery) = test else { return test }
      subquery.query.filter = subquery.query.filter.hidingOrigins
      return .inSubquery(subquery)
    }
    func hiding(_ operand: ResolvedOperand) -> ResolvedOperand {
      operand.mapChildren(conditions: \.hidingOrigins, operands: hiding)
    }
    let mapped = mapChildren(conditions: \.hidingOrigins, operands: hiding)
    return switch mapped {
    case .field(let path, let test, _): .field(path, hiding(test), .hidden)
    case .value(let operand, let test, _): .value(operand, hiding(test), .hidden)
    case .relation(let left, let test, let right, let options, _):
      .relation(left, test, right, options, .hidden)
    case .some(let collection, let level, let body, _): .some(collection, level: level, body, .hidden)
    case .constant, .all, .any, .not: mapped
    }
  }
}
