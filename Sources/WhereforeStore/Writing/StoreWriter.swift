import Wherefore

/// The changes of one transaction.
package final class StoreWriter {
  /// Where an object is: the number of its class, and its row there.
  struct Slot: Hashable {
    let classId: Int64
    let row: Int64

    var bindings: [SQLBinding] { [.integer(classId), .integer(row)] }
  }

  let connection: Connection
  var directory: Directory
  let limits: QueryLimits
  /// Whether some object has lost a holder, and is listed in the table `suspects`.
  var hasSuspects = false
  /// The classes that a new catalog describes anew.
  var uncheckedClasses: Set<ExactString> = []

  init(connection: Connection, directory: Directory, limits: QueryLimits) {
    (self.connection, self.directory, self.limits) = (connection, directory, limits)
  }

  /// Does what has to wait until all the changes are made.
  func finish() throws {
    try removeUnheldObjects()
    try checkRedescribedClasses()
  }

  /// Stores objects, and adds them to the end of a label. One that is in it already keeps its place.
  @discardableResult
  package func pin(_ objects: [QueryObject], className: String, label: String?, mode: ObjectStore.WriteMode) throws
    -> [ObjectPointer]
  {
    let (labelId, length) = try extend(label, by: objects.count)
    return try zip(objects, length...).map { object, position in
      let form = try storedForm(of: object, className: className)
      let slot = try write(form, mode: mode)
      try connection.execute(
        "INSERT OR IGNORE INTO pins VALUES (?, ?, ?, ?)", .integer(slot.classId), .integer(slot.row), .integer(labelId),
        .integer(position))
      return form.pointer
    }
  }

  func update(_ object: QueryObject, className: String, mode: ObjectStore.WriteMode) throws {
    let form = try storedForm(of: object, className: className)
    guard object.objectId != nil else {
      throw QueryError(.unstorableObject, "An object needs its objectId to be updated.")
    }
    _ = try requireSlot(of: form.pointer)
    _ = try write(form, mode: mode)
  }

  /// Gives the pointers that the label did not hold.
  @discardableResult
  package func unpin(_ pointers: [ObjectPointer], label: String?) throws -> [ObjectPointer] {
    guard let labelId = try connection.id(ofLabel: label) else { return pointers }
    _ = try extend(label, by: 0)
    return try pointers.uniqued().filter { pointer in
      guard let slot = try slot(of: pointer) else { return true }
      try connection.execute(
        "DELETE FROM pins WHERE class = ? AND object = ? AND label = ?", .integer(slot.classId), .integer(slot.row),
        .integer(labelId))
      guard connection.changes > 0 else { return true }
      try suspect("VALUES (?, ?)", slot.bindings)
      return false
    }
  }

  /// Lets go of all that a label holds. Gives the number of pins that it had.
  @discardableResult
  package func empty(_ label: String?, removingIt: Bool) throws -> Int {
    guard let labelId = try connection.id(ofLabel: label) else { return 0 }
    try suspect("SELECT class, object FROM pins WHERE label = ?", [.integer(labelId)])
    try connection.execute("DELETE FROM pins WHERE label = ?", .integer(labelId))
    let count = Int(connection.changes)
    if removingIt, label != nil { try connection.execute("DELETE FROM labels WHERE id = ?", .integer(labelId)) }
    return count
  }

  /// Adds rows to a Relation, each the id of an owner and the id of a member.
  package func relate(_ links: [(owner: String, member: String)], key: String, className: String) throws {
    guard !links.contains(where: { $0.owner.utf8.contains(0) || $0.member.utf8.contains(0) }) else {
      throw QueryError(.unstorableObject, "An id in the Relation \(key.quoted) holds the character U+0000.")
    }
    let sql = "INSERT OR IGNORE INTO \(try joinTable(key: key, of: className)) VALUES (?, ?)"
    for link in links { try connection.execute(sql, .text(link.owner), .text(link.member)) }
  }

  package func removeMembers(key: String, className: String) throws {
    try connection.execute("DELETE FROM \(directory.joinTable(key: key, of: className))")
  }

  func setMembers(_ members: [String], key: String, of owner: ObjectPointer) throws {
    try connection.execute(
      "DELETE FROM \(try joinTable(key: key, of: owner.className)) WHERE owningId = ?", .text(owner.objectId))
    try relate(members.map { (owner.objectId, $0) }, key: key, className: owner.className)
  }

  func storedForm(of object: QueryObject, className: String) throws -> StoredForm {
    try StoredForm(object, className: className, directory: directory, levels: limits.rowNesting)
  }

  func slot(of pointer: ObjectPointer) throws -> Slot? {
    let classId = directory.id(of: pointer.className)
    return try connection.integer("SELECT id FROM objects_\(classId) WHERE objectId = ?", .text(pointer.objectId)).map {
      Slot(classId: classId, row: $0)
    }
  }

  func requireSlot(of pointer: ObjectPointer) throws -> Slot {
    guard let slot = try slot(of: pointer) else {
      throw QueryError(.notInStore, "The store does not hold \(pointer.phrase).")
    }
    return slot
  }

  func object(at slot: Slot) throws -> QueryObject {
    try connection.rows("SELECT doc FROM objects_\(slot.classId) WHERE id = ?", [.integer(slot.row)]) {
      try $0.object(0, limits: limits)
    }.first ?? QueryObject()
  }

  /// Writes over a stored object, and lets go of the included objects that it no longer points to.
  func overwrite(_ slot: Slot, with object: QueryObject, pointer: ObjectPointer) throws {
    try connection.execute(
      "UPDATE objects_\(slot.classId) SET objectId = ?, doc = ? WHERE id = ?", .text(pointer.objectId),
      try document(object, pointer), .integer(slot.row))
    let linked = try connection.rows(
      "SELECT targetClass, target FROM links WHERE class = ? AND object = ?", slot.bindings
    ) {
      Slot(classId: $0.integer(0), row: $0.integer(1))
    }
    guard !linked.isEmpty else { return }
    for target in Set(linked).subtracting(try QueryValue.object(object).pointers.compactMap(self.slot)) {
      try connection.forEachRow(
        "DELETE FROM links WHERE (class, object, targetClass, target) = (?, ?, ?, ?)", slot.bindings + target.bindings
      ) { _ in }
      try suspect("VALUES (?, ?)", target.bindings)
    }
  }

  /// The included objects go first, so that where one is a copy of its own parent, the parent has the last word.
  private func write(_ form: StoredForm, mode: ObjectStore.WriteMode, isIncluded: Bool = false) throws -> Slot {
    // Nothing tells whether an included copy is whole.
    let targets = try form.included.map { try write($0, mode: .merge, isIncluded: true) }
    let classId = try classId(of: form.pointer.className)
    try connection.execute(
      "INSERT OR IGNORE INTO objects_\(classId) (objectId, doc) VALUES (?, ?)", .text(form.pointer.objectId),
      try document(form.object, form.pointer))
    let isNew = connection.changes > 0
    let slot = isNew ? Slot(classId: classId, row: connection.lastRowId) : try requireSlot(of: form.pointer)
    for target in targets {
      try connection.forEachRow("INSERT OR IGNORE INTO links VALUES (?, ?, ?, ?)", slot.bindings + target.bindings) {
        _ in
      }
    }
    guard !isNew else { return slot }
    var object = form.object
    if mode == .merge {
      // A parent may carry a copy from long ago.
      let stored = try self.object(at: slot)
      // With no date it may be that old too, and must not open what has been closed since.
      if isIncluded, object["updatedAt"] == nil, stored["updatedAt"] != nil, let acl = stored["ACL"] {
        object["ACL"] = acl
      }
      object = isIncluded && object.wasUpdated(before: stored) ? stored : stored.merging(object)
    }
    try overwrite(slot, with: object, pointer: form.pointer)
    return slot
  }

  private func document(_ object: QueryObject, _ pointer: ObjectPointer) throws(QueryError) -> SQLBinding {
    let json = object.json
    guard json.utf8.count <= limits.rowBytes else {
      throw QueryError(
        .rowTooLarge, "The JSON of \(pointer.phrase) is longer than the limit of \(limits.rowBytes) bytes.")
    }
    return .text(json)
  }

  /// Makes the label if it is new, notes the time, and gives the first of `count` more positions.
  private func extend(_ label: String?, by count: Int) throws -> (id: Int64, firstPosition: Int64) {
    if let label {
      try connection.execute("INSERT OR IGNORE INTO labels (name, writtenAt, length) VALUES (?, 0, 0)", .text(label))
    }
    let id = try connection.id(ofLabel: label) ?? 0
    let length = try connection.integer("SELECT length FROM labels WHERE id = ?", .integer(id)) ?? 0
    try connection.execute(
      "UPDATE labels SET writtenAt = ?, length = ? WHERE id = ?", .integer(Timestamp.now.milliseconds),
      .integer(length &+ Int64(count)), .integer(id))
    return (id, length)
  }
}

extension Connection {
  /// Objects that are pinned with no label are held by the one numbered 0.
  func id(ofLabel label: String?) throws -> Int64? {
    guard let label else { return 0 }
    return try integer("SELECT id FROM labels WHERE name = ?", .text(label))
  }
}

extension Statement {
  package func object(_ column: Int32, limits: QueryLimits) throws -> QueryObject {
    let value = try JSONReader.read(data: SourceText(bytes: Array(bytes(column))), limits: limits).value(
      faultsAre: .malformedRow)
    guard let object = value.object else {
      throw QueryError(.storeFailed, "The store holds a row that is not an object.")
    }
    return object
  }
}
