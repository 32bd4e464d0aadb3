import Foundation
import Testing
import WhereforeClient
import WhereforeTestSupport

/// Generated queries on generated data, through the client and a stand-in that refuses every unsafe spelling.
@Suite struct ClientDifferentialTests {
  @Test(arguments: ParseDatabase.allCases, [true, false])
  func generatedQueriesGiveTheSameObjectsFromAServer(on database: ParseDatabase, hasSchema: Bool) async throws {
    let server = try ScriptedServer(database, maxLimit: 5)
    let contender = Contender("client") { world in
      let data = try Self.control(for: world)
      _ = try waiting { try await server.control(data).objectsSent }
      return { query, viewer in
        var client = try viewer.ignoresACLs ? server.master() : server.client(as: viewer.userId)
        let options = CompileOptions(catalog: hasSchema ? world.catalog : nil, now: world.clock) { _ in }
        client.configuration.options = options
        client.configuration.retries = 0
        // A few queries mean something else in memory too, once the schema is taken away.
        let inMemory = try [options, world.options].map {
          try query.run(on: world.objects, as: viewer, options: $0).ids
        }
        guard inMemory[0] == inMemory[1] else { return nil }
        do {
          return try waiting { [client] in try await client.fetch(query).ids }
        } catch let error as ParseClientError where error.message.contains("rounding decides") {
          return nil
        }
      }
    }
    nonisolated(unsafe) let contenders = [contender]
    let (failure, share) = try await onThread {
      let report = try Differential.run(contenders, queries: 200) { try Self.world(on: database, random: &$1) }
      return (report.failure, Double(report.answered["client", default: 0]) / Double(report.queries))
    }
    #expect(failure == nil, "\(failure ?? "")")
    #expect(share > 0.95)
  }

  @Test(arguments: ParseDatabase.allCases, [true, false])
  func pagesByCursorGiveEveryObjectOnce(on database: ParseDatabase, hasSchema: Bool) async throws {
    let server = try ScriptedServer(database, maxLimit: 5)
    let faults = try await onThread {
      var (random, faults) = (SeededRandom(seed: 15), [String]())
      for _ in 0..<3 {
        let world = try Self.world(on: database, random: &random)
        let data = try Self.control(for: world)
        _ = try waiting { try await server.control(data).objectsSent }
        var client = try server.master()
        client.configuration.options = CompileOptions(catalog: hasSchema ? world.catalog : nil) { _ in }
        for _ in 0..<5 {
          let query = world.query(orderedBy: &random)
          let paged = try world.pages(of: query, size: 4) { page in
            try waiting { [client] in try await client.fetch(page).ids }
          }
          let whole = try query.after(nil).run(on: world.objects, as: .ignoringACLs, options: world.options).ids
          if paged != whole { faults.append("\(query.shape.order.map(\.spelling)): \(paged ?? []) for \(whole)") }
        }
      }
      return faults
    }
    #expect(faults == [])
  }

  /// A world as a server could hold it. The stand-in knows no class permissions.
  private static func world(on database: ParseDatabase, random: inout SeededRandom) throws -> World {
    var world = try World(hasSchema: true, random: &random)
    let keys = Set(
      (World.keys + ["tenant", "user", "objectId", "createdAt", "updatedAt", "ACL"]).map { ExactString($0) })
    world.catalog = world.catalog?.keeping(["Item": keys, "Owner": keys])
    world.ownedClasses = []
    world.protectedClasses = []
    let ids = Set(World.classNames.flatMap { world.objects[$0] ?? [] }.compactMap { $0["objectId"] })
    world.objects = world.objects.mapValues { objects in
      // No client can see the members of a Relation that were deleted.
      objects.filter { $0["relatedId"].map(ids.contains) ?? true }.map { object in
        let kept = object.filter {
          $0.value != .null || (database == .mongodb && !isPointer($0.key, in: object, world))
        }
        return QueryObject(kept.map { ($0.key, asDoubles($0.value)) })
      }
    }
    return world
  }

  /// Parse Server takes a Pointer that was saved as null for a missing one.
  private static func isPointer(_ key: String, in object: QueryObject, _ world: World) -> Bool {
    world.type(of: key, in: object.objectId?.hasPrefix("i") == true ? "Item" : "Owner")?.valueType == .pointer
  }

  private static func asDoubles(_ value: QueryValue) -> QueryValue {
    if let elements = value.array { return .array(elements.map(asDoubles)) }
    if let object = value.object { return .object(QueryObject(object.map { ($0.key, asDoubles($0.value)) })) }
    return value.double.map(QueryValue.double) ?? value
  }

  private static func control(for world: World) throws -> QueryObject {
    var objects = world.objects
    objects["_User"] = [["objectId": "u1"], ["objectId": "u2"]]
    objects["_Role"] = [["objectId": "r1", "name": "Staff"]]
    objects["_Join:users:_Role"] = [["owningId": "r1", "relatedId": "u2"]]
    let people = SchemaCatalog(["_User": [:], "_Role": ["name": .string]])
    let schema = try [world.catalog, people].flatMap { try QueryValue(json: $0?.json ?? "[]").children }
    return ["objects": objects.queryValue, "schema": .array(schema)]
  }
}

/// Runs blocking work on a thread of its own, so that the tasks that it waits for have theirs.
private func onThread<Value: Sendable>(_ work: @escaping @Sendable () throws -> Value) async throws -> Value {
  try await withCheckedThrowingContinuation { continuation in
    let thread = Thread { continuation.resume(with: Result(catching: work)) }
    thread.stackSize = 8 << 20
    thread.start()
  }
}

private func waiting<Value: Sendable>(for work: @escaping @Sendable () async throws -> Value) throws -> Value {
  let isDone = DispatchSemaphore(value: 0)
  nonisolated(unsafe) var outcome = Result<Value, any Error>.failure(CancellationError())
  Task.detached {
    do { outcome = .success(try await work()) } catch { outcome = .failure(error) }
    isDone.signal()
  }
  isDone.wait()
  return try outcome.get()
}
