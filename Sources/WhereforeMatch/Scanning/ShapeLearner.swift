import WhereforeCore

/// Adds the edges of a valid row to some ``RowShapes``. `{"a":1,"b":"x"}` has three: `{"a":`, `,"b":"` and `}`.
///
/// Where an edge ends depends only on its text and on the byte after it, so no two edges of a state fit one row.
struct ShapeLearner {
  typealias Position = JSONScanner.Position
  typealias Place = RowShapes.Place

  /// An object with more members than this is a map.
  private static let mostMembers = 1000

  private let shapes: RowShapes
  private var scanner: JSONScanner
  private var state: ShapeEdge.State
  /// Where the text of the next edge starts.
  private var textStart: Position
  /// The wanted value that starts in that text.
  private var wanted: (slot: Int, start: Position)?

  static func learn(rowAt start: Position, levels: Int, into shapes: RowShapes, scanner: JSONScanner) {
    var learner = ShapeLearner(shapes: shapes, scanner: scanner, state: shapes.start, textStart: start)
    guard let end = learner.object(at: start, in: shapes.root, keys: scanner.plan.row, levels: levels) else { return }
    _ = learner.endEdge(at: end, before: .endOfRow, leadingTo: nil)
  }

  // Each of these gives the end of its value, or nil if no more of the row can be learnt.

  private mutating func value(at start: Position, in place: Place, levels: Int) -> Position? {
    let isWanted = place.slot != scanner.plan.spareSlot
    if isWanted { wanted = (place.slot, start) }
    let isObject = start[0] == "{"
    guard start[0] == "[" || isObject && !place.isMap else { return leaf(at: start, in: place, levels: levels) }
    if isWanted {
      // An edge notes one value, and another may come before the next scalar.
      guard let inside = isObject ? known(&place.inObject) : known(&place.inArray),
        endEdge(at: start + 1, before: .moreText, leadingTo: inside)
      else { return nil }
    }
    guard isObject else { return array(at: start, in: place, levels: levels) }
    return object(at: start, in: place, keys: scanner.plan.inner[place.slot]?.pointee, levels: levels)
  }

  private mutating func leaf(at start: Position, in place: Place, levels: Int) -> Position? {
    let sequel: ShapeEdge.Sequel =
      switch start[0] {
      case "\"": .string
      case "t", "f", "n": .keyword
      case "{": .map
      default: .number
      }
    guard let end = scanner.nested(at: start, levels: levels), let next = known(&place.afterValue),
      endEdge(at: sequel == .string ? start + 1 : start, before: sequel, leadingTo: next, levels: levels)
    else { return nil }
    textStart = end
    return end
  }

  private mutating func array(at start: Position, in place: Place, levels: Int) -> Position? {
    let element = place.element ?? Place(slot: scanner.plan.spareSlot)
    place.element = element
    var position = scanner.skipSpace(start + 1)
    while position[0] != "]" {
      guard let end = value(at: position, in: element, levels: levels - 1) else { return nil }
      position = afterComma(end)
    }
    return position + 1
  }

  private mutating func object(at start: Position, in place: Place, keys: KeyTable?, levels: Int) -> Position? {
    var position = scanner.skipSpace(start + 1)
    var count = 0
    while position[0] != "}", count <= Self.mostMembers {
      let name = position + 1
      guard let afterKey = scanner.string(at: name), let start = scanner.take(":", at: afterKey, else: .colon) else {
        return nil
      }
      let key = Array(Bytes(start: name, count: afterKey - 1 - name))
      let slot = keys?.slot(ofKeyAt: name, length: key.count) ?? scanner.plan.spareSlot
      let member = place.members[key] ?? Place(slot: slot)
      place.members[key] = member
      guard let end = value(at: start, in: member, levels: levels - 1) else { return nil }
      position = afterComma(end)
      count += 1
    }
    place.widest = max(place.widest, count)
    let keysKeepChanging = place.members.count > 2 * place.widest + 32
    guard place !== shapes.root, keysKeepChanging || count > Self.mostMembers else {
      return position[0] == "}" ? position + 1 : nil
    }
    place.isMap = true
    shapes.forgetEdges()
    return nil
  }

  /// The start of the next key or element, or else the closing bracket.
  private mutating func afterComma(_ end: Position) -> Position {
    let position = scanner.skipSpace(end)
    return position[0] == "," ? scanner.skipSpace(position + 1) : position
  }

  /// A place's state, which is made if this is its first use.
  private func known(_ state: inout ShapeEdge.State?) -> ShapeEdge.State? {
    state = state ?? shapes.newState()
    return state
  }

  /// Passes the text up to `end`, by as many edges as it needs. False if there is no room for them.
  private mutating func endEdge(
    at end: Position, before sequel: ShapeEdge.Sequel, leadingTo next: ShapeEdge.State?, levels: Int = 0
  ) -> Bool {
    while end - textStart >= ShapeEdge.longestText {
      var part = takeText(upTo: textStart + ShapeEdge.longestText, before: .moreText)
      part.next = twin(of: part)?.pointee.next ?? shapes.newState()
      guard part.next != nil, pass(part) else { return false }
    }
    var last = takeText(upTo: end, before: sequel)
    last.next = next
    last.levels = UInt16(clamping: levels)
    return pass(last)
  }

  private mutating func takeText(upTo end: Position, before sequel: ShapeEdge.Sequel) -> ShapeEdge {
    let text = Bytes(start: textStart, count: end - textStart)
    var edge = ShapeEdge()
    withUnsafeMutableBytes(of: &edge.text) { $0.copyBytes(from: text) }
    edge.length = UInt8(text.count)
    edge.lines = UInt8(text.count { $0 == "\n" })
    edge.sequel = sequel
    edge.slot = UInt32(clamping: scanner.plan.spareSlot)
    if let (slot, start) = wanted, start < end || text.count < ShapeEdge.longestText {
      edge.slot = UInt32(clamping: slot)
      edge.valueOffset = UInt8(start - textStart)
      wanted = nil
    }
    textStart = end
    return edge
  }

  private mutating func pass(_ edge: ShapeEdge) -> Bool {
    guard twin(of: edge) != nil || shapes.add(edge, to: state) else { return false }
    state = edge.next ?? state
    return true
  }

  /// The current state's edge with the same text and sequel, if it has one.
  private func twin(of edge: ShapeEdge) -> ShapeEdge.State? {
    state.edges.first { $0.pointee.text == edge.text && $0.pointee.sequel == edge.sequel }
  }
}
