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

  @Test func aParseCollectionThatIsTakenForPlainKeepsItsACLs() throws {
    let database = try MongoDatabase(items: [["ACL": ["u1": ["read": true]]], [:]], fields: [:])
    let found = try database.objects(ObjectQuery("Item"), as: .user("u2"), layout: .plain(id: "_id"))
    #expect(found.map(\.objectId) == ["i1"])
  }
}
