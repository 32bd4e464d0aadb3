import WhereforeStore

/// Reads files into one transaction.
final class Importer {
  /// A file of one class's objects, or of one Relation's rows.
  struct File {
    let className: String
    let path: String
    /// Whether it was found in a directory, whose other files then show all the Relations that its objects have.
    var isInDirectory = false
    /// All that a pipe gave. It is read before the store is locked, since its writer may take any time.
    var spool: SpooledInput?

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
  private var total = 0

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

  static func files(at path: String, className: String?) throws -> [File] {
    guard try path == "-" || Process.entries(of: path) == nil else {
      guard className == nil else { throw UsageError("--class goes with files; in a directory each names its own.") }
      let files = try DataDirectory(path).files.map {
        File(className: $0.className, path: $0.path, isInDirectory: true)
      }
      guard files.isEmpty else { return files }
      throw QueryError(.unreadableFile, "The directory has no .jsonl or .json file.", inFile: path)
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
      let hint = Spelling.hint(for: name, among: catalog.classNames)
      console.report([QueryDiagnostic(.unknownClass, "The schema has no class \(name.quoted).\(hint)")])
    }
  }

  /// The objects go first, since their dates tell whether the rows of their Relations are current.
  func read(_ files: [File], into writer: StoreWriter) throws {
    let relations = try relations(in: files, writer: writer)
    try writer.writing(to: label, replacing: replaces) { pins in
      for file in files where file.join == nil { try pin(file, with: pins) }
    }
    for (join, relation) in relations {
      try relation.begin()
      for file in files where file.join == join {
        try forEachBatch(in: file) { hits in
          try relation.add(try hits.objects(limits: QueryLimits()).map { try Self.link($0, in: file) })
        }
      }
    }
  }

  /// A directory that replaces a label is all there is, so a Relation that has no file in it has no members.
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
    var rows = 0
    var isFirstWithoutId = false
    try forEachBatch(in: file) { hits in
      try hits.lines.forEach { row in
        rows += 1
        do {
          try pins.pin(row: row, className: file.className, as: extent) { object in
            if let reason = object.serverError {
              throw QueryError(.malformedRow, "This is not an object, but Parse Server's error \(reason.quoted).")
            }
            guard rows == 1, object.objectId == nil else { return }
            isFirstWithoutId = true
            console.report(object.doubts(inFile: file.name))
          }
        } catch let error as QueryError {
          try refuse(error, ofRow: rows, in: file)
        }
      }
    }
    guard replaces, rows == 1, isFirstWithoutId else { return }
    let message = "The input is one object with no objectId, such as a server's error, so it replaces nothing."
    throw QueryError(.malformedRow, message, inFile: file.name)
  }

  /// The store's message names the object or the value, and only we know its place.
  private func refuse(_ error: QueryError, ofRow row: Int, in file: File) throws {
    guard let found = error.diagnostics.only, [.unstorableObject, .malformedRow].contains(found.cause) else {
      throw error
    }
    let placed = QueryError(found.cause, "\(found.message) It is in row \(row).", inFile: file.name)
    guard found.cause == .malformedRow, found.offset != nil, let skip = settings.skipInvalid else { throw placed }
    skip(placed)
  }

  private func forEachBatch(in file: File, _ take: (Hits) throws -> Void) throws {
    var settings = settings
    var isContainer = false
    settings.didCloseContainer = { isContainer = true }
    let options = CompileOptions()
    let program = try options.executor(on: nil).orderingProgram(for: try options.resolve(ObjectQuery("")))
    let before = total
    try RowStream.scan(try file.spool ?? InputFile(file.path) as any ByteInput, with: program, settings: settings) {
      hits in
      try take(hits)
      total += hits.count
      progress.show("Importing \(file.className.quoted): \(total) rows so far")
      return true
    }
    // A download that failed gives no rows either.
    let removesRows = replaces || overwrites && file.join != nil
    guard total == before, !isContainer, removesRows else { return }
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
  fileprivate func doubts(inFile path: String) -> [QueryDiagnostic] {
    guard self["_id"] != nil else { return [] }
    var doubt = QueryDiagnostic(.notRESTJSON, "A row has an _id and no objectId, so it gets a local id and no ACL.")
    doubt.file = path
    return [doubt]
  }
}
