import Wherefore

/// One class's table during a transaction, such as `objects_1` for `Player`.
///
/// Every change to a row goes through here, so that the count of its keys' types and the terms of its indexes stay
/// true, and observers hear of it.
final class ClassTable {
  let id: Int64
  let name: String
  var indexes: [StoreIndex]
  /// Whether any of its objects may have an edit, or be listed as outdated.
  var hasLocalState: Bool
  /// How old each received copy was, by its id. It is kept only while a Relation of this class is imported.
  var ages: [ExactString: CopyAge]?
  /// The types that have appeared under a key in this transaction.
  private(set) var newTypes: [(key: ExactString, type: KeyType)] = []
  /// Whether any type has appeared under a key, or is gone from it.
  private(set) var hasOtherTypes = false

  /// Whether the last object was new. The next one mostly is too, and then need not be looked for first.
  private(set) var expectsNewObjects = false

  private let connection: Connection
  private let log: ChangeLog?
  private var tally = KeyTally()
  private var lastRow: Int64
  private let finding: Statement
  private let inserting: Statement
  private let updating: Statement

  init(id: Int64, name: String, indexes: [StoreIndex], connection: Connection, log: ChangeLog?) throws {
    self.id = id
    self.name = name
    self.indexes = indexes
    self.connection = connection
    self.log = log
    let local =
      "SELECT EXISTS (SELECT 1 FROM edits WHERE class = ?1) OR EXISTS (SELECT 1 FROM outdated WHERE class = ?1)"
    hasLocalState = try connection.integer(local, .integer(id)) == 1
    // An object that was deleted here keeps its number until the server has heard.
    lastRow = max(
      try connection.integer("SELECT max(id) FROM objects_\(id)") ?? 0,
      try connection.integer("SELECT max(object) FROM edits WHERE class = ?", .integer(id)) ?? 0)
    finding = try connection.statement(for: "SELECT id, doc FROM objects_\(id) WHERE objectId = ?")
    inserting = try connection.statement(for: "INSERT INTO objects_\(id) VALUES (?, ?, ?) ON CONFLICT DO NOTHING")
    updating = try connection.statement(for: "UPDATE objects_\(id) SET doc = ? WHERE id = ?")
  }

  func newRow() -> Int64 {
    lastRow += 1
    return lastRow
  }

  /// The row of an object. Its JSON is put into `text`.
  func find(_ objectId: Bytes, text: inout [UInt8]) throws -> Int64? {
    var row: Int64?
    try connection.run(finding, isBound: finding.bind(objectId, at: 1)) { found in
      row = found.integer(0)
      text.removeAll(keepingCapacity: true)
      text.append(contentsOf: found.bytes(1))
    }
    return row
  }

  /// Inserts an object at the row that is named, or at a new one, and gives that row. Nil if its id is taken.
  @discardableResult
  func insert(_ document: Document, objectId: Bytes, at named: Int64? = nil) throws -> Int64? {
    let row = named ?? lastRow + 1
    let isBound = inserting.bind(row, at: 1) && inserting.bind(objectId, at: 2) && inserting.bind(document.text, at: 3)
    try connection.run(inserting, isBound: isBound)
    expectsNewObjects = connection.changes > 0
    guard expectsNewObjects else { return nil }
    lastRow = max(lastRow, row)
    log?.note(objectId: objectId.text, in: name, from: nil, to: document.text)
    try count(document, by: 1)
    for position in indexes.indices { try addTerms(of: document, at: row, toIndexAt: position) }
    return row
  }

  func replace(_ old: Document, with new: Document, objectId: Bytes, at row: Int64) throws {
    try connection.run(updating, isBound: updating.bind(new.text, at: 1) && updating.bind(row, at: 2))
    log?.note(objectId: objectId.text, in: name, from: old.text, to: new.text)
    try count(old, by: -1)
    try count(new, by: 1)
    for (position, index) in indexes.enumerated() where index.hasTerms {
      let nothing = Bytes(start: nil, count: 0)
      guard !(index.value(in: old) ?? nothing).equals(index.value(in: new) ?? nothing) else { continue }
      try connection.execute("DELETE FROM terms WHERE key = ? AND object = ?", .integer(index.id), .integer(row))
      try addTerms(of: new, at: row, toIndexAt: position)
    }
  }

  func remove(row: Int64) throws { try remove(rows: "?1", [.integer(row)]) }

  /// Removes the objects whose row numbers the SQL in `rows` gives.
  func remove(rows: String, _ bindings: [SQLBinding] = []) throws {
    try connection.forEachRow("SELECT doc, objectId FROM objects_\(id) WHERE id IN (\(rows))", bindings) { row in
      log?.note(objectId: row.text(1), in: name, from: row.bytes(0), to: nil)
      try count(Document(row.bytes(0)), by: -1)
    }
    try connection.execute("DELETE FROM objects_\(id) WHERE id IN (\(rows))", bindings)
    for index in indexes {
      try connection.execute("DELETE FROM terms WHERE key = \(index.id) AND object IN (\(rows))", bindings)
    }
  }

  /// Makes an index's terms from all the rows.
  func rebuildTerms(ofIndexAt position: Int) throws {
    let index = indexes[position]
    try connection.execute("DELETE FROM terms WHERE key = ?", .integer(index.id))
    guard index.hasTerms else { return }
    /// Ends the scan when the key first holds an array, since the rows before it then need more terms.
    struct FirstArray: Error {}
    do {
      try connection.forEachRow("SELECT id, doc FROM objects_\(id)", []) { row in
        try addTerms(of: Document(row.bytes(1)), at: row.integer(0), toIndexAt: position)
        if indexes[position].hasArrays != index.hasArrays { throw FirstArray() }
      }
    } catch is FirstArray {
      return try rebuildTerms(ofIndexAt: position)
    }
    if index.hasArrays { try connection.execute("INSERT OR IGNORE INTO array_indexes VALUES (?)", .integer(index.id)) }
  }

  private func addTerms(of document: Document, at row: Int64, toIndexAt position: Int) throws {
    guard indexes[position].hasTerms, let json = indexes[position].value(in: document) else { return }
    guard indexes[position].hasArrays || json[0] == "\"" || json[0].isOpeningBracket else { return }
    for term in indexes[position].terms(under: try QueryValue(stored: json)) {
      try connection.execute(
        "INSERT OR IGNORE INTO terms VALUES (?, ?, ?, ?)", .integer(indexes[position].id), .integer(row),
        .integer(Int64(term.kind.rawValue)), term.value)
    }
  }

  func count(_ document: Document, by change: Int64) throws {
    try document.forEachMember { key, value in
      tally.count(key: key, value: value, by: change)
      if tally.isLarge { try writeTally() }
      return true
    }
  }

  /// Adds the counted changes to the table `types`.
  func writeTally() throws {
    let adding = "INSERT INTO types VALUES (?, ?, ?, ?) ON CONFLICT DO UPDATE SET count = count + ?4 RETURNING count"
    for (key, type, change) in try tally.take() {
      let place: [SQLBinding] = [.integer(id), .text(key.text), .text(type.name.text)]
      let count = try connection.rows(adding, place + [.integer(change)]) { $0.integer(0) }.first
      if count == 0 { try connection.execute("DELETE FROM types WHERE (class, key, type) = (?, ?, ?)", place) }
      if count == change { newTypes.append((key, type)) }
      hasOtherTypes = hasOtherTypes || count == 0 || count == change
    }
  }
}
