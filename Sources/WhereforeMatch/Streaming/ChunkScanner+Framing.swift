import WhereforeCore

// The structure around the rows.
extension ChunkScanner {
  /// How far the scan looks ahead where the next bytes alone do not tell what they are.
  static let lookahead = 256 << 10

  /// Moves past one bracket, comma, or part of a document or of a broken row.
  /// False if that needs more input, or is malformed.
  mutating func structure() -> Bool {
    switch framing {
    case .brokenLine(let indent, let brackets): return skipFirstLine(indent: indent, after: brackets)
    case .afterBrokenLine(let indent): return leaveFirstLine(indent: indent)
    case .brokenRow(let indent): return skipLaterLine(indent: indent)
    case .besideRows(let level, let brackets) where position < limit: return skipValue(in: level, after: brackets)
    default: break
    }
    let start = scanner.skipSpace(position)
    guard start < limit else { return finish(at: start) }
    if framing == .start || framing == .closed, start[0] == InputFile.utf8Mark[0] {
      if let end = endOfByteOrderMark(at: start) { return move(to: end, framing) }
      if needsMore(after: start) { return false }
    }
    switch framing {
    case .start: return openInput(at: start)
    case .closed: return openContainer(at: start)
    case .afterRow(.member): return move(to: start, afterRows)
    case .opened(let container) where start[0] != "]": return move(to: start, .beforeRow(container))
    case .afterRow(let container) where start[0] == ",": return move(to: start + 1, .beforeRow(container))
    case .opened(let container), .afterRow(let container):
      guard start[0] == "]" else { return broken(.arraySeparator, at: start) }
      return move(to: start + 1, container == .array ? .closed : afterRows)
    case .beforeKey(let level): return member(at: start, in: level)
    case .afterValue(let level): return separator(at: start, in: level)
    case .rows, .beforeRow, .brokenLine, .afterBrokenLine, .brokenRow, .besideRows: return false
    }
  }

  /// Moves past the white space at the end of the chunk. At the end of the input, an open array is an error.
  mutating func finish(at end: Position) -> Bool {
    if chunk.isLast, ![.start, .rows, .closed].contains(framing) { return broken(.truncated, at: end) }
    // Blanks at the start of a line belong to its row.
    var lineStart = position
    if let newline = Bytes(start: position, count: end - position).lastIndex(of: UInt8(ascii: "\n")) {
      lineStart += newline + 1
    }
    let keepsBlanks = (framing == .rows || framing == .start) && end - lineStart < Self.lookahead
    let next = keepsBlanks ? lineStart : end
    return next > position && move(to: next, framing)
  }

  mutating func move(to next: Position, _ framing: Framing) -> Bool {
    self.position = next
    self.framing = framing
    return true
  }

  /// Ends the scan with an error that no skipping gets past.
  mutating func broken(_ message: String, at place: Position) -> Bool {
    report(QueryError(.malformedRow, message), at: place, isSkippable: false)
  }

  /// The same for a fault in the JSON, unless more input may show that it is none, or what its cause is.
  mutating func broken(_ fault: JSONFault, at place: Position) -> Bool {
    guard !needsMore(after: place) else { return false }
    return broken(message(for: fault, at: place), at: place)
  }

  func message(for fault: JSONFault, at place: Position) -> String {
    (place < limit ? fault : .truncated).message(at: min(place, limit) - base, in: chunk.bytes)
  }

  /// Tells from the first value whether the input is an array, a document, or rows one after another.
  private mutating func openInput(at start: Position) -> Bool {
    guard start[0] != "[", root?.isEmpty != false else { return openContainer(at: start) }
    switch form(ofInputAt: start) {
    case .notYetKnown: return false
    case .export: return openContainer(at: start)
    case .header(let end): return skipHeader(start..<end)
    case .unreadable(let reason): return broken(reason, at: start)
    case .rows:
      scanner.lines -= Bytes(start: position, count: start - position).count { $0 == "\n" }
      return move(to: position, .rows)
    }
  }

  private mutating func skipHeader(_ header: Range<Position>) -> Bool {
    let text = Bytes(start: header.lowerBound, count: header.count)
    for line in text.split(separator: UInt8(ascii: "\n")) {
      guard let first = line.firstIndex(where: { !$0.isJSONSpace }) else { continue }
      let place = header.lowerBound + first
      let cause = message(for: .value, at: place)
      let error = QueryError(.malformedRow, cause == JSONFault.value.message ? "This line is not JSON." : cause)
      guard report(error, at: place, isSkippable: true) else { return false }
    }
    scanner.lines += text.count { $0 == "\n" }
    return move(to: header.upperBound, .start)
  }

  private mutating func openContainer(at start: Position) -> Bool {
    if start[0] == "{", root != [] { return move(to: start + 1, .beforeKey(.init(depth: 1, isPastRows: false))) }
    guard root?.isEmpty != false else { return broken("--root needs an object here.", at: start) }
    return start[0] == "[" ? move(to: start + 1, .opened(.array)) : broken(Self.onlyContainersFollow, at: start)
  }

  static let onlyContainersFollow = "Only another array or export may follow one."
}
