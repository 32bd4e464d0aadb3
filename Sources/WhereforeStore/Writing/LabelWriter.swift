import Wherefore

/// Stores objects and adds them to a label, after its own or in their place. One that comes twice keeps its first
/// place.
///
///     try writer.writing(to: "leaders") { pins in try pins.pin(object, className: "Player", as: .unknown) }
package final class LabelWriter {
  /// From this many objects on, SQLite gets a larger cache until the label is written.
  private static let largeCount = 5000

  private let writer: StoreWriter
  private let label: String?
  private let id: Int64
  private let pinning: String
  /// Rows that follow each other, as those of an import do, are pinned by one statement.
  private var run: (first: StoreWriter.Slot, count: Int64)?
  private var position: Int64
  /// The objects that are to stay, if the label's earlier ones are to go. Pins that do not move are not written again.
  private var kept: SlotSet?
  private var respeller = RowRespeller()
  private var lastTable: ClassTable?
  private var count = 0

  /// Makes the label if it is new.
  fileprivate init(_ label: String?, replacing: Bool, writer: StoreWriter) throws {
    let connection = writer.connection
    if let label {
      try connection.execute("INSERT OR IGNORE INTO labels (name, writtenAt, length) VALUES (?, 0, 0)", .text(label))
    }
    self.writer = writer
    self.label = label
    id = try connection.id(ofLabel: label) ?? 0
    let hasPins = try connection.integer("SELECT 1 FROM pins WHERE label = ? LIMIT 1", .integer(id)) != nil
    let length = try connection.integer("SELECT length FROM labels WHERE id = ?", .integer(id)) ?? 0
    position = replacing ? 0 : length
    kept = replacing && hasPins ? SlotSet() : nil
    let conflict =
      kept == nil ? "NOTHING" : "UPDATE SET position = excluded.position WHERE position <> excluded.position"
    pinning = """
      WITH RECURSIVE run (step) AS (SELECT 0 UNION ALL SELECT step + 1 FROM run LIMIT ?5) \
      INSERT OR FAIL INTO pins SELECT ?1, ?2 + step, ?3, ?4 + step FROM run WHERE 1 ON CONFLICT DO \(conflict)
      """
  }

  deinit { if count >= Self.largeCount { writer.connection.setCacheSize(kibibytes: 2000) } }

  @discardableResult
  package func pin(_ object: QueryObject, className: String, as extent: CopyExtent) throws -> ObjectPointer {
    let form = try writer.storedForm(of: object, className: className)
    try add(try writer.receive(form, as: extent))
    return form.pointer
  }

  /// Pins a row of valid JSON. One that is not in stored form is decoded, and given to `prepare` first.
  package func pin(row: Bytes, className: String, as extent: CopyExtent, prepare: (inout QueryObject) throws -> Void)
    throws
  {
    try respeller.respell(row)
    try respeller.text.withUnsafeBufferPointer { text in
      let document = Document(text)
      guard respeller.isStoredForm, let id = document.string(of: "\"objectId\"") else {
        var object = try QueryObject(stored: text)
        try prepare(&object)
        try pin(object, className: className, as: extent)
        return
      }
      let copy = StoreWriter.Copy(document: document, objectId: id, extent: extent)
      let table: ClassTable
      if let lastTable, ExactString(lastTable.name) == ExactString(className) {
        table = lastTable
      } else {
        table = try writer.table(of: className)
        lastTable = table
      }
      try add(try writer.receive(copy, in: table))
    }
  }

  func add(_ slot: StoreWriter.Slot?) throws {
    guard let slot, kept?.insert(slot) != false else { return }
    try noteChange(ofPin: slot)
    if let run, run.first.classId != slot.classId || run.first.row + run.count != slot.row { try pinRun() }
    run = (run?.first ?? slot, (run?.count ?? 0) + 1)
    count += 1
    // Ids come in no order, so a large import would otherwise read and write each page of their index many times.
    if count == Self.largeCount { writer.connection.setCacheSize(kibibytes: 48 << 10) }
  }

  private func pinRun() throws {
    guard let (first, count) = run.take() else { return }
    try writer.connection.execute(pinning, first.bindings + [.integer(id), .integer(position), .integer(count)])
    position += count
  }

  fileprivate func finish() throws {
    try pinRun()
    try writer.connection.execute(
      "UPDATE labels SET writtenAt = ?, length = ? WHERE id = ?", .integer(Timestamp.now.milliseconds),
      .integer(position), .integer(id))
    guard let kept else { return }
    var unwanted: [StoreWriter.Slot] = []
    try writer.connection.forEachRow("SELECT class, object FROM pins WHERE label = ?", [.integer(id)]) { pin in
      let slot = StoreWriter.Slot(classId: pin.integer(0), row: pin.integer(1))
      if !kept.contains(slot) { unwanted.append(slot) }
    }
    for slot in unwanted { _ = try remove(slot) }
  }

  /// False if the label did not hold the object.
  fileprivate func remove(_ slot: StoreWriter.Slot) throws -> Bool {
    try writer.connection.execute(
      "DELETE FROM pins WHERE (class, object, label) = (?, ?, ?)", slot.bindings + [.integer(id)])
    guard writer.connection.changes > 0 else { return false }
    try noteChange(ofPin: slot)
    try writer.suspect("VALUES (?, ?)", slot.bindings)
    return true
  }

  /// Tells the label's observers that an object may have joined it, left it or moved in it.
  private func noteChange(ofPin slot: StoreWriter.Slot) throws {
    guard let log = writer.log, let label else { return }
    let topic = Topic.label(ExactString(label))
    try log.note(topic) {
      let sql = "SELECT name, objectId FROM classes, objects_\(slot.classId) AS o WHERE (classes.id, o.id) = (?, ?)"
      let found = try writer.connection.rows(sql, slot.bindings) {
        ObjectPointer(className: $0.text(0), objectId: $0.text(1))
      }
      return found.first.map { Change(topic: topic, pointer: $0) }
    }
  }
}

