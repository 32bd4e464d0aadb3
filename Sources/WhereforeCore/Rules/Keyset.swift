/// How a row stands to a cursor on one key of an order, as conditions of any kind.
package struct KeysetStep<Test: Junction> {
  /// A row is later if it passes any of these.
  let isLater: [Test]
  /// A row is not earlier if it passes all of these.
  let isNotEarlier: [Test]

  /// `compare` tests a key that is not nil against the cursor's value. Nil sorts before every other value, and `isNil`
  /// is left out for a key that always has one.
  package init(isDescending: Bool, cursorIsNil: Bool, isNil: Test?, isNotNil: Test, compare: (Inequality) -> Test) {
    let orNil = isNil.map { [$0] } ?? []
    switch (isDescending, cursorIsNil) {
    case (false, true):
      isLater = [isNotNil]
      isNotEarlier = []
    case (true, true):
      isLater = []
      isNotEarlier = [.any(of: orNil)]
    case (false, false):
      isLater = [compare(.greater)]
      isNotEarlier = [compare(.greaterOrEqual)]
    case (true, false):
      isLater = [compare(.less)] + orNil
      isNotEarlier = [.any(of: [compare(.lessOrEqual)] + orNil)]
    }
  }
}

extension Junction {
  /// The test that a row comes after a cursor: `a >= 5 AND (a > 5 OR id > 'x')`, whose first part an index can serve.
  /// With `orTies`, a row that ties on all of these keys passes too.
  package static func following(_ steps: [KeysetStep<Self>], orTies: Bool = false) -> Self {
    guard let last = steps.last else { return .constant(orTies) }
    return steps.dropLast().reversed().reduce(orTies ? .all(of: last.isNotEarlier) : .any(of: last.isLater)) {
      rest, step in .all(of: step.isNotEarlier + [.any(of: step.isLater + [rest])])
    }
  }
}

extension ObjectQuery {
  /// The query with its cursor said as a condition. Each key of the order must hold one plain value.
  package var startingByCondition: ObjectQuery {
    guard let start = shape.page.start else { return self }
    let steps = zip(shape.order, start).map { key, value in
      func test(_ relation: Comparison.Operator, _ value: QueryValue) -> Node {
        .comparison(Comparison(.key(KeyReference(key.path)), relation, .value(value)))
      }
      let isNil = key.path == .objectId ? nil : test(.equal, .null)
      return KeysetStep(
        isDescending: key.isDescending, cursorIsNil: value == .null, isNil: isNil, isNotNil: test(.notEqual, .null)
      ) {
        test(.ordered($0), value)
      }
    }
    return self.where(Condition { .following(steps) }).changing { $0.shape.page.cursor = nil }
  }
}

extension ResolvedQuery {
  /// The query with its cursor said as a condition, as far as the first keys of the order each hold one type of value.
  /// If those are not all the keys, the cursor stays, and the condition only narrows the objects down.
  package func startingByCondition(on holdsOneType: (Ordering) -> Bool) -> ResolvedQuery {
    guard let start = shape.page.start else { return self }
    var steps: [KeysetStep<ResolvedCondition>] = []
    for (ordering, value) in zip(shape.order, start) {
      guard case .key(let path, let isDescending, .asStored) = ordering, holdsOneType(ordering),
        value == .null || value.type.isOrdered
      else { break }
      let isNil = path.path == .objectId ? .constant(false) : ResolvedCondition.field(path, .equal(to: .null), .unknown)
      steps.append(
        KeysetStep(isDescending: isDescending, cursorIsNil: value == .null, isNil: isNil, isNotNil: isNil.negated) {
          .field(path, .ordered($0, value, []), .unknown)
        })
    }
    let isExact = steps.count == shape.order.count
    var query = self
    query.filter = .all(of: [filter, .following(steps, orTies: !isExact)])
    if isExact { query.shape.page.cursor = nil }
    return query
  }

  /// Throws for a cursor that only the database which made it can go on from.
  package func requirePortableCursor() throws(QueryError) {
    guard shape.page.start?.contains(where: { $0.storedDate != nil }) == true else { return }
    throw QueryError(.invalidCursor, "This cursor has a date as a database stores it, so only SQL can go on from it.")
  }
}
