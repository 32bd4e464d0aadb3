import WhereforeCore

// Tests of a value against constants, and of one value against another.
extension ExpressionWriter {
  /// Whether some value at a path, or some element of one, passes.
  func fieldTest(_ test: ValueTest, at path: ResolvedPath) -> MongoValue {
    guard isStorable(test) else { return false }
    if storage.isParse, let tests = test.splitByNaming { return .or(tests.map { fieldTest($0, at: path) }) }
    return some(in: reach(path, for: .test, test: test)) { term, arrived in
      bind(term) { term in
        let booleans = path.isUntypedKey ? test.spelledBooleans : []
        let isSpelledBoolean = booleans.map { term.value.equals(MongoValue(nested: $0)) }
        return .or([fieldTest(test, of: term, arrived: arrived)] + isSpelledBoolean)
      }
    }
  }

  /// Whether one value passes. An array is tested whole.
  func passes(_ term: Term, _ test: ValueTest) -> MongoValue {
    switch test {
    case .exists: return .not(term.value.hasBSONType("missing"))
    case .oneOf(let values, let options): return isAmong(term, values, options)
    case .ordered(let inequality, let bound, let options): return isOrdered(term, inequality, bound, options)
    case .text, .regex: return matches(term, test)
    case .contains(let needle, let options, _):
      return bind(term) { term in
        let inText = ValueTest.substring(needle, options).map { matches(term, $0) } ?? false
        return .when(
          isOfType(.array, term), context.some(term.value) { isAmong(term.member($0), [needle], options) }, else: inText
        )
      }
    case .hasElementOutside(let allowed):
      return bind(term) { term in
        .when(
          isOfType(.array, term), context.some(term.value) { .not(isAmong(term.member($0), allowed, [])) }, else: false)
      }
    case .within(let region, _): return isInside(term, region)
    case .inSubquery(let subquery):
      let isSpelledOnce = term.type?.hasOneSpelling == true || subquery.valueType?.hasOneSpelling == true
      let set = SubqueryWriter(context: context).variable(for: subquery, form: isSpelledOnce ? .nested : .identities)
      return isIn(set, term.with(isSpelledOnce ? asRead(term).value.orNull : identity(of: term)))
    case .encloses:
      if term.mayBe(.polygon) { context.refuse("MongoDB can test what a polygon encloses only in a field of its own.") }
    case .search: context.refuse("Only Parse Server can run a text search, since it needs the server's index.")
    case .related, .grantsRead: context.refuse("MongoDB can run this test only on the object itself.")
    }
    return false
  }

  /// Whether two computed values stand in a relation.
  func holds(_ left: Term, _ test: BinaryTest, _ right: Term, _ options: TextOptions) -> MongoValue {
    let first = folded(left, by: options)
    let second = folded(right, by: options)
    switch test {
    case .equal: return areEqual(first, second)
    case .ordered(let inequality):
      return asTexts(first, second, ifUUIDs: { .compare($0, inequality, $1) }) { first, second in
        let types = ValueType.allCases.filter { $0.isOrderedWhenComputed && first.mayBe($0) && second.mayBe($0) }
        let shareType = MongoValue.or(types.map { .and([isOfType($0, first), isOfType($0, second)]) })
        return .and([shareType, .compare(first.value, inequality, second.value)])
      }
    case .contains:
      return bind(first, second) { first, second in
        let isElement = context.some(first.value) { areEqual(folded(first.member($0), by: options), second) }
        return .when(isOfType(.array, first), isElement, else: asTexts(first, second) { finds($1, in: $0, test) })
      }
    case .beginsWith, .endsWith: return asTexts(first, second) { finds($1, in: $0, test) }
    case .like, .matches:
      context.refuse("MongoDB cannot take the pattern of LIKE or MATCHES from a document.")
      return false
    }
  }

