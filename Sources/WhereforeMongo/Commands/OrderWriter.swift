import WhereforeCore

/// Writes a query's order, and the part of its cursor that no plain test can say.
struct OrderWriter {
  let expressions: ExpressionWriter

  private var scope: Scope { expressions.scope }
  private var context: MongoContext { scope.context }

  /// Whether the values of a key are all of one type with an order, so that a cursor on it is a range.
  static func holdsOneType(_ ordering: ResolvedQuery.Ordering, of className: String, in storage: Storage) -> Bool {
    guard let key = ordering.path.keys.only else { return false }
    return (try? storage.field(key, of: className))?.isScalar == true
  }

  /// The fields to sort by. Those that must be computed are added to the pipeline first.
  func sort(_ shape: ResultShape<ResolvedQuery.Ordering>) -> [MongoValue.Field] {
    let order = shape.order
    guard order.count <= CommandLimits.sortKeys else {
      context.refuse("MongoDB sorts by at most \(CommandLimits.sortKeys) keys.", code: .targetLimit)
      return []
    }
    if let start = shape.page.start { scope.add(matching: filter(after: start, in: order)) }
    var sort: [MongoValue.Field] = []
    for (position, ordering) in order.enumerated() {
      let direction: MongoValue = if case .key(_, true, _) = ordering { -1 } else { 1 }
      if let name = storedName(of: ordering, isLast: position == order.count - 1) {
        if MongoValue.document(sort)[name] == nil { sort.append(.init(name, direction)) }
      } else {
        let value = place(in: ordering)
        let name = scope.newScratchField()
        scope.add(["$set": [name: value]])
        sort.append(.init(name, direction))
      }
    }
    return sort
  }

  /// The field that MongoDB itself sorts as Wherefore does, and so can sort by an index.
  private func storedName(of ordering: ResolvedQuery.Ordering, isLast: Bool) -> String? {
    guard case .key(let path, _, .asStored) = ordering, let key = path.keys.first,
      path.keys.allSatisfy({ $0.isFieldName && !$0.text.utf8.allSatisfy(\.isDigit) }),
      let field = try? context.storage.field(key, of: scope.className)
    else { return nil }
    if path.keys.count == 1, field.isScalar { return field.name }
    // MongoDB orders objects by content where they should tie, which shows only if another key follows. It also fails
    // on two keys that are arrays, and does not put Parse's pointers first.
    guard isLast, !context.storage.isParse else { return nil }
    return field.form.isAsNested ? ([field.name] + path.keys.dropFirst().map(\.text)).joined(separator: ".") : nil
  }

  /// A value that MongoDB sorts as the ordering asks.
  private func place(in ordering: ResolvedQuery.Ordering) -> MongoValue {
    switch ordering {
    case .distance(let path, let center): return expressions.leastAngle(from: center, to: path)
    case .key(let path, let isDescending, let reading):
      if reading == .numberedId { context.refuse("MongoDB cannot order ids as a table does.", code: .unsupportedOrder) }
      return expressions.place(
        of: expressions.reach(path, for: .order), isDescending: isDescending, options: reading.options)
    }
  }

  private func filter(after start: [QueryValue], in order: [ResolvedQuery.Ordering]) -> Filter {
    var steps: [KeysetStep<Truth>] = []
    for (ordering, value) in zip(order, start) {
      guard case .key(_, let isDescending, _) = ordering else { continue }
      let place = minding(uuid: value, place(in: ordering))
      let bound = expressions.place(of: .one(Term(constant: value)), isDescending: isDescending, options: [])
      // A place is never nil: that of nil is below the others.
      steps.append(
        KeysetStep(isDescending: isDescending, cursorIsNil: false, isNil: nil, isNotNil: .constant(true)) {
          Truth(.compare(place, $0, bound))
        })
    }
    let name = scope.newScratchField()
    // As a field, it is worked out only for the documents that passed, so that no hidden one can make it fail.
    scope.add(["$set": [name: Truth.following(steps).expression]])
    return .test(name, "$eq", true)
  }

  /// A cursor has a UUID as its text, and no expression can compare that with the stored bytes.
  private func minding(uuid value: QueryValue, _ place: MongoValue) -> MongoValue {
    guard !context.storage.isParse, let text = value.string, Identifier.uuid.value(spelled: text) != nil else {
      return place
    }
    let stop = context.stop(because: "a cursor's key holds UUIDs, and no schema or model says that it is text")
    return context.bind(place) { .when(expressions.isUUID(Term($0.field("value"))), stop, else: $0) }
  }
}

/// An expression that is true or false, for the rule of cursors to combine.
private struct Truth: Junction {
  let expression: MongoValue

  init(_ expression: MongoValue) { self.expression = expression }

  static func constant(_ truth: Bool) -> Truth { Truth(.bool(truth)) }
  static func all(_ parts: [Truth]) -> Truth { Truth(.and(parts.map(\.expression))) }
  static func any(_ parts: [Truth]) -> Truth { Truth(.or(parts.map(\.expression))) }

  var truth: Bool? { expression.truth }
  var partsOfAll: [Truth]? { nil }
  var partsOfAny: [Truth]? { nil }
}
