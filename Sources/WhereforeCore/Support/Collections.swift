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

extension Sequence where Element: Hashable {
  /// The first of each set of equal elements, in order.
  @inlinable package func uniqued() -> [Element] {
    var seen = SmallSet<Element>()
    for element in self { seen.insert(element) }
    return seen.elements
  }
}

extension Collection {
  /// The element of a collection that has exactly one.
  @inlinable package var only: Element? { count == 1 ? first : nil }
}

extension Array {
  /// The array with each element that has `parts` replaced by them, as `a AND (b AND c)` becomes `a AND b AND c`.
  @inlinable package func flattening(_ parts: (Element) -> [Element]?) -> [Element] {
    // Usually no element has parts, and then nothing is copied.
    guard contains(where: { parts($0) != nil }) else { return self }
    return flatMap { parts($0) ?? [$0] }
  }
}
