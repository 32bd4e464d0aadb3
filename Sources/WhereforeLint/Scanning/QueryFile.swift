import Wherefore

/// Files that hold nothing but queries.
package enum QueryFile {
  /// The queries of a `.predicate` file, one a line. A comment starts with `//`, or with a `#` that is not part of a key.
  static func scan(predicates file: [UInt8]) -> (queries: [FoundQuery], comments: [Range<Int>]) {
    var (queries, comments) = ([FoundQuery](), [Range<Int>]())
    for line in file.split(whereSeparator: \.endsLine) {
      let end = commentStart(in: line) ?? line.endIndex
      if end < line.endIndex { comments.append(end..<line.endIndex) }
      guard let first = line[..<end].firstIndex(where: { $0 > 0x20 }),
        let last = line[..<end].lastIndex(where: { $0 > 0x20 })
      else { continue }
      queries.append(FoundQuery(text: EmbeddedText(file, range: first..<last + 1), range: first..<last + 1))
    }
    return (queries, comments)
  }

  private static func commentStart(in line: ArraySlice<UInt8>) -> Int? {
    var (index, quote) = (line.startIndex, UInt8?.none)
    while index < line.endIndex {
      let (byte, next) = (line[index], index + 1 < line.endIndex ? line[index + 1] : 0)
      if quote == nil, byte == "/" && next == "/" || byte == "#" && !next.isIdentifier { return index }
      if byte == quote { quote = nil } else if quote == nil, byte == "'" || byte == "\"" { quote = byte }
      index += quote != nil && byte == "\\" ? 2 : 1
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
    return condition.string?.trimmed.hasPrefix("{") ?? condition.members.map {
      $0.allSatisfy { !operators.contains($0.key) }
    } ?? false
  }

  /// Whether a JSON file that was met in a directory is a query. Most are not, and only one that plainly is gets checked.
  static func looksLikeQuery(_ source: SourceText) -> Bool {
    guard source.mentions("\"$") || source.mentions("\"where\""), source.bytes.count <= QueryLimits().textBytes,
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

  private static func hasOperator(_ json: JSON) -> Bool {
    json.members?.contains { member in
      connectives.contains(member.key)
        || member.value.members?.contains {
          $0.key.hasPrefix("$") && !otherFormatsKeys.contains($0.key) && isNearOperator($0.key)
        } == true
    } == true
  }

  /// Any key as short as `$os` is a slip away from some operator.
  private static func isNearOperator(_ key: String) -> Bool {
    operators.contains(key) || key.utf8.count > 3 && Spelling.nearest(to: key, among: operators) != nil
  }

  private static let connectives = ["$and", "$or", "$nor", "$relatedTo"]
  /// Parse's operators on a field, and those of MongoDB that people take for them.
  private static let operators = Set(
    RequestText.fieldOperators + ["$not", "$size", "$elemMatch", "$near", "$like", "$between"])
  private static let otherFormatsKeys: Set = ["$id", "$ref", "$oid", "$env"]
}
