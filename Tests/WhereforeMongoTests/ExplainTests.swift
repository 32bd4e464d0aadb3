import Testing
import Wherefore
import WhereforeTestSupport

/// What the server's own `explain` says of the commands.
@Suite(.needsMongoDB) struct MongoExplainTests {
  /// 400 players in 40 teams. Each may be read by one of 100 users.
  private func league(on server: MongoServer) throws -> MongoDatabase {
    let players = (0..<400).map { number -> QueryObject in
      [
        "objectId": .string("p\(number)"), "score": number.queryValue, "name": .string("n\(number)|x"),
        "team": .pointer(ObjectPointer(className: "Team", objectId: "t\(number % 40)")),
        "tags": [.string("g\(number % 80)"), "all"],
        "ACL": .object(QueryObject([("u\(number % 100)", ["read": true])])),
      ]
    }
    let teams = (0..<40).map { number -> QueryObject in ["objectId": .string("t\(number)"), "wins": number.queryValue] }
    let catalog = SchemaCatalog([
      "Player": ["score": .number, "name": .string, "team": .pointer(to: "Team"), "tags": .array],
      "Team": ["wins": .number],
    ])
    let database = try MongoDatabase(World(objects: ["Player": players, "Team": teams], catalog: catalog), on: server)
    for key in ["score", "name", "_p_team", "tags", "_rperm"] { try database.addIndex([key: 1], to: "Player") }
    return database
  }

  private func players(_ format: String) throws -> ObjectQuery {
    try ObjectQuery("Player").where(Condition(parsing: format))
  }

  /// The sum of a figure over every stage and shard.
  private func total(_ name: String, in explanation: QueryValue) -> Int {
    explanation.values(under: name).compactMap { $0.children.first?.string.flatMap { Int($0) } }.reduce(0, +)
  }

  @Test func plainTestsUseAnIndex() throws {
    let database = try league(on: .alone)
    let tests: [(query: ObjectQuery, viewer: Viewer, index: QueryValue, read: Int)] = [
      (try players("score == 7"), .ignoringACLs, "score1", 1),
      (try players("team == pointer('Team', 't1')"), .ignoringACLs, "pteam1", 10),
      (try players("ANY tags == 'g7'"), .ignoringACLs, "tags1", 5),
      (try players("score BETWEEN {10, 19}"), .ignoringACLs, "score1", 10),
      (try players("name BEGINSWITH 'n39'"), .ignoringACLs, "name1", 11),
      (try players("name BEGINSWITH 'n39|'"), .ignoringACLs, "name1", 1),
      (try players("name LIKE 'n39*x'"), .ignoringACLs, "name1", 11),
      (try players("score * score > 100 AND score < 20"), .ignoringACLs, "score1", 20),
      (ObjectQuery("Player").order(by: .descending("score")).limit(3), .ignoringACLs, "score1", 3),
      (ObjectQuery("Player"), .user("u7", roles: ["admin"]), "rperm1", 4),
    ]
    for test in tests {
      let explanation = try database.explanation(of: test.query, as: test.viewer)
      let format = test.query.condition.formatString
      #expect(Set(explanation.values(under: "indexName")) == [test.index], "\(format)")
      #expect(total("totalDocsExamined", in: explanation) == test.read, "\(format)")
      #expect(total("totalKeysExamined", in: explanation) <= test.read + 5, "\(format)")
    }
  }

  /// Each of these also has a branch for the ObjectIds and UUIDs that could pass.
  @Test func textInAPlainCollectionUsesAnIndex() throws {
    let database = try MongoDatabase(World(objects: [:]))
    let ids = (1000..<1400).map { "65a1f0c2e4b0a1b2c3d4\($0)" }
    let documents = ids.map { id -> MongoValue in
      ["_id": .objectId(id), "code": .string(String(id.suffix(4))), "kind": .string("k\(id.suffix(1))")]
    }
    try database.run(["insert": "Item", "documents": .array(documents)])
    for keys: MongoValue in [["code": 1], ["kind": 1, "code": 1]] { try database.addIndex(keys) }
    func items(_ format: String) throws -> ObjectQuery { try ObjectQuery("Item").where(Condition(parsing: format)) }
    let tests: [(query: ObjectQuery, read: Int)] = [
      (try items("code BEGINSWITH '112'"), 10), (try items("code >= '1120' AND code < '1130'"), 10),
      (try items("kind == 'k1' AND code BETWEEN {'1100', '1150'}"), 5),
      (try items("code > '1200'").order(by: .ascending("code")).limit(3), 3),
      (try items("_id > '\(ids[200])'").order(by: .ascending("_id")).limit(3), 3),
    ]
    for test in tests {
      let explanation = try database.explanation(of: test.query)
      let format = test.query.condition.formatString
      #expect((test.read...2 * test.read).contains(total("totalDocsExamined", in: explanation)), "\(format)")
      #expect(total("totalKeysExamined", in: explanation) <= test.read + 5, "\(format)")
    }
  }

