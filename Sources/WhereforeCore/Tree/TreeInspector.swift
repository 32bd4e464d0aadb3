/// Measures a new tree and checks its constants: it refuses `score > NaN`, or a thousand nested NOTs.
/// It goes no deeper than the limit, whatever it is given.
struct TreeInspector {
  private let limits: QueryLimits
  private var size = TreeSize()
  /// The place of the clause that is being visited.
  private var origin = Origin.unknown

  static func size(of node: Node, limits: QueryLimits) throws(QueryError) -> TreeSize {
    var inspector = TreeInspector(limits: limits)
    try inspector.visit(node, depth: 0)
    try inspector.size.check(against: limits)
    return inspector.size
  }

  /// The depth one level further down. Throws if that is past the limit.
  private mutating func descend(from depth: Int) throws(QueryError) -> Int {
    guard depth < limits.nesting else { throw limits.tooDeep(at: origin) }
    size.depth = max(size.depth, depth + 1)
    return depth + 1
  }

  // Each `visit` deals in place with what is commonest, and leaves the rest to a `visitParts`.
  @inline(__always) private mutating func visit(_ node: Node, depth: Int) throws(QueryError) {
    size.nodes += 1
    guard case .comparison(let comparison) = node else { return try visitParts(of: node, depth: depth) }
    origin = comparison.origin
    try visit(comparison.left, depth: depth)
    try visit(comparison.right, depth: depth)
  }

  @inline(never) private mutating func visitParts(of node: Node, depth: Int) throws(QueryError) {
    switch node {
    case .constant, .related, .comparison: break
    case .invalid(let error): throw error
    case .all(let nodes), .any(let nodes): for node in nodes { try visit(node, depth: descend(from: depth)) }
    case .not(let node): try visit(node, depth: descend(from: depth))
    case .constraint(let key, let constraint, let origin):
      self.origin = origin
      try check(key.path)
      try visit(constraint, depth: depth)
    }
  }

  @inline(__always) private mutating func visit(_ operand: Operand, depth: Int) throws(QueryError) {
    switch operand {
    case .key(let key): try check(key.path)
    case .value(let value): try visit(value, depth: depth)
    case .now, .member, .list, .call, .filter, .choice: try visitParts(of: operand, depth: depth)
    }
  }

  @inline(never) private mutating func visitParts(of operand: Operand, depth: Int) throws(QueryError) {
    switch operand {
    case .key, .value, .now: break
    case .member(let base, let path):
      try check(path)
      try visit(base, depth: descend(from: depth))
    case .list(let items):
      size.listItems += items.count
      for item in items { try visit(item, depth: descend(from: depth)) }
    case .call(_, let arguments):
      size.nodes += 1
      for argument in arguments { try visit(argument, depth: descend(from: depth)) }
    case .filter(let collection, _, let condition):
      try visit(collection, depth: descend(from: depth))
      try visit(condition, depth: descend(from: depth))
    case .choice(let condition, _, _):
      try visit(condition, depth: descend(from: depth))
      for child in operand.children { try visit(child, depth: descend(from: depth)) }
    }
  }

  @inline(never) private mutating func visit(_ constraint: Constraint, depth: Int) throws(QueryError) {
    switch constraint {
    case .exists, .regex: break
    case .containedBy(let values): try visit(.array(values), depth: depth)
    case .search(let terms): try visit(QueryValue.object(terms), depth: depth)
    case .encloses(let point), .near(let point, nil): try visit(.point(point), depth: depth)
    case .near(let center, let radius?), .within(.circle(let center, let radius)):
      try visit(.point(center), depth: depth)
      guard radius.isValid else { throw QueryError(.invalidValue, "A distance must be 0 or more.", at: origin) }
    case .within(.box(let southwest, let northeast)): try require(southwest.isValid && northeast.isValid, else: .point)
    case .within(.polygon(let ring)):
      size.listItems += ring.count
      try require(ring.count >= 3 && ring.allSatisfy(\.isValid), else: .polygon)
    case .inQuery(let query, let key):
      if let fault = query.fault { throw fault }
      guard !query.className.isEmpty else { throw QueryError(.classNeeded, "A sub-query needs a class.", at: origin) }
      if let key { try check(key) }
      // The sub-query is one level, and its condition another.
      let conditionDepth = try descend(from: try descend(from: depth))
      size.include(query.condition.size, atDepth: conditionDepth)
    }
  }

  @inline(__always) private mutating func visit(_ value: QueryValue, depth: Int) throws(QueryError) {
    if let fault = value.fault { throw QueryError(.invalidValue, fault.message, at: origin) }
    if case .polygon(let ring) = value { size.listItems += ring.count }
    if value.isContainer { try visitParts(value.children, depth: depth) }
  }

  @inline(never) private mutating func visitParts(_ children: [QueryValue], depth: Int) throws(QueryError) {
    size.listItems += children.count
    for child in children { try visit(child, depth: descend(from: depth)) }
  }

  private func check(_ path: FieldPath) throws(QueryError) {
    if path.keys.count > limits.nesting { throw limits.tooDeep(at: origin) }
  }

  private func require(_ isValid: Bool, else fault: ValueFault) throws(QueryError) {
    if !isValid { throw QueryError(.invalidValue, fault.message, at: origin) }
  }
}
