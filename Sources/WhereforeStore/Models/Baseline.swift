import Wherefore

/// What a model was before it was edited, as far as the readings of its object tell.
///
/// A model carries no trace of its fetch, so it is taken to be from the latest, or from that of its `updatedAt`.
struct Baseline {
  let copy: Reading.Copy
  /// The object as it was stored at that fetch, and with what the model has saved since.
  let fetched: QueryObject
  let object: QueryObject
  /// Whether the model's `updatedAt` is that of the fetch.
  let isDated: Bool
  let isDeleted: Bool
  /// The keys that are written even where the model has the value of `object`.
  let alwaysWritten: EditedKeys
  /// What was hidden from some fetch that the model may be from, and what was hidden from the last of them.
  let maybeHidden: HiddenParts
  let hidden: HiddenParts
  /// Of the former, what the last of them included.
  let revealed: Set<PlacedPointer>
  /// The objects that all those fetches included, so that their models are no bare pointers.
  let included: Set<ObjectPointer>

  /// `root` is the model that was passed to `save`. Nil if there are no readings.
  init?(of model: ModelObject, root: ModelObject, isHeld: Bool, among all: [Reading], transaction: Int?) {
    let stamp = model.updatedAt
    let dated = all.preferring { stamp != nil && $0.object.updatedAt == stamp }
    // An untyped result may have been decoded into a model too.
    let possible = dated.preferring { $0.view.model != nil || !$0.everHidden.isEmpty }
      .preferring { $0.view.model == ObjectIdentifier(root.type) || $0.view.model == nil }
      .preferring { $0.view.path.isEmpty != isHeld }
    let ownTransaction = possible.filter { $0.transaction == transaction }
    guard let latest = dated.last, let likeliest = ownTransaction.last ?? possible.last else { return nil }

    copy = model.instance.map(Reading.Copy.instance) ?? (isHeld ? .heldBy(root.pointer) : .anyValue)
    // A model that was cached need not have had the ACL.
    let guarded = all.last { $0.object["ACL"] != nil }?.object.keeping { key, _ in key == "ACL" }
    fetched = (guarded ?? [:]).overwritten(by: latest.object)
    object = latest.saved[copy] ?? latest.object
    isDated = stamp != nil && stamp == latest.object.updatedAt
    isDeleted = latest.isDeleted
    // A model of another date is from none of the fetches.
    alwaysWritten = stamp == nil || isDated ? latest.disputed : .whole

    hidden = likeliest.hidden
    maybeHidden = ownTransaction.isEmpty ? possible.reduce(hidden) { $0.union($1.everHidden) } : hidden
    revealed = PlacedPointer.all(in: likeliest.shown) { $0.pointer == nil }.intersection(maybeHidden.links)
    let shown = (ownTransaction.isEmpty ? possible : [likeliest]).map(\.shown)
    let bare = shown.flatMap { PlacedPointer.all(in: $0) { $0.pointer != nil } }
    included = Set(likeliest.shown.pointers).subtracting(bare.map(\.pointer))
  }

  /// The keys in which a model differs from what it was.
  func changedKeys(
    in fields: [(key: ExactString, value: ModelValue)], of type: Any.Type, by rule: ModelWrite, levels: Int
  ) throws -> EditedKeys {
    let edited = try rule.apply(fields, to: object)
    guard EditedKeys(from: object, to: edited).filter(\.isEditable) != .nothing else { return .nothing }
    let unedited = try rule.apply(fieldsAsDecoded(like: fields, of: type, levels: levels), to: object)
    return EditedKeys(from: unedited, to: edited).filter(\.isEditable)
  }

  /// The first key from which the model lacks something that one fetch showed and another hid. If that is a bare pointer
  /// or a protected key, and the model has other changes, it is taken to be from the fetch that hid it.
  func unclearKey(in fields: [(key: ExactString, value: ModelValue)], by rule: ModelWrite, hasOtherChanges: Bool) throws
    -> ExactString?
  {
    let surelyKept =
      hasOtherChanges ? HiddenParts(keys: maybeHidden.keys, links: maybeHidden.links.subtracting(revealed)) : hidden
    return try rule.firstKey(dependingOn: surelyKept, in: fields, over: object)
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
