import Wherefore

/// What a model was before it was edited, as far as the readings of its object tell.
///
/// If a player was fetched with `score` 10 and is saved with 11, this has the 10, so that only `score` is written.
/// A model does not record its fetch, so it is taken to be from the latest, or from the one with its `updatedAt`.
struct Baseline {
  /// Which of the object's models this is.
  let copy: Reading.Copy
  /// The object as it was stored at that fetch.
  let fetched: QueryObject
  /// The same, with what this model has saved since.
  private(set) var object: QueryObject
  /// What the object was before an observer's updates, if the model may be from then.
  private let superseded: [QueryObject]
  /// Whether the model's `updatedAt` is that of the fetch.
  let isDated: Bool
  let isDeleted: Bool
  /// The keys that are written even where the model has the value of `object`.
  let alwaysWritten: EditedKeys
  /// What was hidden from any fetch that the model may be from.
  let maybeHidden: HiddenParts
  /// What was hidden from the likeliest of those fetches.
  let hidden: HiddenParts
  /// The pointers in `maybeHidden` whose objects the likeliest fetch included.
  let revealed: Set<PlacedPointer>
  /// The objects that all those fetches included, so that their models are no bare pointers.
  let included: Set<ObjectPointer>

  /// `root` is the model that was passed to `save`. Nil if there are no readings.
  init?(of model: ModelObject, root: ModelObject, isHeld: Bool, among all: [Reading], transaction: Int?) {
    let stamp = model.updatedAt
    let dated = all.preferring { stamp != nil && $0.object.updatedAt == stamp }
    // An untyped result may have been decoded into a model too.
    let relevant = dated.preferring { $0.view.model != nil || !$0.everHidden.isEmpty }
    let sameType = relevant.preferring { $0.view.model == ObjectIdentifier(root.type) || $0.view.model == nil }
    let possible = sameType.preferring { $0.view.path.isEmpty != isHeld }
    let ownTransaction = possible.filter { $0.transaction == transaction }
    guard let latest = dated.last, let likeliest = ownTransaction.last ?? possible.last else { return nil }

    if let instance = model.instance {
      copy = .instance(instance)
    } else {
      copy = isHeld ? .heldBy(root.pointer) : .anyValue
    }
    // A model that was cached need not have had the ACL.
    let aclAlone = all.last { $0.object["ACL"] != nil }?.object.keeping { key, _ in key == "ACL" }
    fetched = (aclAlone ?? [:]).overwritten(by: latest.object)
    object = latest.saved[copy] ?? latest.object
    superseded = latest.superseded.filter { stamp == nil || $0.updatedAt == stamp }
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

  /// Whether the model is an edit of a superseded version, with fewer than these changed keys. Writing all of them
  /// might then undo an update that the model never had.
  func mayPredateUpdate(
    changed: EditedKeys, in fields: [(key: ExactString, value: ModelValue)], of type: Any.Type, by rule: ModelWrite,
    levels: Int
  ) throws -> Bool {
    try superseded.contains { version in
      var earlier = self
      earlier.object = version
      let edits = try earlier.changedKeys(in: fields, of: type, by: rule, levels: levels)
      return edits != .nothing && edits != changed && edits.union(changed) == changed
    }
  }

  /// The first key where the model lacks something that one fetch showed and another hid, so that it may be an edit or
  /// not.
  ///
  /// If that is a bare pointer or a protected key, and the model has other changes, it is taken to be no edit.
  func unclearKey(in fields: [(key: ExactString, value: ModelValue)], by rule: ModelWrite, hasOtherChanges: Bool) throws
    -> ExactString?
  {
    let surelyKept =
      hasOtherChanges ? HiddenParts(keys: maybeHidden.keys, links: maybeHidden.links.subtracting(revealed)) : hidden
    return try rule.firstKey(dependingOn: surelyKept, in: fields, over: object)
  }

  /// The fields of a model that is decoded from the baseline and not edited. They may differ from what is stored, as
  /// with `decodeIfPresent(…) ?? 0`, and that is no edit.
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
  /// The readings that pass a test, or all of them if none does.
  fileprivate func preferring(_ test: (Reading) -> Bool) -> [Reading] { contains(where: test) ? filter(test) : self }
}
