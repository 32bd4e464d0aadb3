import WhereforeCore

/// What has been learnt of the shapes of an input's rows, as a graph of ``ShapeEdge``s.
///
/// A row that the graph lacks goes to the general scanner, which alone finds faults. If it is valid, it is learnt.
final class RowShapes {
  typealias Position = JSONScanner.Position

  /// Where a value stands in a row, such as under `stats.hp` or in the array `skills`.
  final class Place {
    let slot: Int
    /// The places of its members, by their keys as they are written, and of its elements.
    var members: [[UInt8]: Place] = [:]
    var element: Place?
    /// The most members that one object here has had.
    var widest = 0
    var isMap = false
    /// The states after a scalar here, and after the bracket that opens an object or an array.
    var afterValue: ShapeEdge.State?
    var inObject: ShapeEdge.State?
    var inArray: ShapeEdge.State?

    init(slot: Int) { self.slot = slot }
  }

  private static let mostEdges = 4096
  /// How many bytes of rows may miss the graph before it is given a rest.
  private static var fullCredit: Int { 1 << 20 }

  let root: Place
  /// The state at the start of a row.
  let start: ShapeEdge.State
  private var edgeCount = 1
  private var states: [ShapeEdge.State] = []
  /// Rows that miss spend this, and those that fit earn it back. So input with no shape costs little more than the
  /// general scanner.
  private var credit = RowShapes.fullCredit
  private var chunksSeen = 0

  init(plan: ScanPlan) {
    root = Place(slot: plan.spareSlot)
    // Each edge is one line of the cache.
    let memory = UnsafeMutableRawPointer.allocate(
      byteCount: Self.mostEdges * MemoryLayout<ShapeEdge>.stride, alignment: 64)
    start = memory.bindMemory(to: ShapeEdge.self, capacity: Self.mostEdges)
    forgetEdges()
  }

  deinit { start.deallocate() }

  /// The end of the object that starts here, or nil after a failure.
  @inline(__always) func row(at position: Position, levels: Int, with scanner: inout JSONScanner) -> Position? {
    guard credit > 0, let end = scanner.row(at: position, following: start) else {
      return unknownRow(at: position, levels: levels, with: &scanner)
    }
    credit = min(credit &+ (end - position) &>> 3, Self.fullCredit)
    return end
  }

  @inline(never) private func unknownRow(at position: Position, levels: Int, with scanner: inout JSONScanner)
    -> Position?
  {
    guard let end = scanner.row(at: position, levels: levels) else { return nil }
    let length = end - position
    guard credit > 0 else {
      credit += 1 + length / 256
      return end
    }
    // An edge cannot tell that a key marks a document of Parse Server's.
    if !scanner.mayBeStored(rowAt: position), length <= Self.fullCredit, edgeCount < Self.mostEdges {
      ShapeLearner.learn(rowAt: position, levels: levels, into: self, scanner: scanner.probe)
    }
    credit -= min(length, Self.fullCredit)
    return end
  }

  /// From time to time, puts the most used edge of each state first.
  func willScanChunk() {
    chunksSeen += 1
    guard chunksSeen.nonzeroBitCount == 1 || chunksSeen.isMultiple(of: 256) else { return }
    for state in states where state.pointee.alternative != nil {
      let ranked = state.edges.map(\.pointee).sorted { $0.uses > $1.uses }
      for (place, var edge) in zip(Array(state.edges), ranked) {
        edge.alternative = place.pointee.alternative
        edge.uses /= 2
        place.pointee = edge
      }
    }
  }

  /// Nil if there is no room.
  func newState() -> ShapeEdge.State? {
    guard let state = newEdge() else { return nil }
    states.append(state)
    return state
  }

  /// Adds an edge to a state. False if there is no room.
  func add(_ edge: ShapeEdge, to state: ShapeEdge.State) -> Bool {
    guard state.pointee.sequel != .unknown else {
      state.pointee = edge
      return true
    }
    guard let added = newEdge() else { return false }
    added.pointee = edge
    state.edges.reduce(state) { $1 }.pointee.alternative = added
    return true
  }

  private func newEdge() -> ShapeEdge.State? {
    guard edgeCount < Self.mostEdges else { return nil }
    let edge = start + edgeCount
    edge.initialize(to: ShapeEdge())
    edgeCount += 1
    return edge
  }

  /// Starts again, knowing only which places hold maps.
  func forgetEdges() {
    start.initialize(to: ShapeEdge())
    edgeCount = 1
    states = [start]
    var places = [root]
    while let place = places.popLast() {
      place.afterValue = nil
      place.inObject = nil
      place.inArray = nil
      if place.isMap { place.members = [:] }
      places += place.members.values
      if let element = place.element { places.append(element) }
    }
  }
}
