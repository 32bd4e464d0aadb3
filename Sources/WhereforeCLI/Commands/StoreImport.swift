import WhereforeStore

extension Option {
  static let replace = Option("replace", "Make these objects all that the label holds.")
  static let overwrite = Option(
    "overwrite", "Take each object as whole even if it is no later, and likewise each Relation that is given.")
  static let importedKeys = Option("keys", "KEYS", "The input has only these keys, so it changes no others.")
  static let importedExcludeKeys = Option("exclude-keys", "KEYS", "The input lacks these keys, so they stay as stored.")
}

extension Command {
  static let storeImport = Command(
    name: "store import", operands: "DATABASE PATH... [OPTION...]",
    summary: "Pin the objects in JSON files or directories, all of them or none.",
    options: [.schema, .className, .label, .replace, .overwrite, .importedKeys, .importedExcludeKeys] + Option.reading,
    examples: [
      "wherefore store import app.sqlite export --schema schema.json",
      "wherefore store import app.sqlite - --class Player --label leaders --replace < results.json",
    ], run: runStoreImport)

  private static func runStoreImport(_ invocation: Invocation, _ console: Console) throws {
    let (path, inputs) = try invocation.database()
    guard !inputs.isEmpty else { throw UsageError("store import needs a file or a directory to read.") }
    guard invocation.has(.label) || !invocation.has(.replace) else { throw UsageError("--replace needs a --label.") }
    var input = try ImportInput(paths: inputs, invocation, console)
    let importer = try Importer(invocation, console)
    // Open the store first, so that a wrong path is refused without waiting for a pipe.
    let store = try ObjectStore(path: path)
    try input.spoolPipes()
    try store.pool.write { writer in
      let described = writer.classNames.filter { writer.catalog?.fields(of: $0) != nil }
      // A schema that was not asked for does not replace the store's own.
      if let catalog = input.catalog ?? (writer.catalog == nil ? input.catalogBeside : nil) {
        try writer.setCatalog(catalog)
      }
      importer.catalog = input.catalogBeside ?? writer.catalog
      importer.check(classes: described + input.files.map(\.className), against: writer.catalog)
      try importer.read(input.files, into: writer)
      importer.reading.reportSkipped()
      // With --strict a warning is an error, and so nothing may be kept.
      if console.hasErrors { throw QueryError(.malformedRow, "Nothing was imported.") }
    }
  }
}
