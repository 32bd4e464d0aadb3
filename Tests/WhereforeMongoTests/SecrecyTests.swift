import Testing
import Wherefore
import WhereforeTestSupport

/// What comes back, as the raw documents that a driver sees.
@Suite(.needsMongoDB) struct MongoSecrecyTests {
  private let catalog = SchemaCatalog([
    "_User": ["username": .string, "email": .string, "password": .string, "authData": .object],
    "_Session": ["sessionToken": .string, "user": .pointer(to: "_User")],
    "Post": ["title": .string, "draft": .string, "author": .pointer(to: "_User"), "fans": .array, "meta": .object],
  ])

  private func database() throws -> MongoDatabase {
    let database = try MongoDatabase(World(objects: [:], catalog: catalog))
    let users: [MongoValue] = ["u1", "u2"].map { (id: String) in
      [
        "_id": .string(id), "username": .string(id), "email": .string(id + "@example.com"),
        "_hashed_password": "SECRET",
        "_auth_data_apple": ["token": "SECRET"], "_perishable_token": "SECRET", "_password_history": ["SECRET"],
      ]
    }
    let fan: MongoValue = ["__type": "Pointer", "className": "_User", "objectId": "u2"]
    let post: MongoValue = [
      "_id": "p1", "title": "Hi", "draft": "DRAFT", "_p_author": "_User$u2", "fans": [fan], "_rperm": ["*"],
      "_acl": ["*": ["r": true]], "meta": ["shown": 1, "hidden": "DRAFT"],
    ]
    try database.run(["insert": "_User", "documents": .array(users)])
    try database.run([
      "insert": "_Session", "documents": [["_id": "s1", "_session_token": "SECRET", "_p_user": "_User$u1"]],
    ])
    try database.run(["insert": "Post", "documents": [post]])
    try database.run(["insert": "_GlobalConfig", "documents": [["_id": 1, "params": ["key": "SECRET"]]]])
    return database
  }

  private func documents(_ query: ObjectQuery, as viewer: Viewer, in database: MongoDatabase) throws -> String {
    try database.run(query.mongoCommand(as: viewer, options: database.world.options).document).joined()
  }

  @Test(arguments: [Viewer.ignoringACLs, .user("u1")]) func noDocumentCarriesASecret(viewer: Viewer) throws {
    let database = try database()
    let queries = [
      ObjectQuery("_User"), ObjectQuery("_User").exclude("username"), ObjectQuery("_Session"),
      ObjectQuery("_User").select("password", "authData", "_hashed_password", "sessionToken"),
      ObjectQuery("_Session").select("sessionToken", "_session_token"), ObjectQuery("_Session").include("user"),
      ObjectQuery("Post").include("author", "fans"), ObjectQuery("Post").include("*"),
      ObjectQuery("Post").select("author._hashed_password", "fans.password"),
    ]
    for query in queries {
      let text = try documents(query, as: viewer, in: database)
      #expect(text.contains("_id") && !text.contains("SECRET"), "\(text)")
    }
  }

  @Test func aClassThatTheSchemaLacksGivesNoDocuments() throws {
    let database = try database()
    #expect(try database.ids(ObjectQuery("Nothing")) == [])
    #expect { try database.ids(ObjectQuery("_GlobalConfig")) } throws: { ($0 as? MongoFailure)?.isStop == true }
  }

  @Test func aProtectedKeyGoesOnlyToItsOwner() throws {
    let database = try database()
    #expect(try !documents(ObjectQuery("_User"), as: .anonymous, in: database).contains("@"))
    for query in [ObjectQuery("_User"), ObjectQuery("Post").include("author", "fans")] {
      #expect(try !documents(query, as: .user("u1"), in: database).contains("u2@"))
      #expect(try documents(query, as: .user("u2"), in: database).contains("u2@"))
    }
  }

