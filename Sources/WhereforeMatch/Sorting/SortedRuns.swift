import WhereforeCore

/// Runs of sorted lines in a temporary file, which are read back as one: `1 4` and `2 3` give `1 2 3 4`.
///
/// A run is read a block at a time. A block has whole rows, each a sort key and a line with their lengths in front.
final class SortedRuns {
  /// A run that is being read, and the block of it that is in memory.
  private final class Run {
    let number: Int
    var blocks: ArraySlice<Range<Int>> = []
    private var block = UnsafeMutableRawBufferPointer(start: nil, count: 0)
    private var rest = Bytes(start: nil, count: 0)
    private(set) var key = Bytes(start: nil, count: 0)
    private(set) var line = Bytes(start: nil, count: 0)

    init(number: Int) { self.number = number }

    deinit { block.deallocate() }

    /// Moves to the next row. False if there is none.
    func advance(in spool: Spool) throws(QueryError) -> Bool {
      if rest.isEmpty {
        guard let place = blocks.popFirst() else { return false }
        block.deallocate()
        block = .allocate(byteCount: place.count, alignment: 1)
        let bytes = block.bindMemory(to: UInt8.self)
        try spool.read(at: place.lowerBound, into: bytes)
        rest = Bytes(bytes)
      }
      key = takePiece()
      line = takePiece()
      return true
    }

    private func takePiece() -> Bytes {
      let end = 8 + Int(truncatingIfNeeded: rest.word(at: 0))
      defer { rest = rest.part(end..<rest.count) }
      return rest.part(8..<end)
    }

    /// Rows that tie stay in input order.
    func precedes(_ other: Run) -> Bool {
      let order = key.order(against: other.key)
      return order == .same ? number < other.number : order == .less
    }
  }

  private static let blockBytes = 16 << 10
  /// Results are handed on before they take more than this.
  private static let mostBytes = 1 << 20

  private let spool = Spool(name: "<sorted rows>")
  private var unread: [Run] = []
  /// The runs that have rows left, by their next row, with the least last.
  private var queue: [Run] = []

  /// Adds a run, which is some of the hits in an order.
  func add(_ hits: Hits, inOrder indexes: [Int]) throws(QueryError) {
    let run = Run(number: unread.count)
    unread.append(run)
    var rest = indexes[...]
    var block: [UInt8] = []
    while !rest.isEmpty {
      block.removeAll(keepingCapacity: true)
      hits.sortKeys.borrowing { keys in
        hits.lines.borrowing { lines in
          while block.count < Self.blockBytes, let index = rest.popFirst() {
            Self.append(keys[index], to: &block)
            Self.append(lines[index], to: &block)
          }
        }
      }
      run.blocks.append(spool.count..<spool.count + block.count)
      try spool.append(block)
    }
  }

  /// Up to `count` of the next lines in order. No run may be added afterwards.
  func next(_ count: Int) throws(QueryError) -> Hits {
    while let run = unread.popLast() { try enqueue(run) }
    var hits = Hits()
    while hits.count < count, hits.lines.bytes.count < Self.mostBytes, let run = queue.popLast() {
      hits.lines.append { $0 += run.line }
      hits.count += 1
      try enqueue(run)
    }
    return hits
  }

  private func enqueue(_ run: Run) throws(QueryError) {
    guard try run.advance(in: spool) else { return }
    queue.insert(run, at: queue.countOfPrefix { run.precedes($0) })
  }

  private static func append(_ piece: Bytes, to block: inout [UInt8]) {
    withUnsafeBytes(of: UInt64(piece.count).littleEndian) { block += $0 }
    block += piece
  }
}
