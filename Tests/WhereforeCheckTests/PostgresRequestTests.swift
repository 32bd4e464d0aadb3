import Testing
import Wherefore
import WhereforeTestSupport

/// Requests for a Parse Server on PostgreSQL. The conformance cases and the client's tests check what they answer.
@Suite struct PostgresRequestTests {
  private let postgres = QueryTarget.parse(database: .postgres)
  private let quiet = CompileOptions(catalog: schema) { _ in }

  private func errors(_ query: ObjectQuery, on target: QueryTarget) -> [String] {
    query.diagnostics(for: target, options: withSchema).filter { $0.severity == .error }.map(\.code)
  }

  @Test func theDocumentedSpellingsAreWritten() throws {
    let rows = try Page("docs/targets.md").table(under: "Parse Server on PostgreSQL")
    #expect(rows.count > 5)
    for row in rows { #expect(try players(row[0]).parseWhere(database: .postgres, options: quiet) == row[1]) }
  }

  @Test func theDocumentedRefusalsAreLeftToAPlan() throws {
    let rows = try Page("docs/targets.md").rows(withColumns: ["Refused", "Example"])
    #expect(rows.count > 3)
    for row in rows {
      let query = try players("level > 3 AND " + row[1])
      #expect(errors(query, on: .parseServer) == [], "\(row[1])")
      #expect(errors(query, on: postgres) == ["unsupported-clause"], "\(row[1])")
      let pushed = try? query.plan(for: postgres, options: quiet).pushed.condition.formatString
      #expect(pushed == (row[1].hasPrefix("search") ? nil : "level > 3"), "\(row[1])")
    }
  }

  @Test(arguments: [
    ("TRUEPREDICATE", "createdAt", true), ("TRUEPREDICATE", "score", false), ("score > 1", "score", true),
    ("score > 1 OR level > 1", "score", false), ("score != 1", "score", false), ("score != nil", "score", true),
    ("name != nil", "name", false), ("TRUEPREDICATE", "objectId", false),
  ])
  func anOrderIsSentOnlyIfNeitherNilNorTheCollationHasASay(format: String, key: String, isSent: Bool) throws {
    let query = try players(format).order(by: .descending(key)).limit(5)
    #expect(errors(query, on: postgres) == (isSent ? [] : ["unsupported-order"]))
    #expect(try (query.plan(for: postgres, options: quiet).remainder == nil) == isSent)
  }

  /// With no condition, the server gives the master key the planner's estimate.
  @Test func aCountHasACondition() throws {
    let request = try ObjectQuery("Player").withCount().limit(0).restRequest(database: .postgres, options: quiet)
    #expect(request.parameters.json == #"{"where":{"objectId":{"$ne":null}},"limit":0,"count":1}"#)
  }

  @Test func withNoSchemaEachColumnsTypeIsAnAssumption() throws {
    #expect(try players("level == 3").codes(for: postgres, options: CompileOptions()) == ["assumed-type"])
    #expect(try players("level == 3").codes(for: postgres) == [])
  }

  @Test func withNoSchemaAQuantifierStillSaysThatItsKeyIsAnArray() throws {
    let options = CompileOptions { _ in }
    #expect(
      try players("ANY tags == 'a'").parseWhere(database: .postgres, options: options) == #"{"tags":{"$in":["a"]}}"#)
    for format in ["ANY nums > 1", "NONE nums > 1", "ANY tags BEGINSWITH 'a'", "ANY items.sku == 'cap'"] {
      #expect(try players(format).codes(for: postgres, options: options).contains("unsupported-clause"), "\(format)")
    }
  }

  @Test func whatIsTooLargeIsRefused() {
    let players = ObjectQuery("Player")
    #expect(errors(players.where(Field("name") > String(repeating: "a", count: 60)), on: postgres) == [])
    #expect(errors(players.where(Field("name") > String(repeating: "a", count: 61)), on: postgres).count == 1)
    #expect(errors(players.where(Field("level").isIn(Array(1...50_000))), on: postgres) == ["target-limit"])
  }
}