  /// Whether the ACL is absent, or lets one of the readers read.
  func grantsRead(to readers: [ExactString]) -> MongoValue {
    let listed = row.value(of: "_rperm")
    let names = MongoValue(literal: .array(readers.map { .string($0.text) }))
    // Unlike a query's constant, a reader's name counts only as it is spelled.
    let ids = readers.map(\.text).filter { $0 == $0.lowercased() }.flatMap {
      MongoValue.identifiers(spelled: $0, in: storage)
    }
    let stored = ids.isEmpty ? names : .op("$concatArrays", names, .array(ids))
    let isShared = MongoValue.when(
      .op("$isArray", listed), context.some(listed) { .op("$in", $0, stored) }, else: false)
    let isListed = MongoValue.when(listed.isNotNil, isShared, else: true)
    guard !storage.isParse else { return isListed }
    // A plain collection has its ACLs as REST does. One that is Parse's after all must not pass for public.
    let acl = row.value(of: "ACL")
    let isGranted = context.some(.op("$objectToArray", acl)) { entry in
      .and([.op("$in", entry.field("k"), names), entry.field("v").field("read").equals(true)])
    }
    let isReadable = MongoValue.and([isListed, .when(acl.hasBSONType("object"), isGranted, else: .not(acl.isNotNil))])
    guard storage.isDefault else { return isReadable }
    // Nor may its class permissions and protected keys be lost with a schema that was forgotten.
    let stop = context.stop(because: "a document is in Parse's storage form, and no schema was given")
    return .when(isReadable, .when(row.value(of: "_created_at").hasBSONType("date"), stop, else: true), else: false)
  }

  /// The field test of one bound value that a path found.
  private func fieldTest(_ test: ValueTest, of term: Term, arrived: (Arrival) -> MongoValue) -> MongoValue {
    let isArray = isOfType(.array, term)
    let isElement = MongoValue.and([arrived(.throughArray), .not(isArray)])
    switch test {
    case .exists: return passes(term, test)
    case .contains(let needle, let options, _):
      return .when(isElement, isAmong(term, [needle], options), else: passes(term, test))
    case .hasElementOutside(let allowed):
      return .when(
        isElement, .and([passes(term, .exists), .not(isAmong(term, allowed, []))]), else: passes(term, test))
    default:
      guard term.mayBe(.array) else { return passes(term, test) }
      let opened = MongoValue.op("$concatArrays", term.value, [term.value])
      let candidates = MongoValue.when(.and([isArray, .not(arrived(.byIndex))]), opened, else: [term.value])
      return context.some(candidates) { passes(Term($0), test) }
    }
  }

  private func isAmong(_ term: Term, _ values: [QueryValue], _ options: TextOptions) -> MongoValue {
    let texts = options.isEmpty ? [] : values.compactMap(\.string)
    let others = options.isEmpty ? values : values.filter { $0.type != .string }
    let possible = others.filter { $0 == .null || term.mayBe($0.type) }
    let simple = possible.filter { $0.type.hasOneSpelling }
    let containers = possible.filter { !$0.type.hasOneSpelling }
    let stored = MongoValue.spellings(ofAll: simple, in: storage) ?? []
    return bind(term) { term in
      var tests = texts.map { matches(term, .text(TextPattern($0, atStart: true, atEnd: true, options: options))) }
      if let only = stored.only {
        tests.append(term.value.orNull.equals(simple.only.map(MongoValue.init(literal:)) ?? ["$literal": only]))
      } else if !stored.isEmpty {
        tests.append(.isIn(["$literal": .array(stored)], term.value.orNull))
      }
      if !containers.isEmpty {
        let identities = context.map(MongoValue(literal: .array(containers))) { identity(of: Term($0)) }
        tests.append(isAmong(identities, identity(of: term)))
      }
      let hasOtherSubtype = MongoValue.or(
        SubtypeRange.all(besides: simple, in: storage).map { $0.contains(term.value) })
      tests.append(
        .when(hasOtherSubtype, context.stop(because: "bytes meet binary data of another subtype"), else: false))
      return .or(tests)
    }
  }

  private func isAmong(_ identities: MongoValue, _ identity: MongoValue) -> MongoValue {
    guard !storage.isParse else { return .op("$in", identity, identities) }
    return context.bind(identities, identity) { identities, identity in
      let all = MongoValue.op("$concatArrays", identities, [identity])
      return .when(.op("$in", identity, identities), true, else: unlessFormsMix(in: all, false))
    }
  }

  private func isOrdered(_ term: Term, _ inequality: Inequality, _ bound: QueryValue, _ options: TextOptions)
    -> MongoValue
  {
    guard bound.type.isOrdered else { return false }
    let limit: MongoValue =
      switch bound {
      case .pointer(let pointer): MongoValue(literal: [.string(pointer.className), .string(pointer.objectId)])
      case .file(let name, _): MongoValue(literal: .string(name))
      default: MongoValue(literal: options.fold(bound))
      }
    func passes(_ term: Term) -> MongoValue {
      .and([isOfType(bound.type, term), .compare(orderedPart(of: term.value, as: bound.type), inequality, limit)])
    }
    guard bound.type == .string else { return bind(asRead(term), passes) }
    return reading(term, for: .ordered(inequality, bound, options)) { bind(folded($0, by: options), passes) }
  }
}
