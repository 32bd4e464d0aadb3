import Testing
import Wherefore
import WhereforeDatabaseSupport
import WhereforeTestSupport

@Suite struct SpellingTests {
  private let options = CompileOptions(
    catalog: SchemaCatalog(["Player": ["name": .string, "score": .number, "team": .pointer(to: "Team")]]),
    isStrict: true)

  @Test func aConditionIsABoundExpression() throws {
    let condition = try Condition(format: "score > 1000 AND name != 'Kim'")
    #expect(try condition.sqlExpression(.sqlite).text == "`score` > ?1 AND `name` COLLATE BINARY IS NOT ?2")
    let sql = try condition.sqlExpression(.postgres, alias: "p", firstPlaceholder: 3)
    #expect(sql.text == #""p"."score" > $3::bigint AND "p"."name" IS DISTINCT FROM $4::text"#)
    #expect(sql.bindings == [.integer(1000), .text("Kim")])
    #expect(sql.functions.isEmpty)
  }

  @Test func theDocumentedExamplesHold() throws {
    let rows = try Page("docs/sql.md").table(under: "Examples")
    #expect(rows.count >= 5)
    for row in rows {
      let condition = try Condition(parsing: row[0])
      #expect(
        try [.sqlite, .postgres].map { try condition.sqlExpression($0, alias: "p").inlined } == Array(row.dropFirst()))
    }
  }

  @Test func anOrIsSafeBesideAnAnd() throws {
    #expect(try Condition(format: "a == 1 OR b == 2").sqlExpression(.sqlite).inlined == "(`a` = 1 OR `b` = 2)")
  }

  @Test func aQueryIsASelectOrACount() throws {
    let query = ObjectQuery("Player").where(try Condition(format: "team == 't1'")).order(by: .descending("score"))
      .limit(5)
    #expect(
      try query.sql(.sqlite, as: .ignoringACLs, options: options).inlined
        == #"SELECT * FROM "Player" WHERE "Player"."team" COLLATE BINARY = 't1' ORDER BY "Player"."score" DESC LIMIT 5"#
    )
    #expect(
      try query.sqlCount(.postgres, as: .ignoringACLs, options: options).inlined
        == #"SELECT count(*) AS "count" FROM "Player" WHERE "Player"."team" = 't1'"#)
  }

  @Test(arguments: [
    ("name BEGINSWITH[c] 'é'", []), ("name LIKE 'a?c*'", []), ("name ==[d] 'e'", ["wherefore_fold"]),
    ("name MATCHES '[0-9]+'", ["wherefore_regexp"]), ("name LIKE[c] '*stra?e*'", []),
    ("name ==[c] 'ssssssssssss'", ["wherefore_fold"]), ("name LIKE[d] 'e?'", ["wherefore_like"]),
  ])
  func namesTheFunctionsThatSQLiteNeeds(format: String, functions: [String]) throws {
    #expect(try Condition(parsing: format).sqlExpression(.sqlite).functions == functions)
  }

  @Test func aRefusalPointsAtItsClause() throws {
    let condition = try Condition(parsing: #"score > 1 AND name MATCHES '(a)\\1'"#)
    let error = try #require(throws: QueryError.self) { try condition.sqlExpression(.postgres) }
    #expect(error.diagnostics.map(\.code) == ["unsupported-clause"])
    #expect(error.diagnostics.first?.offset == 14)
  }

  @Test func saysWhatItLeavesOutOrAssumes() throws {
    func codes(_ query: ObjectQuery) throws -> [String] {
      try errorCodes { _ = try query.sql(.sqlite, as: .anonymous, options: options) }
    }
    #expect(try codes(ObjectQuery("Player")) == [])
    #expect(try codes(ObjectQuery("Player").include("team")) == ["parts-left-out"])
    #expect(try codes(ObjectQuery("Unheard")).contains("assumed-table"))
  }

  @Test(arguments: [0, -1, 65_536, Int.max, Int.min])
  func refusesPlaceholdersThatTheEngineLacks(first: Int) throws {
    let condition = try Condition(format: "a == 1")
    #expect(try errorCodes { _ = try condition.sqlExpression(.postgres, firstPlaceholder: first) } == ["target-limit"])
  }
}
