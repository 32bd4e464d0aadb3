import WhereforeCVectors
import WhereforeCore

/// The text from the end of one value to the start of the next, as some row had it: `},"location":{"latitude":`.
///
/// Rows repeat such text, so one comparison proves its keys, its punctuation and its nesting. A *state* is a place in
/// a row, such as after the value of `stats.hp`. It is the list of the edges that have been seen to leave that place.
struct ShapeEdge {
  typealias State = UnsafeMutablePointer<ShapeEdge>

  /// What comes after the text.
  enum Sequel: UInt8 {
    /// The rest of a string. Its opening quote is a part of the text.
    case string
    case number
    /// `true`, `false` or `null`.
    case keyword
    /// An object whose keys are not worth learning, such as one keyed by ids.
    case map
    /// The text of another edge.
    case moreText
    case endOfRow
    /// No edge leaves this state yet.
    case unknown
  }

  /// Longer text takes several edges.
  static var longestText: Int { 32 }

  var text: (UInt64, UInt64, UInt64, UInt64) = (0, 0, 0, 0)
  var next: State?
  /// The edge to try if this one does not fit.
  var alternative: State?
  /// The slot of the value that starts ``valueOffset`` bytes into the text.
  var slot: UInt32 = 0
  var uses: UInt32 = 0
  /// For a map, how deep it may be.
  var levels: UInt16 = 0
  var length: UInt8 = 0
  var valueOffset: UInt8 = 0
  /// The line ends in the text.
  var lines: UInt8 = 0
  var sequel = Sequel.unknown
}

extension UnsafeMutablePointer<ShapeEdge> {
  /// Whether padded text starts with this edge's.
  @inline(__always) func fits(_ position: UnsafePointer<UInt8>) -> Bool {
    // The text is the first thing in an edge.
    wherefore_starts_with(position, self, Int(pointee.length))
  }

  /// This edge and its alternatives.
  var edges: some Sequence<Self> { sequence(first: self) { $0.pointee.alternative } }
}

extension JSONScanner {
  /// The end of a row that is made of known edges, which proves it valid. Nil says nothing about the row.
  @inline(never) mutating func row(at start: Position, following first: ShapeEdge.State) -> Position? {
    let linesBefore = lines
    var linesPassed = 0
    var position = start
    var candidate = Optional(first)
    while let edge = candidate {
      guard edge.fits(position), let end = sequel(of: edge, at: position + Int(edge.pointee.length)) else {
        candidate = edge.pointee.alternative
        continue
      }
      found[Int(truncatingIfNeeded: edge.pointee.slot)] = position + Int(edge.pointee.valueOffset)
      edge.pointee.uses &+= 1
      linesPassed &+= Int(edge.pointee.lines)
      position = end
      candidate = edge.pointee.next
      guard candidate != nil else {
        lines &+= linesPassed
        return end
      }
    }
    lines = linesBefore
    return nil
  }

  /// The end of what follows an edge's text. Nil if something else does.
  @inline(__always) private mutating func sequel(of edge: ShapeEdge.State, at start: Position) -> Position? {
    let sequel = edge.pointee.sequel
    // A jump through a table is guessed wrong more often than these two tests.
    if _fastPath(sequel == .string) { return string(at: start) }
    if _fastPath(sequel == .number) {
      let digits = start[0] == "-" ? start + 1 : start
      return digits[0].isDigit ? number(at: digits) : nil
    }
    switch sequel {
    case .moreText, .endOfRow: return start
    case .keyword: return start.endOfKeyword
    case .map where start[0] == "{":
      return nested(at: start, levels: Int(edge.pointee.levels), inSlot: Int(truncatingIfNeeded: edge.pointee.slot))
    case .map, .unknown, .string, .number: return nil
    }
  }
}
