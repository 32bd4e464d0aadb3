import Foundation
import Testing
import Wherefore
import WhereforeTestSupport

@testable import WhereforeMongo

/// Generated queries on generated data, against the naive evaluator and the matcher.
@Suite(.needsMongoDB) struct MongoAgreementTests {
  /// The same objects with nothing in them that only Parse's storage form has.
  private static func plainWorld(_: Int, random: inout SeededRandom) throws -> World {
    func plain(_ value: QueryValue) -> QueryValue {
      if let elements = value.array { return .array(elements.map(plain)) }
      if let object = value.object, object["__type"] == nil {
        return .object(QueryObject(object.map { ($0.key, plain($0.value)) }))
      }
      return [.pointer, .file, .point, .polygon, .object].contains(value.type) ? "a" : value
    }
    let world = try World(hasSchema: false, random: &random)
    let objects = world.objects.filter { !$0.key.hasPrefix("_") }.mapValues { objects in
      objects.map { object in
        var object = plain(.object(object)).object ?? [:]
        object["createdAt"] = object["createdAt"]?.string.flatMap(Timestamp.init(iso8601:)).map(QueryValue.date)
        return object
      }
    }
    return World(objects: objects)
  }

  /// A plain world in which some of the text is that of an ObjectId or a UUID.
  private static func identifierWorld(seed: Int, random: inout SeededRandom) throws -> World {
    let objectIds = ["a", "ab", "1", "b0"].map { $0.padding(toLength: 24, withPad: "0a", startingAt: 0) }
    let texts = objectIds + (seed % 2 == 0 ? [] : ["ab", "12"].map { $0 + "000000-0000-4000-8000-00000000000a" })
    func changed(_ value: QueryValue) -> QueryValue {
      if let elements = value.array { return .array(elements.map(changed)) }
      guard let object = value.object else {
        return value.type == .string && random.chance(40) ? .string(texts[random.below(texts.count)]) : value
      }
      return .object(QueryObject(object.map { ($0, ["objectId", "ACL"].contains($0) ? $1 : changed($1)) }))
    }
    var world = try plainWorld(seed, random: &random)
    for name in world.objects.keys.sorted() {
      world.objects[name] = world.objects[name]?.compactMap { changed(.object($0)).object }
    }
    return world
  }

  /// Stores two in three of such texts as the ObjectId or the UUID itself.
  private static func storeIdentifiers(in database: MongoDatabase) throws {
    var count = 0
    func stored(_ value: MongoValue) -> MongoValue {
      if let elements = value.elements { return .array(elements.map(stored)) }
      if let fields = value.fields { return .document(fields.map { .init($0.name, stored($0.value)) }) }
      guard case .string(let text) = value else { return value }
      count += 1
      return Identifier.allCases.compactMap { count % 3 == 0 ? nil : $0.value(spelled: text) }.first ?? value
    }
    for (name, objects) in database.world.objects.sorted(by: { $0.key < $1.key }) where !objects.isEmpty {
      try database.run(["delete": .string(name), "deletes": [["q": [:], "limit": 0]]])
      try database.run(["insert": .string(name), "documents": stored(MongoValue(nested: objects.queryValue))])
    }
  }

  private static func parseWorld(_: Int, random: inout SeededRandom) throws -> World {
    try World(hasSchema: true, random: &random)
  }

  /// A plain collection has pairs of numbers for its points.
  private static func isGeo(_ query: ObjectQuery) -> Bool {
    ["within(", "near(", "distance("].contains(where: query.condition.formatString.contains)
  }

