import Wherefore
import WhereforeStore

extension Option {
  static let data = Option("data", "DIRECTORY", "The classes for sub-queries, includes and roles, as <Class>.jsonl.")
  static let threads = Option("threads", "N", "How many threads to scan on; all cores by default.")
  static let skipInvalid = Option("skip-invalid", "Report a malformed row and go on.")
}

extension Command {
  static let filter = Command(
    name: "filter", operands: "QUERY [FILE...] [OPTION...]",
    summary: "Print the objects that match, from JSON Lines, a JSON array, a Parse export or an SQLite file.",
    options: Option.results + [.data, .threads, .skipInvalid] + Option.query,
    examples: [
      #"wherefore filter "score > 1000 AND name BEGINSWITH[c] 'se'" scores.jsonl"#,
      #"wherefore filter '{"skills":"flying"}' --count < scores.jsonl"#,
      #"wherefore filter "distance(location, geo(37.77, -122.42)) <= km(500)" --order -score --limit 3 scores.jsonl"#,
      #"wherefore filter "team.city == 'Oslo'" --class Player --data export --schema schema.json --user u01"#,
      #"wherefore filter "ANY books.title CONTAINS[cd] 'cafe'" app.sqlite --class authors"#,
    ], run: runFilter)

  private static func runFilter(_ invocation: Invocation, _ console: Console) throws {
    var files = invocation.operands[...]
    var settings = try invocation.scanSettings(reportingTo: console)
    var printer = try ResultPrinter(invocation, console)
    let text = try QueryText(invocation, operands: &files)
    let input = try QueryInput(text, invocation, console)
    if let database = files.first(where: SQLiteFile.isOne) {
      guard files.count == 1, !invocation.has(.data) else {
        throw UsageError("An SQLite file is filtered alone, with no other file and no --data.")
      }
      return try TableFilter.run(input, on: database, printer: &printer)
    }
    let directory = try invocation[.data].map(DataDirectory.init)
    let paths = try inputPaths(Array(files), className: input.query.className, directory, invocation)
    if paths.isEmpty { console.report(directory?.doubts(about: input.query.className) ?? []) }
    if input.query.className.isEmpty, !input.viewer.ignoresACLs { try requireClass(ofPrivateFilesIn: paths) }

    let otherClasses = directory.map { JSONFiles(settings: settings, paths: $0.paths) }
    let executor = input.options.executor(on: otherClasses)
    let asked = printer.printsCount ? input.query.countAlone : input.query
    let viewer = try executor.addingRoles(to: input.viewer)
    var query = try input.options.resolve(asked, as: viewer)
    settings.sample = try DataSample(query, executor: executor)
    var inputBreaksOff = false
    settings.didBreakOff = { inputBreaksOff = true }
    let rows = JSONFiles(settings: settings) { _ in paths }
    if printer.printsCount {
      try printer.finish(count: try executor.count(query, in: rows))
    } else {
      // Counting reads every row, so without a place to show the count, stop as soon as the page is full.
      if !printer.showsCount { query.shape.asksForCount = false }
      do {
        let count = try executor.run(query, in: rows) { try printer.print($0) }
        try printer.finish(count: count)
      } catch let error where inputBreaksOff {
        try printer.breakOff()
        throw error
      }
    }
    try console.flush()
    console.report(settings.sample?.diagnostics ?? [])
  }

  /// Refuses a file of users or sessions when no class is named. What a viewer may not see of those objects depends on
  /// their class, so without it everything would be shown.
  private static func requireClass(ofPrivateFilesIn paths: [String]) throws(UsageError) {
    for className in paths.compactMap(DataDirectory.className) where ["_User", "_Session"].contains(className) {
      throw UsageError("A viewer may not read all of \(className.quoted), so --class \(className) is needed.")
    }
  }

  /// The files to scan: those that are named, else the class's files in `--data`, else standard input.
  private static func inputPaths(
    _ files: [String], className: String, _ directory: DataDirectory?, _ invocation: Invocation
  ) throws -> [String] {
    guard files.isEmpty else { return files }
    if let directory, !className.isEmpty { return try directory.paths(of: className) }
    guard !Process.Stream.input.isTerminal, invocation[.queryFile] != "-" else {
      throw UsageError("filter needs objects: name a file, pipe them in, or give --class and --data.")
    }
    return ["-"]
  }
}

extension Invocation {
  /// How files are scanned, from `--threads` and `--skip-invalid`.
  func scanSettings(reportingTo console: Console) throws(UsageError) -> ScanSettings {
    var settings = ScanSettings()
    settings.threads = try count(.threads, atLeast: 1) ?? Process.cores
    guard has(.skipInvalid) else { return settings }
    settings.skipInvalid = { error in
      var diagnostics = error.diagnostics
      for index in diagnostics.indices { diagnostics[index].severity = .warning }
      console.report(diagnostics)
    }
    return settings
  }
}
