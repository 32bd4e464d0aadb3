import Foundation
import Wherefore

/// One way of answering queries, to be compared with the naive evaluator.
package struct Contender {
  /// The ids of a query's results. Throwing an `unsupported` or `limit` diagnostic, or giving nil, is a refusal.
  package typealias Answer = (ObjectQuery, Viewer) throws -> [String]?

  package let name: String
  /// Loads a world, or gives nil for one that the back end cannot hold.
  package let load: (World) throws -> Answer?

  package init(_ name: String, load: @escaping (World) throws -> Answer?) { (self.name, self.load) = (name, load) }
}

/// Runs generated queries on generated worlds, and shrinks the first on which a back end and the naive evaluator differ.
///
/// `WHEREFORE_QUERIES` and `WHEREFORE_SEED` in the environment lengthen a run and move it.
package enum Differential {
  package struct Report {
    package var queries = 0
    /// How many of them each back end answered.
    package var answered: [String: Int] = [:]
    package var failure: String?
  }

  private static let queriesPerWorld = 100

  package typealias WorldMaker = (_ seed: Int, inout SeededRandom) throws -> World

  package static func run(
    _ contenders: [Contender], queries: Int, worlds: WorldMaker = { try World(hasSchema: $0 % 3 != 0, random: &$1) }
  ) throws -> Report {
    let environment = ProcessInfo.processInfo.environment
    let (total, firstSeed) = (
      environment["WHEREFORE_QUERIES"].flatMap { Int($0) } ?? queries,
      environment["WHEREFORE_SEED"].flatMap { Int($0) } ?? 1
    )
    var report = Report()
    let grammar = try GrammarGenerator()
    for seed in firstSeed... {
      guard report.failure == nil, report.queries < total else { break }
      try compare(contenders, on: worlds, seed: seed, grammar: grammar, report: &report)
    }
    if total != queries {
      print(
        "Of \(report.queries) queries, answered: \(report.answered.sorted { $0.key < $1.key }.map { "\($0) \($1)" }.joined(separator: ", "))"
      )
    }
    return report
  }

  private static func compare(
    _ contenders: [Contender], on worlds: WorldMaker, seed: Int, grammar: GrammarGenerator, report: inout Report
  ) throws {
    var random = SeededRandom(seed: seed)
    let world = try worlds(seed, &random)
    let policy = try world.policy(keys: World.keys)
    var generator = QueryGenerator(for: world, seed: random.below(.max))
    let loaded = try contenders.compactMap { contender in try contender.load(world).map { (contender, $0) } }
    for _ in 0..<queriesPerWorld {
      let text = random.chance(25) ? try grammar.predicate(random: &random) : nil
      let parsed = text.flatMap { try? Condition(parsing: $0, arguments: [1, "a"], variables: ["v": "a"]) }
      var trial = Trial(
        world: world,
        query: parsed.map(ObjectQuery("Item").where).flatMap { $0.readsOnlyKnownTables ? $0 : nil }
          ?? generator.query(), viewer: generator.viewer())
      if let policy, random.chance(25), let restricted = try? trial.query.restricted(by: policy) {
        trial.query = restricted
      }
      guard let expected = trial.expected else { continue }
      report.queries += 1
      for (contender, answer) in loaded {
        switch trial.verdict(of: answer, expected: expected) {
        case .right: report.answered[contender.name, default: 0] += 1
        case .refused: break
        case .wrong:
          report.failure = trial.shrunk(for: contender).description(for: contender, seed: seed)
          return
        }
      }
    }
  }
}

private struct Trial {
  enum Verdict: Equatable {
    case right, refused
    case wrong(String)
  }

  var world: World
  var query: ObjectQuery
  let viewer: Viewer

  /// Nil for a query that is not valid, or that the naive evaluator cannot judge.
  var expected: [String]? {
    guard (try? world.options.resolve(query, as: viewer)) != nil else { return nil }
    return try? NaiveEvaluator(world, viewer: viewer, appliesRules: query.restriction != nil).ids(query)
  }

  func verdict(of answer: Contender.Answer, expected: [String]) -> Verdict {
    do {
      guard let ids = try answer(query, viewer) else { return .refused }
      return (query.shape.order.isEmpty ? ids.sorted() == expected.sorted() : ids == expected)
        ? .right : .wrong("\(ids)")
    } catch let error as QueryError where error.isRefusal {
      return .refused
    } catch {
      return .wrong("\(error)")
    }
  }

