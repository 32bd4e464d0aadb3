/// What the queries of one ``SubscriptionIndex`` are compiled against: the options, the clock and the other objects.
///
/// It is safe to share, since its source is read only under a lock.
package final class SubscriptionContext: @unchecked Sendable {
  let options: CompileOptions
  let clock: @Sendable () -> Timestamp
  /// Whether what was read from the source may be kept.
  let isConstant: Bool
  private let source: (any RowSource)?
  private let lock = Lock()
  private var keptRoles: (any RoleGraph)?

  package init(
    options: CompileOptions, source: (any RowSource)? = nil, isConstant: Bool = true,
    clock: @escaping @Sendable () -> Timestamp = { .now }
  ) {
    self.options = options
    self.clock = clock
    self.isConstant = isConstant
    self.source = source.map { isConstant ? KeptRows($0, limits: options.limits) : $0 }
  }

  func executor(for query: ObjectQuery) -> Executor { options.executor(on: source, for: query) }

  /// The roles as the source has them now. Nil if there is no source.
  func roles() throws -> (any RoleGraph)? {
    guard isConstant else { return try options.executor(on: source).roleGraph() }
    return try lock.holding {
      keptRoles = try keptRoles ?? options.executor(on: source).roleGraph()
      return keptRoles
    }
  }

  /// Checks a query, and splits it into what is settled now and what must wait for each object.
  package func prepare(_ representable: some QueryRepresentable, as viewer: Viewer) throws -> PreparedSubscription {
    var query = representable.untyped
    // This also keeps a viewer who may only count from subscribing.
    query.shape = ResultShape()
    var round = MatchRound(self)
    let resolved = try options.resolve(query, as: try round.addingRoles(to: viewer))
    let catalog = options.catalog(for: query)
    let knownTypes = catalog ?? (representable as? any TypedQuery)?.modelTypes
    if source == nil, let refusal = resolved.lackOfSource(catalog: knownTypes) { throw refusal }

    let rolesMayChange = !isConstant && viewer.isAuthenticated
    let screen =
      resolved.readsClock
      ? timelessScreen(of: query, resolved: resolved, as: viewer, rolesMayChange: rolesMayChange)
      : Screen(resolved, catalog: catalog, rolesMayChange: rolesMayChange)
    // What the screen leaves out must still be something that the matcher can run.
    if !screen.isExact { try rehearse(resolved, of: query) }

    let needsWhole = !screen.isExact || source != nil || resolved.mayFollowPointers
    let keepsProgram = isConstant && !resolved.readsClock && resolved.hasSubqueryOrRelation
    let whole = needsWhole ? WholeQuery(query, viewer: viewer, keepsProgram: keepsProgram) : nil
    return PreparedSubscription(resolved: resolved, screen: screen, whole: whole, executor: executor(for: query))
  }

  private func rehearse(_ resolved: ResolvedQuery, of query: ObjectQuery) throws {
    _ = try options.executor(on: ObjectRows([String: [QueryObject]]()), for: query)
      .program(for: ResolvedQuery(className: query.className, filter: resolved.filter))
  }

  /// The screen of a query that reads the clock, made of the clauses that do not.
  private func timelessScreen(of query: ObjectQuery, resolved: ResolvedQuery, as viewer: Viewer, rolesMayChange: Bool)
    -> Screen
  {
    var options = options
    options.catalog = options.catalog(for: query)
    let condition = query.condition
    func resolve(_ node: Node, in query: ObjectQuery) -> ResolvedQuery {
      var log = DiagnosticLog(showsPlaces: false)
      var part = query
      part.condition = Condition(node, size: condition.size, limits: condition.limits)
      return options.resolve(part, as: viewer, log: &log)
    }
    let unruled = ObjectQuery(query.className)
    let timeless = condition.node.loosened { clause, isNegated in
      if resolve(clause, in: unruled).readsClock { return nil }
      return isNegated ? .not(clause) : clause
    }
    var loosened = resolved
    loosened.filter = resolve(timeless.condition, in: unruled).filter
    var screen = Screen(loosened, catalog: options.catalog, rolesMayChange: rolesMayChange)
    if resolve(.constant(true), in: query).readsClock { screen.rule = .constant(true) }
    screen.isExact = false
    return screen
  }
}

/// A subscription that is known to be valid, and is ready to be filed.
package struct PreparedSubscription {
  package let resolved: ResolvedQuery
  let screen: Screen
  let whole: WholeQuery?
  let executor: Executor
}

extension ResolvedQuery {
  private func hasPart(where isWanted: (ResolvedPart) -> Bool) -> Bool {
    var isFound = false
    for condition in [filter, visibility] {
      ResolvedPart.condition(condition).forEach { part, _ in isFound = isFound || isWanted(part) }
    }
    return isFound
  }

  /// Whether it reads inside some value, which may turn out to be a pointer or an included object.
  fileprivate var mayFollowPointers: Bool {
    hasPart { part in
      switch part {
      case .operand(.path(let path)): path.keys.count != 1 || path.element != nil
      case .operand(.member), .operand(.call(.element, _)): true
      default: false
      }
    }
  }

  /// Whether compiling it reads whole classes, which is worth doing only once.
  fileprivate var hasSubqueryOrRelation: Bool {
    hasPart { part in
      guard case .condition(let condition) = part else { return false }
      switch condition.valueTest {
      case .inSubquery, .related: return true
      default: return false
      }
    }
  }
}
