import WhereforeCore

/// Writes a call as `Function.apply` computes it, by handing it to the writer of its family: `abs(x)` to arithmetic.
struct FunctionWriter: ContextWriter {
  let context: SQLContext
  private var arithmetic: ArithmeticWriter { ArithmeticWriter(context: context) }

  /// For a function of one value, `y` is `x` again.
  func apply(_ function: Function, _ x: SQLValue, _ y: SQLValue) -> SQLValue {
    switch function {
    case .math(let function): return arithmetic.apply(function, x, y)
    case .bits(let function): return arithmetic.apply(function, x, y)
    case .aggregate(let function): return AggregateWriter(context: context).apply(function, to: x)
    case .text(let function): return TextWriter(context: context).apply(function, to: x)
    case .geo(let function): return GeoWriter(context: context).apply(function, x, y)
    case .accessor(let accessor): return AccessorWriter(context: context).apply(accessor, to: x)
    case .element: return element(of: x, at: y)
    case .lastElement: return containers.lastElement(of: x)
    case .collection(let function): return CollectionWriter(context: context).apply(function, x, y)
    case .dateSince2001: return CastWriter(context: context).date(from: x)
    case .number: return CastWriter(context: context).number(from: x)
    }
  }

  /// A subscript that is known only when the query runs: `tags[level]`, `stats[name]`.
  private func element(of collection: SQLValue, at position: SQLValue) -> SQLValue {
    cases.map(collection.asJSON) { collection in
      let node = json.node(of: collection)
      let byIndex = element(of: node, atIndex: position)
      let byKey = member(of: collection, node, named: position)
      return .choice(types.isArray(collection), byIndex, otherwise: byKey)
    }
  }

  private func element(of node: JSONNode, atIndex position: SQLValue) -> SQLValue {
    guard let index = arithmetic.wholeNumber(position), var rows = containers.elements(of: .json(node)) else {
      return .missing
    }
    rows.filter = .atom("\(rows.position) = \(index)")
    return .fetched(rows)
  }

  private func member(of collection: SQLValue, _ node: JSONNode, named position: SQLValue) -> SQLValue {
    guard let key = values.text(of: position) else { return .missing }
    let isPointer = collection.type == .pointer ? types.isNil(collection).negated : stops.isReference(.json(node))
    let stop = stops.stop(if: isPointer && .isNotNull(key), because: "a subscript reads a key through a pointer")
    return .checking(stop, containers.member(named: key, of: node))
  }
}
