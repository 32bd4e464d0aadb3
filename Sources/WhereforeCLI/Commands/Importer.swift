import WhereforeStore

/// Reads the files of `store import` into one transaction: objects from `Player.jsonl`, and the rows of a Relation
/// from the file of its join class, `_Join:members:Team`.
final class Importer {
  /// A file of one class's objects, such as `export/Player.jsonl`, or of one Relation's rows.
  struct File {
    let className: String
    let path: String
    /// Whether it was found in a directory. Every Relation that its objects have then has a file there too.
    var isInDirectory = false
    /// A copy of all that a pipe gave. It is made before the store is locked, since the pipe's writer may be slow.
    var spool: SpooledInput?

    /// The Relation whose rows the file holds. Nil for a file of objects.
    var join: JoinClass? { JoinClass(name: className) }
    var name: String { path == "-" ? "<stdin>" : path }
  }

  let progress = ProgressLine()
  private let console: Console
  private let label: String?
  private let extent: CopyExtent
  private let overwrites: Bool
  private let replaces: Bool
  private var settings: ScanSettings
  /// The number of rows read so far, from all files.
  private var rowCount = 0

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
    settings = try invocation.scanSettings(reportingTo: console)
    // Storing takes far longer than scanning, and stays on the transaction's thread.
    settings.threads = 1
  }

  /// The file at a path, or the data files in it if it is a directory.
  static func files(at path: String, className: String?) throws -> [File] {
    let isDirectory = try path != "-" && Process.entries(of: path) != nil
    if isDirectory {
      guard className == nil else { throw UsageError("--class goes with files; in a directory each names its own.") }
      let found = try DataDirectory(path).files
      guard !found.isEmpty else {
        throw QueryError(.unreadableFile, "The directory has no .jsonl or .json file.", inFile: path)
      }
      return found.map { File(className: $0.className, path: $0.path, isInDirectory: true) }
    }
    guard let className = className ?? DataDirectory.className(ofFile: path) else {
      throw UsageError("\(path.quoted) is not named <Class>.jsonl or <Class>.json, so --class is needed.")
    }
    return [File(className: className, path: path)]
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
    try forEachBatch(in: file) { hits in
      try hits.lines.forEach { row in
        rowNumber += 1
        do {
          try pins.pin(row: row, className: file.className, as: extent) { object in
            if let reason = object.serverError {
              throw QueryError(.malformedRow, "This is not an object, but Parse Server's error \(reason.quoted).")
            }
            guard rowNumber == 1, object.objectId == nil else { return }
            isFirstWithoutId = true
            console.report(object.doubts(inFile: file.name))
          }
        } catch let error as QueryError {
          try refuse(error, ofRow: rowNumber, in: file)
        }
      }
    }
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
    guard found.cause == .malformedRow, found.offset != nil, let skip = settings.skipInvalid else { throw placed }
    skip(placed)
  }

  /// Scans a file and passes on its rows. An input with nothing in it, not even `[]`, may not replace anything.
  private func forEachBatch(in file: File, _ take: (Hits) throws -> Void) throws {
    var settings = settings
    var isContainer = false
    settings.didCloseContainer = { isContainer = true }
    let options = CompileOptions()
    let everyRow = try options.resolve(ObjectQuery(""))
    let program = try options.executor(on: nil).orderingProgram(for: everyRow)
    let input: any ByteInput = if let spool = file.spool { spool } else { try InputFile(file.path) }
    let countBefore = rowCount
    try RowStream.scan(input, with: program, settings: settings) { hits in
      try take(hits)
      rowCount += hits.count
      progress.show("Importing \(file.className.quoted): \(rowCount) rows so far")
      return true
    }
    // A download that failed gives no rows either.
    let removesRows = replaces || (overwrites && file.join != nil)
    guard rowCount == countBefore, !isContainer, removesRows else { return }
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
  /// A warning if this row, which has no `objectId`, looks like MongoDB's export and not like Parse's REST JSON.
  fileprivate func doubts(inFile path: String) -> [QueryDiagnostic] {
    guard self["_id"] != nil else { return [] }
    var doubt = QueryDiagnostic(.notRESTJSON, "A row has an _id and no objectId, so it gets a local id and no ACL.")
    doubt.file = path
    return [doubt]
  }
}
