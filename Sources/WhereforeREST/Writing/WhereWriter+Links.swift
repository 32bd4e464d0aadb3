import WhereforeCore

// Paths that go on in other objects. The server follows none, but each step is a sub-query: `ANY books.lang == 'nb'`
// is "`books` has one of the Books whose `lang` is 'nb'".
extension WhereWriter {
  /// The test of `ANY books.author.name == 'Kim'`, which is carried into each class on the path.
  private struct Loop {
    /// The level by which the body's paths know the element.
    let level: Int
    let body: ResolvedCondition
    /// Whether a nil at the end of the path counts as an element, and passes.
    let takesNil: Bool
  }

  /// The clause as sub-queries, or its refusal. Nil if it reads only the object itself.
  mutating func subqueries(for condition: ResolvedCondition, at here: Position) -> Clause? {
    guard case .some = catalog, leavesObject(condition, at: here) else { return nil }
    guard let lowered = lowered(condition, at: here) else {
      return refuse("cannot follow this path, and no sub-query means the same", at: here)
    }
    return clause(lowered, at: here)
  }

  /// Whether a path goes on past a pointer or a Relation, as `team.name` does.
  func followsPointer(_ path: FieldPath, from className: String) -> Bool {
    guard let catalog else { return false }
    return catalog.steps(along: path, from: className).count > 1
  }

  /// Whether a path starts at the object that is being tested, and goes on in another.
  func leavesObject(_ path: ResolvedPath, at here: Position) -> Bool {
    path.element == nil && followsPointer(path.path, from: here.className)
  }

  private func leavesObject(_ condition: ResolvedCondition, at here: Position) -> Bool {
    switch condition {
    case .field(let path, _, _), .value(.path(let path), _, _):
      return leavesObject(path, at: here)
    case .value(.call(_, let arguments), _, _):
      guard let path = arguments.only?.path else { return false }
      return leavesObject(path, at: here)
    case .some(.path(let path), let level, let body, _):
      if leavesObject(path, at: here) { return true }
      return targetClass(of: path, in: here.className) != nil && body.looksInside(elementAt: level)
    case .constant, .all, .any, .not, .value, .relation, .some:
      return false
    }
  }

  /// The class that a field points to: `Team` for `team`. Nil for a dotted path, and for a field of another type.
  func targetClass(of path: ResolvedPath, in className: String) -> String? {
    guard path.element == nil, let key = path.keys.only else { return nil }
    return catalog?.type(of: key, in: className)?.targetClass
  }

  /// The condition with its first link as a sub-query. Nil if no sub-query means the same.
  private func lowered(_ condition: ResolvedCondition, at here: Position) -> ResolvedCondition? {
    switch condition {
    case .field(_, .within(_, givesOrder: true), _):
      return nil
    case .field(let path, let test, _):
      let link = Link(path, from: here.className, catalog: catalog)
      return link?.subquery(for: test, access: here.access, at: here.origin)
    case .value(let operand, let test, _):
      return lowered(operand, test, at: here)
    case .some(.path(let path), let level, let body, _):
      guard let takesNil = path.skipsNil ? false : body.holdsForNil(at: level) else { return nil }
      guard body.readsNothing(outside: level) else { return nil }
      let loop = Loop(level: level, body: body, takesNil: takesNil)
      return lowered(loop, over: path, in: here.className, isPastMany: false, at: here)
    case .constant, .all, .any, .not, .relation, .some:
      return nil
    }
  }

  /// Lowers a test on a value past one pointer, or on a function of it, such as `team.name.length > 3`.
  private func lowered(_ operand: ResolvedOperand, _ test: ValueTest, at here: Position) -> ResolvedCondition? {
    var function: Function?
    var subject = operand
    if case .call(let called, let arguments) = operand, let argument = arguments.only {
      function = called
      subject = argument
    }
    guard let path = subject.path, let link = Link(path, from: here.className, catalog: catalog), !link.isToMany,
      let holdsForNil = test.passes(function?.apply(to: [.null]) ?? .null)
    else { return nil }
    var inner = ResolvedOperand.path(link.rest)
    if let function { inner = .call(function, [inner]) }
    let condition = ResolvedCondition.value(inner, test, here.origin)
    return link.leads(to: condition, holdsForNil: holdsForNil, access: here.access, at: here.origin)
  }

