// What the lexer and the parser need of an arena.

extension Arena {
  /// ``store(one:)``, but always inlined, so that a value is made where it will lie and not copied there.
  @inlinable @inline(__always) package mutating func storeInPlace<Element>(_ element: Element) -> UnsafePointer<Element>
  {
    let room = allocate(Element.self, count: 1)
    room.initializeElement(at: 0, to: element)
    return UnsafePointer(room.baseAddress.unsafelyUnwrapped)
  }
}

extension ArenaList {
  /// An empty list that takes `capacity` elements before it must grow.
  @inlinable package init(capacity: Int, in arena: inout Arena) {
    self.init()
    room = arena.allocate(Element.self, count: capacity)
  }
}
