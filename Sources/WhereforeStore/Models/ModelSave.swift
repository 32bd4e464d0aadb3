import Wherefore

/// One call of `save`: a model, and those that it holds.
struct ModelSave {
  private typealias Fields = [(key: ExactString, value: ModelValue)]

  private let writer: StoreWriter
  private let log: ReadingLog
  private let root: ModelObject
  private let held: [(model: ModelObject, baseline: Baseline?)]
  private let rootBaseline: Baseline?
  /// The objects that are known to have come by an include.
  private let included: Set<ObjectPointer>
  /// Two copies of one object each change only what they have changed, so neither undoes the other.
  private var originals: [ObjectPointer: StoredObject?] = [:]
  private var slots: [ObjectPointer: StoreWriter.Slot] = [:]

  init(_ graph: ModelGraph, by writer: StoreWriter, log: ReadingLog, transaction: Int?) {
    func baseline(of model: ModelObject, isHeld: Bool) -> Baseline? {
      Baseline(of: model, root: graph.root, isHeld: isHeld, among: log[model.pointer], transaction: transaction)
    }
    self.writer = writer
    self.log = log
    root = graph.root
    rootBaseline = baseline(of: root, isHeld: false)
    held = graph.held.map { ($0, baseline(of: $0, isHeld: true)) }
    included = Set((held.map(\.baseline) + [rootBaseline]).flatMap { $0?.included ?? [] })
  }

  /// Gives the pointer to the model's object.
  consuming func run() throws -> ObjectPointer {
    let pointer = try writer.realPointer(for: root.pointer)
    let known = try writer.load(pointer)
    for (model, baseline) in held where model.isFetched { try save(model, from: baseline, isHeld: true) }
    try save(root, from: rootBaseline, isHeld: false)
    for model in held.map(\.model) + [root] {
      guard let slot = slots[try writer.realPointer(for: model.pointer)] else { continue }
      _ = try writer.link(slot, to: try writer.withRealIds(model.object()).pointers.compactMap { slots[$0] })
    }
    // Once its edit has ended, nothing else might hold an object that was not stored before.
    if known?.visible ?? known?.server == nil { try writer.writing(to: nil) { try $0.add(slots[pointer]) } }
    return pointer
  }

  private mutating func save(_ model: ModelObject, from baseline: Baseline?, isHeld: Bool) throws {
    let pointer = try writer.realPointer(for: model.pointer)
    let original = try originals[pointer] ?? load(pointer, orRestore: baseline)
    originals[pointer] = .some(original)
    let wasDeleted = original != nil && original?.visible == nil
    if isHeld, wasDeleted { return }

    let stored = original?.visible ?? original?.server
    let fields = fields(of: model, toWriteOver: stored)
    var written = try write(fields, of: model, from: baseline, over: stored, wasDeleted: wasDeleted)
    written["objectId"] = .string(pointer.objectId)
    let form = try writer.storedForm(of: written, className: pointer.className)
    let targets = try form.included.compactMap { try writer.receive($0, as: .unknown) }
    var keys = EditedKeys(from: stored ?? [:], to: form.object)
    if stored == nil, !pointer.isLocal {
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
    guard var copy = baseline?.object, !pointer.isLocal else { return nil }
    copy["objectId"] = .string(pointer.objectId)
    let form = try writer.storedForm(of: try writer.withRealIds(copy), className: pointer.className)
    _ = try writer.receive(form, as: .unknown)
    return try writer.load(pointer)
  }

  /// The stored object with what was changed in the model. With nothing to compare it with, that is all of the model.
  private func write(
    _ fields: Fields, of model: ModelObject, from baseline: Baseline?, over stored: QueryObject?, wasDeleted: Bool
  ) throws -> QueryObject {
    let rule = ModelWrite(hidden: baseline?.maybeHidden, isStored: writer.isStored)
    let whole = try writer.withRealIds(try rule.apply(fields, to: stored ?? [:]))
    guard let baseline, let stored, !wasDeleted else { return whole }

    let changed = try baseline.changedKeys(in: fields, of: model.type, by: rule, levels: writer.limits.rowNesting)
    log.noteSave(of: changed, in: model.pointer, updatedAt: baseline.object.updatedAt, through: root.pointer)
    let keys = EditedKeys(from: stored, to: whole).keeping(touchedBy: changed.union(baseline.alwaysWritten))
    if keys.filter(\.isEditable) == .nothing, baseline.hidden != baseline.maybeHidden {
      try requireNothingUnset(by: fields, of: model, from: baseline, by: rule)
    }
    return keys.copy(from: whole, to: stored)
  }

  /// A nil that may be an edit, and that is the only one, is neither dropped nor guessed at.
  private func requireNothingUnset(
    by fields: Fields, of model: ModelObject, from baseline: Baseline, by rule: ModelWrite
  )
    throws
  {
    let ifShown = try ModelWrite(hidden: baseline.hidden, isStored: writer.isStored).apply(fields, to: baseline.object)
    let doubtful = EditedKeys(from: try rule.apply(fields, to: baseline.object), to: ifShown)
    guard case .below(let keys) = doubtful, let key = keys.keys.min() else { return }
    let cause = "one fetch showed it and another left it out"
    throw QueryError(
      .unstorableObject,
      "It is unclear whether something was removed from \(key.text.quoted) of \(model.pointer.phrase), since \(cause); "
        + "fetch the model and save it in one transaction.")
  }

  /// A held model that shares no value with the stored object was a bare pointer, in which someone set a property.
  private func fields(of model: ModelObject, toWriteOver stored: QueryObject?) -> Fields {
    guard let keys = model.keysBeyondPointer, let stored = stored?.valuesByKey, !included.contains(model.pointer)
    else { return model.fields }
    let changed = model.fields.filter { keys.contains($0.key) }
    let wasFetched = changed.contains { key, value in
      key.isTimestampKey || stored[key] != nil && stored[key] == value.value()
    }
    return wasFetched ? model.fields : changed
  }
}
