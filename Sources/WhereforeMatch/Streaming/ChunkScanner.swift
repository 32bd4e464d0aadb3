import WhereforeCore

/// Finds the rows in a chunk and runs a program on them: `{"a":1}` and `{"a":2}` in `[{"a":1},{"a":2}]`.
struct ChunkScanner: ~Copyable {
  typealias Position = JSONScanner.Position

  let program: Program
  let chunk: Chunk
  let base: Position
  let limit: Position
  var scanner: JSONScanner
  var framing: Framing
  /// Everything before this is dealt with.
  var position: Position
  let root: [String]?
  /// The keys that this chunk has beside the way to the rows, from which a misspelt root gets its hint.
  var keysPassed: [String] = []
  private var runner: RowRunner
  private var shapeWalk: ShapeWalk?
  private let limits: (bytes: Int, levels: Int)
  /// The end of the last row but one, and the start and end of the last.
  private var recent: (previousEnd: Position?, start: Position?, end: Position?)

  static func scan(
    _ chunk: Chunk, from framing: Framing, with program: Program, settings: ScanSettings, sample: DataSample?
  ) {
    var memory = Arena()
    defer { withExtendedLifetime(memory) {} }
    chunk.prepareShapes(for: program.scanPlan, shortcuts: settings.shortcuts)
    withUnsafePointer(to: settings.storage) { storage in
      var scan = ChunkScanner(chunk, framing, program, settings, sample, in: &memory)
      scan.scanner.storage = storage
      scan.run()
      if let walk = scan.shapeWalk { chunk.shapes?.credit = walk.credit }
      chunk.opening = framing
      chunk.closing = scan.framing
      chunk.hits = scan.runner.hits
      chunk.rowErrors = scan.runner.errors
      chunk.consumed = scan.position - scan.base
      chunk.lines = scan.scanner.lines
      chunk.seam = scan.seam
      chunk.absentKeys = scan.absentKeys
    }
  }

  private init(
    _ chunk: Chunk, _ framing: Framing, _ program: Program, _ settings: ScanSettings, _ sample: DataSample?,
    in memory: inout Arena
  ) {
    let base = Position(chunk.start)
    let stops = StopIndex(of: base, count: chunk.count, usesVectors: settings.shortcuts != .never, in: &memory)
    let runner = RowRunner(program, on: chunk, stops: stops, settings: settings, sample: sample, in: &memory)
    self.program = program
    self.chunk = chunk
    self.framing = framing
    self.base = base
    position = base
    limit = base + chunk.count
    root = settings.root
    limits = (program.limits.rowBytes, program.limits.rowNesting)
    shapeWalk = chunk.shapes.map(ShapeWalk.init)
    scanner = JSONScanner(stops: stops, plan: program.scanPlan, found: runner.batch.nextNotes)
    self.runner = runner
  }

  var stopsAtError: Bool { runner.stopsAtError }

  private mutating func run() {
    while true {
      if case .rows = framing, !takeLines() { return }
      let start = position
      let lines = scanner.lines
      if advance() { continue }
      // What was not finished is scanned again when there is more of it.
      position = start
      scanner.lines = lines
      _ = runner.runBatch()
      return
    }
  }

  /// Takes the objects that follow one a line, which is a quicker case of ``advance()``. False if the scan is over.
  @inline(never) private mutating func takeLines() -> Bool {
    guard var walk = shapeWalk else { return true }
    var newline = position
    var recent = recent
    var goesOn = true
    while goesOn, newline[0] == "\n", newline[1] == "{" {
      let start = newline + 1
      let lines = scanner.lines
      scanner.found = runner.batch.nextNotes
      guard let end = walk.knownRow(at: start, with: &scanner), end[0] == "\n", scanner.lines == lines,
        end - start <= limits.bytes
      else {
        scanner.lines = lines
        break
      }
      scanner.lines &+= 1
      let line = Range(uncheckedBounds: (start, end))
      goesOn = runner.add(RowBatch.Entry(start: start, end: end, surroundings: line, mayBeStored: false))
      recent = (previousEnd: recent.end, start: start, end: end)
      newline = end
    }
    position = newline
    shapeWalk = walk
    self.recent = recent
    return goesOn
  }

