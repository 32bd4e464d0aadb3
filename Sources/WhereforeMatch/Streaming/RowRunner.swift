import WhereforeCore

/// Runs a program on the rows that a scan finds, and keeps the matches in the form that is wanted.
struct RowRunner: ~Copyable {
  private(set) var hits = Hits()
  /// The rows that could not be read, in their order.
  private(set) var errors: [Chunk.RowError] = []
  private(set) var batch: RowBatch
  let stopsAtError: Bool
  private let program: Program
  private var evaluator: Evaluator
  private let batchMemory: BatchMemory
  private var selectionWriter = SelectionWriter()
  private let base: JSONRow.Position
  private let sample: DataSample?
  private let storage: ParseStorage
  private let respellsRows: Bool
  private let dropsNulls: Bool
  private let takesBareValues: Bool
  private let plainnessSlot: Int?
  private let testsRowsTogether: Bool

  /// It takes over the memory of the chunk's earlier hits.
  init(
    _ program: Program, on chunk: Chunk, stops: StopIndex, settings: ScanSettings, sample: DataSample?,
    in arena: inout Arena
  ) {
    self.program = program
    self.sample = sample
    evaluator = Evaluator(program)
    base = JSONRow.Position(chunk.start)
    storage = settings.storage
    stopsAtError = settings.skipInvalid == nil
    dropsNulls = settings.dropsNulls
    takesBareValues = program.takesBareValues
    plainnessSlot = program.plainnessSlot
    testsRowsTogether = settings.shortcuts != .never && sample == nil && program.plainnessSlot == nil
    batch = RowBatch(
      for: program, stops: stops, mostRows: settings.shortcuts == .never ? 1 : BatchMemory.capacity, in: &arena)
    batchMemory = BatchMemory(in: &arena)
    respellsRows =
      switch program.yield {
      case .row: settings.respellsRows
      // These lines are decoded again, as REST JSON.
      case .object, .rowAndId: true
      case .nothing, .value, .fields, .selection: false
      }
    swap(&hits, &chunk.hits)
    hits.removeAll()
  }

  /// Takes a valid row, and tells whether the scan goes on.
  @inline(__always) mutating func add(_ entry: RowBatch.Entry) -> Bool { batch.append(entry) || runBatch() }

  /// Notes a row that cannot be read, and tells whether the scan goes on.
  mutating func report(_ error: QueryError, at place: JSONRow.Position, isSkippable: Bool) -> Bool {
    runBatch() && note(error, at: place, isSkippable: isSkippable)
  }

  /// Tests the rows that wait, and tells whether the scan goes on.
  @inline(never) mutating func runBatch() -> Bool {
    defer { batch.removeAll() }
    // After a fault the rows are tested again one by one, which shows whose it is.
    let canTestTogether = testsRowsTogether && batch.isUniform && batch.count > 1
    let matches = canTestTogether ? try? evaluator.matches(among: 0..<batch.count, in: batch, using: batchMemory) : nil
    guard let matches else {
      for position in 0..<batch.count where !run(position, isMatch: false) { return false }
      return true
    }
    guard !program.onlyCounts else {
      hits.count += matches.count
      return true
    }
    for position in matches where !run(position, isMatch: true) { return false }
    return true
  }

  /// Collects a row if it is known to be a match, or turns out to be one. Tells whether the scan goes on.
  private mutating func run(_ position: Int, isMatch: Bool) -> Bool {
    let row = batch[position]
    let entry = batch.entry(position)
    do throws(QueryError) {
      if isMatch {
        evaluator.startRow()
      } else {
        guard try matches(row, mayBeStored: entry.mayBeStored) else { return true }
      }
      try collect(row, surroundings: entry.surroundings)
      return true
    } catch {
      return note(error, at: row.start, isSkippable: !error.isTheQuerysFault)
    }
  }

  private mutating func note(_ error: QueryError, at place: JSONRow.Position, isSkippable: Bool) -> Bool {
    errors.append(Chunk.RowError(error: error, offset: place - base, hitCount: hits.count, isSkippable: isSkippable))
    return isSkippable && !stopsAtError
  }

