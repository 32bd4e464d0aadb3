// Field tests: keys, the pointers that they pass through, and what a schema makes of their constants.
extension Resolver {
  /// Where a path leaves its object.
  struct Join {
    let pointer: ResolvedPath
    let className: String
    let rest: KeyReference
  }

  mutating func resolve(_ key: KeyReference, at origin: Origin) -> ResolvedPath {
    if let variable = key.variable {
      if let level = scope.variables.lastIndex(of: variable) { return ResolvedPath(key.path, element: level) }
      log.report(.missingVariable, "The variable \(("$" + variable.text).quoted) is not in scope.", at: origin)
    }
    let column = key.path.keys.first.flatMap { key in
      if let fields = scope.fields { fields[key] } else { SchemaCatalog.standardType(of: key) }
    }
    let path = ResolvedPath(key.path, column: column)
    if path.isRelation { checkKey(ofPointer: key.path.keys.dropFirst().first, at: origin) }
    // Following a pointer is a sub-query, and so two levels.
    if scope.depth > limits.nesting / 2, join(at: path) != nil {
      log.add(limits.tooDeep(at: origin).diagnostics)
    }
    return path
  }

  mutating func checkKey(ofPointer key: ExactString?, at origin: Origin) {
    guard let key, key != "objectId", key != "className", key.arrayIndex == nil else { return }
    log.report(
      .neverMatches, "This path ends at a pointer, and does not look inside its object; use a sub-query.", at: origin)
  }

  func join(at path: ResolvedPath) -> Join? {
    guard case .pointer(let className) = path.column, path.keys.count > 1,
      path.keys[1] != "objectId", path.keys[1] != "className"
    else { return nil }
    let pointer = ResolvedPath(FieldPath(path.keys.prefix(1)), column: path.column)
    return Join(pointer: pointer, className: className, rest: KeyReference(path.path.dropFirst()))
  }

  /// A field test. Past a pointer it becomes a sub-query, in which an unset or dangling pointer gives nil.
  mutating func test(_ key: KeyReference, _ test: Test, at origin: Origin) -> Logic {
    let path = resolve(key, at: origin)
    guard let join = join(at: path) else {
      let test = coerced(test, for: path, at: origin)
      if case .oneOf(let values, _) = test, values.isEmpty { return .constant(false) }
      return .field(path, test, origin)
    }
    var target = inClass(join.className) { resolver in
      let filter = resolver.test(join.rest, test, at: origin)
      return resolver.query(filter)
    }
    func pointsInto(_ filter: Logic) -> Logic {
      target.filter = filter
      return .field(join.pointer, .selected(Selection(target)), origin)
    }
    let passes = target.filter
    switch test.acceptsMissing {
    case false?: return pointsInto(passes)
    case true?: return pointsInto(passes.negated).negated
    case nil:
      // Whether nil passes is known only when the query runs, so the value itself is fetched and tested.
      let level = scope.variables.count
      let fetched = Term.list([term(.key(key), at: origin)])
      return .some(
        fetched, level: level,
        .field(ResolvedPath(element: level), coercedPastJoins(test, for: key, at: origin), origin), origin)
    }
  }

  mutating func resolve(_ constraint: Constraint, on key: KeyReference, canOrder: Bool, at origin: Origin) -> Logic {
    switch constraint {
    case .exists: return test(key, .exists, at: origin)
    case .regex(let pattern): return test(key, checked(pattern.settled, at: origin), at: origin)
    case .containedBy(let values): return test(key, .strays(from: values.uniqued()), at: origin).negated
    case .within(let region): return test(key, .within(region), at: origin)
    case .encloses(let point): return test(key, .encloses(point), at: origin)
    case .search(let terms): return test(key, .search(terms), at: origin)
    case .inQuery(let query, let selected):
      return test(key, .selected(selection(selected, in: query, at: origin)), at: origin)
    case .near(let center, let radius):
      let path = resolve(key, at: origin)
      let givesOrder = canOrder && nearest == nil
      if givesOrder { nearest = .distance(path, from: center) }
      if givesOrder, join(at: path) != nil {
        let advice = "use a radius without an order"
        log.report(.unsupportedOrder, "Results cannot be ordered by a point past a pointer; \(advice).", at: origin)
      }
      let region = radius.map { Region.circle(center: center, radius: $0) } ?? .globe(around: center)
      return test(key, .within(region, givesOrder: givesOrder), at: origin)
    }
  }

  private mutating func selection(_ key: FieldPath?, in query: ObjectQuery, at origin: Origin) -> Selection {
    // An order that picks no page changes nothing here.
    let inner = resolve(query, isOrdered: query.isPaged)
    let value = key.map { key in inClass(query.className) { $0.term(.key(KeyReference(key)), at: origin) } }
    return Selection(inner, value: value)
  }

  mutating func checked(_ pattern: RegexPattern, at origin: Origin) -> Test {
    if let compile = environment.regexCompiler, pattern.wildcards == nil {
      _ = log.attempt { () throws(QueryError) in try compile(pattern, origin) }
    }
    return .regex(pattern)
  }

  /// The test as the last key of a path asks, in whichever class that is.
  mutating func coercedPastJoins(_ test: Test, for key: KeyReference, at origin: Origin) -> Test {
    let path = resolve(key, at: origin)
    guard let join = join(at: path) else { return coerced(test, for: path, at: origin) }
    return inClass(join.className) { $0.coercedPastJoins(test, for: join.rest, at: origin) }
  }

  /// The test with its constants read as the field's type asks.
  private mutating func coerced(_ test: Test, for path: ResolvedPath, at origin: Origin) -> Test {
    guard let type = path.type, type.targetClass != nil || type == .boolean || path.keys[0].isTimestampKey else {
      return test
    }
    switch test {
    case .oneOf(let values, let options):
      return .oneOf(values.map { coerced($0, to: type, at: origin) }, foldingBy: options)
    case .strays(let values):
      return .strays(from: values.map { coerced($0, to: type, at: origin) })
    case .ordered(let inequality, let bound, let options) where type != .boolean:
      let bound = coerced(bound, to: type, at: origin)
      return .ordered(inequality, bound, bound.type == .string ? options : [])
    case .contains(let needle, _, let reading) where path.isRelation:
      return .contains(coerced(needle, to: type, at: origin), [], usually: reading)
    case .selected(var selection):
      if selection.value != nil { selection.idsPointTo = type.targetClass }
      return .selected(selection)
    default:
      return test
    }
  }

  private mutating func coerced(_ value: QueryValue, to type: FieldType, at origin: Origin) -> QueryValue {
    if type == .boolean { return value == 0 ? false : value == 1 ? true : value }
    guard let text = value.string, !placeholders.contains(value) else { return value }
    if let className = type.targetClass { return .pointer(ObjectPointer(className: className, objectId: text)) }
    if let date = Timestamp(iso8601: text) { return .date(date) }
    if text.utf8.count >= 8, text.utf8.prefix(4).allSatisfy(\.isDigit) {
      log.report(.invalidValue, ValueFault.date.message, at: origin)
    } else {
      log.report(.neverMatches, "This string is not an ISO 8601 date, so no date compares with it.", at: origin)
    }
    return value
  }
}
