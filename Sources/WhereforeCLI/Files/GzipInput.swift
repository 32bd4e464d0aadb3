import Wherefore
import WhereforeCZlib

/// What gzip has packed, as it arrives. Files that were joined with `cat` are read one after the other.
final class GzipInput: ByteInput {
  /// The largest window, and the 16 that tell zlib to expect gzip's header.
  private static let windowBits = MAX_WBITS + 16

  private let source: any ByteInput
  /// zlib keeps its address, so it may not move.
  private let stream = UnsafeMutablePointer<z_stream>.allocate(capacity: 1)
  private let packed: UnsafeMutableBufferPointer<UInt8>
  private var status: Int32

  /// `start` is what has been read from the source already.
  init(start: [UInt8], rest: any ByteInput) {
    source = rest
    packed = .allocate(capacity: max(start.count, 128 << 10))
    stream.initialize(to: z_stream())
    stream.pointee.next_in = packed.baseAddress
    stream.pointee.avail_in = uInt(clamping: packed.initialize(fromContentsOf: start))
    status = inflateInit2_(stream, Self.windowBits, ZLIB_VERSION, Int32(MemoryLayout<z_stream>.size))
  }

  deinit {
    inflateEnd(stream)
    stream.deallocate()
    packed.deallocate()
  }

  var name: String { source.name }

  func read(into buffer: UnsafeMutableBufferPointer<UInt8>) throws(QueryError) -> Int {
    let room = uInt(clamping: buffer.count)
    stream.pointee.next_out = buffer.baseAddress
    stream.pointee.avail_out = room
    while stream.pointee.avail_out == room {
      switch status {
      case Z_OK: status = inflate(stream, Z_NO_FLUSH)
      case Z_BUF_ERROR:
        guard try refill() else { throw failure("ends too soon, as when a download breaks off") }
        status = Z_OK
      case Z_STREAM_END:
        guard try skipPadding() else { return 0 }
        status = inflateReset(stream)
      default: throw failure("is damaged: \(stream.pointee.msg.map { String(cString: $0) } ?? "error \(status)")")
      }
    }
    return Int(room - stream.pointee.avail_out)
  }

  /// Reads more of the source, once zlib has used all that it had. False at the end.
  private func refill() throws(QueryError) -> Bool {
    stream.pointee.next_in = packed.baseAddress
    stream.pointee.avail_in = uInt(clamping: try source.read(into: packed))
    return stream.pointee.avail_in > 0
  }

  /// Moves past the zeros that some programs write after a file. False if nothing else follows.
  private func skipPadding() throws(QueryError) -> Bool {
    while true {
      if stream.pointee.avail_in == 0, try !refill() { return false }
      guard stream.pointee.next_in.pointee == 0 else { return true }
      stream.pointee.next_in += 1
      stream.pointee.avail_in -= 1
    }
  }

  private func failure(_ reason: String) -> QueryError {
    QueryError(.unreadableFile, "The gzip data \(reason).", inFile: name)
  }
}
