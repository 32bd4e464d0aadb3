import Wherefore

// An object stays while a label holds it, directly or through the objects that included it.
extension StoreWriter {
  /// Notes objects that have lost a holder. They are judged once, at the end of the transaction.
  func suspect(_ rows: String, _ bindings: [SQLBinding]) throws {
    if !hasSuspects {
      try connection.execute(
        script:
          "CREATE TEMP TABLE IF NOT EXISTS suspects (class INTEGER, object INTEGER, PRIMARY KEY (class, object)) WITHOUT ROWID"
      )
    }
    hasSuspects = true
    try connection.forEachRow("INSERT OR IGNORE INTO suspects \(rows)", bindings) { _ in }
  }

  /// Counting holders would keep objects that include each other for ever, so this asks what can still be reached.
  /// Only the suspects and what they hold are looked at, however large the store.
  func removeUnheldObjects() throws {
    guard hasSuspects else { return }
    try connection.execute(
      script: """
        WITH RECURSIVE below (class, object) AS (
          SELECT * FROM suspects UNION SELECT targetClass, target FROM below CROSS JOIN links USING (class, object))
        INSERT OR IGNORE INTO suspects SELECT * FROM below;

        WITH RECURSIVE held (class, object) AS (
          SELECT * FROM suspects AS s
          WHERE EXISTS (SELECT 1 FROM pins WHERE class = s.class AND object = s.object)
            OR EXISTS (SELECT 1 FROM links AS l WHERE targetClass = s.class AND target = s.object
              AND NOT EXISTS (SELECT 1 FROM suspects WHERE class = l.class AND object = l.object))
          UNION SELECT targetClass, target FROM held CROSS JOIN links USING (class, object))
        DELETE FROM suspects WHERE (class, object) IN (SELECT * FROM held);

        DELETE FROM links WHERE (class, object) IN (SELECT * FROM suspects);
        """)
    for classId in try connection.rows("SELECT DISTINCT class FROM suspects", [], { $0.integer(0) }) {
      let unheld = "FROM objects_\(classId) WHERE id IN (SELECT object FROM suspects WHERE class = \(classId))"
      for (name, id) in directory.relations where directory.classes[name.owner] == classId {
        try connection.execute("DELETE FROM members_\(id) WHERE owningId IN (SELECT objectId \(unheld))")
      }
      try connection.execute("DELETE \(unheld)")
    }
    try connection.execute("DELETE FROM suspects")
  }

  /// Gives an object the id that the server chose, in its own row and wherever it is pointed to.
  func replaceId(of local: ObjectPointer, with objectId: String) throws {
    let (slot, real) = (try requireSlot(of: local), ObjectPointer(className: local.className, objectId: objectId))
    guard local.objectId.hasPrefix(StoredForm.localPrefix), real != local else {
      throw QueryError(
        .unstorableObject, "Only a local id can be replaced, and \(local.phrase) has none or would keep it.")
    }
    var object = try object(at: slot)
    object["objectId"] = .string(objectId)
    object = try storedForm(of: object, className: real.className).object
    // The saved object may have come back from the server already; then the two become one.
    if let twin = try self.slot(of: real) {
      object = object.merging(try self.object(at: twin))
      try moveHolders(of: twin, to: slot)
    }
    let mention = QueryValue.string(local.objectId).json
    try connection.execute(
      "UPDATE objects_\(slot.classId) SET objectId = ?, doc = ? WHERE id = ?", .text(objectId), .text(object.json),
      .integer(slot.row))
    for classId in directory.classes.values {
      for row in try connection.rows(
        "SELECT id FROM objects_\(classId) WHERE instr(doc, ?)", [.text(mention)], { $0.integer(0) })
      {
        let changed = try self.object(at: Slot(classId: classId, row: row)).replacing(local, with: real)
        try connection.execute("UPDATE objects_\(classId) SET doc = ? WHERE id = ?", .text(changed.json), .integer(row))
      }
    }
    try overwrite(slot, with: try self.object(at: slot), pointer: real)
    for (name, id) in directory.relations {
      // Without a catalog, a Relation's members may be of any class.
      let memberClass = directory.fields(of: name.owner.text)[name.key]?.targetClass ?? local.className
      for (column, className) in [("owningId", name.owner), ("relatedId", ExactString(memberClass))]
      where className == ExactString(local.className) {
        try connection.execute(
          "UPDATE OR REPLACE members_\(id) SET \(column) = ? WHERE \(column) = ?", .text(objectId),
          .text(local.objectId))
      }
    }
  }

  private func moveHolders(of twin: Slot, to slot: Slot) throws {
    let changes = [
      "UPDATE OR REPLACE pins SET object = ?3 WHERE class = ?1 AND object = ?2",
      "UPDATE OR REPLACE links SET object = ?3 WHERE class = ?1 AND object = ?2",
      "UPDATE OR REPLACE links SET target = ?3 WHERE targetClass = ?1 AND target = ?2",
    ]
    for sql in changes { try connection.execute(sql, .integer(twin.classId), .integer(twin.row), .integer(slot.row)) }
    try connection.execute("DELETE FROM objects_\(twin.classId) WHERE id = ?", .integer(twin.row))
  }
}
