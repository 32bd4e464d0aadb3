import Testing
import WhereforeStore
import WhereforeTestSupport

/// Runs the Swift examples of the page on live queries.
@Suite struct LivePageTests {
  struct Runner: Codable, QueryableObject {
    var objectId: String?
    var name: String
    var score: Int

    static let className = "Runner"
  }

  @Test func everyExampleThatNeedsNoSwiftUIIsInThisFile() throws {
    for code in try Page("docs/live.md").blocks("swift") where !code.contains("some View") {
      #expect(try Page.file(#filePath, holds: code), "\(code)")
    }
  }

  @Test func followingAQuery() async throws {
    let scratch = try ScratchStore()
    let store = scratch.store
    try store.save(Runner(name: "Sean", score: 1337))
    let shown = try await Task {
      var names: [String] = []
      func show(_ results: [Runner], _: ResultDifference) {
        names = results.map(\.name)
        withUnsafeCurrentTask { $0?.cancel() }
      }
      let top = Runner.where { $0.score > 1000 }.order(by: .descending(\.score)).limit(20)
      for try await update in store.observe(top, as: .user("u1")) { show(update.results, update.difference) }
      return names
    }.value
    #expect(shown == ["Sean"])
  }

  @Test func findingSubscriptions() throws {
    let print = PrintRecorder()
    var index = SubscriptionIndex<Int>()
    try index.insert(Runner.where { $0.score > 1000 }, id: 7, as: .user("u1"))
    try index.insert(Runner.where { $0.name.hasPrefix("Se") }, id: 8, as: .anonymous)

    let before: QueryObject = ["objectId": "r1", "name": "Sean", "score": 900]
    let after: QueryObject = ["objectId": "r1", "name": "Sean", "score": 1337]
    print(try index.matches(before, className: "Runner"))
    print(try index.events(old: before, new: after, className: "Runner").map { "\($0.id) \($0.kind)" })
    index.remove(id: 8)

    let clubs: [QueryObject] = [["objectId": "c1", "town": "Oslo"]]
    var local = SubscriptionIndex<String>(on: ["Club": clubs])
    try local.insert(ObjectQuery("Runner").where(Field("club.town") == "Oslo"), id: "oslo", as: .anonymous)
    let club = ObjectPointer(className: "Club", objectId: "c1")
    print(try local.matches(["club": .pointer(club)], className: "Runner"))
    #expect(print.lines == (try Page("docs/live.md").printedLines))

    var broken: [Int] = []
    let ids = try index.matches(after, className: "Runner") { id, error in broken.append(id) }
    #expect(ids == [7] && broken == [])
  }

  @Test func aModelShowsThatAPathNeedsASource() {
    var index = SubscriptionIndex<Int>()
    let error = #expect(throws: QueryError.self) {
      try index.insert(Player.where { $0.team.town == "Oslo" }, id: 1, as: .anonymous)
    }
    #expect(error?.diagnostics.map(\.code) == ["source-needed"])
  }
}
