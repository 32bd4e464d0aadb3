import Foundation
import Testing
import WhereforeClient
import WhereforeDatabaseSupport
import WhereforeTestSupport

@Suite struct CachePolicyTests {
  private let directory: ScratchDirectory
  private let store: ObjectStore
  private let server: ScriptedServer
  private let client: ParseClient
  private let pikes = Team.all().get("t01")

  init() throws {
    directory = try ScratchDirectory()
    store = try ObjectStore(path: directory.path("cache.sqlite"))
    server = try ScriptedServer()
    client = try server.client(as: "u1", cache: store)
  }

  private func rename(to name: String, updatedAt: String = "2030-01-01T00:00:00.000Z") async throws {
    let team: QueryValue = ["objectId": "t01", "name": .string(name), "wins": 1, "updatedAt": .string(updatedAt)]
    try await server.control(["objects": ["Team": [team]]])
  }

  /// The team's name, or the code of the error.
  private func outcome(_ policy: CachePolicy, maxAge: Duration? = nil) async throws -> String {
    do {
      return try await client.fetch(pikes, cachePolicy: policy, maxAge: maxAge).first?.name ?? ""
    } catch let error as ParseClientError {
      return String(error.code)
    }
  }

  /// What each policy gives with an empty cache and with a stale one, online and offline, and whether it caches.
  private static let table: [(CachePolicy, online: [String], offline: [String], caches: Bool)] = [
    (.ignoreCache, ["new", "new"], ["100", "100"], false),
    (.cacheOnly, ["120", "old"], ["120", "old"], false),
    (.networkOnly, ["new", "new"], ["100", "100"], true),
    (.cacheElseNetwork, ["new", "old"], ["100", "old"], true),
    (.networkElseCache, ["new", "new"], ["100", "old"], true),
  ]

  @Test func eachPolicyOnlineAndOffline() async throws {
    #expect(Self.table.map(\.0) == CachePolicy.allCases)
    for (policy, online, offline, caches) in Self.table {
      for (isOnline, expected) in [(true, online), (false, offline)] {
        for isCached in [false, true] {
          try await server.always([:])
          try await client.clearAllCachedResults()
          try await rename(to: "old")
          if isCached { _ = try await outcome(.networkOnly) }
          try await rename(to: "new")
          if !isOnline { try await server.goOffline() }
          let story: Comment = "\(policy), online: \(isOnline), cached: \(isCached)"
          let found = try await outcome(policy)
          #expect(found == expected[isCached ? 1 : 0], story)
          let readsCacheFirst = policy == .cacheOnly || (policy == .cacheElseNetwork && isCached)
          #expect(try await server.log().requests.isEmpty == readsCacheFirst, story)
          let left = caches && found == "new" ? "new" : isCached ? "old" : "120"
          #expect(try await outcome(.cacheOnly) == left, story)
        }
      }
    }
  }

  @Test func cacheThenNetworkGivesTwoAnswers() async throws {
    func outcomes() async throws -> [String] {
      var found: [String] = []
      do {
        for try await teams in client.fetch(pikes, cachePolicy: .cacheThenNetwork) { found += teams.compactMap(\.name) }
      } catch let error as ParseClientError {
        found.append(String(error.code))
      }
      return found
    }
    try await server.goOffline()
    #expect(try await outcomes() == ["100"])
    try await server.always([:])
    #expect(try await outcomes() == ["Pikes 1"])
    try await rename(to: "new")
    #expect(try await outcomes() == ["Pikes 1", "new"])
    try await server.goOffline()
    #expect(try await outcomes() == ["new", "100"])
  }

  @Test func anAnswerPastItsMaximumAgeIsNone() async throws {
    _ = try await outcome(.networkOnly)
    try await rename(to: "new")
    #expect(try await client.hasCachedResult(for: pikes, maxAge: .seconds(3600)))
    #expect(try await !client.hasCachedResult(for: pikes, maxAge: .zero))
    #expect(try await outcome(.cacheOnly, maxAge: .zero) == "120")
    #expect(try await outcome(.cacheElseNetwork, maxAge: .seconds(3600)) == "Pikes 1")
    #expect(try await outcome(.cacheElseNetwork, maxAge: .zero) == "new")
    try await server.goOffline()
    #expect(try await outcome(.networkElseCache, maxAge: .zero) == "100")
  }

