import Wherefore

/// Makes the changes of one transaction: `try pool.write { writer in try writer.delete(pointer) }`.
package final class StoreWriter {
  /// Where an object is: the number of its class and its row there, such as row 7 of `objects_1`.
  struct Slot: Hashable {
    let classId: Int64
    let row: Int64

    var bindings: [SQLBinding] { [.integer(classId), .integer(row)] }
  }

  let connection: Connection
  var directory: Directory
  let limits: QueryLimits
  /// Is told of every change that a query could see. Nil while nobody observes the store.
  let log: ChangeLog?
  /// Whether some object has lost a holder, and is listed in the table `suspects`.
  var hasSuspects = false
  /// The classes whose objects must be checked against the catalog when the transaction ends.
  var uncheckedClasses: Set<ExactString> = []
  /// The JSON of the row that was last looked up. It is kept to save an allocation for each.
  var storedText: [UInt8] = []
  private var tables: [ExactString: ClassTable] = [:]

  init(connection: Connection, directory: Directory, limits: QueryLimits, log: ChangeLog? = nil) throws {
    self.connection = connection
    self.directory = directory
    self.limits = limits
    self.log = log
    // SQLite takes a row that its index has under another value for a sign of damage.
    if directory.hasStaleIndexes { try rebuildIndexes() }
  }

  /// Does what has to wait until all the changes are made.
  func finish() throws {
    try removeUnheldObjects()
    for table in tables.values {
      try table.writeTally()
      if table.hasOtherTypes { try revise() }
      let isMisfit = table.newTypes.contains { key, type in
        !key.isTimestampKey && directory.catalog?.type(of: key, in: table.name).map(type.fits) == false
      }
      if isMisfit { uncheckedClasses.insert(ExactString(table.name)) }
      try completeTerms(of: table)
    }
    try checkAgainstCatalog()
  }

  /// A class's table, which is made if the class is new.
  func table(of className: String) throws -> ClassTable {
    let name = ExactString(className)
    if let table = tables[name] { return table }
    let table = try ClassTable(
      id: try classId(of: className), name: className, indexes: directory.indexes.filter { $0.className == name },
      connection: connection, log: log)
    tables[name] = table
    return table
  }

  func storedForm(of object: QueryObject, className: String) throws -> StoredForm {
    try StoredForm(object, className: className, directory: directory, levels: limits.rowNesting)
  }

  /// Where an object is. Nil if the store has neither the object nor its deletion.
  func slot(of pointer: ObjectPointer) throws -> Slot? {
    let classId = directory.id(of: pointer.className)
    let sql = """
      SELECT id FROM objects_\(classId) WHERE objectId = ?1 \
      UNION ALL SELECT object FROM edits WHERE class = \(classId) AND objectId = ?1
      """
    return try connection.integer(sql, .text(pointer.objectId)).map { Slot(classId: classId, row: $0) }
  }

  /// Whether a query could find the object.
  func isStored(_ pointer: ObjectPointer) throws -> Bool {
    let sql = "SELECT 1 FROM \(directory.table(for: pointer.className)) WHERE objectId = ?"
    return try connection.integer(sql, .text(pointer.objectId)) != nil
  }

  /// Tells other connections to read the directory again. A number that is rolled back is never used twice.
  func revise() throws {
    try connection.execute("UPDATE facts SET revision = random()")
    log?.note(.structure)
  }
}

extension ObjectPointer {
  var notInStore: QueryError { QueryError(.notInStore, "The store does not hold \(phrase).") }
}
