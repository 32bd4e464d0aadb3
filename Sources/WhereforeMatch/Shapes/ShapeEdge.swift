import WhereforeCore

/// The text from the end of one value to the start of the next, as some row had it: `},"size":{"w":`.
///
/// Rows repeat such text, so one comparison proves its keys, its punctuation and its nesting. A *state* is a place in
/// a row, such as after the value of `stats.hp`. It is the list of the edges that have been seen to leave that place.
struct ShapeEdge {
  typealias Pointer = UnsafeMutablePointer<ShapeEdge>

  /// What comes after the text. The walk tests ranges of these, so their order matters.
  enum Sequel: UInt8 {
    /// The rest of a string, whose opening quote is a part of the text.
    case string
    /// The same, where it has always had ``stringLength`` bytes, as an id or a date does. The processor can then run on
    /// before it has found the end.
    case fixedString
    case number
    /// `true`, `false` or `null`.
    case keyword
    /// The text of another edge.
    case moreText
    case endOfRow
    /// An object whose keys are not worth learning, such as one keyed by ids.
    case map
    /// This is no edge, but the start of a state that has many. The byte at ``offset`` picks which to try.
    case choice
    /// No edge leaves this state yet.
    case unknown
  }

  /// Longer text takes several edges.
  static var longestText: Int { 16 }
  /// The size of a choice's table.
  static var choiceCount: Int { 64 }

  /// The text as two words, and which of their bytes it has.
  var words: (UInt64, UInt64) = (0, 0)
  var masks: (UInt64, UInt64) = (0, 0)
  /// The first edge of the next state. For a choice, its table of edges.
  var next: UnsafeMutableRawPointer?
  /// The edge to try if this one does not fit.
  var alternative: Pointer?
  /// The slot of the value that starts ``offset`` bytes into the text.
  var slot: UInt32 = 0
  var uses: UInt32 = 0
  var length: UInt8 = 0
  /// Where that value starts, or for a choice where its byte is.
  var offset: UInt8 = 0
  /// The line ends in the text.
  var lines: UInt8 = 0
  var stringLength: UInt8 = 0
  /// For a map, how deep it may be.
  var levels: UInt8 = 0
  var sequel = Sequel.unknown

  /// The text may have up to ``longestText`` bytes.
  mutating func setText(_ text: Bytes) {
    (words, masks) = text.asMaskedWords
    length = UInt8(text.count)
    lines = UInt8(text.count { $0 == "\n" })
  }

  /// Nil past the end of the text.
  func byte(at offset: Int) -> UInt8? {
    guard offset < length else { return nil }
    return UInt8(truncatingIfNeeded: (offset < 8 ? words.0 : words.1) >> (8 * (offset % 8)))
  }

  /// Whether both fit the same rows.
  func isTwin(of other: ShapeEdge) -> Bool {
    words == other.words && (sequel == other.sequel || isString && other.isString)
  }

  private var isString: Bool { sequel == .string || sequel == .fixedString }
}

extension JSONScanner {
  /// The end of a row that is made of known edges, which proves it valid. Nil says nothing about the row.
  ///
  /// `misfits` grows by one for each edge that was tried in vain.
  @inline(never) mutating func row(at start: Position, following first: ShapeEdge.Pointer, misfits: inout Int)
    -> Position?
  {
    let linesBefore = lines
    let stops = stops
    let found = found
    var linesPassed = 0
    var position = start
    var edge = first
    while true {
      let value = position + Int(edge.pointee.length)
      let sequel = edge.pointee.sequel
      var end: Position?
      // These are tests and not a switch, since a jump through a table is slower to confirm.
      if _slowPath(!position.starts(with: edge.pointee.words, under: edge.pointee.masks)) {
        end = nil
      } else if sequel.rawValue <= ShapeEdge.Sequel.fixedString.rawValue {
        end = string(at: value, after: edge, stops: stops)
      } else if sequel == .number {
        end = value.endOfNumber
      } else if sequel.rawValue <= ShapeEdge.Sequel.endOfRow.rawValue {
        end = sequel == .keyword ? value.endOfKeyword : value
      } else if sequel == .choice, let table = edge.pointee.next {
        let choice = Int(position[Int(edge.pointee.offset)]) % ShapeEdge.choiceCount
        guard let chosen = table.assumingMemoryBound(to: ShapeEdge.Pointer?.self)[choice] else { break }
        edge = chosen
        continue
      } else {
        end = map(at: value, after: edge)
      }
      guard let end else {
        misfits &+= 1
        guard let alternative = edge.pointee.alternative else { break }
        edge = alternative
        continue
      }
      found[Int(truncatingIfNeeded: edge.pointee.slot)] = position + Int(edge.pointee.offset)
      edge.pointee.uses &+= 1
      linesPassed &+= Int(edge.pointee.lines)
      position = end
      guard let next = edge.pointee.next else {
        lines &+= linesPassed
        return end
      }
      edge = next.assumingMemoryBound(to: ShapeEdge.self)
    }
    lines = linesBefore
    return nil
  }

  @inline(__always) private mutating func string(at body: Position, after edge: ShapeEdge.Pointer, stops: StopIndex)
    -> Position?
  {
    var stop = body + Int(edge.pointee.stringLength)
    if edge.pointee.sequel != .fixedString {
      stop = stops.stop(from: body)
    } else if _slowPath(!stops.firstStop(from: body, isAt: edge.pointee.stringLength)) {
      edge.pointee.sequel = .string
      stop = stops.stop(from: body)
    }
    return _fastPath(stop[0] == "\"") ? stop + 1 : unusualString(from: stop)
  }

  @inline(never) private mutating func map(at start: Position, after edge: ShapeEdge.Pointer) -> Position? {
    guard edge.pointee.sequel == .map, start[0] == "{" else { return nil }
    return nested(at: start, levels: Int(edge.pointee.levels), inSlot: Int(truncatingIfNeeded: edge.pointee.slot))
  }
}
