import WhereforeStore

extension Option {
  static let label = Option("label", "NAME", "The label that holds the objects.")
  static let plan = Option("plan", "Print SQLite's plan for the query, which shows the indexes that it uses.")
  static let remove = Option("remove", "Remove the indexes instead.")
  static let all = Option("all", "Unpin all that the label holds, and remove the label.")
}

extension Command {
  static let store = [storeImport, storeQuery, storeIndex, storeLabels, storeUnpin]

  private static let storeQuery = Command(
    name: "store query", operands: "DATABASE QUERY [OPTION...]", summary: "Print the objects in a store that match.",
    options: Option.results + [.label, .plan] + Option.query,
    examples: [
      #"wherefore store query app.sqlite "score > 1000" --class Player --order -score --limit 10"#,
      #"wherefore store query app.sqlite '{"team.city":"Oslo"}' --class Player --label leaders --user u01 --count"#,
    ], run: runStoreQuery)

  private static func runStoreQuery(_ invocation: Invocation, _ console: Console) throws {
    var (path, operands) = try invocation.database()
    let text = try QueryText(invocation, operands: &operands)
    let input = try QueryInput(text, invocation, console)
    var printer = try ResultPrinter(of: input.query, invocation, console)
    guard operands.isEmpty else { throw UsageError("store query takes one query; put quotes around the whole of it.") }
    guard !input.query.className.isEmpty else { throw UsageError("store query needs --class.") }
    let store = try ObjectStore(existing: path, options: input.options)
    var query = input.query
    query.shape.asksForCount = query.asksForCount && printer.showsCount
    let label = invocation[.label]
    let viewer = input.viewer
    try store.requireLabel(label)
    if try store.catalog() == nil { try store.checkClass(query.className, reportingTo: console) }
    try store.pool.read { reader in
      if invocation.has(.plan) {
        for step in try reader.plan(of: query, label: label, viewer: viewer) { try console.write(line: step) }
      } else if printer.printsCount {
        try printer.finish(count: try reader.count(query, label: label, viewer: viewer))
      } else {
        let count = try reader.run(query, label: label, viewer: viewer) { row in
          switch row {
          case .json(let json): try printer.print(json: json)
          case .object(let object): try printer.print(.object(object))
          }
        }
        try printer.finish(count: count)
      }
    }
  }

  private static let storeIndex = Command(
    name: "store index", operands: "DATABASE KEY... --class NAME [OPTION...]",
    summary: "Index keys of a class in a store.", options: [.className, .remove],
    examples: ["wherefore store index app.sqlite score stats.hp --class Player"], run: runStoreIndex)

  private static func runStoreIndex(_ invocation: Invocation, _ console: Console) throws {
    let (path, operands) = try invocation.database()
    let keys = operands.flatMap { $0.parts(separatedBy: ",") }
    guard let className = invocation[.className], !keys.isEmpty else {
      throw UsageError("store index needs at least one key, and --class.")
    }
    let store = try ObjectStore(existing: path)
    if invocation.has(.remove) {
      let missed = try store.pool.write { writer in
        try keys.filter { try !writer.removeIndex(on: $0, className: className) }
      }
      for key in missed { console.reportNothingRemoved("The class \(className.quoted) has no index on \(key.quoted).") }
      return
    }
    if let catalog = try store.catalog() {
      let options = CompileOptions(catalog: catalog) { console.report([$0]) }
      _ = try options.resolve(ObjectQuery(className).select(keys))
    } else {
      try store.checkClass(className, reportingTo: console)
    }
    guard !console.hasErrors else { return }
    try store.pool.write { writer in
      for key in keys { try writer.createIndex(on: key, className: className) }
    }
  }

  private static let storeLabels = Command(
    name: "store labels", operands: "DATABASE", summary: "List a store's labels, as JSON Lines.", options: [],
    examples: ["wherefore store labels app.sqlite"], run: runStoreLabels)

  private static func runStoreLabels(_ invocation: Invocation, _ console: Console) throws {
    let (path, rest) = try invocation.database()
    guard rest.isEmpty else { throw UsageError("store labels takes only a database.") }
    for label in try ObjectStore(existing: path).labels() {
      let line: QueryObject = [
        "name": .string(label.name), "count": label.count.queryValue, "writtenAt": .string(label.writtenAt.description),
      ]
      try console.write(line: line.json)
    }
  }

  private static let storeUnpin = Command(
    name: "store unpin", operands: "DATABASE [ID...] [OPTION...]",
    summary: "Take objects out of a label, and remove those that nothing else holds.",
    options: [.className, .label, .all],
    examples: [
      "wherefore store unpin app.sqlite --label leaders --all",
      "wherefore store unpin app.sqlite p01 p02 --class Player",
    ], run: runStoreUnpin)

  private static func runStoreUnpin(_ invocation: Invocation, _ console: Console) throws {
    let (path, ids) = try invocation.database()
    let className = invocation[.className]
    let label = invocation[.label]
    let namesObjects = !ids.isEmpty && className != nil
    let namesNothing = ids.isEmpty && className == nil
    guard invocation.has(.all) ? namesNothing : namesObjects else {
      throw UsageError("store unpin needs either ids and --class, or --all.")
    }
    let store = try ObjectStore(existing: path)
    try store.requireLabel(label)
    let place = label.map { "under the label \($0.quoted)" } ?? "without a label"
    guard let className else {
      let held = try store.pool.write { try $0.remove(label: label) }
      if held == 0, label == nil { console.reportNothingRemoved("Nothing is pinned \(place).") }
      return
    }
    let pointers = ids.map { ObjectPointer(className: className, objectId: $0) }
    for missed in try store.pool.write({ try $0.unpin(pointers, label: label) }) {
      console.reportNothingRemoved("Nothing pins \(missed.phrase) \(place).")
    }
  }
}

extension Console {
  fileprivate func reportNothingRemoved(_ message: String) {
    report([QueryDiagnostic(.notInStore, message, severity: .warning)])
  }
}

extension Invocation {
  /// The path of the store, which is the first operand, and the other operands.
  func database() throws(UsageError) -> (path: String, rest: ArraySlice<String>) {
    guard let path = operands.first else { throw UsageError("A database file is needed, such as app.sqlite.") }
    return (path, operands.dropFirst())
  }
}

extension ObjectStore {
  /// Opens a store without creating it or changing its schema.
  fileprivate convenience init(existing path: String, options: CompileOptions = CompileOptions()) throws {
    var configuration = Configuration()
    configuration.createsFile = false
    configuration.options = options
    configuration.options.catalog = nil
    try self.init(path: path, configuration: configuration)
    guard let given = options.catalog, given != (try catalog()) else { return }
    throw QueryError(
      .invalidSchema, "The store does not have this schema; give it one with store import --schema.", inFile: path)
  }

  /// Warns of a class that the store lacks. With no schema, a mistyped class would otherwise look like an empty one.
  fileprivate func checkClass(_ name: String, reportingTo console: Console) throws {
    let known = try pool.read(\.classNames)
    guard !known.contains(name) else { return }
    console.report([.noClass(name, in: "store", among: known)])
  }

  /// Refuses a label that the store lacks, since a mistyped one would otherwise look like an empty one.
  fileprivate func requireLabel(_ name: String?) throws {
    guard let name, try label(named: name) == nil else { return }
    let hint = Spelling.hint(for: name, among: try labels().map(\.name))
    throw QueryError(.notInStore, "The store has no label \(name.quoted).\(hint)")
  }
}
