/// Memory for plain values that is handed out in order and taken back all at once.
///
/// `arena.store(text: "Sean")` gives four bytes that stay valid until `arena.reset()`. An arena that is reset between
/// rows stops asking the system for memory once it has seen its largest row.
@frozen @usableFromInline package struct Arena: ~Copyable {
  @usableFromInline var block: UnsafeMutableRawBufferPointer
  @usableFromInline var used = 0
  /// The last block asked of the system. Each starts with the address of the one before it.
  @usableFromInline var newest: UnsafeMutableRawPointer?

  /// Starts in `borrowed`, which must be aligned to eight bytes and outlive the arena.
  @inlinable package init(startingIn borrowed: UnsafeMutableRawBufferPointer = .init(start: nil, count: 0)) {
    block = borrowed
  }

  /// An arena with just the room that `fill` takes, for small values that are kept long and in great numbers.
  ///
  /// `fill` is run once, on memory that is then thrown away. If it takes more than 4 KB, the arena grows as usual.
  package static func fitting(_ fill: (inout Arena) throws -> Void) rethrows -> Arena {
    let size = try withUnsafeTemporaryAllocation(byteCount: smallestBlock, alignment: 8) { memory in
      var trial = Arena(startingIn: memory)
      try fill(&trial)
      return trial.newest == nil ? trial.used : 0
    }
    var arena = Arena()
    if size > 0 { arena.addBlock(capacity: size) }
    return arena
  }

  private static var smallestBlock: Int { 4 << 10 }

  @inlinable deinit { if newest != nil { Self.free(from: newest) } }

  /// Uninitialized room for values that need no clean-up.
  @inlinable @inline(__always)
  package mutating func allocate<Element>(_: Element.Type, count: Int) -> UnsafeMutableBufferPointer<Element> {
    // Rounding up to eight bytes keeps the next allocation aligned.
    let size = (count &* MemoryLayout<Element>.stride &+ 7) & ~7
    if size > block.count &- used { grow(toFit: size) }
    let start = block.baseAddress?.advanced(by: used).bindMemory(to: Element.self, capacity: count)
    used &+= size
    return UnsafeMutableBufferPointer(start: start, count: count)
  }

  @inlinable package mutating func store<Element>(_ elements: some Collection<Element>) -> UnsafeBufferPointer<Element>
  {
    let room = allocate(Element.self, count: elements.count)
    _ = room.initialize(fromContentsOf: elements)
    return UnsafeBufferPointer(room)
  }

  @inlinable @inline(__always) package mutating func store<Element>(one element: Element) -> UnsafePointer<Element> {
    let room = allocate(Element.self, count: 1)
    room.initializeElement(at: 0, to: element)
    return UnsafePointer(room.baseAddress.unsafelyUnwrapped)
  }

  @inlinable @inline(__always) package mutating func store(text: String) -> UnsafeBufferPointer<UInt8> {
    // Copying a short string whole saves a call.
    if let inline = RuntimeLayout.inlineText(of: text) {
      let copy = UnsafeRawPointer(store(one: inline.words))
      return UnsafeBufferPointer(start: copy.assumingMemoryBound(to: UInt8.self), count: inline.count)
    }
    var text = text
    return text.withUTF8 { bytes in
      let room = allocate(UInt8.self, count: bytes.count)
      if let target = room.baseAddress, let source = bytes.baseAddress {
        target.initialize(from: source, count: bytes.count)
      }
      return UnsafeBufferPointer(room)
    }
  }

  /// One new element for each of `sources`. Making one may itself allocate here.
  @inlinable @inline(__always) package mutating func map<Source, Element>(
    _ sources: some Collection<Source>, _ transform: (Source, inout Arena) -> Element
  ) -> UnsafeBufferPointer<Element> {
    let room = allocate(Element.self, count: sources.count)
    for (index, source) in sources.enumerated() { room.initializeElement(at: index, to: transform(source, &self)) }
    return UnsafeBufferPointer(room)
  }

  /// Takes back everything handed out.
  @inlinable package mutating func reset() {
    used = 0
    if newest?.load(as: UnsafeMutableRawPointer?.self) != nil { keepOnlyNewest(after: nil) }
  }

  /// Runs `body`, whose result must not point into the arena, and takes back what it allocated.
  @inlinable package static func withTemporary<Result, Failure>(
    _ body: (inout Arena) throws(Failure) -> Result
  ) throws(Failure) -> Result {
    try withUnsafeTemporaryAllocation(byteCount: 1024, alignment: 8) { stack in
      var arena = Arena(startingIn: stack)
      return Swift.Result { () throws(Failure) in try body(&arena) }
    }.get()
  }

  /// A point to which ``rewind(to:)`` can return, so that a loop's temporaries do not pile up.
  @inlinable package var mark: (block: UnsafeMutableRawPointer?, used: Int) { (newest, used) }

  @inlinable package mutating func rewind(to mark: (block: UnsafeMutableRawPointer?, used: Int)) {
    if newest == mark.block { used = mark.used } else { keepOnlyNewest(after: mark.block) }
  }

  /// Frees the blocks between the newest and `kept`, and starts again at the beginning of the newest.
  @usableFromInline mutating func keepOnlyNewest(after kept: UnsafeMutableRawPointer?) {
    used = 0
    guard let link = newest?.assumingMemoryBound(to: UnsafeMutableRawPointer?.self) else { return }
    Self.free(from: link.pointee, upTo: kept)
    link.pointee = kept
  }

  @usableFromInline mutating func grow(toFit size: Int) {
    let largestUsualBlock = 4 << 20
    addBlock(capacity: max(size, min(2 * block.count, largestUsualBlock), Self.smallestBlock))
  }

  private mutating func addBlock(capacity: Int) {
    let linkSize = 8
    let start = UnsafeMutableRawPointer.allocate(byteCount: linkSize + capacity, alignment: 8)
    start.initializeMemory(as: UnsafeMutableRawPointer?.self, to: newest)
    newest = start
    block = UnsafeMutableRawBufferPointer(start: start + linkSize, count: capacity)
    used = 0
  }

  @usableFromInline static func free(from newest: UnsafeMutableRawPointer?, upTo kept: UnsafeMutableRawPointer? = nil) {
    var next = newest
    while let start = next, start != kept {
      next = start.load(as: UnsafeMutableRawPointer?.self)
      start.deallocate()
    }
  }
}

/// A list of unknown length that grows inside an arena, such as the elements of `[1,2,3]` as they are decoded.
@usableFromInline package struct ArenaList<Element> {
  @usableFromInline var room = UnsafeMutableBufferPointer<Element>(start: nil, count: 0)
  @usableFromInline var count = 0

  @inlinable package init() {}

  /// An empty list that takes `capacity` elements before it must grow.
  @inlinable package init(capacity: Int, in arena: inout Arena) { room = arena.allocate(Element.self, count: capacity) }

  @inlinable package var elements: UnsafeBufferPointer<Element> { .init(start: room.baseAddress, count: count) }

  @inlinable @inline(__always) package mutating func append(_ element: Element, in arena: inout Arena) {
    if count == room.count {
      let larger = arena.allocate(Element.self, count: max(4, 2 &* count))
      if count > 0 { _ = larger.initialize(fromContentsOf: room) }
      room = larger
    }
    room.initializeElement(at: count, to: element)
    count &+= 1
  }
}
