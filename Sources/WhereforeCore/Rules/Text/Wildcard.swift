/// A ``TextPattern`` laid out in an arena, ready to match. `S?an*y` is cut at its `*` into the segments `S?an` and `y`.
package struct Wildcard {
  /// The pieces between two `*`, which must match with no gap. Nil stands for a `?`.
  private typealias Segment = UnsafeBufferPointer<Bytes?>

  private let segments: UnsafeBufferPointer<Segment>
  /// The pattern's options, if they affect what a character is.
  private let countingOptions: TextOptions?
  /// The most work that one string may take.
  private let steps: Int
  /// The longest piece of folded text that every match has. Nil if there is none.
  package let longestLiteral: Bytes?

  package init(_ pattern: TextPattern, steps: Int, in arena: inout Arena) {
    self.steps = steps
    countingOptions = pattern.hasWideWildcard ? pattern.options : nil
    segments = arena.map(pattern.folded.segments) { segment, arena in
      arena.map(segment) { piece, arena in
        if case .literal(let text) = piece { arena.store(text: text.text) } else { nil }
      }
    }
    longestLiteral = segments.joined().compactMap { $0 }.filter { !$0.isEmpty }.max { $0.count < $1.count }
  }

  /// Whether the pattern matches. `folded` is the text with the pattern's options applied.
  /// Nil if segments with a `?` in them nearly match so often that the steps run out.
  package func matches(_ text: Bytes, folded: Bytes, in arena: inout Arena) -> Bool? {
    guard let countingOptions else { return matches(FoldedText(folded)) }
    return matches(FoldedText(folded, of: text, by: countingOptions, in: &arena))
  }

  /// The earliest place for each segment leaves the most room for the rest, so nothing is tried twice.
  private func matches(_ text: FoldedText) -> Bool? {
    guard var offset = Self.end(of: segments[0], in: text, from: 0) else { return false }
    guard segments.count > 1 else { return offset == text.bytes.count }
    var steps = steps
    for index in 1..<segments.count - 1 {
      guard let end = Self.endOfFirst(segments[index], in: text, from: offset, steps: &steps) else {
        return steps < 0 ? nil : false
      }
      offset = end
    }
    guard let start = Self.start(ofLast: segments[segments.count - 1], in: text) else { return false }
    return start >= offset
  }

  /// Where a segment ends, if it matches right at `start`.
  private static func end(of segment: Segment, in text: FoldedText, from start: Int) -> Int? {
    var offset = start
    for piece in segment {
      if let piece {
        guard text.bytes.part(offset..<text.bytes.count).hasPrefix(piece) else { return nil }
        offset += piece.count
      } else {
        guard let end = text.endOfCharacter(at: offset) else { return nil }
        offset = end
      }
    }
    return offset
  }

  /// Where the first match of a segment from `start` on ends. It searches for the segment's first literal.
  private static func endOfFirst(_ segment: Segment, in text: FoldedText, from start: Int, steps: inout Int) -> Int? {
    guard let anchor = segment.firstIndex(where: { $0 != nil }), let literal = segment[anchor] else {
      return end(of: segment, in: text, from: text.boundary(atOrAfter: start))
    }
    let earliest = anchor == 0 ? start : text.boundary(atOrAfter: start)
    guard var offset = end(of: Segment(rebasing: segment[..<anchor]), in: text, from: earliest) else { return nil }
    let rest = Segment(rebasing: segment[(anchor + 1)...])
    while steps >= 0, let found = text.bytes.part(offset..<text.bytes.count).offset(of: literal) {
      offset += found
      let fitsAtStart = anchor == 0 || text.isBoundary(offset)
      if fitsAtStart, let end = end(of: rest, in: text, from: offset + literal.count) { return end }
      offset += 1
      steps -= segment.reduce(0) { $0 + 1 + ($1?.count ?? 0) / 16 }
    }
    return nil
  }

  /// Where a segment starts, if it matches at the very end of the text.
  private static func start(ofLast segment: Segment, in text: FoldedText) -> Int? {
    var offset = text.bytes.count
    for piece in segment.reversed() {
      if let piece {
        guard text.bytes.part(0..<offset).hasSuffix(piece) else { return nil }
        offset -= piece.count
      } else {
        guard let start = text.startOfCharacter(endingAt: offset) else { return nil }
        offset = start
      }
    }
    return offset
  }
}
