import WhereforeCore

/// Writes a condition as a filter: in MongoDB's query operators where they are exact, and under `$expr` elsewhere.
struct FilterWriter {
  let expressions: ExpressionWriter
  /// The expression that is true for the documents that the viewer may read.
  var visibility: () -> MongoValue = { true }

  var context: MongoContext { expressions.context }
  var storage: Storage { context.storage }

  func filter(for condition: ResolvedCondition) -> Filter {
    context.nested(.clause) { outermostFilter(for: expressions.askingJoinRows(condition)) } ?? .constant(false)
  }

  private func outermostFilter(for condition: ResolvedCondition) -> Filter {
    switch condition {
    case .constant(let truth): return .constant(truth)
    case .all(let parts): return .all(of: parts.map(filter(for:)))
    case .any(let parts): return .any(of: parts.map(filter(for:)))
    case .not(let inner): return filter(for: inner).negated
    case .field(let path, let test, let origin): return context.at(origin) { fieldTest(test, at: path, origin: origin) }
    case .value(_, .grantsRead(let readers), _): return grantsRead(to: readers, condition)
    case .value(.path(let path), .within(let region, _), let origin) where path.element == nil:
      return context.at(origin) { onePoint(at: path, passes: .within(region), origin: origin) }
    case .some(.path(let path), let level, let body, _):
      return someElement(at: path, level: level, passes: body) ?? computed(condition)
    case let other: return computed(other)
    }
  }

  func computed(_ condition: ResolvedCondition) -> Filter { guarded { expressions.truth(of: condition) } }

  /// MongoDB runs a filter's tests in any order. An error on a hidden document would tell what is in it, so an
  /// expression that can fail makes sure of the viewer's rights itself.
  func guarded(_ write: () -> MongoValue) -> Filter {
    let before = context.fallibleExpressions
    let expression = write()
    if let truth = expression.truth { return .constant(truth) }
    guard context.fallibleExpressions > before else { return .expression(expression) }
    return .expression(.when(visibility(), expression, else: false))
  }

  private func grantsRead(to readers: [ExactString], _ condition: ResolvedCondition) -> Filter {
    let isListed = Filter.path("_rperm", isAmong: [.null] + readers.map { .string($0.text) })
    return storage.isParse ? isListed : computed(condition)
  }

  /// A bound on a distance, which an index serves as it does the field test. That also looks inside an array.
  private func onePoint(at path: ResolvedPath, passes test: ValueTest, origin: Origin) -> Filter {
    if path.type == .geoPoint { return fieldTest(test, at: path, origin: origin) }
    let outline = subject(at: path).flatMap { geoFilter(for: test, of: $0) }
    return .all(of: [outline ?? .constant(true), computed(.value(.path(path), test, origin))])
  }

  /// `ANY tags == 'a'` as the field test that says the same, which an index can serve. Nil if there is none.
  private func someElement(at path: ResolvedPath, level: Int, passes body: ResolvedCondition) -> Filter? {
    guard case .value(.path(let element), let test, let origin) = body, element.isElement(level),
      test.passesOnlyScalars, path.keys.allSatisfy({ $0.arrayIndex == nil }),
      let subject = subject(at: path), isAsNested(subject)
    else { return nil }
    // Only a key that is not known to be an array takes 1 for true.
    return context.at(origin) {
      fieldTest(test, at: ResolvedPath(path.path, column: path.column ?? .array), origin: origin)
    }
  }

  /// Nil if a filter cannot name the path.
  private func subject(at path: ResolvedPath) -> FilterSubject? {
    guard path.element == nil, let key = path.keys.first, path.keys.allSatisfy(\.isFieldName),
      path.keys.count < CommandLimits.levels, let field = try? storage.field(key, of: expressions.row.className)
    else { return nil }
    return FilterSubject(path, in: field)
  }

  private func fieldTest(_ test: ValueTest, at path: ResolvedPath, origin: Origin) -> Filter {
    let whole = ResolvedCondition.field(path, test, origin)
    // An expression says the rest, or says why it cannot.
    guard let subject = subject(at: path) else { return computed(whole) }
    guard expressions.isStorable(test) else { return .constant(false) }
    if let exact = exactFilter(for: test, of: subject) {
      let filter = minding(identifiersIn: subject, exact, for: test) { computed(whole) }
      return minding(subtypesIn: subject, filter, for: test) { computed(whole) }
    }
    let outline = outline(of: test, of: subject).map { minding(pointersIn: subject, $0, for: test) }
    return .all(of: [outline ?? .constant(true), computed(whole)])
  }

  /// Nil if MongoDB's operators cannot say the test.
  private func exactFilter(for test: ValueTest, of subject: FilterSubject) -> Filter? {
    if let geo = geoFilter(for: test, of: subject) {
      // To `$geoWithin`, anything that starts with two numbers is a point, and so is a line that lies inside.
      if case .within = test, subject.type == nil { return nil }
      return geo
    }
    if case .inSubquery(let subquery) = test { return membership(in: subquery, of: subject) }
    guard isAsNested(subject) else { return convertedFilter(for: test, of: subject) }
    guard let filter = nestedFilter(for: test, of: subject) else { return nil }
    return minding(filesIn: subject, minding(pointersIn: subject, filter, for: test), for: test)
  }

