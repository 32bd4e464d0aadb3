import Wherefore

// Local edits: making them, and ending them.
extension StoreWriter {
  /// Edits the keys that an object has.
  func update(_ given: QueryObject, className: String, as extent: CopyExtent) throws {
    let form = try storedForm(of: given, className: className)
    guard given.objectId != nil else {
      throw QueryError(.unstorableObject, "An object needs its objectId to be updated.")
    }
    try update(form, as: extent, isIncluded: false)
  }

  @discardableResult
  private func update(_ form: StoredForm, as extent: CopyExtent, isIncluded: Bool) throws -> Slot? {
    let stored = try load(try realPointer(for: form.pointer))
    let age = CopyAge(of: form.object.updatedAt, beside: stored?.visible?.updatedAt)
    // An included object that is not the stored one, changed, came from a server.
    if isIncluded, stored?.visible == nil || age == .older || age == .later { return try receive(form, as: .unknown) }
    guard var object = stored, let before = object.visible else { throw form.pointer.notInStore }
    let targets = try form.included.compactMap { try update($0, as: .partial, isIncluded: true) }
    var rule = refresh(of: form.pointer.className, age: .undated, included: Set(form.included.map(\.pointer)))
    rule.isEdit = true
    let after = try rule.apply(try withRealIds(form.object), as: extent, to: before)
    var keys = EditedKeys(from: before, to: after)
    if !isIncluded {
      // An ACL that was only read and given back must not stay on top of the server's.
      keys = keys.union(EditedKeys(leavesOf: form.object.keeping { $0 != "ACL" && !$1.isRelationMark }))
    }
    try edit(keys, of: &object, to: after)
    return try put(object, holding: targets)
  }

  /// Gives some keys the values that they have in `after`. The id and the timestamps are the server's to set.
  func edit(_ keys: EditedKeys, of object: inout StoredObject, to after: QueryObject) throws {
    var keys = keys.filter { $0 != "objectId" && !$0.isTimestampKey }
    if keys["ACL"] != nil { keys = keys.union(.below(["ACL": .whole])) }
    guard !QueryValue.object(keys.copy(from: after, to: [:])).holds(where: { $0.object?["__op"] != nil }) else {
      let advice = "give the value itself, and use a transaction to work it out from the stored one"
      throw QueryError(.unstorableObject, "An edit of \(object.pointer.phrase) holds an \"__op\"; \(advice).")
    }
    object.visible = keys.copy(from: after, to: object.visible ?? [:])
    object.edited = object.edited.union(keys)
  }

  func delete(_ pointer: ObjectPointer) throws {
    let real = try realPointer(for: pointer)
    var object = try load(real) ?? StoredObject(pointer: real)
    guard object.row != nil || !real.isLocal else { throw real.notInStore }
    _ = try storedForm(of: ["objectId": .string(real.objectId)], className: real.className)
    object.visible = nil
    object.edited = .nothing
    if real.isLocal {
      // The request that creates it may be on its way. Its answer then finds this, and makes a deletion of it.
      try erase(object)
      object.server = nil
    }
    try put(object)
  }

  func markSaved(_ change: PendingChange, response: QueryObject) throws {
    if let reason = response.serverError {
      throw QueryError(.malformedRow, "The server answered with the error \(reason.quoted), so the edit is not saved.")
    }
    if let id = response.objectId, try realPointer(for: change.pointer).isLocal, try load(change.pointer) != nil {
      try replaceId(of: change.pointer, with: id)
    }
    guard var object = try load(try realPointer(for: change.pointer)), object.isEdited else { return }
    guard let sent = change.object else { return try finishDeleting(object) }
    var told = try storedForm(of: response, className: object.pointer.className).object
    told["objectId"] = .string(object.pointer.objectId)
    told["updatedAt"] = told["updatedAt"] ?? told["createdAt"]
    let before = object.server ?? sent.keeping { key, _ in key.isTimestampKey }
    // A refresh that came before the response may be newer still.
    let isOvertaken = CopyAge(of: told.updatedAt, beside: before.updatedAt) == .older
    let saved = change.keys == .whole ? before.overwritten(by: sent) : change.keys.copy(from: sent, to: before)
    let after = isOvertaken ? before : saved.overwritten(by: told)
    if told.updatedAt == nil, after != before { try markOutdated(object.pointer, upTo: before.updatedAt) }
    object.edited = unsettledKeys(of: object, after: change)
    object.rebase(on: after)
    try put(object)
  }

  func discard(_ change: PendingChange) throws {
    guard var object = try load(try realPointer(for: change.pointer)), object.isEdited else { return }
    guard (object.visible == nil) == (change.object == nil) else { return }
    object.edited = unsettledKeys(of: object, after: change)
    guard let server = object.server else {
      // With no copy to fall back on, an object that was edited again stays as it is.
      if object.edited == .nothing { try erase(object) }
      return
    }
    object.visible = object.visible ?? server
    object.rebase(on: server)
    try put(object)
  }

  /// The keys that were edited, or edited again, since a change was listed.
  private func unsettledKeys(of object: StoredObject, after change: PendingChange) -> EditedKeys {
    object.edited.subtracting(
      change.keys, whereAlikeIn: change.object.map(QueryValue.object), object.visible.map(QueryValue.object))
  }

  /// One that was saved again meanwhile keeps its edit.
  private func finishDeleting(_ object: StoredObject) throws {
    guard object.visible == nil else { return }
    try erase(object)
    try markOutdated(object.pointer, upTo: object.server?.updatedAt)
  }

  private func markOutdated(_ pointer: ObjectPointer, upTo updatedAt: String?) throws {
    guard let updatedAt else { return }
    let table = try table(of: pointer.className)
    let sql = "INSERT OR REPLACE INTO outdated VALUES (?, ?, ?)"
    try connection.execute(sql, .integer(table.id), .text(pointer.objectId), .text(updatedAt))
    table.hasLocalState = true
  }
}
