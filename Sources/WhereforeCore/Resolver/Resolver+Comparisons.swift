// Comparisons: a key against a constant is a field test, and everything else is computed.
extension Resolver {
  /// One side of a comparison: the key `score`, or the value `1000`, in `score > 1000`.
  private enum Side {
    /// A key. It is resolved only once its use is known, since a field test reads a key in its own way.
    /// With `isField`, a constant on the other side makes a field test.
    case key(KeyReference, isField: Bool)
    /// A value as the query gives it: `1000`.
    case value(QueryValue)
    /// Any other operand, resolved: `score * 2`, or `2 * 500`.
    indirect case computed(Typed)

    var constant: QueryValue? {
      switch self {
      case .key: nil
      case .value(let value): value
      case .computed(let value): value.operand.constant
      }
    }

    var isField: Bool { if case .key(_, let isField) = self { isField } else { false } }

    /// Whether it is a collection whose order and repeats do not count.
    var isSet: Bool { if case .computed(let value) = self { value.collectedBy?.givesSet == true } else { false } }

    /// Whether it reads a key or an element, which may hold pointers. `lowercase(SELF)` reads neither.
    var mayHoldPointers: Bool {
      if case .key(let key, _) = self { return !key.isRow }
      guard case .computed(let value) = self else { return false }
      var readsKey = false
      ResolvedPart.operand(value.operand).forEach { part, _ in
        if case .operand(.path(let path)) = part, !path.keys.isEmpty || path.element != nil { readsKey = true }
      }
      return readsKey
    }
  }

  mutating func resolve(_ comparison: Comparison) -> ResolvedCondition {
    if let quantifier = comparison.quantifier { return resolve(comparison, quantifiedBy: quantifier) }
    // Most comparisons are a key and then a constant, which need no sorting into sides.
    if case .key(let key) = comparison.left, case .value(let value) = comparison.right,
      let binaryTest = comparison.binaryTest, !comparison.isReversed
    {
      guard let test = test(binaryTest, Self.constant(value), isField: true, in: comparison) else {
        return .constant(comparison.isNegated)
      }
      return self.test(key, test, at: comparison.origin).negated(if: comparison.isNegated)
    }
    return compare(comparison) { $0.side(comparison.left, at: comparison.origin) }
  }

  /// Every quantifier becomes a `some`: `ALL scores > 4` is "no element fails", and `NONE` is "no element passes".
  private mutating func resolve(_ comparison: Comparison, quantifiedBy quantifier: Comparison.Quantifier)
    -> ResolvedCondition
  {
    let collection = collection(comparison.left, at: comparison.origin)
    let isUniversal = quantifier == .all
    // A constant list against a key is written out: `ANY {1, 2} == a` is `1 == a OR 2 == a`.
    if let elements = collection.operand.constant?.array, case .key = comparison.right {
      let cases = elements.map { element in
        compare(comparison, isComputed: true) { _ in .value(element) }
          .negated(if: isUniversal)
      }
      return ResolvedCondition.any(of: cases).negated(if: quantifier != .any)
    }
    let variable = collection.variable(named: nil)
    return binding(variable) { resolver, level in
      let element = Typed(
        operand: .path(ResolvedPath(element: level)), type: variable.type, isTimestamp: collection.isTimestamp,
        mayBeBoolean: collection.mayBeBoolean, isColumn: collection.isColumn, isNumberedId: collection.isNumberedId)
      let body = resolver.compare(comparison, isComputed: true) { _ in .computed(element) }.negated(if: isUniversal)
      return Self.some(collection.operand, level: level, body, at: comparison.origin).negated(if: quantifier != .any)
    }
  }

  private static func some(_ collection: ResolvedOperand, level: Int, _ body: ResolvedCondition, at origin: Origin)
    -> ResolvedCondition
  {
    if case .constant(false) = body { return body }
    // `ANY members == pointer` is `members == pointer`, which reads only the Relation's join rows.
    if let path = collection.path, path.type?.isRelation == true, case .value(.path(let element), let test, _) = body {
      if element.isElement(level), case .oneOf = test, test.namesValues { return .field(path, test, origin) }
    }
    return .some(collection, level: level, body, origin)
  }

