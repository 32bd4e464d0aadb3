import WhereforeCore

// Field tests, and the paths that mean something else to the server than they do here.
extension WhereWriter {
  /// A test on a stored key: `name BEGINSWITH 'K'` is `{"name":{"$regex":"^\\QK\\E"}}`.
  mutating func field(_ path: ResolvedPath, _ test: ValueTest, at here: Position) -> Clause {
    guard path.element == nil, !path.keys.isEmpty else {
      if case .contains = test { return .constant(false) }
      return refuse("tests the keys of an object, not the object itself", at: here)
    }
    if path.isRelation { return relation(path, test, at: here) }
    if behavior.has(.storesColumns) { return column(path, test, at: here) }
    if path.keys.count > 1 { return dottedField(path, test, at: here) }
    guard let type = path.type else {
      if behavior.has(.storesPointersAsText), test.spellsStoredPointer {
        assume(path, "is not a Pointer field, which the server stores as Class$id", at: here)
      }
      return spell(test, on: path, at: here)
    }
    guard let narrowed = test.narrowed(to: type.valueType) else { return .constant(false) }
    return spell(narrowed, on: path, at: here)
  }

  /// A test on a path such as `address.city`. The server enters only Object and Array fields.
  private mutating func dottedField(_ path: ResolvedPath, _ test: ValueTest, at here: Position) -> Clause {
    guard let column = path.column else { return untypedPath(path, test, at: here) }
    if column == .array || column == .object { return spell(test, on: path, at: here) }
    if path.keys.count == 2, case .pointer(let className) = column {
      return pointerPart(path, test, className: className, at: here)
    }
    if path.keys.count == 2, column == .geoPoint, let index = behavior.storedIndex(ofCoordinate: path.keys[1]) {
      guard let narrowed = test.narrowed(to: .number) else { return .constant(false) }
      return coordinate(ResolvedPath(FieldPath([path.keys[0], index]), column: .object), narrowed, at: here)
    }
    if let truth = test.acceptsMissing { return .constant(truth) }
    return refuse("cannot test \(path.path.quoted), which is never set", at: here)
  }

  /// A test on a stored coordinate, such as `home.1`. The server misreads null on an index, so that is `$exists`.
  private mutating func coordinate(_ stored: ResolvedPath, _ test: ValueTest, at here: Position) -> Clause {
    guard case .oneOf(let values, _) = test, values.contains(.null) else { return spell(test, on: stored, at: here) }
    let isListed = equality(stored, values.filter { $0 != .null }, at: here)
    let isMissing = Clause.exists(key(for: stored.path, at: here)).negated
    return .any(of: [isListed, isMissing])
  }

  /// The operators for a test, on a path that means the same to the server as it does here.
  private mutating func spell(_ test: ValueTest, on path: ResolvedPath, at here: Position) -> Clause {
    switch test {
    case .exists: return .exists(key(for: path.path, at: here))
    case .oneOf(let values, let options):
      guard !options.isEmpty else { return equality(path, values, at: here) }
      let folded = values.compactMap(\.string).map {
        text(path, TextPattern($0, atStart: true, atEnd: true, options: options), at: here)
      }
      return .any(of: folded + [equality(path, values.filter { $0.type != .string }, at: here)])
    case .ordered(let inequality, let bound, let options):
      guard options.isEmpty else {
        return refuse("orders strings by their bytes, and cannot ignore case or diacritics", at: here)
      }
      guard behavior.takesUnderOperator(bound, on: path), !behavior.misorders(bound, in: path.column) else {
        return refuse("cannot order \(path.path.quoted) against \(bound.type.phrase)", at: here)
      }
      if let refusal = refusal(ofConstant: bound, at: here) { return refusal }
      return .operators(key(for: path.path, at: here), QueryObject(key: inequality.parseOperator, value: bound))
    case .text(let pattern): return text(path, pattern, at: here)
    case .regex(let pattern): return regex(path, pattern, at: here)
    case .contains(let needle, let options, let meaning):
      return contains(path, needle, options, usually: meaning, at: here)
    case .hasElementOutside(let allowed): return containedBy(path, allowed, at: here).negated
    case .within(let region, let givesOrder): return within(path, region, givesOrder: givesOrder, at: here)
    case .encloses(let point): return geo(path, ["$geoIntersects": ["$point": .point(point)]], at: here)
    case .inSubquery(let inner): return subquery(path, inner, at: here)
    case .related(let owner, let key): return relatedTo(owner, key: key, at: here)
    case .grantsRead: return refuse("applies ACLs itself", at: here)
    case .search(let terms):
      guard !here.isNegated else { return refuse("cannot negate a text search", at: here) }
      return .operators(key(for: path.path, at: here), ["$text": ["$search": .object(terms)]], isAlone: true)
    }
  }

