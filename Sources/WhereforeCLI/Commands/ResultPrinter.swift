import Wherefore

extension Option {
  static let count = Option("count", "Print only the number of matches, whatever the skip and limit.")
  static let output = Option("output", "lines|rest", "Print JSON Lines, or {\"results\":[…]} as Parse Server does.")

  /// The options that say how results are printed.
  static let results = [count, output]
}

/// Prints a query's results as they arrive: one object a line, or `{"results":[…],"count":2}` with `--output rest`.
struct ResultPrinter {
  /// Whether the count is all that is printed.
  let printsCount: Bool
  private let isREST: Bool
  private let console: Console
  private var hasStarted = false
  private var heldBack = ""

  init(_ invocation: Invocation, _ console: Console) throws(UsageError) {
    self.console = console
    printsCount = invocation.has(.count)
    isREST = try invocation.choice(.output, among: ["lines", "rest"]) == "rest"
  }

  /// Whether there is a place for a count that the query asks for.
  var showsCount: Bool { isREST }

  /// Whether a terminal's cursor stands after results, where nothing else may be written.
  var isInMidLine: Bool { isREST && hasStarted && Process.Stream.output.isTerminal }

  mutating func print(_ hits: Hits) throws {
    if isREST {
      for index in 0..<hits.lines.count { try print(json: hits.lines[index].dropLast()) }
    } else if hits.lines.count > 0 {
      try console.write(hits.lines.bytes)
      // A program that reads our pipe should get each line without delay.
      try console.flush()
      hasStarted = true
    }
    for value in hits.values { try print(json: value.json.utf8) }
  }

  mutating func print(json: some Collection<UInt8>) throws {
    if isREST { try console.write((hasStarted ? "," : #"{"results":["#).utf8) }
    try console.write(json)
    if !isREST { try console.write("\n".utf8) }
    hasStarted = true
  }

  /// Prints an object of a download, which may break off at any time. The line's last brace waits for the next object
  /// or the end, so that lines which stop short are not valid JSON and no program takes them for all the results.
  mutating func print(downloaded object: QueryObject) throws {
    guard !isREST, !Process.Stream.output.isTerminal else { return try print(json: object.json.utf8) }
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
    guard isREST else { return try console.write(heldBack.utf8) }
    var ending = hasStarted ? "]" : #"{"results":[]"#
    if let count { ending += #","count":\#(count)"# }
    try console.write(line: ending + "}")
  }
}
