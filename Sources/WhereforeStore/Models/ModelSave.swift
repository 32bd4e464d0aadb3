import Wherefore

/// One call of `save`, which writes the edits of a model and of those that it holds: a `Player` and its `Team`.
struct ModelSave {
  private typealias Fields = [(key: ExactString, value: ModelValue)]

  private let writer: StoreWriter
  private let log: ReadingLog
  private let transaction: Int?
  /// Whether an object is stored, and anyone may read it.
  private let isPublic: (ObjectPointer) throws -> Bool
  private let root: ModelObject
  private let held: [(model: ModelObject, baseline: Baseline?)]
  private let rootBaseline: Baseline?
  /// The objects that are known to have come by an include.
  private let included: Set<ObjectPointer>
  /// Each object as it was before this call. Two models of one object are both compared with that, so neither undoes
  /// the other's changes.
  private var originals: [ObjectPointer: StoredObject?] = [:]
  private var slots: [ObjectPointer: StoreWriter.Slot] = [:]
  /// What the changed models now are, for the log once all are written.
  private var changes: [(pointer: ObjectPointer, copy: Reading.Copy, object: QueryObject)] = []

  init(
    _ graph: ModelGraph, by writer: StoreWriter, log: ReadingLog, transaction: Int?,
    isPublic: @escaping (ObjectPointer) throws -> Bool
  ) {
    func baseline(of model: ModelObject, isHeld: Bool) -> Baseline? {
      Baseline(of: model, root: graph.root, isHeld: isHeld, among: log[model.pointer], transaction: transaction)
    }
    self.writer = writer
    self.log = log
    self.transaction = transaction
    self.isPublic = isPublic
    root = graph.root
    rootBaseline = baseline(of: root, isHeld: false)
    held = graph.held.map { ($0, baseline(of: $0, isHeld: true)) }
    included = Set((held.map(\.baseline) + [rootBaseline]).flatMap { $0?.included ?? [] })
  }

  /// Writes the models, and gives the pointer to the root's object.
  consuming func run() throws -> ObjectPointer {
    let pointer = try writer.realPointer(for: root.pointer)
    let known = try writer.load(pointer)
    for (model, baseline) in held where model.isFetched { try save(model, from: baseline, isHeld: true) }
    try save(root, from: rootBaseline, isHeld: false)
    for model in held.map(\.model) + [root] {
      guard let slot = slots[try writer.realPointer(for: model.pointer)] else { continue }
      let pointers = try writer.withRealIds(model.object()).pointers
      _ = try writer.link(slot, to: pointers.compactMap { slots[$0] })
    }
    // An object that was not stored before is pinned, or nothing would hold it once its edit has ended.
    if (known?.visible ?? known?.server) == nil {
      try writer.writing(to: nil) { try $0.add(slots[pointer]) }
    }
    for (pointer, copy, object) in changes { log.noteSave(of: object, as: copy, in: pointer, transaction: transaction) }
    return pointer
  }

  private mutating func save(_ model: ModelObject, from baseline: Baseline?, isHeld: Bool) throws {
    let pointer = try writer.realPointer(for: model.pointer)
    let wasAbsent = try writer.slot(of: pointer) == nil
    let original = try originals[pointer] ?? load(pointer, orRestore: baseline)
    originals[pointer] = .some(original)
    let wasDeleted = original.map { $0.visible == nil } ?? (baseline?.isDeleted == true)
    if isHeld, wasDeleted { return }

    let stored = original?.visible ?? original?.server
    let fields = fields(of: model, toWriteOver: stored)
    let rule = ModelWrite(hidden: baseline?.maybeHidden ?? HiddenParts())
    var written = try writer.withRealIds(try rule.apply(fields, to: stored ?? [:]))
    if baseline == nil, let stored, let server = original?.server {
      let hideable = try hideableParts(of: server, missingFrom: written, className: pointer.className)
      if let key = try rule.firstKey(dependingOn: hideable, in: fields, over: stored) {
        throw model.unclearRemoval(
          from: key, since: "this store did not give the model, and a fetch may leave that out")
      }
    }
    if let baseline, let stored, !wasDeleted {
      let differing = EditedKeys(from: stored, to: written).filter(\.isEditable)
      let meant = try meantKeys(among: differing, in: fields, of: model, from: baseline, over: stored, by: rule)
      written = meant.copy(from: written, to: stored)
    }
    written["objectId"] = .string(pointer.objectId)
    let form = try writer.storedForm(of: written, className: pointer.className)
    let targets = try form.included.compactMap { try writer.receive($0, as: .unknown) }
    var keys = EditedKeys(from: stored ?? [:], to: form.object)
    let lacksServersCopy = stored == nil || (wasAbsent && baseline?.alwaysWritten == .whole)
    if lacksServersCopy, !pointer.isLocal {
      // The server may have keys beside these, inside its objects too, and a value for what is nil here.
      let mapped = ModelValue.fields(fields, isComplete: false).keys
      keys = isHeld ? EditedKeys(leavesOf: form.object) : mapped.filter { $0 != "ACL" || form.object["ACL"] != nil }
    }
    var object = try writer.load(pointer) ?? StoredObject(pointer: pointer)
    object.visible =
      object.visible ?? stored ?? form.object.keeping { key, _ in key == "objectId" || key.isTimestampKey }
    try writer.edit(keys, of: &object, to: form.object)
    slots[pointer] = try writer.put(object, holding: targets)
  }

