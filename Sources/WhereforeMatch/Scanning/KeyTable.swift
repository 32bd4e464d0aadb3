import WhereforeCore

/// The keys that are wanted of one object of JSON. For `score > 1000`, it gives the key `score` the slot 0.
struct KeyTable {
  /// The wanted key, if any, that a length and a first byte point to: `score` for five bytes that start with `s`.
  private struct Candidate {
    /// The key's first 16 bytes, padded with zeros.
    var words: (UInt64, UInt64) = (0, 0)
    /// Which of those bytes belong to the key.
    var masks: (UInt64, UInt64) = (0, 0)
    var length = -1
    var slot = 0
    /// Whether the key must be looked up in full, since several share this place or it is longer than 16 bytes.
    var needsSearch = false
  }

  private let candidates: UnsafePointer<Candidate>
  private let names: UnsafePointer<CellTable>
  private let slots: UnsafeBufferPointer<Int>
  /// The slot of every key that is not wanted.
  private let spareSlot: Int

  init(_ keys: [(name: Bytes, slot: Int)], spareSlot: Int, in arena: inout Arena) {
    self.spareSlot = spareSlot
    let cells = arena.map(keys) { key, _ in Cell.string(key.name) }
    names = arena.store(one: CellTable(cells, in: &arena))
    slots = arena.map(keys) { key, _ in key.slot }
    let room = arena.allocate(Candidate.self, count: Self.candidateCount)
    room.initialize(repeating: Candidate())
    for (name, slot) in keys {
      // The first byte of an empty key is its closing quote.
      let place = Self.place(firstByte: name.first ?? UInt8(ascii: "\""), length: name.count)
      let (words, masks) = name.asMaskedWords
      room[place] = Candidate(
        words: words, masks: masks, length: name.count, slot: slot,
        needsSearch: room[place].length >= 0 || name.count > 16)
    }
    candidates = UnsafePointer(room.baseAddress.unsafelyUnwrapped)
  }

  @inline(__always) private static var candidateCount: Int { 64 }

  @inline(__always) private static func place(firstByte: UInt8, length: Int) -> Int {
    (Int(firstByte) &+ 5 &* length) & (candidateCount &- 1)
  }

  /// The slot of a key as it stands between its quotes in padded text. No branch depends on whether it is wanted.
  @inline(__always) func slot(ofKeyAt start: UnsafePointer<UInt8>, length: Int) -> Int {
    let candidate = candidates[Self.place(firstByte: start[0], length: length)]
    let isPlain = start.nextQuoteOrBackslash == start + length
    guard isPlain, !candidate.needsSearch else {
      return search(for: Bytes(start: start, count: length), isPlain: isPlain)
    }
    let inLength = UInt64(truncatingIfNeeded: length ^ candidate.length)
    let differences = start.differences(from: candidate.words, under: candidate.masks) | inLength
    return differences == 0 ? candidate.slot : spareSlot
  }

  @inline(never) private func search(for key: Bytes, isPlain: Bool) -> Int {
    guard isPlain else {
      return Arena.withTemporary { search(for: JSONLexeme.unescape(key, in: &$0).text, isPlain: true) }
    }
    return names.pointee.position(of: .string(key)).map { slots[$0] } ?? spareSlot
  }
}
