import Wherefore

/// Runs `filter` on files of JSON.
struct FileFilter {
  private let console: Console
  private let input: QueryInput
  private let printer: ResultPrinter
  private var objects: ObjectFiles

  init(_ text: QueryText, files: [DataFile], _ invocation: Invocation, _ console: Console) throws {
    self.console = console
    objects = try ObjectFiles(files, mayHaveViewer: !invocation.viewer().ignoresACLs, invocation, console)
    input = try QueryInput(text, schema: objects.schema, likelyClass: objects.likelyClass, invocation, console)
    printer = try ResultPrinter(of: input.query, invocation, console)
    let className = input.query.className
    try objects.useStandardInputIfNeeded(for: className, isTaken: invocation[.queryFile] == "-", command: "filter")
    try objects.requireClassIfPrivate(className, for: input.viewer)
  }

  func run() throws {
    let classes = objects.otherClasses
    let executor = input.options.executor(on: classes)
    let viewer = try executor.addingRoles(to: input.viewer)
    var query = try input.options.resolve(printer.printsCount ? input.query.countAlone : input.query, as: viewer)
    // Counting reads every row, so without a place to show the count, stop as soon as the page is full.
    if !printer.printsCount, !printer.showsCount { query.shape.asksForCount = false }
    objects.reading.unguessable = query.typesThatStorageHides
    console.report(try objects.doubts(aboutClassesOf: query))

    let sample = try DataSample(query, executor: executor)
    try print(query, in: objects.ownRows.adjusted { $0.sample = sample }, executor: executor)
    try console.flush()
    console.report(sample.diagnostics)
    if let classes { console.report(diagnostics(after: sample, about: classes, executor: executor)) }
    objects.reading.reportSkipped()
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
