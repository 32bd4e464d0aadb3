/// Differences to ignore when comparing strings: the `[c]` and `[d]` of a format string.
public struct TextOptions: OptionSet, Hashable, Sendable {
  /// The options as bits.
  public let rawValue: UInt8

  /// Creates options from their bits.
  @inlinable public init(rawValue: UInt8) { self.rawValue = rawValue }

  /// Unicode simple case folding: é matches É, and σ matches ς and Σ, but ß does not match SS.
  @inlinable public static var caseInsensitive: TextOptions { TextOptions(rawValue: 1) }

  /// Drops non-spacing marks, whether they stand alone or are part of a letter: é matches e.
  @inlinable public static var diacriticInsensitive: TextOptions { TextOptions(rawValue: 2) }
}

extension TextOptions {
  package var letters: String { (contains(.caseInsensitive) ? "c" : "") + (contains(.diacriticInsensitive) ? "d" : "") }

  /// What is left of a scalar for comparison, or nil if nothing is.
  package func fold(_ scalar: UInt32) -> UInt32? {
    var scalar = scalar
    if contains(.diacriticInsensitive) {
      if let run = Self.pair(atOrBefore: scalar, in: UnicodeTables.marks), scalar <= run.1 { return nil }
      scalar = Self.image(of: scalar, in: UnicodeTables.bases)
    }
    return contains(.caseInsensitive) ? Self.image(of: scalar, in: UnicodeTables.caseFoldings) : scalar
  }

  package func fold(_ text: String) -> String {
    isEmpty ? text : Arena.withTemporary { arena in fold(arena.store(text: text), in: &arena).text }
  }

  package func fold(_ value: QueryValue) -> QueryValue { value.string.map { .string(fold($0)) } ?? value }

  /// Folds a string, and leaves any other value alone.
  @inlinable @inline(__always) package func fold(_ cell: Cell, in arena: inout Arena) -> Cell {
    if rawValue != 0, case .string(let text) = cell { .string(fold(text, in: &arena)) } else { cell }
  }

  /// Folds valid UTF-8.
  @usableFromInline
  package func fold(_ text: UnsafeBufferPointer<UInt8>, in arena: inout Arena) -> UnsafeBufferPointer<UInt8> {
    // No scalar's encoding grows by more than half.
    let output = arena.allocate(UInt8.self, count: text.count + text.count / 2 + 8)
    let caseBit: UInt64 = contains(.caseInsensitive) ? 0x2020_2020_2020_2020 : 0
    var (read, written) = (0, 0)
    while read < text.count {
      if read + 8 <= text.count, text.word(at: read) & 0x8080_8080_8080_8080 == 0 {
        let word = text.word(at: read)
        let capitals = (word &+ 0x3F3F_3F3F_3F3F_3F3F) & ~(word &+ 0x2525_2525_2525_2525)
        UnsafeMutableRawBufferPointer(output)
          .storeBytes(of: (word | capitals >> 2 & caseBit).littleEndian, toByteOffset: written, as: UInt64.self)
        (read, written) = (read + 8, written + 8)
      } else if text[read] < 0x80 {
        output[written] = text[read] | (text[read].isLetter ? UInt8(truncatingIfNeeded: caseBit) : 0)
        (read, written) = (read + 1, written + 1)
      } else if let scalar = fold(UTF8Text.scalar(in: text, at: &read)) {
        UTF8Text.write(scalar, to: output, at: &written)
      }
    }
    return Bytes(rebasing: output[..<written])
  }

  /// Every scalar that folds to each of `targets`, in ascending order.
  package func scalars(foldingTo targets: Set<UInt32>) -> [UInt32: [UInt32]] {
    var sources = targets
    for table in [UnicodeTables.caseFoldings, UnicodeTables.bases] {
      for index in stride(from: 0, to: table.count, by: 2) where sources.contains(table[index + 1]) {
        sources.insert(table[index])
      }
    }
    var groups: [UInt32: [UInt32]] = [:]
    for source in sources.sorted() {
      if let target = fold(source), targets.contains(target) { groups[target, default: []].append(source) }
    }
    return groups
  }

  /// What ``diacriticInsensitive`` makes of the scalars in a range, where that is not in the range itself.
  static func bases(outside range: ClosedRange<UInt32>) -> [UInt32] {
    let table = UnicodeTables.bases
    return stride(from: 0, to: table.count, by: 2).lazy
      .filter { range.contains(table[$0]) && !range.contains(table[$0 + 1]) }.map { table[$0 + 1] }.uniqued()
  }

  /// The runs of scalars that ``diacriticInsensitive`` drops.
  package static var marks: [ClosedRange<UInt32>] {
    stride(from: 0, to: UnicodeTables.marks.count, by: 2).map { UnicodeTables.marks[$0]...UnicodeTables.marks[$0 + 1] }
  }

  private static func image(of scalar: UInt32, in table: [UInt32]) -> UInt32 {
    if let pair = pair(atOrBefore: scalar, in: table), pair.0 == scalar { pair.1 } else { scalar }
  }

  private static func pair(atOrBefore scalar: UInt32, in table: [UInt32]) -> (UInt32, UInt32)? {
    var (low, high) = (0, table.count / 2)
    while low < high {
      let middle = (low + high) / 2
      if table[2 * middle] <= scalar { low = middle + 1 } else { high = middle }
    }
    return low == 0 ? nil : (table[2 * low - 2], table[2 * low - 1])
  }
}