  private mutating func text(_ path: ResolvedPath, _ pattern: TextPattern, at here: Position) -> Clause {
    if let spelled = pattern.asRegex { return regex(path, spelled, at: here) }
    let reason = "a pattern cannot list all the ways in which this text can be written"
    return refuse("cannot ignore case or diacritics here, since \(reason)", at: here)
  }

  private mutating func regex(_ path: ResolvedPath, _ pattern: RegexPattern, at here: Position) -> Clause {
    guard !pattern.dropsDiacritics else { return refuse("cannot ignore diacritics in a regular expression", at: here) }
    if let reason = behavior.reasonToFail(on: pattern) { return refuse(reason, at: here) }
    var operators = QueryObject(key: "$regex", value: .string(pattern.source.text))
    if !pattern.options.isEmpty { operators["$options"] = .string(pattern.options.letters) }
    return .operators(key(for: path.path, at: here), operators)
  }

  /// A substring test on a string and an element test on an array. The server has one spelling for each.
  private mutating func contains(
    _ path: ResolvedPath, _ needle: QueryValue, _ options: TextOptions, usually meaning: ValueTest.ContainsMeaning,
    at here: Position
  ) -> Clause {
    guard needle.type != .array, needle.type != .null else {
      return refuse("cannot tell an element that is \(needle.type.phrase) from a field that is", at: here)
    }
    let element = ValueTest.oneOf([needle], options)
    let substring = ValueTest.substring(needle, options)
    if path.column == .array, path.keys.allSatisfy({ $0.arrayIndex == nil }) {
      return spell(element, on: path, at: here)
    }
    guard path.column != nil else {
      let isSubstring = meaning == .substring && needle.type == .string
      assume(path, isSubstring ? "holds a string, not an array" : "holds an array", at: here)
      guard let test = isSubstring ? substring : element else { return .constant(false) }
      return spell(test, on: path, at: here)
    }
    let isArray = reachesArray(path, at: here)
    guard path.keys.last?.arrayIndex == nil else {
      return refuse("does not look inside an element that is picked by index", at: here)
    }
    guard let substring else { return .all(of: [spell(element, on: path, at: here), isArray]) }
    let isInString = Clause.all(of: [spell(substring, on: path, at: here), isArray.negated])
    return .any(of: [isInString, spell(element, on: path, at: here)])
  }

  /// The test that a nested key holds an array or lies past one, which no schema says: `a.b.0` or `a.b.c.0` exists.
  private mutating func reachesArray(_ path: ResolvedPath, at here: Position) -> Clause {
    var tests: [Clause] = []
    for last in path.keys.indices.dropFirst() {
      let isIndexed = last + 1 < path.keys.count && path.keys[last + 1].arrayIndex != nil
      if isIndexed { continue }
      let firstElement = FieldPath(path.keys[...last] + ["0"])
      tests.append(.exists(key(for: firstElement, at: here)))
    }
    return .any(of: tests)
  }

  private mutating func containedBy(_ path: ResolvedPath, _ allowed: [QueryValue], at here: Position) -> Clause {
    if path.keys.count > 1, behavior.has(.ignoresContainedByInElements) {
      guard path.column != .array else { return refuse(ServerWording.ignoresContainedByInElements, at: here) }
      if path.column == nil || path.keys.count > 2 { assume(path, "does not run through an array", at: here) }
    }
    let holder = path.keys.count == 1 ? ResolvedPath(path.path, column: .array) : path
    for value in allowed where !behavior.takesUnderOperator(value, on: holder) {
      return refuse("cannot find \(value.type.phrase) among the elements of \(path.path.quoted)", at: here)
    }
    if path.column == nil, allowed.contains(where: { !$0.children.isEmpty }) {
      assume(path, "holds an array", at: here)
    }
    if let refusal = refusal(ofConstant: .array(allowed), at: here) { return refusal }
    let becomesNor = behavior.has(.rewritesContainedByAsNor)
    return .constraint(
      FieldConstraint(
        key: key(for: path.path, at: here), form: .operators(["$containedBy": .array(allowed)]), isAlone: becomesNor,
        becomesNor: becomesNor))
  }

