/// Applies ``TextOptions`` to valid UTF-8, in one pass.
///
///     Folder.fold(text, by: [.caseInsensitive, .diacriticInsensitive], in: &arena)   // "Größe" gives "grosse"
struct Folder {
  /// A combining mark that is kept, such as the kana voicing mark U+3099, and the class by which it is sorted.
  private struct Mark {
    let scalar: UInt32
    let combiningClass: UInt32
  }

  /// No scalar's encoding grows to more than three times its length.
  private static let greatestGrowth = 3

  private let options: TextOptions
  private var output: UnsafeMutableBufferPointer<UInt8>
  private var written = 0
  /// The last scalar of class 0 and the marks after it, held back because what comes next may change them.
  private var starter: UInt32?
  private var marks = ArenaList<Mark>()

  /// The table gives the same text much faster, but takes about a millisecond to make when it is first used.
  @inline(__always) static func fold(_ text: Bytes, by options: TextOptions, usesTable: Bool, in arena: inout Arena)
    -> Bytes
  {
    var folder = Folder(options: options, output: arena.allocate(UInt8.self, count: text.count))
    let read = folder.copyASCII(of: text, from: 0)
    if read < text.count { folder.foldRest(of: text, from: read, usesTable: usesTable, in: &arena) }
    return Bytes(rebasing: folder.output[..<folder.written])
  }

  /// Copies a run of ASCII, in lower case under `[c]`, and gives the offset at which it ends.
  /// Only diacritics compose with ASCII, and those are dropped, so none of it need be held back.
  @inline(__always) private mutating func copyASCII(of text: Bytes, from start: Int) -> Int {
    let caseBit: UInt64 = options.contains(.caseInsensitive) ? 0x2020_2020_2020_2020 : 0
    let target = UnsafeMutableRawBufferPointer(output)
    let shift = written - start
    var read = start
    while read < text.count, text.count &- start >= 8 {
      // The last word overlaps the one before it, which saves a loop over the bytes that are left.
      let offset = min(read, text.count &- 8)
      let word = text.word(at: offset)
      guard word & 0x8080_8080_8080_8080 == 0 else { break }
      // The first sum sets a byte's top bit from "A" up, and the second from past "Z" up.
      let capitals = (word &+ 0x3F3F_3F3F_3F3F_3F3F) & ~(word &+ 0x2525_2525_2525_2525)
      let folded = word | ((capitals >> 2) & caseBit)
      target.storeBytes(of: folded.littleEndian, toByteOffset: offset &+ shift, as: UInt64.self)
      read = offset &+ 8
    }
    while read < text.count, UTF8.isASCII(text[read]) {
      target[read &+ shift] = text[read] | (text[read].isLetter ? UInt8(truncatingIfNeeded: caseBit) : 0)
      read += 1
    }
    written = read &+ shift
    return read
  }

  @inline(never) private mutating func foldRest(of text: Bytes, from start: Int, usesTable: Bool, in arena: inout Arena)
  {
    // A result of the table is stored as four bytes.
    let larger = arena.allocate(UInt8.self, count: start + Self.greatestGrowth * (text.count - start) + 4)
    _ = larger.initialize(fromContentsOf: output[..<written])
    output = larger
    guard usesTable, let table = FoldingTable.of(options) else {
      return foldByRule(text.part(start..<text.count), in: &arena)
    }
    var read = start
    while read < text.count {
      let unknown = fold(text, from: read, by: table)
      guard unknown < text.count else { return }
      let cluster = takeBackCluster(at: unknown, of: text, from: read, by: table)
      foldByRule(text.part(cluster), in: &arena)
      read = cluster.upperBound
    }
  }

