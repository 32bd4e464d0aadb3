/// A string that compares and hashes by its UTF-8 bytes, where `String` would take "é" and "e\u{301}" for one.
@usableFromInline
package struct ExactString: Hashable, Comparable, Sendable, ExpressibleByStringLiteral, CustomStringConvertible {
  @usableFromInline package let text: String

  @inlinable package init(_ text: String) { self.text = text }
  @inlinable package init(stringLiteral text: String) { self.text = text }

  @inlinable package var description: String { text }

  @inlinable @inline(__always) package static func == (left: Self, right: Self) -> Bool {
    // Nearly every key is short enough for this, and against a literal it comes to two comparisons of words.
    if let left = RuntimeLayout.inlineText(of: left.text), let right = RuntimeLayout.inlineText(of: right.text) {
      return left.words == right.words
    }
    return left.hasBytes(of: right)
  }

  @usableFromInline func hasBytes(of other: Self) -> Bool {
    guard text.utf8.count == other.text.utf8.count else { return false }
    if isCopy(of: other) { return true }
    return text == other.text && text.withBytes(other.hasBytes)
  }

  /// A quick test that is true only of equal strings, and nearly always true of equal short ones.
  @inlinable package func isCopy(of other: Self) -> Bool { RuntimeLayout.areIdentical(text, other.text) }

  private func hasBytes(_ bytes: UnsafeBufferPointer<UInt8>) -> Bool { text.withBytes(bytes.equals) }

  @usableFromInline package static func < (left: Self, right: Self) -> Bool {
    left.text.utf8.lexicographicallyPrecedes(right.text.utf8)
  }

  @usableFromInline package func hash(into hasher: inout Hasher) {
    text.withBytes { hasher.combine(bytes: UnsafeRawBufferPointer($0)) }
    // No text has this byte, so "ab" then "c" hashes unlike "a" then "bc".
    hasher.combine(0xFF as UInt8)
  }
}
