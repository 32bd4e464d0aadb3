import Wherefore

/// The files and the Core Data models at and below some paths, each with the configuration that holds for it.
struct SourceTree {
  /// A file or a directory: `Sources/App`.
  struct Item {
    let path: String
    /// The components of its absolute path.
    let names: [String]
    let isDirectory: Bool
    let configuration: Configuration
    /// Whether the caller asked for it, so that it may not be passed over in silence.
    var isNamed = false
  }

  private(set) var files: [Item] = []
  private(set) var models: [Item] = []
  /// Why some directories could not be listed.
  private(set) var failures: [QueryDiagnostic] = []
  /// The configuration for every file, or nil to use the one nearest to each.
  private let configuration: Configuration?
  /// Keeps overlapping paths from being listed twice.
  private var seen: Set<[String]> = []

  /// Throws only for a faulty configuration.
  init(paths: [String], configuration: Configuration?) throws(QueryError) {
    self.configuration = configuration
    for path in paths { try add(path) }
  }

  /// Adds a file, or all below a directory, depth first.
  private mutating func add(_ root: String) throws(QueryError) {
    let isDirectory = FileSystem.isDirectory(root)
    let names = FileSystem.components(of: root)
    let nearest = try Configuration(given: configuration, orNearest: isDirectory ? names : names.dropLast())
    var pending = [Item(path: root, names: names, isDirectory: isDirectory, configuration: nearest, isNamed: true)]
    while let item = pending.popLast() {
      guard !item.configuration.excludes(item.names), seen.insert(item.names).inserted else { continue }
      if item.isDirectory || item.isNamed, DataModel.isOne(item.path) {
        models.append(item)
      } else if item.isDirectory {
        pending += try children(of: item).reversed()
      } else {
        files.append(item)
      }
    }
  }

  /// What is in a directory, under the directory's own configuration file if it has one.
  private mutating func children(of directory: Item) throws(QueryError) -> [Item] {
    let path = directory.path
    var entries: [FileSystem.Entry] = []
    do { entries = try FileSystem.entries(of: path) } catch { failures += error.diagnostics }
    var prefix = path.hasSuffix("/") ? path : path + "/"
    if path == "." { prefix = "" }
    var configuration = directory.configuration
    let ownFile = prefix + Configuration.fileName
    if self.configuration == nil, !directory.isNamed, FileSystem.isFile(ownFile) {
      configuration = try Configuration(contentsOf: ownFile)
    }
    return entries.map { entry in
      Item(
        path: prefix + entry.name, names: directory.names + [entry.name], isDirectory: entry.isDirectory,
        configuration: configuration)
    }
  }
}