  @Test func aJoinOnTextInAPlainCollectionReadsOnlyItsMatches() throws {
    let items = (0..<400).map { number -> QueryObject in ["n": number.queryValue, "code": .string("a\(number)")] }
    let database = try MongoDatabase(items: items)
    for key in ["n", "code"] { try database.addIndex([key: 1]) }
    let query = try ObjectQuery("Item").where(Condition(parsing: "code IN select('code', query('Item', n < 5))"))
    let options = CompileOptions(catalog: SchemaCatalog(["Item": ["n": .number, "code": .string]]))
    let command = try query.mongoCommand(layout: .plain(), as: .ignoringACLs, options: options)
    let text = try database.run(["explain": command.document, "verbosity": "executionStats"]).joined()
    #expect(total("totalDocsExamined", in: try QueryValue(json: text)) == 10)
    #expect(total("totalKeysExamined", in: try QueryValue(json: text)) <= 25)
  }

  @Test(arguments: [true, false]) func aBoundOnADistanceUsesTheGeoIndex(isParse: Bool) throws {
    let places = (0..<200).map { Coordinate(latitude: Double($0) / 4, longitude: 10) }
    let items = places.map { place -> QueryObject in
      ["at": isParse ? .point(place) : [.double(place.longitude), .double(place.latitude)]]
    }
    let database = try MongoDatabase(items: items, fields: isParse ? ["at": .geoPoint] : nil)
    try database.addIndex(["at": "2d"])
    for format in ["distance(at, geo(20, 10)) <= km(60)", "within(at, circle(geo(20, 10), km(60)))"] {
      let explanation = try database.explanation(of: ObjectQuery("Item").where(Condition(parsing: format)))
      #expect((5...10).contains(total("totalDocsExamined", in: explanation)), "\(format)")
    }
  }

  @Test func aLookUpByIdReachesOneShard() throws {
    let database = try league(on: .sharded)
    func shards(_ format: String) throws -> Int {
      Set(try database.explanation(of: players(format), as: .user("u7")).values(under: "shardName")).count
    }
    #expect(try shards("objectId == 'p7'") == 1)
    #expect(try shards("SELF == pointer('Player', 'p7') AND score * 2 > 1") == 1)
    #expect(try shards("score == 7") == 2)
  }

  @Test func aSubquerysResultsGoStraightToTheRouter() throws {
    let explanation = try league(on: .sharded).explanation(of: players("team IN query('Team', wins > 37)"))
    #expect(explanation.values(under: "mergeType") == ["mongos"])
  }

  @Test(arguments: [false, true]) func aSubqueryRunsOnceAndItsValuesSearchAnIndex(isSharded: Bool) throws {
    let database = try league(on: isSharded ? .sharded : .alone)
    /// How often each shard has scanned a collection, in all.
    func scans(of collection: String) throws -> Int {
      let stats = try database.run([
        "aggregate": .string(collection), "pipeline": [["$collStats": ["queryExecStats": [:]]]], "cursor": [:],
      ])
      return try stats.map { total("total", in: try QueryValue(json: $0)) }.reduce(0, +)
    }
    let shards = isSharded ? 2 : 1
    for (format, count) in [
      ("team IN query('Team', wins > 37)", 20), ("NOT team IN query('Team', wins > 37) OR score < 0", 380),
    ] {
      let before = try scans(of: "Team")
      #expect(try database.ids(players(format)).count == count)
      #expect(try scans(of: "Team") - before == shards, "\(format)")
    }
    let before = try scans(of: "Player")
    #expect(try database.ids(players("team IN query('Team', wins > 37) AND score > 0")).count == 20)
    #expect(try scans(of: "Player") == before)
  }
}
