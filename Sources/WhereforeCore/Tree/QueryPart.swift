/// Something that a query names or does, for the checks that must see all of it.
///
/// `abs(a) > 1` has four parts: the query, the clause, the key `a` and the computation `abs(a)`.
package enum QueryPart {
  /// The query itself, or a sub-query such as `query('Team', wins > 9)`.
  case query(ObjectQuery)
  /// A clause that is not made of others: `score > 1000`.
  case clause(Node)
  /// A path from an object of a class: in a clause, an order or a `$select`, or the key of a relation.
  /// One from a SUBQUERY's variable is given whole, so `$b.title` over `books` is `books.title`.
  case key(KeyReference, className: String)
  /// An operand that is more than a key or a constant: `score * 2`.
  case computation(Operand)
}

extension ObjectQuery {
  /// Visits every part but the projection, with the place of its clause and the class whose objects that clause tests.
  package func forEachPart(_ visit: (QueryPart, _ className: String, Origin) -> Void) { walk(at: .unknown, visit) }

  fileprivate func walk(at origin: Origin, _ visit: (QueryPart, String, Origin) -> Void) {
    visit(.query(self), className, origin)
    PartWalk(className: className).walk(condition.node, visit)
    for ordering in shape.order { visit(.key(KeyReference(ordering.path), className: className), className, origin) }
  }
}

/// Finds the parts of one query's condition. In `SUBQUERY(books, $b, …)` it remembers that `$b` stands for `books`.
private struct PartWalk {
  let className: String
  /// The path that each variable ranges over. One that ranges over something computed is not here.
  var collections: [ExactString: KeyReference] = [:]

  func walk(_ node: Node, _ visit: (QueryPart, String, Origin) -> Void) {
    switch node {
    case .constant, .invalid, .all, .any, .not: for child in node.children { walk(child, visit) }
    case .comparison(let comparison):
      visit(.clause(node), className, comparison.origin)
      walk(comparison.left, at: comparison.origin, visit)
      walk(comparison.right, at: comparison.origin, visit)
    case .constraint(let key, let constraint, let origin):
      visit(.clause(node), className, origin)
      walk(.key(key), at: origin, visit)
      guard case .inQuery(let inner, let selected) = constraint else { return }
      inner.walk(at: origin, visit)
      if let selected { visit(.key(KeyReference(selected), className: inner.className), className, origin) }
    case .related(let owner, let key, let origin):
      visit(.clause(node), className, origin)
      visit(.key(KeyReference(FieldPath([key])), className: owner.className), className, origin)
    }
  }

  private func walk(_ operand: Operand, at origin: Origin, _ visit: (QueryPart, String, Origin) -> Void) {
    if let key = operand.key {
      if let whole = wholePath(of: key) { visit(.key(whole, className: className), className, origin) }
    } else {
      for child in operand.children { walk(child, at: origin, visit) }
    }
    if case .filter(let collection, let variable, let body) = operand {
      var inner = self
      inner.collections[variable] = collection.key.flatMap(wholePath)
      inner.walk(body, visit)
    }
    if case .choice(let condition, _, _) = operand { walk(condition, visit) }
    if !operand.children.isEmpty { visit(.computation(operand), className, origin) }
  }

  /// The key from the object: `books.title` for `$b.title`. Nil if its variable ranges over something computed.
  private func wholePath(of key: KeyReference) -> KeyReference? {
    guard let variable = key.variable else { return key }
    return collections[variable]?.appending(key.path, accessors: key.accessors)
  }
}

extension Projection {
  /// Every path that is named, other than `*`.
  package var paths: [FieldPath] {
    let named: [FieldPath] = (selected ?? []) + excluded + included
    return named.filter { $0 != Self.everyPointer }
  }
}
