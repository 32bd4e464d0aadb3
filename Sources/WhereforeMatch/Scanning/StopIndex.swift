import WhereforeCVectors
import WhereforeCore

/// A bit for each byte of a padded text at which the scan of a string must stop. In `{"a":1}` those are the two quotes.
///
/// A string can be scanned only when the end of the one before it is known. Marking all the ends first, in a pass in
/// which no step waits for another, halves that wait.
///
/// With vectors, that pass also checks the escapes and the UTF-8. Without, or if one of those is malformed, they are
/// stops too, and the scanner checks each.
struct StopIndex {
  private let base: UnsafePointer<UInt8>
  private let bits: UnsafeRawPointer

  init(of base: UnsafePointer<UInt8>, count: Int, usesVectors: Bool, in arena: inout Arena) {
    let blocks = count / 64 + 1
    // One more word of marks lets a search load a whole word at the very end.
    let words = arena.allocate(UInt64.self, count: blocks + 1).baseAddress.unsafelyUnwrapped
    words[blocks] = .max
    if !usesVectors || !wherefore_mark_string_ends(base, blocks, words) {
      let bytes = UnsafeMutableRawBufferPointer(start: words, count: 8 * blocks)
      for index in bytes.indices { bytes[index] = (base + 8 &* index).stopsInWord }
    }
    self.base = base
    self.bits = UnsafeRawPointer(words)
  }

  @inline(__always) func stop(from start: UnsafePointer<UInt8>) -> UnsafePointer<UInt8> {
    var position = start
    while true {
      let offset = UInt(bitPattern: position) &- UInt(bitPattern: base)
      let marks = bits.loadUnaligned(fromByteOffset: Int(bitPattern: offset >> 3), as: UInt64.self)
      let stops = UInt64(littleEndian: marks) &>> (offset & 7)
      if stops != 0 { return position + stops.trailingZeroBitCount }
      // The shift drops up to seven marks, so only seven bytes of them are sure to have been seen.
      position += 56
    }
  }
}
