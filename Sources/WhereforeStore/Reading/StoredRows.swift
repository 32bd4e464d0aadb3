import Wherefore

/// The rows of a store, or of one label, for SQL to select from and for the matcher to scan.
///
///     StoredRows(connection: connection, directory: directory, label: "leaders")
struct StoredRows: RowSource {
  /// Stored rows as JSON Lines for the scanner, each in an array of its own: `[{"objectId":"p1"}]`.
  private final class Batch: ByteInput {
    static let capacity = 64 << 10

    let name = "<store>"
    var bytes: ArraySlice<UInt8> = []

    func read(into buffer: UnsafeMutableBufferPointer<UInt8>) -> Int {
      let count = buffer.update(fromContentsOf: bytes.prefix(buffer.count))
      bytes = bytes.dropFirst(count)
      return count
    }
  }

  /// Ends a scan once the caller has enough rows, as for `limit=10`.
  private struct Satisfied: Error {}

  let connection: Connection
  let directory: Directory
  let label: String?
  /// Is told of each scan.
  var reads: ReadLog?
  /// If set, a scan passes over all other objects.
  var onlyIds: [String]?

  var form: RowForm { .indexed }

  /// The join that keeps a query to the label's rows, and the order that those have.
  func range(of className: String, ordersEveryQuery: Bool = false) throws -> SQLTarget.RowRange {
    let row: Fragment = "\(.name(directory.table(for: className))).id"
    guard let label else { return SQLTarget.RowRange(join: "", order: row, ordersEveryQuery: ordersEveryQuery) }
    // No pin has the label -1, so a label that does not exist gives no rows.
    let labelId = Fragment.bound(.integer(try connection.id(ofLabel: label) ?? -1))
    let classId = Fragment.bound(.integer(directory.id(of: className)))
    return SQLTarget.RowRange(
      join: " JOIN pins ON pins.label = \(labelId) AND pins.class = \(classId) AND pins.object = \(row)",
      order: "pins.position", ordersEveryQuery: true)
  }

  func scan(_ className: String, ids: [String]?, with program: Program, take: (Hits) throws -> Bool) throws {
    reads?.note(className: className, ids: ids)
    let batch = Batch()
    var settings = ScanSettings()
    settings.chunkBytes = Batch.capacity
    func flush() throws {
      guard !batch.bytes.isEmpty else { return }
      guard try RowStream.scan(batch, with: program, settings: settings, take: take) else { throw Satisfied() }
      batch.bytes = []
    }
    do {
      try forEachDocument(in: className, ids: ids) { document in
        // In an array, an object with a key called "results" is not mistaken for an export.
        batch.bytes += [UInt8(ascii: "[")] + document + "]\n".utf8
        if batch.bytes.count >= Batch.capacity { try flush() }
      }
      try flush()
    } catch is Satisfied {}
  }

  /// The rows of a Relation are asked for as the class `_Join:<key>:<owning class>`.
  private func forEachDocument(in className: String, ids: [String]?, _ take: (Bytes) throws -> Void) throws {
    if let relation = JoinClass(name: className).flatMap({ directory.relations[$0] }) {
      let sql =
        "SELECT json_object('owningId', owningId, 'relatedId', relatedId) FROM members_\(relation) ORDER BY rowid"
      return try connection.forEachRow(sql, []) { try take($0.bytes(0)) }
    }
    let table = directory.table(for: className)
    guard let ids = ids ?? onlyIds else {
      let range = try range(of: className)
      let sql = BoundSQL("SELECT doc FROM \(.name(table))\(range.join) ORDER BY \(range.order)", dialect: .sqlite)
      return try connection.forEachRow(sql.text, sql.bindings) { try take($0.bytes(0)) }
    }
    let lookUp = try lookUp(in: className)
    for id in ids { try lookUp.find(id) { row, _ in try take(row.bytes(0)) } }
  }

  /// Finds one of these rows after another by its id.
  struct LookUp {
    fileprivate let connection: Connection
    fileprivate let sql: BoundSQL

    /// Hands on the row, whose first column is its JSON, and its place among the rows. Nothing if there is none.
    func find(_ objectId: String, _ take: (Statement, _ position: Int64) throws -> Void) throws {
      try connection.forEachRow(sql.text, sql.bindings.dropLast() + [.text(objectId)]) { try take($0, $0.integer(1)) }
    }
  }

  func lookUp(in className: String) throws -> LookUp {
    let range = try range(of: className)
    let table = Fragment.name(directory.table(for: className))
    let sql: Fragment = "SELECT doc, \(range.order) FROM \(table)\(range.join) WHERE objectId = \(.bound(.text("")))"
    return LookUp(connection: connection, sql: BoundSQL(sql, dialect: .sqlite))
  }
}

// A viewer's roles are found through the index on members, however many users the roles have.
extension StoredRows: RoleGraph {
  func idsOfRoles(named names: Set<ExactString>) throws -> [String] {
    var ids: [String] = []
    try connection.forEachRow("SELECT objectId, doc FROM \(directory.table(for: "_Role"))", []) { row in
      if let name = try Self.name(in: row.bytes(1)), names.contains(ExactString(name)) { ids.append(row.text(0)) }
    }
    return ids
  }

  func name(ofRole id: String) throws -> String? {
    let sql = "SELECT doc FROM \(directory.table(for: "_Role")) WHERE objectId = ?"
    return try connection.rows(sql, [.text(id)]) { try Self.name(in: $0.bytes(0)) }.first ?? nil
  }

  func roles(holding member: String, in join: JoinClass) throws -> [String] {
    guard let relation = directory.relations[join] else { return [] }
    let sql = "SELECT owningId FROM members_\(relation) WHERE relatedId = ?"
    return try connection.rows(sql, [.text(member)]) { $0.text(0) }
  }

  private static func name(in role: Bytes) throws -> String? {
    try Document(role).value(of: Bytes(literal: "\"name\"")).flatMap { try QueryValue(stored: $0).string }
  }
}
