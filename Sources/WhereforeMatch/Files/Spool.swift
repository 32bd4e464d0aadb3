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

/// Bytes that are put aside and read later, such as all that a pipe gave.
///
/// The first few megabytes stay in memory. The rest goes to a temporary file that has no name.
package final class Spool: ByteInput {
  private static let memoryBytes = 4 << 20

  package let name: String
  private var descriptor: Int32?
  /// What comes after the bytes in the file.
  private var tail: [UInt8] = []
  /// How much of the tail has been read. Nil until reading starts.
  private var tailRead: Int?
  /// How many bytes have been appended.
  private(set) var count = 0

  package init(name: String) { self.name = name }

  /// Reads an input to its end.
  package convenience init(_ input: some ByteInput) throws {
    self.init(name: input.name)
    try withUnsafeTemporaryAllocation(of: UInt8.self, capacity: 256 << 10) { buffer in
      while case let count = try input.read(into: buffer), count > 0 { try append(buffer[..<count]) }
    }
  }

  deinit { if let descriptor { close(descriptor) } }

  package func append(_ bytes: some Collection<UInt8>) throws(QueryError) {
    tail += bytes
    count += bytes.count
    guard tail.count >= Self.memoryBytes else { return }
    let file = try openFile()
    var rest = tail[...]
    while !rest.isEmpty {
      let written = rest.withUnsafeBytes { write(file, $0.baseAddress, $0.count) }
      guard written > 0 else { throw failure }
      rest = rest.dropFirst(written)
    }
    tail.removeAll(keepingCapacity: true)
  }

  /// Reads from the start. Nothing may be appended afterwards.
  package func read(into buffer: UnsafeMutableBufferPointer<UInt8>) throws(QueryError) -> Int {
    let offset = tailRead ?? 0
    if let descriptor {
      guard tailRead != nil || lseek(descriptor, 0, SEEK_SET) == 0 else { throw failure }
      tailRead = offset
      let count = systemRead(descriptor, buffer.baseAddress, buffer.count)
      guard count >= 0 else { throw failure }
      if count > 0 { return count }
    }
    let count = buffer.update(fromContentsOf: tail[offset...].prefix(buffer.count))
    tailRead = offset + count
    return count
  }

  /// Fills a buffer with bytes that were appended, from some offset on.
  func read(at offset: Int, into buffer: UnsafeMutableBufferPointer<UInt8>) throws(QueryError) {
    let inFile = count - tail.count
    var rest = buffer[...]
    while let descriptor, !rest.isEmpty, offset + rest.startIndex < inFile {
      let target = UnsafeMutableBufferPointer(rebasing: rest)
      let read = pread(descriptor, target.baseAddress, target.count, off_t(offset + rest.startIndex))
      guard read > 0 else { throw failure }
      rest = rest.dropFirst(read)
    }
    guard !rest.isEmpty else { return }
    _ = rest.update(fromContentsOf: tail[(offset + rest.startIndex - inFile)...].prefix(rest.count))
  }

  /// Makes the next read start at the start again.
  package func rewind() { tailRead = nil }

  private var directory: String { getenv("TMPDIR").map { String(cString: $0) } ?? "/tmp" }

  private func openFile() throws(QueryError) -> Int32 {
    if let descriptor { return descriptor }
    var template = Array((directory + "/wherefore-XXXXXX").utf8CString)
    let file = mkstemp(&template)
    guard file >= 0 else { throw failure }
    unlink(template)
    descriptor = file
    return file
  }

  private var failure: QueryError {
    let reason = String(cString: strerror(errno))
    return QueryError(
      .writeFailed, "This cannot be kept in the temporary directory \(directory.quoted): \(reason).", inFile: name)
  }
}
