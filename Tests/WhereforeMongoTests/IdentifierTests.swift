import Foundation
import Testing
import Wherefore
import WhereforeTestSupport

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
        "line": [parents[position]], "uuid": .binary(uuid, subtype: 4),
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

  private func secondPage(by key: String) throws -> [String?] {
    let first = items.order(by: .ascending(key)).after(nil).limit(2)
    let cursor = try first.cursor(after: #require(objects(first).last))
    return try objects(first.after(cursor)).map(\.objectId)
  }

  @Test(arguments: ["objectId", "_id", "same", "parent"]) func aCursorGoesOnFromAnObjectId(key: String) throws {
    #expect(try secondPage(by: key) == [ids[2]])
  }

  @Test func aCursorOnUntypedUUIDsStops() {
    #expect { try secondPage(by: "uuid") } throws: { ($0 as? MongoFailure)?.isStop == true }
  }
}
