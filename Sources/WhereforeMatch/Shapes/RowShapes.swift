import WhereforeCore

/// What has been learnt of the shapes of an input's rows, as a graph of ``ShapeEdge``s.
final class RowShapes {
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
    var afterValue: ShapeEdge.Pointer?
    var inObject: ShapeEdge.Pointer?
    var inArray: ShapeEdge.Pointer?

    init(slot: Int) { self.slot = slot }
  }

  private static let mostEdges = 8192
  private static let mostMaps = 64

  let root: Place
  /// The memory of all edges. The first is a row's first state.
  let edges: ShapeEdge.Pointer
  private(set) var edgeCount = 0
  private var states: [ShapeEdge.Pointer] = []
  /// What the last scan had left of its ``ShapeWalk/credit``.
  var credit = ShapeWalk.fullCredit
  private var chunksSeen = 0
  private var mapCount = 0
  /// Whether the rows have turned out to have no shape, as when their own keys are ids.
  private(set) var isAbandoned = false

  init(plan: ScanPlan) {
    root = Place(slot: plan.spareSlot)
    // Each edge is one line of the cache.
    let memory = UnsafeMutableRawPointer.allocate(
      byteCount: Self.mostEdges * MemoryLayout<ShapeEdge>.stride, alignment: 64)
    edges = memory.bindMemory(to: ShapeEdge.self, capacity: Self.mostEdges)
    forgetEdges()
  }

  deinit { edges.deallocate() }

  var isFull: Bool { edgeCount == Self.mostEdges }

  /// Ranks the edges often at first, and then from time to time.
  func willScanChunk() {
    chunksSeen += 1
    guard chunksSeen.nonzeroBitCount == 1 || chunksSeen.isMultiple(of: 256) else { return }
    for state in states { state.rankEdges() }
  }

  /// Nil if there is no room.
  func newState() -> ShapeEdge.Pointer? {
    guard let state = newEdge() else { return nil }
    states.append(state)
    return state
  }

  /// False if there is no room.
  func add(_ edge: ShapeEdge, to state: ShapeEdge.Pointer) -> Bool {
    guard let room = state.pointee.sequel == .unknown ? state : newEdge() else { return false }
    room.pointee = edge
    if room != state { Array(state.edges).last?.pointee.alternative = room }
    return true
  }

  private func newEdge() -> ShapeEdge.Pointer? {
    guard !isFull else { return nil }
    let edge = edges + edgeCount
    edge.initialize(to: ShapeEdge())
    edgeCount += 1
    return edge
  }

  /// Leaves the objects of a place to the general scanner from now on.
  func markAsMap(_ place: Place) {
    place.isMap = true
    mapCount += 1
    isAbandoned = place === root || mapCount > Self.mostMaps
    forgetEdges()
  }

  /// Starts again, knowing only which places hold maps.
  private func forgetEdges() {
    edgeCount = 0
    states = []
    _ = newState()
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