  @Test func aPolicyLeavesOnlyItsKeys() throws {
    let database = try database()
    let policy = try AccessPolicy(json: #"{"keys":{"Post":["title"]}}"#, catalog: catalog)
    let query = try ObjectQuery("Post").restricted(by: policy)
    let text = try documents(query, as: .anonymous, in: database)
    #expect(!["DRAFT", "_rperm", "_acl", "u2"].contains(where: text.contains), "\(text)")
    #expect(try database.objects(query, as: .anonymous) == [["objectId": "p1", "title": "Hi"]])
  }

  @Test func aProjectionLooksIntoAnObject() throws {
    let database = try database()
    for query in [ObjectQuery("Post").select("meta.shown"), ObjectQuery("Post").exclude("draft", "meta.hidden")] {
      #expect(try !documents(query, as: .anonymous, in: database).contains("DRAFT"))
      #expect(try database.objects(query, as: .anonymous).first?["meta"] == ["shown": 1])
    }
  }

  @Test func aPlainCollectionsIdComesBackOnlyIfItIsAskedFor() throws {
    let database = try MongoDatabase(World(objects: [:]))
    try database.run(["insert": "Item", "documents": [["_id": "SECRET", "name": "a"]]])
    let items = ObjectQuery("Item")
    for query in [items.select("name"), items.exclude("_id"), items.select("name", "_id").exclude("_id")] {
      #expect(try !documents(query, as: .anonymous, in: database).contains("SECRET"))
      #expect(try database.objects(query, layout: .plain(id: "_id")) == [["objectId": "SECRET", "name": "a"]])
    }
    #expect(try database.objects(items.select("_id")) == [["_id": "SECRET"]])
  }

  @Test(arguments: ["team.open == YES", "team IN query('Team', open == YES)"])
  func whetherACommandFailsTellsNothingOfAHiddenObject(rule: String) throws {
    let catalog = SchemaCatalog([
      "Player": ["word": .string, "team": .pointer(to: "Team"), "meta": .object],
      "Team": ["name": .string, "open": .boolean],
    ])
    let database = try MongoDatabase(World(objects: [:], catalog: catalog))
    let hard = MongoValue.string(String(repeating: "a", count: 40) + "bc")
    let point: MongoValue = ["__type": "GeoPoint", "latitude": "SECRET", "longitude": 0]
    try database.run(["insert": "Team", "documents": [["_id": "t1", "name": hard, "open": false]]])
    try database.run([
      "insert": "Player", "documents": [["_id": "p1", "word": "secret", "_p_team": "Team$t1", "meta": ["at": point]]],
    ])
    let policy = AccessPolicy(
      keys: ["Player": ["word", "team", "meta"], "Team": ["name"]], rows: ["Player": try Condition(parsing: rule)],
      catalog: catalog, operators: Set(AccessPolicy.Operator.allCases))
    func fails(_ format: String) throws -> Bool {
      let query = try ObjectQuery("Player").where(Condition(parsing: format)).restricted(by: policy)
      let command = try query.mongoCommand(as: .anonymous, options: database.world.options)
      return (try? database.run(command.document)) == nil
    }
    let failing = "team IN query('Team', regex(name, '^(a+)+c|bc'))"
    #expect(try fails("word BEGINSWITH 'sec' AND \(failing)") == fails("word BEGINSWITH 'sed' AND \(failing)"))
    #expect(try !fails("distance(meta.at, geo(0, 0)) < km(1)"))
  }

  @Test func anIncludeOfAClosedClassFailsAsItDoesInMemory() throws {
    let database = try MongoDatabase(
      World(objects: [:], catalog: SchemaCatalog(["Log": ["job": .pointer(to: "_JobStatus")]])))
    let query = ObjectQuery("Log").include("job")
    try database.run(["insert": "Log", "documents": [["_id": "l1"]]])
    #expect(try database.ids(query, as: .anonymous) == ["l1"])
    try database.run(["insert": "Log", "documents": [["_id": "l2", "_p_job": "_JobStatus$j1"]]])
    #expect { try database.ids(query, as: .anonymous) } throws: { ($0 as? MongoFailure)?.isStop == true }
  }

  @Test func aViewerGetsNoParseDocumentWithoutTheSchema() throws {
    let database = try MongoDatabase(World(objects: [:]))
    try database.run(["insert": "Item", "documents": [["_id": "a", "_created_at": .date(Timestamp(milliseconds: 0))]]])
    #expect { try documents(ObjectQuery("Item"), as: .user("u1"), in: database) } throws: {
      ($0 as? MongoFailure)?.isStop == true
    }
  }

  @Test func aParseCollectionThatIsTakenForPlainKeepsItsACLs() throws {
    let database = try MongoDatabase(items: [["ACL": ["u1": ["read": true]]], [:]], fields: [:])
    let found = try database.objects(ObjectQuery("Item"), as: .user("u2"), layout: .plain(id: "_id"))
    #expect(found.map(\.objectId) == ["i1"])
  }
}
