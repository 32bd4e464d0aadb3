/// The pages that `wherefore --help` and `wherefore convert --help` print.
enum Help {
  /// A line of a table in two columns: `--limit N` and `Give at most N results.`
  private typealias Row = (term: String, meaning: String)

  /// A longer term gets a line to itself, so that it does not push every meaning to the right.
  private static let widestTerm = 26

  static func overview(of commands: [Command]) -> String {
    """
    Wherefore compiles NSPredicate format strings and Parse queries to Parse JSON, SQL or MongoDB, and runs them on files.

    Usage: wherefore COMMAND [OPTION...]

    Commands:
    \(table(commands.map { ($0.name, $0.summary) }))

    Examples:
    \(indented(commands.compactMap(\.examples.first)))

    'wherefore COMMAND --help' lists a command's options, and 'wherefore --version' shows the version.
    The exit status is 0 when done, 1 for an error in the query or the data, and 2 for wrong usage.
    """
  }

  static func page(for command: Command) -> String {
    """
    \(command.summary)

    Usage: wherefore \(command.name) \(command.operands)

    Examples:
    \(indented(command.examples))

    Options:
    \(table(command.allOptions.map { ($0.usage, $0.meaning) }))
    """
  }

  private static func indented(_ lines: [String]) -> String { lines.map { "  " + $0 }.joined(separator: "\n") }

  private static func table(_ rows: [Row]) -> String {
    let width = min(widestTerm, rows.map(\.term.count).max() ?? 0)
    var lines: [String] = []
    for (term, meaning) in rows {
      if term.count > width {
        lines.append(term)
        lines.append(String(repeating: " ", count: width) + "  " + meaning)
      } else {
        lines.append(term + String(repeating: " ", count: width - term.count) + "  " + meaning)
      }
    }
    return indented(lines)
  }
}
