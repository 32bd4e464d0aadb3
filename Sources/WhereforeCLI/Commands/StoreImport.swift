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
    if let schema = invocation[.schema] { files.removeAll { Process.isSameFile($0.path, schema) } }
    let catalog = try invocation.compileOptions(reportingTo: console).catalog
    let importer = try Importer(invocation, console)
    defer { importer.progress.erase() }
    try ObjectStore(path: path).pool.write { writer in
      let described = writer.classNames.filter { writer.catalog?.fields(of: $0) != nil }
      if let catalog { try writer.setCatalog(catalog) }
      importer.check(classes: described + files.map(\.className), against: writer.catalog)
      try importer.read(files, into: writer)
      // With --strict a warning is an error, and so nothing may be kept.
      if console.hasErrors { throw QueryError(.malformedRow, "Nothing was imported.") }
    }
  }
}
