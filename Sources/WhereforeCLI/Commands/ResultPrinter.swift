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

  init(_ invocation: Invocation, _ console: Console) throws(UsageError) {
    self.console = console
    printsCount = invocation.has(.count)
    isREST = try invocation.choice(.output, among: ["lines", "rest"]) == "rest"
  }

  /// Whether there is a place for a count that the query asks for.
  var showsCount: Bool { isREST }

  mutating func print(_ hits: Hits) throws {
    if isREST {
      for index in 0..<hits.lines.count { try print(json: hits.lines[index].dropLast()) }
    } else if hits.lines.count > 0 {
      try console.write(hits.lines.bytes)
      // A program that reads our pipe should get each line without delay.
      try console.flush()
    }
    for value in hits.values { try print(json: value.json.utf8) }
  }

  mutating func print(json: some Collection<UInt8>) throws {
    if isREST { try console.write((hasStarted ? "," : #"{"results":["#).utf8) }
    try console.write(json)
    if !isREST { try console.write("\n".utf8) }
    hasStarted = true
  }

  /// Ends lines that are incomplete with Parse's form of an error, so that `store import` does not take them for all.
  /// The other forms of output show it by what they lack.
  func breakOff(code: Int, reason: String) throws {
    guard hasStarted, !isREST, !Process.Stream.output.isTerminal else { return }
    try console.write(line: QueryValue.object(["code": code.queryValue, "error": .string(reason)]).json)
  }

  func finish(count: Int?) throws {
    guard !printsCount else { return try console.write(line: String(count ?? 0)) }
    guard isREST else { return }
    var ending = hasStarted ? "]" : #"{"results":[]"#
    if let count { ending += #","count":\#(count)"# }
    try console.write(line: ending + "}")
  }
}
