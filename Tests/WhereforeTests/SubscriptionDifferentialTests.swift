import Foundation
import Testing
import Wherefore
import WhereforeTestSupport

/// The index against a loop over the naive evaluator, with subscriptions added and removed between the objects.
@Suite struct SubscriptionDifferentialTests {
  private static let seeds =
    0..<(ProcessInfo.processInfo.environment["WHEREFORE_QUERIES"].flatMap { Int($0) } ?? 2400) / 200

  @Test(arguments: seeds) func generatedQueriesGiveTheIdsOfALoop(seed: Int) throws {
    var random = SeededRandom(seed: seed)
    let world = try World(hasSchema: seed % 3 != 0, random: &random)
    let policy = try world.policy(keys: World.keys)
    var generator = QueryGenerator(for: world, seed: seed)
    var trial = Trial(world: world, seed: seed)
    for _ in 0..<4 {
      for _ in 0..<50 {
        let query = ObjectQuery("Item").where(generator.condition(depth: random.below(4)))
        let restricted = random.chance(30) ? try? policy.map(query.restricted) : nil
        try trial.insert(restricted ?? query, as: generator.viewer(), id: random.below(120))
      }
      for _ in 0..<20 { trial.remove(id: random.below(120)) }
      try trial.compare()
    }
    #expect(trial.matchCount > 100)
  }

  @Test(arguments: seeds) func valuesAtTheEdgesOfTheIndexGiveTheIdsOfALoop(seed: Int) throws {
    var edges = Edges(random: SeededRandom(seed: seed))
    var trial = Trial(world: World(objects: ["Item": (0..<40).map { edges.object(id: "i\($0)") }]), seed: seed)
    for _ in 0..<2 {
      for _ in 0..<100 {
        let viewer: Viewer = edges.random.pick([.ignoringACLs, .anonymous, .user("u1"), .user("u2", roles: ["Staff"])])
        try trial.insert(ObjectQuery("Item").where(try edges.condition()), as: viewer, id: edges.random.below(150))
      }
      for _ in 0..<30 { trial.remove(id: edges.random.below(150)) }
      try trial.compare()
    }
    #expect(trial.matchCount > 300)
  }
}

/// A source that the index must take to be changing.
private struct OpaqueSource: ObjectSource {
  let classes: [String: [QueryObject]]

  func objects(in className: String) -> [QueryObject] { classes[className] ?? [] }
}

private struct Trial {
  private let world: World
  private let seed: Int
  /// On a dictionary, on a source that may change with a clock that may move, and on no source.
  private var indexes: [SubscriptionIndex<Int>]
  private var subscriptions: [(id: Int, query: ObjectQuery, expected: Set<String>)] = []
  private(set) var matchCount = 0

  init(world: World, seed: Int) {
    (self.world, self.seed) = (world, seed)
    var clocked = world.options
    clocked.now = nil
    let source = ObjectRows(OpaqueSource(classes: world.objects))
    indexes = [
      SubscriptionIndex(on: world.objects, options: world.options),
      SubscriptionIndex(SubscriptionContext(options: clocked, source: source, isConstant: false) { World.now }),
      SubscriptionIndex(options: world.options),
    ]
  }

  /// Passes over a query that is not valid, or that the naive evaluator cannot judge.
  mutating func insert(_ query: ObjectQuery, as viewer: Viewer, id: Int) throws {
    let naive = NaiveEvaluator(world, viewer: viewer, appliesRules: query.restriction != nil)
    guard (try? query.run(on: world.objects, as: viewer, options: world.options)) != nil,
      let expected = try? naive.ids(query)
    else { return }
    subscriptions.removeAll { $0.id == id }
    subscriptions.append((id, query, Set(expected)))
    try indexes[0].insert(query, id: id, as: viewer)
    try indexes[1].insert(query, id: id, as: viewer)
    do { try indexes[2].insert(query, id: id, as: viewer) } catch let error as QueryError {
      #expect(error.diagnostics.map(\.code) == ["source-needed"])
      indexes[2].remove(id: id)
    }
  }

  mutating func remove(id: Int) {
    subscriptions.removeAll { $0.id == id }
    for position in indexes.indices { indexes[position].remove(id: id) }
  }

  mutating func compare() throws {
    for object in world.objects["Item", default: []] + world.withIncludedObjects["Item", default: []] {
      let expected = subscriptions.filter { $0.expected.contains(object.objectId ?? "") }.map(\.id)
      matchCount += expected.count
      for (position, index) in indexes.enumerated() {
        // With no source, a subscription may fail where it meets a pointer. The rest must still be right.
        var failed: Set<Int> = []
        let found = try index.matches(object, className: "Item") { id, error in
          guard position == 2, error.diagnostics.map(\.code) == ["source-needed"] else { throw error }
          failed.insert(id)
        }
        let wanted = expected.filter { index.contains(id: $0) && !failed.contains($0) }
        let wrong = subscriptions.filter { Set(found).symmetricDifference(wanted).contains($0.id) }
        try #require(
          found == wanted, "seed \(seed), index \(position): \(wrong.map(\.query.condition)) on \(object.json)")
      }
    }
  }
}

