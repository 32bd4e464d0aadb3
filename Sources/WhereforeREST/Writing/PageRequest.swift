import WhereforeCore

/// Where a page of a query's objects begins.
package enum PageStart: Equatable, Sendable {
  /// At the first object.
  case first
  /// After the object that has this id, and these values under the keys of the order: `[1337]` for `-score`.
  case after(values: [QueryValue], objectId: String)
  /// At the first object that has none of these ids, for an order that no condition can go on from.
  case excluding([String])
}

/// The request for one page of a query, with all that may keep the server from answering it exactly.
///
///     PageRequest(query, from: .after(values: [], objectId: "p025"), database: .mongodb, catalog: nil).request
///     // {"where":{"objectId":{"$gt":"p025"}},"order":"objectId","limit":1000}
///
/// Ties are broken by `objectId` in the database's own order, whatever its collation is.
package struct PageRequest {
  /// It is to be sent only if no finding is an error.
  package let request: RESTRequest
  package let findings: [QueryDiagnostic]
  package let doubts: Set<DataDoubt>

  package init(_ query: ResolvedQuery, from start: PageStart = .first, database: ParseDatabase, catalog: SchemaCatalog?)
  {
    let log = DiagnosticLog(showsPlaces: false)
    var writer = WhereWriter(behavior: database.behavior, catalog: catalog, log: log, doubts: [])
    request = writer.request(for: query, from: start)
    findings = writer.log.diagnostics
    doubts = writer.doubts ?? []
  }
}

extension [ResolvedQuery.Ordering] {
  /// False if the order has the id already, or is by distance, which any `order` parameter would replace.
  var needsIdForPaging: Bool {
    allSatisfy { ordering in
      guard case .key(let path, _, _) = ordering else { return false }
      return path.path != .objectId
    }
  }
}

extension WhereWriter {
  /// The clause that the objects from a start on pass.
  mutating func objects(from start: PageStart, in order: [ResolvedQuery.Ordering], at here: Position) -> Clause {
    switch start {
    case .first: return .constant(true)
    case .excluding(let ids): return .operators("objectId", ["$nin": ids.queryValue], isAlone: true)
    case .after(let values, let objectId):
      // An object comes later if it ties on some first keys, and is later on the next.
      var branches: [Clause] = []
      var ties: [Clause] = []
      for case (.key(let path, let isDescending, _), let value) in zip(order, values) {
        branches.append(.all(of: ties + [follows(value, at: path, isDescending: isDescending, at: here)]))
        ties.append(field(path, .equal(to: value), at: here))
      }
      let hasLaterId = Clause.operators("objectId", ["$gt": .string(objectId)], isAlone: true)
      if order.needsIdForPaging { branches.append(.all(of: ties + [hasLaterId])) }
      return .any(of: branches)
    }
  }

  /// The test that a key sorts after a value. Nil sorts before every other value.
  private mutating func follows(_ value: QueryValue, at path: ResolvedPath, isDescending: Bool, at here: Position)
    -> Clause
  {
    let isNil = path.isNeverNull ? .constant(false) : field(path, .equal(to: .null), at: here)
    guard value != .null else { return isDescending ? .constant(false) : isNil.negated }
    guard isDescending else { return field(path, .ordered(.greater, value, []), at: here) }
    return .any(of: [field(path, .ordered(.less, value, []), at: here), isNil])
  }
}
