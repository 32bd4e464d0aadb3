import WhereforeCore

/// A row that the scanner has validated. Only what a program asks for is decoded: `score > 1000` decodes one number.
struct JSONRow: RowReader {
  typealias Position = JSONScanner.Position

  /// Which objects stand for other values.
  enum Spelling {
    /// Those with a `__type`, as in Parse's REST JSON.
    case rest
    /// Also MongoDB's wrappers, such as `{"$numberLong":"5"}`.
    case extended
    /// The same, in a document of Parse Server's. It gives null for NaN and infinity.
    case stored
  }

  let start: Position
  let end: Position
  let entries: UnsafeBufferPointer<KeyIndex.Entry>
  /// Where each slot's value starts, as the scanner noted it. A position before `start` is left from an earlier row.
  let found: UnsafeMutablePointer<Position?>
  var spelling = Spelling.rest

  var text: Bytes { Bytes(start: start, count: end - start) }

  /// Whether the row has the key of a slot.
  func has(_ slot: Int) -> Bool { position(ofSlot: slot) != nil }

  /// Where the value of a slot starts. Nil if the row lacks its key.
  @inline(__always) func position(ofSlot slot: Int) -> Position? { position(ofSlot: slot, after: start) }

  /// The same for a key of the object that opens at `brace`.
  @inline(__always) func position(of key: NestedKey, inObjectAt brace: Position) -> Position? {
    position(ofSlot: entries.count &+ 1 &+ key.number, after: brace)
  }

  /// Of a repeated key the last counts, so what was noted before an object opens is not its own.
  @inline(__always) private func position(ofSlot slot: Int, after brace: Position) -> Position? {
    guard let position = found[slot], position > brace else { return nil }
    return position
  }

  /// Whether the value that would hold a key is an object that stands for nothing else, as a date or a pointer does.
  @inline(__always) func isPlainObject(at value: Position, holding key: NestedKey) -> Bool {
    value[0] == "{" && !value.mayOpenWrapper
      && position(ofSlot: entries.count &+ 1 &+ key.typeNumber, after: value) == nil
  }

  @inline(__always) func input(_ slot: Int, _ scratch: inout Scratch) -> Cell {
    guard start[0] == "{", entries[slot].step != nil else { return inputFromWhole(slot, &scratch) }
    guard var position = position(ofSlot: slot) else { return .missing }
    do { return entries[slot].settled(try decode(&position, in: &scratch.arena), &scratch) } catch {
      return scratch.fail(error, in: entries[slot])
    }
  }

  @inline(__always) func value(below slot: Int, along keys: UnsafeBufferPointer<NestedKey>, _ scratch: inout Scratch)
    -> (value: Cell, keysPassed: Int)?
  {
    guard start[0] == "{" else { return nil }
    guard var position = position(ofSlot: slot) else { return (.missing, keys.count) }
    var passed = 0
    while passed < keys.count, isPlainObject(at: position, holding: keys[passed]) {
      guard let inner = self.position(of: keys[passed], inObjectAt: position) else { return (.missing, keys.count) }
      position = inner
      passed &+= 1
    }
    guard passed > 0 else { return nil }
    do { return (try decode(&position, in: &scratch.arena), passed) } catch {
      return (scratch.fail(error, in: entries[slot]), keys.count)
    }
  }

  private func inputFromWhole(_ slot: Int, _ scratch: inout Scratch) -> Cell {
    if entries[slot].isBare, start[0] == "{", !text.mayHold(string: "__type") { return .emptyObject }
    do { return entries[slot].input(from: try whole(in: &scratch.arena), &scratch) } catch {
      return scratch.fail(error, in: entries[slot])
    }
  }

  func whole(in arena: inout Arena) throws(ValueFault) -> Cell {
    var position = start
    return try decode(&position, in: &arena)
  }

  /// The same, with a bad value as the row's error.
  func decoded(in arena: inout Arena) throws(QueryError) -> Cell {
    var position = start
    return try decoded(from: &position, in: &arena)
  }

  /// The value that starts at a position, which moves past it.
  func decoded(from position: inout Position, in arena: inout Arena) throws(QueryError) -> Cell {
    do { return try decode(&position, in: &arena) } catch { throw QueryError(.malformedRow, error.message) }
  }

  func value() throws(QueryError) -> QueryValue {
    try Arena.withTemporary { arena throws(QueryError) in QueryValue(try decoded(in: &arena)) }
  }

  @inline(__always) private func decode(_ position: inout Position, in arena: inout Arena) throws(ValueFault) -> Cell {
    if position[0] == "\"" { return .string(Self.string(&position, in: &arena)) }
    if position[0].isDigit, let (number, end) = position.smallInteger {
      position = end
      return .integer(number)
    }
    switch position[0] {
    case "{", "[": return try container(&position, in: &arena)
    case "t", "f":
      let truth = position[0] == "t"
      position += truth ? JSONKeyword.trueLength : JSONKeyword.falseLength
      return .bool(truth)
    case "n":
      position += JSONKeyword.nullLength
      return .null
    default:
      let (value, length) = JSONLexeme.number(Bytes(start: position, count: end - position))
      position += length
      if case .double(let number) = value, !number.isFinite { throw .number }
      return value
    }
  }

