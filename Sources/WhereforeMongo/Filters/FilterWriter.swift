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

  /// A bound on a distance. The field test finds its documents by an index, but also those with an array of points.
  private func onePoint(at path: ResolvedPath, passes test: ValueTest, origin: Origin) -> Filter {
    if path.type == .geoPoint { return fieldTest(test, at: path, origin: origin) }
    let exact = computed(.value(.path(path), test, origin))
    return storage.isParse ? exact : .all(of: [fieldTest(test, at: path, origin: origin), exact])
  }

  private func fieldTest(_ test: ValueTest, at path: ResolvedPath, origin: Origin) -> Filter {
    let whole = ResolvedCondition.field(path, test, origin)
    guard let key = path.keys.first, path.keys.allSatisfy(\.isFieldName) else { return computed(whole) }
    guard path.keys.count < CommandLimits.levels else {
      context.refuse(CommandLimits.tooDeep.message, code: .targetLimit)
      return .constant(false)
    }
    guard let field = context.field(key, of: expressions.row.className), expressions.isStorable(test) else {
      return .constant(false)
    }
    let subject = FilterSubject(path, in: field)
    if let exact = exactFilter(for: test, of: subject) { return exact }
    let outline = outline(of: test, of: subject).map { minding(pointersIn: subject, $0, for: test) }
    return .all(of: [outline ?? .constant(true), computed(whole)])
  }

  /// Nil if MongoDB's operators cannot say the test.
  private func exactFilter(for test: ValueTest, of subject: FilterSubject) -> Filter? {
    if let geo = geoFilter(for: test, of: subject) { return geo }
    if case .inSubquery(let subquery) = test { return membership(in: subquery, of: subject) }
    guard isAsNested(subject) else { return convertedFilter(for: test, of: subject) }
    guard let filter = nestedFilter(for: test, of: subject) else { return nil }
    return minding(filesIn: subject, minding(pointersIn: subject, filter, for: test), for: test)
  }

  /// A test that an index can serve, and that every match of a computed one passes.
  private func outline(of test: ValueTest, of subject: FilterSubject) -> Filter? {
    if case .within(.polygon(let ring), _) = test { return geoFilter(for: .within(.box(around: ring)), of: subject) }
    guard isAsNested(subject), !subject.isIdentifier, let prefix = MongoPattern.start(of: test) else { return nil }
    return .test(subject.name, "$eq", prefix)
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
    return .expression(.isIn(set, MongoValue.string("$" + subject.name).orNull))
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

/// What a field test looks at: a path, and how its first key is stored.
struct FilterSubject {
  let path: ResolvedPath
  let field: StoredField

  init(_ path: ResolvedPath, in field: StoredField) {
    self.path = path
    self.field = field
  }

  /// The dotted path, as it is stored.
  var name: String { name(ofFirst: path.keys.count) }

  func name(ofFirst count: Int) -> String {
    ([field.name] + path.keys[1..<count].map(\.text)).joined(separator: ".")
  }

  /// The type of the value at the whole path, if the schema gives it.
  var type: ValueType? { path.keys.count == 1 ? field.type?.valueType : nil }

  var isIdentifier: Bool { if case .identifier = field.form { path.keys.count == 1 } else { false } }

  /// Whether the path cannot go through an array.
  var isDirect: Bool { path.keys.count == 1 || path.keys.count == 2 && field.type == .object }

  /// The positions of the keys that are read from a value which could be a pointer.
  var keysAfterUnknownValues: [Int] {
    guard field.type?.valueType.isScalar != true else { return [] }
    return Array(path.keys.indices.dropFirst(field.type == .object ? 2 : 1))
  }
}