  /// With `isComputed`, a key is never a field test.
  private mutating func side(_ operand: Operand, isComputed: Bool = false, at origin: Origin) -> Side {
    if case .value(let value) = operand { return .value(Self.constant(value)) }
    if let key = operand.key { return .key(key, isField: !isComputed) }
    return .computed(typed(operand, at: origin))
  }

  /// A side as one value. SELF beside a key that may hold pointers is the row's own pointer.
  private mutating func value(of side: Side, beside other: Side? = nil, at origin: Origin) -> Typed {
    switch side {
    case .value(let value): return Typed(operand: .constant(value))
    case .computed(let value): return value
    case .key(let key, _):
      guard key.isRow, let other, other.mayHoldPointers else { return typed(.key(key), at: origin) }
      let className = requireClass(at: origin)
      return Typed(operand: .rowPointer(className: className), type: .field(.pointer(to: className)))
    }
  }

  /// Resolves a comparison without its quantifier. With `isComputed`, a key on the right is never a field test.
  /// The left side is made on demand, so that both of BETWEEN's copies come out of the budget.
  private mutating func compare(
    _ comparison: Comparison, isComputed: Bool = false, left makeLeft: (inout Resolver) -> Side
  ) -> ResolvedCondition {
    func right(_ operand: Operand, _ resolver: inout Resolver) -> Side {
      resolver.side(operand, isComputed: isComputed, at: comparison.origin)
    }
    guard let test = comparison.binaryTest else {
      guard let bounds = bounds(of: comparison) else { return .constant(false) }
      let lower = relate(makeLeft(&self), .ordered(.greaterOrEqual), right(bounds.lower, &self), in: comparison)
      let upper = relate(makeLeft(&self), .ordered(.lessOrEqual), right(bounds.upper, &self), in: comparison)
      return .all(of: [lower, upper])
    }
    let leftSide = makeLeft(&self)
    let rightSide = right(comparison.right, &self)
    if comparison.isReversed { return relate(rightSide, test, leftSide, in: comparison) }
    return relate(leftSide, test, rightSide, in: comparison).negated(if: comparison.isNegated)
  }

  /// The two bounds of a BETWEEN. Those of `a BETWEEN range` are `range[0]` and `range[1]`.
  private mutating func bounds(of comparison: Comparison) -> (lower: Operand, upper: Operand)? {
    let bounds: [Operand] =
      switch comparison.right {
      case .list(let items): items
      case .value(let value): value.array?.map(Operand.value) ?? []
      case .key, .member, .call, .filter, .choice, .now:
        [0, 1].map { .call(.element, [comparison.right, .value($0)]) }
      }
    if bounds.count == 2 { return (bounds[0], bounds[1]) }
    log.report(.betweenNeedsBounds, "BETWEEN needs a list of two bounds, such as {1, 9}.", at: comparison.origin)
    return nil
  }

