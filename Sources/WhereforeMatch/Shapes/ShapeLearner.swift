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
  private var state: ShapeEdge.Pointer
  /// Where the text of the next edge starts.
  private var textStart: Position
  /// The wanted value that starts in that text.
  private var wanted: (slot: Int, start: Position)?

  static func learn(rowAt start: Position, levels: Int, into shapes: RowShapes, scanner: JSONScanner) {
    var learner = ShapeLearner(shapes: shapes, scanner: scanner, state: shapes.edges, textStart: start)
    guard let end = learner.object(at: start, in: shapes.root, keys: scanner.plan.row, levels: levels) else { return }
    _ = learner.endEdge(at: end, as: ShapeEdge(sequel: .endOfRow), leadingTo: nil)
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
        endEdge(at: start + 1, as: ShapeEdge(sequel: .moreText), leadingTo: inside)
      else { return nil }
    }
    guard isObject else { return array(at: start, in: place, levels: levels) }
    return object(at: start, in: place, keys: scanner.plan.inner[place.slot]?.pointee, levels: levels)
  }

  private mutating func leaf(at start: Position, in place: Place, levels: Int) -> Position? {
    guard let end = scanner.nested(at: start, levels: levels), let next = known(&place.afterValue) else { return nil }
    let stringLength = end - start - 2
    let edge =
      switch start[0] {
      case "\"" where stringLength < StopIndex.reach: ShapeEdge(stringLength: UInt8(stringLength), sequel: .fixedString)
      case "\"": ShapeEdge(sequel: .string)
      case "t", "f", "n": ShapeEdge(sequel: .keyword)
      case "{": ShapeEdge(levels: UInt8(clamping: levels), sequel: .map)
      default: ShapeEdge(sequel: .number)
      }
    guard endEdge(at: start[0] == "\"" ? start + 1 : start, as: edge, leadingTo: next) else { return nil }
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
    guard keysKeepChanging || count > Self.mostMembers else { return position + 1 }
    shapes.markAsMap(place)
    return nil
  }

  /// The start of the next key or element, or else the closing bracket.
  private mutating func afterComma(_ end: Position) -> Position {
    let position = scanner.skipSpace(end)
    return position[0] == "," ? scanner.skipSpace(position + 1) : position
  }

  /// A place's state, which is made if this is its first use.
  private func known(_ state: inout ShapeEdge.Pointer?) -> ShapeEdge.Pointer? {
    state = state ?? shapes.newState()
    return state
  }

  /// Passes the text up to `end`, by as many edges as it needs. False if there is no room for them.
  private mutating func endEdge(at end: Position, as last: ShapeEdge, leadingTo next: ShapeEdge.Pointer?) -> Bool {
    while end - textStart >= ShapeEdge.longestText {
      let part = takeText(upTo: textStart + ShapeEdge.longestText, for: ShapeEdge(sequel: .moreText))
      guard let next = state.twin(of: part)?.next ?? shapes.newState(), pass(part, to: next) else { return false }
    }
    return pass(takeText(upTo: end, for: last), to: next)
  }

  private mutating func takeText(upTo end: Position, for blank: ShapeEdge) -> ShapeEdge {
    var edge = blank
    edge.setText(Bytes(start: textStart, count: end - textStart))
    edge.slot = UInt32(clamping: scanner.plan.spareSlot)
    if let (slot, start) = wanted, start < end || edge.length < ShapeEdge.longestText {
      edge.slot = UInt32(clamping: slot)
      edge.valueOffset = UInt8(start - textStart)
      wanted = nil
    }
    textStart = end
    return edge
  }

  private mutating func pass(_ edge: ShapeEdge, to next: ShapeEdge.Pointer?) -> Bool {
    var edge = edge
    edge.next = next
    guard state.twin(of: edge) != nil || shapes.add(edge, to: state) else { return false }
    state = next ?? state
    return true
  }
}
