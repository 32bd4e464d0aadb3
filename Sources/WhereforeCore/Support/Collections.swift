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

extension RandomAccessCollection where Index == Int {
  /// How many elements at the start pass a test, which all the later ones fail. It tries only a few, by halving.
  @inlinable package func countOfPrefix<Failure>(where passes: (Element) throws(Failure) -> Bool) throws(Failure) -> Int
  {
    var low = startIndex
    var high = endIndex
    while low < high {
      let middle = low + (high - low) / 2
      if try passes(self[middle]) { low = middle + 1 } else { high = middle }
    }
    return low - startIndex
  }
}
