import Wherefore
import WhereforeLint

/// A file of rows, such as `export/Player.jsonl.gz`, or `-` for standard input.
struct DataFile {
  /// The collection in which Parse Server keeps its schema.
  static let schemaClass = "_SCHEMA"
  private static let suffixes = ["json", "jsonl", "ndjson"]

  let path: String

  /// The name that diagnostics give.
  var name: String { path == "-" ? "<stdin>" : path }

  /// The name without its directory: `Player.jsonl.gz`.
  var baseName: String { path.parts(separatedBy: "/").last ?? path }

  /// The class that its name gives, if any: `Team` for `Team.jsonl`, and `_Join:fans:Team` for `_Join.fans.Team.jsonl`.
  var className: String? {
    var parts = baseName.parts(separatedBy: ".")
    if parts.last?.lowercased() == "gz" { parts.removeLast() }
    guard let suffix = parts.popLast(), Self.suffixes.contains(suffix.lowercased()), parts.first?.isEmpty == false
    else { return nil }
    guard parts[0].hasPrefix(JoinClass.prefix) else { return parts.joined(separator: ".") }
    // Windows allows no colon in a name, so MongoDB's tools escape it.
    return parts.joined(separator: ":").replacing("%3A", with: ":")
  }

  /// The export of `_SCHEMA` in the same directory, if there is one.
  var schemaBeside: DataFile? {
    guard path != "-" else { return nil }
    let directory = String(path.unicodeScalars.dropLast(baseName.unicodeScalars.count))
    let names = Self.suffixes.flatMap { ["\(Self.schemaClass).\($0)", "\(Self.schemaClass).\($0).gz"] }
    return names.map { DataFile(path: directory + $0) }.first { RawFile.size(of: $0.path) != nil }
  }

  /// Its text, unpacked if it is gzip.
  func open() throws(QueryError) -> InputFile { InputFile(try RawFile(path), unpacker: GzipInput.init) }

  func readSchema() throws(QueryError) -> SchemaFile { try SchemaFile(path: path, unpacker: GzipInput.init) }
}
