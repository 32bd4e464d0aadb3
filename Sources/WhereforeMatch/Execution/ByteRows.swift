import WhereforeCore

/// Pieces of bytes kept end to end in one array, such as the lines that matched in a chunk.
package struct ByteRows {
  /// What is added here becomes a piece at ``endPiece()``.
  package var bytes: [UInt8] = []
  private var ends: [Int] = []

  package var count: Int { ends.count }

  package subscript(pieces: Range<Int>) -> ArraySlice<UInt8> {
    guard !pieces.isEmpty else { return [] }
    let start = pieces.lowerBound > 0 ? ends[pieces.lowerBound - 1] : 0
    return bytes[start..<ends[pieces.upperBound - 1]]
  }

  package subscript(piece: Int) -> ArraySlice<UInt8> { self[piece..<piece + 1] }

  package func forEach(_ visit: (Bytes) throws -> Void) rethrows {
    try bytes.withUnsafeBufferPointer { bytes in
      var start = 0
      for end in ends {
        try visit(bytes.part(start..<end))
        start = end
      }
    }
  }

  mutating func append(_ write: (inout [UInt8]) -> Void) {
    write(&bytes)
    endPiece()
  }

  mutating func endPiece() { ends.append(bytes.count) }

  mutating func dropOpenPiece() { bytes.removeLast(bytes.count - (ends.last ?? 0)) }

  /// Lends all the pieces, for reading many of them without counting references.
  func borrowing<Result>(_ body: (Borrowed) -> Result) -> Result {
    bytes.withUnsafeBufferPointer { bytes in ends.withUnsafeBufferPointer { body(Borrowed(bytes: bytes, ends: $0)) } }
  }

  struct Borrowed {
    fileprivate let bytes: Bytes
    fileprivate let ends: UnsafeBufferPointer<Int>

    subscript(piece: Int) -> Bytes { bytes.part((piece > 0 ? ends[piece - 1] : 0)..<ends[piece]) }
  }

  mutating func removeAll() {
    bytes.removeAll(keepingCapacity: true)
    ends.removeAll(keepingCapacity: true)
  }
}