  private func compare(on server: MongoServer, worlds: Differential.WorldMaker, queries: Int, answering share: Int)
    throws
  {
    let name = UUID().uuidString
    let contender = Contender("MongoDB") { world in
      let database = try MongoDatabase(world, on: server, name: name)
      return { query, viewer in
        guard world.catalog != nil || !Self.isGeo(query) else { return nil }
        do {
          let ids = try database.ids(query, as: viewer)
          if !query.shape.page.isPartial, query.restriction == nil, world.ownedClasses.isEmpty {
            #expect(try database.count(query, as: viewer) == ids.count, "\(query.condition.formatString)")
          }
          return ids
        } catch let failure as MongoFailure where failure.isStop {
          return nil
        }
      }
    }
    let report = try Differential.run([contender], queries: queries, worlds: worlds)
    #expect(report.failure == nil, "\(report.failure ?? "")")
    #expect(report.answered[contender.name, default: 0] >= report.queries * share / 100)
  }

  @Test func parseStorageAgrees() throws {
    try compare(on: .alone, worlds: Self.parseWorld, queries: 3000, answering: 90)
  }

  @Test func parseStorageAgreesOnTwoShards() throws {
    try compare(on: .sharded, worlds: Self.parseWorld, queries: 1000, answering: 90)
  }

  @Test func plainCollectionsAgree() throws {
    try compare(on: .alone, worlds: Self.plainWorld, queries: 3000, answering: 60)
  }

  @Test func identifiersAgreeWithTheirText() throws {
    let name = UUID().uuidString
    let contender = Contender("MongoDB") { world in
      let database = try MongoDatabase(world, name: name)
      try Self.storeIdentifiers(in: database)
      return { query, viewer in
        // MongoDB sorts a field that mixes these with strings by type.
        guard !Self.isGeo(query),
          try !query.mongoCommand(as: viewer, options: world.options).json.contains(#/"\$?sort":/#)
        else { return nil }
        do { return try database.ids(query, as: viewer) } catch let failure as MongoFailure where failure.isStop {
          return nil
        }
      }
    }
    let report = try Differential.run([contender], queries: 3000, worlds: Self.identifierWorld)
    #expect(report.failure == nil, "\(report.failure ?? "")")
    #expect(report.answered[contender.name, default: 0] >= report.queries * 40 / 100)
  }

  @Test(arguments: [true, false]) func cursorsGiveEveryObjectOnceAndInOrder(isParse: Bool) throws {
    let name = UUID().uuidString
    var compared = 0
    for seed in 1...40 {
      var random = SeededRandom(seed: seed)
      let world = try (isParse ? Self.parseWorld : Self.plainWorld)(seed, &random)
      let database = try MongoDatabase(world, name: name)
      let query = world.query(orderedBy: &random)
      do {
        let pages = try world.pages(of: query, size: 5) { try database.ids($0) }
        #expect(try pages == database.expectedIds(query.after(nil)), "seed \(seed): \(query.sortKeys)")
        compared += 1
      } catch let failure as MongoFailure where failure.isStop {}
    }
    #expect(compared >= 30)
  }

  /// The runner judges only ids. This judges the objects, with their projections and includes, and the counts.
  @Test func theRecordedCasesGiveTheMatchersObjects() throws {
    let world = try Corpus.world(hasSchema: true)
    let database = try MongoDatabase(world)
    var compared = 0
    for recorded in try Corpus.cases("where") where recorded.ids != nil {
      let query = try recorded.query()
      let projects = query.shape.projection != Projection()
      guard projects || query.asksForCount || recorded.id.hasSuffix("00") else { continue }
      // The matcher would add the roles that the data gives.
      let objects = world.objects.filter { $0.key != "_Role" || query.className == "_Role" }
      let ordered = query.sortKeys.isEmpty ? query.order(by: .ascending("objectId")) : query
      let expected = try ordered.run(on: objects, as: recorded.viewer, options: world.options)
      let found = try database.objects(ordered, as: recorded.viewer)
      #expect(found == expected.objects, "\(recorded.id)")
      if let count = expected.count {
        #expect(try database.count(query, as: recorded.viewer) == count, "\(recorded.id)")
      }
      compared += 1
    }
    #expect(compared > 100)
  }
}
