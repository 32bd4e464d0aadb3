import WhereforeCore

/// The text from the end of one value to the start of the next, as some row had it: `},"size":{"w":`.
///
/// Rows repeat such text, so one comparison proves its keys, its punctuation and its nesting. A *state* is a place in
/// a row, such as after the value of `stats.hp`. It is the list of the edges that have been seen to leave that place.
struct ShapeEdge {
  /// An edge, or the state whose first edge it is.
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
    /// No edge leaves this state yet.
    case unknown
  }

  /// Longer text takes several edges.
  static var longestText: Int { 16 }

  /// The text as two words, and which of their bytes it has.
  var words: (UInt64, UInt64) = (0, 0)
  var masks: (UInt64, UInt64) = (0, 0)
  /// The first edge of the next state. Nil at the end of a row.
  var next: Pointer?
  /// The edge to try if this one does not fit.
  var alternative: Pointer?
  /// The slot of the value that starts ``valueOffset`` bytes into the text.
  var slot: UInt32 = 0
  var uses: UInt32 = 0
  var length: UInt8 = 0
  var valueOffset: UInt8 = 0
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

  /// Whether both fit the same rows.
  func isTwin(of other: ShapeEdge) -> Bool {
    words == other.words && (sequel == other.sequel || isString && other.isString)
  }

  private var isString: Bool { sequel == .string || sequel == .fixedString }
}

extension UnsafeMutablePointer<ShapeEdge> {
  /// The edges of this state, in the order in which they are tried.
  var edges: some Sequence<Self> { sequence(first: self) { $0.pointee.alternative } }

  /// The edge of this state that fits the same rows as another, if it has one.
  func twin(of edge: ShapeEdge) -> ShapeEdge? { edges.first { $0.pointee.isTwin(of: edge) }?.pointee }

  /// Puts the most used edges of this state first. Older uses then count for half.
  func rankEdges() {
    guard pointee.alternative != nil else { return }
    let ranked = edges.map(\.pointee).sorted { $0.uses > $1.uses }
    for (room, var edge) in zip(Array(edges), ranked) {
      edge.alternative = room.pointee.alternative
      edge.uses /= 2
      room.pointee = edge
    }
  }
}
