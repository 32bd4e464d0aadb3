import Wherefore

/// What `convert` can write: each target that is sent text, and the format string.
private let outputNames = TargetName.allCases.filter(\.isWritten).map(\.rawValue) + ["predicate"]

extension Option {
  static let to = Option(
    "to", outputNames.joined(separator: "|"), repeats: true, "What to write; each of them by default.")
  static let json = Option("json", "Print a request's parameters, or SQL and its bindings, as JSON.")
  fileprivate static let countAlone = Option("count", "Write what counts the matches, whatever the skip and limit.")
}

extension Command {
  static let convert = Command(
    name: "convert", operands: "[QUERY] [--to TARGET] [OPTION...]",
    summary: "Write a query as Parse where JSON, a REST request, SQL, a MongoDB command or a format string.",
    options: [.to, .json, .countAlone, .database, .layout, .collectionPrefix] + Option.query,
    examples: [
      #"wherefore convert "score > 1000 AND cheatMode == NO" --to parse"#,
      #"wherefore convert "level IN {3, 5}" --class Player"#,
      #"wherefore convert "name BEGINSWITH[c] %@" --arg se --class Player --order -score --limit 10 --to rest"#,
      #"wherefore convert "level IN {3, 5} OR wins < 5" --class Player --to sqlite"#,
      #"wherefore convert "age > 30" --to mongodb"#,
      #"echo '{"score":{"$gt":1000}}' | wherefore convert --to predicate"#,
    ], run: runConvert)

  private static func runConvert(_ invocation: Invocation, _ console: Console) throws {
    let output = try invocation.choice(.to, among: outputNames)
    guard invocation.all(.to).count == 1 || output == nil && !invocation.has(.json) else {
      throw UsageError("convert takes one --to, and needs it with --json: \(outputNames.joined(separator: ", ")).")
    }
    var input = try QueryInput(soleOperandOf: "convert", invocation, console)
    if invocation.has(.countAlone) {
      guard !input.query.className.isEmpty else { throw UsageError("--count needs a --class.") }
      input.query = input.query.countAlone
    }
    guard let output else { return try showEveryOutput(of: input, invocation, console) }
    try console.write(line: try text(of: input, as: output, invocation))
  }

  private static func text(of input: QueryInput, as output: String, _ invocation: Invocation) throws -> String {
    guard let name = TargetName(rawValue: output) else { return try formatString(of: input) }
    let target = try invocation.target(name, for: input)
    let form = invocation.has(.countAlone) && name.form == .query ? .count : name.form
    let written = try target.write(form, of: input.query, as: input.viewer, options: input.options)
    return (invocation.has(.json) ? written?.jsonText : written?.plainText) ?? ""
  }

  /// Prints each output under its name, with what that target says of the query. Only a bad query is an error.
  private static func showEveryOutput(of input: QueryInput, _ invocation: Invocation, _ console: Console) throws {
    let shared = DiagnosticList()
    var input = input
    input.options.onDiagnostic = shared.append
    _ = try input.options.resolve(input.query, as: input.viewer)
    console.report(shared.all)
    for output in outputNames {
      let own = DiagnosticList()
      input.options.onDiagnostic = own.append
      var lines: [String] = []
      do {
        lines = try text(of: input, as: output, invocation).parts(separatedBy: "\n").map(\.printable)
      } catch let refusal as QueryError {
        refusal.diagnostics.forEach(own.append)
        console.hasErrors = console.hasErrors || console.isStrict
      }
      let remarks = own.all.filter { !shared.all.contains($0) }
      lines += remarks.map { $0.headline(inColor: Process.Stream.output.takesColor) }.uniqued()
      try console.write(line: output + ":")
      for line in lines { try console.write(line: "  " + line) }
    }
  }

  private static func formatString(of input: QueryInput) throws -> String {
    try input.options.compile(input.query) { _, log in
      log.notePartsLeftOut(of: input.query, by: "A format string")
      return input.query.condition.formatString
    }
  }
}

/// The diagnostics of one compilation, which reports them on the caller's thread.
private final class DiagnosticList: @unchecked Sendable {
  private(set) var all: [QueryDiagnostic] = []

  func append(_ diagnostic: QueryDiagnostic) { all.append(diagnostic) }
}
