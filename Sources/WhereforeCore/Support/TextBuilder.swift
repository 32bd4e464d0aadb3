/// Puts a text together from many small parts. It starts on the stack, so a short text costs no allocation.
///
///     TextBuilder.string { text in
///       text.append(ascii: "^")
///       text.append(name)
///     }
struct TextBuilder: ~Copyable {
  private var arena: Arena
  private var room: UnsafeMutableBufferPointer<UInt8>
  private var count = 0

  /// Calls `read` with the bytes that `build` has appended. They are valid only during that call.
  @inline(__always) static func withBytes<Result>(from build: (inout TextBuilder) -> Void, _ read: (Bytes) -> Result)
    -> Result
  {
    withUnsafeTemporaryAllocation(byteCount: 1024, alignment: 8) { stack in
      var builder = TextBuilder(startingIn: stack)
      build(&builder)
      return builder.withBytes(read)
    }
  }

  /// The text that `build` has appended.
  @inline(__always) static func string(from build: (inout TextBuilder) -> Void) -> String {
    withBytes(from: build) { $0.text }
  }

  private init(startingIn stack: UnsafeMutableRawBufferPointer) {
    var arena = Arena(startingIn: stack)
    room = arena.allocate(UInt8.self, count: stack.count)
    self.arena = arena
  }

  private borrowing func withBytes<Result>(_ read: (Bytes) -> Result) -> Result { read(Bytes(room).part(0..<count)) }

  @inline(__always) mutating func append(byte: UInt8) {
    if count == room.count { grow(by: 1) }
    room[count] = byte
    count &+= 1
  }

  @inline(__always) mutating func append(ascii: Unicode.Scalar) { append(byte: UInt8(ascii: ascii)) }

  @inline(__always) mutating func append(_ bytes: Bytes) {
    if bytes.count > room.count &- count { grow(by: bytes.count) }
    guard let source = bytes.baseAddress else { return }
    room.baseAddress?.advanced(by: count).initialize(from: source, count: bytes.count)
    count &+= bytes.count
  }

  /// Appends a literal of two or more characters.
  @inline(__always) mutating func append(literal: StaticString) { append(Bytes(literal: literal)) }

  mutating func append(_ text: String) { text.withBytes { append($0) } }

  /// Appends the text of a short string. All 16 bytes are written, since that is quicker than copying some of them.
  @inline(__always) mutating func append(inline text: RuntimeLayout.InlineText) {
    if room.count &- count < 16 { grow(by: 16) }
    UnsafeMutableRawBufferPointer(room).storeBytes(of: text.words, toByteOffset: count, as: (UInt64, UInt64).self)
    count &+= text.count
  }

  @inline(never) private mutating func grow(by more: Int) {
    let larger = arena.allocate(UInt8.self, count: max(2 * room.count, count + more))
    _ = larger.initialize(fromContentsOf: room[..<count])
    room = larger
  }
}
