import Wherefore

/// Makes queries, as trees, that suit a world more often than not.
package struct QueryGenerator {
  private let world: World
  var random: SeededRandom
  private var className = "Item"
  /// Each with the type of its elements.
  private var variables: [(name: ExactString, type: FieldType?)] = []

  package init(for world: World, seed: Int) { (self.world, random) = (world, SeededRandom(seed: seed)) }

  package mutating func viewer() -> Viewer {
    random.chance(65) ? .ignoringACLs : random.pick([.anonymous, .user("u1"), .user("u2", roles: ["Staff"])])
  }

  package mutating func condition(depth: Int = 3) -> Condition {
    let node = node(depth: depth)
    return Condition { node }
  }

  /// A query on `Item`. It is paged only if it is ordered, and then its order is total.
  package mutating func query(depth: Int = 3) -> ObjectQuery {
    var query = ObjectQuery(className).where(condition(depth: depth))
    guard random.chance(20) else { return query }
    for key in random.some(1...2, { $0.pick(World.keys + ["createdAt", "a.x", "a.b", "c.d"]) })
    where hasDefinedOrder(key) {
      let options: TextOptions = random.pick([[], [], .caseInsensitive, [.caseInsensitive, .diacriticInsensitive]])
      query = query.order(
        by: random.chance(50) ? .ascending(key, options: options) : .descending(key, options: options))
    }
    query = query.order(by: .ascending("objectId"))
    return random.chance(50) ? query.skip(random.below(3)).limit(random.below(6)) : query
  }

  private func hasDefinedOrder(_ key: String) -> Bool {
    let path = KeyReference(FieldPath(key.split(separator: ".").map { ExactString(String($0)) }))
    let evaluator = NaiveEvaluator(world)
    return world.objects[className, default: []].flatMap {
      evaluator.locate(path, at: .init(className: className, object: .object($0))).found
    }
    .flatMap { $0.value?.array ?? [$0.value ?? .null] }.allSatisfy {
      ![.object, .array, .point, .polygon].contains($0.type)
    }
  }

  private mutating func node(depth: Int) -> Node {
    guard depth > 0, random.chance(45) else { return clause(depth: depth) }
    if random.chance(30) { return .not(node(depth: depth - 1)) }
    let parts = (0..<2 + random.below(2)).map { _ in node(depth: depth - 1) }
    return random.chance(45) ? .all(of: parts) : .any(of: parts)
  }

  private mutating func clause(depth: Int) -> Node {
    switch random.below(100) {
    case 0: return .constant(random.chance(50))
    case 1..<22: return constraint(depth: depth)
    case 22..<45: return .comparison(computed(depth: depth))
    case 45, 46: return .comparison(ofSelf())
    default:
      let key = random.chance(8) ? withAccessor(key()) : key()
      var comparison = comparison(.key(key), like: sample(at: key))
      if random.chance(15) { comparison = comparison.quantified(by: random.pick([.any, .any, .all, .none])) }
      if comparison.quantifier == nil, comparison.relation != .between, comparison.relation != .matches,
        random.chance(10)
      {
        comparison = comparison.comparing(comparison.right, with: comparison.left)
      }
      return .comparison(comparison)
    }
  }

  private mutating func key() -> KeyReference {
    if !variables.isEmpty, random.chance(75) {
      let variable = random.pick(variables)
      return KeyReference(FieldPath(steps(after: variable.type).map { ExactString($0) }), in: variable.name)
    }
    if random.chance(6) { return KeyReference(FieldPath([random.pick(["objectId", "createdAt", "absent"])])) }
    let first = random.pick(World.keys)
    return KeyReference(
      FieldPath(([first] + steps(after: world.type(of: first, in: className))).map { ExactString($0) }))
  }

  /// The rest of a path, which goes on from object to object as long as chance has it.
  private mutating func steps(after type: FieldType?) -> [String] {
    switch type {
    case .pointer(let target), .relation(let target), .pointers(let target):
      guard random.chance(55) else { return [] }
      if type?.valueType == .array, random.chance(8) { return ["1"] + steps(after: .pointer(to: target)) }
      let key = random.pick(World.keys + World.keys + ["objectId", "className"])
      return [key] + (World.keys.contains(key) ? steps(after: world.type(of: key, in: target)) : [])
    case .geoPoint: return random.chance(15) ? ["latitude"] : []
    case .object: return random.some(0...2) { $0.pick(SeededRandom.nestedKeys) }
    case .array, nil:
      return random.chance(40)
        ? random.some(1...2) { $0.pick(SeededRandom.nestedKeys + ["1", "objectId", "a", "b"]) } : []
    default: return random.chance(3) ? ["x"] : []
    }
  }

  private mutating func withAccessor(_ key: KeyReference) -> KeyReference {
    let accessor: Accessor = random.pick([
      .itself, .count, .count, .firstObject, .lowercaseString, .boolValue, .doubleValue, .intValue,
    ])
    return key.appending(FieldPath([ExactString(accessor.rawValue)]), accessors: [0])
  }

  private mutating func ofSelf() -> Comparison {
    let row = Operand.key(.itself)
    return switch random.below(3) {
    case 0: Comparison(row, .isIn, .value(random.some(1...3) { $0.pointer() }.queryValue))
    case 1: Comparison(row, random.pick([.equal, .isIn]), .key(key()))
    default: Comparison(.key(key()), .equal, row, quantifier: .any)
    }
  }

  /// A value that some object has at a key, or now and then any value.
  private mutating func sample(at key: KeyReference) -> QueryValue {
    let objects = world.objects[className, default: []]
    guard key.variable == nil, !objects.isEmpty, random.chance(85) else { return random.anyValue(depth: 1) }
    if key.path.keys == ["createdAt"] { return .date(random.date()) }
    guard key.accessors.isEmpty else { return random.pick([0, 1, 2, true, "a", .null]) }
    let field = NaiveEvaluator(world).locate(
      key, at: .init(className: className, object: .object(random.pick(objects))))
    let value = random.pick(field.candidates + (field.candidates.isEmpty ? [nil] : [])) ?? .null
    return random.chance(10)
      ? value.pointer.map { .string($0.objectId) } ?? value.bool.map { $0 ? 1 : 0 } ?? value : value
  }

  private mutating func comparison(_ left: Operand, like value: QueryValue) -> Comparison {
    let options: TextOptions =
      value.type == .string && random.chance(35)
      ? random.pick([.caseInsensitive, .diacriticInsensitive, [.caseInsensitive, .diacriticInsensitive]]) : []
    func made(_ relation: Comparison.Operator, _ value: QueryValue) -> Comparison {
      Comparison(left, relation, .value(value), options: options)
    }
    if let text = value.string, random.chance(50) {
      let part = String(
        String.UnicodeScalarView(text.unicodeScalars.dropFirst(random.below(2)).dropLast(random.below(2))))
      switch random.below(6) {
      case 0:
        return made(
          .like, .string(random.some(1...3) { $0.pick(["*", "?", part, TextPattern.escaped(part), "a"]) }.joined()))
      case 1: return made(.matches, .string(random.pick(Self.patterns)))
      default: return made(random.pick([.contains, .contains, .beginsWith, .endsWith]), .string(part))
      }
    }
    if value.type == .date, random.chance(15) {
      return Comparison(left, .ordered(random.pick(Inequality.allCases)), .now(offset: random.pick([0, -86400])))
    }
    switch random.below(10) {
    case 0, 1:
      return made(
        .isIn,
        .array(
          [value] + random.some(0...2) { $0.chance(70) ? $0.value(of: value.type, depth: 1) : $0.anyValue(depth: 1) }))
    case 2: return made(.between, [value, random.value(of: value.type, depth: 1)])
    case 3: return made(.contains, value)
    case 4, 5, 6: return made(.ordered(random.pick(Inequality.allCases)), value)
    default: return made(random.chance(65) ? .equal : .notEqual, value)
    }
  }

  private static let patterns = [
    "a", "^a", "b$", "a.*", ".*b", "a|b ", "[ab]+", "^.$", "(a|A)b?", "[^a]*", "é.?", "a{2}", #"\Qa\E"#, #".*\n"#, "^$",
    ".*ss.*", "ß+", "fi.?", ".?が",
  ]

  private mutating func computed(depth: Int) -> Comparison {
    let left = operand(depth: depth)
    guard random.chance(35) else {
      var comparison = comparison(
        left, like: random.chance(75) ? random.pick([0, 1, 2, 3]) : random.anyValue(depth: 1))
      if case .call(.collection, _) = left { comparison = comparison.quantified(by: .any) }
      if random.chance(10) { comparison = comparison.quantified(by: .any) }
      return comparison
    }
    let relation: Comparison.Operator = random.pick([
      .equal, .equal, .notEqual, .ordered(.less), .ordered(.greaterOrEqual), .contains, .isIn, .beginsWith, .like,
    ])
    return Comparison(
      left, relation, random.chance(70) ? .key(key()) : operand(depth: 0),
      quantifier: random.chance(12) ? random.pick([.any, .all]) : nil,
      options: random.chance(15) ? .caseInsensitive : [])
  }

  private mutating func operand(depth: Int) -> Operand {
    let reference = key()
    let key = Operand.key(reference)
    switch random.below(15) {
    case 0, 1: return key
    case 12:
      let otherwise: Operand = random.chance(50) ? .key(self.key()) : .value(random.anyValue(depth: 0))
      return depth > 0 ? .choice(node(depth: 0), key, otherwise: otherwise) : .call(.number, [key])
    case 13:
      let seconds = Operand.call(.math(.add), [.call(.number, [key]), .value(random.pick([0, 86400, -0.5]))])
      return random.chance(50) ? .call(.number, [key]) : .call(.number, [.call(.dateSince2001, [seconds])])
    case 14:
      let function = random.pick(CollectionFunction.allCases.filter { $0 != .symmetricDifference })
      let other: Operand = random.chance(60) ? .key(self.key()) : .value([sample(at: reference), 1])
      let collection = Operand.call(.collection(function), function.declaration.arity == 2 ? [key, other] : [key])
      return random.chance(30) ? collection : .call(random.pick([.aggregate(.count), .lastElement]), [collection])
    case 2, 3: return .call(.aggregate(.count), [key])
    case 4:
      return .call(
        random.pick([
          .aggregate(.sum), .aggregate(.average), .aggregate(.minimum), .aggregate(.maximum), .aggregate(.median),
          .lastElement,
        ]), [key])
    case 5:
      return .call(random.pick([.text(.length), .accessor(.length), .text(.lowercase), .text(.uppercase)]), [key])
    case 6: return .call(.element, [key, .value(random.below(3).queryValue)])
    case 7:
      return .call(
        random.pick([
          .math(.negate), .math(.absolute), .math(.floor), .math(.ceiling), .math(.truncate), .math(.squareRoot),
          .bits(.complement),
        ]), [key])
    case 8, 9:
      let function: Function = random.pick([
        .math(.add), .math(.subtract), .math(.multiply), .math(.divide), .math(.modulus), .bits(.bitwiseAnd),
        .bits(.bitwiseOr), .bits(.bitwiseXor), .bits(.shiftLeft), .bits(.shiftRight),
      ])
      return .call(
        function,
        [
          depth > 0 && random.chance(20) ? operand(depth: depth - 1) : key,
          random.chance(50) ? .key(self.key()) : .value(random.number()),
        ])
    default:
      guard depth > 0 else { return .call(.aggregate(.count), [key]) }
      let variable = ExactString("v\(variables.count)")
      let start = variables.last { $0.name == reference.variable }.map(\.type) ?? .pointer(to: className)
      variables.append(
        (variable, NaiveEvaluator(world).type(at: reference.path.keys.map(\.text), from: start)?.naiveElement))
      defer { variables.removeLast() }
      return .call(.aggregate(.count), [.filter(key, variable: variable, node(depth: depth - 1))])
    }
  }

  private mutating func constraint(depth: Int) -> Node {
    var key = key()
    func geoKey(_ type: FieldType) -> KeyReference {
      World.keys.first { world.type(of: $0, in: className) == type }.map { KeyReference(FieldPath([ExactString($0)])) }
        ?? key
    }
    let constraint: Constraint
    switch random.below(depth > 0 ? 12 : 8) {
    case 0, 1: constraint = key.path.isEmpty ? .containedBy([]) : .exists
    case 2, 3:
      constraint = .regex(
        RegexPattern(
          random.pick(Self.patterns), options: random.pick([[], [], .caseInsensitive, .multiline, .dotMatchesNewline])))
    case 4:
      constraint = .containedBy(NaiveValues.elements(sample(at: key)) + random.some(0...3) { $0.anyValue(depth: 0) })
    case 5, 6: (key, constraint) = (geoKey(.geoPoint), geoConstraint())
    case 7: (key, constraint) = (geoKey(.polygon), .encloses(random.point()))
    default: return subquery(on: key, depth: depth - 1)
    }
    return .constraint(key, constraint, .unknown)
  }

  private mutating func geoConstraint() -> Constraint {
    let radius = GeoDistance.kilometers(random.pick([1, 301, 2003, 9001, 19001]))
    return switch random.below(4) {
    case 0: .near(random.point(), within: random.chance(70) ? radius : nil)
    case 1: .within(.circle(center: random.point(), radius: radius))
    case 2:
      .within(
        .box(
          southwest: Coordinate(latitude: random.pick([-40, 0, 1]), longitude: random.point().longitude),
          northeast: Coordinate(latitude: random.pick([1, 60, 90]), longitude: random.point().longitude)))
    default: .within(.polygon(random.ring()))
    }
  }

  private mutating func subquery(on key: KeyReference, depth: Int) -> Node {
    let relations = World.keys.filter { world.type(of: $0, in: "Item") == .relation(to: className) }
    if let relation = relations.first, random.chance(50) {
      return .related(owner: random.pointer(to: "Item"), key: ExactString(relation), .unknown)
    }
    let outer = (className, variables)
    defer { (className, variables) = outer }
    (className, variables) = (random.chance(80) ? "Owner" : "Item", [])
    let selected = random.chance(50) ? self.key().path : nil
    return .constraint(key, .inQuery(query(depth: depth), key: selected), .unknown)
  }
}

extension Comparison {
  fileprivate func quantified(by quantifier: Quantifier) -> Comparison {
    Comparison(left, relation, right, quantifier: quantifier, options: options, origin: origin)
  }
}
