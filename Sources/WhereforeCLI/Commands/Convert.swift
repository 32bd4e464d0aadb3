import Wherefore

extension Option {
  static let to = Option(
    "to", "parse|rest|sqlite|postgres|predicate", repeats: true, "What to write.")
  static let json = Option("json", "Print a request's parameters, or SQL and its bindings, as JSON.")
}

extension Command {
  static let convert = Command(
    name: "convert", operands: "[QUERY] --to TARGET [OPTION...]",
    summary: "Write a query as Parse where JSON, a REST request, SQL or a format string.",
    options: [.to, .json, .layout] + Option.query,
    examples: [
      #"wherefore convert "score > 1000 AND cheatMode == NO" --to parse"#,
      #"wherefore convert "name BEGINSWITH[c] %@" --arg se --class Player --order -score --limit 10 --to rest"#,
      #"wherefore convert "level IN {3, 5} OR wins < 5" --class Player --to sqlite"#,
      #"echo '{"score":{"$gt":1000}}' | wherefore convert --to predicate"#,
    ]
  ) { invocation, console in
    let targets = ["parse", "rest", "sqlite", "postgres", "predicate"]
    guard let target = try invocation.choice(.to, among: targets), invocation.all(.to).count == 1 else {
      throw UsageError("convert needs one --to: \(targets.joined(separator: ", ")).")
    }
    var operands = invocation.operands[...]
    let text = try QueryText(invocation, operands: &operands, orStandardInput: true)
    guard operands.isEmpty else { throw UsageError("convert takes one query; put quotes around the whole of it.") }
    try console.write(line: try convert(try QueryInput(text, invocation, console), to: target, invocation))
  }

  private static func convert(_ input: QueryInput, to target: String, _ invocation: Invocation) throws -> String {
    switch target {
    case "parse":
      return try input.query.parseWhere(profile: input.profile, options: input.options)
    case "rest":
      let request = try input.query.restRequest(profile: input.profile, as: input.viewer, options: input.options)
      return invocation.has(.json)
        ? request.parameters.json : input.query.className.isEmpty ? request.encodedQuery : request.description
    case "predicate":
      return try input.options.compile(input.query) { _, log in
        log.notePartsLeftOut(of: input.query, by: "A format string")
        return input.query.condition.formatString
      }
    default:
      let sql = try input.sql(target == "sqlite" ? .sqlite : .postgres, layout: try invocation.sqlLayout())
      return invocation.has(.json) ? sql.json : sql.inlined
    }
  }
}
