import Wherefore

extension Command {
  static let route = Command(
    name: "route", operands: "SUBSCRIPTIONS [FILE...] [OPTION...]",
    summary: "For each object, print the ids of the live queries that it matches.",
    options: [
      Option(Option.count.name, "Print only the total number of matches."), .data, .root, .skipInvalid, .className,
      .schema, .user, .role, .anonymous, .policy, .now,
    ],
    examples: [
      #"echo '{"id":7,"where":{"score":{"$gt":1000}}}' > live.jsonl; wherefore route live.jsonl scores.jsonl"#,
      "tail -f changes.jsonl | wherefore route live.jsonl --class Player --schema schema.json --data export",
    ]
  ) { invocation, console in
    var router = try Router(invocation, console)
    try router.readSubscriptions()
    try router.run()
  }
}

/// Runs `route`. A subscription's id in the index is its row in the file, so matches come in the file's order.
private struct Router {
  private let console: Console
  private let file: DataFile
  private let className: String
  private let viewer: Viewer
  private let policy: AccessPolicy?
  private let printsCount: Bool
  private var objects: ObjectFiles
  private let warnings: SubscriptionWarnings
  private let options: CompileOptions
  private let context: SubscriptionContext
  private var index: SubscriptionIndex<Int>
  /// Each subscription's id, as its file spells it.
  private var ids: [String] = []

  init(_ invocation: Invocation, _ console: Console) throws {
    guard let path = invocation.operands.first else {
      throw UsageError(#"A file of subscriptions is needed, with lines such as {"id":7,"where":{"level":3}}."#)
    }
    let named = invocation.operands.dropFirst().map { DataFile(path: $0) }
    guard path != "-" || !named.contains(where: { $0.path == "-" }) else {
      throw UsageError("Standard input can hold the subscriptions or the objects, but not both.")
    }
    self.console = console
    file = DataFile(path: path)
    viewer = try invocation.viewer()
    printsCount = invocation.has(.count)
    objects = try ObjectFiles(named, mayHaveViewer: true, invocation, console)
    let catalog = objects.schema?.catalog
    className = invocation[.className] ?? catalog?.defaultClass(likely: objects.likelyClass) ?? ""
    try objects.useStandardInputIfNeeded(for: className, isTaken: path == "-", command: "route")
    policy = try invocation.accessPolicy(over: catalog)

    let warnings = SubscriptionWarnings(file: file.name, console: console)
    var options = try invocation.compileOptions(catalog: catalog, reportingTo: console)
    options.readsPlainJSON = true
    options.onDiagnostic = { warnings.report($0) }
    self.warnings = warnings
    self.options = options
    context = SubscriptionContext(options: options, source: objects.otherClasses)
    index = SubscriptionIndex(context)
  }

  mutating func readSubscriptions() throws {
    var rowsById: [ExactString: Int] = [:]
    var settings = ScanSettings()
    settings.dropsNulls = true
    try RowStream.scan(try file.open(), with: .everyRow(), settings: settings) { hits in
      try hits.lines.forEach { line in
        warnings.row += 1
        do {
          let row = try SubscriptionRow(line)
          if let earlier = rowsById.updateValue(warnings.row, forKey: ExactString(row.id)) {
            throw QueryError(.malformedRow, "Row \(earlier) has this id too.", at: row.idOrigin)
          }
          try insert(row)
        } catch let error as QueryError {
          throw QueryError(error.diagnostics.map(warnings.placed))
        }
      }
      return true
    }
  }

  private mutating func insert(_ row: SubscriptionRow) throws {
    let viewer = row.viewer ?? viewer
    try objects.requireClassIfPrivate(className, for: viewer)
    let query = ObjectQuery(className).where(row.condition)
    let prepared = try context.prepare(try policy.map(query.restricted) ?? query, as: viewer)
    objects.reading.unguessable.formUnion(prepared.resolved.typesThatStorageHides)
    try objects.doubts(aboutClassesOf: prepared.resolved).forEach(warnings.report)
    try index.insert(prepared, id: ids.count)
    ids.append(row.id)
  }

  func run() throws {
    var total = 0
    var objectCount = 0
    let everyObject = ResolvedQuery(className: className, filter: .constant(true))
    try options.executor(on: nil).forEachBatch(of: everyObject, in: objects.ownRows) { batch in
      for value in batch {
        objectCount += 1
        let matches = try index.matches(value.object ?? [:], className: className) { number, error in
          throw error.adding("The subscription \(ids[number]) met this on object \(objectCount).")
        }
        total += matches.count
        if !printsCount { try console.write(line: "[" + matches.map { ids[$0] }.joined(separator: ",") + "]") }
      }
    }
    if printsCount { try console.write(line: String(total)) }
    try console.flush()
    objects.reading.reportSkipped()
  }
}

/// Reports what is wrong with the subscription that is being read. A warning that many share is given once.
private final class SubscriptionWarnings: @unchecked Sendable {
  /// Counted from 1.
  var row = 0
  private let file: String
  private let console: Console
  private var reported: Set<String> = []

  init(file: String, console: Console) {
    self.file = file
    self.console = console
  }

  func report(_ diagnostic: QueryDiagnostic) {
    if reported.insert(diagnostic.message).inserted { console.report([placed(diagnostic)]) }
  }

  /// The diagnostic with its place in the file. It had one only within its row.
  func placed(_ diagnostic: QueryDiagnostic) -> QueryDiagnostic {
    guard diagnostic.file == nil else { return diagnostic }
    var placed = diagnostic
    placed.file = file
    placed.line = nil
    placed.column = nil
    placed.offset = nil
    placed.message += " It is in row \(row)."
    return placed
  }
}
