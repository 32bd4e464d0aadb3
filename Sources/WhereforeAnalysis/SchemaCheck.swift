import WhereforeCore

/// Warns of what a query says that its schema does not bear out, such as the key of `scroe > 1`.
/// The query still has a meaning, and still runs.
package struct SchemaCheck {
  private let catalog: SchemaCatalog
  private let access: Access?
  private let placeholders: Placeholders
  private var log: DiagnosticLog
  /// Looking for a suggestion reads every name of a class, so it is done for only so many mistakes.
  private var suggestionsLeft = 100

  package static func run(_ query: ObjectQuery, catalog: SchemaCatalog, access: Access?, log: inout DiagnosticLog) {
    var check = SchemaCheck(catalog: catalog, access: access, placeholders: query.condition.placeholders, log: log)
    var bareWords: Set<FieldPath> = []
    query.forEachPart { part, _, origin in
      switch part {
      case .query(let query): check.checkClass(query.className, at: origin)
      case .clause(.comparison(let comparison)): bareWords = Set(comparison.bareWords(besides: check.placeholders))
      case .clause(.related(let owner, let key, _)): check.checkRelation(key, of: owner.className, at: origin)
      case .key(let key, let className):
        check.checkKey(key, in: className, mayBeText: bareWords.contains(key.path), at: origin)
      case .clause, .computation: break
      }
    }
    for path in query.shape.projection.paths {
      check.checkKey(KeyReference(path), in: query.className, mayBeText: false, at: .unknown)
    }

    log = check.log
  }

  /// For a catalog that describes only mapped tables. A key or a class that those lack is for the SQL to refuse.
  package static func checkColumns(of query: ObjectQuery, catalog: SchemaCatalog, log: inout DiagnosticLog) {
    query.forEachPart { part, _, origin in
      guard case .key(let key, let className) = part, key.path.keys.count > 1 else { return }
      guard let last = catalog.steps(along: key.path, from: className).last, let type = last.type else { return }
      if catalog.isTable(last.className) { checkRest(of: key, after: last, holding: type, at: origin, log: &log) }
    }
  }

  private mutating func hint(for name: String, among names: some Sequence<String>) -> String {
    suggestionsLeft -= 1
    // Under a policy, the nearest name may be one that it hides.
    guard suggestionsLeft >= 0, access?.isRestricted != true else { return "" }
    return Spelling.hint(for: name, among: names)
  }

  private mutating func checkClass(_ name: String, at origin: Origin) {
    guard !name.isEmpty, catalog.fields(of: name) == nil, !placeholders.contains(.string(name)) else { return }
    let hint = hint(for: name, among: catalog.classNames)
    log.report(.unknownClass, "The schema has no class \(name.quoted).\(hint)", at: origin)
  }

  private mutating func checkRelation(_ key: ExactString, of owner: String, at origin: Origin) {
    checkClass(owner, at: origin)
    guard let type = catalog.fields(of: owner)?[key] else { return }
    if case .relation = type { return }
    log.report(.typeMismatch, "\(key.text.quoted) is not a Relation, so no object is related by it.", at: origin)
  }

  /// Reports the first key of a path that the schema rules out. With `mayBeText`, it may be a string that lacks quotes.
  private mutating func checkKey(_ key: KeyReference, in className: String, mayBeText: Bool, at origin: Origin) {
    let path = key.path
    let steps = catalog.steps(along: path, from: className)
    guard let last = steps.last, let fields = catalog.fields(of: last.className),
      !path.keys.contains(where: placeholders.contains(key:))
    else { return }
    guard let type = last.type else {
      let accessor = key.accessors.contains(last.position) ? Accessor(rawValue: last.key.text) : nil
      if accessor == .itself { return }
      let isPastArray = steps.contains { $0.type?.valueType == .array }
      if accessor?.readsCollection == true, isPastArray { return }
      // A plan or a verdict has no viewer, so no key that is protected from anyone is suggested.
      let hidden = catalog.permissions[ExactString(last.className)]?.protectedFields.flatMap(\.keys) ?? []
      var hint = hint(for: last.key.text, among: fields.keys.lazy.filter { !hidden.contains($0) }.map(\.text))
      if hint.isEmpty, mayBeText { hint = " A string is written in quotes." }
      let message = "The class \(last.className.quoted) has no key \(last.key.text.quoted).\(hint)"
      return log.report(.unknownKey, message, at: origin)
    }
    Self.checkRest(of: key, after: last, holding: type, at: origin, log: &log)
  }

  /// Reports a key inside a value that has none, such as the `hp` of `name.hp`.
  private static func checkRest(
    of key: KeyReference, after last: SchemaCatalog.Step, holding type: FieldType, at origin: Origin,
    log: inout DiagnosticLog
  ) {
    let nextPosition = last.position + 1
    guard let next = key.path.keys.dropFirst(nextPosition).first, !key.accessors.contains(nextPosition) else { return }
    let mayHaveAnyKey = type.valueType == .array || type == .object || type.targetClass != nil
    let isCoordinate = type == .geoPoint && (next == "latitude" || next == "longitude")
    guard !mayHaveAnyKey, !isCoordinate else { return }
    let message = "\(last.key.text.quoted) holds \(type.valueType.phrase), which has no key \(next.text.quoted)."
    log.report(.unknownKey, message, at: origin)
  }
}
