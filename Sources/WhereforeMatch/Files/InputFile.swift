import WhereforeCore

/// The text of a file or a pipe, as UTF-8: `InputFile(try RawFile("players.jsonl"))`.
///
/// UTF-8 is streamed, without its byte-order mark if it has one. UTF-16 must have its mark, and is converted whole.
package final class InputFile: ByteInput {
  /// Gives what gzip has packed, from the bytes that have been read and the rest.
  package typealias Unpacker = (_ start: [UInt8], _ rest: any ByteInput) -> any ByteInput

  static let utf8Mark: [UInt8] = [0xEF, 0xBB, 0xBF]
  static let gzipMark: [UInt8] = [0x1F, 0x8B]
  private static let utf16Marks: [[UInt8]] = [[0xFF, 0xFE], [0xFE, 0xFF]]

  private var source: any ByteInput
  private var unpacker: Unpacker?
  /// The most bytes of UTF-8 that the caller accepts. It bounds the UTF-16 that is held to be converted.
  private let limit: Int
  private var hasStarted = false
  private var hasEnded = false
  /// UTF-8 that is read but not yet handed on.
  private var ready: ArraySlice<UInt8> = []

  /// The library does not link zlib, so gzip is read only with an `unpacker`.
  package init(_ source: any ByteInput, limit: Int = .max, unpacker: Unpacker? = nil) {
    self.source = source
    self.limit = limit
    self.unpacker = unpacker
  }

  package var name: String { source.name }

  package func read(into buffer: UnsafeMutableBufferPointer<UInt8>) throws(QueryError) -> Int {
    if !hasStarted {
      hasStarted = true
      ready = try readStart()[...]
    }
    guard !ready.isEmpty else { return hasEnded ? 0 : try source.read(into: buffer) }
    let count = buffer.update(fromContentsOf: ready.prefix(buffer.count))
    ready = ready.dropFirst(count)
    return count
  }

  /// Reads enough to see any mark at the start, and gives the text that was read in doing so.
  private func readStart() throws(QueryError) -> [UInt8] {
    var start: [UInt8] = []
    while start.count < Self.utf8Mark.count, !hasEnded { try read(upTo: BinaryFormat.longestMark, onto: &start) }
    if start.starts(with: Self.gzipMark), let unpack = unpacker.take() {
      source = unpack(start, source)
      hasEnded = false
      return try readStart()
    }
    if start.starts(with: Self.utf8Mark) { return Array(start.dropFirst(Self.utf8Mark.count)) }
    if let reason = BinaryFormat.refusal(of: start) { throw refusal(reason) }
    return Self.utf16Marks.contains(Array(start.prefix(2))) ? try readUTF16(after: start) : start
  }

  private func readUTF16(after start: [UInt8]) throws(QueryError) -> [UInt8] {
    var bytes = start
    while !hasEnded {
      try read(upTo: 64 << 10, onto: &bytes)
      // Each unit after the mark gives at least one byte of UTF-8.
      guard bytes.count / 2 - 1 <= limit else {
        throw QueryError(.textTooLong, "The file is longer than the limit of \(limit) bytes.", inFile: name)
      }
    }
    guard let text = FoundationFiles.utf8(ofUTF16: bytes) else {
      throw refusal("The file starts with the byte-order mark of UTF-16, but is not valid UTF-16.")
    }
    return text
  }

  private func read(upTo length: Int, onto bytes: inout [UInt8]) throws(QueryError) {
    var piece = [UInt8](repeating: 0, count: length)
    let count = try piece.withUnsafeMutableBufferPointer { buffer throws(QueryError) in try source.read(into: buffer) }
    bytes += piece[..<count]
    hasEnded = count == 0
  }

  private func refusal(_ message: String) -> QueryError { QueryError(.unreadableFile, message, inFile: name) }
}

extension SourceText {
  /// Reads a whole text file, or standard input for `-`. Reading stops soon after `limit`, for the caller to refuse.
  package convenience init(
    contentsOf path: String, limit: Int = .max, mustBeUnicode: Bool = true, unpacker: InputFile.Unpacker? = nil
  ) throws(QueryError) {
    let file = InputFile(try RawFile(path), limit: limit, unpacker: unpacker)
    var bytes: [UInt8] = []
    var piece = [UInt8](repeating: 0, count: 16 << 10)
    while bytes.count <= limit {
      let count = try piece.withUnsafeMutableBufferPointer { buffer throws(QueryError) in try file.read(into: buffer) }
      guard count > 0 else { break }
      bytes += piece[..<count]
    }
    self.init(bytes: bytes, file: file.name)
    if mustBeUnicode, bytes.count <= limit, let offset = bytes.withUnsafeBufferPointer(UTF8Text.firstInvalidOffset) {
      throw QueryError(.unreadableFile, JSONFault.encoding.message, at: origin(offset..<offset))
    }
  }
}