  /// Deals with the next row or piece of structure. False if that needs more input, or the scan is over.
  @inline(__always) private mutating func advance() -> Bool {
    let next: Framing
    switch framing {
    case .rows: next = .rows
    case .beforeRow(let container): next = .afterRow(container)
    default: return structure()
    }
    let start = scanner.skipSpace(position)
    return start < limit ? row(at: start, then: next) : finish(at: start)
  }

  @inline(__always) private mutating func row(at start: Position, then next: Framing) -> Bool {
    let lines = scanner.lines
    guard let end = endOfRow(at: start) else { return malformedRow(at: start, lines: lines) }
    // A number may go on in the next chunk, and a line's trailing space is part of what is printed.
    let tail = end[0] == "\n" ? end : end.endOfBlanks
    guard tail < limit || chunk.isLast || next != .rows && start[0] == "{" else {
      return awaitsMore(of: start, lines: lines)
    }
    if tail[0] != "\n", next == .rows, start[0] == "{", let goesOn = rowThatGoesOn(at: start, to: tail, lines: lines) {
      return goesOn
    }
    if end - start <= limits.bytes {
      let isLine = next == .rows && (tail[0] == "\n" || tail == limit)
      let surroundings = Range(uncheckedBounds: isLine ? (position, tail) : (start, end))
      let entry = RowBatch.Entry(
        start: start, end: end, surroundings: scanner.lines == lines ? surroundings : nil,
        mayBeStored: scanner.mayBeStored(rowAt: start))
      guard runner.add(entry) else { return false }
    } else {
      guard report(program.limits.rowTooLarge, at: start, isSkippable: true) else { return false }
    }
    position = tail
    framing = next
    recent = (previousEnd: recent.end, start: start, end: end)
    return true
  }

  /// Validates a row, and notes its keys for the batch. Nil after a failure.
  @inline(__always) private mutating func endOfRow(at start: Position) -> Position? {
    scanner.found = runner.batch.nextNotes
    guard start[0] == "{", shapeWalk != nil else { return scanner.row(at: start, levels: limits.levels) }
    return shapeWalk?.row(at: start, levels: limits.levels, with: &scanner)
  }

  /// Notes a row that cannot be read, and tells whether the scan goes on.
  mutating func report(_ error: QueryError, at place: Position, isSkippable: Bool) -> Bool {
    runner.report(error, at: place, isSkippable: isSkippable)
  }

  /// The scanner's notes are lost at a malformed row, and say nothing of the keys that Parse Server renames.
  private var absentKeys: [ExactString] {
    guard runner.errors.isEmpty, scanner.storageHint == nil else { return [] }
    return program.keys.names.indices.filter { !runner.batch.hasEverNoted($0) }.map { program.keys.names[$0] }
  }

  /// The bytes by which to recognise the start of a row: the gap before it and, inside an array, its first key.
  private var seam: Seam? {
    guard let gap = recent.previousEnd, let start = recent.start, let end = recent.end, start[0] == "{",
      start - gap < 64
    else { return nil }
    if start[-1] == "\n" { return Seam(bytes: [start[-1], start[0]], rowOffset: 1) }
    let opening = Bytes(start: start, count: min(end - start, 32)).prefix { $0 != ":" }
    // It starts at the last byte of the row before, as in `},{"objectId"`.
    let before = Bytes(start: gap - 1, count: start - gap + 1)
    return Seam(bytes: Array(before) + opening, rowOffset: before.count)
  }
}

extension UnsafePointer<UInt8> {
  var endOfBlanks: Self {
    var position = self
    while position[0].isJSONSpace, position[0] != "\n" { position += 1 }
    return position
  }

  func startOfBlanks(from floor: Self) -> Self {
    var position = self
    while position > floor, position[-1] != "\n" { position -= 1 }
    return position
  }
}
