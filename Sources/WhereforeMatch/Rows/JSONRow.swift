import WhereforeCore

/// A row that the scanner has validated. Only what a program asks for is decoded: `score > 1000` decodes one number.
struct JSONRow: RowReader {
  typealias Position = JSONScanner.Position

  let start: Position
  let end: Position
  let entries: UnsafeBufferPointer<KeyIndex.Entry>
  /// Where each slot's value starts, as the scanner noted it. A position before `start` is left from an earlier row.
  let found: UnsafeMutablePointer<Position?>
  var decoding = JSONDecoding()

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

  @inline(__always) func head(of path: Path, flattens: Bool, work: inout Int, _ scratch: inout Scratch) -> (
    value: Cell, steps: Cell.Steps
  )? {
    guard let (slot, keys) = path.noted, self.start[0] == "{" else { return nil }
    let noSteps = path.steps[path.steps.endIndex...]
    guard let (start, passed) = descend(from: slot, along: keys) else { return (.missing, noSteps) }
    var position = start
    // Any other value under a key of the row has rules of its own, as a Relation or `createdAt` does.
    guard passed > 0 || position[0] == "[" else { return nil }
    let steps = path.steps[passed...]
    defer { work &+= 1 &+ (position - start) / 64 }
    if flattens, start[0] == "[", !steps.isEmpty {
      if let leaves = decoding.leaves(ofArrayAt: &position, along: steps, work: &work, in: &scratch.arena) {
        return (leaves, noSteps)
      }
      position = start
    }
    do {
      return (try decoding.value(at: &position, keeping: steps, work: &work, in: &scratch.arena), steps)
    } catch {
      _ = scratch.fail(error, in: entries[slot])
      return (.missing, noSteps)
    }
  }

  /// Follows keys from an input for as long as they are in plain objects. Nil if one of those lacks its key.
  @inline(__always) func descend(from slot: Int, along keys: UnsafeBufferPointer<NestedKey>)
    -> (value: Position, keysPassed: Int)?
  {
    guard var position = position(ofSlot: slot) else { return nil }
    var passed = 0
    while passed < keys.count, isPlainObject(at: position, holding: keys[passed]) {
      guard let inner = self.position(of: keys[passed], inObjectAt: position) else { return nil }
      position = inner
      passed &+= 1
    }
    return (position, passed)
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
    try decoding.value(at: &position, in: &arena)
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
