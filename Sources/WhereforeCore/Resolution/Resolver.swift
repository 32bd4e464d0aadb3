/// What a query is resolved against.
package struct Environment: Sendable {
  package var catalog: SchemaCatalog?
  package var now: Timestamp?
  package var viewer: Viewer
  /// Checks patterns, where there is an engine to ask.
  package var regexCompiler: RegexCompiler?

  package init(
    catalog: SchemaCatalog? = nil, now: Timestamp? = nil, viewer: Viewer = .ignoringACLs,
    regexCompiler: RegexCompiler? = nil
  ) {
    (self.catalog, self.now, self.viewer, self.regexCompiler) = (catalog, now, viewer, regexCompiler)
  }
}

/// Turns the query tree into the resolved form, in one pass.
package struct Resolver {
  /// The class and the variables that a key is looked up in.
  struct Scope {
    let className: String
    let fields: [ExactString: FieldType]?
    /// The name of each level's element, outermost first. A quantifier's has none.
    var variables: [ExactString?] = []
    /// How many sub-queries and pointers lead here.
    var depth = 0
  }

  /// How many times its own size a tree may become. Only BETWEEN copies anything, but its copies can nest.
  private static let growthFactor = 4

  let environment: Environment
  let limits: QueryLimits
  let isConfidential: Bool
  let placeholders: Placeholders
  var log: DiagnosticLog
  var scope = Scope(className: "", fields: nil)
  /// The order that the first "near" of the query in hand gives.
  var nearest: ResolvedQuery.Ordering?
  private var budget: Int
  private var instant: Timestamp?

  /// Resolves a query. The result is to be used only if no error was logged.
  package static func resolve(_ query: ObjectQuery, in environment: Environment, log: inout DiagnosticLog)
    -> ResolvedQuery
  {
    let extent = query.condition.extent
    var resolver = Resolver(
      environment: environment, limits: query.condition.limits, isConfidential: query.projection.isConfidential,
      placeholders: query.condition.placeholders,
      log: log, budget: growthFactor * (extent.nodes + extent.listItems) + 1000)
    let resolved = resolver.resolve(query)
    if resolver.budget < 0 {
      resolver.log.report(
        .tooManyNodes, "The nested BETWEENs would make the query more than \(growthFactor) times as large.")
    }
    log = resolver.log
    return resolved
  }

  /// The one instant of this compilation.
  mutating func now() -> Timestamp {
    let now = instant ?? environment.now ?? .now
    instant = now
    return now
  }

  /// Whether there is room for one more node.
  mutating func spend() -> Bool {
    budget -= 1
    return budget >= 0
  }

  mutating func resolve(_ query: ObjectQuery, isOrdered: Bool = true) -> ResolvedQuery {
    if let fault = query.fault { log.add(fault.diagnostics) }
    let outerNearest = nearest
    nearest = nil
    defer { nearest = outerNearest }
    return inClass(query.className) { resolver in
      let filter = resolver.resolve(query.condition.node, canOrder: isOrdered && query.order.isEmpty)
      var resolved = resolver.query(filter)
      if isOrdered { resolved.order = resolver.nearest.map { [$0] } ?? query.order.compactMap { resolver.resolve($0) } }
      (resolved.skip, resolved.limit) = (query.skipCount, query.limitCount)
      return resolved
    }
  }

  /// A query on the class in scope.
  func query(_ filter: Logic) -> ResolvedQuery {
    var query = ResolvedQuery(className: scope.className, filter: filter, readers: environment.viewer.readers)
    query.isConfidential = isConfidential
    return query
  }

  mutating func inClass<Result>(_ className: String, _ body: (inout Resolver) -> Result) -> Result {
    let outer = scope
    defer { scope = outer }
    scope = Scope(className: className, fields: environment.catalog?.fields(of: className), depth: outer.depth + 1)
    return body(&self)
  }

  /// Resolves `body` with one more element in scope, and hands it that element's level.
  mutating func binding<Result>(_ variable: ExactString?, _ body: (inout Resolver, Int) -> Result) -> Result {
    scope.variables.append(variable)
    defer { scope.variables.removeLast() }
    return body(&self, scope.variables.count - 1)
  }

  mutating func resolve(_ node: Node, canOrder: Bool = false) -> Logic {
    guard spend() else { return .constant(false) }
    switch node {
    case .constant(let truth): return .constant(truth)
    case .all(let nodes): return .all(of: resolve(nodes, canOrder: canOrder))
    case .any(let nodes): return .any(of: resolve(nodes, canOrder: false))
    case .not(let node): return resolve(node).negated
    case .comparison(let comparison): return resolve(comparison)
    case .constraint(let key, let constraint, let origin):
      return resolve(constraint, on: key, canOrder: canOrder, at: origin)
    case .related(let owner, let key, let origin): return .field(.objectId, .related(owner: owner, key: key), origin)
    case .invalid: return .constant(false)
    }
  }

  private mutating func resolve(_ nodes: [Node], canOrder: Bool) -> [Logic] {
    var resolved: [Logic] = []
    resolved.reserveCapacity(nodes.count)
    for node in nodes { resolved.append(resolve(node, canOrder: canOrder)) }
    return resolved
  }

  private mutating func resolve(_ ordering: ObjectQuery.Ordering) -> ResolvedQuery.Ordering? {
    let path = resolve(KeyReference(ordering.path), at: .unknown)
    guard join(at: path) == nil, !path.isRelation else {
      log.report(
        .unsupportedOrder, "Results cannot be ordered by \(ordering.path.quoted), which is held by other objects.")
      return nil
    }
    return .key(path, isDescending: ordering.isDescending)
  }
}