  /// Compares two sides: at once if both are constants, by a ``ValueTest`` if one is, and otherwise for each object.
  private mutating func relate(_ left: Side, _ binaryTest: BinaryTest, _ right: Side, in comparison: Comparison)
    -> ResolvedCondition
  {
    if binaryTest == .equal, left.isSet || right.isSet, let same = haveSameMembers(left, right, at: comparison.origin) {
      return same
    }
    if let leftValue = left.constant, let rightValue = right.constant, binaryTest != .matches {
      let truth = binaryTest.holds(leftValue, rightValue, options: comparison.options)
      if truth == nil { log.add(QueryLimits.patternTooHard.diagnostics) }
      return .constant(truth == true)
    }
    if let constant = right.constant {
      guard let test = test(binaryTest, constant, isField: left.isField, in: comparison) else {
        return .constant(false)
      }
      return apply(test, to: left, at: comparison.origin)
    }
    if let constant = left.constant {
      switch binaryTest {
      case .equal: return relate(right, binaryTest, left, in: comparison)
      case .ordered(let inequality): return relate(right, .ordered(inequality.mirrored), left, in: comparison)
      case .contains where constant.type == .array || constant.type == .object:
        return apply(.oneOf(constant.children, foldingBy: comparison.options), to: right, at: comparison.origin)
      case .contains where constant.type != .string:
        log.report(.neverMatches, "IN needs a list or a string, so this matches nothing.", at: comparison.origin)
        return .constant(false)
      case .contains, .beginsWith, .endsWith, .like, .matches: break
      }
    }
    // SELF is the row's pointer on either side of `==`, and as the element in `SELF IN friends`.
    let rightMayBePointer = binaryTest == .equal || binaryTest == .contains
    let leftValue = value(of: left, beside: binaryTest == .equal ? right : nil, at: comparison.origin)
    let rightValue = value(of: right, beside: rightMayBePointer ? left : nil, at: comparison.origin)
    checkTypes(leftValue, binaryTest, rightValue, at: comparison.origin)
    return .relation(leftValue.operand, binaryTest, rightValue.operand, comparison.options, comparison.origin)
  }

  /// Equality with a set, in which order and repeats do not count. Nil if the other side cannot be a collection.
  private mutating func haveSameMembers(_ left: Side, _ right: Side, at origin: Origin) -> ResolvedCondition? {
    let sides = [left, right]
    guard sides.allSatisfy({ $0.constant == nil || $0.constant?.type == .array }) else { return nil }
    let members = sides.map { Typed(operand: value(of: $0, at: origin).operand.withRepeats) }
    let unshared = call(.collection(.symmetricDifference), members, at: origin)
    let count = call(.aggregate(.count), [unshared], at: origin).operand
    return count.constant.map { .constant($0 == 0) } ?? .value(count, .equal(to: 0), origin)
  }

  /// The test that a comparison with a constant comes to, or nil if nothing passes it.
  private mutating func test(_ binaryTest: BinaryTest, _ constant: QueryValue, isField: Bool, in comparison: Comparison)
    -> ValueTest?
  {
    let options = constant.type == .string ? comparison.options : []
    let isSubstringTest = binaryTest == .beginsWith || binaryTest == .endsWith || binaryTest == .contains
    if isSubstringTest, constant.string?.isEmpty == true, comparison.reading == .substring {
      log.report(.emptyNeedle, "No string contains, begins with or ends with the empty string.", at: comparison.origin)
    }
    switch binaryTest {
    case .equal: return .oneOf([constant], options)
    case .contains: return .contains(constant, options, usually: comparison.reading)
    case .beginsWith: return .substring(constant, options, atStart: true)
    case .endsWith: return .substring(constant, options, atEnd: true)
    case .like: return constant.string.map { .text(TextPattern(like: $0, options: options)) }
    case .matches:
      guard let source = constant.string else { return nil }
      let pattern = log.attempt { () throws(QueryError) in
        try RegexPattern(wholeMatch: source, options: options, at: comparison.origin)
      }
      return pattern.map { checked($0, at: comparison.origin) }
    case .ordered(let inequality):
      let hasOrder = isField ? constant.type.isOrdered : constant.type.isOrderedWhenComputed
      if hasOrder { return .ordered(inequality, constant, options) }
      log.report(.neverMatches, "Nothing is less or greater than \(constant.type.phrase).", at: comparison.origin)
      return nil
    }
  }

  private mutating func apply(_ test: ValueTest, to side: Side, at origin: Origin) -> ResolvedCondition {
    if case .key(let key, let isField) = side, isField || (key.isRow && test.namesPointers) {
      return self.test(key, test, at: origin)
    }
    let value = value(of: side, at: origin)
    // `stock.@allKeys == 'north'` is written like a field test, and so holds for any element.
    if value.collectedBy != nil { return self.test(value, test, at: origin) }
    return apply(test, toValue: value, at: origin)
  }

