/// Turns the query tree into the resolved form, in one pass.
///
/// It looks each key up in the schema or the model, checks that the viewer may read it, computes what is constant,
/// and rewrites every operator as one of a few tests. `wins BETWEEN {1, 3 * 3}` becomes `wins >= 1 AND wins <= 9`.
///
///     let resolved = Resolver.resolve(query, in: Environment(catalog: catalog), log: &log)
package struct Resolver {
  /// The class and the variables that a key is looked up in: `Team`, inside `query('Team', wins > 9)`.
  struct Scope {
    let className: String
    /// The type of the query's own rows, if they are models. Those of a sub-query are not.
    var row = KnownType.unknown
    /// The element of each level, outermost first.
    var variables: [Variable] = []
    /// 1 in the query itself, and one more in each sub-query.
    var depth = 0

    var model: (any ModelType)? { row.model }
  }

  /// An element that a SUBQUERY or a quantifier ranges over: `$i` in `SUBQUERY(items, $i, $i.qty > 1)`.
  struct Variable {
    /// Nil for the element of a quantifier, as in `ANY scores > 4`.
    let name: ExactString?
    let type: KnownType
    /// Whether it comes from a path whose every class is declared.
    let isDeclared: Bool
  }

  /// How many times its own size a tree may become. BETWEEN and accessors copy their operands, and the copies can nest.
  private static let growthFactor = 4

  /// The nodes that any query may add, however small it is.
  private static let spareNodes = 1000

  let environment: Environment
  let limits: QueryLimits
  var access: Access?
  let placeholders: Placeholders
  var log: DiagnosticLog
  var scope = Scope(className: "")
  /// The order by distance that the current query's first `near(…)` gives.
  var nearest: Box<ResolvedQuery.Ordering>?
  /// How many more nodes may be made. It is negative once the query has grown too large.
  private var budget: Int
  /// What `now()` gave the first time, so that every use agrees.
  private var instant: Timestamp?

  /// Resolves a query. The result is to be used only if no error was logged.
  package static func resolve(_ query: ObjectQuery, in environment: consuming Environment, log: inout DiagnosticLog)
    -> ResolvedQuery
  {
    var budget = spareNodes + allowance(for: query.condition)
    for rule in environment.rules { budget += allowance(for: rule.condition) }
    var resolver = Resolver(
      environment: environment, limits: query.condition.limits, placeholders: query.condition.placeholders, log: log,
      budget: budget)
    if Access.isNeeded(for: resolver.environment.viewer, isRestricted: query.isRestricted) {
      resolver.resolveAccess(isRestricted: query.isRestricted)
      resolver.report(resolver.access?.refusal(ofUnlisted: query.className))
    }
    var resolved = resolver.resolve(query, at: .unknown)
    resolved.readsClock = resolver.instant != nil && resolver.environment.now == nil
    if resolver.budget < 0 {
      resolver.log.report(
        .tooManyNodes, "The nested BETWEENs or accessors would make the query more than \(growthFactor) times as large."
      )
    }
    log = resolver.log
    return resolved
  }

  private static func allowance(for condition: Condition) -> Int {
    growthFactor * (condition.size.nodes + condition.size.listItems)
  }

  /// Works out what the viewer may read. The row rules are resolved first, under ACLs alone.
  private mutating func resolveAccess(isRestricted: Bool) {
    access = Access(aclsOf: environment.viewer)
    var rules: [ExactString: ResolvedCondition] = [:]
    for (className, condition) in environment.rules {
      let rule = resolveRule(condition, in: className.text)
      rules[className] = .all(of: [rules[className] ?? .constant(true), rule])
    }
    access = Access(
      environment.viewer, catalog: environment.catalog, rules: rules, isRestricted: isRestricted, forRules: access)
  }

  /// Resolves a row rule. Its warnings are dropped, and its errors are reported without their text.
  private mutating func resolveRule(_ condition: Condition, in className: String) -> ResolvedCondition {
    let outerLog = log
    log = DiagnosticLog()
    if let fault = condition.fault { log.add(fault.diagnostics) }
    let rule = inClass(className) { $0.resolve(condition.node) }
    let errors = log.diagnostics.filter { $0.severity == .error }
    log = outerLog
    for error in errors { log.report(error.cause, error.message, at: .hidden, severity: .error) }
    return rule.hidingOrigins
  }

  mutating func report(_ refusal: QueryError?) {
    if let refusal { log.add(refusal.diagnostics) }
  }

  /// The one instant of this compilation.
  mutating func now() -> Timestamp {
    let now = instant ?? environment.now ?? .now
    instant = now
    return now
  }

  /// Takes one node from the budget, and tells whether there was room for it.
  mutating func spend() -> Bool {
    budget -= 1
    return budget >= 0
  }

  /// Resolves a query or a sub-query. Without `isOrdered`, its order is dropped.
  mutating func resolve(_ query: ObjectQuery, isOrdered: Bool = true, at origin: Origin) -> ResolvedQuery {
    report(query.fault)
    let outerNearest = nearest.take()
    defer { nearest = outerNearest }
    let operation = query.operation
    if let access {
      report(access.refusal(of: query.className, for: operation, at: origin))
      if query.asksForCount { report(access.refusal(of: query.className, for: .count, at: origin)) }
    }
    return inClass(query.className) { resolver in
      if resolver.scope.depth == 1 { resolver.scope.row = resolver.environment.row }
      let filter = resolver.resolve(query.condition.node, canOrder: isOrdered && query.shape.order.isEmpty)
      var resolved = ResolvedQuery(
        className: query.className, filter: filter, access: resolver.access, operation: operation)
      // The default shape needs no resolving, unless a "near" gives it an order.
      if !query.shape.isDefault || resolver.nearest != nil {
        resolved.shape = query.shape.ordered(by: isOrdered ? resolver.order(of: query) : [])
        resolved.shape.page.cursor = resolver.cursor(of: resolved)
      }
      return resolved
    }
  }

  /// Runs `body` with keys looked up in another class, and with no variables in scope.
  mutating func inClass<Result>(_ className: String, _ body: (inout Resolver) -> Result) -> Result {
    var other = Scope(className: className, depth: scope.depth + 1)
    swap(&scope, &other)
    defer { swap(&scope, &other) }
    return body(&self)
  }

  /// Resolves `body` with one more element in scope, and hands it that element's level.
  mutating func binding<Result>(_ variable: Variable, _ body: (inout Resolver, Int) -> Result) -> Result {
    scope.variables.append(variable)
    defer { scope.variables.removeLast() }
    return body(&self, scope.variables.count - 1)
  }

  /// `canOrder` tells whether a `near(…)` here may sort the results, which it may not under a NOT or an OR.
  mutating func resolve(_ node: Node, canOrder: Bool = false) -> ResolvedCondition {
    guard spend() else { return .constant(false) }
    switch node {
    case .constant(let truth): return .constant(truth)
    case .all(let nodes): return .all(of: nodes.map { resolve($0, canOrder: canOrder) })
    case .any(let nodes): return .any(of: nodes.map { resolve($0) })
    case .not(let node): return resolve(node).negated
    case .comparison(let comparison): return resolve(comparison)
    case .constraint(let key, let constraint, let origin):
      return resolve(constraint, on: key, canOrder: canOrder, at: origin)
    case .related(let owner, let key, let origin):
      report(access?.refusal(of: key, in: owner.className, at: origin))
      return .field(.objectId, .related(owner: owner, key: key), origin)
    case .invalid: return .constant(false)
    }
  }
}

extension ObjectQuery {
  /// The class permission that Parse Server asks of this query: `get` for `objectId == 'p1'` alone.
  fileprivate var operation: Access.Operation {
    if asksForCount, limitCount == 0 { return .count }
    guard case .comparison(let comparison) = condition.node else { return .find }
    let isPlainEquality = comparison.relation == .equal && comparison.quantifier == nil && comparison.options.isEmpty
    guard isPlainEquality, comparison.right.value?.type == .string else { return .find }
    return comparison.left == .key(KeyReference(.objectId)) ? .get : .find
  }
}
