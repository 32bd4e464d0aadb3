import WhereforeCVectors

extension UnsafeBufferPointer<UInt8> {
  @inlinable package func hasPrefix(_ prefix: Self) -> Bool { sharedPrefixCount(with: prefix) == prefix.count }

  package func hasSuffix(_ suffix: Bytes) -> Bool {
    count >= suffix.count && part(count - suffix.count..<count).equals(suffix)
  }

  /// Where `needle` first occurs, found in time linear in the two lengths.
  package func offset(of needle: Bytes) -> Int? {
    guard let last = needle.last else { return 0 }
    guard let base = baseAddress else { return nil }
    // Most letters of an alphabet outside ASCII start with the same byte, so the next one tells more.
    let telling = needle.count > 2 && !UTF8.isASCII(needle[0]) ? 1 : 0
    let places = count &- needle.count &+ 1
    var start = 0
    var wasted = 0
    while start < places {
      let distance = needle.count &- 1 &- telling
      start &+= wherefore_find_pair(base + start + telling, places &- start, needle[telling], last, distance)
      guard start < places else { break }
      let shared = part(start..<count).sharedPrefixCount(with: needle)
      if shared == needle.count { return start }
      wasted &+= shared
      // Many near misses would make this search quadratic.
      if wasted > 8 &* count { return offsetWithoutRereading(of: needle) }
      start &+= 1
    }
    return nil
  }

  /// Knuth, Morris and Pratt's search, for text that is made of near misses.
  private func offsetWithoutRereading(of needle: Bytes) -> Int? {
    var fallbacks = [0, 0]
    func advance(_ matched: Int, by byte: UInt8) -> Int {
      var matched = matched
      while matched > 0, needle[matched] != byte { matched = fallbacks[matched] }
      return needle[matched] == byte ? matched + 1 : 0
    }
    for index in needle.indices.dropFirst() { fallbacks.append(advance(fallbacks[index], by: needle[index])) }
    var matched = 0
    for index in indices {
      matched = advance(matched, by: self[index])
      if matched == needle.count { return index + 1 - matched }
    }
    return nil
  }
}
