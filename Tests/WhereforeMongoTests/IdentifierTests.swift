import Foundation
import Testing
import Wherefore
import WhereforeTestSupport

@testable import WhereforeMongo

/// The ObjectIds and UUIDs of plain collections, which a query and its results have as text.
@Suite(.needsMongoDB) struct MongoIdentifierTests {
  private let ids = (1...3).map { "65a1f0c2e4b0a1b2c3d4e5f\($0)" }
  private let uuids = (1...3).map { "ABCDEF00-0000-4000-8000-00000000000\($0)" }
  private let database: MongoDatabase
  private let items = ObjectQuery("Item")

  /// Three items. The first is its own parent, and that of the second. The third's parent is the second, as text.
  init() throws {
    database = try MongoDatabase(World(objects: [:]))
    let parents: [MongoValue] = [.objectId(ids[0]), .objectId(ids[0]), .string(ids[1])]
    let documents = (0..<3).reversed().map { position -> MongoValue in
      let uuid = [0xAB, 0xCD, 0xEF, 0, 0, 0, 0x40, 0, 0x80, 0, 0, 0, 0, 0, 0, UInt8(position + 1)]
      return [
        "_id": .objectId(ids[position]), "n": .integer(Int64(position)), "same": 1, "parent": parents[position],
        "line": [parents[position]], "uuid": .binary(uuid, subtype: 4), "twin": .binary(uuid, subtype: 4),
        "uuidText": .string(uuids[position].lowercased()), "bytes": .binary(uuid + [0], subtype: 0),
        "upper": .string(ids[position].uppercased()), "legacy": .binary(uuid, subtype: 3),
      ]
    }
    try database.run(["insert": "Item", "documents": .array(documents)])
  }

  private func objects(_ query: ObjectQuery) throws -> [QueryObject] {
    try database.objects(query, layout: .plain(id: "_id"))
  }

  private func positions(_ condition: Condition) throws -> [Int] {
    try objects(items.where(condition)).compactMap { $0.objectId.flatMap(ids.firstIndex) }.sorted()
  }

  @Test func eachEqualsItsText() throws {
    #expect(try positions(Field("_id") == ids[1]) == [1])
    #expect(try positions(Field("parent") == ids[0]) == [0, 1])
    #expect(try positions(Condition(format: "_id ENDSWITH 'f3'")) == [2])
    #expect(try positions(Field("uuid") == #require(UUID(uuidString: uuids[1]))) == [1])
    #expect(try positions(Field("uuid") == uuids[1].lowercased()) == [1])
    #expect(try positions(Condition(format: "uuid.uuidString == %@", uuids[1])) == [1])
  }

