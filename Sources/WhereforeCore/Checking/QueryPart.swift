/// Something that a query names or does, for the checks that must see all of it.
package enum QueryPart {
  /// The query itself, or a sub-query.
  case query(ObjectQuery)
  /// A clause that is not made of others.
  case clause(Node)
  /// A path from an object of a class: in a clause, an order or a `$select`, or the key of a relation.
  case key(FieldPath, className: String)
  /// An operand that is more than a key or a constant.
  case computation(Operand)
}

extension ObjectQuery {
  /// Visits every part but the projection, with the place of its clause and the class whose objects that clause tests.
  package func forEachPart(_ visit: (QueryPart, _ className: String, Origin) -> Void) { walk(at: .unknown, visit) }

  private func walk(at origin: Origin, _ visit: (QueryPart, String, Origin) -> Void) {
    visit(.query(self), className, origin)
    walk(condition.node, visit)
    for ordering in order { visit(.key(ordering.path, className: className), className, origin) }
  }

  private func walk(_ node: Node, _ visit: (QueryPart, String, Origin) -> Void) {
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
      if let selected { visit(.key(selected, className: inner.className), className, origin) }
    case .related(let owner, let key, let origin):
      visit(.clause(node), className, origin)
      visit(.key(FieldPath([key]), className: owner.className), className, origin)
    }
  }

  private func walk(_ operand: Operand, at origin: Origin, _ visit: (QueryPart, String, Origin) -> Void) {
    switch operand {
    case .value, .now: return
    case .key(let key):
      if key.variable == nil { visit(.key(key.path, className: className), className, origin) }
      return
    case .member, .list, .call, .filter:
      for child in operand.children { walk(child, at: origin, visit) }
      if case .filter(_, _, let body) = operand { walk(body, visit) }
    }
    visit(.computation(operand), className, origin)
  }
}

extension SchemaCatalog {
  /// A key of a path that names a field of a class.
  package struct Step {
    package let className: String
    package let key: ExactString
    /// Nil if the class, or its field, is not in the catalog.
    package let type: FieldType?
  }

  /// The fields that a path names: its first key, and one more for each pointer or relation that it goes past.
  package func steps(along path: FieldPath, from className: String) -> [Step] {
    var (steps, className) = ([Step](), className)
    for key in path.keys {
      if !steps.isEmpty, key == "objectId" || key == "className" || key.arrayIndex != nil { break }
      let type = fields(of: className)?[key]
      steps.append(Step(className: className, key: key, type: type))
      guard let target = type?.targetClass else { break }
      className = target
    }
    return steps
  }
}

extension Projection {
  /// Every path that is named, other than `*`.
  package var paths: [FieldPath] { ((selected ?? []) + excluded + included).filter { $0 != Self.everyPointer } }
}
