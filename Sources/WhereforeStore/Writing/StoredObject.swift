import Wherefore

/// All that a store knows of one object: what the server has, what was edited here, and the two together.
///
/// After `score` is edited from 10 to 11, `server` has 10, `visible` has 11, and `edited` is `{"score":true}`.
struct StoredObject {
  var pointer: ObjectPointer
  /// Its row in the class's table. Nil until it is first written.
  var row: Int64?
  /// The server's copy. Nil if the object was made here, or edited before any copy of it came.
  var server: QueryObject?
  /// What queries see. Nil if it was deleted here.
  var visible: QueryObject?
  var edited = EditedKeys.nothing

  var isEdited: Bool { server == nil || visible == nil || edited != .nothing }

  /// Takes what the server now has, and keeps the edits on top of it.
  mutating func rebase(on copy: QueryObject) {
    server = copy
    visible = visible.map { edited.copy(from: $0, to: copy) }
  }
}

extension StoreWriter {
  func load(_ pointer: ObjectPointer) throws -> StoredObject? {
    let classId = directory.id(of: pointer.className)
    var object: StoredObject?
    try connection.forEachRow("SELECT id, doc FROM objects_\(classId) WHERE objectId = ?", [.text(pointer.objectId)]) {
      let stored = try $0.object(1)
      object = StoredObject(pointer: pointer, row: $0.integer(0), server: stored, visible: stored)
    }
    let sql = "SELECT object, server, keys FROM edits WHERE class = ? AND objectId = ?"
    try connection.forEachRow(sql, [.integer(classId), .text(pointer.objectId)]) { edit in
      object = StoredObject(
        pointer: pointer, row: edit.integer(0), server: edit.bytes(1).isEmpty ? nil : try edit.object(1),
        visible: object?.visible, edited: EditedKeys(stored: .object(try edit.object(2))))
    }
    return object
  }

  func slot(for object: StoredObject) throws -> Slot {
    let table = try table(of: object.pointer.className)
    return Slot(classId: table.id, row: object.row ?? table.newRow())
  }

  /// Writes an object's row and its edit. It then holds those of `targets` that it points to.
  @discardableResult
  func put(_ object: StoredObject, holding targets: [Slot] = []) throws -> Slot {
    let slot = try slot(for: object)
    let table = try table(of: object.pointer.className)
    try writeRow(of: object, at: slot.row, in: table)
    try writeEdit(of: object, at: slot)
    table.hasLocalState = table.hasLocalState || object.isEdited
    _ = try link(slot, to: targets)
    // Discarding the edit would bring the server's pointers back.
    try unlink(slot, keeping: [object.visible, object.server].flatMap { $0?.pointers ?? [] })
    return slot
  }

  private func writeRow(of object: StoredObject, at row: Int64, in table: ClassTable) throws {
    guard let visible = object.visible else { return try table.remove(row: row) }
    try StoredForm.text(of: visible, object.pointer, limits: limits).withUnsafeBufferPointer { text in
      try object.pointer.objectId.withBytes { id in
        guard try table.insert(Document(text), objectId: id, at: row) == nil else { return }
        _ = try table.find(id, text: &storedText)
        try storedText.withUnsafeBufferPointer { old in
          if !old.equals(text) { try table.replace(Document(old), with: Document(text), objectId: id, at: row) }
        }
      }
    }
  }

  private func writeEdit(of object: StoredObject, at slot: Slot) throws {
    guard object.isEdited else {
      try connection.execute("DELETE FROM edits WHERE (class, object) = (?, ?)", slot.bindings)
      if connection.changes > 0 { try suspect("VALUES (?, ?)", slot.bindings) }
      return
    }
    let sql = """
      INSERT INTO edits (class, object, objectId, server, keys, isDeleted) VALUES (?, ?, ?, nullif(?, ''), ?, ?) \
      ON CONFLICT (class, object) DO UPDATE SET objectId = ?3, server = excluded.server, keys = ?5, isDeleted = ?6
      """
    let fields: [SQLBinding] = [
      .text(object.pointer.objectId), .text(object.server?.json ?? ""), .text(object.edited.stored.json),
      .boolean(object.visible == nil),
    ]
    try connection.execute(sql, slot.bindings + fields)
  }
}