  @Test(arguments: [
    ("parent == _id", [0]), ("objectId == parent", [0]), ("objectId IN line", [0]), ("SELF.parent < SELF._id", [1, 2]),
    ("line == {objectId}", [0]),
    (#"{"parent":{"$select":{"key":"objectId","query":{"className":"Item","where":{"n":{"$lt":2}}}}}}"#, [0, 1, 2]),
    (#"{"line":{"$select":{"key":"_id","query":{"className":"Item","where":{"n":0}}}}}"#, [0, 1]),
    (#"{"objectId":{"$select":{"key":"parent","query":{"className":"Item","where":{}}}}}"#, [0, 1]),
    (#"{"objectId":{"$dontSelect":{"key":"line","query":{"className":"Item","where":{}}}}}"#, [2]),
  ])
  func anObjectIdJoinsWithAnotherOrWithItsText(text: String, expected: [Int]) throws {
    #expect(try positions(text.hasPrefix("{") ? Condition(parseWhere: text) : Condition(parsing: text)) == expected)
  }

  /// Each is run with no schema, and with one that says that these keys hold text.
  private func answers(to format: String, as viewer: Viewer = .ignoringACLs) throws -> [Result<[String], any Error>] {
    let keys = ["parent", "uuid", "twin", "uuidText"].map { ($0, FieldType.string) }
    let query = try items.where(Condition(parsing: format))
    let fields = Dictionary(uniqueKeysWithValues: keys)
    return [nil, SchemaCatalog(["Item": fields, "Other": fields])].map { catalog in
      Result {
        let options = CompileOptions(catalog: catalog).silent
        let command = try query.mongoCommand(layout: .plain(id: "_id"), as: viewer, options: options)
        return try database.run(command.document).compactMap { try command.object(fromJSON: $0).objectId }.sorted()
      }
    }
  }

  @Test(arguments: [
    ("parent BEGINSWITH '65a1'", [0, 1, 2]), ("NOT parent ENDSWITH[c] 'F1'", [2]), ("parent CONTAINS 'e5f1'", [0, 1]),
    ("parent MATCHES '[0-9a-f]+1'", [0, 1]), ("parent LIKE '65*a*1'", [0, 1]), ("ANY line BEGINSWITH '6'", [0, 1, 2]),
    ("parent > '6' AND parent < '65a1f0c2e4b0a1b2c3d4e5f2'", [0, 1]), ("parent <[c] 'K'", [0, 1, 2]),
    ("parent ==[c] '65A1F0C2E4B0A1B2C3D4E5F1'", [0, 1]), ("parent.length == 24", [0, 1, 2]),
    ("parent.intValue == 65", [0, 1, 2]), ("uppercase(parent) ENDSWITH 'F1'", [0, 1]),
    ("SELF.objectId BEGINSWITH SELF.parent", [0]), ("SELF.parent ==[c] SELF.objectId", [0]),
    ("uuid ==[c] 'ABCDEF00-0000-4000-8000-000000000002'", [1]), ("uuid BEGINSWITH 'x' OR uuid > 'g'", []),
    ("uuid > 'abcdef00-0000-4000-8000-000000000001'", [1, 2]), ("SELF.uuid ==[c] SELF.twin", [0, 1, 2]),
    ("uuid IN select('twin', query('Item', n < 2))", [0, 1]), ("uuid BEGINSWITH 'abc' AND uuid < 'b'", [0, 1, 2]),
    ("uuidText IN select('uuidText', query('Item', n < 2))", [0, 1]), ("SELF.absent CONTAINS SELF.uuid", []),
    ("regex(uuid, '^abc')", [0, 1, 2]), ("SELF.uuid <= SELF.twin", [0, 1, 2]),
    ("parent IN select('upper', query('Item', TRUEPREDICATE))", []),
    ("bytes > 'abcdef00-0000-4000-8000-000000000001' OR bytes BEGINSWITH 'a'", []),
  ])
  func eachIsTextToEveryTest(format: String, expected: [Int]) throws {
    for answer in try answers(to: format) { #expect(try answer.get() == expected.map { ids[$0] }) }
  }

  @Test func aLegacyUUIDIsBytes() throws {
    let legacy = try #require(objects(items.where(Field("n") == 1)).first?["legacy"])
    #expect(try legacy.type == .bytes && positions(Field("legacy") == legacy) == [1])
  }

  @Test func eachNamesAReader() throws {
    let readers: MongoValue = ["$set": ["_rperm": ["$_id", "$uuid"]]]
    try database.run(["update": "Item", "updates": [["q": [:], "u": [readers], "multi": true]]])
    for (user, expected) in [(ids[1], [ids[1]]), (uuids[2].lowercased(), [ids[2]]), (uuids[2], [])] {
      #expect(try database.objects(items, as: .user(user), layout: .plain(id: "_id")).map(\.objectId) == expected)
    }
  }

  @Test func aUUIDIsNotBytes() throws { #expect(try positions(Condition(parsing: "uuid > bytes('AA==')")) == []) }

  @Test(arguments: [
    "uuid CONTAINS 'abc'", "uuid MATCHES '[a-f].*'", "uuid.length == 36", "SELF.uuidText BEGINSWITH SELF.uuid",
    "SELF.uuid <= SELF.uuidText", "SELF.uuid == SELF.uuidText", "{uuid} == {uuidText}",
    "uuid IN select('uuidText', query('Item', n < 2))", "uuidText IN select('uuid', query('Item', n < 2))",
    "NOT uuidText IN select('uuid', query('Item', n < 2))", "max({uuid, 'z'}) == 'z'",
  ])
  func aCommandThatNeedsAUUIDsTextStopsUnlessThatIsHidden(format: String) throws {
    for answer in try answers(to: format) {
      #expect { try answer.get() } throws: { ($0 as? MongoFailure)?.isStop == true }
    }
    try database.run(["update": "Item", "updates": [["q": [:], "u": ["$set": ["ACL": [:]]], "multi": true]]])
    // These are not hidden, and have the UUID of one that is.
    let uuid = try #require(Identifier.uuid.value(spelled: uuids[0]))
    let visible: [MongoValue] = [["n": 0, "uuid": uuid], ["n": 0, "uuidText": .string(uuids[0].lowercased())]]
    try database.run(["insert": "Other", "documents": .array(visible)])
    for answer in try answers(to: format.replacing("'Item'", with: "'Other'"), as: .anonymous) {
      #expect(try answer.get() == [])
    }
  }

  private func secondPage(by key: String) throws -> [String?] {
    let first = items.order(by: .ascending(key)).after(nil).limit(2)
    let cursor = try first.cursor(after: #require(objects(first).last))
    return try objects(first.after(cursor)).map(\.objectId)
  }

  @Test(arguments: ["objectId", "_id", "same", "parent"]) func aCursorGoesOnFromAnObjectId(key: String) throws {
    #expect(try secondPage(by: key) == [ids[2]])
  }

  /// MongoDB puts the string first. Its text is the greatest, so no later page would have the ObjectIds.
  @Test func aCursorOnTextThatIsStoredInTwoWaysStops() throws {
    let options = CompileOptions(catalog: SchemaCatalog(["Item": ["parent": .string, "uuid": .string]]))
    func secondPage(by key: String, as viewer: Viewer = .ignoringACLs) throws -> [String?] {
      func page(_ query: ObjectQuery) throws -> [QueryObject] {
        let command = try query.mongoCommand(layout: .plain(id: "_id"), as: viewer, options: options)
        return try database.run(command.document).map(command.object(fromJSON:))
      }
      let first = items.order(by: .ascending(key)).after(nil).limit(1)
      return try page(first.after(first.cursor(after: #require(page(first).last))).limit(5)).map(\.objectId)
    }
    #expect(try secondPage(by: "uuid") == [ids[1], ids[2]])
    #expect { try secondPage(by: "parent") } throws: { ($0 as? MongoFailure)?.isStop == true }
    try database.run(["update": "Item", "updates": [["q": ["n": 2], "u": ["$set": ["ACL": [:]]]]]])
    #expect(try secondPage(by: "parent", as: .anonymous) == [ids[1]])
  }

  @Test(arguments: [
    "a == bytes('AQI=')", "NOT a IN {1, bytes('AQI=')}", "a CONTAINS bytes('AQI=')", "b[0] == bytes('AQI=')",
  ])
  func bytesOfAnotherSubtypeStop(format: String) throws {
    let query = try ObjectQuery("Blob").where(Condition(parsing: format))
    func insert(_ value: MongoValue) throws {
      try database.run(["insert": "Blob", "documents": [["a": [value], "b": [value]]]])
    }
    try insert(.binary([1, 2], subtype: 0))
    try insert(.binary([1, 2, 3], subtype: 128))
    #expect(try objects(query).count == 1)
    try insert(.binary([1, 2], subtype: 128))
    #expect { try objects(query) } throws: { ($0 as? MongoFailure)?.isStop == true }
  }

  @Test func aCursorOnUntypedUUIDsStops() {
    #expect { try secondPage(by: "uuid") } throws: { ($0 as? MongoFailure)?.isStop == true }
  }
}
