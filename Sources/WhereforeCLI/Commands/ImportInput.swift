import Wherefore

/// The files that the paths of `store import` stand for, and the schema that comes with them.
struct ImportInput {
  /// A file of one class's objects, such as `export/Player.jsonl`, or of one Relation's rows.
  struct File {
    let className: String
    let data: DataFile
    /// Whether it was found in a directory. Every Relation that its objects have then has a file there too.
    var isInDirectory = false
    /// A copy of all that a pipe gave. It is made before the store is locked, since the pipe's writer may be slow.
    var spool: Spool?

    /// The Relation whose rows the file holds. Nil for a file of objects.
    var join: JoinClass? { JoinClass(name: className) }
    var name: String { data.name }
  }

  private(set) var files: [File] = []
  /// The schema that the store is to have: that of `--schema`, or an export of `_SCHEMA` among the paths.
  private(set) var catalog: SchemaCatalog?
  /// An export of `_SCHEMA` that only lies beside a file.
  private(set) var catalogBeside: SchemaCatalog?

  init(paths: ArraySlice<String>, _ invocation: Invocation, _ console: Console) throws {
    var schema = invocation[.schema].map { DataFile(path: $0) }
    var beside: DataFile?
    for path in paths {
      let given = DataFile(path: path)
      if try path != "-" && Process.entries(of: path) != nil {
        guard !invocation.has(.className) else {
          throw UsageError("--class goes with files; in a directory each names its own.")
        }
        let directory = try DataDirectory(path)
        console.report(directory.strays)
        try add(directory, at: path)
        schema = schema ?? directory.schema
      } else if given.prefixAsSchema != nil {
        schema = schema ?? given
      } else {
        let export = given.inExport
        beside = beside ?? export?.schema
        guard let className = invocation[.className] ?? (export?.file ?? given).className else {
          throw UsageError("\(path.quoted) is not named <Class>.jsonl or <Class>.json, so --class is needed.")
        }
        files.append(File(className: className, data: given))
      }
    }
    if let schema {
      files.removeAll { Process.isSameFile($0.data.path, schema.path) }
      catalog = try schema.readSchema().catalog
    } else {
      catalogBeside = try beside?.readSchema().catalog
    }
  }

  private mutating func add(_ directory: DataDirectory, at path: String) throws {
    guard !directory.classes.isEmpty else {
      throw QueryError(.unreadableFile, "The directory has no .jsonl or .json file.", inFile: path)
    }
    files += directory.classes.map { File(className: $0.name, data: $0.file, isInDirectory: true) }
  }

  /// Reads each pipe to its end.
  mutating func spoolPipes() throws {
    for index in files.indices where RawFile.size(of: files[index].data.path) == nil {
      files[index].spool = try Spool(try files[index].data.open())
    }
  }
}
