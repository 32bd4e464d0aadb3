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

/// Bytes that arrive in pieces, such as a file or standard input.
package protocol ByteInput: AnyObject {
  /// The name that diagnostics give.
  var name: String { get }

  /// Fills the start of a buffer with what is at hand, and gives its length: 0 only at the end.
  func read(into buffer: UnsafeMutableBufferPointer<UInt8>) throws(QueryError) -> Int
}

/// The bytes of a file or a pipe, as they are: `RawFile("players.jsonl.gz")`.
package final class RawFile: ByteInput {
  package let name: String
  private let descriptor: Int32

  /// Opens a path, or standard input for `-`.
  package init(_ path: String) throws(QueryError) {
    name = path == "-" ? "<stdin>" : path
    descriptor = path == "-" ? STDIN_FILENO : open(path, O_RDONLY | O_CLOEXEC)
    guard descriptor >= 0 else { throw Self.failure(reading: name) }
  }

  deinit { if descriptor > STDERR_FILENO { close(descriptor) } }

  /// The size of a file, or of standard input for `-`. Nil for a pipe, which may have to wait for another process.
  package static func size(of path: String) -> Int? {
    var facts = stat()
    let status = path == "-" ? fstat(STDIN_FILENO, &facts) : stat(path, &facts)
    return status == 0 && facts.st_mode & S_IFMT == S_IFREG ? Int(clamping: facts.st_size) : nil
  }

  package func read(into buffer: UnsafeMutableBufferPointer<UInt8>) throws(QueryError) -> Int {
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

/// The C library's `read`, which a method of that name hides.
func systemRead(_ descriptor: Int32, _ buffer: UnsafeMutableRawPointer?, _ count: Int) -> Int {
  read(descriptor, buffer, count)
}
