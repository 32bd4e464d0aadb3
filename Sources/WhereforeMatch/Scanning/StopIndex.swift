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
  /// How many marks one load is sure to give, since up to seven are shifted out.
  @inline(__always) static var reach: Int { 56 }

  /// Whether vectors have checked the text, so that a valid string stops only at its end.
  let isChecked: Bool
  /// Where the marks would start if the text began at address zero.
  private let origin: UInt

  /// The text must be aligned to eight bytes.
  init(of base: UnsafePointer<UInt8>, count: Int, usesVectors: Bool, in arena: inout Arena) {
    let blocks = count / 64 + 1
    // One more word of marks lets a search load a whole word at the very end.
    let words = arena.allocate(UInt64.self, count: blocks + 1).baseAddress.unsafelyUnwrapped
    words[blocks] = .max
    isChecked = usesVectors && wherefore_mark_string_ends(base, blocks, words)
    if !isChecked {
      let bytes = UnsafeMutableRawBufferPointer(start: words, count: 8 * blocks)
      for index in bytes.indices { bytes[index] = (base + 8 &* index).stopsInWord }
    }
    origin = UInt(bitPattern: words) &- UInt(bitPattern: base) >> 3
  }

  @inline(__always) func stop(from start: UnsafePointer<UInt8>) -> UnsafePointer<UInt8> {
    var position = start
    while true {
      let marks = marks(from: position)
      if _fastPath(marks != 0) { return position + marks.trailingZeroBitCount }
      position += Self.reach
    }
  }

  /// The distance must be less than ``reach``.
  @inline(__always) func firstStop(from start: UnsafePointer<UInt8>, isAt distance: UInt8) -> Bool {
    marks(from: start) &<< (63 &- distance) == 1 << 63
  }

  @inline(__always) private func marks(from position: UnsafePointer<UInt8>) -> UInt64 {
    let address = UInt(bitPattern: position)
    let marks = UnsafeRawPointer(bitPattern: origin &+ address >> 3).unsafelyUnwrapped
    return UInt64(littleEndian: marks.loadUnaligned(as: UInt64.self)) &>> (address & 7)
  }
}
