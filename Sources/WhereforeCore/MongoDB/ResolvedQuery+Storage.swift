extension ResolvedQuery {
  /// The types that this query tests for, and that Parse Server stores as plain values: a point is two numbers.
  package var typesThatStorageHides: Set<ValueType> {
    var types: Set<ValueType> = []
    for case .distance in shape.order { types.insert(.point) }
    ResolvedPart.condition(filter).forEach { part, _ in
      switch part {
      case .operand(.constant(let value)): types.insert(value.type)
      case .operand(.path(let path)):
        if path.keys.count > 1, path.keys.last == "latitude" || path.keys.last == "longitude" { types.insert(.point) }
      case .operand: break
      case .condition(let condition):
        switch condition.valueTest {
        case .within: types.insert(.point)
        case .encloses: types.insert(.polygon)
        case .inSubquery(let subquery): types.formUnion(subquery.query.typesThatStorageHides)
        case let test: types.formUnion(test?.constantTypes ?? [])
        }
      }
    }
    return types.intersection([.point, .polygon, .file])
  }
}
