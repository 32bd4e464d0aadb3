import Foundation
import Testing
import WhereforeClient
import WhereforeTestSupport

/// What is sent to the server and what is finished locally. The server gives at most 25 objects for a request.
@Suite struct FetchTests {
  @Test(arguments: ParseDatabase.allCases) func aQueryThatTheServerAnswersWholeDownloadsOnlyItsResults(
    on database: ParseDatabase
  )
    async throws
  {
    let server = try ScriptedServer(database)
    let best = try query("level > 1").order(by: .descending("score"))
    let queries = [
      ObjectQuery("Player"), try query("score > 500 AND 'red' IN tags"), try query("name BEGINSWITH[c] 'a'"),
      try query("team.wins > 5").withCount(), try query("NOT (level > 3)").skip(7).limit(40), best.limit(3),
      best.limit(60),
      try query("score != nil").order(by: .ascending("score")).skip(30).limit(30).select("name"),
      try query("team != nil").limit(30).include("team"), ObjectQuery("Player").countAlone,
      try query("relatedTo(pointer('Team', 't01'), 'members')"),
      try query("near(location, geo(37.7, -122.4), km(20))", in: "Place").limit(2),
    ]
    for query in queries {
      let answer = try await server.client().fetch(query)
      #expect(try await server.log().objectsSent == answer.objects.count, "\(query.condition)")
      #expect(answer.objects.count == (try query.expected().objects.count), "\(query.condition)")
      #expect(answer.count == (try query.expected().count))
    }
  }

  @Test(arguments: ParseDatabase.allCases) func everyOrderIsKeptAcrossPages(on database: ParseDatabase) async throws {
    let server = try ScriptedServer(database, maxLimit: 10)
    let orders = ["score", "-score,level", "active,-joined", "name", "-nums", "meta.level", "team.wins", "-createdAt"]
    for order in orders {
      let ordered = ObjectQuery("Player").order(by: SortKey.list(order + ",-objectId"))
      for query in [
        ordered, ordered.skip(12).limit(35).select("nick"), ordered.where(Field("level") > Field("rating")).limit(12),
      ] {
        let answer = try await server.client().fetch(query)
        #expect(answer.ids == (try query.expected().ids), "\(order)")
        if query.selectedKeys != nil { #expect(answer.objects.allSatisfy { $0["score"] == nil && $0["nums"] == nil }) }
      }
    }
  }

  @Test func aRemainderStopsAsSoonAsItHasThePage() async throws {
    let server = try ScriptedServer(maxLimit: nil)
    let few = try query("score > level").limit(3)
    #expect(try await server.client().fetch(few).ids == few.expected().ids)
    #expect(try await server.log().objectsSent == 25)
  }

  @Test func postgresSortsANullableNumberWithoutDownloadingTheClass() async throws {
    let server = try ScriptedServer(.postgres, maxLimit: nil)
    let top = ObjectQuery("Player").order(by: .descending("score"), .ascending("name"), .ascending("objectId")).limit(3)
    #expect(try await server.client().fetch(top).ids == top.expected().ids)
    #expect(try await server.log().objectsSent == 25)
  }

  @Test func whatARemainderReadsComesInBatches() async throws {
    let server = try ScriptedServer(maxLimit: nil)
    let query = try query("team.captain.level > level").include("mentor")
    #expect(try await server.client().fetch(query) == query.expected())
    // The check of the size, the players and their end, and two each for teams, captains and mentors.
    #expect(try await server.log().requests.count <= 9)
  }

  @Test(arguments: ParseDatabase.allCases) func relationsAndSubqueriesInARemainderAreRight(on database: ParseDatabase)
    async throws
  {
    let server = try ScriptedServer(database)
    let queries = [
      try query("members.@count > 2", in: "Team"), try query("members.@max.level > wins", in: "Team"),
      try query("likes == pointer('_User', 'u2') OR views * 2 > 900", in: "Post"),
      try query("team IN query('Team', wins > captain.level) OR level > rating"),
      try query("team IN query('Team', TRUEPREDICATE, order('-wins,objectId'), limit(3))"),
      try query("relatedTo(pointer('Post', 's45'), 'likes')", in: "_User"),
    ]
    for query in queries {
      #expect(
        try await server.client(as: "u7").fetch(query).ids == query.expected(as: .user("u7")).ids, "\(query.condition)")
    }
  }

