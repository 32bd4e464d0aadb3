import Testing
import WhereforeDatabaseSupport
import WhereforeStore

/// The `classLevelPermissions` of a schema, as Parse Server applies them.
@Suite struct PermissionTests {
  private static func user(_ id: String) -> QueryValue { .pointer(ObjectPointer(className: "_User", objectId: id)) }

  private let data: [String: [QueryObject]] = [
    "Pay": [
      ["objectId": "a", "iban": "X1", "payer": user("u1")], ["objectId": "b", "iban": "X2", "payer": user("u2")],
    ],
    "Bill": [["objectId": "k", "pay": .pointer(ObjectPointer(className: "Pay", objectId: "b"))]],
  ]

  private func catalog(_ permissions: String) throws -> SchemaCatalog {
    try SchemaCatalog(
      json: #"""
        [{"className": "Bill", "fields": {"pay": {"type": "Pointer", "targetClass": "Pay"}}},
         {"className": "Pay", "classLevelPermissions": \#(permissions),
          "fields": {"iban": {"type": "String"}, "payer": {"type": "Pointer", "targetClass": "_User"}}}]
        """#)
  }

  /// The objects, after checking that the store gives the same.
  private func run(_ query: ObjectQuery, as viewer: Viewer, under permissions: String) throws -> [QueryObject] {
    let loaded = try LoadedSite(.store(hasSchema: true), data: data, catalog: catalog(permissions))
    let store = try #require(loaded.store)
    let ordered = query.order(by: .ascending("objectId"))
    let stored = try? store.run(ordered, as: viewer)
    #expect(stored == (try? ordered.run(on: data, as: viewer, options: loaded.options)))
    return try ordered.run(on: data, as: viewer, options: loaded.options).objects
  }

  @Test(
    arguments: [
      (#"{"find": {"*": true}}"#, .anonymous, ["a", "b"]), (#"{"find": {}}"#, .user("u1"), nil),
      (#"{"find": {}}"#, .ignoringACLs, ["a", "b"]), (#"{"find": {"u1": true}}"#, .user("u2"), nil),
      (#"{"find": {"role:Staff": true}}"#, .user("u3", roles: ["Staff"]), ["a", "b"]),
      (#"{"find": {"requiresAuthentication": true}}"#, .anonymous, nil),
      (#"{"find": {"pointerFields": ["payer"]}}"#, .user("u2"), ["b"]),
      (#"{"find": {}, "readUserFields": ["payer"]}"#, .user("u1"), ["a"]),
      (#"{"find": {}, "readUserFields": ["payer"]}"#, .anonymous, []),
      (#"{"readUserFields": ["payer"]}"#, .user("u1"), ["a"]), (#"{"get": {"*": true}}"#, .user("u1"), nil),
    ] as [(String, Viewer, [String]?)])
  func findIsOpenToThoseWhoAreListed(permissions: String, viewer: Viewer, ids: [String]?) throws {
    #expect((try? run(ObjectQuery("Pay"), as: viewer, under: permissions))?.compactMap(\.objectId) == ids)
  }

  @Test func aClosedClassIsClosedToPathsAndIncludes() throws {
    for query in [ObjectQuery("Bill").where(Field("pay.iban") == "X2"), ObjectQuery("Bill").include("pay")] {
      #expect(try errorCodes { _ = try run(query, as: .user("u1"), under: #"{"find": {}}"#) } == ["permission-denied"])
    }
  }

  @Test func countHasItsOwnPermission() throws {
    let permissions = #"{"find": {"*": true}, "count": {}}"#
    #expect(
      try errorCodes { _ = try run(ObjectQuery("Pay").withCount(), as: .anonymous, under: permissions) } == [
        "permission-denied"
      ])
  }

  @Test func aProtectedKeyIsNeitherReturnedNorTested() throws {
    let permissions = #"{"protectedFields": {"*": ["iban"], "userField:payer": [], "role:Staff": []}}"#
    func ibans(_ viewer: Viewer) throws -> [QueryValue?] {
      try run(ObjectQuery("Pay"), as: viewer, under: permissions).map { $0["iban"] }
    }
    #expect(try ibans(.user("u1")) == ["X1", nil])
    #expect(try ibans(.user("userField:payer")) == [nil, nil])
    #expect(try ibans(.user("u3", roles: ["Staff"])) == ["X1", "X2"])
    let bills = try run(ObjectQuery("Bill").include("pay"), as: .user("u1"), under: permissions)
    #expect(bills.map { $0["pay"]?.object?["payer"] } == [Self.user("u2")] && !bills[0].json.contains("X2"))
    let probes = [
      ObjectQuery("Pay").where(Field("iban") == "X2"), ObjectQuery("Pay").order(by: .ascending("iban")),
      ObjectQuery("Bill").where(Field("pay.iban") == "X2"),
    ]
    for query in probes {
      #expect(try errorCodes { _ = try run(query, as: .user("u1"), under: permissions) } == ["permission-denied"])
    }
  }

  @Test func aMisspeltClassDoesNotSwitchPermissionsOff() throws {
    let codes = try errorCodes { _ = try run(ObjectQuery("pay"), as: .anonymous, under: #"{"find": {}}"#) }
    #expect(codes == ["unknown-class"])
  }

  @Test func noVerdictSuggestsAProtectedKey() throws {
    let options = CompileOptions(catalog: try catalog(#"{"protectedFields": {"*": ["iban"]}}"#))
    let found = ObjectQuery("Pay").where(Field("ibn") == "X1").diagnostics(for: .memory, options: options)
    #expect(found.map(\.message) == ["The class 'Pay' has no key 'ibn'."])
  }

  @Test func tokensAreShownOnlyToTheirOwnUser() throws {
    let data: [String: [QueryObject]] = [
      "_Session": [["objectId": "s", "sessionToken": "r:1", "user": Self.user("u1")]],
      "_User": [["objectId": "u1", "sessionToken": "r:1"]],
    ]
    for className in data.keys {
      func tokens(_ viewer: Viewer) throws -> [QueryValue] {
        try ObjectQuery(className).run(on: data, as: viewer).objects.compactMap { $0["sessionToken"] }
      }
      #expect(try tokens(.user("u1")) == ["r:1"] && tokens(.ignoringACLs) == ["r:1"])
      #expect(try tokens(.user("u2")) == [])
    }
    #expect(try errorCodes { _ = try ObjectQuery("_Session").run(on: data, as: .anonymous) } == ["permission-denied"])
  }

  @Test(arguments: ["_Installation", "_JobStatus", "_PushStatus", "_Hooks", "_GlobalConfig", "_JobSchedule"])
  func theServersOwnClassesAreClosedToAViewer(className: String) throws {
    let data: [String: [QueryObject]] = [className: [["objectId": "a", "token": "x"]]]
    let all = ObjectQuery(className)
    for query in [all, ObjectQuery("Post").where(Field("about").isIn(all))] {
      #expect(try errorCodes { _ = try query.run(on: data, as: .user("u1")) } == ["permission-denied"])
      #expect(try errorCodes { _ = try query.sql(.sqlite, as: .anonymous) } == ["permission-denied"])
    }
    #expect(try all.run(on: data, as: .ignoringACLs).objects.count == 1)
    let byId = try? all.where(Field("objectId") == "a").run(on: data, as: .anonymous)
    #expect(byId?.objects.count == (className == "_Installation" ? 1 : nil))
  }

  @Test(arguments: ["email", "password"], [nil, "{}", #"{"*": []}"#, #"{"*": ["karma"]}"#])
  func aUsersEmailAndPasswordAreHiddenUnasked(key: String, protectedFields: String?) throws {
    let data: [String: [QueryObject]] = ["_User": [["objectId": "u1", "email": "x", "password": "x"]]]
    let options = CompileOptions(catalog: try protectedFields.map(userCatalog))
    func values(_ query: ObjectQuery, _ viewer: Viewer) throws -> [QueryValue] {
      try query.run(on: data, as: viewer, options: options).objects.compactMap { $0[key] }
    }
    let users = ObjectQuery("_User")
    #expect(try values(users, .user("u1")) == ["x"] && values(users, .ignoringACLs) == ["x"])
    #expect(try values(users, .user("u2")) == [] && values(users, .anonymous) == [])
    #expect(try errorCodes { _ = try values(users.where(Field(key) == "x"), .user("u2")) } == ["permission-denied"])
  }

  @Test func anAudienceWithAListOfItsOwnSeesEmail() throws {
    let data: [String: [QueryObject]] = ["_User": [["objectId": "u1", "email": "x"]]]
    let options = CompileOptions(catalog: try userCatalog(#"{"role:Staff": []}"#))
    func emails(_ viewer: Viewer) throws -> [QueryValue] {
      try ObjectQuery("_User").run(on: data, as: viewer, options: options).objects.compactMap { $0["email"] }
    }
    #expect(try emails(.user("u2", roles: ["Staff"])) == ["x"])
    #expect(try emails(.user("u2")) == [])
  }

  @Test func aUserFieldSparesEmailButNoSecret() throws {
    let user: QueryObject = [
      "objectId": "u1", "boss": Self.user("u2"), "email": "x", "password": "x", "sessionToken": "x", "authData": [:],
    ]
    let options = CompileOptions(catalog: try userCatalog(#"{"userField:boss": []}"#))
    let seen = try ObjectQuery("_User").run(on: ["_User": [user]], as: .user("u2"), options: options).objects
    #expect(seen == [["objectId": "u1", "boss": Self.user("u2"), "email": "x"]])
  }

  private func userCatalog(_ protectedFields: String) throws -> SchemaCatalog {
    try SchemaCatalog(
      json: #"""
        [{"className": "_User", "classLevelPermissions": {"protectedFields": \#(protectedFields)},
          "fields": {"email": {"type": "String"}, "password": {"type": "String"}, "karma": {"type": "Number"},
                     "boss": {"type": "Pointer", "targetClass": "_User"}}}]
        """#)
  }
}
