import Wherefore

// An object stays while a label or an edit holds it, directly or through the objects that included it.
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
    try connection.execute("INSERT OR IGNORE INTO suspects \(rows)", bindings)
  }

  /// Removes the objects that no label or edit reaches any more.
  ///
  /// Counting holders would keep objects that include each other for ever, so this follows links instead. Only the
  /// suspects and what they hold are looked at, however large the store.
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
            OR EXISTS (SELECT 1 FROM edits WHERE class = s.class AND object = s.object)
            OR EXISTS (SELECT 1 FROM links AS l WHERE targetClass = s.class AND target = s.object
              AND NOT EXISTS (SELECT 1 FROM suspects WHERE class = l.class AND object = l.object))
          UNION SELECT targetClass, target FROM held CROSS JOIN links USING (class, object))
        DELETE FROM suspects WHERE (class, object) IN (SELECT * FROM held);

        DELETE FROM links WHERE (class, object) IN (SELECT * FROM suspects);
        """)
    let sql = "SELECT name FROM classes WHERE id IN (SELECT class FROM suspects)"
    for className in try connection.rows(sql, [], { $0.text(0) }) {
      let table = try table(of: className)
      let unheld = "SELECT object FROM suspects WHERE class = \(table.id)"
      let ids = "SELECT objectId FROM objects_\(table.id) WHERE id IN (\(unheld))"
      for relation in directory.relations(of: className).values {
        try changeMembers(of: relation, by: "DELETE FROM members_\(relation) WHERE owningId IN (\(ids))")
      }
      try connection.execute("DELETE FROM outdated WHERE class = \(table.id) AND objectId IN (\(ids))")
      try table.remove(rows: unheld)
    }
    try connection.execute("DELETE FROM suspects")
  }

  /// Lets an object hold those that it included. Tells whether it did not hold them all already.
  func link(_ slot: Slot, to targets: [Slot]) throws -> Bool {
    var isChanged = false
    for target in targets {
      try connection.execute("INSERT OR IGNORE INTO links VALUES (?, ?, ?, ?)", slot.bindings + target.bindings)
      isChanged = isChanged || connection.changes > 0
    }
    return isChanged
  }

  /// Lets go of the included objects that an object no longer points to.
  func unlink(_ slot: Slot, keeping pointers: @autoclosure () throws -> [ObjectPointer]) throws {
    let sql = "SELECT targetClass, target FROM links WHERE class = ? AND object = ?"
    let linked = try connection.rows(sql, slot.bindings) { Slot(classId: $0.integer(0), row: $0.integer(1)) }
    guard !linked.isEmpty else { return }
    for target in Set(linked).subtracting(try pointers().compactMap(self.slot)) {
      try connection.execute(
        "DELETE FROM links WHERE (class, object, targetClass, target) = (?, ?, ?, ?)", slot.bindings + target.bindings)
      try suspect("VALUES (?, ?)", target.bindings)
    }
  }

  /// Removes an object, whatever holds it.
  func erase(_ object: StoredObject) throws {
    let slot = try slot(for: object)
    try unlink(slot, keeping: [])
    for rows in ["pins WHERE (class, object)", "edits WHERE (class, object)", "links WHERE (targetClass, target)"] {
      try connection.execute("DELETE FROM \(rows) = (?, ?)", slot.bindings)
    }
    for relation in directory.relations(of: object.pointer.className).values {
      try removeMembers(of: object.pointer.objectId, in: relation)
    }
    try table(of: object.pointer.className).remove(row: slot.row)
  }
}
