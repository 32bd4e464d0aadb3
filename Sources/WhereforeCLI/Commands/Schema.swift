import Wherefore
import WhereforeLint
import WhereforeStore

extension Command {
  static let schema = Command(
    name: "schema", operands: "FILE",
    summary: "Print the classes and the mapping of an SQLite file, in the form that --schema takes.",
    options: [],
    examples: ["wherefore schema app.sqlite > mapping.json"], run: runSchema)

  private static func runSchema(_ invocation: Invocation, _ console: Console) throws {
    guard let path = invocation.operands.only else { throw UsageError("schema takes one SQLite file.") }
    try console.write(line: try SQLiteFile.reading(path) { try $0.layout().json })
  }
}

extension Invocation {
  func schemaFile() throws -> SchemaFile? { try self[.schema].map { try DataFile(path: $0).readSchema() } }
}
