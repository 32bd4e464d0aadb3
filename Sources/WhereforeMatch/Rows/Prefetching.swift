import WhereforeCVectors
import WhereforeCore

// Hints that memory will soon be read. They change no answer, and an address need not be valid.
extension UnsafeRawPointer {
  private static var cacheLine: Int { 64 }

  @inline(__always) func prefetch(byteCount: Int = 1) {
    var offset = 0
    while offset < byteCount {
      wherefore_prefetch(Int(bitPattern: self) &+ offset)
      offset &+= Self.cacheLine
    }
  }

  /// Fetches what the value here seems to refer to, since copying it will count those references.
  @inline(__always) func prefetchReferents(ofValueOfSize size: Int) {
    for index in 0..<size / MemoryLayout<Int>.size {
      wherefore_prefetch(RuntimeLayout.likelyReferent(inWord: index, of: self))
    }
  }
}

/// The next batch of rows, fetched a row at a time during the first test: rows 256 to 511 while 0 to 255 are tested.
struct UpcomingRows {
  let start: UnsafeRawPointer
  /// The distance between rows, or zero once they have all been asked for.
  var stride: Int

  /// Fetches one row, unless it is large: most of a large row is never read.
  @inline(__always) func prefetch(_ index: Int) {
    if stride <= 512 { (start + index &* stride).prefetch(byteCount: stride) }
  }
}
