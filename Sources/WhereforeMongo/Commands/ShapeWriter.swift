import WhereforeCore

/// Writes what each result carries: the keys that are asked for and may be seen, and the objects that are included.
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

  let expressions: ExpressionWriter
  private let tree: ProjectionTree
  private let isConfidential: Bool

  var context: MongoContext { expressions.context }
  var storage: Storage { context.storage }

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
      // Every result has its `objectId`.
      names.removeAll { $0 == storage.idField }
    }
    for name in names where !ExactString(name).isFieldName {
      context.refuse("MongoDB cannot select or exclude a key named \(name.quoted).", code: .unsupportedProjection)
    }
    let mark: MongoValue = shape.listsWhatIsKept ? 1 : 0
    shape.projection = names.map { ExactString($0) }.uniqued().map { MongoValue.Field($0.text, mark) }
    // MongoDB keeps `_id` unless it is told not to.
    if shape.listsWhatIsKept, !names.contains("_id") { shape.projection.append(.init("_id", 0)) }
    return shape
  }

  /// A looked-up object as a document of its own class, marked as REST marks what it includes.
  func document(of row: Row, by tree: ProjectionTree) -> MongoValue {
    let className = MongoValue(literal: .string(row.className))
    var fields: [MongoValue.Field] = [.init("__type", "Object"), .init("className", className)]
    for key in keys(of: row.className, for: tree).kept where key != "className" {
      let computed = MongoValue.document(computedFields(for: key, of: row, tree: tree))
      fields += storage.names(of: key, in: row.className).map { .init($0, computed[$0] ?? row.value(of: $0)) }
    }
    return .document(fields)
  }

  /// The keys of a class that the schema or the query names, by whether a result has them.
  private func keys(of className: String, for tree: ProjectionTree) -> (kept: [ExactString], dropped: [ExactString]) {
    let protected = expressions.access?.protectedKeys(of: className) ?? []
    let hidden = Set(protected.filter { $0.isShown.truth == false }.map(\.name))
    let declared = Set(SchemaCatalog.standardFields.keys).union((storage.catalog?.fields(of: className) ?? [:]).keys)
    let named = declared.union(tree.selected ?? []).union(tree.excluded).union(tree.below.keys)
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
}
