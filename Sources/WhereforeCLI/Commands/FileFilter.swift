import Wherefore
import WhereforeLint

/// Runs `filter` on files of JSON.
struct FileFilter {
  private let console: Console
  private let input: QueryInput
  private let printer: ResultPrinter
  private let reading: FileReading
  private let threads: Int
  private let directory: DataDirectory?
  /// The files that are named, or standard input. Empty if the query's class is read from the directory.
  private var files: [DataFile]

  init(_ text: QueryText, files: [DataFile], _ invocation: Invocation, _ console: Console) throws {
    self.console = console
    let exported = files.map(\.inExport)
    let files = zip(files, exported).map { $1?.file ?? $0 }
    self.files = files
    reading = try FileReading(invocation, console)
    threads = try invocation.count(.threads, atLeast: 1) ?? Process.cores
    directory = try invocation[.data].map(DataDirectory.init)
    var schema = try invocation.schemaFile() ?? directory?.schema?.readSchema()
    if schema == nil, let beside = try exported.compactMap(\.?.schema).first?.readSchema() {
      // Another file may lie in an export, but a viewer's permissions must not depend on how a file is named.
      let classes = invocation[.className].map { [$0] } ?? files.compactMap(\.className)
      if try !invocation.viewer().ignoresACLs || !classes.allSatisfy(beside.catalog.lacks) { schema = beside }
    }
    let classOfFiles = files.map(\.className).uniqued().only ?? nil
    input = try QueryInput(text, schema: schema, likelyClass: classOfFiles, invocation, console)
    printer = try ResultPrinter(of: input.query, invocation, console)
    if files.isEmpty, directory == nil || input.query.className.isEmpty {
      guard !Process.Stream.input.isTerminal, invocation[.queryFile] != "-" else {
        throw UsageError("filter needs objects: name a file, pipe them in, or give --class and --data.")
      }
      self.files = [DataFile(path: "-")]
    }
    if input.query.className.isEmpty, !input.viewer.ignoresACLs { try requireClassOfPrivateFiles() }
  }

  /// Refuses a file of users or sessions when no class is named. What a viewer may not see of those objects depends on
  /// their class, so without it everything would be shown.
  private func requireClassOfPrivateFiles() throws(UsageError) {
    for className in files.compactMap(\.className) where ["_User", "_Session"].contains(className) {
      throw UsageError("A viewer may not read all of \(className.quoted), so --class \(className) is needed.")
    }
  }

  func run() throws {
    let classes = directory.map(rows)
    let executor = input.options.executor(on: classes)
    let viewer = try executor.addingRoles(to: input.viewer)
    var query = try input.options.resolve(printer.printsCount ? input.query.countAlone : input.query, as: viewer)
    // Counting reads every row, so without a place to show the count, stop as soon as the page is full.
    if !printer.printsCount, !printer.showsCount { query.shape.asksForCount = false }
    reading.unguessable = query.typesThatStorageHides
    try checkClasses(of: query)

    let sample = try DataSample(query, executor: executor)
    let named = rows { [files] _ in files }
    let ownRows = (files.isEmpty ? classes : nil) ?? named
    try print(query, in: ownRows.adjusted { $0.sample = sample }, executor: executor)
    try console.flush()
    console.report(sample.diagnostics)
    if let classes { console.report(diagnostics(after: sample, about: classes, executor: executor)) }
    reading.reportSkipped()
  }

  private func print(_ query: ResolvedQuery, in rows: FileRows, executor: Executor) throws {
    guard !printer.printsCount else { return try printer.finish(count: try executor.count(query, in: rows)) }
    var printer = printer
    var inputBreaksOff = false
    let rows = rows.adjusted { [readsValues = printer.readsValues] settings in
      settings.respellsRows = readsValues
      settings.didBreakOff = { inputBreaksOff = true }
    }
    do {
      let count = try executor.run(query, in: rows) { try printer.print($0) }
      try printer.finish(count: count)
    } catch let error where inputBreaksOff {
      try printer.breakOff()
      throw error
    }
  }

  private func rows(in files: @escaping (String) throws -> [DataFile]) -> FileRows {
    FileRows(files: files, reading: reading, catalog: input.options.catalog) { [threads] in $0.threads = threads }
  }

  /// The classes of the directory. `--root` is for them only if they are the input too.
  private func rows(in directory: DataDirectory) -> FileRows {
    let classes = rows { try directory.file(of: $0).map { [$0] } ?? [] }
    return files.isEmpty ? classes : classes.adjusted { $0.root = nil }
  }

  /// Warns of each class that the query names and the directory lacks, since it would pass for an empty one.
  private func checkClasses(of query: ResolvedQuery) throws {
    guard let directory else { return }
    var names = files.isEmpty ? [query.className] : []
    query.filter.forEachTest { condition in
      guard condition.origin?.isHidden != true else { return }
      if case .inSubquery(let subquery) = condition.valueTest { names.append(subquery.query.className) }
      if case .related(let owner, let key) = condition.valueTest {
        names.append(JoinClass(key: key.text, owner: owner.className).name)
      }
    }
    for name in names.uniqued() {
      _ = try directory.file(of: name)
      console.report(directory.doubts(about: name, catalog: input.options.catalog))
    }
  }

  private func diagnostics(after sample: DataSample, about classes: FileRows, executor: Executor) -> [QueryDiagnostic] {
    sample.diagnosticsOfOtherClasses(executor: executor) { other in
      classes.adjusted { settings in
        settings.sample = other
        // The query's own scan has reported the rows that it skipped.
        settings.skipInvalid = { _ in }
      }
    }
  }
}
