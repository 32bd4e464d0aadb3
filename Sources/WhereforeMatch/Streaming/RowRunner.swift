import WhereforeCore

/// Runs a program on the rows that a scan finds, and keeps the matches in the form that is wanted.
struct RowRunner: ~Copyable {
  var hits = Hits()
  private let program: Program
  private var evaluator: Evaluator
  private let sample: DataSample?
  private let storage: ParseStorage
  private let respellsRows: Bool
  private let dropsNulls: Bool
  private let takesBareValues: Bool
  private let plainnessSlot: Int?

  /// It takes over the memory of some earlier hits.
  init(_ program: Program, settings: ScanSettings, sample: DataSample?, reusing earlier: inout Hits) {
    self.program = program
    self.sample = sample
    evaluator = Evaluator(program)
    storage = settings.storage
    dropsNulls = settings.dropsNulls
    takesBareValues = program.takesBareValues
    plainnessSlot = program.plainnessSlot
    respellsRows =
      switch program.yield {
      case .row: settings.respellsRows
      // Rows that wait for their order are decoded again, as REST JSON.
      case .object: true
      case .nothing, .value, .fields: false
      }
    swap(&hits, &earlier)
    hits.removeAll()
  }

  /// Whether a row is a match that is still to be collected. A document of Parse Server's is collected here.
  @inline(__always) mutating func matches(_ row: JSONRow, mayBeStored: Bool) throws(QueryError) -> Bool {
    if row.start[0] != "{", try dropsBareValue(row) { return false }
    if mayBeStored, try runIfStored(row) { return false }
    sample?.observe(row)
    if let plainnessSlot { evaluator.scratch.isPlainRow = !row.has(plainnessSlot) }
    return try evaluator.matches(row)
  }

  /// Adds a match to the hits. `text` is nil for a row that spans lines, which is put on one.
  mutating func collect(_ row: JSONRow, text: Range<JSONRow.Position>?) throws(QueryError) {
    if case .object = program.yield {
      let value = try row.value()
      if keepsValues { return try collect(row) { value } }
    }
    let respelled = respellsRows ? try row.respelled() : nil
    try evaluator.collect(row, for: program, into: &hits) { hits in
      hits.lines.append { line in
        if let respelled {
          line += respelled
        } else if let text {
          line += Bytes(start: text.lowerBound, count: text.count)
        } else {
          row.appendCompact(to: &line)
        }
        line.append(UInt8(ascii: "\n"))
      }
    }
  }

  /// Whether matches are kept as values. Those that wait for their order take less room as text.
  private var keepsValues: Bool { if case .object = program.yield { program.order.isEmpty } else { false } }

  /// Adds a match that is handed on as this value, and not as it was written.
  private mutating func collect(_ row: some RowReader, as value: () -> QueryValue) throws(QueryError) {
    let keepsValue = keepsValues
    try evaluator.collect(row, for: program, into: &hits) { hits in
      if keepsValue { hits.values.append(value()) } else { hits.lines.append { $0 += (value().json + "\n").utf8 } }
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
    row.spelling = .stored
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
