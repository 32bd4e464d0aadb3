import WhereforeCore

/// The edges that leave one place in a row, and the order in which they are tried.
final class ShapeState {
  /// Where a scan enters the state. It never moves, since other edges point to it.
  let entry: ShapeEdge.Pointer
  /// The memory that holds the edges.
  private var edges: [ShapeEdge.Pointer]
  /// The table of the choice at the entry, once there is one.
  private var table: UnsafeMutableBufferPointer<ShapeEdge.Pointer?>?

  init(entry: ShapeEdge.Pointer) {
    self.entry = entry
    edges = []
  }

  deinit { table?.deallocate() }

  func twin(of edge: ShapeEdge) -> ShapeEdge? { edges.first { $0.pointee.isTwin(of: edge) }?.pointee }

  /// False if `room` is needed and has no more memory.
  func add(_ edge: ShapeEdge, room: () -> ShapeEdge.Pointer?) -> Bool {
    guard let place = edges.isEmpty ? entry : room() else { return false }
    place.pointee = edge
    edges.append(place)
    link()
    return true
  }

  /// Puts the most used edges first. If several must still be tried for most rows, a choice comes before them.
  func rank(room: () -> ShapeEdge.Pointer?) {
    guard edges.count > 1 else { return }
    let ranked = edges.map(\.pointee).sorted { $0.uses > $1.uses }
    let uses = ranked.reduce(0) { $0 + UInt64($1.uses) }
    if table == nil, Self.tries(in: ranked) > 3 * uses, let place = room() {
      edges[0] = place
      table = .allocate(capacity: ShapeEdge.choiceCount)
    }
    for (place, edge) in zip(edges, ranked) {
      place.pointee = edge
      place.pointee.uses /= 2
    }
    if let table {
      let offsets = 0..<ShapeEdge.longestText
      let tries = offsets.map { offset in Self.tries(in: ranked, choosingAt: offset) }
      entry.pointee = ShapeEdge(next: table.baseAddress, sequel: .choice)
      entry.pointee.offset = UInt8(offsets.min { tries[$0] < tries[$1] } ?? 0)
    }
    link()
  }

  /// Makes each edge the alternative of the one before it, or with a choice, of the one before it that has its byte.
  private func link() {
    let offset = table == nil ? ShapeEdge.longestText : Int(entry.pointee.offset)
    // Edges that are too short to have the byte end every list.
    var short: ShapeEdge.Pointer?
    for place in edges.reversed() where place.pointee.byte(at: offset) == nil {
      place.pointee.alternative = short
      short = place
    }
    guard let table else { return }
    table.initialize(repeating: short)
    for place in edges.reversed() {
      guard let choice = Self.choice(for: place.pointee, at: offset) else { continue }
      place.pointee.alternative = table[choice]
      table[choice] = place
    }
  }

  private static func choice(for edge: ShapeEdge, at offset: Int) -> Int? {
    edge.byte(at: offset).map { Int($0) % ShapeEdge.choiceCount }
  }

  /// About how many comparisons the uses of some edges took, or would have taken after a choice.
  private static func tries(in ranked: [ShapeEdge], choosingAt offset: Int = ShapeEdge.longestText) -> UInt64 {
    // The last list is that of the short edges.
    var lengths = [UInt64](repeating: 0, count: ShapeEdge.choiceCount + 1)
    var tries: UInt64 = 0
    for edge in ranked {
      let list = choice(for: edge, at: offset) ?? ShapeEdge.choiceCount
      lengths[list] += 1
      tries += lengths[list] * UInt64(edge.uses)
    }
    return tries
  }
}
