import Testing
import Wherefore
import WhereforeDatabaseSupport

@Suite struct PlanTests {
  @Test(arguments: [
    ("level > 3 AND score > rating", "level > 3", "score > rating"),
    // The server would take a File in the Array for its name.
    (
      "level > 3 AND name IN select('items', query('Player', level > 1))", "level > 3",
      "name IN select('items', query('Player', level > 1))"
    ),
    ("level > 3 OR score > rating", "TRUEPREDICATE", "level > 3 OR score > rating"),
    ("NOT (level > 3 OR score > rating)", "NOT (level > 3)", "NOT (score > rating)"),
    (
      "(level > 3 AND score > rating) OR name == 'a'", "level > 3 OR name == 'a'",
      "(level > 3 AND score > rating) OR name == 'a'"
    ),
    ("NOT (level > 3 AND score > rating)", "TRUEPREDICATE", "NOT (level > 3 AND score > rating)"),
    (
      "near(home, geo(0, 179.9), km(99))", "within(home, circle(geo(0, 179.9), km(99)))",
      "near(home, geo(0, 179.9), km(99))"
    ),
  ])
  func pushesAllThatItCan(format: String, pushed: String, remainder: String) throws {
    let plan = try players(format).plan(for: .parseServer, options: withSchema)
    #expect(try plan.pushed.condition == Condition(parsing: pushed))
    #expect(try plan.remainder?.condition == Condition(parsing: remainder))
  }

  @Test func pagingAndCountsArePushedOnlyWhenNothingRemains() throws {
    let whole = try players("level > 3").order(by: .descending("score")).skip(2).limit(5).withCount().select("name")
    let plan = try whole.plan(for: .parseServer, options: withSchema)
    #expect(plan.pushed == whole && plan.remainder == nil && plan.assumptions == [])

    let split = try whole.where(Condition(format: "score > rating")).plan(for: .parseServer, options: withSchema)
    let parameters = try split.pushed.restRequest().parameters
    #expect(parameters == ["where": ["level": ["$gt": 3]], "order": "-score", "limit": 2_147_483_647, "count": 1])
    #expect(try split.remainder == players("score > rating").skip(2).limit(5).withCount().select("name"))
  }

  @Test func anOrderThatRemainsKeepsThePageWithIt() throws {
    let plan = try players("level > 3").order(by: .ascending("length")).limit(5).plan(for: .parseServer)
    #expect(plan.remainder == ObjectQuery("Player").order(by: .ascending("length")).limit(5))
  }

  @Test func clausesThatAnSDKTakesOnlyApartAreShared() throws {
    let plan = try players("name != 'a' AND name != 'b' AND level > 3").plan(for: .parse(.iOSSDK))
    #expect(plan.pushed.condition.formatString == "name != 'a' AND level > 3")
    #expect(plan.remainder?.condition.formatString == "name != 'b'")
  }

  @Test func aStrictPlanAssumesNoType() throws {
    let query = try players("name CONTAINS 'a'")
    #expect(try query.plan(for: .parseServer).assumptions.map(\.code) == ["assumed-type"])
    #expect(try query.plan(for: .parseServer, options: CompileOptions(isStrict: true)).remainder == query)
  }

  @Test func sqliteIsGivenFunctionsOnlyIfItHasThem() throws {
    let query = try players("name MATCHES '(ab)+'")
    #expect(try query.plan(for: .sql(.sqlite)).remainder == query)
    #expect(try query.plan(for: .sql(.sqlite, hasFunctions: true)).remainder == nil)
  }

  @Test func whatNeitherSideCanRunIsAnError() throws {
    #expect(
      try errorCodes { _ = try players("search(bio, 'a') OR score > level").plan(for: .parseServer) } == [
        "unsupported-clause"
      ])
    let plan = try players("team.wins > level").plan(for: .parseServer, options: withSchema)
    let player: QueryObject = ["team": .pointer(ObjectPointer(className: "Team", objectId: "t1"))]
    #expect(try errorCodes { _ = try plan.finish(QueryResults(objects: [player], count: 1)) } == ["source-needed"])
  }

  @Test func bothPartsShareOneInstant() throws {
    let plan = try players("createdAt < now()").plan(for: .parseServer)
    let now = try #require(plan.options.now)
    #expect(
      try plan.pushed.restRequest(options: plan.options).parameters["where"] == ["createdAt": ["$lt": .date(now)]])
  }

  @Test(arguments: ParseProfile.allCases) func anAnswerThatTheServerCutShortIsAnError(profile: ParseProfile) throws {
    let query = try players("level > 3 AND score > rating")
    let plan = try query.plan(for: .parse(profile), options: withSchema)
    let objects: [QueryObject] = (0..<60).map { ["level": 4, "score": $0.queryValue, "rating": 9] }
    let firstPage = Array(objects.prefix(25))
    #expect(
      try errorCodes { _ = try plan.finish(QueryResults(objects: firstPage, count: 60)) } == ["incomplete-answer"])
    #expect(try errorCodes { _ = try plan.finish(firstPage) } == ["incomplete-answer"])
    #expect(try plan.finish(QueryResults(objects: objects, count: 60)).objects.count == 50)
  }

  @Test func aFullPageNeedsNoCount() throws {
    let plan = try players("level > 3").limit(2).plan(for: .parseServer, options: withSchema)
    #expect(try plan.finish([["level": 4], ["level": 5]]).objects.count == 2)
  }
}
