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
  let stopsAtError: Bool
  private var runner: RowRunner
  /// The end of the last row but one, and the start and end of the last.
  private var recent: (previousEnd: Position?, start: Position?, end: Position?)

  static func scan(
    _ chunk: Chunk, from framing: Framing, with program: Program, settings: ScanSettings, sample: DataSample?
  ) {
    var memory = Arena()
    defer { withExtendedLifetime(memory) {} }
    chunk.rowErrors = []
    var json = JSONScanner(for: chunk.start, count: chunk.count, keys: program.keys, in: &memory)
    withUnsafePointer(to: settings.storage) { storage in
      json.storage = storage
      var scan = ChunkScanner(chunk, framing, program, json, settings, sample)
      scan.run()
      chunk.opening = framing
      chunk.closing = scan.framing
      chunk.hits = scan.runner.hits
      chunk.consumed = scan.position - scan.base
      chunk.lines = scan.scanner.lines
      chunk.seam = scan.seam
      chunk.absentKeys = scan.absentKeys
    }
  }

  private init(
    _ chunk: Chunk, _ framing: Framing, _ program: Program, _ scanner: JSONScanner, _ settings: ScanSettings,
    _ sample: DataSample?
  ) {
    self.program = program
    self.chunk = chunk
    self.framing = framing
    self.scanner = scanner
    root = settings.root
    stopsAtError = settings.skipInvalid == nil
    base = Position(chunk.start)
    position = base
    limit = base + chunk.count
    runner = RowRunner(program, settings: settings, sample: sample, reusing: &chunk.hits)
  }

  private mutating func run() {
    while true {
      let start = position
      let lines = scanner.lines
      if advance() { continue }
      // What was not finished is scanned again when there is more of it.
      position = start
      scanner.lines = lines
      return
    }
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
    guard let end = scanner.row(at: start, levels: program.limits.rowNesting) else {
      return malformedRow(at: start, lines: lines)
    }
    // A number may go on in the next chunk, and a line's trailing space is part of what is printed.
    let tail = end[0] == "\n" ? end : end.endOfBlanks
    guard tail < limit || chunk.isLast || next != .rows && start[0] == "{" else {
      return awaitsMore(of: start, lines: lines)
    }
    if tail[0] != "\n", next == .rows, start[0] == "{", let goesOn = rowThatGoesOn(at: start, to: tail, lines: lines) {
      return goesOn
    }
    let row = JSONRow(start: start, end: end, entries: program.keys.entries, found: scanner.found, spelling: .extended)
    do throws(QueryError) {
      guard end - start <= program.limits.rowBytes else { throw program.limits.rowTooLarge }
      let mayBeStored = scanner.storageHint.map { $0 > start } ?? false
      if try runner.matches(row, mayBeStored: mayBeStored) {
        let isLine = next == .rows && (tail[0] == "\n" || tail == limit)
        let text = isLine ? start.startOfBlanks(from: position)..<tail : start..<end
        try runner.collect(row, text: scanner.lines == lines ? text : nil)
      }
    } catch {
      guard report(error, at: start, isSkippable: !error.isTheQuerysFault) else { return false }
    }
    position = tail
    framing = next
    recent = (previousEnd: recent.end, start: start, end: end)
    return true
  }

  /// Notes a row that cannot be read, and tells whether the scan goes on.
  func report(_ error: QueryError, at place: Position, isSkippable: Bool) -> Bool {
    chunk.rowErrors.append(
      Chunk.RowError(error: error, offset: place - base, hitCount: runner.hits.count, isSkippable: isSkippable))
    return isSkippable && !stopsAtError
  }

  /// The scanner's notes are lost at a malformed row, and say nothing of the keys that Parse Server renames.
  private var absentKeys: [ExactString] {
    guard chunk.rowErrors.isEmpty, scanner.storageHint == nil else { return [] }
    return program.keys.names.indices.filter { scanner.found[$0] == nil }.map { program.keys.names[$0] }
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
