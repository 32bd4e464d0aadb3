import Foundation
import Testing
import Wherefore
import WhereforeDatabaseSupport
import WhereforeTestSupport

/// Generated queries on generated relational databases, against the matcher on the same graph of objects.
/// `WHEREFORE_QUERIES` lengthens a run.
@Suite struct RelationalDifferentialTests {
  private static let queriesPerWorld = 100
  private static let worlds =
    (ProcessInfo.processInfo.environment["WHEREFORE_QUERIES"].flatMap { Int($0) } ?? 1600) / queriesPerWorld

  @Test(arguments: Engine.available) func theRowsEqualTheMatchers(engine: Engine) throws {
    var (asked, answered, selective) = (0, 0, 0)
    for seed in 0..<Self.worlds {
      let tables = try RelationalWorld(engine, seed: seed)
      var generator = QueryGenerator(for: tables.world, seed: seed)
      for _ in 0..<Self.queriesPerWorld {
        let query = generator.query(depth: 2)
        let text = "\(query.condition.formatString) \(query.shape.order.map(\.spelling))"
        // The tables lack these keys, and a column cannot tell null from missing.
        guard !text.contains(#/createdAt|absent|IN SELF|containedBy\(\w+\./#), let expected = tables.matches(query)
        else { continue }
        asked += 1
        do {
          let found = try tables.column("objectId", of: try tables.sql(query))
          let isSame = query.shape.order.isEmpty ? found.sorted() == expected.sorted() : found == expected
          #expect(isSame, "Seed \(seed): \(text) gives \(found) for \(expected)\n\n\(tables.script)")
          answered += 1
          if (1..<12).contains(expected.count) { selective += 1 }
        } catch let error as QueryError where error.isRefusal {
          continue
        } catch let failure as EngineFailure where failure.isStop {
          continue
        } catch {
          Issue.record("Seed \(seed): \(text) fails with \(error)\n\n\(tables.script)")
        }
      }
    }
    #expect(answered >= asked * 95 / 100)
    #expect(selective >= asked / 5)
  }

  @Test(arguments: Engine.available) func pagesGiveEveryRowOnceInTheMatchersOrder(engine: Engine) throws {
    for seed in 0..<Self.worlds {
      let tables = try RelationalWorld(engine, seed: seed)
      var random = SeededRandom(seed: seed)
      for _ in 0..<6 {
        let keys = random.some(0...3) { random in
          let (key, options) = (random.pick(tables.sortPaths), random.pick(["", "", "[c]", "[cd]"]))
          return random.pick(["", "-"]) + key + options
        }
        let query = ObjectQuery("Item").order(by: SortKey.list(keys.joined(separator: ",")))
        let story: Comment = "Seed \(seed): \(keys)\n\n\(tables.script)"
        #expect(throws: Never.self, story) {
          var found: [String] = []
          var cursor: QueryCursor?
          let size = 1 + random.below(4)
          repeat {
            let sql = try tables.sql(query.after(cursor).limit(size))
            found += try tables.column("objectId", of: sql)
            cursor = try tables.column("_cursor", of: sql).last.map(QueryCursor.init)
          } while cursor != nil && found.count <= 12
          #expect(found == tables.matches(query.after(nil)), story)
          #expect(Set(found).count == 12, story)
        }
      }
    }
  }
}

extension RelationalWorld {
  /// Nil for a query that is not valid on these types.
  fileprivate func matches(_ query: ObjectQuery) -> [String]? {
    try? query.run(on: world.objects, as: .ignoringACLs, options: world.options).objects.compactMap(\.objectId)
  }

  /// Every column and to-one of `Item`, and those that one to-one leads to.
  fileprivate var sortPaths: [String] {
    func keys(of className: String) -> [String] {
      World.keys.filter { world.type(of: $0, in: className)?.isRelation != true }
    }
    return keys(of: "Item").flatMap { key in
      [key] + (world.type(of: key, in: "Item")?.targetClass.map(keys) ?? []).map { "\(key).\($0)" }
    }
  }
}
