import Wherefore
import WhereforeStore

extension Option {
  static let data = Option("data", "DIRECTORY", "The classes for sub-queries, includes and roles, as <Class>.jsonl.")
  static let threads = Option("threads", "N", "How many threads to scan on; all cores by default.")
}

extension Command {
  static let filter = Command(
    name: "filter", operands: "QUERY [FILE...] [OPTION...]",
    summary: "Print the objects that match, from JSON, a Parse or MongoDB export, or an SQLite file.",
    options: Option.results + [.data, .threads] + Option.reading + Option.query,
    examples: [
      #"wherefore filter "score > 1000 AND name BEGINSWITH[c] 'se'" scores.jsonl"#,
      #"wherefore filter '{"skills":"flying"}' --count < scores.jsonl.gz"#,
      #"wherefore filter "stars > 100" --root data.items --keys name,stars --output table response.json"#,
      #"wherefore filter "distance(location, geo(37.77, -122.42)) <= km(500)" --order -score --limit 3 scores.jsonl"#,
      #"wherefore filter "team.city == 'Oslo'" --class Player --data export --schema schema.json --user u01"#,
      #"wherefore filter "ANY books.title CONTAINS[cd] 'cafe'" app.sqlite --class authors"#,
    ], run: runFilter)

  private static func runFilter(_ invocation: Invocation, _ console: Console) throws {
    var paths = invocation.operands[...]
    let text = try QueryText(invocation, operands: &paths)
    guard let database = paths.first(where: SQLiteFile.isOne) else {
      return try FileFilter(text, files: paths.map { DataFile(path: $0) }, invocation, console).run()
    }
    guard paths.count == 1, !invocation.has(.data), !invocation.has(.root) else {
      throw UsageError("An SQLite file is filtered alone, with no other file, no --data and no --root.")
    }
    let input = try QueryInput(text, invocation, console)
    var printer = try ResultPrinter(of: input.query, invocation, console)
    try TableFilter.run(input, on: database, printer: &printer)
  }
}
