import WhereforeStore

/// Reads the files of `store import` into one transaction: objects from `Player.jsonl`, and the rows of a Relation
/// from the file of its join class, `_Join:members:Team`.
final class Importer {
  typealias File = ImportInput.File

  private let console: Console
  private let label: String?
  private let extent: CopyExtent
  private let overwrites: Bool
  private let replaces: Bool
  let reading: FileReading
  /// The classes as the files describe them, or else as the store does.
  var catalog: SchemaCatalog?

  init(_ invocation: Invocation, _ console: Console) throws {
    self.console = console
    label = invocation[.label]
    overwrites = invocation.has(.overwrite)
    replaces = invocation.has(.replace)
    if invocation.has(.importedKeys) || invocation.has(.importedExcludeKeys) {
      guard !overwrites else {
        throw UsageError("--overwrite is for whole objects, and not with --keys or --exclude-keys.")
      }
      extent = try CopyExtent(of: try invocation.shape(ObjectQuery("")))
    } else {
      extent = overwrites ? .whole : .unknown
    }
    reading = try FileReading(invocation, console)
    reading.unguessable = [.point, .polygon]
  }

  /// Warns of each class that the store's schema leaves out: its name may be mistyped, or its pointers no longer known.
  func check(classes: [String], against catalog: SchemaCatalog?) {
    guard let catalog else { return }
    for name in classes.uniqued() where JoinClass(name: name) == nil && catalog.fields(of: name) == nil {
      console.report([.noClass(name, in: "schema", among: catalog.classNames)])
    }
  }

  /// Stores all the files. Objects go first, since their dates tell whether the rows of their Relations are current.
  func read(_ files: [File], into writer: StoreWriter) throws {
    let relations = try relations(in: files, writer: writer)
    try writer.writing(to: label, replacing: replaces) { pins in
      for file in files where file.join == nil { try pin(file, with: pins) }
    }
    for (join, relation) in relations {
      try relation.begin()
      for file in files where file.join == join {
        try forEachBatch(in: file) { hits in
          let rows = try hits.objects(limits: QueryLimits())
          try relation.add(try rows.map { try Self.link($0, in: file) })
        }
      }
    }
  }

  /// The Relations to import. With `--replace`, a Relation that has no file in the directory is emptied.
  private func relations(in files: [File], writer: StoreWriter) throws -> [(JoinClass, RelationImport)] {
    let given = files.compactMap(\.join).uniqued()
    let omitted = files.filter { replaces && $0.isInDirectory }.flatMap { writer.relations(of: $0.className) }
    return try (given + omitted).uniqued().map { join in
      var scope: RelationImport.Scope = replaces ? .importedOwners : .laterOwners
      if overwrites, given.contains(join) { scope = .everyOwner }
      return (join, try RelationImport(join, replacing: scope, writer: writer))
    }
  }

  private func pin(_ file: File, with pins: LabelWriter) throws {
    var rowNumber = 0
    var isFirstWithoutId = false
    let dateKeys = catalog?.fields(of: file.className)?.filter { $0.value == .date }.map(\.key.text) ?? []
    func pin(_ row: Bytes) throws {
      rowNumber += 1
      do {
        try pins.pin(row: row, className: file.className, as: extent) { object in
          if let reason = object.serverError {
            throw QueryError(.malformedRow, "This is not an object, but Parse Server's error \(reason.quoted).")
          }
          guard object.objectId == nil else { return }
          try object.adoptPlainRow(withDatesUnder: dateKeys)
          guard rowNumber == 1, object.objectId == nil else { return }
          isFirstWithoutId = true
          console.report(object.doubts(in: file))
        }
      } catch let error as QueryError {
        try refuse(error, ofRow: rowNumber, in: file)
      }
    }
    try forEachBatch(in: file) { try $0.lines.forEach(pin) }
    guard replaces, rowNumber == 1, isFirstWithoutId else { return }
    let message = "The input is one object with no objectId, such as a server's error, so it replaces nothing."
    throw QueryError(.malformedRow, message, inFile: file.name)
  }

  /// Throws the store's error with the file and the row added, or only reports it if `--skip-invalid` covers it.
  private func refuse(_ error: QueryError, ofRow row: Int, in file: File) throws {
    guard let found = error.diagnostics.only, [.unstorableObject, .malformedRow].contains(found.cause) else {
      throw error
    }
    let placed = QueryError(found.cause, "\(found.message) It is in row \(row).", inFile: file.name)
    guard found.cause == .malformedRow, found.offset != nil, reading.skipsInvalidRows else { throw placed }
    reading.skip(placed)
  }

  /// Scans a file and passes on its rows. An input with nothing in it, not even `[]`, may not replace anything.
  private func forEachBatch(in file: File, _ take: (Hits) throws -> Void) throws {
    var settings = reading.settings(for: file.data, of: file.className, catalog: catalog)
    var isContainer = false
    var hasRows = false
    let skippedBefore = reading.skippedCount
    settings.respellsRows = true
    settings.dropsNulls = true
    settings.didCloseContainer = { isContainer = true }
    let input: any ByteInput = if let spool = file.spool { spool } else { try file.data.open() }
    // Storing takes far longer than scanning, so the scan stays on the transaction's thread.
    try RowStream.scan(input, with: .everyRow(), settings: settings) { hits in
      try take(hits)
      hasRows = true
      return true
    }
    // A download that failed gives no rows either.
    let removesRows = replaces || (overwrites && file.join != nil)
    let isEmptyOnPurpose = isContainer && reading.skippedCount == skippedBefore
    guard !hasRows, !isEmptyOnPurpose, removesRows else { return }
    let message = "The input holds no objects, so it replaces nothing. To give none on purpose, write []."
    throw QueryError(.malformedRow, message, inFile: file.name)
  }

  private static func link(_ row: QueryValue, in file: File) throws -> (owner: String, member: String) {
    guard let owner = row.object?["owningId"]?.string, let member = row.object?["relatedId"]?.string else {
      let message = "Each row of a Relation needs an owningId and a relatedId, both strings."
      throw QueryError(.malformedRow, message, inFile: file.name)
    }
    return (owner, member)
  }
}

extension QueryObject {
  /// Makes an object of a row with no `objectId`. Its `_id` serves as that, and ISO text under these keys is a date.
  fileprivate mutating func adoptPlainRow(withDatesUnder dateKeys: [String]) throws(QueryError) {
    if let id = self["_id"], id.string?.isEmpty == false { self["objectId"] = id }
    for key in dateKeys {
      guard let text = self[key]?.string, let date = Timestamp(iso8601: text) else { continue }
      guard !text.withBytes(ISO8601.isFinerThanMilliseconds) else {
        throw QueryError(.unstorableObject, "The date under \(key.quoted) is finer than a millisecond; round it.")
      }
      self[key] = .date(date)
    }
  }

  /// A warning if this first row, which has no id, is hardly meant to be stored as it is.
  fileprivate func doubts(in file: Importer.File) -> [QueryDiagnostic] {
    if self["_id"] != nil {
      return [QueryDiagnostic(.notRESTJSON, "A row's _id is not text, so the row gets a local id.", inFile: file.name)]
    }
    guard file.isInDirectory else { return [] }
    var message = "This file is stored as the class \(file.className.quoted), though its first row has no objectId."
    message +=
      self["className"] != nil && self["fields"] != nil
      ? " If it is the schema, name it with --schema." : " If it is no data, move it."
    return [QueryDiagnostic(.strayFile, message, inFile: file.name)]
  }
}
