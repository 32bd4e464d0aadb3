import Wherefore

extension Command {
  static let explain = Command(
    name: "explain", operands: "QUERY --to TARGET [OPTION...]",
    summary: "Show a query's tree, the part that a target runs, the rest, and what is assumed.",
    options: [.target, .database, .layout, .collectionPrefix] + Option.query,
    examples: [
      #"wherefore explain "level > 3 AND wins > losses" --class Player --limit 10 --to parse"#,
      #"wherefore explain "score > 1000 AND name MATCHES 'S.*n'" --class Player --to sqlite"#,
    ], run: runExplain)

  private static func runExplain(_ invocation: Invocation, _ console: Console) throws {
    guard let name = try invocation.targetNames().only else {
      throw UsageError("explain needs one --to: \(TargetName.allCases.map(\.rawValue).joined(separator: ", ")).")
    }
    let input = try QueryInput(soleOperandOf: "explain", invocation, console)
    let target = try invocation.target(name, for: input)
    let plan = try input.query.plan(for: target, options: input.options)
    let reasons = reasons(forRemainderOf: plan, input, on: target)
    let requests = try target.requests(for: plan.pushed, as: input.viewer, options: plan.options)
    let sections: [(title: String, lines: [String])] = [
      ("Tree", input.query.condition.node.outline + input.query.shapeOutline),
      ("Pushed to \(name.rawValue)", plan.pushed.summary),
      ("Remainder, for the matcher", plan.remainder?.summary ?? []),
      ("Reasons", reasons.map(\.message).uniqued()),
      ("Output", requests.map(\.readableText)),
      ("Assumptions", plan.assumptions.map(\.message).uniqued()),
    ]
    for (title, lines) in sections {
      try console.write(line: title + ":")
      for line in lines.isEmpty ? ["none"] : lines { try console.write(line: "  " + line.printable) }
    }
  }

  /// Why the target cannot run the whole query. Empty if it can.
  private static func reasons(forRemainderOf plan: QueryPlan, _ input: QueryInput, on target: QueryTarget)
    -> [QueryDiagnostic]
  {
    guard plan.remainder != nil else { return [] }
    var obstacles: [QueryDiagnostic.Kind] = [.unsupported, .hazard]
    if input.options.isStrict { obstacles.append(.assumption) }
    let diagnostics = input.query.diagnostics(for: target, options: plan.options)
    return diagnostics.filter { $0.severity == .error || obstacles.contains($0.kind) }
  }
}

extension Node {
  /// One line for each connective and each clause, indented by depth.
  fileprivate var outline: [String] {
    func group(_ name: String, _ nodes: [Node]) -> [String] {
      let children = nodes.flatMap(\.outline)
      return [name] + children.map { "  " + $0 }
    }
    return switch self {
    case .all(let nodes): group("AND", nodes)
    case .any(let nodes): group("OR", nodes)
    case .not(let inner): group("NOT", [inner])
    case .constant, .comparison, .constraint, .related, .invalid: [FormatPrinter.format(self)]
    }
  }
}

extension ObjectQuery {
  /// The condition as a format string, then the other parts.
  fileprivate var summary: [String] { [condition.formatString] + shapeOutline }

  /// One line for each part other than the class and the condition: `order -score`, `limit 10`.
  fileprivate var shapeOutline: [String] {
    var lines: [String] = []
    func addList(_ name: String, _ items: [String]) {
      if !items.isEmpty { lines.append(name + " " + items.joined(separator: ",")) }
    }
    addList("order", shape.order.map(\.spelling))
    if skipCount > 0 { lines.append("skip \(skipCount)") }
    if let limitCount { lines.append("limit \(limitCount)") }
    if asksForCount { lines.append("count") }
    addList("keys", shape.projection.selected?.map(\.description) ?? [])
    addList("excludeKeys", shape.projection.excluded.map(\.description))
    addList("include", shape.projection.included.map(\.description))
    return lines
  }
}
