/// The text that a query was read from, such as `score > 1000`, kept so that diagnostics can point into it.
package final class SourceText: Sendable {
  package let bytes: [UInt8]
  package let file: String?
  /// Whether the bytes are those of a `String`, and so are known to be UTF-8.
  private let isFromString: Bool

  package init(bytes: [UInt8], file: String? = nil) {
    self.bytes = bytes
    self.file = file
    isFromString = false
  }

  package init(_ text: String, file: String? = nil) {
    self.bytes = Array(text.utf8)
    self.file = file
    isFromString = true
  }

  /// The offset of the first byte that is not part of well-formed UTF-8.
  package var firstInvalidOffset: Int? {
    isFromString ? nil : bytes.withUnsafeBufferPointer(UTF8Text.firstInvalidOffset)
  }

  package subscript(range: Range<Int>) -> String { String(decoding: bytes[range], as: UTF8.self) }

  package func origin(_ range: Range<Int>) -> Origin { Origin(source: self, range: range) }

  /// A place in a text, counted in Unicode scalars: the offset from 0, and the line and the column from 1.
  package struct Position: Hashable, Sendable {
    package var offset: Int
    package var line: Int
    package var column: Int

    package init(offset: Int = 0, line: Int = 1, column: Int = 1) {
      self.offset = offset
      self.line = line
      self.column = column
    }
  }

  /// Where a byte is. It counts on from an earlier byte, if that one's position is given.
  package func position(of byteOffset: Int, after earlier: (byte: Int, position: Position) = (0, Position()))
    -> Position
  {
    var position = earlier.position
    for index in earlier.byte..<min(byteOffset, bytes.count) where !bytes[index].isContinuation {
      let byte = bytes[index]
      position.offset += 1
      position.column += 1
      // CR LF is one line ending.
      let endsLine = byte == "\n" || (byte == "\r" && bytes[(index + 1)...].first != UInt8(ascii: "\n"))
      if endsLine {
        position.line += 1
        position.column = 1
      }
    }
    return position
  }
}
