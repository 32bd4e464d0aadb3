import Foundation
import Observation
import Testing
import WhereforeTestSupport

@testable import WhereforeStore

@Suite(.timeLimit(.minutes(20))) struct ObserverTests {
  private let scratch: ScratchStore
  private var store: ObjectStore { scratch.store }
  private let byWins = Team.all().order(by: .descending(\.wins))

  init() throws {
    scratch = try ScratchStore { $0.pollInterval = .milliseconds(10) }
    try store.pin(
      (0..<5).map { ["objectId": "t\($0)", "town": "Oslo", "wins": ($0 * 10).queryValue] }, className: "Team")
  }

  private func set(_ key: String, to value: QueryValue, in id: String) throws {
    try store.update(["objectId": .string(id), key: value], className: "Team")
  }

  private func observer(of query: ObjectQuery) -> Observer {
    Observer(ResultTracker(query: query, label: nil, viewer: .anonymous), model: nil, checksKeys: false, store: store)
  }

  @Test func anEditIsAMoveAndAnUpdateAndRunsNoQuery() async throws {
    var updates = store.observe(byWins, as: .anonymous).makeAsyncIterator()
    #expect(try await updates.next()?.difference.insertions == [0, 1, 2, 3, 4])
    try set("wins", to: 5, in: "t4")
    let moved = try #require(try await updates.next())
    #expect(moved.results.map(\.wins) == [30, 20, 10, 5, 0])
    #expect(moved.difference == ResultDifference(moves: [.init(from: 0, to: 3)], updates: [3]))

    try store.transaction { store in
      try store.delete(pointer("Team", "t2"))
      try store.save(Team(objectId: "t5", town: "Rome", wins: 7))
      try set("town", to: "Bern", in: "t0")
    }
    #expect(try await updates.next()?.difference == ResultDifference(removals: [1], insertions: [2], updates: [4]))
    #expect(updates.observer?.tracker.runs == 1)
  }

  @Test func aPageIsRunAgainOnlyToRefillIt() async throws {
    var updates = store.observe(byWins.limit(2).withCount(), as: .anonymous).makeAsyncIterator()
    func next() async throws -> [Int?] {
      let update = try #require(try await updates.next())
      return update.results.map(\.wins) + [update.count, updates.observer?.tracker.runs]
    }
    #expect(try await next() == [40, 30, 5, 1])
    try set("town", to: "Rome", in: "t3")
    #expect(try await next() == [40, 30, 5, 1])
    try set("wins", to: 35, in: "t0")
    #expect(try await next() == [40, 35, 5, 1])
    try store.delete(pointer("Team", "t1"))
    #expect(try await next() == [40, 35, 4, 1])
    try set("wins", to: 1, in: "t4")
    #expect(try await next() == [35, 30, 4, 2])
  }

  @Test func includedObjectsAndRolesCount() async throws {
    let players: [QueryObject] = (0..<2).map { ["objectId": "p\($0)", "name": "Kim", "team": link("Team", "t\($0)")] }
    try store.pin(players, className: "Player")
    let role = try store.pin(["objectId": "r", "name": "staff"], className: "_Role")
    var updates = store.observe(Player.all().include(\.team), as: .user("u1")).makeAsyncIterator()
    #expect(try await updates.next()?.results.map(\.team?.town) == ["Oslo", "Oslo"])
    try set("town", to: "Rome", in: "t1")
    #expect(try await updates.next()?.difference == ResultDifference(updates: [1]))
    try set("ACL", to: ["role:staff": ["read": true]], in: "t1")
    #expect(try await updates.next()?.results.map(\.team?.town) == ["Oslo", nil])
    #expect(updates.observer?.tracker.runs == 1)
    try store.setMembers(["u1"], ofRelation: "users", in: role)
    #expect(try await updates.next()?.results.map(\.team?.town) == ["Oslo", "Rome"])
  }

  @Test func aCountBesideResultsIsOfWhatTheViewerMayFind() async throws {
    let permissions = #"{"find":{"pointerFields":["owner"]},"count":{"*":true}}"#
    let fields = #"{"owner":{"type":"Pointer","targetClass":"_User"}}"#
    try store.setCatalog(
      SchemaCatalog(json: #"[{"className":"Note","fields":\#(fields),"classLevelPermissions":\#(permissions)}]"#))
    func pin(ownedBy user: String) throws {
      try store.pin(["owner": link("_User", user)], className: "Note", label: "x")
    }
    try pin(ownedBy: "u2")
    var updates = store.observe(ObjectQuery("Note").withCount(), label: "x", as: .user("u1")).makeAsyncIterator()
    #expect(try await updates.next()?.count == 0)
    try pin(ownedBy: "u1")
    #expect(try await updates.next()?.count == 1)
  }

  @Test func aQueryThatReadsTheClockIsRunAgainAtAnyCommit() throws {
    let observers = try ["due < now()", "wins > 0"].map {
      observer(of: byWins.untyped.where(try Condition(parsing: $0)))
    }
    for observer in observers { _ = try observer.catchUp() }
    try store.pin(["objectId": "o"], className: "Other")
    for observer in observers { #expect(try observer.catchUp() == nil) }
    #expect(observers.map(\.tracker.runs) == [2, 1])
  }

  @Test func theNearestComeFirst() async throws {
    func place(_ id: String, at latitude: Double) throws {
      try set("at", to: .point(Coordinate(latitude: latitude, longitude: 1)), in: id)
    }
    for number in 0..<4 { try place("t\(number)", at: Double(10 + number)) }
    let query = ObjectQuery("Team").where(try Condition(format: "near(at, geo(10.1, 1))"))
    var updates = store.observe(query, as: .anonymous).makeAsyncIterator()
    _ = try await updates.next()
    for (id, latitude) in [("t3", 10.5), ("t4", 9.7), ("t1", 10.5), ("t0", 20)] {
      try place(id, at: latitude)
      #expect(try await updates.next()?.results == (try store.run(query, as: .anonymous).objects))
    }
  }

  @Test func aPageAfterACursorKeepsItsStart() async throws {
    let first = byWins.untyped.after(nil).limit(2)
    let last = try #require(try store.run(first, as: .anonymous).objects.last)
    var updates = store.observe(first.after(try first.cursor(after: last)), as: .anonymous).makeAsyncIterator()
    #expect(try await updates.next()?.results.map(\.objectId) == ["t2", "t1"])
    try store.transaction { _ in
      try set("wins", to: 25, in: "t4")
      try set("wins", to: 99, in: "t0")
    }
    #expect(try await updates.next()?.results.map(\.objectId) == ["t4", "t2"])
    #expect(updates.observer?.tracker.runs == 1)
  }

  @Test func anotherProcessCounts() async throws {
    var counts = store.observeCount(byWins.limit(1), as: .anonymous).makeAsyncIterator()
    #expect(try await counts.next() == 5)
    let tool = try ToolProcess(["store", "import", scratch.directory.path(), "-", "--class", "Team"])
    try tool.send(#"{"objectId":"t9"}"#)
    async let ending = Task.detached { try tool.finish().status }.value
    #expect(try await counts.next() == 6)
    #expect(try await ending == 0)
  }

  @Test(arguments: [3, 1200]) func aSlowReaderGetsTheLatestResultsAtOnce(edits: Int) async throws {
    var updates = store.observe(byWins, as: .anonymous).makeAsyncIterator()
    _ = try await updates.next()
    for half in 0..<2 {
      try store.transaction { _ in
        for wins in 0..<edits / 2 + half { try set("wins", to: (100 + wins).queryValue, in: "t0") }
      }
    }
    let update = try #require(try await updates.next())
    #expect(update.results.first?.wins == 100 + edits / 2)
    #expect(update.difference == ResultDifference(moves: [.init(from: 4, to: 0)], updates: [0]))
  }

  @Test func aSavedModelWritesOnlyWhatWasChangedInIt() async throws {
    var updates = store.observe(byWins, as: .anonymous).makeAsyncIterator()
    var team = try #require(try await updates.next()?.results.first)
    // So many later readings would push those of a plain fetch out of the store's memory.
    let others = (0..<10_100).map { pointer("Other", "\($0)") }
    let reading = try #require(store.readings[pointer("Team", "t4")].first)
    try store.delete(pointer("Team", "t0"))
    #expect(try await updates.next()?.difference.removals == [4])
    store.readings.add(others.map { ($0, reading) }, areCached: false)
    store.readings.add([], areCached: false)
    #expect(store.readings[pointer("Team", "t0")].isEmpty)
    try set("wins", to: 41, in: "t4")
    team.town = "Rome"
    try store.save(team)
    #expect(try await updates.next()?.results.first == Team(objectId: "t4", town: "Rome", wins: 41))
  }

  @Test func aModelFromBeforeAnUpdateDoesNotSilentlyUndoIt() async throws {
    var updates = store.observe(byWins.limit(1), as: .anonymous).makeAsyncIterator()
    var held = try #require(try await updates.next()?.results.first)
    var latest = held
    for wins in 41...43 {
      try set("wins", to: wins.queryValue, in: "t4")
      latest = try #require(try await updates.next()?.results.first)
    }
    held.town = "Rome"
    let error = #expect(throws: QueryError.self) { try store.save(held) }
    #expect(error?.diagnostics.map(\.code) == ["unstorable-object"])
    #expect(try store.object("Team", "t4")?["wins"] == 43)

    // The latest model can be edited, set back to what it was, and have its own saves undone.
    for (town, wins) in [("Oslo", 40), ("Rome", 50), ("Bern", 60), ("Rome", 61)] {
      (latest.town, latest.wins) = (town, wins)
      try store.save(latest)
      latest = try #require(try await updates.next()?.results.first)
      #expect(latest == Team(objectId: "t4", town: town, wins: wins))
    }
  }

  @Test func endingTheLoopFreesEverything() async throws {
    weak var weakStore: ObjectStore?
    let feed: ChangeFeed
    let (started, start) = AsyncStream.makeStream(of: Void.self)
    let task: Task<Void, any Error>
    do {
      let store = try ObjectStore(path: scratch.directory.path())
      (weakStore, feed) = (store, store.pool.feed)
      for try await _ in store.observe(byWins, as: .anonymous) { break }
      #expect(!feed.isObserved)
      task = Task { for try await _ in store.observeCount(byWins, as: .anonymous) { start.yield() } }
    }
    for await _ in started { break }
    #expect(feed.isObserved)
    task.cancel()
    try await task.value
    #expect(!feed.isObserved)
    while weakStore != nil { try await Task.sleep(for: .milliseconds(1)) }
  }

  @Test func anErrorEndsTheSequence() async throws {
    var updates = store.observe(byWins, as: .anonymous).makeAsyncIterator()
    _ = try await updates.next()
    try set("wins", to: "many", in: "t0")
    await #expect(throws: DecodingError.self) { try await updates.next() }
    #expect(try await updates.next() == nil)
    #expect(!store.pool.feed.isObserved)
  }

  /// Each transaction moves a win from one team to another, so every update must have the same sum.
  @Test func tasksNeverSeeAPartOfACommit() async throws {
    let stores = [store, store, try ObjectStore(path: scratch.directory.path())]
    try await withThrowingTaskGroup { group in
      for number in 0..<6 {
        group.addTask { [store, byWins] in
          var shown: [Team] = []
          for try await update in store.observe(number % 2 == 0 ? byWins : byWins.limit(5), as: .anonymous) {
            shown = try update.difference.followed(from: shown, to: update.results)
            let wins = shown.compactMap(\.wins)
            try #require(shown == update.results && wins.reduce(0, +) == 100 && wins == wins.sorted(by: >))
            if shown.contains(where: { $0.town == "End" }) { return }
          }
          Issue.record("The sequence ended early.")
        }
      }
      try await withThrowingTaskGroup { writers in
        for (number, store) in stores.enumerated() {
          writers.addTask {
            for turn in 0..<(number == 2 ? 10 : 60) {
              try await store.async.transaction { try Self.moveWins(turn, in: $0) }
            }
          }
        }
        try await writers.waitForAll()
      }
      try set("town", to: "End", in: "t0")
      try await group.waitForAll()
    }
  }

  private static func moveWins(_ turn: Int, in store: ObjectStore) throws {
    for (id, change) in [("t\(turn % 5)", -turn), ("t\(turn * 3 % 4)", turn)] {
      let wins = try store.object("Team", id)?["wins"]?.integer ?? 0
      try store.update(["objectId": .string(id), "wins": .integer(wins + Int64(change))], className: "Team")
    }
  }

  @MainActor @Test func theObservableWrapperTellsItsView() async throws {
    let teams = LiveResults<Team>()
    func nextChange(of read: () -> Void) -> AsyncStream<Void> {
      AsyncStream { change in withObservationTracking(read) { change.finish() } }
    }
    #expect(teams.isLoading)
    var change = nextChange { _ = teams.results }
    let following = Task { await teams.follow(store.observe(byWins.limit(1), as: .anonymous)) }
    for await _ in change {}
    #expect(teams.results.map(\.wins) == [40] && !teams.isLoading)

    change = nextChange { _ = teams.results }
    try set("wins", to: 50, in: "t0")
    for await _ in change {}
    #expect(teams.results.map(\.wins) == [50])

    following.cancel()
    await teams.follow(store.observe(byWins.limit(-1), as: .anonymous))
    #expect(teams.error is QueryError && teams.results == [])
  }
}
