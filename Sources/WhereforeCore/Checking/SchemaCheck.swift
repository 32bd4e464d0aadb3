/// Warns of what a query says that its schema does not bear out. The query still has a meaning, and still runs.
package struct SchemaCheck {
  private let catalog: SchemaCatalog
  private let placeholders: Placeholders
  private var log: DiagnosticLog
  /// Looking for a suggestion reads every name of a class, so it is done for only so many mistakes.
  private var suggestionsLeft = 100

  package static func run(
    _ query: ObjectQuery, resolved: ResolvedQuery, catalog: SchemaCatalog, log: inout DiagnosticLog
  ) {
    var check = SchemaCheck(catalog: catalog, placeholders: query.condition.placeholders, log: log)
    var bareWords: Set<FieldPath> = []
    query.forEachPart { part, _, origin in
      switch part {
      case .query(let query): check.className(query.className, at: origin)
      case .clause(.comparison(let comparison)): bareWords = Set(comparison.bareWords(besides: check.placeholders))
      case .clause(.related(let owner, let key, _)): check.relation(key, of: owner.className, at: origin)
      case .key(let path, let className):
        check.key(path, in: className, mayBeText: bareWords.contains(path), at: origin)
      case .clause, .computation: break
      }
    }
    for path in query.projection.paths { check.key(path, in: query.className, mayBeText: false, at: .unknown) }
    resolved.filter.forEachTest { check.types(in: $0) }
    log = check.log
  }

  private mutating func hint(for name: String, among names: some Sequence<String>) -> String {
    suggestionsLeft -= 1
    return suggestionsLeft < 0 ? "" : Spelling.hint(for: name, among: names)
  }

  private mutating func className(_ name: String, at origin: Origin) {
    guard !name.isEmpty, catalog.fields(of: name) == nil, !placeholders.contains(.string(name)) else { return }
    let hint = hint(for: name, among: catalog.classNames)
    log.report(.unknownClass, "The schema has no class \(name.quoted).\(hint)", at: origin)
  }

  private mutating func relation(_ key: ExactString, of owner: String, at origin: Origin) {
    className(owner, at: origin)
    guard let type = catalog.fields(of: owner)?[key] else { return }
    if case .relation = type { return }
    log.report(.typeMismatch, "\(key.text.quoted) is not a Relation, so no object is related by it.", at: origin)
  }

  private mutating func key(_ path: FieldPath, in className: String, mayBeText: Bool, at origin: Origin) {
    let steps = catalog.steps(along: path, from: className)
    guard let last = steps.last, let fields = catalog.fields(of: last.className),
      !path.keys.contains(where: placeholders.contains(key:))
    else { return }
    guard let type = last.type else {
      var hint = hint(for: last.key.text, among: fields.keys.lazy.map(\.text))
      if hint.isEmpty, mayBeText { hint = " A string is written in quotes." }
      let message = "The class \(last.className.quoted) has no key \(last.key.text.quoted).\(hint)"
      return log.report(.unknownKey, message, at: origin)
    }
    guard let next = path.keys.dropFirst(steps.count).first, type.valueType != .array, type != .object,
      type.targetClass == nil, type != .geoPoint || next != "latitude" && next != "longitude"
    else { return }
    let message = "\(last.key.text.quoted) holds \(type.valueType.phrase), which has no key \(next.text.quoted)."
    log.report(.unknownKey, message, at: origin)
  }

  private mutating func types(in logic: Logic) {
    switch logic {
    case .field(let path, let test, let origin), .value(.path(let path), let test, let origin):
      guard let type = path.type, let misfit = misfit(of: test, for: type) else { return }
      let held = type.targetClass.map { "pointers to \($0.quoted)" } ?? type.valueType.phrase
      log.report(.typeMismatch, "\(path.path.quoted) holds \(held), so \(misfit).", at: origin)
    case .relation(.path(let left), let relation, .path(let right), _, let origin) where relation != .contains:
      guard let a = left.type?.valueType, let b = right.type?.valueType, a != b else { return }
      let sides = "\(left.path.quoted) holds \(a.phrase) and \(right.path.quoted) \(b.phrase)"
      log.report(.typeMismatch, "\(sides), and values of different types do not compare.", at: origin)
    default: break
    }
  }

  /// Why no value of a type passes a test, or a part of it.
  private func misfit(of test: Test, for type: FieldType) -> String? {
    func foreign(_ value: QueryValue) -> String? {
      if value == .null || placeholders.contains(value) || type == .array { return nil }
      if let target = type.targetClass, let pointer = value.pointer {
        return pointer.className == target ? nil : "a pointer to \(pointer.className.quoted)"
      }
      return value.type == type.valueType ? nil : value.type.phrase
    }
    switch test {
    case .oneOf(let values, _): return values.lazy.compactMap(foreign).first.map { "it never equals \($0)" }
    case .ordered(_, let bound, _): return foreign(bound).map { "it is never less or greater than \($0)" }
    case .contains(let needle, _, _) where type == .string && placeholders.contains(needle): return nil
    case .contains("", _, _) where type == .string: return nil
    case .selected(let selection) where selection.value == nil:
      let pointer = ObjectPointer(className: selection.query.className, objectId: "")
      return foreign(.pointer(pointer)).map { "it is never \($0), which is what the sub-query gives" }
    default:
      guard test.narrowed(to: type.valueType) == nil else { return nil }
      switch test {
      case .within: return "no geo test matches it; that needs a GeoPoint field"
      case .encloses: return "it encloses no point; that needs a Polygon field"
      case .strays: return "it has no elements to test"
      default: return "this test never matches it"
      }
    }
  }
}
