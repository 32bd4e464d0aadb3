import Wherefore

// An object that is made here has a local id until the server gives it a real one.
extension StoreWriter {
  /// The pointer with the server's id, if it has been given one. A model that was read earlier still has the local id.
  func realPointer(for pointer: ObjectPointer) throws -> ObjectPointer {
    ObjectPointer(className: pointer.className, objectId: try realId(of: pointer) ?? pointer.objectId)
  }

  func withRealIds(_ object: QueryObject) throws -> QueryObject { try object.renaming(realId) }

  private func realId(of pointer: ObjectPointer) throws -> String? {
    guard pointer.isLocal else { return nil }
    let sql = "SELECT objectId FROM renamed WHERE (className, localId) = (?, ?)"
    return try connection.rows(sql, [.text(pointer.className), .text(pointer.objectId)]) { $0.text(0) }.first
  }

  /// Gives an object the id that the server chose, in its own row and wherever it is pointed to.
  func replaceId(of local: ObjectPointer, with objectId: String) throws {
    guard var object = try load(local) else { throw local.notInStore }
    let real = try storedForm(of: ["objectId": .string(objectId)], className: local.className).pointer
    guard local.isLocal, real != local else {
      throw QueryError(
        .unstorableObject, "Only a local id can be replaced, and \(local.phrase) has none or would keep it.")
    }
    let slot = try slot(for: object)
    try table(of: local.className).remove(row: slot.row)
    object.pointer = real
    object.server?["objectId"] = .string(objectId)
    object.visible?["objectId"] = .string(objectId)
    // The saved object may have come back from the server already; then the two become one.
    if let twin = try load(real) { try absorb(twin, into: &object, at: slot) }
    try put(object)
    try connection.execute(
      "INSERT OR REPLACE INTO renamed VALUES (?, ?, ?)", .text(local.className), .text(local.objectId), .text(objectId))
    try replaceMentions(of: local, with: objectId)
    try replaceInRelations(local, with: objectId)
  }

  /// Merges the object that already has the real id into the one that is getting it, with its pins, links and edits.
  private func absorb(_ twin: StoredObject, into object: inout StoredObject, at slot: Slot) throws {
    let rule = refresh(of: twin.pointer.className, age: .undated, included: [])
    if let copy = twin.server { object.rebase(on: try rule.apply(copy, as: .partial, to: object.server ?? [:])) }
    object.visible = twin.visible.flatMap { theirs in object.visible.map { twin.edited.copy(from: theirs, to: $0) } }
    object.edited = object.edited.union(twin.edited)
    let old = try self.slot(for: twin)
    for sql in [
      "UPDATE OR REPLACE pins SET object = ?3 WHERE class = ?1 AND object = ?2",
      "UPDATE OR REPLACE links SET object = ?3 WHERE class = ?1 AND object = ?2",
      "UPDATE OR REPLACE links SET target = ?3 WHERE targetClass = ?1 AND target = ?2",
    ] {
      try connection.execute(sql, old.bindings + [.integer(slot.row)])
    }
    try connection.execute("DELETE FROM edits WHERE (class, object) = (?, ?)", old.bindings)
    try table(of: twin.pointer.className).remove(row: old.row)
  }

  /// Rewrites every pointer to a local id. No index has the pointers, so this searches the text of every object.
  private func replaceMentions(of local: ObjectPointer, with objectId: String) throws {
    func renamed(_ object: QueryObject) -> QueryObject { object.renaming { $0 == local ? objectId : nil } }
    for (className, classId) in directory.classes {
      let sql = """
        SELECT objectId FROM objects_\(classId) WHERE instr(doc, ?1) \
        UNION SELECT objectId FROM edits WHERE class = \(classId) AND instr(server, ?1)
        """
      for id in try connection.rows(sql, [.text(QueryValue.string(local.objectId).json)], { $0.text(0) }) {
        guard var holder = try load(ObjectPointer(className: className.text, objectId: id)) else { continue }
        holder.server = holder.server.map(renamed)
        holder.visible = holder.visible.map(renamed)
        try put(holder)
      }
    }
  }

  private func replaceInRelations(_ local: ObjectPointer, with objectId: String) throws {
    for (name, id) in directory.relations {
      // Without a catalog, a Relation's members may be of any class.
      let memberClass = directory.fields(of: name.owner.text)[name.key]?.targetClass ?? local.className
      for (column, className) in [("owningId", name.owner), ("relatedId", ExactString(memberClass))]
      where className == ExactString(local.className) {
        let sql = "UPDATE OR REPLACE members_\(id) SET \(column) = ? WHERE \(column) = ?"
        try changeMembers(of: id, by: sql, [.text(objectId), .text(local.objectId)])
      }
    }
  }
}
