import Foundation
import Testing
import Wherefore
import WhereforeTestSupport

/// Queries at the size limits. Each gives what it gives in memory, or is refused by us. MongoDB may fail on none.
struct MongoExtremeQueryTests {
  private static let fields: [String: FieldType] = [
    "n": .number, "s": .string, "list": .array, "meta": .object, "next": .pointer(to: "Item"),
    "peers": .pointers(to: "Item"),
  ]

  private func database(isParse: Bool) throws -> MongoDatabase {
    let items = (0..<6).map { number -> QueryObject in
      let next = QueryValue.pointer(ObjectPointer(className: "Item", objectId: "i\((number + 1) % 5)"))
      var item: QueryObject = [
        "n": .double(Double(number) / 2), "s": "s\(number)", "meta": ["k": number.queryValue],
        "list": [number.queryValue, ["list": [number.queryValue]]],
      ]
      if isParse { (item["next"], item["peers"]) = (next, [next]) }
      return item
    }
    return try MongoDatabase(items: items, fields: isParse ? Self.fields : nil)
  }

  private func query(_ format: String, _ arguments: any QueryArgument...) throws -> ObjectQuery {
    ObjectQuery("Item").where(try Condition(parsing: format, arguments: arguments))
  }

  private func nested(_ core: String, upTo deepest: Int, _ wrap: (String, Int) -> String) -> [String] {
    var text = core
    return (1...deepest).compactMap { level in
      text = wrap(text, level)
      return level < 4 || level % 6 == 0 || level == deepest ? text : nil
    }
  }

  private func deepQueries() throws -> [ObjectQuery] {
    var formats = nested("n == 1", upTo: 63) { $1 % 2 == 0 ? "n < \($1) AND (\($0))" : "s == 's\($1)' OR (\($0))" }
    formats += nested("n > 1", upTo: 31) { "NOT (n > \($1) OR \($0))" }
    formats += nested("n > 1", upTo: 20) { "SUBQUERY(list, $x\($1), $x\($1) > 2 AND \($0)).@count == 1" }
    formats += nested("n > 1", upTo: 20) { "SUBQUERY(meta.k, $x\($1), \($0)).@count > 0" }
    formats += nested("n >= 1", upTo: 21) { inner, _ in "next IN query('Item', \(inner)) AND n < 9" }
    formats += nested("n > 1", upTo: 20) { inner, _ in "next." + inner }
    formats += nested("n > 1", upTo: 20) { inner, _ in "peers." + inner }
    formats += nested("n >= 1", upTo: 12) { inner, _ in "n < 9 AND (n < 1 OR list IN query('Item', \(inner)))" }
    for function in ["abs", "max", "sum", "lowercase", "mode", "median"] {
      formats += nested("meta.k", upTo: 60) { inner, _ in "\(function)(\(inner))" }.map { $0 + " == n" }
    }
    for step in [".list", ".#length", "[0]", "[LAST]", "[n]"] {
      formats += nested("list", upTo: 60) { inner, _ in inner + step }.flatMap { [$0 + " == nil", $0 + " == n"] }
    }
    let shaped = ["list", "meta", "next", "peers"].flatMap { key in
      nested(key, upTo: 30) { inner, _ in inner + "." + key }.flatMap { path in
        let all = ObjectQuery("Item")
        return [all.include(path), all.select(path), all.exclude(path), all.order(by: .ascending(path))]
      }
    }
    return try formats.map { try query($0) } + shaped
  }

  /// An overflow would end the process, so coming to an end is the test.
  @Test(arguments: [true, false]) func theDeepestFitASmallStack(isParse: Bool) async throws {
    let queries = try deepQueries()
    let options = CompileOptions(catalog: isParse ? SchemaCatalog(["Item": Self.fields]) : nil).silent
    let written = await withCheckedContinuation { continuation in
      let thread = Thread {
        let commands = queries.compactMap { try? $0.mongoCommand(as: .user("u1"), options: options).json }
        continuation.resume(returning: commands.count)
      }
      thread.stackSize = 512 << 10
      thread.start()
    }
    #expect(written > queries.count / 4)
  }

  @Test(.needsMongoDB, arguments: [true, false]) func theDeepestAreAnsweredOrRefused(isParse: Bool) throws {
    let database = try database(isParse: isParse)
    for query in try deepQueries() {
      guard (try? query.mongoCommand(as: .anonymous, options: database.world.options)) != nil else { continue }
      let note: Comment = "\(query.condition.formatString.prefix(200)) \(query.sortKeys) \(query.shape.projection)"
      let expected = try database.expectedIds(query, as: .anonymous)
      #expect(throws: Never.self, note) {
        let found = try database.ids(query, as: .anonymous)
        #expect(Set(found) == Set(expected), note)
      }
    }
  }

  @Test(.needsMongoDB, arguments: [true, false]) func theWidestAreAnswered(isParse: Bool) throws {
    let database = try database(isParse: isParse)
    let range = 2..<100_002
    let queries = [
      try query("n IN %@", range.map { Double($0) / 10 }), try query("NOT (s IN %@)", range.map { "s\($0)" }),
      try query("n + 1 IN %@", Array(range)),
      try query((2..<10_002).map { "n >= \($0)" }.joined(separator: " OR ")),
      try query((2..<10_002).map { "n < \($0)" }.joined(separator: " AND ")),
    ]
    for query in queries { #expect(try Set(database.ids(query)) == Set(database.expectedIds(query))) }
  }
}
