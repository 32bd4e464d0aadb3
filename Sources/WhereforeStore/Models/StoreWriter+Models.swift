import Wherefore

extension StoreWriter {
  /// Saves a model and those that it holds, which come before it. Gives the pointer to the last.
  func save(_ models: [ModelObject], omissions: Omissions) throws -> ObjectPointer {
    // Two copies of one object each change only what they have changed, so neither undoes the other.
    var originals: [ObjectPointer: StoredObject?] = [:]
    var slots: [ObjectPointer: Slot] = [:]
    for (position, model) in models.enumerated() {
      let pointer = try realPointer(for: model.pointer)
      let isHeld = position < models.count - 1
      let original = try originals[pointer] ?? load(pointer)
      originals[pointer] = .some(original)
      let wasDeleted = original != nil && original?.visible == nil
      if isHeld, wasDeleted || !model.isFetched { continue }
      let rule = ModelWrite(omitted: omissions[pointer], isStored: isStored)
      slots[pointer] = try save(model, at: pointer, over: original, by: rule, isHeld: isHeld)
    }
    for model in models {
      guard let slot = slots[try realPointer(for: model.pointer)] else { continue }
      _ = try link(slot, to: try withRealIds(model.object()).pointers.compactMap { slots[$0] })
    }
    let pointer = try realPointer(for: models[models.count - 1].pointer)
    // Once its edit has ended, nothing else might hold an object that was not stored before.
    let original = originals[pointer] ?? nil
    if original?.visible ?? original?.server == nil { try writing(to: nil) { try $0.add(slots[pointer]) } }
    return pointer
  }

  private func save(
    _ model: ModelObject, at pointer: ObjectPointer, over original: StoredObject?, by rule: ModelWrite, isHeld: Bool
  ) throws -> Slot {
    let stored = original?.visible ?? original?.server
    let fields = Self.fields(of: model, toWriteOver: stored)
    var written = try withRealIds(try rule.apply(fields, to: stored ?? [:]))
    written["objectId"] = .string(pointer.objectId)
    let form = try storedForm(of: written, className: pointer.className)
    let targets = try form.included.compactMap { try receive($0, as: .unknown) }
    var keys = EditedKeys(from: stored ?? [:], to: form.object)
    if stored == nil, !pointer.isLocal {
      // The server may have keys beside these, inside its objects too, and a value for what is nil here.
      let mapped = ModelValue.fields(fields, isComplete: false).keys
      keys = isHeld ? EditedKeys(leavesOf: form.object) : mapped.filter { $0 != "ACL" || form.object["ACL"] != nil }
    }
    var object = try load(pointer) ?? StoredObject(pointer: pointer)
    object.visible =
      object.visible ?? stored ?? form.object.keeping { key, _ in key == "objectId" || key.isTimestampKey }
    try edit(keys, of: &object, to: form.object)
    return try put(object, holding: targets)
  }

  /// A held model that shares no value with the stored object was a bare pointer, in which someone set a property.
  private static func fields(of model: ModelObject, toWriteOver stored: QueryObject?)
    -> [(key: ExactString, value: ModelValue)]
  {
    guard let keys = model.keysBeyondPointer, let stored = stored?.valuesByKey else { return model.fields }
    let changed = model.fields.filter { keys.contains($0.key) }
    let wasFetched = changed.contains { key, value in
      key.isTimestampKey || stored[key] != nil && stored[key] == value.value()
    }
    return wasFetched ? model.fields : changed
  }
}
