import WhereforeCore

/// Validates JSON, and notes where the values of the wanted top-level keys start.
///
/// For `score > 1000` and the row `{"name":"Sean","score":1337}`, it notes the position of `1337`.
///
/// The text must be followed by ``padding`` zero bytes. No rule accepts a zero, so no loop needs to test for the end.
struct JSONScanner {
  typealias Position = UnsafePointer<UInt8>

  static let padding = 32

  let keys: KeyIndex
  private let stops: StopIndex
  /// For each slot, where the last value under its key starts. A position before the current row is stale.
  let found: UnsafeMutablePointer<Position?>
  /// The line ends passed so far.
  var lines = 0
  /// How Parse Server's own documents are read, if the text may hold any.
  var storage: UnsafePointer<ParseStorage>?
  /// Where the last key is that hints at such a document. A position before the current row is stale.
  private(set) var storageHint: Position?
  /// What stopped the last scan that failed.
  private(set) var failure: (fault: JSONFault, position: Position)?

  init(for text: Position, count: Int, keys: KeyIndex, in arena: inout Arena) {
    // The slot after the last takes the keys that are not wanted.
    let slots = arena.allocate(Position?.self, count: keys.entries.count + 1)
    slots.initialize(repeating: nil)
    self.keys = keys
    self.found = slots.baseAddress.unsafelyUnwrapped
    self.stops = StopIndex(of: text, count: count, in: &arena)
  }

  /// A scanner of the same text, for looking ahead.
  var probe: JSONScanner {
    var probe = self
    probe.lines = 0
    probe.failure = nil
    return probe
  }

  /// Forgets what a scan that failed has noted, since the next row may start before the place where it stopped.
  mutating func forgetKeys() {
    found.update(repeating: nil, count: keys.entries.count)
    storageHint = nil
  }

