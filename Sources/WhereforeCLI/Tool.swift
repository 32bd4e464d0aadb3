import Wherefore

/// The `wherefore` program: it picks the command that the arguments name, runs it and reports what went wrong.
///
///     Tool.run(["convert", "score > 1000", "--to", "parse"])  // prints {"score":{"$gt":1000}} and returns 0
enum Tool {
  static let version = "0.1.0"

  static let commands: [Command] =
    [.convert, .filter, .route, .fetch, .explain, .check, .schema] + Command.store + [.completions]

  /// The exit status: 0 when done, 1 for an error in the query or the data, 2 for wrong usage.
  static func run(_ arguments: [String]) -> Int32 {
    let console = Console()
    defer { console.progress.erase() }
    var command: Command?
    do {
      var invocation = try Invocation(arguments, knowing: commands.flatMap(\.options) + Option.universal)
      console.reportsAsJSON = try invocation.choice(.diagnostics, among: ["text", "json"]) == "json"
      console.isStrict = invocation.has(.strict)
      command = try invocation.takeCommand(among: commands)
      try perform(command, invocation, console)
      try console.flush()
    } catch let error as UsageError {
      let help = command.map { "wherefore \($0.name) --help" } ?? "wherefore --help"
      console.writeToStandardError("error: \(error.message.printable)\nSee '\(help)'.")
      return 2
    } catch is ClosedPipe {
      // The reader has seen enough, which is no error and takes none back.
    } catch {
      try? console.flush()
      let failure = error as? QueryError ?? QueryError(.unreadableFile, "\(error)")
      console.report(failure.diagnostics)
    }
    return console.hasErrors ? 1 : 0
  }

  private static func perform(_ command: Command?, _ invocation: Invocation, _ console: Console) throws {
    if invocation.has(.version) { return try console.write(line: "wherefore \(version)") }
    if invocation.has(.help) {
      let page = command.map(Help.page) ?? Help.overview(of: commands)
      return try console.write(line: page)
    }
    guard let command else {
      let names = commands.map(\.name).joined(separator: ", ")
      throw UsageError("A command is needed: \(names).")
    }
    try invocation.checkOptions(of: command)
    try command.run(invocation, console)
  }
}
