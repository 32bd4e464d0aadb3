// The one place that knows what each case of the query tree holds. Every walk and rewrite is built on these.
extension Node {
  /// The conditions that this one combines. A sub-query is a tree of its own, and is not among them.
  package var children: [Node] {
    switch self {
    case .all(let nodes), .any(let nodes): nodes
    case .not(let inner): [inner]
    case .constant, .comparison, .constraint, .related, .invalid: []
    }
  }

  /// The same node over other conditions or operands.
  package func mapChildren(nodes: (Node) -> Node, operands: (Operand) -> Operand) -> Node {
    switch self {
    case .all(let parts): return .all(of: parts.map(nodes))
    case .any(let parts): return .any(of: parts.map(nodes))
    case .not(let inner): return .not(nodes(inner))
    case .comparison(let comparison):
      return .comparison(comparison.comparing(operands(comparison.left), with: operands(comparison.right)))
    case .constant, .constraint, .related, .invalid: return self
    }
  }
}

extension Operand {
  /// The operands that this one is computed from. The condition of a SUBQUERY or a TERNARY is not among them.
  package var children: [Operand] {
    switch self {
    case .member(let base, _), .filter(let base, _, _): [base]
    case .list(let items), .call(_, let items): items
    case .choice(_, let first, let second): [first, second]
    case .value, .key, .now: []
    }
  }

  /// The same operand over other conditions or operands.
  package func mapChildren(nodes: (Node) -> Node, operands: (Operand) -> Operand) -> Operand {
    switch self {
    case .member(let base, let path): .member(operands(base), path)
    case .list(let items): .list(items.map(operands))
    case .call(let function, let arguments): .call(function, arguments.map(operands))
    case .filter(let collection, let variable, let body): .filter(operands(collection), variable: variable, nodes(body))
    case .choice(let condition, let first, let second):
      .choice(nodes(condition), operands(first), otherwise: operands(second))
    case .value, .key, .now: self
    }
  }
}
