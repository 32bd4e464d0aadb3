import WhereforeCore

/// Takes scanned chunks in input order, and hands on their hits and errors.
///
/// A chunk that was scanned on a wrong guess, such as one cut inside a string, is scanned again.
struct ChunkSequence {
  private let file: String
  private let program: Program
  private let settings: ScanSettings
  var take: ((Hits) throws -> Bool)?
  private(set) var wasCutShort = false
  private(set) var seam: Seam?
  /// The structure where the last row started.
  private(set) var framingAtRow = Framing.rows

  private var framing = Framing.start
  /// The start of a row that earlier chunks did not finish.
  private let leftover = Chunk()
  /// Its length when it was last scanned. A long row is scanned again only when it has doubled.
  private var leftoverScanned = 0
  private var place = Place()

  /// Where in the input the next chunk starts, such as line 1,571 and byte 524,288.
  private struct Place {
    var line = 1
    var byte = 0
    var startsLine = true
  }

  init(file: String, program: Program, settings: ScanSettings, take: @escaping (Hits) throws -> Bool) {
    self.file = file
    self.program = program
    self.settings = settings
    self.take = take
  }

  /// False when no more chunks are wanted.
  mutating func add(_ read: Result<Chunk, QueryError>) throws -> Bool {
    if case .failure = read { settings.didBreakOff?() }
    let next = try read.get()
    var chunk = next
    if leftover.count > 0 {
      leftover.append(next.bytes)
      leftover.isLast = next.isLast
      leftover.opening = nil
      chunk = leftover
      let isWorthScanning =
        leftoverScanned < settings.chunkBytes || leftover.count >= min(2 * leftoverScanned, program.limits.rowBytes)
      guard isWorthScanning || next.isLast else { return true }
    }
    let absentKeys = chunk.opening == framing ? chunk.absentKeys : []
    let sample = settings.sample?.wantsToSee(chunk.bytes, lacking: absentKeys) == true ? settings.sample : nil
    if chunk.opening != framing || sample != nil {
      ChunkScanner.scan(chunk, from: framing, with: program, settings: settings, sample: sample)
    }
    guard try handOn(chunk) else {
      wasCutShort = true
      settings.sample?.isCutShort = true
      return false
    }
    advance(past: chunk)
    try settings.didAdvance?(place.byte)
    if chunk.isLast, framing == .closed { settings.didCloseContainer?() }
    return !chunk.isLast
  }

  private func handOn(_ chunk: Chunk) throws -> Bool {
    // A secret may stand far from its key, so no part of a chunk that has one is quoted.
    let quotesRows = !chunk.rowErrors.isEmpty && !program.hidesRows && !ParseStorage.mayHoldSecret(chunk.bytes)
    var handed = 0
    // The line ends before an offset, which are counted on from one error to the next.
    var counted = (offset: 0, lines: 0)
    func hand(upTo end: Int) throws -> Bool {
      defer { handed = end }
      return try end == handed || take?(chunk.hits.part(handed..<end)) == true
    }
    for rowError in chunk.rowErrors {
      guard try hand(upTo: rowError.hitCount) else { return false }
      if rowError.offset < counted.offset { counted = (0, 0) }
      counted.lines += chunk.bytes[counted.offset..<rowError.offset].count { $0 == "\n" }
      counted.offset = rowError.offset
      let error = placed(rowError, in: chunk, line: place.line + counted.lines, quoting: quotesRows)
      guard rowError.isSkippable, let skip = settings.skipInvalid else {
        if chunk.isLast, !chunk.bytes[rowError.offset...].contains(UInt8(ascii: "\n")) { settings.didBreakOff?() }
        throw error
      }
      skip(error)
    }
    return try hand(upTo: chunk.hits.count)
  }

  private mutating func advance(past chunk: Chunk) {
    framing = chunk.closing
    if chunk.consumed > 0 {
      place = Place(
        line: place.line + chunk.lines, byte: place.byte + chunk.consumed,
        startsLine: chunk.bytes[chunk.consumed - 1] == "\n")
    }
    if seam == nil { seam = chunk.seam }
    switch framing {
    case .opened(let container), .beforeRow(let container), .afterRow(let container):
      framingAtRow = .beforeRow(container)
    default: break
    }
    if chunk === leftover {
      leftover.removeFirst(chunk.consumed)
    } else {
      leftover.append(chunk.bytes[chunk.consumed...])
    }
    leftoverScanned = leftover.count
  }

  private func placed(_ rowError: Chunk.RowError, in chunk: Chunk, line: Int, quoting: Bool) -> QueryError {
    // The fault is in the query, or in another file that a path led to.
    let hasPlace = rowError.error.diagnostics.contains {
      $0.file != nil || [.sourceNeeded, .classNeeded, .permissionDenied].contains($0.cause)
    }
    guard !hasPlace else { return rowError.error }
    // The excerpt needs only the neighbourhood, and a line can be the whole file.
    let before = chunk.bytes[..<rowError.offset].suffix(4096)
    let lineStart = before.lastIndex(of: UInt8(ascii: "\n")).map { $0 + 1 }
    let hasColumn = lineStart != nil || before.startIndex == 0 && place.startsLine
    let shown = chunk.bytes[(lineStart ?? before.startIndex)..<min(chunk.count, rowError.offset + 400)]
    let offset = rowError.offset - shown.startIndex
    let diagnostics = rowError.error.diagnostics.map { diagnostic in
      var diagnostic = diagnostic
      diagnostic.place(at: offset..<offset, in: SourceText(bytes: Array(shown), file: file))
      diagnostic.line = line
      diagnostic.offset = nil
      if !quoting { diagnostic.excerpt = nil }
      if !hasColumn {
        diagnostic.column = nil
        diagnostic.message += " It is at byte \(place.byte + rowError.offset)."
      }
      return diagnostic
    }
    return QueryError(diagnostics)
  }
}
