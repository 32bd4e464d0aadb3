import WhereforeCore

// What an input is that does not start with an array, when no root says where its rows are.
extension ChunkScanner {
  enum InputForm {
    /// More of the input must be read to tell.
    case notYetKnown
    /// Values one after another, as in JSON Lines.
    case rows
    /// Documents with their rows under `results`.
    case export
    /// Something else, such as CSV, and why.
    case unreadable(String)
  }

  /// The keys that only a row has.
  static let objectKeys = ["objectId", "_id", "ACL", "_rperm"]

  /// The keys that Parse Server puts beside its results.
  private static let exportKeys = ["count", "className"]

  /// The keys that other servers put there, in lower case and without underscores.
  private static let pagingKeys: Set = [
    "count", "total", "totalcount", "totalresults", "totalpages", "page", "pages", "pagesize", "perpage", "offset",
    "skip", "limit", "next", "previous", "prev", "cursor", "nextcursor", "nextpage", "nextpagetoken", "hasmore",
    "links", "meta", "info", "paging", "pagination", "classname",
  ]

  func form(ofInputAt start: Position) -> InputForm {
    guard start[0] == "{" else { return form(ofTextAt: start) }
    guard root == nil else { return .rows }
    var probe = scanner.probe
    var ownKeys: [String] = []
    var results: Range<Position>?
    var next = Optional(probe.skipSpace(start + 1))
    while let key = next, let (name, value) = probe.member(at: key) {
      if Self.objectKeys.contains(name) { return .rows }
      let end = probe.nested(at: value, levels: program.limits.rowNesting + 1)
      if name == "results", value[0] == "[" {
        results = value..<(end ?? value)
        let isLong = (end ?? probe.failure?.position ?? limit) - start > Self.lookahead
        if isLong, Self.arePagingKeys(ownKeys) { return .export }
      } else {
        ownKeys.append(name)
      }
      guard let after = end.map({ probe.skipSpace($0) }) else { break }
      if after[0] == "}" {
        guard let results else { return .rows }
        return form(ofObject: start..<after + 1, results: results, ownKeys: ownKeys)
      }
      next = probe.take(",", at: after, else: .objectSeparator)
    }
    let fault = probe.failure?.position ?? limit
    let isTooLargeForRow = fault - start > program.limits.rowBytes
    if !isTooLargeForRow, needsMore(after: fault) { return .notYetKnown }
    return results != nil && (isTooLargeForRow || Self.arePagingKeys(ownKeys)) ? .export : .rows
  }

  private static func arePagingKeys(_ keys: [String]) -> Bool {
    keys.allSatisfy { pagingKeys.contains($0.lowercased().filter { $0 != "_" }) }
  }

  /// Whether a whole object with an array under `results` is a row itself, or holds the rows.
  private func form(ofObject object: Range<Position>, results: Range<Position>, ownKeys: [String]) -> InputForm {
    if ownKeys.allSatisfy(Self.exportKeys.contains) || object.count > program.limits.rowBytes { return .export }
    var probe = scanner.probe
    guard "{]n".utf8.contains(probe.skipSpace(results.lowerBound + 1)[0]) else { return .rows }
    // A query for a key that only the object has is about the object.
    let text = Bytes(start: results.lowerBound, count: results.count)
    let tested = (ownKeys + ["results"]).filter { program.inputs.contains(.key(ExactString($0))) }
    if tested.contains(where: { "\"\($0)\"".withBytes(text.offset) == nil }) { return .rows }
    if Self.arePagingKeys(ownKeys) { return .export }
    guard probe.skipSpace(object.upperBound) == limit else { return .rows }
    guard chunk.isLast else { return .notYetKnown }
    guard let key = tested.first else { return .export }
    let advice = "give --root results to test the results, or --root . to test the object"
    return .unreadable("Both this object and its results have the key \(key.quoted); \(advice).")
  }

  /// Tells bare values, and rows after a line of something else, from a file that is no JSON at all.
  private func form(ofTextAt start: Position) -> InputForm {
    var probe = scanner.probe
    if let next = probe.nested(at: start, levels: 0)?.endOfBlanks, next < limit, next[0] == "\n" { return .rows }
    let text = Bytes(start: start, count: min(limit - start, Self.lookahead))
    let lines = text.split(separator: UInt8(ascii: "\n"))
    if lines.contains(where: { $0.first { !$0.isJSONSpace }?.isOpeningBracket == true }) { return .rows }
    guard chunk.isLast || text.count == Self.lookahead else { return .notYetKnown }
    if start[0] == "<" { return .unreadable("The file is XML or HTML, not JSON.") }
    if text.prefix(64).contains(where: { $0 < 0x09 }) { return .unreadable("The file is binary, not JSON.") }
    guard lines.prefix(5).contains(where: Self.looksLikeCSV) else { return .rows }
    return .unreadable("The file is CSV or the like, not JSON; convert it to JSON Lines, or import it into SQLite.")
  }

  /// Whether a line has a delimiter outside quotes, and before any bracket.
  private static func looksLikeCSV(_ line: Slice<Bytes>) -> Bool {
    var brackets = BracketCount()
    for byte in line where brackets.open == 0 {
      brackets.add(byte)
      if !brackets.isInString, ",;\t|".utf8.contains(byte) { return true }
    }
    return false
  }
}
