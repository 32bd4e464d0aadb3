import Foundation
import Testing
import Wherefore
import WhereforeTestSupport

extension Trait where Self == ConditionTrait {
  /// For the tests that `make test-mongodb` runs, and `make test` skips.
  static var needsMongoDB: Self { .enabled(if: MongoServer.python != nil, "Run with make test-mongodb.") }
}

struct MongoFailure: Error, CustomStringConvertible {
  let description: String

  /// Whether the command gave up by design, on data for which it has no exact answer.
  var isStop: Bool { description.contains("Wherefore stops, because") }
}

/// A server or a cluster behind `driver.py`. It starts at the first request, and ends with the tests.
final class MongoServer: @unchecked Sendable {
  static let python = ProcessInfo.processInfo.environment["WHEREFORE_TEST_PYTHON"]
  static let alone = MongoServer(arguments: [])
  static let sharded = MongoServer(arguments: ["sharded"])

  private let lock = NSLock()
  private let process = Process()
  private let (input, output) = (Pipe(), Pipe())

  private init(arguments: [String]) {
    process.executableURL = URL(fileURLWithPath: Self.python ?? "")
    process.arguments = [Project.root.appendingPathComponent("Tests/WhereforeMongoTests/driver.py").path] + arguments
    (process.standardInput, process.standardOutput) = (input, output)
  }

  /// The documents of the answer, each in canonical Extended JSON.
  func send(_ request: QueryObject) throws -> [String] {
    let answer = try lock.withLock {
      if process.processIdentifier <= 0 { try process.run() }
      try input.fileHandleForWriting.write(contentsOf: Data((request.json + "\n").utf8))
      var line = Data()
      while line.last != UInt8(ascii: "\n") {
        let more = output.fileHandleForReading.availableData
        guard !more.isEmpty else { throw MongoFailure(description: "driver.py has ended.") }
        line += more
      }
      return try QueryObject(json: String(decoding: line, as: UTF8.self))
    }
    if let error = answer["error"]?.string { throw MongoFailure(description: error) }
    return answer["documents"]?.array?.compactMap(\.string) ?? []
  }
}

/// A database of one test's own, with a world in it. A world with a schema is stored as Parse Server stores it.
struct MongoDatabase {
  let server: MongoServer
  let name: String
  let world: World

  init(_ world: World, on server: MongoServer = .alone, name: String = UUID().uuidString) throws {
    (self.server, self.name, self.world) = (server, name, world)
    let layout: QueryValue = world.catalog == nil ? "plain" : "parse"
    _ = try server.send(["database": .string(name), "layout": layout, "load": world.objects.queryValue])
  }

  /// A class `Item` whose objects have the ids `i0`, `i1` and so on. With no fields, it is a plain collection.
  init(items: [QueryObject], fields: [String: FieldType]? = nil, on server: MongoServer = .alone) throws {
    let objects = items.enumerated().map { position, item in
      var item = item
      item["objectId"] = .string("i\(position)")
      return item
    }
    try self.init(World(objects: ["Item": objects], catalog: fields.map { SchemaCatalog(["Item": $0]) }), on: server)
  }

  @discardableResult
  func run(_ command: MongoValue) throws -> [String] {
    try server.send(["database": .string(name), "command": .string(command.json)])
  }

  func objects(_ query: ObjectQuery, as viewer: Viewer = .ignoringACLs, layout: MongoLayout? = nil) throws
    -> [QueryObject]
  {
    let command = try query.mongoCommand(layout: layout, as: viewer, options: world.options)
    return try run(command.document).map(command.object(fromJSON:))
  }

  func ids(_ query: ObjectQuery, as viewer: Viewer = .ignoringACLs) throws -> [String] {
    try objects(query, as: viewer).compactMap(\.objectId)
  }

  /// The ids of the `Item`s that pass, in the order of the ids, once the matcher is seen to give the same.
  func ids(where format: String, _ arguments: any QueryArgument..., as viewer: Viewer = .ignoringACLs) throws
    -> [String]
  {
    let query = ObjectQuery("Item").where(try Condition(parsing: format, arguments: arguments))
    let found = try ids(query, as: viewer).sorted()
    #expect(try found == expectedIds(query, as: viewer).sorted(), "\(format)")
    return found
  }

  func expectedIds(_ query: ObjectQuery, as viewer: Viewer = .ignoringACLs) throws -> [String] {
    try query.run(on: world.objects, as: viewer, options: world.options).objects.compactMap(\.objectId)
  }

  func count(_ query: ObjectQuery, as viewer: Viewer = .ignoringACLs) throws -> Int {
    let documents = try run(query.mongoCount(as: viewer, options: world.options))
    let count = try documents.first.map { try QueryObject(json: $0) }?["count"]?.object?["$numberInt"]?.string
    return count.flatMap { Int($0) } ?? 0
  }

  func addIndex(_ keys: MongoValue, to collection: String = "Item") throws {
    let name = keys.json.filter { $0.isLetter || $0.isNumber }
    try run(["createIndexes": .string(collection), "indexes": [["key": keys, "name": .string(name)]]])
  }

  /// What `explain` says of a query once it has run it.
  func explanation(of query: ObjectQuery, as viewer: Viewer = .ignoringACLs) throws -> QueryValue {
    let command = try query.mongoCommand(as: viewer, options: world.options)
    let text = try run(["explain": command.document, "verbosity": "executionStats"]).joined()
    // It quotes the command, whose expressions only look like REST's values.
    return try QueryValue(json: text.replacingOccurrences(of: "__type", with: "type"))
  }
}

extension QueryValue {
  /// Every value under a key, at any depth.
  func values(under key: String) -> [QueryValue] {
    (object?[key].map { [$0] } ?? []) + children.flatMap { $0.values(under: key) }
  }
}
