import Foundation
import Testing
import Wherefore
import WhereforeTestSupport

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

  private static func parseWorld(_: Int, random: inout SeededRandom) throws -> World {
    try World(hasSchema: true, random: &random)
  }

  private func compare(on server: MongoServer, worlds: Differential.WorldMaker, queries: Int, answering share: Int)
    throws
  {
    let name = UUID().uuidString
    let contender = Contender("MongoDB") { world in
      let database = try MongoDatabase(world, on: server, name: name)
      return { query, viewer in
        // A plain collection has pairs of numbers for its points.
        let isGeo = ["within(", "near(", "distance("].contains(where: query.condition.formatString.contains)
        guard world.catalog != nil || !isGeo else { return nil }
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