  /// A test that an index can serve, and that every match of a computed one passes.
  private func outline(of test: ValueTest, of subject: FilterSubject) -> Filter? {
    if case .within(.polygon(let ring), _) = test { return geoFilter(for: .within(.box(around: ring)), of: subject) }
    if case .within = test { return geoFilter(for: test, of: subject) }
    guard isAsNested(subject), let prefix = MongoPattern.start(of: test) else { return nil }
    return .any(of: [.test(subject.name, "$eq", prefix), identifiers(in: subject, thatMayPass: test).filter])
  }

  /// Whether the path stays in the document, and meets values in the form of ``MongoValue/init(nested:)``.
  private func isAsNested(_ subject: FilterSubject) -> Bool {
    guard subject.field.form.isAsNested else { return false }
    let later = subject.path.keys.dropFirst()
    if storage.isParse, later.contains("__type") { return false }
    return subject.field.type?.targetClass == nil || !later.contains(where: \.leavesPointer)
  }

  private func membership(in subquery: Subquery, of subject: FilterSubject) -> Filter? {
    guard let key = subject.path.keys.only, let form = subject.field.setForm(key, of: expressions.row.className) else {
      return nil
    }
    let set = SubqueryWriter(context: context).variable(for: subquery, form: form)
    return guarded { expressions.isIn(set, Term(MongoValue.string("$" + subject.name).orNull, subject.type)) }
  }

  /// Leaves binary data of another subtype to an expression, which stops there.
  private func minding(subtypesIn subject: FilterSubject, _ filter: Filter, for test: ValueTest, exact: () -> Filter)
    -> Filter
  {
    let ranges = SubtypeRange.all(besides: test.constants, in: storage)
    guard !ranges.isEmpty else { return filter }
    // To a filter, such an element is outside every list.
    if case .hasElementOutside = test { return .all(of: [filter, exact()]) }
    return .any(of: [filter, .all(of: [.any(of: ranges.map { $0.filter(on: subject.name) }), exact()])])
  }

  /// A filter cannot follow a pointer that lies in an Array or an Object. Where one could change the answer, the
  /// command stops.
  private func minding(pointersIn subject: FilterSubject, _ filter: Filter, for test: ValueTest) -> Filter {
    guard storage.isParse else { return filter }
    let keys = subject.path.keys
    let doubtful = subject.keysAfterUnknownValues.filter { position in
      keys[position].leavesPointer && (test.mayPassMissing || storage.isFieldOfSomeClass(keys[position]))
    }
    guard !doubtful.isEmpty else { return filter }
    let meetsPointer = Filter.any(of: doubtful.map { .test(subject.name(ofFirst: $0) + ".__type", "$eq", "Pointer") })
    let stops = Filter.all(of: [meetsPointer, guarded { expressions.undeclaredPointerStop }])
    // To a filter, the key is missing from the pointer.
    return test.mayPassMissing ? .all(of: [filter, stops.negated]) : .any(of: [filter, stops])
  }

  /// A filter would read the `name` of a File that lies in an Array or an Object, which a path cannot. The command stops
  /// there, as it does for the `coordinates` of a Polygon.
  private func minding(filesIn subject: FilterSubject, _ filter: Filter, for test: ValueTest) -> Filter {
    guard storage.isParse else { return filter }
    let meetsOne = Filter.any(
      of: subject.keysAfterUnknownValues.map { position in
        let tags = ExpressionWriter.tags(hiding: subject.path.keys[position])
        return .path(subject.name(ofFirst: position) + ".__type", isAmong: tags)
      })
    guard meetsOne.truth == nil else { return filter }
    let stops = Filter.all(of: [meetsOne, guarded { context.stop(because: "a path leads into a File or a Polygon") }])
    return test.mayPassMissing ? .any(of: [filter, stops]) : .all(of: [filter, stops.negated])
  }
}

extension ValueTest {
  /// The values that are compared whole.
  var constants: [QueryValue] {
    switch self {
    case .oneOf(let values, _), .hasElementOutside(let values): values
    case .ordered(_, let value, _), .contains(let value, _, _): [value]
    case .exists, .text, .regex, .within, .encloses, .inSubquery, .related, .search, .grantsRead: []
    }
  }

  /// Whether neither nil nor a whole array can pass, so that a field test is passed only by an element.
  fileprivate var passesOnlyScalars: Bool {
    switch self {
    case .oneOf: namesValues
    case .ordered(_, let bound, _): bound.type.isOrderedWhenComputed
    case .text, .regex: true
    case .exists, .contains, .hasElementOutside, .within, .encloses, .inSubquery, .related, .search, .grantsRead: false
    }
  }
}