  private func container(_ position: inout Position, in arena: inout Arena) throws(ValueFault) -> Cell {
    let isArray = position[0] == "["
    position += 1
    if isArray {
      var elements = ArenaList<Cell>()
      while Self.advance(&position) { elements.append(try decode(&position, in: &arena), in: &arena) }
      return .array(elements.elements)
    }
    var members = ArenaList<Cell.Member>()
    // Only an object with the key `__type` can be a date, a pointer or the like.
    var mayBeTyped = false
    while Self.advance(&position) {
      let key = Self.string(&position, in: &arena)
      _ = Self.advance(&position)
      members.append(Cell.Member(key: key, value: try decode(&position, in: &arena)), in: &arena)
      mayBeTyped = mayBeTyped || key.first == UInt8(ascii: "_")
    }
    if mayBeTyped { return try typed(members.elements, in: &arena) }
    guard spelling != .rest, members.elements.first?.key.first == UInt8(ascii: "$") else {
      return .object(members.elements)
    }
    let value = try Cell(extendedJSON: members.elements, in: &arena)
    guard value.number?.isFinite == false else { return value }
    guard spelling == .stored else { throw .number }
    return .null
  }

  private func typed(_ members: UnsafeBufferPointer<Cell.Member>, in arena: inout Arena) throws(ValueFault) -> Cell {
    do { return try Cell(restObject: members, in: &arena) } catch {
      // Parse Server has stored some nested dates as `{"__type":"Date","iso":{"$date":…}}`.
      let iso = Cell.object(members).member(named: Bytes(literal: "iso"))
      guard spelling == .stored, error == .date, iso.type == .date else { throw error }
      return iso
    }
  }

  /// Moves to the next key or value, or past the closing bracket, in which case it gives false.
  @inline(__always) private static func advance(_ position: inout Position) -> Bool {
    while position[0].isSpaceOrControl || position[0] == "," || position[0] == ":" { position += 1 }
    guard position[0].isClosingBracket else { return true }
    position += 1
    return false
  }

  @inline(__always) private static func string(_ position: inout Position, in arena: inout Arena) -> Bytes {
    let body = position + 1
    let stop = body.nextQuoteOrBackslash
    let end = stop[0] == "\"" ? stop : stop.closingQuote
    position = end + 1
    let text = Bytes(start: body, count: end - body)
    return end == stop ? text : JSONLexeme.unescape(text, in: &arena).text
  }
}

extension UnsafePointer<UInt8> {
  /// Whether the first key of the valid object that opens here may start with `$`, as in `{"$numberLong":"5"}`.
  @inline(__always) var mayOpenWrapper: Bool {
    var quote = self + 1
    while quote[0].isSpaceOrControl { quote += 1 }
    return quote[0] == "\"" && (quote[1] == "$" || quote[1] == "\\")
  }
}

extension UnsafeBufferPointer<UInt8> {
  /// Whether some valid JSON may have a string of letters and underscores: as it is, or with an escape for one of them.
  func mayHold(string word: StaticString) -> Bool {
    func occurs(_ piece: Bytes, before isNext: (UInt8) -> Bool) -> Bool {
      var rest = self
      while let offset = rest.offset(of: piece) {
        rest = rest.part(offset + piece.count..<rest.count)
        if rest.first.map(isNext) == true { return true }
      }
      return false
    }
    return occurs(Bytes(literal: word)) { $0 == "\"" }
      || occurs(Bytes(literal: "\\u00")) { (UInt8(ascii: "4")...UInt8(ascii: "7")).contains($0) }
  }
}

extension Program {
  /// Matches the one JSON value that `json` holds.
  package func matches(json: some Collection<UInt8>) throws(QueryError) -> Bool {
    guard json.count <= limits.rowBytes else { throw limits.rowTooLarge }
    return try Arena.withTemporary { arena throws(QueryError) in
      let text = arena.allocate(UInt8.self, count: json.count + JSONScanner.padding)
      text[text.initialize(fromContentsOf: json)...].initialize(repeating: 0)
      guard let base = text.baseAddress else { return false }
      let found = arena.allocate(JSONScanner.Position?.self, count: scanPlan.slotCount)
      found.initialize(repeating: nil)
      let stops = StopIndex(of: base, count: json.count, usesVectors: true, in: &arena)
      var scanner = JSONScanner(stops: stops, plan: scanPlan, found: found.baseAddress.unsafelyUnwrapped)
      return try matches(from: base, to: base + json.count, &scanner)
    }
  }

  private func matches(from base: JSONScanner.Position, to limit: JSONScanner.Position, _ scanner: inout JSONScanner)
    throws(QueryError) -> Bool
  {
    let start = scanner.skipSpace(base)
    let end = scanner.row(at: start, levels: limits.rowNesting)
    guard let end, scanner.skipSpace(end) == limit else {
      let (fault, position) = scanner.failure ?? (.trailingText, scanner.skipSpace(end ?? start))
      let source = SourceText(bytes: Array(Bytes(start: base, count: limit - base)))
      let offset = position - base
      let message = (position >= limit ? .truncated : fault).message(
        at: offset, in: Bytes(start: base, count: limit - base))
      throw QueryError(fault == .tooDeep ? .tooDeep : .malformedRow, message, at: source.origin(offset..<offset))
    }
    let row = JSONRow(start: start, end: end, entries: keys.entries, found: scanner.found)
    return try Evaluator.with(self) { evaluator throws(QueryError) in try evaluator.matches(row) }
  }
}
