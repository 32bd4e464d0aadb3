import WhereforeCore

/// Writes what each result carries: the keys that are asked for and may be seen, and the objects that are included.
///
/// An included object takes the place of its pointer, as a document of its own class that is marked as REST marks it.
struct ShapeWriter {
  /// The fields of a result.
  struct Shape {
    /// The fields whose values change.
    var computed: [MongoValue.Field] = []
    /// Empty for every field.
    var projection: [MongoValue.Field] = []
    /// Whether the projection lists the fields to keep, and not those to drop.
    var listsWhatIsKept = false
  }

  private let expressions: ExpressionWriter
  private let tree: ProjectionTree
  private let isConfidential: Bool

  private var context: MongoContext { expressions.context }
  private var storage: Storage { context.storage }

  init(expressions: ExpressionWriter, of query: ResolvedQuery) {
    self.expressions = expressions
    self.tree = ProjectionTree(query.shape.projection)
    self.isConfidential = query.shape.projection.isConfidential
  }

  func shape() -> Shape {
    let row = expressions.row
    let (kept, dropped) = keys(of: row.className, for: tree)
    var shape = Shape(computed: kept.flatMap { computedFields(for: $0, of: row, tree: tree) })
    let secrets = storage.secretNames(of: row.className)
    shape.listsWhatIsKept = tree.selected != nil || secrets == nil
    var names = (shape.listsWhatIsKept ? kept : dropped).flatMap { storage.names(of: $0, in: row.className) }
    if !shape.listsWhatIsKept {
      // The legacy copy of the ACL goes with it.
      names += (secrets ?? []) + (storage.isParse && dropped.contains("ACL") ? ["_acl"] : [])
    }
    for name in names where !ExactString(name).isFieldName {
      context.refuse("MongoDB cannot select or exclude a key named \(name.quoted).", code: .unsupportedProjection)
    }
    let mark: MongoValue = shape.listsWhatIsKept ? 1 : 0
    shape.projection = names.map { ExactString($0) }.uniqued().map { MongoValue.Field($0.text, mark) }
    return shape
  }

  /// The keys of a class that the schema or the query names, by whether a result has them.
  private func keys(of className: String, for tree: ProjectionTree) -> (kept: [ExactString], dropped: [ExactString]) {
    let protected = expressions.access?.protectedKeys(of: className) ?? []
    let hidden = Set(protected.filter { $0.isShown.truth == false }.map(\.name))
    let declared = storage.catalog?.fields(of: className) ?? SchemaCatalog.standardFields
    let named = Set(declared.keys).union(tree.selected ?? []).union(tree.excluded).union(tree.below.keys)
      .union(protected.map(\.name)).inOrder()
    func isKept(_ key: ExactString) -> Bool {
      if hidden.contains(key) { return false }
      let isStandard = SchemaCatalog.standardFields[key] != nil && (key != "ACL" || !isConfidential)
      return isStandard || tree.keeps(key) || isFollowed(key, of: className, tree: tree) && !tree.excluded.contains(key)
    }
    return (named.filter(isKept), named.filter { !isKept($0) })
  }

  /// Whether `include=*` reaches a key.
  private func isFollowed(_ key: ExactString, of className: String, tree: ProjectionTree) -> Bool {
    guard tree.includesAll, let type = storage.type(of: key, in: className), !type.isRelation else { return false }
    return type.valueType == .pointer || type.valueType == .array
  }

  /// The stored fields of a key with their new values. Empty if they stay as they are.
  private func computedFields(for key: ExactString, of row: Row, tree: ProjectionTree) -> [MongoValue.Field] {
    let names = storage.names(of: key, in: row.className)
    guard let first = names.first else { return [] }
    let below = tree.below[key] ?? (isFollowed(key, of: row.className, tree: tree) ? .whole : nil)
    let expanded = below.flatMap { expansion(of: key, in: row, by: $0) }
    guard let protected = expressions.access?.protectedKeys(of: row.className).first(where: { $0.name == key }) else {
      return expanded.map { [MongoValue.Field(first, $0)] } ?? []
    }
    let isShown = ExpressionWriter(scope: expressions.scope, access: nil, row: row).truth(of: protected.isShown)
    return names.map { name in
      let value = (name == first ? expanded : nil) ?? row.value(of: name)
      return MongoValue.Field(name, .when(isShown, value, else: .missing))
    }
  }

