import WhereforeCore

// Rows that are cut short or malformed, and finding the row after them.
extension ChunkScanner {
  /// A fault close to the end may only be a word or an escape that is cut short.
  func needsMore(after fault: Position) -> Bool {
    guard !chunk.isLast, limit - fault < JSONFault.longestCause else { return false }
    return !Bytes(start: fault, count: max(0, limit - fault)).contains { $0 == "\n" }
  }

  /// For a row that the chunk's end cuts short: waits for the rest, unless it is too large already.
  mutating func awaitsMore(of start: Position, lines: Int) -> Bool {
    limit - start > program.limits.rowBytes + Self.lookahead
      && skip(start, lines: lines, program.limits.rowTooLarge, at: start)
  }

  mutating func malformedRow(at start: Position, lines: Int) -> Bool {
    guard var (fault, place) = scanner.failure else { return false }
    if needsMore(after: place) { return awaitsMore(of: start, lines: lines) }
    if framing == .rows, let end = endOfByteOrderMark(at: start) { return move(to: end, .rows) }
    // A line that is cut short runs on into the rows after it, which are not to blame.
    let lineEnd = Bytes(start: start, count: place - start).firstIndex(of: UInt8(ascii: "\n")).map { start + $0 }
    if framing == .rows, let lineEnd {
      let next = (lineEnd + 1).endOfBlanks
      if next == limit || next[0] == "{" && next - lineEnd <= indent(of: start) + 1 {
        fault = .truncated
        place = lineEnd
      }
    }
    let error = QueryError(fault == .tooDeep ? .tooDeep : .malformedRow, message(for: fault, at: place))
    return skip(start, lines: lines, error, at: place)
  }

  /// Files that were joined keep their byte-order marks.
  func endOfByteOrderMark(at start: Position) -> Position? {
    let mark = InputFile.utf8Mark
    return Bytes(start: start, count: mark.count).elementsEqual(mark) ? start + mark.count : nil
  }

  /// For an object that has more on its line. Nil unless that shows it to have closed too soon, as in
  /// `{"a":1}},"ACL":{}}`, where what is left of it must not pass for a row.
  @inline(never) mutating func rowThatGoesOn(at start: Position, to tail: Position, lines: Int) -> Bool? {
    let next = tail[0] == "," ? (tail + 1).endOfBlanks : tail
    guard next < limit || chunk.isLast else { return awaitsMore(of: start, lines: lines) }
    guard next[0].isClosingBracket || next[0] == "\"" && !program.takesBareValues else { return nil }
    return skip(start, lines: lines, QueryError(.malformedRow, JSONFault.trailingText.message), at: tail)
  }

  private mutating func skip(_ start: Position, lines: Int, _ error: QueryError, at place: Position) -> Bool {
    scanner.lines = lines
    scanner.forgetKeys()
    if case .beforeRow(let container) = framing {
      return skipWhole(start, error, at: place, then: .afterRow(container))
    }
    // A row that is spread over lines with no indent shows its end only by its brackets.
    if start[0] == "{", case let lineEnd = (start + 1).endOfBlanks, lineEnd[0] == "\n" {
      let key = (lineEnd + 1).endOfBlanks
      if key[0] == "\"", key - lineEnd <= indent(of: start) + 1 {
        return skipWhole(start, error, at: place, then: .rows)
      }
    }
    guard report(error, at: place, isSkippable: true) else { return false }
    // A comma between rows is no part of the next.
    guard start[0] != "," else { return move(to: start + 1, .rows) }
    return move(to: start, .brokenLine(indent: indent(of: start), BracketCount()))
  }

  /// Moves past a malformed value, if its brackets and quotes leave no doubt where it ends.
  private mutating func skipWhole(_ start: Position, _ error: QueryError, at place: Position, then next: Framing)
    -> Bool
  {
    let window = Bytes(start: start, count: min(limit - start, program.limits.rowBytes))
    let length = stopsAtError ? nil : BracketCount.lengthOfElement(startingAt: window)
    if length == window.count, window.count < program.limits.rowBytes, !chunk.isLast { return false }
    guard let length, length < window.count else { return report(error, at: place, isSkippable: false) }
    scanner.lines += window[..<length].count { $0 == "\n" }
    return report(error, at: place, isSkippable: true) && move(to: start + length, next)
  }

  private func indent(of start: Position) -> Int { start - start.startOfBlanks(from: position) }

  private var restOfLine: Bytes {
    Bytes(rebasing: Bytes(start: position, count: limit - position).prefix { $0 != "\n" })
  }

  /// A broken row goes on past its first line only if that line leaves a bracket open.
  mutating func skipFirstLine(indent: Int, after earlier: BracketCount) -> Bool {
    let line = restOfLine
    let end = position + line.count
    var brackets = earlier
    for (offset, byte) in line.enumerated() {
      // Another row may follow on the same line.
      if byte == "{", brackets.hasJustClosed { return move(to: position + offset, .rows) }
      brackets.add(byte)
    }
    guard end < limit else { return !line.isEmpty && move(to: end, .brokenLine(indent: indent, brackets)) }
    return move(to: end, brackets.open > 0 ? .afterBrokenLine(indent: indent) : .rows)
  }

  /// Tells whether the indented lines after a broken one are its inside, or rows of their own. They are rows if they
  /// stand one a line, with no comma after the first and no closing bracket after the last.
  mutating func leaveFirstLine(indent: Int) -> Bool {
    let window = Bytes(start: position, count: min(limit - position, Self.lookahead))
    var rest = window[...]
    var hasRows = false
    while let first = rest.firstIndex(where: { !$0.isJSONSpace }) {
      let blanks = rest[..<first].reversed().prefix { $0 != "\n" }
      guard blanks.count > indent, rest[first] == "{" else {
        let goesOn = rest[first].isClosingBracket || rest[first] == "\"" || rest[first] == ","
        return move(to: position, hasRows && !goesOn ? .rows : .brokenRow(indent: indent))
      }
      let line = rest[first...].prefix { $0 != "\n" }
      rest = rest[line.endIndex...]
      guard !rest.isEmpty || chunk.isLast else { break }
      guard hasRows || line.last(where: { !$0.isJSONSpace }) == UInt8(ascii: "}") else {
        return move(to: position, .brokenRow(indent: indent))
      }
      hasRows = true
    }
    return (chunk.isLast || window.count == Self.lookahead) && move(to: position, .rows)
  }

  /// Moves to the next line, which starts a row unless it is blank, indented further or closes a bracket.
  mutating func skipLaterLine(indent: Int) -> Bool {
    guard position[0] == "\n" else { return position < limit && move(to: position + restOfLine.count, framing) }
    let next = position + 1
    let first = next.endOfBlanks
    let isDeeper = first - next > indent
    guard isDeeper || first < limit else { return false }
    scanner.lines += 1
    if isDeeper || first[0] == "\n" { return move(to: next, framing) }
    // Once the row is closed, no indent makes a line a part of it.
    return move(to: next, first[0].isClosingBracket ? .brokenRow(indent: .max) : .rows)
  }
}
