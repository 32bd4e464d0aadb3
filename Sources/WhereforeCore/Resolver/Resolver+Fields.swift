// Field tests: a key against constants, and Parse's tests on a key.
extension Resolver {
  /// The field test of a key: `score` and `> 1000`. For `tentativeKey`, see ``ResolvedPath/tentativeKey``.
  mutating func test(_ key: KeyReference, _ test: consuming ValueTest, tentativeKey: Int? = nil, at origin: Origin)
    -> ResolvedCondition
  {
    if !key.accessors.isEmpty, let step = AccessorStep(in: key) {
      return self.test(step, test, tentativeKey: tentativeKey, at: origin)
    }
    if key.isRow { return testRow(test, at: origin) }
    guard isUndescribed(key) else {
      return self.test(locate(key, at: origin), asField: test, tentativeKey: tentativeKey, at: origin)
    }
    if test.isEmptyList { return .constant(false) }
    let path = ResolvedPath(element: nil, path: key.path, column: nil, declaredKeys: 1, tentativeKey: tentativeKey)
    return .field(path, test, origin)
  }

  /// The field test of a key that has been located, with its constants read as the key's type asks.
  @inline(never) private mutating func test(
    _ found: Typed, asField test: ValueTest, tentativeKey: Int?, at origin: Origin
  ) -> ResolvedCondition {
    if readsNumber(of: found, for: test) { return self.test(number(ofId: found), test, at: origin) }
    let test = settled(test, for: found, isField: true, at: origin)
    if test.isEmptyList { return .constant(false) }
    var path = found.path
    path.tentativeKey = tentativeKey
    return .field(path, test, origin)
  }

  /// A test of SELF. Beside a pointer, SELF is the row's own pointer, and `'key' IN SELF` asks if the key is there.
  private mutating func testRow(_ test: ValueTest, at origin: Origin) -> ResolvedCondition {
    let row = ResolvedPath(FieldPath(), column: nil)
    switch test {
    case .oneOf(let values, _) where values.isEmpty:
      return .constant(false)
    case .oneOf(let values, let options) where values.contains { $0.type == .pointer }:
      return testRow(among: values, options: options, at: origin)
    case .inSubquery(let subquery) where subquery.value == nil:
      guard ExactString(subquery.query.className) == ExactString(requireClass(at: origin)) else {
        return .constant(false)
      }
      return self.test(
        KeyReference(.objectId), .inSubquery(Subquery(subquery.query, value: .path(.objectId))), at: origin)
    case .inSubquery where !scope.className.isEmpty:
      return .value(.rowPointer(className: scope.className), test, origin)
    case .contains(.string(let name), _, _):
      var hasKey = ResolvedCondition.constant(false)
      if let path = try? FieldPath(dotted: name) { hasKey = self.test(KeyReference(path), .exists, at: origin) }
      return .any(of: [hasKey, .field(row, test, origin)])
    case .exists, .oneOf, .ordered, .text, .regex, .contains, .hasElementOutside, .within, .encloses, .inSubquery,
      .related, .search, .grantsRead:
      if test.narrowed(to: .object) != nil { requireWholeRow(at: origin) }
      return .field(row, test, origin)
    }
  }

  /// SELF against a list with pointers in it: `SELF == pointer('Player', 'p1')` is `objectId == 'p1'` on that class.
  private mutating func testRow(among values: [QueryValue], options: TextOptions, at origin: Origin)
    -> ResolvedCondition
  {
    let className = ExactString(requireClass(at: origin))
    var ids: [QueryValue] = []
    for case .pointer(let pointer) in values where ExactString(pointer.className) == className {
      ids.append(.string(pointer.objectId))
    }
    if ids.isEmpty, !className.text.isEmpty {
      let message = "SELF is an object of \(className.text.quoted), so it never equals a pointer to another class."
      log.report(.typeMismatch, message, at: origin, severity: scope.model == nil ? .warning : .error)
    }
    let otherValues = values.filter { $0.type != .pointer }
    let isOtherValue = testRow(.oneOf(otherValues, foldingBy: options), at: origin)
    let hasId = test(KeyReference(.objectId), .oneOf(ids, []), at: origin)
    return .any(of: [hasId, isOtherValue])
  }

  /// The class in scope, after reporting an error if the query names none.
  mutating func requireClass(at origin: Origin) -> String {
    if scope.className.isEmpty {
      log.report(.classNeeded, "SELF is compared with pointers, so the query needs the name of its class.", at: origin)
    }
    return scope.className
  }

  mutating func resolve(_ constraint: Constraint, on key: KeyReference, canOrder: Bool, at origin: Origin)
    -> ResolvedCondition
  {
    switch constraint {
    case .exists: return test(key, .exists, at: origin)
    case .regex(let pattern): return test(key, checked(pattern.settled, at: origin), at: origin)
    case .containedBy(let values):
      let allowed = values.map(\.withoutIncludedObjects).uniqued()
      return test(key, .hasElementOutside(from: allowed), at: origin).negated
    case .within(let region): return test(key, .within(region), at: origin)
    case .encloses(let point): return test(key, .encloses(point), at: origin)
    case .search(let terms): return test(key, .search(terms), at: origin)
    case .inQuery(let query, let selected):
      return test(key, .inSubquery(subquery(selected, in: query, for: key, at: origin)), at: origin)
    case .near(let center, let radius):
      let givesOrder = canOrder && nearest == nil
      if givesOrder {
        let path = typed(key, at: origin).operand.path
        if path == nil { log.report(.unsupportedOrder, "Results cannot be ordered by a computed point.", at: origin) }
        nearest = path.map { Box(.distance($0, from: center)) }
      }
      let region = radius.map { Region.circle(center: center, radius: $0) } ?? .globe(around: center)
      return test(key, .within(region, givesOrder: givesOrder), at: origin)
    }
  }

  private mutating func subquery(_ key: FieldPath?, in query: ObjectQuery, for tested: KeyReference, at origin: Origin)
    -> Subquery
  {
    // An order that picks no page changes nothing here.
    var subquery = Subquery(resolve(query, isOrdered: query.shape.page.isPartial, at: origin))
    guard let key else { return subquery }
    var taken = inClass(query.className) { $0.locate(KeyReference(key), at: origin) }
    if taken.isNumberedId, locate(tested, at: origin).type.element.fieldType == .number { taken = number(ofId: taken) }
    subquery.value = taken.operand
    subquery.givesNumbers = taken.type.element.fieldType == .number
    return subquery
  }

  /// The test for a pattern, after reporting whatever the regex engine finds wrong with it.
  mutating func checked(_ pattern: RegexPattern, at origin: Origin) -> ValueTest {
    if let compiler = environment.regexCompiler, pattern.wildcards == nil {
      _ = log.attempt { () throws(QueryError) in try compiler.validate(pattern, at: origin) }
    }
    return .regex(pattern)
  }

}
