import WhereforeCore

/// A piece of the input, 256 KB by default, and what was found in it. The zeros that the scanner needs follow it.
final class Chunk {
  /// A row that could not be read, such as `{"a":}`.
  struct RowError {
    let error: QueryError
    let offset: Int
    /// The hits before it in the chunk.
    let hitCount: Int
    /// Whether the rows after it can still be found.
    let isSkippable: Bool
  }

  private(set) var start = UnsafeMutablePointer<UInt8>.allocate(capacity: JSONScanner.padding)
  private var capacity = 0
  private(set) var count = 0
  var isLast = false

  /// Where in the input's structure the scan began, or nil if there has been none.
  var opening: Framing?
  var closing = Framing.start
  /// The length of the part that holds whole rows; the rest belongs with the next chunk.
  var consumed = 0
  /// The line ends in that part.
  var lines = 0
  var hits = Hits()
  var rowErrors: [RowError] = []
  /// The keys that the program reads and that none of the rows has.
  var absentKeys: [ExactString] = []
  /// What stood between the last two rows.
  var seam: Seam?

  /// What earlier text in this memory has taught, which one thread at a time can use with no lock.
  private(set) var shapes: RowShapes?
  private var bytesScanned = 0

  init() { truncate(to: 0) }

  deinit { start.deallocate() }

  var bytes: Bytes { Bytes(start: start, count: count) }

  /// Comes before each scan. There are no shapes until there has been enough text for learning to pay.
  func prepareShapes(for plan: ScanPlan, shortcuts: ScanSettings.Shortcuts) {
    if shapes == nil { bytesScanned += count }
    if shapes == nil, shortcuts == .always || shortcuts == .whereWorthwhile && bytesScanned >= 128 << 10 {
      shapes = RowShapes(plan: plan)
    }
    shapes?.willScanChunk()
  }

  func append(_ more: some Collection<UInt8>) {
    let added = room(for: more.count).update(fromContentsOf: more)
    truncate(to: count + added)
  }

  /// Reads up to `length` more bytes, and notes the end of the input.
  func fill(from input: any ByteInput, length: Int) throws(QueryError) {
    let added = try input.read(into: room(for: length))
    isLast = added == 0
    truncate(to: count + added)
  }

  func truncate(to length: Int) {
    count = length
    (start + count).initialize(repeating: 0, count: JSONScanner.padding)
  }

  func removeFirst(_ length: Int) {
    start.update(from: start + length, count: count - length)
    truncate(to: count - length)
  }

  private func room(for length: Int) -> UnsafeMutableBufferPointer<UInt8> {
    if count + length > capacity {
      capacity = max(count + length, capacity + capacity / 2)
      let larger = UnsafeMutablePointer<UInt8>.allocate(capacity: capacity + JSONScanner.padding)
      larger.initialize(from: start, count: count)
      start.deallocate()
      start = larger
    }
    return UnsafeMutableBufferPointer(start: start + count, count: length)
  }
}

/// The bytes by which the start of a row can be recognised: a newline and `{` in JSON Lines, with a `rowOffset` of 1.
struct Seam {
  let bytes: [UInt8]
  /// How far into the bytes the row begins.
  let rowOffset: Int
}

/// Where a scan stands in the structure around the rows: `.opened(.array)` after the `[` of `[{"a":1}]`.
enum Framing: Equatable {
  /// What holds the rows.
  enum Container: Equatable {
    /// A JSON array: `[{"a":1}]`.
    case array
    /// An array under a key of a document, as in an export of Parse Server: `{"results":[{"a":1}]}`.
    case document
    /// A key of a document that holds one row: `{"_source":{"a":1}}`.
    case member
  }

  /// An object on the way to a document's rows. In `{"data":{"items":[]}}`, the one with `items` has a depth of 2.
  struct Level: Equatable {
    let depth: Int
    /// Whether the key that leads on to the rows has been passed.
    let isPastRows: Bool
  }

  /// Before the first value, which decides the form of the whole input.
  case start
  /// Between rows that follow one another, as in JSON Lines.
  case rows
  /// In the first line of a malformed row.
  case brokenLine(indent: Int, BracketCount)
  /// At the end of that line, if it leaves a bracket open.
  case afterBrokenLine(indent: Int)
  /// In a later line of that row.
  case brokenRow(indent: Int)
  /// Just after the `[`.
  case opened(Container)
  /// Where a row must come, as after a comma.
  case beforeRow(Container)
  /// Where a comma or the `]` must come.
  case afterRow(Container)
  /// Where a key of a document must come.
  case beforeKey(Level)
  /// In an array or an object that stands beside the rows.
  case besideRows(Level, BracketCount)
  /// Where a comma or the `}` must come.
  case afterValue(Level)
  /// Between arrays or documents, of which there may be several.
  case closed
}