  private func fault(of contender: Contender) -> String? {
    guard let expected, let answer = try? contender.load(world),
      case .wrong(let got) = verdict(of: answer, expected: expected)
    else { return nil }
    return got
  }

  func shrunk(for contender: Contender) -> Trial {
    var smallest = self
    while let smaller = smallest.reductions.first(where: { $0.fault(of: contender) != nil }) { smallest = smaller }
    return smallest
  }

  private var reductions: [Trial] {
    var trials = query.condition.node.reductions.map { node in with { $0.query.condition = Condition { node } } }
    if !query.shape.order.isEmpty {
      let unpaged = query.unordered().changing { $0.shape.page = ResultPage() }
      trials.append(with { $0.query = unpaged })
    }
    let places = world.objects.sorted { $0.key < $1.key }.flatMap { name, objects in
      objects.indices.map { (name, $0, objects[$0]) }
    }
    trials += places.map { name, index, _ in with { $0.world.objects[name]?.remove(at: index) } }
    for (name, index, object) in places where object.objectId != nil {
      trials += object.filter {
        $0.key != "objectId" && $0.key != "createdAt" && $0.value.object?["__type"] != "Relation"
      }.map { key, _ in
        with { $0.world.objects[name]?[index][key] = nil }
      }
    }
    return trials
  }

  private func with(_ change: (inout Trial) -> Void) -> Trial {
    var trial = self
    change(&trial)
    return trial
  }

  func description(for contender: Contender, seed: Int) -> String {
    var readyCase: QueryObject = [
      "class": .string(query.className), "format": .string(query.condition.formatString),
      "expect": ["ids": (expected ?? []).queryValue],
    ]
    if query.shapesResults { readyCase["query"] = (try? query.cacheKey()).queryValue }
    if !viewer.ignoresACLs {
      (readyCase["user"], readyCase["roles"]) = (viewer.userId.queryValue, viewer.roles.queryValue)
    }
    readyCase["data"] = world.objects.filter { !$0.value.isEmpty }.queryValue
    let types = World.classNames.flatMap { name in
      World.keys.compactMap { key in world.type(of: key, in: name).map { "\(name).\(key): \($0)" } }
    }
    return
      "With WHEREFORE_SEED=\(seed), \(contender.name) gives \(fault(of: contender) ?? "the right answer when run again") for\n\(readyCase)\n"
      + (types.isEmpty ? "with no schema" : "with the schema " + types.joined(separator: ", "))
  }
}

extension QueryError {
  /// Whether a target cannot run a query that is valid.
  package var isRefusal: Bool {
    diagnostics.allSatisfy { $0.severity != .error || $0.kind == .unsupported || $0.kind == .limit }
  }
}

extension Node {
  /// The trees that are one step simpler.
  fileprivate var reductions: [Node] {
    func varying(_ nodes: [Node], _ join: ([Node]) -> Node) -> [Node] {
      nodes
        + nodes.indices.flatMap { index in
          ([[]] + nodes[index].reductions.map { [$0] }).map { join(nodes[..<index] + $0 + nodes[(index + 1)...]) }
        }
    }
    switch self {
    case .all(let nodes): return varying(nodes, Node.all(of:))
    case .any(let nodes): return varying(nodes, Node.any(of:))
    case .not(let inner): return [inner] + inner.reductions.map(Node.not)
    case .constraint(let key, .inQuery(let query, let selected), let origin) where query.condition != .always:
      return ([.constant(true)] + query.condition.node.reductions).map { node in
        .constraint(key, .inQuery(query.changing { $0.condition = Condition { node } }, key: selected), origin)
      }
    case .comparison(let comparison):
      guard case .call(.aggregate(.count), let arguments) = comparison.left,
        case .filter(let collection, let variable, let body) = arguments[0]
      else { return [] }
      return body.reductions.map { body in
        let count = Operand.call(.aggregate(.count), [.filter(collection, variable: variable, body)])
        return .comparison(comparison.comparing(count, with: comparison.right))
      }
    default: return []
    }
  }
}

extension ObjectQuery {
  /// Text from the grammar can name any class or relation, for which a database with no schema would have no table.
  fileprivate var readsOnlyKnownTables: Bool {
    var isKnown = true
    forEachPart { part, className, _ in
      if case .clause(.related) = part { isKnown = false }
      isKnown = isKnown && World.classNames.contains(className)
    }
    return isKnown
  }
}