  /// A test on `team.objectId` or `team.className`, as one on `team`. A dotted key does not open a Pointer field.
  mutating func pointerPart(_ path: ResolvedPath, _ test: ValueTest, className: String, at here: Position)
    -> Clause
  {
    guard let test = test.narrowed(to: .string) else { return .constant(false) }
    let pointer = path.firstKey
    let isId = path.keys[1] == "objectId"
    func target(_ id: QueryValue) -> QueryValue {
      guard let objectId = id.string else { return id }
      return .pointer(ObjectPointer(className: className, objectId: objectId))
    }
    switch test {
    case .exists:
      return field(pointer, .equal(to: .null), at: here).negated
    case .oneOf(let ids, []) where isId:
      return equality(pointer, ids.map(target), at: here)
    case .ordered(let inequality, let id, []) where isId:
      return spell(.ordered(inequality, target(id), []), on: pointer, at: here)
    case .inSubquery(let inner) where isId && inner.value == .path(.objectId):
      return subquery(pointer, inner, at: here)
    case .oneOf(let names, []):
      let isUnset = field(pointer, .equal(to: .null), at: here)
      var branches: [Clause] = []
      if names.contains(.string(className)) { branches.append(isUnset.negated) }
      if names.contains(.null) { branches.append(isUnset) }
      return .any(of: branches)
    case .oneOf, .ordered, .inSubquery, .text, .regex, .contains, .hasElementOutside, .within, .encloses, .related,
      .search, .grantsRead:
      return refuse("compares a pointer only as a whole", at: here)
    }
  }

  /// A test on a dotted path whose first key has no known type, and so may be a Pointer field.
  private mutating func untypedPath(_ path: ResolvedPath, _ test: ValueTest, at here: Position) -> Clause {
    if path.keys.count == 2, path.keys[1] == "objectId", case .oneOf(let ids, []) = test,
      ids.allSatisfy({ $0.type == .string })
    {
      // Under an operator, the server takes a string on a Pointer field for an id.
      let first = path.firstKey
      assume(first, "holds pointers or objects, not strings", at: here)
      let asPointer = Clause.operators(key(for: first.path, at: here), ["$in": .array(ids)])
      return .any(of: [asPointer, spell(test, on: path, at: here)])
    }
    noteClosedField(path, at: here)
    return spell(test, on: path, at: here)
  }

  /// Notes that `a.objectId` or `a.latitude` would mean something else if `a` were a Pointer or a GeoPoint field.
  mutating func noteClosedField(_ path: ResolvedPath, at here: Position) {
    guard path.column == nil, path.keys.count > 1 else { return }
    let part = path.keys[1]
    if part == "objectId" || part == "className" { assume(path.firstKey, "is not a Pointer field", at: here) }
    if behavior.storedIndex(ofCoordinate: part) != nil { assume(path.firstKey, "is not a GeoPoint field", at: here) }
  }
}

extension ResolvedPath {
  /// The field that the path starts in: `team` for `team.objectId`.
  var firstKey: ResolvedPath { ResolvedPath(FieldPath(keys.prefix(1)), column: column) }
}

extension ValueTest {
  /// Whether this looks for text of the form `Class$id`, which the server would find in a Pointer field too.
  fileprivate var spellsStoredPointer: Bool {
    switch self {
    case .oneOf(let values, _): values.contains { $0.string?.startsAsStoredPointer == true }
    case .ordered(_, let bound, _): bound.string?.startsAsStoredPointer == true
    case .text(let pattern):
      (pattern.prefix ?? pattern.text(anyRun: "", anyScalar: "", literal: \.self)).startsAsStoredPointer
    case .regex(let pattern): pattern.literals.startsAsStoredPointer
    case .exists, .contains, .hasElementOutside, .within, .encloses, .inSubquery, .related, .search, .grantsRead: false
    }
  }
}

extension String {
  /// Whether this starts with a word and a `$`, as `Team$t01` does.
  fileprivate var startsAsStoredPointer: Bool {
    withBytes { bytes in
      let end = bytes.endOfWord(from: 0)
      return end > 0 && end < bytes.count && bytes[end] == "$"
    }
  }
}

extension RegexPattern {
  /// The characters that stand for themselves: `Team$` in `^Team\$.*`.
  fileprivate var literals: String {
    var scalars = String.UnicodeScalarView()
    for token in tokens {
      if case .literal(let scalar) = token.kind { scalars.append(scalar) }
    }
    return String(scalars)
  }
}