  @Test func aRefusalIsNotHiddenByTheCache() async throws {
    _ = try await outcome(.networkOnly)
    try await server.always(reply(400, ["code": 209, "error": "Invalid session token"]))
    #expect(try await outcome(.networkElseCache) == "209")
    for trouble in [reply(503), reply(200, "<html>Welcome to the hotel</html>")] {
      try await server.always(trouble)
      #expect(try await outcome(.networkElseCache) == "Pikes 1")
    }
  }

  @Test func oneCallerNeverSeesAnothersAnswer() async throws {
    let notes = ObjectQuery("Note")
    let master = ParseClient(
      server: server.url, applicationId: "app", database: .mongodb, masterKey: "master", cache: store)
    let otherApp = ParseClient(
      server: server.url, applicationId: "other", database: .mongodb, sessionToken: "r:u1", cache: store)
    _ = try await master.fetch(notes, cachePolicy: .networkOnly)
    for user in ["u1", "u2", nil] {
      let client = try server.client(as: user, cache: store)
      #expect(try await !client.hasCachedResult(for: notes))
      let expected = try notes.expected(as: user.map { .user($0) } ?? .anonymous)
      #expect(try await client.fetch(notes, cachePolicy: .cacheElseNetwork) == expected)
      #expect(try await server.client(as: user, cache: store).fetch(notes, cachePolicy: .cacheOnly) == expected)
    }
    #expect(try await !otherApp.hasCachedResult(for: notes))
    try await client.clearCachedResult(for: notes)
    #expect(try await !client.hasCachedResult(for: notes))
    #expect(try await master.hasCachedResult(for: notes))
    for file in ["cache.sqlite", "cache.sqlite-wal"] {
      let bytes = try Data(contentsOf: URL(fileURLWithPath: directory.path(file)))
      #expect(bytes.range(of: Data("r:u1".utf8)) == nil)
    }
  }

  @Test func countsAreCachedToo() async throws {
    #expect(try await client.count(Team.all(), cachePolicy: .networkOnly) == 40)
    try await server.goOffline()
    #expect(try await client.count(Team.all(), cachePolicy: .networkElseCache) == 40)
  }

  @Test func clearingAQueryClearsItsCountAndItsFirst() async throws {
    _ = try await client.count(Team.all(), cachePolicy: .networkOnly)
    _ = try await client.first(Team.all(), cachePolicy: .networkOnly)
    try await client.clearCachedResult(for: Team.all())
    #expect(try await error { try await client.count(Team.all(), cachePolicy: .cacheOnly) }.code == 120)
    #expect(try await error { try await client.first(Team.all(), cachePolicy: .cacheOnly) }.code == 120)
  }

  @Test func anAnswerFromBeforeAModelGainedAKeyCountsAsNone() async throws {
    struct NewerTeam: Codable, QueryableObject {
      var wins: Int
      static let className = "Team"
    }
    let newer = NewerTeam.all().get("t01")
    func cacheATeamWithNoWins() async throws {
      try await server.control(["objects": ["Team": [["objectId": "t01"]]]])
      _ = try await client.fetch(pikes, cachePolicy: .networkOnly)
      try await rename(to: "new")
    }
    try await cacheATeamWithNoWins()
    #expect(try await client.fetch(newer, cachePolicy: .cacheElseNetwork).map(\.wins) == [1])
    try await cacheATeamWithNoWins()
    let answers = client.fetch(newer, cachePolicy: .cacheThenNetwork)
    #expect(try await answers.reduce(into: []) { $0.append($1.map(\.wins)) } == [[1]])
  }

  @Test func fetchedObjectsRefreshTheirPinnedCopiesUnderAnyEdit() async throws {
    try store.pin(try await client.fetch(pikes.untyped), label: "teams")
    var team = try #require(try await client.first(pikes))
    team.wins = 99
    try store.save(team)
    try await rename(to: "fetched")
    _ = try await client.fetch(pikes)
    #expect(try store.fetch(pikes, as: .user("u1")) == [Team(objectId: "t01", name: "fetched", wins: 99)])
    try await rename(to: "streamed", updatedAt: "2031-01-01T00:00:00.000Z")
    for try await _ in client.all(Team.all()) {}
    #expect(try store.fetch(Team.all(), as: .user("u1")).map(\.name) == ["streamed"])
    #expect(try store.pendingChanges().map(\.body) == [["wins": 99]])
  }

  @Test func aPolicyThatNeedsACacheSaysSo() async throws {
    let error = try await error(QueryError.self) {
      try await server.client().fetch(pikes, cachePolicy: .networkElseCache)
    }
    #expect(error.diagnostics[0].message.contains("no cache"))
  }
}