  /// Folds up to the first character that the table does not know, and gives its offset.
  @inline(__always) private mutating func fold(_ text: Bytes, from start: Int, by table: FoldingTable) -> Int {
    let target = UnsafeMutableRawBufferPointer(output)
    var read = start
    while read < text.count {
      // Between looks for a run of ASCII, enough is folded that a wrong guess of the branch costs little.
      let pause = min(read &+ 64, text.count)
      var written = written
      while read < pause {
        let (length, result) = table.folding(ofFirstIn: text.fourBytes(at: read))
        guard result.isKnown else { break }
        target.storeBytes(of: result.bits.littleEndian, toByteOffset: written, as: UInt32.self)
        written &+= result.count
        read &+= length
      }
      self.written = written
      guard read >= pause else { break }
      if read &+ 8 <= text.count, text.word(at: read) & 0x8080_8080_8080_8080 == 0 {
        read = copyASCII(of: text, from: read)
      }
    }
    return read
  }

  /// The characters around an unknown one that may compose with each other. What was written of them is taken back.
  private mutating func takeBackCluster(at unknown: Int, of text: Bytes, from floor: Int, by table: FoldingTable)
    -> Range<Int>
  {
    var start = unknown
    while let previous = text[floor..<start].lastIndex(where: { !$0.isContinuation }) {
      let result = table.folding(ofFirstIn: text.fourBytes(at: previous)).result
      start = previous
      written -= result.count
      // A diacritic that is dropped does not keep its neighbours apart.
      if result.count > 0 { break }
    }
    var end = unknown
    while end < text.count {
      let (length, result) = table.folding(ofFirstIn: text.fourBytes(at: end))
      if result.isKnown, result.count > 0 { break }
      end += length
    }
    return start..<end
  }

  private mutating func foldByRule(_ text: Bytes, in arena: inout Arena) {
    var read = 0
    while read < text.count {
      if UTF8.isASCII(text[read]) {
        flush()
        read = copyASCII(of: text, from: read)
      } else if options.contains(.diacriticInsensitive) {
        Canonical.forEachPart(of: UTF8Text.scalar(in: text, at: &read)) { add($0, in: &arena) }
      } else {
        write(UTF8Text.scalar(in: text, at: &read))
      }
    }
    flush()
  }

  /// Takes one scalar of a decomposition: it waits as a mark, joins the starter, or becomes the next starter.
  private mutating func add(_ part: UInt32, in arena: inout Arena) {
    if UnicodeTables.extenders.hasRun(holding: part) {
      let combiningClass = Canonical.combiningClass(of: part)
      guard combiningClass == 0 else {
        return marks.append(Mark(scalar: part, combiningClass: combiningClass), in: &arena)
      }
      if marks.count == 0, compose(with: part) { return }
    }
    flush()
    starter = part
  }

  private mutating func compose(with second: UInt32) -> Bool {
    guard let starter, let composite = Canonical.composite(of: starter, second) else { return false }
    self.starter = composite
    return true
  }

  /// Writes what has been held back.
  private mutating func flush() {
    if marks.count > 0 { composeMarks() }
    if let starter { write(starter) }
    for mark in marks.elements { write(mark.scalar) }
    starter = nil
    marks.count = 0
  }

  /// Sorts the marks, and composes with the starter those that it can. A mark that stays blocks the rest of its class.
  private mutating func composeMarks() {
    var run = UnsafeMutableBufferPointer(rebasing: marks.room[..<marks.count])
    if run.count > 1 { run.sort { $0.combiningClass < $1.combiningClass } }
    var kept = 0
    for mark in run {
      let isBarred = kept > 0 && run[kept - 1].combiningClass == mark.combiningClass
      guard isBarred || !compose(with: mark.scalar) else { continue }
      run[kept] = mark
      kept += 1
    }
    marks.count = kept
  }

  private mutating func write(_ scalar: UInt32) {
    options.foldCase(of: scalar) { UTF8Text.write($0, to: output, at: &written) }
  }
}

extension UnsafeBufferPointer<UInt8> {
  /// The next four bytes, the first of them lowest. Those past the end are zero.
  @inline(__always) fileprivate func fourBytes(at offset: Int) -> UInt32 {
    guard offset &+ 4 <= count else { return self[offset...].reversed().reduce(0) { $0 << 8 | UInt32($1) } }
    return UInt32(littleEndian: UnsafeRawBufferPointer(self).loadUnaligned(fromByteOffset: offset, as: UInt32.self))
  }
}
