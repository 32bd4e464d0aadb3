import WhereforeStore

extension Option {
  static let replace = Option("replace", "Make these objects all that the label holds.")
  static let overwrite = Option(
    "overwrite", "Write over stored objects, and over the whole of each Relation that is given.")
}

extension Command {
  static let storeImport = Command(
    name: "store import", operands: "DATABASE PATH... [OPTION...]",
    summary: "Pin the objects in JSON files or directories, all of them or none.",
    options: [.schema, .className, .label, .replace, .overwrite, .skipInvalid],
    examples: [
      "wherefore store import app.sqlite export --schema schema.json",
      "wherefore store import app.sqlite - --class Player --label leaders --replace < results.json",
    ]
  ) { invocation, console in
    let (path, paths) = try invocation.database()
    guard !paths.isEmpty else { throw UsageError("store import needs a file or a directory to read.") }
    var files: [(className: String, path: String)] = []
    guard invocation.has(.label) || !invocation.has(.replace) else { throw UsageError("--replace needs a --label.") }
    for path in paths { files += try Importer.files(at: path, className: invocation[.className]) }
    files.removeAll { $0.path == invocation[.schema] }
    let catalog = try invocation.compileOptions(reportingTo: console).catalog
    let importer = try Importer(invocation, console)
    defer { importer.progress.erase() }
    try ObjectStore(path: path).pool.write { writer in
      if let catalog { try writer.setCatalog(catalog) }
      if invocation.has(.replace) { try writer.empty(importer.label, removingIt: false) }
      try importer.read(files, into: writer)
      // With --strict a skipped row is an error, and so nothing may be kept.
      if console.hasErrors { throw QueryError(.malformedRow, "Nothing was imported.") }
    }
  }
}

/// Reads files into one transaction.
private struct Importer {
  let label: String?
  let progress: ProgressLine
  private let overwrites: Bool
  private let settings: ScanSettings

  init(_ invocation: Invocation, _ console: Console) throws(UsageError) {
    (label, overwrites, progress) = (invocation[.label], invocation.has(.overwrite), ProgressLine())
    var settings = try invocation.scanSettings(reportingTo: console)
    // Storing takes far longer than scanning, and stays on the transaction's thread.
    settings.threads = 1
    self.settings = settings
  }

  static func files(at path: String, className: String?) throws -> [(className: String, path: String)] {
    guard try path == "-" || Process.entries(of: path) == nil else {
      guard className == nil else { throw UsageError("--class goes with files; in a directory each names its own.") }
      let files = try DataDirectory(path).files
      guard files.isEmpty else { return files }
      throw QueryError(.unreadableFile, "The directory has no .jsonl or .json file.", inFile: path)
    }
    guard let className = className ?? path.parts(separatedBy: "/").last.flatMap(DataDirectory.className(ofFile:))
    else {
      throw UsageError("\(path.quoted) is not named <Class>.jsonl or <Class>.json, so --class is needed.")
    }
    return [(className, path)]
  }

  func read(_ files: [(className: String, path: String)], into writer: StoreWriter) throws {
    for (key, owner) in files.compactMap({ Self.relation(named: $0.className) }) where overwrites {
      try writer.removeMembers(key: key, className: owner)
    }
    try writer.pin([], className: "", label: label, mode: .merge)
    var total = 0
    for (className, path) in files {
      try forEachBatch(in: path) { objects in
        if let (key, owner) = Self.relation(named: className) {
          try writer.relate(try objects.map(Self.link), key: key, className: owner)
        } else {
          try writer.pin(objects, className: className, label: label, mode: overwrites ? .replace : .merge)
        }
        total += objects.count
        progress.show("Importing \(className.quoted): \(total) rows so far")
      }
    }
  }

  private func forEachBatch(in path: String, _ take: ([QueryObject]) throws -> Void) throws {
    let options = CompileOptions()
    let everything = try options.resolve(ObjectQuery(""))
    let rows = JSONFiles(settings: settings) { _ in [path] }
    try options.executor(on: nil).forEachBatch(of: everything, in: rows) { batch in
      do {
        try take(try batch.map(Self.object))
      } catch let error as QueryError {
        // The store's message names the object, and only we know its file.
        guard let found = error.diagnostics.only, [.unstorableObject, .malformedRow].contains(found.cause) else {
          throw error
        }
        throw QueryError(found.cause, found.message, inFile: path == "-" ? "<stdin>" : path)
      }
    }
  }

  private static func relation(named className: String) -> (key: String, className: String)? {
    let parts = className.parts(separatedBy: ":")
    return parts.count == 3 && parts[0] == "_Join" ? (parts[1], parts[2]) : nil
  }

  private static func object(_ row: QueryValue) throws -> QueryObject {
    guard let object = row.object else {
      throw QueryError(.malformedRow, "A row is \(row.type.phrase), not an object.")
    }
    if object.count == 2, object["code"]?.integer != nil, let reason = object["error"]?.string {
      throw QueryError(.malformedRow, "This is not an object, but Parse Server's error \(reason.quoted).")
    }
    return object
  }

  private static func link(_ row: QueryObject) throws -> (owner: String, member: String) {
    guard let owner = row["owningId"]?.string, let member = row["relatedId"]?.string else {
      throw QueryError(.malformedRow, "Each row of a Relation needs an owningId and a relatedId, both strings.")
    }
    return (owner, member)
  }
}
