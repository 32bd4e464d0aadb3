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

  @Test func aPlainObjectWithAnIdIsNoNestedPointer() throws {
    let json = try players("meta.club IN query('Team', wins > 3)").parseWhere(options: withSchema)
    #expect(try QueryValue(json: json).object?["meta.club.__type"] == "Pointer")
  }
}
