import WhereforeStore

/// Reads files into one transaction.
final class Importer {
  let progress = ProgressLine()
  private let console: Console
  private let label: String?
  private let overwrites: Bool
  private let replaces: Bool
  private var settings: ScanSettings
  private var total = 0

  init(_ invocation: Invocation, _ console: Console) throws(UsageError) {
    (self.console, label) = (console, invocation[.label])
    (overwrites, replaces) = (invocation.has(.overwrite), invocation.has(.replace))
    settings = try invocation.scanSettings(reportingTo: console)
    // Storing takes far longer than scanning, and stays on the transaction's thread.
    settings.threads = 1
  }

  static func files(at path: String, className: String?) throws -> [(className: String, path: String)] {
    guard try path == "-" || Process.entries(of: path) == nil else {
      guard className == nil else { throw UsageError("--class goes with files; in a directory each names its own.") }
      let files = try DataDirectory(path).files
      guard files.isEmpty else { return files }
      throw QueryError(.unreadableFile, "The directory has no .jsonl or .json file.", inFile: path)
    }
    guard let className = className ?? DataDirectory.className(ofFile: path) else {
      throw UsageError("\(path.quoted) is not named <Class>.jsonl or <Class>.json, so --class is needed.")
    }
    return [(className, path)]
  }

  /// Warns of each class that the store's schema leaves out: its name may be mistyped, or its pointers no longer known.
  func check(classes: [String], against catalog: SchemaCatalog?) {
    guard let catalog else { return }
    for name in classes.uniqued() where Self.relation(named: name) == nil && catalog.fields(of: name) == nil {
      let hint = Spelling.hint(for: name, among: catalog.classNames)
      console.report([QueryDiagnostic(.unknownClass, "The schema has no class \(name.quoted).\(hint)")])
    }
  }

  func read(_ files: [(className: String, path: String)], into writer: StoreWriter) throws {
    var sawContainer = false
    settings.didCloseContainer = { sawContainer = true }
    if replaces { try writer.empty(label, removingIt: false) }
    for (key, owner) in files.compactMap({ Self.relation(named: $0.className) }) where overwrites {
      try writer.removeMembers(key: key, className: owner)
    }
    try writer.pin([], className: "", label: label, mode: .merge)
    for (className, path) in files { try read(path, as: className, into: writer) }
    // A download that failed gives no rows either.
    guard total > 0 || sawContainer || !replaces else {
      throw QueryError(.malformedRow, "The input holds no objects. To empty the label on purpose, give [].")
    }
  }

  private func read(_ path: String, as className: String, into writer: StoreWriter) throws {
    var isFirstBatch = true
    try forEachBatch(in: path) { objects in
      if let (key, owner) = Self.relation(named: className) {
        try writer.relate(try objects.map(Self.link), key: key, className: owner)
      } else {
        if isFirstBatch, let first = objects.first { console.report(first.doubts(inFile: Self.name(of: path))) }
        try writer.pin(objects, className: className, label: label, mode: overwrites ? .replace : .merge)
      }
      (total, isFirstBatch) = (total + objects.count, false)
      progress.show("Importing \(className.quoted): \(total) rows so far")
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
        throw QueryError(found.cause, found.message, inFile: Self.name(of: path))
      }
    }
  }

  private static func name(of path: String) -> String { path == "-" ? "<stdin>" : path }

  private static func relation(named className: String) -> (key: String, className: String)? {
    JoinClass(name: className).map { ($0.key.text, $0.owner.text) }
  }

  private static func object(_ row: QueryValue) throws -> QueryObject {
    guard let object = row.object else {
      throw QueryError(.malformedRow, "A row is \(row.type.phrase), not an object.")
    }
    if let reason = object["error"]?.string, object.count == (object["code"]?.integer == nil ? 1 : 2) {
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

extension QueryObject {
  fileprivate func doubts(inFile path: String) -> [QueryDiagnostic] {
    guard objectId == nil, self["_id"] != nil else { return [] }
    var doubt = QueryDiagnostic(.notRESTJSON, "A row has an _id and no objectId, so it gets a local id and no ACL.")
    doubt.file = path
    return [doubt]
  }
}
