import WhereforeCore

/// Valid rows that wait to be tested together, each with what the scanner noted of it.
struct RowBatch: RowArray {
  typealias Position = JSONScanner.Position

  struct Entry {
    let start: Position
    let end: Position
    /// The row and the blanks that may be printed with it. Nil if it spans lines.
    let surroundings: Range<Position>?
    /// Whether it has a key that Parse Server's own documents have.
    let mayBeStored: Bool
  }

  /// The values of a batch are decoded together, so long rows come in small batches.
  private static var mostBytes: Int { 32 << 10 }

  private let entries: UnsafeMutableBufferPointer<Entry>
  private let notes: UnsafeMutablePointer<Position?>
  private let slotCount: Int
  private let inputs: UnsafeBufferPointer<KeyIndex.Entry>
  private let decoding: JSONDecoding
  private(set) var count = 0
  /// Whether each row is an object that is tested as it is written.
  private(set) var isUniform = true

  init(for program: Program, stops: StopIndex, mostRows: Int, in arena: inout Arena) {
    decoding = JSONDecoding(spelling: .extended, stops: stops.isChecked ? stops : nil)
    slotCount = program.scanPlan.slotCount
    inputs = program.keys.entries
    entries = arena.allocate(Entry.self, count: max(1, min(mostRows, 2048 / slotCount)))
    let room = arena.allocate(Position?.self, count: entries.count * slotCount)
    room.initialize(repeating: nil)
    notes = room.baseAddress.unsafelyUnwrapped
  }

  /// Where the scanner is to note the next row's keys.
  @inline(__always) var nextNotes: UnsafeMutablePointer<Position?> { notes + count &* slotCount }

  /// False if the batch is now full.
  @inline(__always) mutating func append(_ entry: Entry) -> Bool {
    entries.initializeElement(at: count, to: entry)
    count &+= 1
    if entry.mayBeStored || entry.start[0] != "{" { isUniform = false }
    return count < entries.count && entry.end - entries[0].start < Self.mostBytes
  }

  mutating func removeAll() {
    count = 0
    isUniform = true
  }

  /// Whether any row so far, in this batch or an earlier one, had the key of a slot.
  func hasEverNoted(_ slot: Int) -> Bool { entries.indices.contains { notes[$0 * slotCount + slot] != nil } }

  @inline(__always) func entry(_ position: Int) -> Entry { entries[position] }

  subscript(position: Int) -> JSONRow {
    @inline(__always) get {
      JSONRow(
        start: entries[position].start, end: entries[position].end, entries: inputs,
        found: notes + position &* slotCount, decoding: decoding)
    }
  }

  var start: UnsafeRawPointer { UnsafeRawPointer(notes) }
  /// The rows were just scanned, so none need be fetched.
  var stride: Int { 0 }

  func read(
    _ slot: Int, at positions: UnsafeBufferPointer<Int>, required: Bytes?, into cells: UnsafeMutableBufferPointer<Cell>,
    _ scratch: inout Scratch
  ) {
    let isAsWritten = isUniform && inputs[slot].step != nil && inputs[slot].conversion == .asItIs
    for index in positions.indices {
      let start = isAsWritten ? self[positions[index]].position(ofSlot: slot) : nil
      if let required, let start, start.isString(thatSurelyLacks: required) {
        cells[index] = .string(Bytes(start: start, count: 0))
      } else if let (value, _) = start?.simpleValue {
        cells[index] = value
      } else {
        cells[index] = input(slot, ofRowAt: positions[index], &scratch)
      }
    }
  }

  func readSimpleValues(
    along path: Path, at positions: UnsafeBufferPointer<Int>, into cells: UnsafeMutableBufferPointer<Cell>
  ) -> Bool {
    guard isUniform, let (slot, keys) = path.noted, keys.count == path.steps.count else { return false }
    for index in positions.indices {
      guard let (position, passed) = self[positions[index]].descend(from: slot, along: keys) else {
        cells[index] = .missing
        continue
      }
      cells[index] = (passed == keys.count ? position.simpleValue?.value : nil) ?? .emptyObject
    }
    return true
  }

  @inline(never) private func input(_ slot: Int, ofRowAt position: Int, _ scratch: inout Scratch) -> Cell {
    self[position].input(slot, &scratch)
  }
}