  @Test(
    arguments: ParseDatabase.allCases,
    [
      "NOT (level IN select('score', query('Player', level < nil)))",
      "NOT (name IN select('items', query('Player', TRUEPREDICATE)))",
      "items < pointer('Team', 't01') OR items > pointer('Team', 't01')",
    ])
  func whatTheServerWouldRejectOrMisreadIsNotSent(on database: ParseDatabase, format: String) async throws {
    let server = try ScriptedServer(database)
    let query = try query(format)
    #expect(try await server.client(as: "u7").fetch(query).ids == query.expected(as: .user("u7")).ids)
  }

  @Test(arguments: ParseDatabase.allCases) func withNoSchemaNoTypeIsTakenOnTrust(on database: ParseDatabase)
    async throws
  {
    let server = try ScriptedServer(database)
    let formats = [
      "active == 1", "team == 't01'", "team.town == 'Oslo'", "tags CONTAINS 'red'", "ANY friends.level > 3",
      "friends.level > 3",
      "nope == nil", "score == '100'", "photo == 'one.png'", "ANY team.members.level > 8",
    ]
    for client in [try server.client(hasSchema: false), try server.master(hasSchema: false)] {
      for format in formats {
        #expect(try await client.fetch(query(format)).ids == query(format).expected().ids, "\(format)")
      }
    }
  }

  @Test func aTypeIsAskedForOnceAndAModelsNever() async throws {
    let server = try ScriptedServer()
    let client = try server.client(hasSchema: false)
    let teams = try await client.fetch(Team.where { $0.wins > 9 })
    #expect(try await server.log().objectsSent == teams.count)
    _ = try await client.count(query("wins > 9", in: "Team"))
    // The first team has no wins, so a second is asked for.
    #expect(try await server.log().objectsSent == 2)
    #expect(try await client.count(query("wins > 9", in: "Team")) == teams.count)
    #expect(try await server.log().requests.count == 1)
  }

  @Test(arguments: ParseDatabase.allCases) func aServerErrorWhileLearningATypeIsTriedAgain(on database: ParseDatabase)
    async throws
  {
    let server = try ScriptedServer(database)
    var client = try server.client(hasSchema: false)
    client.configuration.maximumLocalObjects = 5
    let winners = try query("wins > 9", in: "Team")
    // The first team has no wins, so the second request asks for one that has.
    try await server.script([:], reply(500))
    #expect(try await client.fetch(winners).ids == winners.expected().ids)
  }

  @Test func aKeyOfAModelThatPostgresHasNoColumnForIsNil() async throws {
    struct Club: Codable, QueryableObject {
      var motto: String?
      static let className = "Team"
    }
    let server = try ScriptedServer(.postgres)
    #expect(try await server.client(hasSchema: false).count(Club.where { $0.motto == nil }) == 40)
    #expect(try await server.log().objectsSent > 0)
  }

  @Test func typedCallsGiveModels() async throws {
    let server = try ScriptedServer()
    let client = try server.client()
    let best = Team.all().order(by: .descending(\.wins), .descending(\.objectId))
    let expected = try best.untyped.expected().objects.map { try $0.decode(Team.self) }
    #expect(try await client.fetch(best) == expected)
    #expect(try await client.first(best) == expected[0])
    #expect(try await client.get("t01", from: Team.all())?.name == "Pikes 1")
    #expect(try await client.get("nope", from: Team.all()) == nil)
    #expect(try await client.count(best.limit(1)) == 40)
    #expect(try await client.all(best).reduce(into: []) { $0.append($1) } == expected)
    #expect(try await server.master().schema() == corpus.get().catalog)
  }

  @Test func aQueryForPartOfAModelIsRefusedBeforeAnythingIsSent() async throws {
    let server = try ScriptedServer()
    let client = try server.client()
    let names = Team.all().select("name")
    let errors = [
      try await error(QueryError.self) { try await client.fetch(names) },
      try await error(QueryError.self) { try await client.all(names).contains { _ in true } },
      try await error(QueryError.self) {
        try await client.fetch(names, cachePolicy: .cacheThenNetwork).contains { _ in true }
      },
    ]
    #expect(errors.allSatisfy { $0.diagnostics[0].code == "unsupported-projection" })
    #expect(try await server.log().requests.isEmpty)
  }

