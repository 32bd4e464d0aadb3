/// A one-byte hash of each of an object's first 16 keys, held inline.
///
/// To find `score` in `{"name":…,"score":…}`, its tag is compared with all 16 at once, and only the members with that
/// tag are read.
@usableFromInline package struct KeyTags: Sendable {
  @inlinable static var capacity: Int { 16 }

  @usableFromInline var words: (UInt64, UInt64) = (0, 0)

  /// A hash of the key's length and last 15 bytes. It is never zero, which stands for no key.
  package static func tag(of key: ExactString) -> UInt8 {
    let (words, count) = RuntimeLayout.inlineText(of: key.text) ?? ending(of: key.text)
    let multiplier: UInt64 = 0x9E37_79B9_7F4A_7C15
    // The sixteenth byte is no part of the text, so the length takes its place.
    let rest = words.1 << 8 | UInt64(UInt8(truncatingIfNeeded: count))
    let hash = ((words.0 &* multiplier).byteSwapped ^ rest) &* multiplier
    return max(1, UInt8(truncatingIfNeeded: hash >> 56))
  }

  /// The last 15 bytes of a text, laid out as a short string holds its own, and the length of the whole.
  private static func ending(of text: String) -> RuntimeLayout.InlineText {
    text.withBytes { ($0.part(max(0, $0.count - 15)..<$0.count).shortWords, $0.count) }
  }

  mutating func add(_ tag: UInt8, at position: Int) {
    let placed = UInt64(tag) &<< (8 * position)
    if position < 8 {
      words.0 |= placed
    } else if position < Self.capacity {
      words.1 |= placed
    }
  }

  /// Where the key is among the members. It falls back on a plain search if the tags do not settle that.
  @inlinable @inline(__always) package func position(
    of key: ExactString, tag: UInt8, among members: UnsafeBufferPointer<QueryObject.Member>
  ) -> Int? {
    var candidates = positions(of: tag)
    let isAbsent = candidates == 0 && members.count <= Self.capacity
    while candidates != 0 {
      if members[candidates.trailingZeroBitCount].key.isCopy(of: key) { return candidates.trailingZeroBitCount }
      candidates &= candidates &- 1
    }
    return isAbsent ? nil : Self.search(members, for: key)
  }

  @usableFromInline static func search(_ members: UnsafeBufferPointer<QueryObject.Member>, for key: ExactString) -> Int?
  { members.indices.first { members[$0].key == key } }

  /// A bit for each position whose key has the tag.
  @inlinable @inline(__always) package func positions(of tag: UInt8) -> UInt64 {
    func marks(_ word: UInt64) -> UInt64 {
      let differences = word ^ (UInt64(tag) &* 0x0101_0101_0101_0101)
      let lowBits: UInt64 = 0x7F7F_7F7F_7F7F_7F7F
      // The top bit of each byte that is zero.
      let zeros = ~(((differences & lowBits) &+ lowBits) | differences | lowBits)
      // The product gathers those eight bits in the top byte.
      return ((zeros &>> 7) &* 0x0102_0408_1020_4080) &>> 56
    }
    return marks(words.0) | marks(words.1) &<< 8
  }
}