  /// Lowers a loop one link at a time. A nil before the first to-many link gives no elements; a nil after it is one.
  private func lowered(_ loop: Loop, over path: ResolvedPath, in className: String, isPastMany: Bool, at here: Position)
    -> ResolvedCondition?
  {
    let takesNil = isPastMany && loop.takesNil
    if let link = Link(path, from: className, catalog: catalog) {
      let inner = lowered(loop, over: link.rest, in: link.className, isPastMany: isPastMany || link.isToMany, at: here)
      let needsUnsetArray = takesNil && link.isToMany && !link.holder.isRelation
      guard let inner, !needsUnsetArray else { return nil }
      return link.leads(to: inner, holdsForNil: takesNil, access: here.access, at: here.origin)
    }
    if followsPointer(path.path, from: className) { return nil }
    if takesNil, path.keys.count != 1 { return nil }

    if let target = targetClass(of: path, in: className), loop.body.looksInside(elementAt: loop.level) {
      let filter = loop.body.replacingPaths(from: loop.level) { inner in
        guard let first = inner.keys.first, first.leavesPointer || first == "objectId" else { return nil }
        return ResolvedPath(inner, in: target, catalog: catalog)
      }
      guard let filter else { return nil }
      let query = ResolvedQuery(className: target, filter: filter, access: here.access)
      return .field(path, .inSubquery(Subquery(query)), here.origin)
    }
    let isNil = ResolvedCondition.field(path, .equal(to: .null), here.origin)
    guard let type = path.type, type.valueType != .array else {
      let nilElement = takesNil && !path.isRelation ? isNil : .constant(false)
      return .any(of: [.some(.path(path), level: loop.level, loop.body, here.origin), nilElement])
    }
    // The path ends in one value, which is the only element.
    guard let passes = loop.body.replacingPaths(from: loop.level, by: { path.appending($0) }) else { return nil }
    return takesNil ? passes : .all(of: [isNil.negated, passes])
  }
}

extension ValueTest {
  /// Whether a constant passes this test. Nil if the answer takes more than a comparison of two constants.
  fileprivate func passes(_ value: QueryValue) -> Bool? {
    guard value != .null else { return acceptsMissing }
    if case .oneOf(let values, []) = self { return values.contains(value) }
    guard case .ordered(let inequality, let bound, let options) = self else { return nil }
    return BinaryTest.ordered(inequality).holds(value, bound, options: options)
  }
}

extension ResolvedCondition {
  /// The answer when the element at a level is nil, if nothing else has a say in it.
  fileprivate func holdsForNil(at level: Int) -> Bool? {
    let answer = mapChildren(
      conditions: { $0.holdsForNil(at: level).map(ResolvedCondition.constant) ?? $0 }, operands: \.self)
    guard case .value(.path(let path), let test, _) = answer else { return answer.truth }
    return path.isElement(level) ? test.acceptsMissing : nil
  }

  /// Whether this reads only a loop's element and the elements of inner loops. A sub-query can see nothing else.
  fileprivate func readsNothing(outside level: Int) -> Bool {
    var readsOutside = false
    ResolvedPart.condition(self).forEach { part, _ in
      // A path with no element starts at the object, which is outside every loop.
      if case .operand(.path(let path)) = part, (path.element ?? -1) < level { readsOutside = true }
      if case .operand(.rowPointer) = part { readsOutside = true }
    }
    return !readsOutside
  }

  /// The condition with other paths for those that start at the element of a level. Nil if one has no replacement.
  fileprivate func replacingPaths(from level: Int, by replacement: (FieldPath) -> ResolvedPath?) -> ResolvedCondition? {
    var isComplete = true
    func replaced(_ path: ResolvedPath) -> ResolvedPath {
      guard path.element == level else { return path }
      guard var other = replacement(path.path) else {
        isComplete = false
        return path
      }
      other.skipsNil = path.skipsNil
      return other
    }
    func rewritten(_ operand: ResolvedOperand) -> ResolvedOperand {
      if let path = operand.path { return .path(replaced(path)) }
      return operand.mapChildren(conditions: rewritten, operands: rewritten)
    }
    func rewritten(_ condition: ResolvedCondition) -> ResolvedCondition {
      guard case .field(let path, let test, let origin) = condition else {
        return condition.mapChildren(conditions: rewritten, operands: rewritten)
      }
      return .field(replaced(path), test, origin)
    }
    let result = rewritten(self)
    return isComplete ? result : nil
  }
}