  /// A test of one computed value. A count of a SUBQUERY, or a distance, becomes a simpler test where it can.
  mutating func apply(_ test: ValueTest, toValue side: Typed, at origin: Origin) -> ResolvedCondition {
    let test = settled(test, for: side, isField: false, at: origin)
    if test.isEmptyList { return .constant(false) }
    if case .ordered(_, let bound, _) = test, !bound.type.isOrderedWhenComputed { return .constant(false) }
    guard case .call(let function, let arguments) = side.operand else { return .value(side.operand, test, origin) }
    // `SUBQUERY(…).@count > 0` asks only whether some element passes.
    if function == .aggregate(.count), case .filter(let collection, let level, let body) = arguments.first,
      let wantsSome = test.countsAsPresence
    {
      return Self.some(collection, level: level, body, at: origin).negated(if: !wantsSome)
    }
    if function == .geo(.distance), let circle = Self.circle(arguments, test, at: origin) { return circle }
    return .value(side.operand, test, origin)
  }

  /// A bound on the distance from a constant point, as the circle that indexes and servers understand.
  private static func circle(_ points: [ResolvedOperand], _ test: ValueTest, at origin: Origin) -> ResolvedCondition? {
    guard case .ordered(let inequality, let bound, _) = test, let meters = bound.double, meters > 0,
      let center = points.lazy.compactMap(\.constant?.point).first,
      let subject = points.first(where: { $0.constant == nil })
    else { return nil }
    let radians = GeoDistance.meters(meters).radians
    // A circle holds its edge, so for `<` and `>=` it is made the least bit smaller.
    let leavesEdgeOut = inequality == .less || inequality == .greaterOrEqual
    let radius = GeoDistance.radians(leavesEdgeOut ? radians.nextDown : radians)
    let inside = ResolvedCondition.value(subject, .within(.circle(center: center, radius: radius)), origin)
    if inequality.admits(.less) { return inside }
    let isPoint = ResolvedCondition.value(subject, .within(.globe(around: center)), origin)
    return .all(of: [isPoint, inside.negated])
  }
}

extension Comparison {
  /// The test that the operator comes to. Nil for BETWEEN, which is two.
  fileprivate var binaryTest: BinaryTest? {
    switch relation {
    case .between: nil
    case .equal, .notEqual: .equal
    case .ordered(let inequality): .ordered(inequality)
    case .contains, .isIn: .contains
    case .beginsWith: .beginsWith
    case .endsWith: .endsWith
    case .like: .like
    case .matches: .matches
    }
  }

  /// Whether the operands change places: `a IN b` is `b CONTAINS a`.
  fileprivate var isReversed: Bool { if case .isIn = relation { true } else { false } }

  /// Whether the test must fail: `a != b` is `NOT a == b`.
  fileprivate var isNegated: Bool { if case .notEqual = relation { true } else { false } }

  /// What a test for containment most likely means, going by how it was spelled.
  fileprivate var reading: ValueTest.ContainsMeaning { isReversed ? .element : .substring }
}

extension ValueTest {
  fileprivate var namesPointers: Bool {
    if case .oneOf(let values, _) = self { values.contains { $0.type == .pointer } } else { false }
  }

  /// For a test on a count: true if it asks for at least one, false if it asks for none, and otherwise nil.
  fileprivate var countsAsPresence: Bool? {
    switch self {
    case .ordered(.greater, 0, _), .ordered(.greaterOrEqual, 1, _): true
    case .ordered(.less, 1, _), .ordered(.lessOrEqual, 0, _), .oneOf([0], _): false
    case .exists, .oneOf, .ordered, .text, .regex, .contains, .hasElementOutside, .within, .encloses, .inSubquery,
      .related, .search, .grantsRead:
      nil
    }
  }
}
