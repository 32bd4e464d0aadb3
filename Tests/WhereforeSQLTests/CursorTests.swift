import Foundation
import Testing
import WhereforeDatabaseSupport
import WhereforeStore
import WhereforeTestSupport

/// Paging by cursor on objects of every type. `RelationalDifferentialTests` has mapped tables.
@Suite struct CursorTests {
  private static let scores: [QueryObject] = [("a", 2), ("b", 1), ("c", 2), ("d", 3)].map {
    ["objectId": .string($0), "score": $1, "name": "x"]
  }
  private let best = ObjectQuery("Player").order(by: .descending("score"))

  private func ids(_ query: ObjectQuery) throws -> [String] {
    try query.run(on: ["Player": Self.scores], as: .ignoringACLs).objects.compactMap(\.objectId)
  }

  /// Nil stands for memory.
  @Test(arguments: [nil] + Site.all) func pagesGiveEveryObjectOnce(site: Site?) throws {
    var (random, finished) = (SeededRandom(seed: 15), 0)
    for seed in 0..<6 {
      var world = try World(hasSchema: site?.hasSchema ?? seed.isMultiple(of: 2), random: &random)
      world.protectedClasses = []
      let classes = world.catalog ?? SchemaCatalog(["Item": [:], "Owner": [:]])
      let loaded = try site.map { try LoadedSite($0, data: world.objects, catalog: classes) }
      func inMemory(_ query: ObjectQuery) throws -> [String] {
        try query.run(on: world.objects, as: .ignoringACLs, options: world.options).objects.compactMap(\.objectId)
      }
      for _ in 0..<10 {
        let query = world.query(orderedBy: &random)
        let order = query.shape.order.map(\.spelling)
        let paged = try world.pages(of: query, size: 1 + random.below(4)) {
          try loaded == nil ? inMemory($0) : loaded?.answer($0).ids
        }
        guard let paged else { continue }
        finished += 1
        #expect(try paged == inMemory(query.after(nil)), "\(order) on \(world.objects["Item"].queryValue)")
        #expect(paged.count == 12 && Set(paged).count == 12, "\(order)")
      }
    }
    #expect(finished >= 54)
  }

  @Test func tiesAreBrokenByIdInTheDirectionOfTheLastKey() throws {
    #expect(try ids(best.after(nil)) == ["d", "c", "a", "b"])
    let cursor = try best.after(nil).cursor(after: Self.scores[2])
    #expect(try ids(best.after(cursor)) == ["a", "b"])
    #expect(try best.after(cursor).withCount().run(on: ["Player": Self.scores], as: .ignoringACLs).count == 4)
  }

  @Test func aCursorAndItsQueryCanBeEncoded() throws {
    let query = ObjectQuery("Player").order(by: .ascending("name", options: .caseInsensitive))
    let cursor = try query.after(nil).cursor(after: Self.scores[1])
    #expect(try QueryCursor(cursor.description) == cursor)
    #expect(try JSONDecoder().decode(QueryCursor.self, from: JSONEncoder().encode(cursor)) == cursor)
    let decoded = try JSONDecoder().decode(ObjectQuery.self, from: JSONEncoder().encode(query.after(cursor)))
    #expect(decoded == query.after(cursor))
    #expect(try ids(decoded) == ["c", "d"])
    #expect(try query.after(cursor).cacheKey() != query.after(nil).cacheKey())
  }

  @Test func anotherQueryRefusesACursor() throws {
    let cursor = try best.after(nil).cursor(after: Self.scores[0])
    let others = [
      ObjectQuery("Team").order(by: .descending("score")).after(cursor), best.where(Field("score") > 1).after(cursor),
      ObjectQuery("Player").order(by: .ascending("score")).after(cursor),
      best.after(cursor).order(by: .ascending("name")),
    ]
    for other in others { #expect(try errorCodes { _ = try ids(other) } == ["invalid-cursor"]) }
    #expect(try ids(best.limit(1).select("score").after(cursor)) == ["b"])
  }

  @Test func aCursorThatWouldLoseRowsIsNotMade() throws {
    for (query, object) in [
      (best, Self.scores[0]), (best.select("name").after(nil), Self.scores[0]),
      (best.after(nil), ["score": 1] as QueryObject),
    ] {
      #expect(try errorCodes { _ = try query.cursor(after: object) } == ["invalid-cursor"])
    }
    let byTown = ObjectQuery("Player").order(by: .ascending("team.town")).after(nil)
    let player: QueryObject = ["objectId": "a", "team": .pointer(ObjectPointer(className: "Team", objectId: "t"))]
    #expect(throws: QueryError.self) { try byTown.cursor(after: player) }
  }

  @Test func textThatWasChangedIsAnErrorOrOnlyMovesThePage() throws {
    let text = try best.after(nil).cursor(after: Self.scores[0]).description
    for broken in ["", "zz", "5b5d", String(text.dropLast()), String(text.dropLast(2))] {
      #expect(try errorCodes { _ = try QueryCursor(broken) } == ["invalid-cursor"], "\(broken)")
    }
    let fingerprint = try QueryCursor(text).fingerprint
    let short = QueryCursor(fingerprint: fingerprint, values: [1])
    #expect(try errorCodes { _ = try ids(best.after(short)) } == ["invalid-cursor"])
    let hostile = QueryCursor(fingerprint: fingerprint, values: ["'; DROP TABLE x; --", "a"])
    #expect(
      try !best.after(hostile).sql(.sqlite, layout: .document(), as: .ignoringACLs, options: CompileOptions().silent)
        .text.contains("DROP"))
  }

  @Test func parseServerIsGivenTheCursorAsACondition() throws {
    let options = CompileOptions(catalog: SchemaCatalog(["Player": ["score": .number]]))
    let lowest = ObjectQuery("Player").order(by: .ascending("score"))
    let next = lowest.after(try lowest.after(nil).cursor(after: Self.scores[0]))
    let request = try next.restRequest(options: options)
    #expect(request.parameters["order"] == "score,objectId")
    let condition = try Condition(parseWhere: request.parameters["where"]?.json ?? "")
    #expect(try ids(lowest.where(condition)) == ["c", "d"])
  }
}
