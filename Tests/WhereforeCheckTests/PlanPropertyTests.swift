import Testing
import Wherefore
import WhereforeDatabaseSupport
import WhereforeTestSupport

/// The pushed part, run by the target, and then the remainder must give the objects of the whole query.
@Suite struct PlanPropertyTests {
  enum Runner: Sendable {
    case memory
    case parse(ParseProfile)
    case database(Site)

    static let all =
      [.memory] + ParseProfile.allCases.map(Runner.parse)
      + Site.all.filter { $0.hasSchema && !$0.isStore }.map(Runner.database)

    var target: QueryTarget {
      switch self {
      case .memory: .memory
      case .parse(let profile): .parse(profile)
      case .database(.columns(let engine)): .sql(engine.dialect)
      case .database(.document(let engine, _)): .sql(engine.dialect, layout: .document())
      case .database(.store): .sql(.sqlite, layout: .document(), hasFunctions: true)
      }
    }
  }

  /// Each target refuses some of these, alone or together.
  private static let clauses = [
    "Player": [
      "score > 500", "score < 900", "score > 100", "level IN {1, 3, 5}", "level != 2", "level != 4", "active == YES",
      "nick == nil",
      "name BEGINSWITH[c] 'a'", "name MATCHES '.*(a|e)+n'", "name <[c] 'm'", "'red' IN tags", "ALL nums > 1",
      "tags.@count > 1",
      "level > rating", "score * 2 > 900", "team.wins > 10", "team.wins > level", "name != '\\u0000'", "TRUEPREDICATE",
      "FALSEPREDICATE", "mentor IN query('Player', level > 3, order('-score,objectId'), limit(20))",
    ],
    "Place": [
      "near(location, geo(37.7, -122.4), km(4000))", "near(location, geo(-17, 179.5), km(900))",
      "near(location, geo(50, 10))",
      "within(location, box(geo(-60, 100), geo(60, -100)))", "location.latitude > location.longitude",
      "objectId > 'l030'",
      "objectId MATCHES '.*(1|3|5)+'", "objectId != '\\u0000'",
    ],
  ]

  @Test(arguments: Runner.all) func generatedQueriesAgreeWithTheNaiveEvaluator(on runner: Runner) throws {
    let planned = Contender("plan") { world in
      guard let fetch = try runner.loaded(with: world) else { return nil }
      return { query, viewer in
        // A column cannot tell null from missing.
        if case .database(.columns) = runner, query.condition.formatString.contains("IN SELF") { return nil }
        let plan = try query.plan(for: runner.target, options: world.options)
        guard plan.assumptions.isEmpty, let answer = try fetch(plan.pushed, viewer) else { return nil }
        return try plan.finish(answer, on: world.objects, as: viewer).objects.compactMap(\.objectId)
      }
    }
    let report = try Differential.run([planned], queries: 200)
    #expect(report.failure == nil, "\(report.failure ?? "")")
    #expect(report.answered["plan", default: 0] > report.queries / 2)
  }

  @Test(arguments: Runner.all) func pagesByCursorGiveEveryObjectOnce(on runner: Runner) throws {
    var random = SeededRandom(seed: 15)
    for _ in 0..<4 {
      let world = try World(hasSchema: true, random: &random)
      let fetch = try #require(try runner.loaded(with: world))
      for _ in 0..<8 {
        let query = world.query(orderedBy: &random)
        let paged = try world.pages(of: query, size: 3) { page in
          let plan = try page.plan(for: runner.target, options: world.options)
          guard let answer = try fetch(plan.pushed, .ignoringACLs) else { return nil }
          return try plan.finish(answer, on: world.objects, as: .ignoringACLs).objects.compactMap(\.objectId)
        }
        let whole = try query.after(nil).run(on: world.objects, as: .ignoringACLs, options: world.options)
        #expect(paged == whole.objects.compactMap(\.objectId), "\(query.shape.order.map(\.spelling))")
      }
    }
  }

