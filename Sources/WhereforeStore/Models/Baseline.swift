import Wherefore

/// What a model was before it was edited, as far as the readings of its object tell.
///
/// A model carries no trace of its fetch, so it is taken to be from the latest, or from that of its `updatedAt`.
struct Baseline {
  /// The stored object at the time.
  let object: QueryObject
  /// The keys that are written even where the model has the value of `object`.
  let alwaysWritten: EditedKeys
  /// What was hidden from some fetch that the model may be from, and what was hidden from the last of them.
  let maybeHidden: HiddenParts
  let hidden: HiddenParts
  /// The objects that all those fetches included, so that their models are no bare pointers.
  let included: Set<ObjectPointer>

  /// `root` is the model that was passed to `save`. Nil if there are no readings.
  init?(of model: ModelObject, root: ModelObject, isHeld: Bool, among all: [Reading], transaction: Int?) {
    let stamp = model.updatedAt
    let dated = all.preferring { stamp != nil && $0.object.updatedAt == stamp }
    guard let latest = dated.last else { return nil }
    object = latest.object
    // A held model may be a second copy, which has not seen what was saved through the first.
    let saved = latest.saved.filter { !isHeld || $0.key == root.pointer }
    alwaysWritten = saved.values.reduce(latest.disputed) { $0.union($1) }

    // An untyped result may have been decoded into a model too.
    let possible = dated.preferring { $0.view.model != nil || !$0.hidden.isEmpty }
      .preferring { $0.view.model == ObjectIdentifier(root.type) || $0.view.model == nil }
      .preferring { $0.view.path.isEmpty != isHeld }
      .preferring { $0.transaction == transaction }
    let views = Dictionary(possible.map { ($0.view, $0) }) { $1 }.values
    maybeHidden = HiddenParts(keys: Set(views.flatMap(\.hidden.keys)), pointers: Set(views.flatMap(\.hidden.pointers)))
    hidden = possible.last?.hidden ?? HiddenParts()
    included = views.map { Self.included(in: $0.shown) }.reduce(nil) { $0?.intersection($1) ?? $1 } ?? []
  }

  private static func included(in shown: QueryObject) -> Set<ObjectPointer> {
    let bare = shown.members.flatMap(\.value.barePointers)
    return Set(shown.pointers).subtracting(bare)
  }

  /// The keys in which a model differs from what it was.
  func changedKeys(
    in fields: [(key: ExactString, value: ModelValue)], of type: Any.Type, by rule: ModelWrite, levels: Int
  ) throws -> EditedKeys {
    let edited = try rule.apply(fields, to: object)
    guard EditedKeys(from: object, to: edited) != .nothing else { return .nothing }
    let unedited = try rule.apply(fieldsAsDecoded(like: fields, of: type, levels: levels), to: object)
    return EditedKeys(from: unedited, to: edited)
  }

  /// A decoder may give a property a value that is not stored, as `decodeIfPresent(…) ?? 0` does. That is no edit.
  private func fieldsAsDecoded(like fields: [(key: ExactString, value: ModelValue)], of type: Any.Type, levels: Int)
    -> [(key: ExactString, value: ModelValue)]
  {
    var shown = object.keeping { key, _ in !maybeHidden.keys.contains(key) }
    // The held models stand in for the objects that were included.
    let holding = fields.filter { key, value in
      value.value()?.pointers.isEmpty == false || object[key.text]?.pointers.isEmpty == false
    }
    for (key, value) in holding { shown[key.text] = value.value(includedLevels: 3) }
    var reader = ModelReader { "" }
    guard let type = type as? any Decodable.Type, let model = try? shown.decode(type) as? any QueryableObject,
      case .held(_, let decoded?)? = try? reader.read(model, levels: levels)
    else { return [] }
    let skipped = Set(holding.map(\.key))
    return decoded.fields.filter { !skipped.contains($0.key) }
  }
}

extension [Reading] {
  /// Those that pass a test, or all of them if none does.
  fileprivate func preferring(_ test: (Reading) -> Bool) -> [Reading] { contains(where: test) ? filter(test) : self }
}

extension QueryValue {
  fileprivate var barePointers: [ObjectPointer] {
    if let pointer { return [pointer] }
    return includedClass == nil ? children.flatMap(\.barePointers) : []
  }
}
