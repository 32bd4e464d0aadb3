import WhereforeCore

// Decoding only what a path reads: each `sku` of `lines`, for `lines.sku`.
extension JSONDecoding {
  /// A value whose plain objects have only the key that a path takes next.
  ///
  /// `work` grows by one for each member or element that is passed.
  @inline(__always) func value(
    at position: inout Position, keeping path: Cell.Steps, work: inout Int, in arena: inout Arena
  )
    throws(ValueFault) -> Cell
  {
    if let (value, end) = position.simpleValue {
      position = end
      return value
    }
    guard position[0].isOpeningBracket, path.first?.mayBeIndex == false else {
      return try whole(at: &position, work: &work, in: &arena)
    }
    guard position[0] == "[" else { return try object(at: &position, keeping: path, work: &work, in: &arena) }
    return try array(at: &position, keeping: path, work: &work, in: &arena)
  }

  private func whole(at position: inout Position, work: inout Int, in arena: inout Arena) throws(ValueFault) -> Cell {
    let value = try otherValue(at: &position, in: &arena)
    work &+= value.weight
    return value
  }

  private func array(at position: inout Position, keeping path: Cell.Steps, work: inout Int, in arena: inout Arena)
    throws(ValueFault) -> Cell
  {
    position += 1
    var elements = ArenaList<Cell>()
    while position.advanceToItem() {
      work &+= 1
      elements.append(try value(at: &position, keeping: path, work: &work, in: &arena), in: &arena)
    }
    return .array(elements.elements)
  }

  private func object(at position: inout Position, keeping path: Cell.Steps, work: inout Int, in arena: inout Arena)
    throws(ValueFault) -> Cell
  {
    let name = path[path.startIndex].name
    var next = position + 1
    var kept: Cell?
    while let isWanted = advance(&next, toMemberNamed: name, work: &work, in: &arena) {
      guard isWanted else {
        position = next
        guard let kept else { return .emptyObject }
        return .object(UnsafeBufferPointer(start: arena.store(one: Cell.Member(key: name, value: kept)), count: 1))
      }
      kept = try value(at: &next, keeping: path.dropFirst(), work: &work, in: &arena)
    }
    return try whole(at: &position, work: &work, in: &arena)
  }

  /// What each element of an array has at the end of a path, if all have a simple value there that is not null.
  ///
  /// It is what `Cell.value(at:)` gives in that case, without the objects on the way.
  func leaves(ofArrayAt position: inout Position, along path: Cell.Steps, work: inout Int, in arena: inout Arena)
    -> Cell?
  {
    // An index picks one element, and gives nil from an empty array.
    guard path.first?.mayBeIndex == false else { return nil }
    position += 1
    var leaves = ArenaList<Cell>(capacity: 8, in: &arena)
    while position.advanceToItem() {
      guard let leaf = leaf(at: &position, along: path, work: &work, in: &arena), !leaf.isNil else { return nil }
      leaves.append(leaf, in: &arena)
    }
    return .array(leaves.elements)
  }

  private func leaf(at position: inout Position, along path: Cell.Steps, work: inout Int, in arena: inout Arena)
    -> Cell?
  {
    guard position[0] == "{", let step = path.first, !step.mayBeIndex else { return nil }
    position += 1
    var found: Cell?
    while let isWanted = advance(&position, toMemberNamed: step.name, work: &work, in: &arena) {
      guard isWanted else { return found }
      if path.count > 1 {
        found = leaf(at: &position, along: path.dropFirst(), work: &work, in: &arena)
      } else if let (value, end) = position.simpleValue {
        found = value
        position = end
      } else {
        found = nil
      }
      if found == nil { break }
    }
    return nil
  }

  /// Moves to the value of an object's next member of some name and gives true, or past its end and gives false.
  /// Nil if the object may stand for something else, such as a date.
  @inline(__always) private func advance(
    _ position: inout Position, toMemberNamed name: Bytes, work: inout Int, in arena: inout Arena
  ) -> Bool? {
    var next = position
    defer { position = next }
    while next.advanceToItem() {
      work &+= 1
      let key = string(at: &next, in: &arena)
      if _slowPath(key.first == UInt8(ascii: "$") || key.equals(Bytes(literal: "__type"))) { return nil }
      _ = next.advanceToItem()
      if key.equals(name) { return true }
      next = next[0] == "\"" ? closingQuote(ofStringAt: next) + 1 : end(ofMemberWithValueAt: next)
    }
    return false
  }

  /// The comma or the brace after a value in an object.
  @inline(__always) private func end(ofMemberWithValueAt start: Position) -> Position {
    var position = start
    var open = 0
    while true {
      if position[0] == "\"" {
        position = closingQuote(ofStringAt: position)
      } else if position[0].isOpeningBracket {
        open &+= 1
      } else if position[0].isClosingBracket || position[0] == "," {
        if open == 0 { return position }
        if position[0] != "," { open &-= 1 }
      }
      position += 1
    }
  }
}
