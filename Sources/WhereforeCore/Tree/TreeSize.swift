/// How large a tree is, in the terms that ``QueryLimits`` bounds.
/// `a == 1 AND b IN {1, 2}` has 3 nodes and 2 list items.
package struct TreeSize: Sendable {
  package var depth = 0
  package var nodes = 0
  package var listItems = 0

  package init(nodes: Int = 0, listItems: Int = 0) {
    self.nodes = nodes
    self.listItems = listItems
  }

  /// Measures a new tree, and throws if it is past the limits or has a constant that is not valid.
  package init(of node: Node, limits: QueryLimits) throws(QueryError) {
    self = try TreeInspector.size(of: node, limits: limits)
  }

  /// Measures a constant, and throws if it is not a valid one.
  package init(of value: QueryValue, limits: QueryLimits, at origin: Origin) throws(QueryError) {
    self = try TreeInspector.size(of: .compare(FieldPath(), .equal, value, at: origin), limits: limits)
  }

  /// Adds the size of a tree that hangs `base` levels down in this one.
  mutating func include(_ other: TreeSize, atDepth base: Int) {
    depth = max(depth, base + other.depth)
    nodes += other.nodes
    listItems += other.listItems
  }

  package func check(against limits: QueryLimits) throws(QueryError) {
    if depth > limits.nesting { throw limits.tooDeep(at: .unknown) }
    if nodes > limits.nodes {
      throw QueryError(.tooManyNodes, "The query has more than the limit of \(limits.nodes) clauses and computations.")
    }
    if listItems > limits.listItems {
      throw QueryError(.tooManyItems, "The query's lists hold more than the limit of \(limits.listItems) items.")
    }
  }
}