/// A set of slots with a bit for each row, since a label's rows mostly lie close together: rows 0 to 63 share a word.
private struct SlotSet {
  private var words: [StoreWriter.Slot: UInt64] = [:]

  func contains(_ slot: StoreWriter.Slot) -> Bool { words[Self.word(of: slot), default: 0] & Self.bit(of: slot) != 0 }

  /// False if it was there already.
  mutating func insert(_ slot: StoreWriter.Slot) -> Bool {
    guard !contains(slot) else { return false }
    words[Self.word(of: slot), default: 0] |= Self.bit(of: slot)
    return true
  }

  private static func word(of slot: StoreWriter.Slot) -> StoreWriter.Slot {
    .init(classId: slot.classId, row: slot.row >> 6)
  }
  private static func bit(of slot: StoreWriter.Slot) -> UInt64 { 1 << (slot.row & 63) }
}

extension StoreWriter {
  package func writing<Value>(to label: String?, replacing: Bool = false, _ body: (LabelWriter) throws -> Value) throws
    -> Value
  {
    let pins = try LabelWriter(label, replacing: replacing, writer: self)
    let value = try body(pins)
    try pins.finish()
    return value
  }

  @discardableResult
  package func pin(
    _ objects: [QueryObject], className: String, label: String?, replacing: Bool = false, as extent: CopyExtent
  ) throws -> [ObjectPointer] {
    let errorKeys = ["code", "error", "message"]
    if replacing, let only = objects.only, !only.isEmpty, only.allSatisfy({ errorKeys.contains($0.key) }) {
      throw QueryError(.malformedRow, "\(only.json.quoted) is a server's error and no object, so it replaces nothing.")
    }
    return try writing(to: label, replacing: replacing) { pins in
      try objects.map { try pins.pin($0, className: className, as: extent) }
    }
  }

  /// Takes objects out of a label, and gives the pointers that it did not hold.
  @discardableResult
  package func unpin(_ pointers: [ObjectPointer], label: String?) throws -> [ObjectPointer] {
    guard try connection.id(ofLabel: label) != nil else { return pointers }
    return try writing(to: label) { pins in
      try pointers.uniqued().filter { pointer in
        guard let slot = try slot(of: try realPointer(for: pointer)) else { return true }
        return try !pins.remove(slot)
      }
    }
  }

  /// Removes a label, or with nil empties the one that has no name. Gives the number of pins that it had.
  @discardableResult
  package func remove(label: String?) throws -> Int {
    guard let labelId = try connection.id(ofLabel: label) else { return 0 }
    try suspect("SELECT class, object FROM pins WHERE label = ?", [.integer(labelId)])
    try connection.execute("DELETE FROM pins WHERE label = ?", .integer(labelId))
    let count = connection.changes
    if let label {
      try connection.execute("DELETE FROM labels WHERE id = ?", .integer(labelId))
      log?.note(.label(ExactString(label)))
    }
    return count
  }
}

extension Connection {
  /// A label's number, or nil if there is no such label. Objects that are pinned with no label are held by number 0.
  func id(ofLabel label: String?) throws -> Int64? {
    guard let label else { return 0 }
    return try integer("SELECT id FROM labels WHERE name = ?", .text(label))
  }
}
