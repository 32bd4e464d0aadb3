import Wherefore

/// Reads and recognises files that hold nothing but queries, such as `feed.predicate` and `feed.json`.
package enum QueryFile {
  /// The queries of a `.predicate` file, one a line. A comment starts with `//`, or with a `#` that is not part of a
  /// key.
  static func scan(predicates file: [UInt8]) -> FileScan {
    var scan = FileScan()
    for line in file.split(whereSeparator: \.endsLine) {
      let end = commentStart(in: line) ?? line.endIndex
      if end < line.endIndex { scan.comments.append(end..<line.endIndex) }
      guard let first = line[..<end].firstIndex(where: { !$0.isBlank }),
        let last = line[..<end].lastIndex(where: { !$0.isBlank })
      else { continue }
      let range = first..<last + 1
      scan.queries.append(FoundQuery(texts: [EmbeddedText(file, range: range)], range: range))
    }
    return scan
  }

  private static func commentStart(in line: ArraySlice<UInt8>) -> Int? {
    var index = line.startIndex
    var openQuote: UInt8?
    while index < line.endIndex {
      let byte = line[index]
      let next = index + 1 < line.endIndex ? line[index + 1] : 0
      if let quote = openQuote {
        if byte == quote { openQuote = nil }
        if byte == "\\" { index += 1 }
      } else if byte == "'" || byte == "\"" {
        openQuote = byte
      } else if (byte == "/" && next == "/") || (byte == "#" && !next.isIdentifier) {
        return index
      }
      index += 1
    }
    return nil
  }

  /// Whether JSON is a request's parameters rather than a `where`.
  static func isRequest(_ json: JSON) -> Bool {
    let keys = json.members?.map(\.key) ?? []
    guard json["where"] == nil else { return holdsWhere(json) }
    return keys.contains(where: RequestParameters.ofQuery.contains) && keys.allSatisfy(RequestParameters.isKnown)
      && !hasOperator(json)
  }

  /// Whether JSON has a whole condition under the key `where`, and not a test of that key.
  package static func holdsWhere(_ json: JSON) -> Bool {
    guard let condition = json["where"] else { return false }
    if let text = condition.string { return text.trimmed.hasPrefix("{") }
    guard let members = condition.members else { return false }
    return members.allSatisfy { !operators.contains($0.key) }
  }

  /// Whether a JSON file that was met in a directory is a query. Most are not, and only one that plainly is gets
  /// checked.
  static func looksLikeQuery(_ source: SourceText) -> Bool {
    guard source.mentions("\"$") || source.mentions("\"where\"") else { return false }
    guard source.bytes.count <= QueryLimits().textBytes,
      let json = try? JSONReader.read(data: source, limits: QueryLimits()), let members = json.members
    else { return false }
    if json["where"] != nil, members.allSatisfy({ RequestParameters.isKnown($0.key) }) {
      return isRequest(json)
    }
    return json["$schema"] == nil && hasOperator(json)
  }

  /// Why a file that names one of Parse's operators is not JSON. It may be a template, so this is only a warning.
  static func faultInLikelyQuery(_ source: SourceText) -> QueryDiagnostic? {
    guard source.bytes.count <= QueryLimits().textBytes, source.looksLikeWhere, source.mentions("\"$"),
      (RequestText.fieldOperators + connectives).contains(where: { source.mentions("\"\($0)\"") })
    else { return nil }
    do { _ = try JSONReader.read(query: source, limits: QueryLimits()) } catch {
      var doubt = error.diagnostics.first { $0.cause == .invalidJSON }
      doubt?.severity = .warning
      return doubt
    }
    return nil
  }

  /// Whether the top level has a connective such as `$or`, or a key whose value has an operator such as `$gt`.
  private static func hasOperator(_ json: JSON) -> Bool {
    for member in json.members ?? [] {
      if connectives.contains(member.key) { return true }
      for test in member.value.members ?? [] where looksLikeOperator(test.key) { return true }
    }
    return false
  }

  /// Whether a key is an operator or a misspelling of one, such as `$exist`.
  private static func looksLikeOperator(_ key: String) -> Bool {
    guard key.hasPrefix("$"), !otherFormatsKeys.contains(key) else { return false }
    if operators.contains(key) { return true }
    // Any key as short as `$os` is one letter away from some operator.
    return key.utf8.count > 3 && Spelling.nearest(to: key, among: operators) != nil
  }

  private static let connectives = ["$and", "$or", "$nor", "$relatedTo"]
  /// Parse's operators on a field, and those of MongoDB that people take for them.
  private static let operators = Set(
    RequestText.fieldOperators + ["$not", "$size", "$elemMatch", "$near", "$like", "$between"])
  /// Keys of JSON Schema, MongoDB's exports and the like, which are not taken for misspelt operators.
  private static let otherFormatsKeys: Set = ["$id", "$ref", "$oid", "$env"]
}
