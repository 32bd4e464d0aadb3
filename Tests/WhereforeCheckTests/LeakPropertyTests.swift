import Foundation
import Testing
import WhereforeDatabaseSupport
import WhereforeStore
import WhereforeTestSupport

/// Changing or removing what a viewer may not read never changes that viewer's results, counts or diagnostics.
@Suite struct LeakPropertyTests {
  /// The policy lists every key but this one.
  private static let unlistedKey = "f"
  private static let queriesPerWorld = 20
  private static let worlds = (ProcessInfo.processInfo.environment["WHEREFORE_QUERIES"].flatMap(Int.init) ?? 0) / 200

  @Test func whatAViewerMayNotReadChangesNothing() throws {
    var answered = 0
    let seeds = 1...max(27, Self.worlds)
    for seed in seeds { answered += try compareWorlds(seed: seed) }
    #expect(answered > seeds.count * Self.queriesPerWorld / 3)
  }

  /// Gives the number of queries that ran without an error.
  private func compareWorlds(seed: Int) throws -> Int {
    var random = SeededRandom(seed: seed)
    let world = try World(hasSchema: seed % 3 != 0, random: &random)
    let viewer = random.pick([.anonymous, .user("u1"), .user("u1"), Viewer.user("u2", roles: ["Staff"])])
    let policy = random.chance(50) ? try world.policy(keys: World.keys.filter { $0 != Self.unlistedKey }) : nil
    let other = Self.changingWhatIsHidden(in: world, from: viewer, isRestricted: policy != nil, random: &random)
    let observers = try [world, other].map { try Observer($0, viewer: viewer) }
    var generator = QueryGenerator(for: world, seed: seed)
    var answered = 0
    for _ in 0..<Self.queriesPerWorld {
      var query = generator.query(depth: 2).order(by: .ascending("objectId")).withCount()
      if random.chance(50) { query = query.include(random.pick(World.keys)) }
      if let policy {
        guard let restricted = try? query.restricted(by: policy) else { continue }
        query = restricted
      }
      let sights = observers.map { $0.sights(of: query) }
      for (first, second) in zip(sights[0], sights[1]) { #expect(first == second, "seed \(seed): \(query.condition)") }
      if sights[0][0].hasPrefix("count") { answered += 1 }
    }
    return answered
  }

  private static func changingWhatIsHidden(
    in world: World, from viewer: Viewer, isRestricted: Bool, random: inout SeededRandom
  ) -> World {
    let evaluator = NaiveEvaluator(world, viewer: viewer, appliesRules: isRestricted)
    var changed = world
    for className in World.classNames {
      let readable = Set(evaluator.visible(className).compactMap(\.objectId))
      let hiddenKeys = (isRestricted ? [unlistedKey] : []) + (world.protectedClasses.contains(className) ? ["e"] : [])
      let fields = Dictionary(
        uniqueKeysWithValues: World.keys.compactMap { key in world.type(of: key, in: className).map { (key, $0) } })
      changed.objects[className] = world.objects[className]?.compactMap { object in
        let isReadable = readable.contains(object.objectId ?? "")
        if !isReadable, random.chance(50) { return nil }
        let fresh = World.object("", fields: fields, random: &random)
        var object = object
        for key in isReadable ? hiddenKeys : World.keys + ["createdAt"] { object[key] = fresh[key] }
        return object
      }
      for key in World.keys {
        changed.objects["_Join:\(key):\(className)"]?.removeAll {
          hiddenKeys.contains(key) || !readable.contains($0["owningId"]?.string ?? "")
        }
      }
    }
    return changed
  }
}

/// All that a viewer learns from a query, in each place where it can run on one world.
private struct Observer {
  private final class Hearer: @unchecked Sendable {
    var heard: [QueryDiagnostic] = []
  }

  private let world: World
  private let viewer: Viewer
  private let included: [String: [QueryObject]]
  private let site: LoadedSite
  private let hearer = Hearer()

  init(_ world: World, viewer: Viewer) throws {
    self.world = world
    self.viewer = viewer
    included = world.withIncludedObjects
    site = try LoadedSite(
      .store(hasSchema: world.catalog != nil), data: included, catalog: world.catalog ?? SchemaCatalog([:]),
      now: world.clock
    ) { [hearer] in hearer.heard.append($0) }
  }

  func sights(of query: ObjectQuery) -> [String] {
    let ways: [() throws -> QueryResults?] = [
      { try query.run(on: world.objects, as: viewer, options: site.options) },
      { try query.run(on: included, as: viewer, options: site.options) },
      { try site.store?.run(query, as: viewer) }, { try scan(query) },
    ]
    return ways.map { way in
      hearer.heard = []
      do {
        let results = try way()
        return "count \(results?.count ?? -1) \(results?.objects.queryValue.json ?? "") \(hearer.heard)"
      } catch {
        return "\(error)"
      }
    }
  }

  /// As `filter` does, with its warnings about the first rows.
  private func scan(_ query: ObjectQuery) throws -> QueryResults {
    let texts = included.mapValues { $0.map { $0.json + "\n" }.joined() }
    var settings = ScanSettings()
    let executor = site.options.executor(on: TextRows(texts: texts, settings: settings))
    let resolved = try site.options.resolve(query, as: viewer)
    settings.sample = try DataSample(resolved, executor: executor)
    var objects: [QueryObject] = []
    var counted = resolved
    counted.shape.asksForCount = true
    let count = try executor.run(
      counted, in: TextRows(texts: texts, settings: settings)
    ) { objects += try $0.objects(limits: QueryLimits()).compactMap(\.object) }
    hearer.heard += settings.sample?.diagnostics ?? []
    return QueryResults(objects: objects, count: count)
  }
}