  @Test func aSequenceFetchesAPageOnlyWhenItIsNeeded() async throws {
    let server = try ScriptedServer()
    var players = try server.client().all(ObjectQuery("Player")).makeAsyncIterator()
    #expect(try await server.log().requests.isEmpty)
    for _ in 0..<26 { _ = try await players.next() }
    #expect(try await server.log().objectsSent == 50)
  }

  @Test(arguments: ["", "-score"]) func objectsThatAreInsertedBetweenPagesLoseAndRepeatNothing(order: String)
    async throws
  {
    let server = try ScriptedServer()
    let players = try #require(corpus.get().objects["Player"])
    // One goes before the pages that were read, and one after. An object that was read is deleted.
    let added: [QueryObject] = [["objectId": "a000", "score": 1e300], ["objectId": "z999", "score": -1e300]]
    let query = ObjectQuery("Player").order(by: SortKey.list(order.isEmpty ? "" : order + ",objectId"))
    let before = try query.expected().ids
    let changed = added + players.filter { $0.objectId != before[0] }
    try await server.script([:], ["objects": ["Player": changed.queryValue]])
    let ids = try await server.client().fetch(query).ids
    #expect(ids.filter { $0 != "z999" } == before)
    #expect(ids.contains("z999"))
  }

  /// On PostgreSQL, an object that loses its score moves to another scan.
  @Test(arguments: ParseDatabase.allCases, [-1e300, .null] as [QueryValue])
  func anObjectThatMovesBetweenPagesComesOnce(on database: ParseDatabase, to score: QueryValue) async throws {
    let server = try ScriptedServer(database)
    let query = ObjectQuery("Player").order(by: .descending("score"), .ascending("objectId"))
    let before = try query.expected().ids
    var players = try #require(corpus.get().objects["Player"])
    for index in players.indices where players[index].objectId == before[0] { players[index]["score"] = score }
    try await server.script([:], ["objects": ["Player": players.queryValue]])
    #expect(try await server.client().fetch(query).ids == before)
  }

  @Test func aServerThatRepeatsAPageIsAnErrorAndNoLoop() async throws {
    let server = try ScriptedServer()
    try await server.always(reply(200, ["results": [["objectId": "p1"]]]))
    #expect(try await error { try await server.client().fetch(ObjectQuery("Player")) }.message.contains("same page"))
  }

  @Test func aQueryPastTheBoundIsRefusedBeforeItDownloads() async throws {
    let server = try ScriptedServer(.postgres)
    var client = try server.client()
    client.configuration.maximumLocalObjects = 119
    let byName = ObjectQuery("Player").order(by: .ascending("name")).limit(1)
    for (query, cause) in [(try query("score > level"), "condition"), (byName, "sort by 'name'")] {
      let refusal = try await error(QueryError.self) { try await client.fetch(query) }.diagnostics[0]
      #expect(refusal.code == "download-limit" && refusal.message.contains(cause))
      #expect(try await server.log().objectsSent == 1)
    }
    let rare = try query("score * 0 > 1").limit(1)
    #expect(try await error(QueryError.self) { try await client.fetch(rare) }.diagnostics[0].kind == .limit)
    // What the server answers whole is not bound.
    #expect(try await client.fetch(ObjectQuery("Player")).objects.count == 120)
    client.configuration.maximumLocalObjects = 120
    #expect(try await client.fetch(rare).objects.isEmpty)
    #expect(try await client.count(query("score > level")) == query("score > level").expected().objects.count)
  }

  @Test func aPolicysRulesAndKeysHold() async throws {
    let server = try ScriptedServer()
    let json = #"{"keys":{"Note":["label","weight"]},"rows":{"Note":"owner == $viewer AND weight * 2 > 1"}}"#
    let policy = try AccessPolicy(json: json, catalog: try #require(corpus.get().catalog))
    let mine = try ObjectQuery("Note").restricted(by: policy)
    let expected = try mine.expected(as: .user("u1"))
    #expect(!expected.objects.isEmpty)
    #expect(try await server.client(as: "u1").fetch(mine) == expected)
  }

  @Test func includesNeedOnlyThePermissionToGet() async throws {
    let server = try ScriptedServer(maxLimit: nil)
    let query = try query("score > level AND team != nil").limit(4).include("team")
    try await server.script(
      [:], reply(400, ["code": 119, "error": "Permission denied for action find on class Team."]))
    #expect(try await server.client().fetch(query) == query.expected())
  }
}
