import Wherefore

/// What `convert` can write: each target that is sent text, and the format string.
private let outputNames = TargetName.allCases.filter(\.isWritten).map(\.rawValue) + ["predicate"]

extension Option {
  static let to = Option("to", outputNames.joined(separator: "|"), repeats: true, "What to write.")
  static let json = Option("json", "Print a request's parameters, or SQL and its bindings, as JSON.")
}

extension Command {
  static let convert = Command(
    name: "convert", operands: "[QUERY] --to TARGET [OPTION...]",
    summary: "Write a query as Parse where JSON, a REST request, SQL or a format string.",
    options: [.to, .json, .database, .layout] + Option.query,
    examples: [
      #"wherefore convert "score > 1000 AND cheatMode == NO" --to parse"#,
      #"wherefore convert "name BEGINSWITH[c] %@" --arg se --class Player --order -score --limit 10 --to rest"#,
      #"wherefore convert "level IN {3, 5} OR wins < 5" --class Player --to sqlite"#,
      #"echo '{"score":{"$gt":1000}}' | wherefore convert --to predicate"#,
    ], run: runConvert)

  private static func runConvert(_ invocation: Invocation, _ console: Console) throws {
    guard let output = try invocation.choice(.to, among: outputNames), invocation.all(.to).count == 1 else {
      throw UsageError("convert needs one --to: \(outputNames.joined(separator: ", ")).")
    }
    let input = try QueryInput(soleOperandOf: "convert", invocation, console)
    guard let name = TargetName(rawValue: output) else { return try console.write(line: try formatString(of: input)) }
    let target = try invocation.target(name, for: input)
    if let written = try target.write(name.form, of: input.query, as: input.viewer, options: input.options) {
      try console.write(line: invocation.has(.json) ? written.jsonText : written.plainText)
    }
  }

  private static func formatString(of input: QueryInput) throws -> String {
    try input.options.compile(input.query) { _, log in
      log.notePartsLeftOut(of: input.query, by: "A format string")
      return input.query.condition.formatString
    }
  }
}
