import WhereforeCore

/// Validates JSON, and notes where the values of the wanted keys start.
///
/// For `score > 1000` and the row `{"name":"Sean","score":1337}`, it notes the position of `1337`.
///
/// The text must be followed by ``padding`` zero bytes. No rule accepts a zero, so no loop needs to test for the end.
struct JSONScanner {
  typealias Position = UnsafePointer<UInt8>

  static let padding = 64

  let plan: ScanPlan
  let stops: StopIndex
  /// For each slot, where the last value under its key starts. A position before the current row is stale.
  var found: UnsafeMutablePointer<Position?>
  /// The line ends passed so far.
  var lines = 0
  /// How Parse Server's own documents are read, if the text may hold any.
  var storage: UnsafePointer<ParseStorage>?
  /// Where the last key is that hints at such a document. A position before the current row is stale.
  private(set) var storageHint: Position?
  /// What stopped the last scan that failed.
  private(set) var failure: (fault: JSONFault, position: Position)?

  /// `found` must have room for each slot of the plan.
  init(stops: StopIndex, plan: ScanPlan, found: UnsafeMutablePointer<Position?>) {
    self.stops = stops
    self.plan = plan
    self.found = found
  }

  /// A scanner of the same text, for looking ahead.
  var probe: JSONScanner {
    var probe = self
    probe.lines = 0
    probe.failure = nil
    return probe
  }

  /// Whether the row that was just scanned may be a document of Parse Server's.
  @inline(__always) func mayBeStored(rowAt start: Position) -> Bool { storageHint.map { $0 > start } ?? false }

  /// Forgets what a scan that failed has noted, since the next row may start before the place where it stopped.
  mutating func forgetKeys() {
    found.update(repeating: nil, count: plan.slotCount)
    storageHint = nil
  }

  /// The end of the row that starts here, or nil after a failure.
  @inline(never) mutating func row(at start: Position, levels: Int) -> Position? {
    guard start[0] == "{" else { return nested(at: start, levels: levels) }
    return object(at: start, levels: levels, noting: plan.row, isRow: true)
  }

  @inline(__always) mutating func skipSpace(_ start: Position) -> Position {
    var position = start
    // The first test alone settles nearly every byte.
    while position[0].isSpaceOrControl, position[0].isJSONSpace {
      lines &+= position[0] == "\n" ? 1 : 0
      position += 1
    }
    return position
  }

  /// The end of a value of any type, in which `levels` of arrays and objects may open. Nil after a failure.
  @inline(never) mutating func nested(at start: Position, levels: Int) -> Position? {
    switch start[0] {
    case "{": object(at: start, levels: levels, noting: nil)
    case "[": array(at: start, levels: levels)
    default: scalar(at: start)
    }
  }

  /// The same for the value of a slot, inside which more keys may be wanted.
  @inline(never) mutating func nested(at start: Position, levels: Int, inSlot slot: Int) -> Position? {
    guard start[0] == "{", let keys = plan.inner[slot] else { return nested(at: start, levels: levels) }
    return object(at: start, levels: levels, noting: keys.pointee)
  }

  @inline(__always) private mutating func scalar(at start: Position) -> Position? {
    let first = start[0]
    if first == "\"" { return string(at: start + 1) }
    guard first.isDigit || first == "-" else {
      guard let end = start.endOfKeyword else { return fail(.value, at: start) }
      return end
    }
    let (end, isWhole) = start.passingNumber
    return isWhole ? end : fail(.number, at: end)
  }

  @inline(__always) private mutating func object(
    at start: Position, levels: Int, noting keys: KeyTable?, isRow: Bool = false
  ) -> Position? {
    guard levels > 0 else { return fail(.tooDeep, at: start) }
    var position = skipSpace(start + 1)
    if position[0] == "}" { return position + 1 }
    while true {
      guard position[0] == "\"" else { return fail(.key, at: position) }
      let name = position + 1
      guard let afterKey = string(at: name), let start = take(":", at: afterKey, else: .colon) else { return nil }
      let key = Bytes(start: name, count: afterKey - 1 - name)
      let slot = keys?.slot(ofKeyAt: name, length: key.count)
      if let slot { found[slot] = start }
      if isRow, name[0] == "_" { noteUnderscoredKey(key) }
      let end =
        start[0].isOpeningBracket
        ? nested(at: start, levels: levels &- 1, inSlot: slot ?? plan.spareSlot) : scalar(at: start)
      guard let end else { return nil }
      position = end[0] == "," ? end : skipSpace(end)
      guard position[0] == "," else { return position[0] == "}" ? position + 1 : fail(.objectSeparator, at: position) }
      position = position[1] == "\"" ? position + 1 : skipSpace(position + 1)
    }
  }

  @inline(__always) private mutating func array(at start: Position, levels: Int) -> Position? {
    guard levels > 0 else { return fail(.tooDeep, at: start) }
    var position = skipSpace(start + 1)
    if position[0] == "]" { return position + 1 }
    while let end = position[0].isOpeningBracket ? nested(at: position, levels: levels &- 1) : scalar(at: position) {
      position = skipSpace(end)
      guard position[0] == "," else { return position[0] == "]" ? position + 1 : fail(.arraySeparator, at: position) }
      position = skipSpace(position + 1)
    }
    return nil
  }

  /// The position of what follows a punctuation mark.
  @inline(__always) mutating func take(_ mark: Unicode.Scalar, at start: Position, else fault: JSONFault) -> Position? {
    let position = start[0] == mark ? start : skipSpace(start)
    return position[0] == mark ? skipSpace(position + 1) : fail(fault, at: position)
  }

  @inline(never) private mutating func noteUnderscoredKey(_ name: Bytes) {
    if storage?.pointee.isHinted(by: name) == true { storageHint = name.baseAddress }
  }

  /// The end of a string, from just after its opening quote.
  @inline(__always) mutating func string(at body: Position) -> Position? {
    let position = stops.stop(from: body)
    return position[0] == "\"" ? position + 1 : unusualString(from: position)
  }

  /// The rest of a string, from a stop that is not its end.
  @inline(never) mutating func unusualString(from start: Position) -> Position? {
    var position = start
    while position[0] != "\"" {
      guard position[0] >= UInt8(ascii: " ") else { return fail(.controlCharacter, at: position) }
      let isEscape = position[0] == "\\"
      let ahead = Bytes(start: position, count: 8)
      let length = isEscape ? JSONLexeme.escapeLength(in: ahead, at: 0) : UTF8Text.sequenceLength(in: ahead, at: 0)
      guard let length else { return fail(isEscape ? .escape : .encoding, at: position) }
      position = stops.stop(from: position + length)
    }
    return position + 1
  }

  @inline(never) mutating func fail(_ fault: JSONFault, at position: Position) -> Position? {
    failure = (fault, position)
    return nil
  }
}
