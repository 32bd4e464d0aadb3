import Wherefore

extension Option {
  static let count = Option("count", "Print only the number of matches, whatever the skip and limit.")
  static let output = Option(
    "output", ResultPrinter.Form.allCases.map(\.rawValue).joined(separator: "|"),
    "Print JSON Lines, {\"results\":[…]} as Parse Server does, CSV or a table.")

  /// The options that say how results are printed.
  static let results = [count, output]
}

/// Prints a query's results as they arrive, in the form that `--output` names.
struct ResultPrinter {
  /// A value of `--output`.
  enum Form: String, CaseIterable {
    /// One object a line.
    case lines
    /// `{"results":[…],"count":2}`
    case rest
    case csv
    case table
  }

  /// Whether the count is all that is printed.
  let printsCount: Bool
  private let isREST: Bool
  /// Set for the forms that have columns.
  private let columns: (any ColumnPrinter)?
  private let console: Console
  private var hasStarted = false
  private var heldBack = ""

  init(of query: ObjectQuery, _ invocation: Invocation, _ console: Console) throws {
    self.console = console
    printsCount = invocation.has(.count)
    let form = try invocation.choice(.output, of: Form.self) ?? .lines
    isREST = form == .rest
    switch form {
    case .lines, .rest: columns = nil
    case .csv: columns = CSVPrinter(Grid(query.shape.projection), console)
    case .table: columns = TablePrinter(Grid(query.shape.projection), console)
    }
  }

  /// Whether there is a place for a count that the query asks for.
  var showsCount: Bool { isREST }

  /// Whether it reads the JSON that it is given, which must then be REST JSON.
  var readsValues: Bool { columns != nil }

  mutating func print(_ hits: Hits) throws {
    if isREST || readsValues {
      for index in 0..<hits.lines.count { try print(json: hits.lines[index].dropLast()) }
    } else if hits.lines.count > 0 {
      try console.write(hits.lines.bytes)
      // A program that reads our pipe should get each line without delay.
      try console.flush()
      hasStarted = true
    }
    for value in hits.values { try print(value) }
  }

  mutating func print(_ value: QueryValue) throws {
    if let columns { try columns.print(value) } else { try print(json: value.json.utf8) }
  }

  mutating func print(json: some Collection<UInt8>) throws {
    if let columns { return try columns.print(try Hits.value(of: json, limits: QueryLimits())) }
    if isREST { try console.write((hasStarted ? "," : #"{"results":["#).utf8) }
    try console.write(json)
    if !isREST { try console.write("\n".utf8) }
    hasStarted = true
  }

  /// Prints an object of a download, which may break off at any time. The line's last brace waits for the next object
  /// or the end, so that lines which stop short are not valid JSON and no program takes them for all the results.
  mutating func print(downloaded object: QueryObject) throws {
    guard !isREST, !readsValues, !Process.Stream.output.isTerminal else { return try print(.object(object)) }
    try console.write(Array(heldBack.utf8) + object.json.utf8.dropLast())
    heldBack = "}\n"
  }

  /// Leaves a line open after the whole ones, so that the next program does not take them for all the results.
  func breakOff() throws {
    guard hasStarted, !isREST, !Process.Stream.output.isTerminal else { return }
    try console.write("{".utf8)
  }

  func finish(count: Int?) throws {
    guard !printsCount else { return try console.write(line: String(count ?? 0)) }
    if let columns { return try columns.finish() }
    guard isREST else { return try console.write(heldBack.utf8) }
    var ending = hasStarted ? "]" : #"{"results":[]"#
    if let count { ending += #","count":\#(count)"# }
    try console.write(line: ending + "}")
  }
}