  /// The value of a key that is included or narrowed. Nil if that does not change it.
  private func expansion(of key: ExactString, in row: Row, by tree: ProjectionTree) -> MongoValue? {
    if key == "ACL", tree.leavesKeysOut { _ = context.field(key, of: row.className) }
    guard let field = try? storage.field(key, of: row.className) else { return nil }
    let stored = row.value(of: field.name)
    switch field.type {
    case .pointer(let target):
      let id = MongoValue.id(inStoredPointer: stored, to: target)
      return included(id, from: row.sources(of: key, leadingTo: target), by: tree)
    case .pointers(let target):
      let objects = context.map(stored) { element in
        let found = included(element.field("objectId"), from: row.sources(of: key, leadingTo: target), by: tree)
        let other = MongoValue.when(element.isNotNil, expressions.undeclaredPointerStop, else: [.null])
        let kept = context.bind(found) { .when($0.isNotNil, [$0], else: []) }
        return .when(expressions.isPointer(Term(element), to: target), kept, else: other)
      }
      return .when(.op("$isArray", stored), .joined(objects), else: stored)
    case .array, .object, nil:
      if storage.isParse, field.type != .object || !tree.below.isEmpty {
        let subject = "Any pointers in \(key.text.quoted) are not included"
        context.log.report(.partsLeftOut, "\(subject), since the schema does not say which class they lead to.")
      }
      return tree.leavesKeysOut ? narrowed(stored, by: tree) : nil
    default: return nil
    }
  }

  /// The object with an id, or missing if it is gone or hidden.
  private func included(_ id: MongoValue, from sources: [PointerSource], by tree: ProjectionTree) -> MongoValue {
    expressions.withObject(id, from: sources, for: .get) { row in
      var fields: [MongoValue.Field] = [
        .init("__type", "Object"), .init("className", MongoValue(literal: .string(row.className))),
      ]
      for key in keys(of: row.className, for: tree).kept where key != "className" {
        let computed = MongoValue.document(computedFields(for: key, of: row, tree: tree))
        fields += storage.names(of: key, in: row.className).map { .init($0, computed[$0] ?? row.value(of: $0)) }
      }
      return .when(row.value(of: "_id").isNotNil, .document(fields), else: .missing)
    }
  }

  /// An embedded object, or each of an array of them, with only some keys.
  private func narrowed(_ value: MongoValue, by tree: ProjectionTree) -> MongoValue {
    let isArray = MongoValue.op("$isArray", value)
    let elements = context.map(.when(isArray, value, else: [value])) { element in
      let entries = context.filter(.op("$objectToArray", element)) { tree.keepsKey(named: $0.field("k")) }
      let object = MongoValue.op(
        "$arrayToObject", tree.below.isEmpty ? entries : context.map(entries) { narrowed(entry: $0, by: tree) })
      let stop = context.stop(because: "a dotted key of the projection meets an array in an array")
      let other = MongoValue.when(.op("$isArray", element), stop, else: element)
      return .when(expressions.isOfType(.object, Term(element)), object, else: other)
    }
    return .when(value.isNotNil, context.bind(elements) { .when(isArray, $0, else: .op("$first", $0)) }, else: value)
  }

  private func narrowed(entry: MongoValue, by tree: ProjectionTree) -> MongoValue {
    let value = entry.field("v")
    let branches = tree.below.filter(\.value.leavesKeysOut).inOrder { $0.key < $1.key }.map {
      key, below -> MongoValue in
      ["case": entry.field("k").equals(MongoValue(literal: .string(key.text))), "then": narrowed(value, by: below)]
    }
    guard !branches.isEmpty else { return entry }
    return ["k": entry.field("k"), "v": ["$switch": ["branches": .array(branches), "default": value]]]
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
