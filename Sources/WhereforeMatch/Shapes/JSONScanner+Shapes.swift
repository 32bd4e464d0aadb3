import WhereforeCore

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
      } else {
        end = map(at: value, after: edge)
      }
      guard let end else {
        misfits &+= 1
        guard let alternative = edge.pointee.alternative else { break }
        edge = alternative
        continue
      }
      found[Int(truncatingIfNeeded: edge.pointee.slot)] = position + Int(edge.pointee.valueOffset)
      edge.pointee.uses &+= 1
      linesPassed &+= Int(edge.pointee.lines)
      position = end
      guard let next = edge.pointee.next else {
        lines &+= linesPassed
        return end
      }
      edge = next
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
