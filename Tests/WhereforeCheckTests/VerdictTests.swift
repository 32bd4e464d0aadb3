import Testing
import Wherefore
import WhereforeDatabaseSupport
import WhereforeTestSupport

@Suite struct VerdictTests {
  private static let targets: [QueryTarget] = [
    .memory, .parseServer, .parse(.server, database: .postgres), .parse(.iOSSDK), .parse(.las), .sql(.sqlite),
    .sql(.postgres), .mongodb(),
  ]

  @Test func theDocumentedTableIsTrue() throws {
    let rows = try Page("docs/targets.md").table(under: "Verdicts")
    #expect(rows.count > 30)
    for row in rows {
      let verdicts = Self.targets.map { target in
        guard let found = try? players(row[0]).diagnostics(for: target, options: withSchema) else { return "no" }
        if found.contains(where: { $0.severity == .error }) { return "no" }
        if found.contains(where: { $0.kind == .hazard }) { return "hazard" }
        return found.contains { $0.code == "functions-needed" } ? "functions" : "yes"
      }
      #expect([row[0]] + verdicts == row)
    }
  }

  @Test func everyRefusedClauseIsNamedByItsPlace() throws {
    let query = try players("score > level AND name == 'a' AND (score * 2 > 1 OR ALL nums > 1)")
    #expect(query.diagnostics(for: .parseServer, options: withSchema).map(\.offset) == [0, 35, 52])
    let searches = try players("search(bio, 'a') OR team IN query('Team', search(town, 'b'))")
    #expect(searches.diagnostics(for: .memory, options: withSchema).map(\.offset) == [0, 42])
  }

  @Test func registeredFunctionsNeedNoWarning() throws {
    #expect(try players("name MATCHES '(ab)+'").codes(for: .sql(.sqlite, hasFunctions: true)) == [])
  }

  @Test func anInterpolatedValueMayStandInParentheses() throws {
    #expect(try Condition(format: "score IN (\([1, 2]))") == Condition(format: "score IN {1, 2}"))
  }

  /// Expanding these to an OR of ANDs, or asking about each clause with all the others, would not end.
  @Test(
    arguments: [
      (0..<10_000).map { "k\($0) > \($0)" }.joined(separator: " OR "),
      (0..<30).map { "(a\($0) == 1 OR b\($0) == 1)" }.joined(separator: " AND "),
    ].map(WideCondition.init))
  func wideConditionsAreJudgedAndPlanned(_ wide: WideCondition) throws {
    let query = try players(wide.format)
    #expect(query.codes(for: .parseServer, options: CompileOptions()) == [])
    #expect(try query.plan(for: .parseServer).remainder == nil)
    #expect(query.codes(for: .parse(.iOSSDK), options: CompileOptions()) == ["sdk-refuses"])
    #expect(try query.plan(for: .parse(.iOSSDK)).remainder != nil)
  }

  struct WideCondition: CustomTestStringConvertible {
    let format: String

    var testDescription: String { String(format.prefix(30)) }
  }
}
