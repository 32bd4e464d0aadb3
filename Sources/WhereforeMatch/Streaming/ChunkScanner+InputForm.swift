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
    /// Lines that are no JSON, such as a comment or a log, and then JSON from this position on.
    case header(end: Position)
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
        // For a viewer it must be read to its end, where an ACL may yet show it to be a row.
        if isLong, !program.hidesRows, Self.arePagingKeys(ownKeys) { return .export }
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
    if results != nil, isTooLargeForRow || Self.arePagingKeys(ownKeys) { return .export }
    return isTooLargeForRow ? .rows : form(ofMalformedObjectAt: start)
  }

  /// An object that may have results is skipped as one row only if it is plainly one line among others.
  private func form(ofMalformedObjectAt start: Position) -> InputForm {
    guard !stopsAtError else { return .rows }
    let text = Bytes(start: start, count: min(limit - start, program.limits.rowBytes))
    let length = BracketCount.lengthOfElement(startingAt: text) ?? text.prefix { $0 != "\n" }.count
    let isFollowed = text[length...].contains { !$0.isJSONSpace }
    let object = text.part(0..<length)
    // A row that lacks its last bracket seems to run on, so the next line that starts a row ends it.
    let ownText = object.part(0..<(object.offset(of: Bytes(literal: "\n{")) ?? length))
    let isWhole = isFollowed || chunk.isLast || text.count == program.limits.rowBytes
    guard ownText.offset(of: Bytes(literal: "\"results\"")) != nil else {
      return isWhole || ownText.count < length ? .rows : .notYetKnown
    }
    guard isWhole else { return .notYetKnown }
    return isFollowed && !object.contains { $0 == "\n" } ? .rows : .export
  }

  private static func arePagingKeys(_ keys: [String]) -> Bool {
    keys.allSatisfy { pagingKeys.contains($0.lowercased().filter { $0 != "_" }) }
  }

  /// Whether a whole object with an array under `results` is a row itself, or holds the rows.
  private func form(ofObject object: Range<Position>, results: Range<Position>, ownKeys: [String]) -> InputForm {
    if ownKeys.allSatisfy(Self.exportKeys.contains) || object.count > program.limits.rowBytes { return .export }
    var probe = scanner.probe
    guard "{]n".utf8.contains(probe.skipSpace(results.lowerBound + 1)[0]) else { return .rows }
    func resultsMention(_ key: String) -> Bool {
      "\"\(key)\"".withBytes(Bytes(start: results.lowerBound, count: results.count).offset) != nil
    }
    func doubt(_ reason: String) -> InputForm {
      .unreadable("\(reason); give --root results to test the results, or --root . to test the object.")
    }
    let hidesResults = program.hidesRows && ["ACL", "_rperm"].contains(where: resultsMention)
    let asRow = hidesResults ? doubt("This object seems to be a row, but its results have ACLs") : .rows
    // A query for a key that only the object has is about the object.
    let tested = (ownKeys + ["results"]).filter { program.inputs.contains(.key(ExactString($0))) }
    guard tested.allSatisfy(resultsMention) else { return asRow }
    if Self.arePagingKeys(ownKeys) { return .export }
    guard probe.skipSpace(object.upperBound) == limit else { return asRow }
    guard chunk.isLast else { return .notYetKnown }
    return tested.first.map { doubt("Both this object and its results have the key \($0.quoted)") } ?? .export
  }

  /// Tells bare values, and rows after a line of something else, from a file that is no JSON at all.
  private func form(ofTextAt start: Position) -> InputForm {
    var probe = scanner.probe
    let afterValue = probe.nested(at: start, levels: 0)?.endOfBlanks
    if let afterValue, afterValue < limit, afterValue[0] == "\n" { return .rows }
    let text = Bytes(start: start, count: min(limit - start, Self.lookahead))
    let lines = text.split(separator: UInt8(ascii: "\n"))
    if let json = lines.first(where: { $0.first { !$0.isJSONSpace }?.isOpeningBracket == true }) {
      return afterValue != nil && program.takesBareValues ? .rows : .header(end: start + json.startIndex)
    }
    guard chunk.isLast || text.count == Self.lookahead else { return .notYetKnown }
    if start[0] == "<" { return .unreadable("The file is XML or HTML, not JSON.") }
    if text.prefix(64).contains(where: { $0 < 0x09 }) { return .unreadable("The file is binary, not JSON.") }
    if lines.prefix(5).contains(where: Self.looksLikeCSV) {
      return .unreadable("The file is CSV or the like, not JSON; convert it to JSON Lines, or import it into SQLite.")
    }
    // Skipping such a line would skip the rows on it.
    let hidesRows = afterValue == nil && text.contains { $0 == "{" }
    return hidesRows ? .unreadable(message(for: .value, at: start)) : .rows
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
