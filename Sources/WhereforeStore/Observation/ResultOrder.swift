import Wherefore

/// Tells where stored objects stand in a query's order, ties included, without running the query.
struct ResultOrder {
  /// The object's values under the order's keys, and then its row or its position in the label, as bytes that sort.
  typealias Place = [UInt8]

  /// Only SQLite can tell the order.
  struct Unsettled: Error {}

  private let lookUp: StoredRows.LookUp
  /// Nil for a query with no order.
  private let program: Program?
  private let isByDistance: Bool

  init(of compiled: StoreReader.Compiled) throws {
    let query = compiled.query
    lookUp = try compiled.rows.lookUp(in: query.className)
    var ordering = ResolvedQuery(className: query.className, filter: .constant(true), access: query.access)
    ordering.visibility = .constant(true)
    ordering.shape.order = query.shape.order
    var executor = compiled.executor
    executor.fetchesById = true
    program = query.shape.order.isEmpty ? nil : try executor.orderingProgram(for: ordering)
    isByDistance = if case .distance = query.shape.order.first { true } else { false }
  }

  func place(of objectId: ExactString) throws -> Place {
    var place: Place?
    try lookUp.find(objectId.text) { row, position in
      let values = try program?.sortKey(of: row.object(0)) ?? []
      place = withUnsafeBytes(of: position.bigEndian) { values + $0 }
    }
    guard let place else { throw Unsettled() }
    return place
  }

  func precedes(_ first: Place, _ second: Place) throws(Unsettled) -> Bool {
    // SQLite works a distance out in other steps, so the last bits of two that are close may differ there.
    if isByDistance, first != second, first.prefix(6) == second.prefix(6) { throw Unsettled() }
    return first.lexicographicallyPrecedes(second)
  }
}
