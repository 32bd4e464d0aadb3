import Wherefore
import WhereforeLint

/// A file of rows, such as `export/Player.jsonl.gz`, or `-` for standard input.
struct DataFile {
  /// The collection in which Parse Server keeps its schema.
  static let schemaClass = "_SCHEMA"
  private static let suffixes = ["json", "jsonl", "ndjson"]

  let path: String
  /// What stands before each class's name in this export, as Parse Server's `collectionPrefix` does.
  let prefix: String

  init(path: String, prefix: String = "") {
    self.path = path
    self.prefix = prefix
  }

  /// The name that diagnostics give.
  var name: String { path == "-" ? "<stdin>" : path }

  /// The name without its directory: `Player.jsonl.gz`.
  var baseName: String { path.parts(separatedBy: "/").last ?? path }

  /// The class that its name gives, if any: `Team` for `Team.jsonl`, and `_Join:fans:Team` for `_Join.fans.Team.jsonl`.
  var className: String? {
    var parts = String(baseName.trimmingPrefix(prefix)).parts(separatedBy: ".")
    if parts.last?.lowercased() == "gz" { parts.removeLast() }
    guard let suffix = parts.popLast(), Self.suffixes.contains(suffix.lowercased()), parts.first?.isEmpty == false
    else { return nil }
    guard parts[0].hasPrefix(JoinClass.prefix) else { return parts.joined(separator: ".") }
    // Windows allows no colon in a name, so MongoDB's tools escape it.
    return parts.joined(separator: ":").replacing("%3A", with: ":")
  }

  /// The prefix of the export, if this file is its `_SCHEMA`: `app_` for `app__SCHEMA.json`.
  var prefixAsSchema: String? {
    guard let name = className, name.hasSuffix(Self.schemaClass) else { return nil }
    return String(name.dropLast(Self.schemaClass.count))
  }

  /// The export of `_SCHEMA` in the same directory, if there is one, and this file with that export's prefix.
  var inExport: (file: DataFile, schema: DataFile)? {
    guard path != "-" else { return nil }
    let directory = String(path.unicodeScalars.dropLast(baseName.unicodeScalars.count))
    let prefixes = [""] + baseName.indices.filter { "_.-".contains(baseName[$0]) }.map { String(baseName[...$0]) }
    let endings = Self.suffixes.flatMap { [".\($0)", ".\($0).gz", ".\($0.uppercased())"] }
    for prefix in prefixes {
      let names = endings.map { directory + prefix + Self.schemaClass + $0 }
      guard let found = names.first(where: { RawFile.size(of: $0) != nil }) else { continue }
      return (DataFile(path: path, prefix: prefix), DataFile(path: found))
    }
    return nil
  }

  /// Its text, unpacked if it is gzip.
  func open() throws(QueryError) -> InputFile { InputFile(try RawFile(path), unpacker: GzipInput.init) }

  func readSchema() throws(QueryError) -> SchemaFile { try SchemaFile(path: path, unpacker: GzipInput.init) }
}
