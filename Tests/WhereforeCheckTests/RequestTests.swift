import Testing
import Wherefore

/// Requests whose plain spelling Parse Server would answer wrongly.
@Suite struct RequestTests {
  @Test(arguments: [
    (["tags", "meta.kind"], ["assumed-type"]), (["meta.a", "meta.b"], ["assumed-type"]), (["nums.0"], ["assumed-type"]),
    (["tags", "score"], []), (["meta.kind", "score"], []),
  ])
  func anOrderThatMayMeetTwoArraysSaysSo(keys: [String], codes: [String]) {
    #expect(ObjectQuery("Player").order(by: keys.map(SortKey.ascending)).codes(for: .parseServer) == codes)
  }

  @Test func aKeyInsideAnExcludedOneIsNotAskedFor() throws {
    let request = try ObjectQuery("Player").select("team.town", "name").exclude("team").restRequest(options: withSchema)
    #expect(request.parameters == ["keys": "team,name", "excludeKeys": "team"])
  }

  @Test func aSubqueryOnANestedPointerReadsBack() throws {
    let query = try players("meta.club IN query('Team', wins > 3)")
    let read = ObjectQuery("Player").where(try Condition(parseWhere: query.parseWhere(options: withSchema)))
    let club = QueryValue.pointer(ObjectPointer(className: "Team", objectId: "t"))
    let data: [String: [QueryObject]] = [
      "Player": [["objectId": "p", "meta": ["club": club]]], "Team": [["objectId": "t", "wins": 4]],
    ]
    #expect(try read.run(on: data, as: .anonymous).objects.map(\.objectId) == ["p"])
  }

  @Test(arguments: ["meta.club IN query('Team', wins > 3)", "meta.club.__type == 'Pointer'"])
  func takingANestedPointerForAnObjectIsAnAssumption(format: String) throws {
    #expect(try players(format).codes(for: .parseServer) == ["assumed-type"])
  }

  @Test(arguments: [
    #"{"_method":"GET","order":["-_created_at","name"],"keys":["a","b"],"include":["b"],"excludeKeys":["c"]}"#,
    #"order=["-createdAt","name"]&keys=["a","b"]&include=["b"]&excludeKeys=["c"]&hint=a_1&comment=why"#,
    "order=-_created_at,name&keys=a,b&include=b&excludeKeys=c&readPreference=SECONDARY&subqueryReadPreference=PRIMARY",
  ])
  func aRequestIsReadAsTheSDKsSendIt(text: String) throws {
    let plain = try ObjectQuery(restRequest: "/classes/A?order=-createdAt,name&keys=a,b&include=b&excludeKeys=c")
    #expect(try ObjectQuery(restRequest: text, className: "A") == plain)
  }

  @Test func relatedToIsNeverWrittenBesideNor() throws {
    let query = try players("relatedTo(pointer('Team', 't'), 'members') AND NOT (score < 5)")
    let written = try QueryObject(json: query.parseWhere(options: withSchema))
    #expect(written.json.contains("$relatedTo") && (written["$relatedTo"] == nil || written["$nor"] == nil))

  }
}
