extension ArenaList {
  /// An empty list that takes `capacity` elements before it must grow.
  @inlinable package init(capacity: Int, in arena: inout Arena) {
    self.init()
    room = arena.allocate(Element.self, count: capacity)
  }
}
