import WhereforeCore

/// Writes what a ``RowSelection`` keeps of each row: `{"a":{"b":1}}` of `{"a":{"b":1,"c":2},"d":3}`, for `a.b`.
///
/// It copies keys of plain objects. Whatever has a rule of its own, such as a pointer or a Relation, goes to
/// ``Narrowing``.
struct SelectionWriter: ~Copyable {
  private typealias Position = JSONRow.Position
  private typealias Found = (start: Position, member: Int)

  private var line: [UInt8] = []
  private var arena = Arena()
  private var narrowing = Narrowing(isConfidential: false)

  /// Adds a line to the hits.
  mutating func write(_ row: JSONRow, keeping selection: RowSelection, to hits: inout Hits) throws(QueryError) {
    let isPlain = row.start[0] == "{" && !row.start.mayOpenWrapper && selection.typeSlot.map(row.has) != true
    // A Relation is returned under any key.
    guard isPlain, let members = selection.members, !row.text.mayHold(string: "Relation") else {
      return write(try row.value(), keeping: selection, to: &hits)
    }
    line.removeAll(keepingCapacity: true)
    arena.reset()
    try write(members, ofObjectAt: row.start, in: row)
    endLine(of: &hits)
  }

  /// The same for a row that is decoded already.
  mutating func write(_ row: QueryValue, keeping selection: RowSelection, to hits: inout Hits) {
    line.removeAll(keepingCapacity: true)
    JSONWriter.withBytes(of: narrowing.narrow(result: row, to: selection.tree)) { line += $0 }
    endLine(of: &hits)
  }

  private mutating func endLine(of hits: inout Hits) {
    line.append(UInt8(ascii: "\n"))
    hits.lines.append { $0 += line }
    guard !narrowing.wanted.isEmpty else { return }
    hits.lacksIncludes = true
    narrowing.wanted = []
  }

  private mutating func write(
    _ members: UnsafeBufferPointer<RowSelection.Member>, ofObjectAt brace: Position, in row: JSONRow
  ) throws(QueryError) {
    line.append(UInt8(ascii: "{"))
    // Members that stand side by side, and are written as we would write them, are copied in one piece.
    var piece: Range<Position>?
    var isFirst = true
    for (start, index) in present(members, inObjectAt: brace, of: row) {
      let member = members[index]
      let end = member.part == nil ? Self.end(ofPlainScalarAt: start) : nil
      let key = start - member.label.count
      let isCopied = end != nil && key > brace && Bytes(start: key, count: member.label.count).equals(member.label)
      if isCopied, let end, let before = piece, before.upperBound + 1 == key {
        piece = before.lowerBound..<end
        continue
      }
      write(piece.take())
      if !isFirst { line.append(UInt8(ascii: ",")) }
      isFirst = false
      if isCopied, let end {
        piece = key..<end
      } else {
        try write(member, withValueAt: start, in: row)
      }
    }
    write(piece)
    line.append(UInt8(ascii: "}"))
  }

  @inline(__always) private mutating func write(_ piece: Range<Position>?) {
    if let piece { line += Bytes(start: piece.lowerBound, count: piece.upperBound - piece.lowerBound) }
  }

  /// The members that an object has, in its own order.
  private mutating func present(
    _ members: UnsafeBufferPointer<RowSelection.Member>, inObjectAt brace: Position, of row: JSONRow
  ) -> UnsafeBufferPointer<Found> {
    let room = arena.allocate(Found.self, count: members.count)
    var count = 0
    for index in members.indices {
      let start =
        switch members[index].slot {
        case .input(let slot): row.position(ofSlot: slot)
        case .nested(let key): row.position(of: key, inObjectAt: brace)
        }
      guard let start else { continue }
      room.initializeElement(at: count, to: (start, index))
      count &+= 1
    }
    var found = UnsafeMutableBufferPointer(rebasing: room[..<count])
    found.sort { $0.start < $1.start }
    return UnsafeBufferPointer(found)
  }

  private mutating func write(_ part: RowSelection, ofValueAt start: Position, in row: JSONRow) throws(QueryError) {
    if let members = part.members, case .nested(let key) = members.first?.slot,
      row.isPlainObject(at: start, holding: key)
    {
      return try write(members, ofObjectAt: start, in: row)
    }
    var position = start
    let value = QueryValue(try row.decoded(from: &position, in: &arena))
    JSONWriter.withBytes(of: narrowing.expand(value, by: part.tree) ?? value) { line += $0 }
  }

  private mutating func write(_ member: RowSelection.Member, withValueAt start: Position, in row: JSONRow)
    throws(QueryError)
  {
    line += member.label
    if let part = member.part { return try write(part.takeUnretainedValue(), ofValueAt: start, in: row) }
    if let end = Self.end(ofPlainScalarAt: start) { return write(start..<end) }
    var position = start
    let value = try row.decoded(from: &position, in: &arena)
    JSONWriter.withBytes(ofCell: value) { line += $0 }
  }

  /// Nil unless the value is written as we would write it: a keyword, an integer, or a string with no escape.
  @inline(__always) private static func end(ofPlainScalarAt start: Position) -> Position? {
    if start[0] == "\"" { return start.plainString?.end }
    guard start[0].isDigit || start[0] == "-" && start[1] != "0" else { return start.endOfKeyword }
    let end = (start + 1).endOfDigits
    // Any 18 digits fit in 64 bits.
    return end - start > 18 || end[0] == "." || end[0].withLowercaseBit == "e" ? nil : end
  }
}
