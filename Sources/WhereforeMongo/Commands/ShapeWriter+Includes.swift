import WhereforeCore

// What lies below a key: the objects that its pointers lead to, and the parts of an embedded object.
extension ShapeWriter {
  /// Where a value is: under a key of a document, and then under some embedded keys.
  private struct Place {
    let row: Row
    let key: ExactString
    var below: [ExactString] = []

    func sources(leadingTo target: String) -> [PointerSource] { row.sources(of: key, below: below, leadingTo: target) }
  }

  /// The value of a key that is included or narrowed. Nil if that does not change it.
  func expansion(of key: ExactString, in row: Row, by tree: ProjectionTree) -> MongoValue? {
    // This refuses `ACL.u1` where the ACL is not stored as such.
    if key == "ACL", tree.leavesKeysOut { _ = context.field(key, of: row.className) }
    guard let field = try? storage.field(key, of: row.className), !context.log.hasErrors else { return nil }
    let place = Place(row: row, key: key)
    let stored = row.value(of: field.name)
    switch field.type {
    case .pointer(let target):
      let object = included(.id(inStoredPointer: stored, to: target), of: target, at: place, by: tree)
      return .when(stored.isNotNil, object, else: .missing)
    case .pointers(let target): return expanded(stored, at: place, pointingTo: [target], by: tree)
    case .array, .object, nil:
      guard tree.leavesKeysOut || storage.isParse && (field.type != .object || !tree.below.isEmpty) else { return nil }
      return expanded(stored, at: place, pointingTo: field.type == .object ? [] : likelyClasses(for: tree), by: tree)
    default: return nil
    }
  }

  /// The classes to look in for a pointer that the schema says nothing of: those with a key that is named, or all.
  private func likelyClasses(for tree: ProjectionTree) -> [String] {
    guard storage.isParse else { return [] }
    let named = tree.excluded.union(tree.selected ?? []).union(tree.below.keys)
    return (storage.catalog?.classNames ?? []).filter { className in
      named.isEmpty || named.contains { storage.type(of: $0, in: className) != nil }
    }
  }

  /// The object with an id, or missing if it is gone or hidden.
  private func included(_ id: MongoValue, of className: String, at place: Place, by tree: ProjectionTree) -> MongoValue
  {
    guard expressions.scope.hasRoom else { return .missing }
    guard expressions.access?.refusal(of: className, for: .get, at: .unknown) == nil else {
      return context.stop(
        because: "the class permissions of \(className.quoted) do not let this viewer get its objects")
    }
    return expressions.withObject(id, from: place.sources(leadingTo: className), for: .get) { row in
      let document = context.nested(.include) { self.document(of: row, by: tree) }
      return .when(row.value(of: "_id").isNotNil, document ?? .missing, else: .missing)
    }
  }

  /// A value, or each element of it, with its pointers replaced and its objects narrowed.
  private func expanded(_ value: MongoValue, at place: Place, pointingTo classes: [String], by tree: ProjectionTree)
    -> MongoValue
  {
    let isArray = MongoValue.op("$isArray", value)
    let elements = context.map(.when(isArray, value, else: [value])) { element in
      let found = MongoValue.when(
        expressions.isOfType(.pointer, Term(element)), object(at: element, place, among: classes, by: tree),
        else: narrowed(element, at: place, by: tree))
      return context.bind(found) { .when($0.hasBSONType("missing"), [], else: [$0]) }
    }
    let result = context.bind(.joined(elements)) { .when(isArray, $0, else: .op("$first", $0)) }
    return .when(value.isNotNil, result, else: value)
  }

  private func object(at pointer: MongoValue, _ place: Place, among classes: [String], by tree: ProjectionTree)
    -> MongoValue
  {
    let branches = classes.map { className in
      (
        expressions.isPointer(Term(pointer), to: className),
        included(pointer.field("objectId"), of: className, at: place, by: tree)
      )
    }
    return .first(of: branches, else: expressions.undeclaredPointerStop)
  }

  /// An embedded object with the keys that are asked for. Any other value stays as it is.
  private func narrowed(_ value: MongoValue, at place: Place, by tree: ProjectionTree) -> MongoValue {
    let stop = context.stop(because: "a projection would have to look into an array inside an array")
    guard tree.leavesKeysOut || !tree.below.isEmpty else {
      let holdsPointer = MongoValue.op("$in", "Pointer", .joined(expressions.identity(of: Term(value))))
      return .when(.op("$isArray", value), .when(holdsPointer, stop, else: value), else: value)
    }
    var entries = context.filter(.op("$objectToArray", value)) { tree.keepsKey(named: $0.field("k")) }
    if !tree.below.isEmpty {
      entries = context.map(entries) { ["k": $0.field("k"), "v": expanded(entry: $0, at: place, by: tree)] }
      entries = context.filter(entries) { .not($0.field("v").hasBSONType("missing")) }
    }
    let other = MongoValue.when(.op("$isArray", value), stop, else: value)
    return .when(expressions.isOfType(.object, Term(value)), .op("$arrayToObject", entries), else: other)
  }

  private func expanded(entry: MongoValue, at place: Place, by tree: ProjectionTree) -> MongoValue {
    let branches = tree.below.inOrder { $0.key < $1.key }.map { key, below in
      var inner = place
      inner.below.append(key)
      let value = context.nested(.include) {
        expanded(entry.field("v"), at: inner, pointingTo: likelyClasses(for: below), by: below)
      }
      return (entry.field("k").equals(MongoValue(literal: .string(key.text))), value ?? .missing)
    }
    return .first(of: branches, else: entry.field("v"))
  }
}

extension ProjectionTree {
  /// ``keeps(_:)`` for a key that is known only when the command runs.
  fileprivate func keepsKey(named name: MongoValue) -> MongoValue {
    func isAmong(_ keys: Set<ExactString>) -> MongoValue {
      keys.isEmpty ? false : .op("$in", name, MongoValue(literal: .array(keys.inOrder().map { .string($0.text) })))
    }
    return .and([selected.map(isAmong) ?? true, .not(isAmong(excluded))])
  }
}
