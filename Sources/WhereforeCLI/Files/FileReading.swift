import Wherefore

extension Option {
  static let root = Option("root", "PATH", "Where the rows are in a document, such as data.items.")
  static let skipInvalid = Option("skip-invalid", "Report a malformed row and go on.")

  /// The options that say how files of rows are read.
  static let reading = [root, skipInvalid]
}

/// How `filter` and `store import` scan their files. It shows the progress, and counts the rows that are skipped.
final class FileReading {
  /// A skipped row's error without its text. A file may be scanned more than once, and its rows count once.
  private struct Skip: Hashable {
    let file: String?
    let line: Int?
    let column: Int?
    let messageHash: Int
  }

  /// The keys of `--root`.
  let root: [String]?
  let skipsInvalidRows: Bool
  /// The types of stored values that may not be guessed where no schema has a class.
  var unguessable: Set<ValueType> = []
  private let console: Console
  private var skipped: Set<Skip> = []

  init(_ invocation: Invocation, _ console: Console) throws(UsageError) {
    self.console = console
    skipsInvalidRows = invocation.has(.skipInvalid)
    root = try invocation[.root].map(Self.keys)
  }

  /// Reads `data.items`, also as jq spells it: `.data.items[]`. A lone dot has no keys.
  private static func keys(of path: String) throws(UsageError) -> [String] {
    guard path != "." else { return [] }
    var keys = (path.hasSuffix("[]") ? String(path.dropLast(2)) : path).parts(separatedBy: ".")
    if keys.count > 1, keys[0].isEmpty || keys[0] == "$" { keys.removeFirst() }
    guard !keys.contains(where: \.isEmpty) else { throw UsageError("--root needs keys and dots, such as data.items.") }
    return keys
  }

  /// The settings for a file of a class's rows.
  func settings(for file: DataFile, of className: String, catalog: SchemaCatalog?) -> ScanSettings {
    var settings = ScanSettings()
    settings.root = root
    settings.storage = ParseStorage(fields: catalog?.fields(of: className), unguessable: unguessable)
    if skipsInvalidRows { settings.skipInvalid = skip }
    let size = RawFile.size(of: file.path)
    settings.didAdvance = { [console] bytes in
      // A pipe may pause now, and the results so far should not wait for it.
      try console.flush()
      console.progress.show {
        // What gzip has packed is larger than its file.
        let total = size.flatMap { $0 >= bytes && !file.path.hasSuffix(".gz") ? " of \($0 / 1_000_000)" : nil }
        return "Reading \(file.baseName == "-" ? file.name : file.baseName): \(bytes / 1_000_000)\(total ?? "") MB"
      }
    }
    return settings
  }

  var skippedCount: Int { skipped.count }

  /// Reports a row's error as a warning.
  func skip(_ error: QueryError) {
    for var found in error.diagnostics {
      found.severity = .warning
      let skip = Skip(file: found.file, line: found.line, column: found.column, messageHash: found.message.hashValue)
      if skipped.insert(skip).inserted { console.report([found]) }
    }
  }

  /// Says how many rows were skipped, if any were.
  func reportSkipped() {
    guard !skipped.isEmpty else { return }
    let rows = skipped.count == 1 ? "1 row" : "\(skipped.count) rows"
    console.report([QueryDiagnostic(.malformedRow, "Skipped \(rows) that could not be read.", severity: .warning)])
  }
}

extension Program {
  /// The program that hands on each row of a file, as text.
  static func everyRow() throws -> Program {
    let options = CompileOptions()
    return try options.executor(on: nil).orderingProgram(for: try options.resolve(ObjectQuery("")))
  }
}
