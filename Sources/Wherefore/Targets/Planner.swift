/// Splits a query into the part that a target runs and the remainder for the matcher.
///
/// For Parse Server, `level > 3 AND wins > losses` becomes `level > 3` and the remainder `wins > losses`. The target is
/// asked about each clause once, and about the whole a bounded number of times.
struct Planner {
  /// One of the conditions that the query ANDs together: `level > 3` in `level > 3 AND wins > losses`.
  private struct Conjunct {
    let whole: Node
    /// What the target can run of it. It passes every object that `whole` does.
    var pushed: Node
    /// Whether `pushed` passes nothing else, so that the matcher need not test `whole`.
    var isExact: Bool
  }

  /// When the target refuses clauses together that it takes alone, they are tried in at most this many groups.
  private static let mostGroups = 8

  private let query: ObjectQuery
  private let target: QueryTarget
  private let isStrict: Bool
  private var options: CompileOptions

  init(_ query: ObjectQuery, target: QueryTarget, options: CompileOptions) {
    self.query = query
    self.target = target
    self.isStrict = options.isStrict
    // The whole query's warnings have been reported, and its parts would only repeat them.
    self.options = options.silent
  }

  func plan() throws -> QueryPlan {
    var pushed = blank.where(query.condition)
    pushed.shape.order = query.shape.order
    var remainder = blank
    if !runs(pushed) { (pushed, remainder) = split() }
    shareOutShape(pushed: &pushed, remainder: &remainder)

    let refusals = findings(remainder, on: .memory).filter { $0.severity == .error }
    guard refusals.isEmpty else { throw QueryError(refusals) }
    let found = findings(pushed, on: target)
    if found.contains(where: { $0.severity == .error }) { throw QueryError(found) }
    let resolved = try options.resolve(pushed, as: .forVerdict)
    let assumptions = found.filter { $0.kind == .assumption } + target.typesTakenOnTrust(in: resolved, options: options)
    var mayBeCut = false
    if let largestLimit = target.backEnd.capabilities.largestLimit {
      // The count below is to be of the objects after the cursor.
      pushed = pushed.startingByCondition
      pushed.shape.page.limit = pushed.limitCount ?? largestLimit
      // A server's own cap cuts an answer with no sign of it, except that the count is then too high.
      mayBeCut = (pushed.limitCount ?? 0) > 1
      pushed.shape.asksForCount = pushed.asksForCount || mayBeCut
    }
    return QueryPlan(
      pushed: pushed, remainder: remainder == blank ? nil : remainder, assumptions: assumptions, options: options,
      mayBeCut: mayBeCut, whole: query)
  }

  /// Gives the page, the count and the projection to the target if nothing remains, and else to the matcher.
  private func shareOutShape(pushed: inout ObjectQuery, remainder: inout ObjectQuery) {
    let projection = query.shape.projection
    var paging = query.shape
    paging.projection = Projection()

    var finished = pushed
    finished.shape = paging.ordered(by: pushed.shape.order)
    if remainder == blank, runs(finished) {
      pushed = finished
      finished.shape.projection = projection
      if target.backEnd.capabilities.projects, runs(finished) { pushed = finished }
    } else {
      remainder.shape = paging.ordered(by: remainder.shape.order)
      shareOutCursor(pushed: &pushed, remainder: &remainder)
    }
    // Parse Server returns ACLs and Relations unasked, which a policy may hide.
    if pushed.shape.projection != projection || projection.isConfidential { remainder.shape.projection = projection }
  }

  /// Gives the cursor to the target if that sorts, unless the objects before the cursor are still to be counted.
  private func shareOutCursor(pushed: inout ObjectQuery, remainder: inout ObjectQuery) {
    guard let cursor = query.shape.page.cursor else { return }
    var started = pushed
    started.shape.page.cursor = cursor
    guard remainder.shape.order.isEmpty, !query.asksForCount, runs(started) else {
      return remainder.shape.order = query.shape.order
    }
    pushed = started
    remainder.shape.page.cursor = nil
  }

  /// The query on the class with no condition or shape. It keeps a policy's rules, which hold in every part.
  private var blank: ObjectQuery { ObjectQuery(query.className).changing { $0.restriction = query.restriction } }