  /// An object that came from the cache, or was unpinned since its fetch, is stored as it was read, with its ACL.
  private func load(_ pointer: ObjectPointer, orRestore baseline: Baseline?) throws -> StoredObject? {
    if let stored = try writer.load(pointer) { return stored }
    guard let baseline, !baseline.isDeleted, !pointer.isLocal else { return nil }
    var copy = baseline.fetched
    copy["objectId"] = .string(pointer.objectId)
    let form = try writer.storedForm(of: try writer.withRealIds(copy), className: pointer.className)
    _ = try writer.receive(form, as: .unknown)
    return try writer.load(pointer)
  }

  /// What a model from an unknown fetch may lack through no edit, of all that the server has.
  private func hideableParts(of server: QueryObject, missingFrom written: QueryObject, className: String) throws
    -> HiddenParts
  {
    let protected = Access.protectedKeys(of: className, in: writer.directory.catalog)
    let removed = PlacedPointer.all(in: server).subtracting(PlacedPointer.all(in: written))
    return HiddenParts(
      keys: protected.filter { server[$0.text] != nil }, links: try removed.filter { try !isPublic($0.pointer) })
  }

  /// Of the keys in which a model differs from the stored object, those that were edited and have not just gone stale.
  private mutating func meantKeys(
    among differing: EditedKeys, in fields: Fields, of model: ModelObject, from baseline: Baseline,
    over stored: QueryObject, by rule: ModelWrite
  ) throws -> EditedKeys {
    let levels = writer.limits.rowNesting
    let changed = try baseline.changedKeys(in: fields, of: model.type, by: rule, levels: levels)
    if try baseline.mayPredateUpdate(changed: changed, in: fields, of: model.type, by: rule, levels: levels) {
      throw model.unclear(
        "It is unclear whether this model undoes an update of \(model.pointer.phrase) or is from before it")
    }
    if let key = try baseline.unclearKey(in: fields, by: rule, hasOtherChanges: changed != .nothing) {
      throw model.unclearRemoval(from: key, since: "one fetch showed it and another left it out")
    }
    if changed != .nothing {
      let edited = changed.copy(from: try rule.apply(fields, to: baseline.object), to: baseline.object)
      changes.append((model.pointer, baseline.copy, edited))
    }
    // A model may have been built by hand, and mean to set old values again. The signs are that it has one of the newer
    // values already, or that there is nothing else to save.
    let newer = EditedKeys(from: try writer.withRealIds(baseline.object), to: stored)
    let isAhead = changed.keeping(touchedBy: differing) != changed
    let isIdle = changes.isEmpty && model.pointer == root.pointer
    let isKnownToBeOlder = baseline.isDated && stored.updatedAt != baseline.object.updatedAt
    let setBack = (isAhead || isIdle) && !isKnownToBeOlder ? newer : .nothing
    return differing.keeping(touchedBy: changed.union(baseline.alwaysWritten).union(setBack))
  }

  /// The fields to write. A held model that shares no value with the stored object was a bare pointer, so only the
  /// properties that were set on it count.
  private func fields(of model: ModelObject, toWriteOver stored: QueryObject?) -> Fields {
    guard let keys = model.keysBeyondPointer, let stored = stored?.valuesByKey, !included.contains(model.pointer)
    else { return model.fields }
    let changed = model.fields.filter { keys.contains($0.key) }
    let wasFetched = changed.contains { key, value in
      key.isTimestampKey || (stored[key] != nil && stored[key] == value.value())
    }
    return wasFetched ? model.fields : changed
  }
}

extension ModelObject {
  fileprivate func unclearRemoval(from key: ExactString, since reason: String) -> QueryError {
    unclear("It is unclear whether something was removed from \(key.text.quoted) of \(pointer.phrase), since \(reason)")
  }

  fileprivate func unclear(_ doubt: String) -> QueryError {
    QueryError(.unstorableObject, "\(doubt); fetch the model and save it in one transaction.")
  }
}
