import WhereforeCore

#if canImport(Darwin)
  import Darwin
#elseif canImport(Glibc)
  import Glibc
#elseif canImport(Musl)
  import Musl
#elseif canImport(Android)
  import Android
#endif

/// Text that arrives in pieces, as UTF-8.
package protocol ByteInput: AnyObject {
  /// The name that diagnostics give.
  var name: String { get }

  /// Fills the start of a buffer with what is at hand, and gives its length: 0 only at the end.
  func read(into buffer: UnsafeMutableBufferPointer<UInt8>) throws(QueryError) -> Int
}

/// A file or a pipe. A byte-order mark is dropped, and UTF-16 becomes UTF-8.
package final class InputFile: ByteInput {
  package let name: String
  private let descriptor: Int32
  private var hasStarted = false
  private var transcoder: UTF16Transcoder?
  /// UTF-8 that is read but not yet handed on.
  private var ready: ArraySlice<UInt8> = []

  /// Opens a path, or standard input for `-`.
  package init(_ path: String) throws(QueryError) {
    name = path == "-" ? "<stdin>" : path
    descriptor = path == "-" ? STDIN_FILENO : open(path, O_RDONLY | O_CLOEXEC)
    guard descriptor >= 0 else { throw Self.failure(reading: name) }
  }

  deinit { if descriptor > STDERR_FILENO { close(descriptor) } }

  package func read(into buffer: UnsafeMutableBufferPointer<UInt8>) throws(QueryError) -> Int {
    if !hasStarted { try detectEncoding() }
    while ready.isEmpty {
      let count = try readBytes(into: buffer)
      guard let text = transcoder?.utf8(of: buffer[..<count], isLast: count == 0) else { return count }
      guard count > 0 || !text.isEmpty else { return 0 }
      ready = text[...]
    }
    let count = buffer.update(fromContentsOf: ready.prefix(buffer.count))
    ready = ready.dropFirst(count)
    return count
  }

  private func detectEncoding() throws(QueryError) {
    hasStarted = true
    var start = [UInt8](repeating: 0, count: 3)
    var count = 0
    while count < start.count {
      let more = try start[count...].withUnsafeMutableBufferPointer { buffer throws(QueryError) in
        try readBytes(into: buffer)
      }
      guard more > 0 else { break }
      count += more
    }
    ready = start[..<count]
    if ready == [0xEF, 0xBB, 0xBF] { ready = [] }
    if ready.starts(with: [0x1F, 0x8B]) {
      throw QueryError(.unreadableFile, "The file is compressed; unpack it first, as with gzip -dc.", inFile: name)
    }
    // Text starts with an ASCII character, so without a mark a zero byte gives UTF-16 away.
    let hasMark = ready.starts(with: [0xFF, 0xFE]) || ready.starts(with: [0xFE, 0xFF])
    guard hasMark || ready.count >= 2 && (start[0] == 0) != (start[1] == 0) else { return }
    transcoder = UTF16Transcoder(isBigEndian: start[0] == 0xFE || start[0] == 0)
    ready = (transcoder?.utf8(of: ready.dropFirst(hasMark ? 2 : 0), isLast: false) ?? [])[...]
  }

  private func readBytes(into buffer: UnsafeMutableBufferPointer<UInt8>) throws(QueryError) -> Int {
    while true {
      let count = systemRead(descriptor, buffer.baseAddress, buffer.count)
      if count >= 0 { return count }
      guard errno == EINTR else { throw Self.failure(reading: name) }
    }
  }

  private static func failure(reading name: String) -> QueryError {
    QueryError(.unreadableFile, "The file cannot be read: \(String(cString: strerror(errno))).", inFile: name)
  }
}

func systemRead(_ descriptor: Int32, _ buffer: UnsafeMutableRawPointer?, _ count: Int) -> Int {
  read(descriptor, buffer, count)
}

extension SourceText {
  /// Reads a whole text file, or standard input for `-`. Reading stops soon after `limit`, for the caller to refuse.
  package convenience init(contentsOf path: String, limit: Int = .max, mustBeUnicode: Bool = true) throws(QueryError) {
    let file = try InputFile(path)
    var (bytes, piece) = ([UInt8](), [UInt8](repeating: 0, count: 16 << 10))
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
