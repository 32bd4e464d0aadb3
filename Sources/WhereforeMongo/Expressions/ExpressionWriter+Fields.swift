import WhereforeCore

// One key of a document, of an embedded object, or of the object that a pointer leads to.
extension ExpressionWriter {
  var undeclaredPointerStop: MongoValue {
    context.stop(because: "a path meets a pointer, and the schema does not give it one targetClass")
  }

  /// A top-level key, out of its stored form.
  func field(_ key: PathKey, of row: Row) -> Term {
    guard let field = context.field(key.name, of: row.className) else { return .null }
    var term = Term(.null, field.type?.valueType)
    if let target = field.type?.targetClass {
      term.sources = row.sources(of: key.name, leadingTo: target)
      term.elementType = .pointer
    }
    if case .relation(let target) = field.form {
      return term.with(members(of: term.sources, in: target, owner: row, reading: key.use.relation))
    }
    let stored = row.value(of: field.name)
    switch field.form {
    case .value, .relation: return term.with(stored)
    case .renamed(let original):
      return term.with(.when(stored.hasBSONType("missing"), row.value(of: original), else: stored))
    case .pointer(let target, let nullName):
      let pointer = MongoValue.pointer(to: target, id: .id(inStoredPointer: stored, to: target))
      return term.with(.when(stored.isNotNil, pointer, else: row.value(of: nullName)))
    case .file: return term.with(.when(stored.isNotNil, ["__type": "File", "name": stored], else: stored))
    case .point: return term.with(.when(stored.isNotNil, point(inGeometry: stored), else: stored))
    case .polygon:
      let ring = context.map(.op("$first", stored.field("coordinates"))) { .op("$reverseArray", $0) }
      return term.with(.when(stored.isNotNil, ["__type": "Polygon", "coordinates": ring], else: stored))
    }
  }

  /// A key of one value, which is missing for an array and for a pointer that leads nowhere.
  func read(_ key: PathKey, from term: Term) -> Term {
    guard !key.name.text.utf8.contains(0) else {
      refuseKeyWithNUL()
      return .null
    }
    return deriving(from: term) { term in
      let own = ownValue(of: key.name, in: term)
      guard key.name.leavesPointer, storage.isParse, term.mayBe(.pointer) else { return own }
      let followed = follow(term, to: key)
      return .either([followed, own], .when(isOfType(.pointer, term), followed.value, else: own.value))
    }
  }

  /// Whether a bound term is no pointer, or one whose object is there to read.
  func leadsSomewhere(_ term: Term) -> MongoValue {
    guard storage.isParse, term.mayBe(.pointer) else { return true }
    let isThere = following(term) { $0.value(of: "_id").isNotNil }
    return .when(isOfType(.pointer, term), isThere, else: true)
  }

  /// Gives `body` the looked-up document with an id, all of whose fields are missing if there is none.
  func withObject(
    _ id: MongoValue, from sources: [PointerSource], for operation: Access.Operation, _ body: (Row) -> MongoValue
  ) -> MongoValue {
    guard let className = sources.first?.target else { return .missing }
    let lookups = sources.map { scope.objects(from: $0, access: access, for: operation) }
    let objects = lookups.only?.objects ?? ["$concatArrays": .array(lookups.map(\.objects))]
    let found = context.filter(objects) { $0.field("_id").equals(id) }
    return context.bind(.op("$first", found)) { body(Row(className: className, document: $0, lookups: lookups)) }
  }

  /// The test of a Relation by the ids that it names, as a sub-query on its join rows, which then runs once.
  func askingJoinRows(_ condition: ResolvedCondition) -> ResolvedCondition {
    guard case .field(let path, let test, let origin) = condition, path.element == nil else { return condition }
    func column(_ name: ExactString) -> ResolvedPath { ResolvedPath(FieldPath([name]), column: .string) }
    func ids(_ taken: ExactString, in join: JoinClass, where key: ExactString, _ test: ValueTest) -> ValueTest {
      let rows = ResolvedQuery(className: join.name, filter: .field(column(key), test, origin))
      return .inSubquery(Subquery(rows, value: .path(column(taken))))
    }
    if case .related(let owner, let key) = test {
      // An owner that the viewer may not read has no members.
      let readable = ResolvedQuery(getting: owner, access: access)
      let isOwner: ValueTest =
        readable.visibility.truth == true
        ? .equal(to: .string(owner.objectId)) : .inSubquery(Subquery(readable, value: .path(.objectId)))
      let join = JoinClass(key: key.text, owner: owner.className)
      return .field(path, ids("relatedId", in: join, where: "owningId", isOwner), origin)
    }
    guard case .relation(let target) = path.type, let isMember = test.onIds(of: target) else { return condition }
    let join = JoinClass(key: path.keys[0].text, owner: row.className)
    return .field(.objectId, ids("owningId", in: join, where: "relatedId", isMember), origin)
  }