/// Makes tests of the kinds that are indexed, and objects whose values lie on and around their bounds.
private struct Edges {
  var random: SeededRandom

  mutating func object(id: String) -> QueryObject {
    var object: QueryObject = ["objectId": .string(id), "createdAt": .string(date().description)]
    for (key, make) in [("n", Self.number), ("s", Self.text), ("p", Self.point)] where random.chance(85) {
      let count = random.below(4)
      object[key] = random.chance(70) ? make(&self) : .array((0..<count).map { _ in make(&self) })
    }
    object["o"] =
      random.chance(50) ? ["n": Self.number(&self)] : [["n": Self.number(&self)], ["n": Self.number(&self)], [:]]
    if random.chance(30) {
      object["ACL"] = [random.pick(["*", "u1", "role:Staff"]): ["read": .bool(random.chance(80))]]
    }
    return object
  }

  mutating func condition(depth: Int = 2) throws -> Condition {
    guard depth > 0, random.chance(50) else { return try test() }
    if random.chance(15) { return !(try condition(depth: depth - 1)) }
    let parts = try (0..<(random.chance(10) ? 18 : 2)).map { _ in try condition(depth: depth - 1) }
    return parts.count == 2 && random.chance(60) ? .all(parts) : .any(parts)
  }

  private mutating func test() throws -> Condition {
    let (n, options) = (random.pick(["n", "n", "o.n"]), random.pick(["", "", "[c]", "[cd]"]))
    let (low, high) = (random.pick([">", ">="]), random.pick(["<", "<="]))
    let numbers = [Self.number(&self), Self.number(&self)]
    let texts = [Self.text(&self), Self.text(&self)]
    let points = [Self.point(&self), Self.point(&self), Self.point(&self)]
    let dates: [QueryValue] = [.date(date()), .date(date())]
    let pattern = random.some(1...4) {
      $0.pick(["ab", "a", "É", "b+", "c?", ".*", "[ab]", "(ab)", "(b|c)", "^", "$", "\\w"])
    }
    let choices: [(String, [QueryValue])] = [
      ("\(n) \(low) %@", [numbers[0]]), ("\(n) \(high) %@", [numbers[0]]), ("\(n) IN {%@, %@}", numbers),
      ("\(n) \(low) %@ AND \(n) \(high) %@", numbers), ("\(n) == nil", []), ("NOT \(n) IN SELF", []),
      ("ANY \(n) == %@", [numbers[0]]), ("ANY \(n) BETWEEN {%@, %@}", numbers),
      ("ANY s BEGINSWITH\(options) %@", [texts[0]]),
      ("createdAt \(low) %@ AND createdAt \(high) %@", dates),
      ("createdAt \(low) now() AND \(n) \(high) %@", [numbers[0]]),
      ("s \(low)\(options) %@ AND s \(high)\(options) %@", texts), ("s IN\(options) {%@, %@}", texts),
      ("s \(random.pick(["BEGINSWITH", "ENDSWITH", "CONTAINS"]))\(options) %@", [texts[0]]),
      ("regex(s, %@, %@)", [.string(pattern.joined()), random.pick(["", "i", "m"])]),
      ("distance(p, %@) <= km(\(random.pick([0, 1, 60, 300, 5000, 30000])))", [points[0]]),
      ("within(p, box(%@, %@))", [points[0], points[1]]), ("within(p, polygon(%@, %@, %@))", points),
    ]
    let (format, arguments) = random.pick(choices)
    return (try? Condition(parsing: format, arguments: arguments)) ?? .never
  }

  private mutating func date() -> Timestamp {
    Timestamp(milliseconds: World.now.milliseconds + Int64(random.below(9) - 4) * random.pick([1, 3_600_000]))
  }

  private static func number(_ edges: inout Edges) -> QueryValue {
    guard edges.random.chance(80) else { return edges.random.number() }
    return .double(Double(edges.random.below(40) - 8) * edges.random.pick([1, 1, 0.25, 64]))
  }

  private static func text(_ edges: inout Edges) -> QueryValue {
    .string(edges.random.text(of: ["a", "b", "ab", "c", "A", "é", "É", "ß", "\n", "abcabcab"], count: 0...3))
  }

  private static func point(_ edges: inout Edges) -> QueryValue {
    let latitude = edges.random.pick([-90, -45, 0, 0.004, 0.5, 45, 45.5, 89.5, 90])
    let longitude = edges.random.pick([-180, -179.5, -90, -0.004, 0, 0.5, 45, 179.5, 180])
    return .point(Coordinate(latitude: latitude, longitude: longitude))
  }
}