  /// Whether a row is a match that is still to be collected. A document of Parse Server's is collected here.
  @inline(__always) private mutating func matches(_ row: JSONRow, mayBeStored: Bool) throws(QueryError) -> Bool {
    if row.start[0] != "{", try dropsBareValue(row) { return false }
    if mayBeStored, try runIfStored(row) { return false }
    sample?.observe(row)
    if let plainnessSlot { evaluator.scratch.isPlainRow = !row.has(plainnessSlot) }
    return try evaluator.matches(row)
  }

  private mutating func collect(_ row: JSONRow, surroundings: Range<JSONRow.Position>?) throws(QueryError) {
    switch program.yield {
    case .nothing: return hits.count += 1
    case .selection(let selection):
      return try evaluator.collect(row, for: program, into: &hits) { hits throws(QueryError) in
        try selectionWriter.write(row, keeping: selection, to: &hits)
      }
    case .rowAndId(let slot):
      // A bad value is reported only if its row is asked for, when the empty line fails to be read.
      let line = try? row.respelled() ?? Array(row.text)
      return try collect(row, idSlot: slot, line: line ?? [])
    case .object:
      let value = try row.value()
      if program.order.isEmpty { return try collect(row) { value } }
    case .row, .value, .fields: break
    }
    let respelled = respellsRows ? try row.respelled() : nil
    try evaluator.collect(row, for: program, into: &hits) { hits in
      hits.lines.append { line in
        if let respelled {
          line += respelled
        } else if let surroundings {
          let start = row.start.startOfBlanks(from: surroundings.lowerBound)
          line += Bytes(start: start, count: surroundings.upperBound - start)
        } else {
          row.appendCompact(to: &line)
        }
        line.append(UInt8(ascii: "\n"))
      }
    }
  }

  /// Adds a match that is handed on as this value, and not as it was written.
  private mutating func collect(_ row: some RowReader, as value: () -> QueryValue) throws(QueryError) {
    switch program.yield {
    case .nothing: hits.count += 1
    case .selection(let selection):
      try evaluator.collect(row, for: program, into: &hits) {
        selectionWriter.write(value(), keeping: selection, to: &$0)
      }
    case .rowAndId(let slot): try collect(row, idSlot: slot, line: Array(value().json.utf8))
    // Those that wait for their order take less room as text.
    case .object where program.order.isEmpty:
      try evaluator.collect(row, for: program, into: &hits) { $0.values.append(value()) }
    case .object, .row, .value, .fields:
      try evaluator.collect(row, for: program, into: &hits) { $0.lines.append { $0 += (value().json + "\n").utf8 } }
    }
  }

  private mutating func collect(_ row: some RowReader, idSlot: Int, line: [UInt8]) throws(QueryError) {
    let id = QueryValue(row.input(idSlot, &evaluator.scratch))
    try evaluator.collect(row, for: program, into: &hits) { hits in
      hits.values.append(id)
      hits.lines.append { $0 += line + "\n".utf8 }
    }
  }

  /// Whether a row that is no object is passed over. Null is a row with no keys, and the rest need a test of `SELF`.
  private func dropsBareValue(_ row: JSONRow) throws(QueryError) -> Bool {
    if row.start[0] == "n" { return dropsNulls }
    guard takesBareValues else { throw QueryError(.malformedRow, "A row must be a JSON object.") }
    return false
  }

  /// Runs the program on the object that a document of Parse Server's stands for. False for any other row.
  @inline(never) private mutating func runIfStored(_ row: JSONRow) throws(QueryError) -> Bool {
    var row = row
    row.decoding.spelling = .stored
    return try Arena.withTemporary { arena throws(QueryError) in
      let document = try row.decoded(in: &arena)
      guard storage.holds(document) else { return false }
      let object = CellRow(cell: try storage.object(from: document, in: &arena), entries: row.entries)
      sample?.observe(object.cell, writtenAs: row.text)
      evaluator.scratch.isPlainRow = false
      if try evaluator.matches(object) { try collect(object) { ParseStorage.restValue(of: object.cell) } }
      return true
    }
  }
}

extension QueryError {
  /// Whether the row itself may be sound, so that skipping it could hide a match.
  fileprivate var isTheQuerysFault: Bool {
    let causes: [DiagnosticCode] = [
      .regexLimit, .regexUnavailable, .loopLimit, .sourceNeeded, .classNeeded, .schemaNeeded, .permissionDenied,
      .unreadableFile,
    ]
    return diagnostics.contains { causes.contains($0.cause) || $0.file != nil }
  }
}
