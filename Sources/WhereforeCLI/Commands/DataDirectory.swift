import Wherefore

/// A directory with a file for each class: `<Class>.jsonl` or `.json`, and `_Join.<key>.<Class>.jsonl` for a Relation.
struct DataDirectory {
  /// A class is looked up among these, so that its name, which a query gives, is never part of a path.
  let files: [(className: String, path: String)]

  init(_ path: String) throws(QueryError) {
    guard let names = try Process.entries(of: path) else {
      throw QueryError(.unreadableFile, "This is not a directory.", inFile: path)
    }
    files = names.compactMap { name in
      Self.className(ofFile: name).map { ($0, path.hasSuffix("/") ? path + name : path + "/" + name) }
    }
  }

  /// Nil for a file that holds no class. A Relation's is `_Join:<key>:<Class>`.
  static func className(ofFile path: String) -> String? {
    let name = path.parts(separatedBy: "/").last ?? path
    let parts = name.parts(separatedBy: ".")
    guard parts.count > 1, !parts[0].isEmpty, ["jsonl", "json", "ndjson"].contains(parts[parts.count - 1].lowercased())
    else { return nil }
    return parts.dropLast().joined(separator: parts[0] == JoinClass.prefix ? ":" : ".")
  }

  func paths(of className: String) throws -> [String] {
    let paths = files.filter { ExactString($0.className) == ExactString(className) }.map(\.path)
    guard paths.count > 1 else { return paths }
    throw QueryError(
      .unreadableFile, "The class \(className.quoted) is also in \(paths[1].quoted); remove one of the two.",
      inFile: paths[0])
  }

  /// A class with no file is empty, but beside a file of almost that name it is more likely mistyped.
  func doubts(about className: String) -> [QueryDiagnostic] {
    let hint = Spelling.hint(for: className, among: files.map(\.className))
    return hint.isEmpty ? [] : [QueryDiagnostic(.unknownClass, "The class \(className.quoted) has no file.\(hint)")]
  }
}
