import Wherefore

/// How one query is shared out between the server and the matcher.
///
/// For `level > 3 AND wins > losses`, ordered by `-score`, there is one scan of `level > 3` in that order, and the
/// remainder `wins > losses`. On PostgreSQL there are two: the objects that have a score, and then the others.
struct FetchPlan {
  /// A scan, and whether the objects that tie in its order are still to be sorted.
  struct Stage {
    var scan: Scan
    let needsSorting: Bool
  }

  /// The most keys of an order that the server is asked to sort by. Each adds a branch to the condition of a page.
  private static let mostSortKeys = 8

  /// The scans, whose objects come one after another in the query's order.
  private(set) var stages: [Stage] = []
  /// The query for every object that the scans give, in no order.
  private(set) var pushed: ResolvedQuery
  /// The filter that the matcher applies to those, or nil if they all match.
  private(set) var remainder: ResolvedQuery?
  /// The tests in the remainder that read other objects, and that the server is asked about for each page.
  private(set) var serverTests: [ResolvedCondition] = []
  /// How many results the server skips.
  private(set) var skippedByServer = 0
  /// The projection that the matcher applies, or nil if the server has done so.
  private(set) var localProjection: Projection?
  /// The keys that were fetched only to page or sort by.
  private(set) var helperKeys: [ExactString] = []

  private let query: ResolvedQuery
  private let serverRuns: (ResolvedQuery) -> Bool

  init(_ query: ResolvedQuery, catalog: SchemaCatalog?, serverRuns: @escaping (ResolvedQuery) -> Bool) {
    self.query = query
    self.serverRuns = serverRuns
    pushed = query.alone(query.filter.withoutOrder)
    pushed.visibility = query.visibility
    if !serverRuns(pushed) { splitCondition(catalog: catalog) }

    // A count alone needs no order.
    let order = query.shape.page.limit == 0 ? [] : query.shape.order.endingAtId
    var shape = ResultShape<ResolvedQuery.Ordering>()
    shape.projection = shareOutProjection(keeping: order)
    var scanned = pushed
    scanned.shape = shape
    stages = wholePage(of: scanned, in: order).map { [$0] } ?? stages(of: scanned, in: order[...])
    if remainder == nil, let stage = stages.only, !stage.needsSorting || !stage.scan.resumesByKey {
      var skipping = stage.scan.query
      skippedByServer = min(query.shape.page.skip, RESTRequest.largestCount)
      skipping.shape.page.skip = skippedByServer
      stages[0].scan = Scan(skipping, resumesByKey: stage.scan.resumesByKey)
    }
  }

  private mutating func splitCondition(catalog: SchemaCatalog?) {
    var remainder = query.alone(.constant(true))
    var rules = query.alone(.constant(true))
    rules.visibility = query.visibility
    if !serverRuns(rules) { swap(&pushed.visibility, &remainder.visibility) }

    let conjuncts = pushed.filter.partsOfAll ?? [pushed.filter]
    let loosened = conjuncts.map { $0.loosened(to: runnable) }
    // The server may refuse together what it takes alone, for its size or its depth.
    var keptCount = conjuncts.count
    pushed.filter = .all(of: loosened.map(\.condition))
    while keptCount > 0, !serverRuns(pushed) {
      keptCount /= 2
      pushed.filter = .all(of: loosened.prefix(keptCount).map(\.condition))
    }
    remainder.filter = .all(
      of: conjuncts.indices.filter { $0 >= keptCount || !loosened[$0].isExact }.map { conjuncts[$0] })
    serverTests = remainder.filter.tests.filter {
      $0.readsOtherObjects(from: query.className, catalog: catalog) && serverRuns(query.alone($0))
    }
    self.remainder = remainder
  }

  private func runnable(_ test: ResolvedCondition, isNegated: Bool) -> ResolvedCondition? {
    let clause = test.negated(if: isNegated)
    return serverRuns(query.alone(clause)) ? clause : nil
  }

