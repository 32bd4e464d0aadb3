import WhereforeCore

extension Scratch {
  mutating func fail(_ fault: ValueFault, in entry: KeyIndex.Entry) -> Cell {
    let subject = entry.step == nil ? "The row" : "The key " + entry.name.text.quoted
    fail(QueryError(.malformedRow, "\(subject) holds a bad value. \(fault.message)"))
    return .missing
  }

  @inline(__always) mutating func cell(_ value: QueryValue, levels: Int) -> Cell {
    do { return try Cell(value, levels: levels, in: &arena) } catch { fail(error) }
    return .missing
  }
}

extension Cell {
  static var emptyObject: Cell { .object(UnsafeBufferPointer(start: nil, count: 0)) }
}

/// The fields of a `QueryObject`, such as `["score": 1337]`. The caller keeps the object alive.
struct ObjectRow: RowReader {
  private let members: BorrowedArray<QueryObject.Member>
  private let tags: KeyTags
  private let keys: UnsafePointer<KeyIndex>
  private let levels: Int

  @inline(__always) init(_ object: borrowing QueryObject, keys: UnsafePointer<KeyIndex>, levels: Int) {
    self.members = object.members.borrowed
    self.tags = object.tags
    self.keys = keys
    self.levels = levels
  }

  @inline(__always) func prefetch(_ slot: Int) {
    // An object has 16 tags. If none fits, this gives the first member, which does no harm.
    let position = tags.positions(of: keys.pointee.entries[slot].tag).trailingZeroBitCount & 15
    guard let member = RuntimeLayout.address(ofElement: position, in: members) else { return }
    RuntimeLayout.address(ofCountIn: members)?.prefetch()
    // A member can straddle two cache lines.
    member.prefetch()
    (member + MemoryLayout<QueryObject.Member>.size - 1).prefetch()
  }

  @inline(__always) func input(_ slot: Int, _ scratch: inout Scratch) -> Cell {
    let tag = keys.pointee.entries[slot].tag
    let isRowItself = tag == 0
    if isRowItself { return keys.pointee.entries[slot].isBare ? .emptyObject : whole(&scratch) }
    guard let position = tags.position(of: keys.pointee.names[slot], tag: tag, among: members) else { return .missing }
    let cell = Cell(common: members[position].value, in: &scratch.arena) ?? value(at: position, &scratch)
    return keys.pointee.entries[slot].settled(cell, &scratch)
  }

  @inline(never) private func value(at position: Int, _ scratch: inout Scratch) -> Cell {
    scratch.cell(members[position].value, levels: levels &- 1)
  }

  @inline(never) private func whole(_ scratch: inout Scratch) -> Cell {
    scratch.cell(.object(QueryObject(members.map { ($0.key.text, $0.value) })), levels: levels).asRow
  }
}

/// The elements of a `[QueryObject]`.
private struct ObjectArray: RowArray {
  let objects: UnsafePointer<QueryObject>
  let keys: UnsafePointer<KeyIndex>
  let levels: Int

  subscript(position: Int) -> ObjectRow {
    @inline(__always) get { ObjectRow(objects[position], keys: keys, levels: levels) }
  }

  var start: UnsafeRawPointer { UnsafeRawPointer(objects) }
  var stride: Int { MemoryLayout<QueryObject>.stride }

  func read(
    _ slot: Int, at positions: UnsafeBufferPointer<Int>, required: Bytes?, into cells: UnsafeMutableBufferPointer<Cell>,
    _ scratch: inout Scratch
  ) {
    // About as many loads as a core can have under way.
    let lead = 16
    for position in positions.prefix(lead) { self[position].prefetch(slot) }
    for index in positions.indices {
      if index &+ lead < positions.count { self[positions[index &+ lead]].prefetch(slot) }
      cells[index] = self[positions[index]].input(slot, &scratch)
    }
  }
}

/// A row that is not an object, such as the 5 that `SELF > 3` tests.
struct BareRow: RowReader {
  let value: QueryValue
  let entries: UnsafeBufferPointer<KeyIndex.Entry>
  let levels: Int

  func input(_ slot: Int, _ scratch: inout Scratch) -> Cell {
    entries[slot].input(from: scratch.cell(value, levels: levels), &scratch)
  }
}

/// An object that is a cell already, such as a `Team` that came included in a row.
struct CellRow: RowReader {
  let cell: Cell
  let entries: UnsafeBufferPointer<KeyIndex.Entry>

  func input(_ slot: Int, _ scratch: inout Scratch) -> Cell { entries[slot].input(from: cell, &scratch) }
}

extension Program {
  func matches(_ object: Cell) throws(QueryError) -> Bool {
    try Evaluator.with(self) { evaluator throws(QueryError) in
      try evaluator.matches(CellRow(cell: object, entries: keys.entries))
    }
  }

  @inline(__always) func row(_ object: borrowing QueryObject) -> ObjectRow {
    ObjectRow(object, keys: keyIndex, levels: limits.rowNesting)
  }

  package func matches(_ object: QueryObject) throws(QueryError) -> Bool {
    defer { withExtendedLifetime(object) {} }
    let row = row(object)
    return try Evaluator.with(self) { evaluator throws(QueryError) in try evaluator.matches(row) }
  }

  package func positions(ofMatchesAmong objects: UnsafeBufferPointer<QueryObject>) throws(QueryError) -> [Int] {
    guard let first = objects.baseAddress else { return [] }
    var evaluator = Evaluator(self)
    return try evaluator.positions(
      ofMatchesAmong: objects.count, in: ObjectArray(objects: first, keys: keyIndex, levels: limits.rowNesting))
  }

  package func matches(_ value: QueryValue) throws(QueryError) -> Bool {
    if case .object(let object) = value { return try matches(object) }
    return try Evaluator.with(self) { evaluator throws(QueryError) in
      try evaluator.matches(BareRow(value: value, entries: keys.entries, levels: limits.rowNesting))
    }
  }
}
