/// A set that is searched while it is small. Most are, and then comparing is quicker than hashing.
@usableFromInline package struct SmallSet<Element: Hashable> {
  /// The members, in the order in which they were inserted.
  @usableFromInline package var elements: [Element] = []
  /// The same members, once there are too many to search.
  @usableFromInline var hashed: Set<Element>?

  @inlinable static var mostSearched: Int { 8 }

  @inlinable package init() {}

  @inlinable package func contains(_ element: Element) -> Bool {
    hashed?.contains(element) ?? elements.contains(element)
  }

  /// Adds an element, and tells whether it is new.
  @inlinable @discardableResult package mutating func insert(_ element: Element) -> Bool {
    let isNew = hashed?.insert(element).inserted ?? !elements.contains(element)
    guard isNew else { return false }
    if elements.isEmpty { elements.reserveCapacity(Self.mostSearched) }
    elements.append(element)
    if elements.count == Self.mostSearched { hashed = Set(elements) }
    return true
  }
}
