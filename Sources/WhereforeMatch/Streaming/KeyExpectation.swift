import WhereforeCore

/// What a query expects to find in the data: a number under `score`, for `score > 1000`.
struct KeyExpectation: Equatable {
  let path: FieldPath
  /// The types that can pass, or none if any can.
  var types: [ValueType] = []
  var origin = Origin.unknown

  private static let most = 100

  /// What the tests and the order of a query expect of its own rows.
  /// With `isTyped` the source is a store, which compares a string with a pointer's id in any test, and has no say on
  /// the keys of a loop's elements.
  static func all(in query: ResolvedQuery, isTyped: Bool = false) -> [KeyExpectation] {
    var all: [KeyExpectation] = []
    // The path that the loop at each level ranges over, so that `$item.sku` is sought as `items.sku`.
    var collections: [Int: ResolvedPath] = [:]
    func whole(_ path: ResolvedPath) -> ResolvedPath? {
      guard let level = path.element else { return path }
      return isTyped ? nil : collections[level]?.appending(path.path)
    }
    func expect(_ given: ResolvedPath, types: [ValueType], at origin: Origin) {
      let types = given.element == nil ? types : []
      guard let path = whole(given), !given.keys.isEmpty, !path.isRelation,
        !path.keys.dropFirst().contains(where: { Accessor(rawValue: $0.text) != nil }), all.count < most,
        !all.contains(where: { $0.path == path.path && ($0.types == types || types.isEmpty) })
      else { return }
      all.append(KeyExpectation(path: path.path, types: types, origin: origin))
    }
    ResolvedPart.condition(query.filter).forEach { part, origin in
      switch part {
      case .condition(.some(let collection, let level, _, _)), .operand(.filter(let collection, let level, _)),
        .operand(.map(let collection, let level, _)):
        collections[level] = collection.path.flatMap(whole)
      case .condition(.field(let path, let test, _)):
        let passing = types(passing: test)
        let spellsIds = test.spellsIds || isTyped && passing.contains(.string)
        var types = passing
        if path.isUntypedKey, !test.spelledBooleans.isEmpty { types.append(.boolean) }
        if path.isUntypedKey, spellsIds, !passing.isEmpty { types.append(.pointer) }
        expect(path, types: types, at: origin)
      case .operand(.path(let path)): expect(path, types: [], at: origin)
      default: break
      }
    }
    for case .key(let path, _, _) in query.shape.order { expect(path, types: [], at: .unknown) }
    return all
  }

  /// The keys that a projection names. A policy's are not the user's slips.
  static func all(in projection: Projection) -> [KeyExpectation] {
    projection.isConfidential ? [] : projection.paths.prefix(most).map { KeyExpectation(path: $0) }
  }

  /// What the sub-queries of a query expect, at any depth, each with its class.
  static func inSubqueries(of query: ResolvedQuery) -> [(className: String, expectation: KeyExpectation)] {
    var found: [(className: String, expectation: KeyExpectation)] = []
    query.filter.forEachTest { condition in
      guard case .inSubquery(let subquery) = condition.valueTest else { return }
      var expected = all(in: subquery.query)
      if let selected = subquery.value?.path?.path {
        expected.append(KeyExpectation(path: selected, origin: condition.origin ?? .unknown))
      }
      found += expected.map { (subquery.query.className, $0) }
    }
    return Array(found.prefix(most))
  }

  private static func types(passing test: ValueTest) -> [ValueType] {
    switch test {
    case .oneOf(let values, _): values.lazy.map(\.type).filter { $0 != .null }.uniqued()
    case .ordered(_, let bound, _), .contains(let bound, _, _):
      bound.type == .null || bound.type == .pointer ? [] : [bound.type]
    case .text, .regex: [.string]
    case .within: [.point]
    case .encloses: [.polygon]
    case .exists, .hasElementOutside, .inSubquery, .related, .search, .grantsRead: []
    }
  }
}