  /// The conformance data has more objects than Parse's default limit. Counts, includes and a near's order show here.
  @Test(arguments: Runner.all) func wholeResultsAgreeWithTheMatcher(on runner: Runner) throws {
    var world = try Corpus.world(hasSchema: true)
    world.objects = world.objects.filter { ["Player", "Team", "Place"].contains($0.key) }
    let fetch = try #require(try runner.loaded(with: world))
    var (random, splits) = (SeededRandom(seed: 5), 0)
    for _ in 0..<80 {
      let query = try Self.query(using: &random)
      let plan = try query.plan(for: runner.target, options: world.options)
      let answer = try #require(try fetch(plan.pushed, .ignoringACLs))
      let finished = try plan.finish(answer, on: world.objects, as: .ignoringACLs)
      let whole = try query.run(on: world.objects, as: .ignoringACLs, options: world.options)
      let story: Comment = "\(query.condition) = \(plan.pushed.condition) then \(plan.remainder?.condition ?? .always)"
      #expect(Self.comparable(finished.objects, for: query) == Self.comparable(whole.objects, for: query), story)
      #expect(finished.count == whole.count, story)
      if plan.pushed.condition != .always, plan.remainder?.condition ?? .always != .always { splits += 1 }
    }
    if case .memory = runner { #expect(splits == 0) } else { #expect(splits > 3) }
  }

  /// An object's id and keys, in the query's order where it has one.
  private static func comparable(_ objects: [QueryObject], for query: ObjectQuery) -> [String] {
    let rows = objects.map { "\($0.objectId ?? "") \($0.count) \($0["team"]?.type.phrase ?? "")" }
    var log = DiagnosticLog()
    guard case .distance(_, let center) = CompileOptions().resolve(query, log: &log).shape.order.first else {
      return query.shape.order.isEmpty ? rows.sorted() : rows
    }
    // Places that are equally near may come in any order.
    return rows.sorted()
      + objects.map {
        "\(Function.geo(.distance).apply(to: [$0["location"] ?? .null, .point(center)]).double?.rounded() ?? 0)"
      }
  }

  private static func query(using random: inout SeededRandom) throws -> ObjectQuery {
    let className = random.chance(30) ? "Place" : "Player"
    var query = ObjectQuery(className).where(try condition(from: clauses[className] ?? [], depth: 2, using: &random))
    if random.chance(50) {
      // Parse Server cannot sort by 'length'.
      query = query.order(by: .descending(random.pick(["score", "name", "length"])), .ascending("objectId"))
      if random.chance(50) { query = query.skip(random.below(4)).limit(random.below(10)) }
    }
    if random.chance(50) { query = query.withCount() }
    return className == "Player" && random.chance(30) ? query.select("team").include("team") : query
  }

  private static func condition(from clauses: [String], depth: Int, using random: inout SeededRandom) throws
    -> Condition
  {
    guard depth > 0, random.chance(75) else { return try Condition(parsing: random.pick(clauses)) }
    let parts = try (0..<2 + random.below(2)).map { _ in try condition(from: clauses, depth: depth - 1, using: &random)
    }
    return random.pick([!parts[0], .any(parts), !.any(parts), .all(parts), .all(parts)])
  }
}

extension PlanPropertyTests.Runner {
  /// What gives the target's answer to a pushed query, or nil for a world that the target cannot hold.
  /// A statement that stops has no answer.
  fileprivate func loaded(with world: World) throws -> ((ObjectQuery, Viewer) throws -> QueryResults?)? {
    switch self {
    case .memory:
      return { try $0.run(on: world.objects, as: $1, options: world.options) }
    case .parse(let profile):
      return { query, viewer in
        // The matcher stands in for the server, with its default limit.
        let request = try query.restRequest(profile: profile, as: viewer, options: world.options)
        let limit = request.parameters["limit"]?.integer ?? 100
        #expect(!query.diagnostics(for: target, options: world.options).contains { $0.kind == .hazard })
        return try query.limit(Int(limit)).run(on: world.objects, as: viewer, options: world.options)
      }
    case .database(let site):
      guard let catalog = world.catalog else { return nil }
      let loaded = try LoadedSite(site, data: world.objects, catalog: catalog, now: world.clock)
      return { query, viewer in
        let answer = try loaded.answer(query, as: viewer)
        guard answer != .stopped else { return nil }
        guard let ids = answer.ids else { throw QueryError(.invalidValue, "A pushed part was \(answer).") }
        let objects = ids.compactMap { id in world.objects[query.className]?.first { $0.objectId == id } }
        let unpaged = query.changing { $0.shape.page = ResultPage() }
        let count = query.asksForCount ? try loaded.answer(unpaged, as: viewer).ids?.count : nil
        return QueryResults(objects: objects, count: count)
      }
    }
  }
}
