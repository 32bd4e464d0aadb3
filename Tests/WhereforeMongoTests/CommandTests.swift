import Testing
import Wherefore
import WhereforeTestSupport

/// The commands as text, which need no server.
struct MongoCommandTests {
  private let options = CompileOptions(
    catalog: SchemaCatalog([
      "Player": [
        "score": .number, "name": .string, "team": .pointer(to: "Team"), "tags": .array, "photo": .file,
        "home": .geoPoint, "rivals": .relation(to: "Player"),
      ],
      "Team": ["town": .string], "_User": ["username": .string, "password": .string],
    ])
  ).silent

  private func players(_ format: String) throws -> ObjectQuery {
    try ObjectQuery("Player").where(Condition(parsing: format))
  }

  private func code(of write: () throws -> Any) -> String? {
    do { _ = try write() } catch {
      return (error as? QueryError)?.diagnostics.first { $0.severity == .error }?.cause.rawValue
    }
    return nil
  }

  @Test(arguments: [
    ("age > 30", #"{"age":{"$gt":30}}"#),
    ("age BETWEEN {2, 9} AND name != 'Kim'", #"{"age":{"$gte":2,"$lte":9},"name":{"$ne":"Kim"}}"#),
    ("a.b IN {3, 'x'} OR c == nil", #"{"$or":[{"a.b":{"$in":[3,"x"]}},{"c":null}]}"#),
    ("NOT age < 5", #"{"$nor":[{"age":{"$lt":5}}]}"#),
    ("name BEGINSWITH 'a.b'", #"{"name":{"$regularExpression":{"pattern":"^a\\.b","options":""}}}"#),
    ("at < date('1969-12-31')", #"{"at":{"$lt":{"$date":{"$numberLong":"-86400000"}}}}"#),
    ("n == 9007199254740993", #"{"n":{"$numberLong":"9007199254740993"}}"#),
    ("o == object('a', 1, 'b', 2)", #"{"o":{"$in":[{"a":1,"b":2},{"b":2,"a":1}]}}"#),
    ("ANY tags IN {'a', 1}", #"{"tags":{"$in":["a",1]}}"#),
    ("ANY items.qty > 3", #"{"items.qty":{"$gt":3}}"#),
    ("n == 19.99 OR m == 0.5", #"{"$or":[{"n":{"$in":[19.99,{"$numberDecimal":"19.99"}]}},{"m":0.5}]}"#),
    (
      "n <= 1e23 AND m <= 5e-324", #"{"n":{"$lte":{"$numberDecimal":"1E23"}},"m":{"$lte":{"$numberDecimal":"5E-324"}}}"#
    ),
    ("n == 1.23456789012345e18", #"{"n":{"$numberLong":"1234567890123450112"}}"#),
    ("FALSEPREDICATE", #"{"_id":{"$in":[]}}"#),
  ])
  func aPlainFilterIsAsADeveloperWouldWriteIt(format: String, filter: String) throws {
    #expect(try Condition(parsing: format).mongoFilter(options: CompileOptions().silent).json == filter)
  }

  @Test(arguments: [
    (
      "objectId == 'p1' AND createdAt > '2024-06-01'",
      #"{"_id":"p1","_created_at":{"$gt":{"$date":"2024-06-01T00:00:00.000Z"}}}"#
    ),
    ("team == pointer('Team', 't1') AND photo == file('a.png')", #"{"_p_team":"Team$t1","photo":"a.png"}"#),
    ("tags CONTAINS 'a' AND home.latitude > 5", #"{"tags":"a","home.1":{"$gt":5}}"#),
  ])
  func aSchemaBringsParsesStorageForm(format: String, filter: String) throws {
    #expect(try players(format).mongoFilter(as: .ignoringACLs, options: options).json == filter)
  }

  @Test func aPageIsAFind() throws {
    let query = try players("score > 1").order(by: .descending("score")).skip(20).limit(10).exclude("team")
    let command = try query.mongoCommand(layout: .parse(collectionPrefix: "app_"), as: .user("u1"), options: options)
    #expect(
      command.json == #"{"find":"app_Player","filter":{"_rperm":{"$in":[null,"*","u1"]},"score":{"$gt":1}},"#
        + #""projection":{"_p_team":0,"team":0},"sort":{"score":-1},"skip":20,"limit":10}"#)
    #expect(
      try query.mongoCount(as: .ignoringACLs, options: options).json
        == #"{"aggregate":"Player","pipeline":[{"$match":{"score":{"$gt":1}}},{"$count":"count"}],"cursor":{}}"#)
  }

  @Test(arguments: ["team.town == 'Oslo' AND score > 1", "team IN query('Team', town == 'Oslo') AND score > 1"])
  func plainTestsComeFirstInAPipeline(format: String) throws {
    let command = try players(format).mongoCommand(as: .ignoringACLs, options: options)
    #expect(command.json.contains(#""pipeline":[{"$match":{"score":{"$gt":1}}}"#))
    #expect(code { try players(format).mongoFilter(as: .ignoringACLs, options: options) } == "unsupported-clause")
  }

  @Test func aDocumentDecodesAsRESTGivesIt() throws {
    let command = try ObjectQuery("Player").mongoCommand(as: .ignoringACLs, options: options)
    let document: MongoValue = [
      "_id": "p1", "_created_at": .date(Timestamp(milliseconds: 0)), "_p_team": "Team$t1", "home": [2, 1],
      "photo": "a.png",
      "_rperm": ["*"], "tags": [.binary([1], subtype: 0), .integer(.max)], "_hashed_password": "x",
    ]
    let rest = """
      {"objectId":"p1","createdAt":"1970-01-01T00:00:00.000Z","team":{"__type":"Pointer","className":"Team","objectId":"t1"},
       "home":{"__type":"GeoPoint","latitude":1,"longitude":2},"photo":{"__type":"File","name":"a.png"},
       "tags":[{"__type":"Bytes","base64":"AQ=="},9223372036854775807],"ACL":{"*":{"read":true}},
       "rivals":{"__type":"Relation","className":"Player"}}
      """
    #expect(try command.object(from: document) == QueryObject(json: rest))
    for text in ["", "[]", "{}", #"{"_id":"a","at":{"$date":"soon"}}"#, #"{"_id":"a","_p_team":5}"#] {
      #expect(throws: QueryError.self, "\(text)") { try command.object(fromJSON: text) }
    }
  }

  @Test func aNumberThatJSONLacksIsNullOnlyInParsesForm() throws {
    let parse = try ObjectQuery("Team").mongoCommand(as: .ignoringACLs, options: options)
    let plain = try ObjectQuery("Team").mongoCommand(as: .ignoringACLs)
    let document: MongoValue = ["_id": "t1", "n": .double(.nan)]
    #expect(try parse.object(from: document) == ["objectId": "t1", "n": .null])
    #expect(try parse.object(fromJSON: document.json) == ["objectId": "t1", "n": .null])
    #expect(code { try plain.object(from: document) } == "malformed-row")
  }

  @Test func aStoredKeyIsNeverTakenForExtendedJSON() throws {
    let command = try ObjectQuery("Team").mongoCommand(as: .ignoringACLs)
    #expect(try command.object(from: ["a": ["$date": "soon"]]) == ["a": ["$date": "soon"]])
  }

  @Test func aParseDocumentIsNotReadAsPlainUnlessThatWasAsked() throws {
    let document: MongoValue = ["_id": "t1", "_created_at": .date(Timestamp(milliseconds: 0)), "_p_coach": "Coach$c1"]
    let withoutSchema = try ObjectQuery("Team").mongoCommand(as: .ignoringACLs)
    #expect(code { try withoutSchema.object(from: document) } == "schema-needed")
    let plain = try ObjectQuery("Team").mongoCommand(layout: .plain(id: "_id"), as: .ignoringACLs)
    #expect(try plain.object(from: document).objectId == "t1")
  }

  @Test(arguments: [
    ("_User", "password == 'x'"), ("_User", "authData.apple.id == 'x'"), ("_User", "_hashed_password BEGINSWITH '$2'"),
    ("Player", "sessionToken == 'r:1'"), ("Player", "_rperm == 'u1'"), ("Player", "ACL.u1.read == YES"),
  ])
  func aSecretCannotBeTested(className: String, format: String) throws {
    let query = try ObjectQuery(className).where(Condition(parsing: format))
    #expect(code { try query.mongoCommand(as: .ignoringACLs, options: options) } == "unsupported-key")
  }

  @Test func aPlainCollectionRefusesWhatOnlyParseHas() throws {
    #expect(code { try players("team == pointer('Team', 't1')").mongoCommand(as: .anonymous) } == "unsupported-clause")
    #expect(code { try ObjectQuery("_User").mongoCommand(as: .anonymous) } == "unsupported-clause")
    #expect(code { try ObjectQuery("app__User").mongoCommand(as: .anonymous) } == "unsupported-clause")
    #expect(code { try players("_session_token == 1").mongoCommand(as: .anonymous) } == "unsupported-key")
    #expect(code { try ObjectQuery("Player").mongoCommand(layout: .parse(), as: .anonymous) } == "schema-needed")
  }

  @Test func aQueryPastMongoDBsLimitsIsRefused() throws {
    let everyone = ObjectQuery("Player")
    let queries = [
      everyone.order(by: (0...32).map { .ascending("k\($0)") }),
      try players("regex(name, '\(String(repeating: "a|", count: 9000))b')"),
      try players((0..<55).reduce("score") { inner, _ in "sqrt(\(inner))" } + " > 1"),
      try players((0..<600).map { "team IN query('Team', town == '\($0)')" }.joined(separator: " OR ")),
      try players((0..<3000).map { "lowercase(name) > '\($0)'" }.joined(separator: " OR ")),
      everyone.include(Array(repeating: "tags", count: 60).joined(separator: ".")),
    ]
    for (position, query) in queries.enumerated() {
      #expect(code { try query.mongoCommand(as: .anonymous, options: options) } == "target-limit", "query \(position)")
    }
  }

  @Test func aKeyNamedPipelineIsNoPipeline() throws {
    let list = QueryValue.array((0...1000).map(\.queryValue))
    #expect(try (Field("pipeline") == list).mongoFilter()["pipeline"]?.json == list.json)
  }

  @Test func aDeclaredPointInAPlainCollectionIsReadAsOne() throws {
    let command = try ObjectQuery("Player").mongoCommand(layout: .plain(), as: .ignoringACLs, options: options)
    for stored: MongoValue in [[2, 1], ["type": "Point", "coordinates": [2, 1]]] {
      #expect(try command.object(from: ["home": stored]) == ["home": .point(Coordinate(latitude: 1, longitude: 2))])
    }
  }

  @Test func aPlanLeavesTheRestToTheMatcher() throws {
    let plan = try players("score > 1 AND name LIKE team.town").plan(for: .mongodb(), options: options)
    #expect(plan.pushed.condition.formatString == "score > 1")
    #expect(plan.remainder?.condition.formatString.contains("LIKE") == true)
  }

  @Test func aDeepValueIsPrintedButNotRead() throws {
    let deep = (0..<500).reduce(MongoValue.null) { inner, _ in [inner] }
    #expect(deep.json.count == 1004)
    let command = try ObjectQuery("Team").mongoCommand(as: .ignoringACLs)
    #expect(code { try command.object(from: ["a": deep]) } == "too-deep")
  }
}
