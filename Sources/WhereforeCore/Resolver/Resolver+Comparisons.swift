// Comparisons: a key against a constant is a field test, and everything else is computed.
extension Resolver {
  /// One side of a comparison: the key `score`, or the value `1000`, in `score > 1000`.
  private struct Side {
    /// The key, if it is one. It is resolved only once its use is known, since a field test reads a key in its own way.
    var key: KeyReference?
    /// The resolved operand, if it is not a key.
    var value: Typed?
    /// Whether a constant on the other side makes this a field test.
    var isField = false

    var constant: QueryValue? { value?.operand.constant }

    /// Whether it reads a key or an element, which may hold pointers. `lowercase(SELF)` reads neither.
    var mayHoldPointers: Bool {
      guard let value else { return key?.isRow == false }
      var readsKey = false
      ResolvedPart.operand(value.operand).forEach { part, _ in
        if case .operand(.path(let path)) = part, !path.keys.isEmpty || path.element != nil { readsKey = true }
      }
      return readsKey
    }
  }

  /// What goes with a comparison's operator: the `[c]` of `name CONTAINS[c] 'a'`, its place, and how it was spelled.
  private struct Context {
    let options: TextOptions
    let origin: Origin
    let reading: ValueTest.ContainsMeaning
  }

  /// Every quantifier becomes a `some`: `ALL scores > 4` is "no element fails", and `NONE` is "no element passes".
  mutating func resolve(_ comparison: Comparison) -> ResolvedCondition {
    guard let quantifier = comparison.quantifier else {
      return compare(comparison) { $0.side(comparison.left, at: comparison.origin) }
    }
    let collection = collection(comparison.left, at: comparison.origin)
    let isUniversal = quantifier == .all
    // A constant list against a key is written out: `ANY {1, 2} == a` is `1 == a OR 2 == a`.
    if let elements = collection.operand.constant?.array, case .key = comparison.right {
      let cases = elements.map { element in
        compare(comparison, isComputed: true) { _ in Side(value: Typed(operand: .constant(element))) }
          .negated(if: isUniversal)
      }
      return ResolvedCondition.any(of: cases).negated(if: quantifier != .any)
    }
    let variable = collection.variable(named: nil)
    return binding(variable) { resolver, level in
      let element = Typed(
        operand: .path(ResolvedPath(element: level)), type: variable.type, isTimestamp: collection.isTimestamp,
        mayBeBoolean: collection.mayBeBoolean, isColumn: collection.isColumn, isNumberedId: collection.isNumberedId)
      let body = resolver.compare(comparison, isComputed: true) { _ in Side(value: element) }.negated(if: isUniversal)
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

  private mutating func side(_ operand: Operand, at origin: Origin) -> Side {
    if let key = operand.key { return Side(key: key, isField: true) }
    return Side(value: typed(operand, at: origin))
  }

  /// A side as one value. SELF beside a key that may hold pointers is the row's own pointer.
  private mutating func value(of side: Side, beside other: Side? = nil, at origin: Origin) -> Typed {
    if let value = side.value { return value }
    let key = side.key ?? .itself
    guard key.isRow, let other, other.mayHoldPointers else { return typed(.key(key), at: origin) }
    let className = requireClass(at: origin)
    return Typed(operand: .rowPointer(className: className), type: .field(.pointer(to: className)))
  }

  /// Resolves a comparison without its quantifier. With `isComputed`, a key on the right is never a field test.
  /// The left side is made on demand, so that both of BETWEEN's copies come out of the budget.
  private mutating func compare(
    _ comparison: Comparison, isComputed: Bool = false, left makeLeft: (inout Resolver) -> Side
  ) -> ResolvedCondition {
    let context = Context(
      options: comparison.options, origin: comparison.origin,
      reading: comparison.relation == .isIn ? .element : .substring)
    func right(_ operand: Operand, _ resolver: inout Resolver) -> Side {
      var side = resolver.side(operand, at: context.origin)
      side.isField = side.isField && !isComputed
      return side
    }
    let test: BinaryTest
    switch comparison.relation {
    case .between:
      guard let bounds = bounds(of: comparison) else { return .constant(false) }
      let lower = relate(makeLeft(&self), .ordered(.greaterOrEqual), right(bounds.lower, &self), context)
      let upper = relate(makeLeft(&self), .ordered(.lessOrEqual), right(bounds.upper, &self), context)
      return .all(of: [lower, upper])
    case .equal, .notEqual: test = .equal
    case .ordered(let inequality): test = .ordered(inequality)
    case .contains, .isIn: test = .contains
    case .beginsWith: test = .beginsWith
    case .endsWith: test = .endsWith
    case .like: test = .like
    case .matches: test = .matches
    }
    let leftSide = makeLeft(&self)
    let rightSide = right(comparison.right, &self)
    // `a IN b` is `b CONTAINS a`.
    if comparison.relation == .isIn { return relate(rightSide, test, leftSide, context) }
    return relate(leftSide, test, rightSide, context).negated(if: comparison.relation == .notEqual)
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
  private mutating func relate(_ left: Side, _ binaryTest: BinaryTest, _ right: Side, _ context: Context)
    -> ResolvedCondition
  {
    if binaryTest == .equal, let same = haveSameMembers(left, right, at: context.origin) { return same }
    if let leftValue = left.constant, let rightValue = right.constant, binaryTest != .matches {
      let truth = binaryTest.holds(leftValue, rightValue, options: context.options)
      if truth == nil { log.add(QueryLimits.patternTooHard.diagnostics) }
      return .constant(truth == true)
    }
    if let constant = right.constant {
      guard let test = test(binaryTest, constant, isField: left.isField, context) else { return .constant(false) }
      return apply(test, to: left, at: context.origin)
    }
    if let constant = left.constant {
      switch binaryTest {
      case .equal: return relate(right, binaryTest, left, context)
      case .ordered(let inequality): return relate(right, .ordered(inequality.mirrored), left, context)
      case .contains where constant.type == .array || constant.type == .object:
        return apply(.oneOf(constant.children, foldingBy: context.options), to: right, at: context.origin)
      case .contains where constant.type != .string:
        log.report(.neverMatches, "IN needs a list or a string, so this matches nothing.", at: context.origin)
        return .constant(false)
      case .contains, .beginsWith, .endsWith, .like, .matches: break
      }
    }
    // SELF is the row's pointer on either side of `==`, and as the element in `SELF IN friends`.
    let rightMayBePointer = binaryTest == .equal || binaryTest == .contains
    let leftValue = value(of: left, beside: binaryTest == .equal ? right : nil, at: context.origin)
    let rightValue = value(of: right, beside: rightMayBePointer ? left : nil, at: context.origin)
    checkTypes(leftValue, binaryTest, rightValue, at: context.origin)
    return .relation(leftValue.operand, binaryTest, rightValue.operand, context.options, context.origin)
  }

  /// Equality of a set with another collection, whose order and repeats do not count. Nil for any other equality.
  private mutating func haveSameMembers(_ left: Side, _ right: Side, at origin: Origin) -> ResolvedCondition? {
    let sides = [left, right]
    guard sides.contains(where: { $0.value?.collectedBy?.givesSet == true }),
      sides.allSatisfy({ $0.constant == nil || $0.constant?.type == .array })
    else { return nil }
    let members = sides.map { Typed(operand: value(of: $0, at: origin).operand.withRepeats) }
    let unshared = call(.collection(.symmetricDifference), members, at: origin)
    let count = call(.aggregate(.count), [unshared], at: origin).operand
    return count.constant.map { .constant($0 == 0) } ?? .value(count, .equal(to: 0), origin)
  }

  /// The test that a comparison with a constant comes to, or nil if nothing passes it.
  private mutating func test(_ binaryTest: BinaryTest, _ constant: QueryValue, isField: Bool, _ context: Context)
    -> ValueTest?
  {
    let options = constant.type == .string ? context.options : []
    let isSubstringTest = binaryTest == .beginsWith || binaryTest == .endsWith || binaryTest == .contains
    if isSubstringTest, constant == "", context.reading == .substring {
      log.report(.emptyNeedle, "No string contains, begins with or ends with the empty string.", at: context.origin)
    }
    switch binaryTest {
    case .equal: return .oneOf([constant], options)
    case .contains: return .contains(constant, options, usually: context.reading)
    case .beginsWith: return .substring(constant, options, atStart: true)
    case .endsWith: return .substring(constant, options, atEnd: true)
    case .like: return constant.string.map { .text(TextPattern(like: $0, options: options)) }
    case .matches:
      guard let source = constant.string else { return nil }
      let pattern = log.attempt { () throws(QueryError) in
        try RegexPattern(wholeMatch: source, options: options, at: context.origin)
      }
      return pattern.map { checked($0, at: context.origin) }
    case .ordered(let inequality):
      let hasOrder = isField ? constant.type.isOrdered : constant.type.isOrderedWhenComputed
      if hasOrder { return .ordered(inequality, constant, options) }
      log.report(.neverMatches, "Nothing is less or greater than \(constant.type.phrase).", at: context.origin)
      return nil
    }
  }

  private mutating func apply(_ test: ValueTest, to side: Side, at origin: Origin) -> ResolvedCondition {
    if let key = side.key, side.isField || (key.isRow && test.namesPointers) { return self.test(key, test, at: origin) }
    let value = value(of: side, at: origin)
    // `stock.@allKeys == 'north'` is written like a field test, and so holds for any element.
    if value.collectedBy != nil { return self.test(value, test, at: origin) }
    return apply(test, toValue: value, at: origin)
  }

  /// A test of one computed value. A count of a SUBQUERY, or a distance, becomes a simpler test where it can.
  mutating func apply(_ test: ValueTest, toValue side: Typed, at origin: Origin) -> ResolvedCondition {
    let test = settled(test, for: side, isField: false, at: origin)
    if case .oneOf(let values, _) = test, values.isEmpty { return .constant(false) }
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