  /// The projection to send. It keeps the keys of the order, which paging and sorting read.
  private mutating func shareOutProjection(keeping order: [ResolvedQuery.Ordering]) -> Projection {
    let wanted = query.shape.projection
    guard wanted != Projection() else { return wanted }
    let tree = ProjectionTree(wanted)
    let orderKeys = order.compactMap(\.path.keys.first).filter { SchemaCatalog.standardFields[$0] == nil }.uniqued()
    let leftOut = orderKeys.filter { !tree.keeps($0) }
    var sent = query.alone(.constant(true))
    sent.shape.projection = wanted
    sent.shape.projection.selected = wanted.selected.map { ($0 + leftOut.map { FieldPath([$0]) }).uniqued() }
    sent.shape.projection.excluded.removeAll { $0.keys.only.map(leftOut.contains) == true }

    // An include drops a pointer that leads nowhere, which the matcher must still see.
    let changesOrderKey =
      orderKeys.contains { tree.below[$0] != nil } || (tree.includesAll && !order.allSatisfy(\.isResumable))
    guard remainder == nil, !wanted.isConfidential, !changesOrderKey, serverRuns(sent) else {
      localProjection = wanted
      return Projection()
    }
    helperKeys = leftOut
    return sent.shape.projection
  }

  /// The scan for a page in an order that the server knows but no condition can go on from, such as the ten nearest.
  private func wholePage(of scanned: ResolvedQuery, in order: [ResolvedQuery.Ordering]) -> Stage? {
    let isResumable = order.count <= Self.mostSortKeys && order.allSatisfy(\.isResumable)
    guard remainder == nil, query.shape.page.isPartial, query.shape.page.start == nil, !isResumable else { return nil }
    var ordered = scanned
    ordered.filter = query.filter
    ordered.shape.order = order
    // An object that is saved between two pages may belong before them, so the pages are sorted together.
    return serverRuns(ordered) ? Stage(scan: Scan(ordered, resumesByKey: false), needsSorting: true) : nil
  }

  /// The scans that sort by as many of the first keys as the server can.
  private func stages(of scanned: ResolvedQuery, in order: ArraySlice<ResolvedQuery.Ordering>) -> [Stage] {
    let whole = stage(of: scanned, in: order)
    guard whole.scan.query.shape.order.isEmpty, order.startIndex < Self.mostSortKeys,
      case .key(let path, let isDescending, _) = order.first
    else { return [whole] }
    // A server may sort a key rightly but for where it puts nil. The objects that have none are then a scan apart.
    let isNil = ResolvedCondition.field(path, .equal(to: .null), .unknown)
    let withValue = stage(of: scanned.narrowed(to: isNil.negated), in: order)
    guard !withValue.scan.query.shape.order.isEmpty else { return [whole] }
    let withNil = stages(of: scanned.narrowed(to: isNil), in: order.dropFirst())
    return isDescending ? [withValue] + withNil : withNil + [withValue]
  }

  private func stage(of scanned: ResolvedQuery, in order: ArraySlice<ResolvedQuery.Ordering>) -> Stage {
    var sorted = scanned
    sorted.shape.order = Array(order.prefix(Self.mostSortKeys).prefix(while: \.isResumable))
    while !sorted.shape.order.isEmpty, !serverRuns(sorted) { sorted.shape.order.removeLast() }
    return Stage(scan: Scan(sorted, resumesByKey: true), needsSorting: sorted.shape.order.count < order.count)
  }
}

extension ResolvedQuery {
  func narrowed(to condition: ResolvedCondition) -> ResolvedQuery {
    var query = self
    query.filter = .all(of: [filter, condition])
    return query
  }
}

extension [ResolvedQuery.Ordering] {
  /// No two objects tie on their id, so the keys after it have no effect.
  fileprivate var endingAtId: Self {
    firstIndex { $0.path.path == .objectId }.map { Array(self[...$0]) } ?? self
  }
}

extension ResolvedCondition {
  /// The same condition, in which no `near` sorts.
  fileprivate var withoutOrder: ResolvedCondition {
    if case .within(let region, givesOrder: true) = valueTest { return testing(.within(region)) }
    return partsOfAll.map { .all(of: $0.map(\.withoutOrder)) } ?? self
  }

  /// Whether this is a test of a key that takes more than the object itself to answer.
  fileprivate func readsOtherObjects(from className: String, catalog: SchemaCatalog?) -> Bool {
    guard case .field(let path, let test, _) = self, path.element == nil else { return false }
    switch test {
    case .inSubquery, .related, .search: return true
    case .exists, .oneOf, .ordered, .text, .regex, .contains, .hasElementOutside, .within, .encloses, .grantsRead:
      return path.isRelation || Link(path, from: className, catalog: catalog) != nil
    }
  }
}
