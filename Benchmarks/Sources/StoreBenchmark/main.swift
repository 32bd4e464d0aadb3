// Times indexed queries on 1,000,000 stored objects, beside hand-written SQL on the same file. Each line of output is
// the JSON of one way's name, nanoseconds for a query, and number of hits.

import Foundation
import WhereforeStore

let objectCount = 1_000_000
let shelfCount = objectCount / 15
let roleMembers = 100_000

/// The books of one shelf are spread over the whole file.
func book(_ number: Int) -> QueryObject {
  let date = Timestamp(milliseconds: 1_600_000_000_000 + Int64(number) * 60_000).description
  let shelf = number % shelfCount
  return [
    "objectId": "b\(number)", "createdAt": .string(date), "updatedAt": .string(date),
    "title": "Élan \(shelf), volume \(number)", "shelf": shelf.queryValue,
    "price": .double(Double(number % 4000) / 100), "inPrint": .bool(number % 3 > 0), "tags": ["maps", "tag\(shelf)"],
    "details": ["pages": (number % 900).queryValue, "language": "en"], "ACL": ["role:readers": ["read": true]],
    "owner": .pointer(ObjectPointer(className: "_User", objectId: "u\(number % 5000)")),
  ]
}

func fill(_ store: ObjectStore) throws {
  for start in stride(from: 0, to: objectCount, by: 50_000) {
    try store.pin((start..<start + 50_000).map(book), className: "Book")
  }
  for key in ["shelf", "tags", "title"] { try store.createIndex(on: key, className: "Book") }
  let role = try store.pin(["objectId": "r", "name": "readers"], className: "_Role")
  try store.setMembers((0..<roleMembers).map { "u\($0)" }, ofRelation: "users", in: role)
}

/// A way of finding the books of one shelf.
typealias Way = (name: String, find: (Int) throws -> [QueryObject])

/// The ways take turns in short rounds, so that other work on the machine does not move the median.
func compare(_ ways: Way...) throws {
  let queriesPerRound = 5
  var times = ways.map { _ in [Double]() }
  for round in 0..<501 * ways.count {
    let shelves = (0..<queriesPerRound).map { (round * queriesPerRound + $0) * 7919 % shelfCount }
    let time = try ContinuousClock().measure { for shelf in shelves { _ = try ways[round % ways.count].find(shelf) } }
    times[round % ways.count].append(time / .nanoseconds(queriesPerRound))
  }
  let answers = try ways.map { Set(try $0.find(7)) }
  guard Set(answers).count == 1 else { throw HandWrittenQuery.Failure(message: "The ways give different objects.") }
  for (way, times) in zip(ways, times) {
    let median = times.sorted()[times.count / 2]
    let result: QueryObject = ["name": .string(way.name), "ns": .double(median), "answer": answers[0].count.queryValue]
    print(result.json)
  }
}

let directory = FileManager.default.temporaryDirectory.appending(path: "wherefore-benchmark-\(UUID())")
try FileManager.default.createDirectory(at: directory, withIntermediateDirectories: true)
defer { try? FileManager.default.removeItem(at: directory) }
let path = directory.appending(path: "books.sqlite").path
let store = try ObjectStore(path: path)
try fill(store)

func find(_ condition: Condition, as viewer: Viewer = .ignoringACLs) throws -> [QueryObject] {
  try store.run(ObjectQuery("Book").where(condition), as: viewer).objects
}

let byShelf = try HandWrittenQuery("SELECT doc FROM objects_1 WHERE doc ->> '$.shelf' = ?", path: path)
try compare(
  ("value", { try find(Field("shelf") == $0) }), ("value by hand", byShelf.objects),
  ("value as a viewer", { try find(Field("shelf") == $0, as: .user("u7")) }))
try compare(
  ("id", { try find(Field("objectId") == "b\($0)") }),
  ("id as a viewer", { try find(Field("objectId") == "b\($0)", as: .user("u7")) }))

let byTag = try HandWrittenQuery(
  "SELECT doc FROM tags JOIN objects_1 ON id = book WHERE tag = 'tag' || ?", path: path,
  setUp: """
    CREATE TEMP TABLE tags (tag, book, PRIMARY KEY (tag, book)) WITHOUT ROWID;
    INSERT INTO tags SELECT value, o.id FROM objects_1 AS o, json_each(doc, '$.tags')
    """)
try compare(("element", { try find(Field("tags").contains("tag\($0)")) }), ("element by hand", byTag.objects))

let byTitle = try HandWrittenQuery(
  "SELECT doc FROM titles JOIN objects_1 ON id = book WHERE title BETWEEN 'elan ' || ?1 || ',' AND 'elan ' || ?1 || '-'",
  path: path,
  setUp: """
    CREATE TEMP TABLE titles (title, book, PRIMARY KEY (title, book)) WITHOUT ROWID;
    INSERT INTO titles SELECT lower(replace(doc ->> '$.title', 'É', 'e')), id FROM objects_1
    """)
try compare(
  (
    "prefix", { try find(Field("title").hasPrefix("ELAN \($0),", options: [.caseInsensitive, .diacriticInsensitive])) }
  ),
  ("prefix by hand", byTitle.objects))