  /// Splits the condition, and gives the order to the target if it can sort.
  private func split() -> (pushed: ObjectQuery, remainder: ObjectQuery) {
    let sortingNear = query.shape.order.isEmpty ? query.condition.node.conjuncts.first(where: \.isNear) : nil
    var conjuncts = query.condition.node.conjuncts.flatMap { $0.spreadingNots() }.map { node in
      let (pushed, isExact) = node.loosened(to: runnable)
      return Conjunct(whole: node, pushed: pushed, isExact: isExact)
    }
    var pushed = fitting(&conjuncts)
    let remaining = conjuncts.filter { !$0.isExact && $0.whole != sortingNear }.map(\.whole)
    // The near that orders the results goes first, since only the first one sorts.
    let leading = sortingNear.map { [$0] } ?? []
    var remainder = query(.all(of: leading + remaining))
    pushed.shape.order = query.shape.order
    if !runs(pushed) { pushed.shape.order = [] }
    // A near in the remainder would sort the objects again, unless the remainder has the order too.
    if pushed.shape.order.isEmpty || remaining.contains(where: \.isNear) { remainder.shape.order = query.shape.order }
    return (pushed, remainder)
  }

  /// A clause, or its negation, as the target is to be sent it. Nil if the target cannot run that.
  private func runnable(_ node: Node, isNegated: Bool) -> Node? {
    if node == .constant(!isNegated) { return .constant(true) }
    let clause = isNegated ? Node.not(node.withoutOrder) : node.withoutOrder
    return runs(query(clause)) ? clause : nil
  }

  /// The query of as many conjuncts as the target takes together. The others are marked as remaining.
  private func fitting(_ conjuncts: inout [Conjunct]) -> ObjectQuery {
    let candidates = conjuncts.indices.filter { conjuncts[$0].pushed != .constant(true) }
    let all = query(.all(of: candidates.map { conjuncts[$0].pushed }))
    if runs(all) { return all }
    var kept: [Node] = []
    let size = candidates.count / Self.mostGroups + 1
    for start in stride(from: 0, to: candidates.count, by: size) {
      let group = candidates[start...].prefix(size)
      let wider = kept + group.map { conjuncts[$0].pushed }
      if runs(query(.all(of: wider))) {
        kept = wider
      } else {
        for index in group { conjuncts[index].isExact = false }
      }
    }
    return query(.all(of: kept))
  }

  private func query(_ node: Node) -> ObjectQuery {
    // Moving NOTs onto the clauses can add a level, and a node for each clause.
    var limits = query.condition.limits
    limits.nesting = min(limits.nesting, .max - 1) + 1
    limits.nodes = min(limits.nodes, .max / 2) * 2
    return blank.changing { query throws(QueryError) in
      query.condition = try Condition(checking: node, limits: limits)
    }
  }

  /// Whether the target runs a part of the query exactly.
  private func runs(_ part: ObjectQuery) -> Bool {
    guard !findings(part, on: target, showsPlaces: false).contains(where: isObstacle) else { return false }
    let getsCursorAsCondition = part.shape.page.start != nil && target.backEnd.capabilities.largestLimit != nil
    return !getsCursorAsCondition || runs(part.startingByCondition)
  }

  private func isObstacle(_ finding: QueryDiagnostic) -> Bool {
    if finding.severity == .error || finding.kind == .hazard || finding.kind == .unsupported { return true }
    return isStrict && finding.kind == .assumption
  }

  /// What a target says of a part of the query, without what the resolver has said of the whole.
  private func findings(_ part: ObjectQuery, on target: QueryTarget, showsPlaces: Bool = true) -> [QueryDiagnostic] {
    var log = DiagnosticLog(showsPlaces: showsPlaces)
    let resolved = options.resolve(part, log: &log)
    guard !log.hasErrors else { return log.diagnostics }
    log = DiagnosticLog(showsPlaces: showsPlaces)
    target.backEnd.rehearse(options.compilation(of: part, resolved: resolved), log: &log)
    return log.diagnostics
  }
}

extension Node {
  fileprivate var conjuncts: [Node] { if case .all(let nodes) = self { nodes } else { [self] } }

  /// The nodes that this one ANDs together, counting `NOT (a OR b)` as `NOT a AND NOT b`.
  fileprivate func spreadingNots() -> [Node] {
    switch self {
    case .not(.any(let nodes)): nodes.flatMap { Node.not($0).spreadingNots() }
    case .not(.not(let inner)): inner.conjuncts.flatMap { $0.withoutOrder.spreadingNots() }
    case .constant, .all, .any, .not, .comparison, .constraint, .related, .invalid: [self]
    }
  }

  /// The node itself, except that a near becomes a test that passes the same points and does not sort.
  fileprivate var withoutOrder: Node {
    guard case .constraint(let key, .near(let center, let radius), let origin) = self else { return self }
    guard let radius else { return .constraint(key, .within(.globe(around: center)), origin) }
    return .constraint(key, .within(.circle(center: center, radius: radius)), origin)
  }
}