  /// What an embedded object, a point or a pointer itself has under a key.
  private func ownValue(of key: ExactString, in term: Term) -> Term {
    let value = term.value.field(key)
    switch term.type {
    case .object: return Term(value)
    case .pointer where key == "objectId" || key == "className": return Term(value, .string)
    case .point where key == "latitude" || key == "longitude": return Term(value, .number)
    case nil:
      let hasKey = Self.tags(hiding: key).isEmpty ? term.value.hasBSONType("object") : isOfType(.object, term)
      return Term(.when(hasKey, value, else: .missing))
    default: return Term(.missing, .null)
    }
  }

  private func follow(_ pointer: Term, to key: PathKey) -> Term {
    // Such a key is only tried, and no object could have it.
    if key.use.isTentative, !storage.isFieldOfSomeClass(key.name) { return Term(.missing, .null) }
    var found = Term(.missing)
    let value = following(pointer) { object in
      if let refusal = access?.refusal(following: key, into: object.className, at: context.origin) {
        context.log.add(refusal.diagnostics)
      }
      found = field(key, of: object)
      return found.type == .array ? .when(object.value(of: "_id").isNotNil, found.value, else: .missing) : found.value
    }
    return found.with(value)
  }

  private func following(_ pointer: Term, _ body: (Row) -> MongoValue) -> MongoValue {
    guard let className = pointer.sources.map(\.target).uniqued().only else { return undeclaredPointerStop }
    if let refusal = access?.refusal(of: className, at: context.origin) { context.log.add(refusal.diagnostics) }
    let found = withObject(pointer.value.field("objectId"), from: pointer.sources, for: .find, body)
    // Parse Server keeps a Pointer field and a Relation to their class, but not an Array.
    let mayStray = pointer.sources.contains { storage.type(of: $0.key, in: $0.holderClass)?.stored == .array }
    return mayStray ? .when(isPointer(pointer, to: className), found, else: undeclaredPointerStop) : found
  }

  /// The pointers to the members of a Relation, in the order of their ids.
  private func members(of sources: [PointerSource], in target: String, owner: Row, reading: PathKey.RelationReading)
    -> MongoValue
  {
    let links: MongoValue = ["$concatArrays": .array(sources.map { scope.links(of: $0).objects })]
    let own = context.filter(links) { $0.field("owningId").equals(owner.value(of: "_id")) }
    var ids = MongoValue.op("$setUnion", context.map(own) { $0.field("relatedId") })
    if access != nil, reading != .namedMembers {
      let readable = sources.map { scope.objects(from: $0, access: access, for: .find).objects.field("_id") }
      ids = .op("$setIntersection", ids, ["$concatArrays": .array(readable)])
    }
    let pointers = context.map(["$sortArray": ["input": ids, "sortBy": 1]]) { .pointer(to: target, id: $0) }
    return reading == .members ? pointers : context.bind(pointers) { .when($0.isEmptyArray, .missing, else: $0) }
  }
}

extension ValueTest {
  /// The test that an id passes if a pointer with that id passes this one. Nil unless this only names such pointers.
  fileprivate func onIds(of className: String) -> ValueTest? {
    func ids(in values: [QueryValue]) -> ValueTest {
      let pointers = values.compactMap(\.pointer).filter { ExactString($0.className) == ExactString(className) }
      return .oneOf(pointers.map { .string($0.objectId) }, [])
    }
    switch self {
    case .oneOf(let values, _) where namesValues: return ids(in: values)
    case .contains(let needle, _, _): return ids(in: [needle])
    case .inSubquery(let subquery) where subquery.value == nil:
      guard ExactString(subquery.query.className) == ExactString(className) else { return ids(in: []) }
      return .inSubquery(Subquery(subquery.query, value: .path(.objectId)))
    default: return nil
    }
  }
}