  /// The end of the row that starts here, or nil after a failure.
  @inline(__always) mutating func row(at start: Position, levels: Int) -> Position? {
    start[0] == "{" ? object(at: start, levels: levels, isRow: true) : nested(at: start, levels: levels)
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
    case "{": object(at: start, levels: levels, isRow: false)
    case "[": array(at: start, levels: levels)
    default: scalar(at: start)
    }
  }

  /// The same, without a call unless the value is an array or an object.
  @inline(__always) private mutating func value(at start: Position, levels: Int) -> Position? {
    start[0].isOpeningBracket ? nested(at: start, levels: levels) : scalar(at: start)
  }

  @inline(__always) private mutating func scalar(at start: Position) -> Position? {
    let first = start[0]
    if first == "\"" { return string(at: start + 1) }
    if first.isDigit { return number(at: start) }
    // A keyword is compared as one word, which for `false` is what follows the `f`.
    let startsWithF = first == "f"
    let lastFour = UnsafeRawPointer(startsWithF ? start + 1 : start)
    let word = UInt32(littleEndian: lastFour.loadUnaligned(as: UInt32.self))
    let isKeyword = startsWithF ? word == JSONKeyword.endOfFalse : word == JSONKeyword.true || word == JSONKeyword.null
    if isKeyword { return start + (startsWithF ? JSONKeyword.falseLength : JSONKeyword.trueLength) }
    guard first == "-" else { return fail(.value, at: start) }
    return start[1].isDigit ? number(at: start + 1) : fail(.number, at: start + 1)
  }

  @inline(__always) private mutating func object(at start: Position, levels: Int, isRow: Bool) -> Position? {
    guard levels > 0 else { return fail(.tooDeep, at: start) }
    var position = skipSpace(start + 1)
    if position[0] == "}" { return position + 1 }
    while true {
      guard position[0] == "\"" else { return fail(.key, at: position) }
      let name = position + 1
      let plainEnd = stops.endOfPlainText(from: name)
      guard let afterKey = plainEnd[0] == "\"" ? plainEnd + 1 : unusualString(from: plainEnd),
        let start = take(":", at: afterKey, else: .colon)
      else { return nil }
      if isRow {
        let slot =
          afterKey == plainEnd + 1
          ? keys.slot(ofPlainKey: name, length: plainEnd - name)
          : slot(ofUnusualKey: Bytes(start: name, count: afterKey - 1 - name))
        found[slot] = start
        if name[0] == "_" { noteUnderscoredKey(Bytes(start: name, count: afterKey - 1 - name)) }
      }
      guard let end = value(at: start, levels: levels &- 1) else { return nil }
      position = end[0] == "," ? end : skipSpace(end)
      guard position[0] == "," else { return position[0] == "}" ? position + 1 : fail(.objectSeparator, at: position) }
      position = position[1] == "\"" ? position + 1 : skipSpace(position + 1)
    }
  }

  @inline(__always) private mutating func array(at start: Position, levels: Int) -> Position? {
    guard levels > 0 else { return fail(.tooDeep, at: start) }
    var position = skipSpace(start + 1)
    if position[0] == "]" { return position + 1 }
    while let end = value(at: position, levels: levels &- 1) {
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

  @inline(never) private func slot(ofUnusualKey name: Bytes) -> Int {
    Arena.withTemporary { keys.slot(of: JSONLexeme.unescape(name, in: &$0).text) }
  }

  @inline(__always) private mutating func string(at body: Position) -> Position? {
    let position = stops.endOfPlainText(from: body)
    return position[0] == "\"" ? position + 1 : unusualString(from: position)
  }

  /// The rest of a string that has an escape, or a character outside ASCII.
  @inline(never) private mutating func unusualString(from start: Position) -> Position? {
    var position = start
    while position[0] != "\"" {
      guard position[0] >= UInt8(ascii: " ") else { return fail(.controlCharacter, at: position) }
      let isEscape = position[0] == "\\"
      let ahead = Bytes(start: position, count: 8)
      let length = isEscape ? JSONLexeme.escapeLength(in: ahead, at: 0) : UTF8Text.sequenceLength(in: ahead, at: 0)
      guard let length else { return fail(isEscape ? .escape : .encoding, at: position) }
      position = stops.endOfPlainText(from: position + length)
    }
    return position + 1
  }

  /// A number, from its first digit.
  @inline(__always) private mutating func number(at start: Position) -> Position? {
    var position = start[0] == "0" ? start + 1 : start.endOfDigits
    if position[0] == "." {
      guard position[1].isDigit else { return fail(.number, at: position + 1) }
      position = (position + 1).endOfDigits
    }
    guard position[0].withLowercaseBit == "e" else { return position }
    let hasSign = position[1] == "+" || position[1] == "-"
    position += hasSign ? 2 : 1
    return position[0].isDigit ? position.endOfDigits : fail(.number, at: position)
  }

  @inline(never) mutating func fail(_ fault: JSONFault, at position: Position) -> Position? {
    failure = (fault, position)
    return nil
  }
}

/// JSON's `true`, `false` and `null`, each with its last four letters as one little-endian word.
enum JSONKeyword {
  @inline(__always) static var trueLength: Int { 4 }
  @inline(__always) static var falseLength: Int { 5 }
  @inline(__always) static var nullLength: Int { 4 }

  @inline(__always) static var `true`: UInt32 { word("t", "r", "u", "e") }
  @inline(__always) static var endOfFalse: UInt32 { word("a", "l", "s", "e") }
  @inline(__always) static var null: UInt32 { word("n", "u", "l", "l") }

  @inline(__always) private static func word(
    _ first: Unicode.Scalar, _ second: Unicode.Scalar, _ third: Unicode.Scalar, _ fourth: Unicode.Scalar
  ) -> UInt32 {
    let low: UInt32 = first.value | second.value << 8
    let high: UInt32 = third.value | fourth.value << 8
    return low | high << 16
  }
}

extension UInt8 {
  @inline(__always) var isJSONSpace: Bool { self == " " || self == "\n" || self == "\r" || self == "\t" }
  @inline(__always) var isSpaceOrControl: Bool { self <= UInt8(ascii: " ") }
  /// Whether this is `[` or `{`, which differ only in the bit of a letter's case.
  @inline(__always) var isOpeningBracket: Bool { withLowercaseBit == "{" }
  /// Whether this is `]` or `}`.
  @inline(__always) var isClosingBracket: Bool { withLowercaseBit == "}" }
}
