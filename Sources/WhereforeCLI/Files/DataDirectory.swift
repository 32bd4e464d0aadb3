import Wherefore

/// A directory with a file for each class: `<Class>.jsonl` or `.json`, and `_Join.<key>.<Class>.jsonl` for a Relation.
struct DataDirectory {
  /// The collections of a Parse database that hold no objects. Some hold secrets.
  private static let serverCollections: Set = [
    DataFile.schemaClass, "_Hooks", "_GlobalConfig", "_GraphQLConfig", "_Idempotency", "fs.files", "fs.chunks",
  ]

  /// The endings of files that hold data in a form that is not read.
  private static let otherFormats: Set = [
    "csv", "tsv", "xlsx", "xml", "bson", "parquet", "zip", "tar", "tgz", "gz", "xz", "bz2", "zst", "7z",
  ]

  /// A class is looked up among these, so that its name, which a query gives, is never part of a path.
  private(set) var classes: [(name: String, file: DataFile)] = []
  /// The export of `_SCHEMA`.
  private(set) var schema: DataFile?
  /// The files that are not hidden, and whose names are not those of JSON.
  private var others: [DataFile] = []

  init(_ path: String) throws(QueryError) {
    guard let names = try Process.entries(of: path) else {
      throw QueryError(.unreadableFile, "This is not a directory.", inFile: path)
    }
    let paths = names.filter { !$0.hasPrefix(".") }.map { path.hasSuffix("/") ? path + $0 : path + "/" + $0 }
    let schemas = paths.map { DataFile(path: $0) }.filter { $0.prefixAsSchema != nil }
    guard schemas.count < 2 else {
      let message = "The schema is also in \(schemas[1].path.quoted); keep each export in a directory of its own."
      throw QueryError(.strayFile, message, inFile: schemas[0].path)
    }
    schema = schemas.first
    for file in paths.map({ DataFile(path: $0, prefix: schema?.prefixAsSchema ?? "") }) {
      // mongodump writes a collection's indexes to such a file.
      if let className = file.className, !className.hasSuffix(".metadata") {
        if !Self.serverCollections.contains(className) { classes.append((className, file)) }
      } else {
        others.append(file)
      }
    }
    // Without its schema, an export would lose its class permissions.
    if schema == nil, let unread = unreadFiles.first(where: { $0.className == DataFile.schemaClass }) {
      throw QueryError([Self.notRead(unread.file, as: unread.className, severity: .error)])
    }
  }

  /// The file of a class. One in another format is an error, since the class would pass for empty.
  func file(of className: String) throws(QueryError) -> DataFile? {
    let files = classes.filter { ExactString($0.name) == ExactString(className) }.map(\.file)
    guard files.count < 2 else {
      let message = "The class \(className.quoted) is also in \(files[1].path.quoted); remove one of the two."
      throw QueryError(.unreadableFile, message, inFile: files[0].path)
    }
    guard files.isEmpty, let unread = unreadFiles.first(where: { $0.className == className }) else {
      return files.first
    }
    throw QueryError([Self.notRead(unread.file, as: className, severity: .error)])
  }

  /// Warnings for a class that a query reads: it has no file, or some of its rows may be in a file of another name.
  func doubts(about className: String, catalog: SchemaCatalog?) -> [QueryDiagnostic] {
    guard !classes.contains(where: { $0.name == className }) else { return lookalikes(of: className) }
    let hint = Spelling.hint(for: className, among: classes.map(\.name))
    // An export may leave out a Relation, or a class of the schema, that is empty.
    let mayBeEmpty = JoinClass(name: className) != nil || catalog?.fields(of: className) != nil
    guard !hint.isEmpty || !mayBeEmpty else { return [] }
    return [QueryDiagnostic(.unknownClass, "The class \(className.quoted) has no file.\(hint)")]
  }

  /// Warnings for an import of the whole directory: data that is left out, or that becomes a class by mistake.
  var strays: [QueryDiagnostic] {
    let unread = unreadFiles.map { Self.notRead($0.file, as: $0.className, severity: .warning) }
    return unread + classes.map(\.name).uniqued().flatMap(lookalikes)
  }

  /// The files such as `Team.csv` and `Team.jsonl.zip`, where the class has no other.
  private var unreadFiles: [(className: String, file: DataFile)] {
    let known = Set(classes.map(\.name) + (schema == nil ? [] : [DataFile.schemaClass]))
    return others.compactMap { file in
      let parts = file.baseName.parts(separatedBy: ".")
      let endings = parts.dropFirst().map { $0.lowercased() }
      let holdsData = endings.last.map(Self.otherFormats.contains) == true || endings.first?.hasPrefix("json") == true
      return holdsData && !known.contains(parts[0]) ? (parts[0], file) : nil
    }
  }

  private static func notRead(_ file: DataFile, as className: String, severity: QueryDiagnostic.Severity)
    -> QueryDiagnostic
  {
    let ending = file.baseName.parts(separatedBy: ".").last?.uppercased() ?? ""
    let rule =
      "the class \(className.quoted) must be JSON, in a file that ends in .json, .jsonl or .ndjson, or .gz after that"
    return QueryDiagnostic(
      .strayFile, "A file of \(ending) is not read; \(rule).", inFile: file.path, severity: severity)
  }

  /// A warning for each file such as `Player copy.jsonl` or `Player-2.jsonl`.
  private func lookalikes(of className: String) -> [QueryDiagnostic] {
    classes.compactMap { name, file in
      guard name.hasPrefix(className), name.utf8.dropFirst(className.utf8.count).first?.isWordCharacter == false else {
        return nil
      }
      let message =
        "This file is the class \(name.quoted), and no part of \(className.quoted); join the two, or move it."
      return QueryDiagnostic(.strayFile, message, inFile: file.path)
    }
  }
}
