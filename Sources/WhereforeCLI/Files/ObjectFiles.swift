import Wherefore
import WhereforeLint

/// Where `filter` and `route` find objects: in the files that are named or on standard input, and under `--data`.
struct ObjectFiles {
  let reading: FileReading
  /// That of `--schema`, or of the export that the files are a part of.
  let schema: SchemaFile?
  private let directory: DataDirectory?
  private let threads: Int
  /// Empty if the class is read from the directory.
  private var files: [DataFile]

  init(_ named: [DataFile], mayHaveViewer: Bool, _ invocation: Invocation, _ console: Console) throws {
    let exported = named.map(\.inExport)
    files = zip(named, exported).map { $1?.file ?? $0 }
    reading = try FileReading(invocation, console)
    threads = try invocation.count(.threads, atLeast: 1) ?? Process.cores
    directory = try invocation[.data].map(DataDirectory.init)
    var schema = try invocation.schemaFile() ?? directory?.schema?.readSchema()
    if schema == nil, let beside = try exported.compactMap(\.?.schema).first?.readSchema() {
      // Another file may lie in an export, but a viewer's permissions must not depend on how a file is named.
      let classes = invocation[.className].map { [$0] } ?? files.compactMap(\.className)
      if mayHaveViewer || !classes.allSatisfy(beside.catalog.lacks) { schema = beside }
    }
    self.schema = schema
  }

  /// The class that all the files are named after, if there is one.
  var likelyClass: String? { files.map(\.className).uniqued().only ?? nil }

  /// Turns to standard input, if neither a file nor the directory has the objects of the class.
  mutating func useStandardInputIfNeeded(for className: String, isTaken: Bool, command: String) throws(UsageError) {
    guard files.isEmpty, directory == nil || className.isEmpty else { return }
    guard !Process.Stream.input.isTerminal, !isTaken else {
      throw UsageError("\(command) needs objects: name a file, pipe them in, or give --class and --data.")
    }
    files = [DataFile(path: "-")]
  }

  /// Refuses a file such as `_User.json` when no class is named. What a viewer may not see of its objects depends on
  /// their class, so without it everything would be shown.
  func requireClassIfPrivate(_ className: String, for viewer: Viewer) throws(UsageError) {
    guard className.isEmpty, !viewer.ignoresACLs else { return }
    for className in files.compactMap(\.className) where Access.guards(className) {
      throw UsageError("A viewer may not read all of \(className.quoted), so --class \(className) is needed.")
    }
  }

  /// The objects that are tested.
  var ownRows: FileRows { (files.isEmpty ? otherClasses : nil) ?? rows { [files] _ in files } }

  /// The classes of the directory. `--root` is for them only if they are the input too.
  var otherClasses: FileRows? {
    guard let directory else { return nil }
    let classes = rows { try directory.file(of: $0).map { [$0] } ?? [] }
    return files.isEmpty ? classes : classes.adjusted { $0.root = nil }
  }

  /// A warning for each class that a query names and the directory lacks, since it would pass for an empty one.
  func doubts(aboutClassesOf query: ResolvedQuery) throws -> [QueryDiagnostic] {
    guard let directory else { return [] }
    var names = files.isEmpty ? [query.className] : []
    query.filter.forEachTest { condition in
      guard condition.origin?.isHidden != true else { return }
      if case .inSubquery(let subquery) = condition.valueTest { names.append(subquery.query.className) }
      if case .related(let owner, let key) = condition.valueTest {
        names.append(JoinClass(key: key.text, owner: owner.className).name)
      }
    }
    return try names.uniqued().flatMap { name in
      _ = try directory.file(of: name)
      return directory.doubts(about: name, catalog: schema?.catalog)
    }
  }

  private func rows(in files: @escaping (String) throws -> [DataFile]) -> FileRows {
    FileRows(files: files, reading: reading, catalog: schema?.catalog) { [threads] in $0.threads = threads }
  }
}
