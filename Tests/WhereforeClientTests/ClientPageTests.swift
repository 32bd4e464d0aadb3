import Testing
import WhereforeClient
import WhereforeDatabaseSupport
import WhereforeTestSupport

/// Runs the examples of `docs/client.md`, and the command that `docs/cli.md` shows for `fetch`.
@Suite struct ClientPageTests {
  private struct Club: Codable, QueryableObject {
    var objectId: String?
    var city: String
    var wins: Int
    var losses: Int

    static let className = "Club"
  }

  private let server: ScriptedServer

  init() async throws {
    server = try ScriptedServer()
    let (text, number): (QueryValue, QueryValue) = (["type": "String"], ["type": "Number"])
    let fields: QueryValue = ["objectId": text, "city": text, "wins": number, "losses": number]
    let clubs: QueryValue = [
      ["objectId": "c1", "city": "Oslo", "wins": 5, "losses": 1],
      ["objectId": "c2", "city": "Oslo", "wins": 9, "losses": 2],
      ["objectId": "c3", "city": "Oslo", "wins": 7, "losses": 8],
      ["objectId": "c4", "city": "Rome", "wins": 9, "losses": 0],
    ]
    let schema: QueryValue = [
      ["className": "Club", "fields": fields], ["className": "_User", "fields": ["objectId": text]],
    ]
    try await server.control(["objects": ["Club": clubs, "_User": [["objectId": "u1"]]], "schema": schema])
  }

  @Test func everySwiftExampleIsInThisFile() throws {
    for code in try Page("docs/client.md").blocks("swift") { #expect(try Page.file(#filePath, holds: code), "\(code)") }
  }

  @Test func theExamplesGiveWhatIsShown() async throws {
    let directory = try ScratchDirectory()
    let store = try ObjectStore(path: directory.path("cache.sqlite"))
    let (url, token, key) = (server.url, "r:u1", "master")
    var shown: [String] = []
    func show(_ clubs: [Club]) { shown.append(clubs.compactMap(\.objectId).joined(separator: " ")) }
    func logInAgain() { shown.append("log in") }

    let client = ParseClient(server: url, applicationId: "app", database: .mongodb, sessionToken: token, cache: store)
    let best = Club.where { $0.city == "Oslo" && $0.wins > $0.losses }.order(by: .descending(\.wins))
    let clubs = try await client.fetch(best.limit(10))
    #expect(clubs.map(\.objectId) == ["c2", "c1"])
    #expect(try await server.log().objectsSent == 3)

    let top = try await client.first(best)
    let club = try await client.get("c1", from: Club.all())
    let count = try await client.count(best)
    let page = try await client.fetch(ObjectQuery("Club").limit(2).withCount())
    for try await club in client.all(best) { show([club]) }
    #expect(top?.objectId == "c2" && club?.wins == 5 && count == 2 && page.objects.count == 2 && page.count == 4)

    let recent = try await client.fetch(best, cachePolicy: .cacheElseNetwork, maxAge: .seconds(3600))
    for try await clubs in client.fetch(best, cachePolicy: .cacheThenNetwork) { show(clubs) }

    let isCached = try await client.hasCachedResult(for: best)
    try await client.clearCachedResult(for: best)
    try await client.clearAllCachedResults()
    #expect(recent.count == 2 && isCached)

    try await server.script(reply(400, ["code": 209, "error": "Invalid session token"]))
    do {
      show(try await client.fetch(best))
    } catch let error as ParseClientError where error.code == 209 {
      logInAgain()
    }
    #expect(shown == ["c2", "c1", "c2 c1", "c2 c1", "log in"])

    var admin = ParseClient(server: url, applicationId: "app", database: .mongodb, masterKey: key)
    admin.configuration.options.catalog = try await admin.schema()
    admin.configuration.maximumLocalObjects = 100_000
    #expect(admin.configuration.options.catalog?.classNames.contains("Club") == true)
    withExtendedLifetime(directory) {}
  }

  @Test func theCommandFillsAStore() async throws {
    let shown = try #require(try Page("docs/cli.md").blocks("sh").first { $0.contains("wherefore fetch") })
    let command = shown.replacing("https://example.com/parse", with: server.url.absoluteString)
    let shell = try Shell()
    #expect(try shell.run(command.replacing("r:0123abcd", with: "r:u1")).errors == "")
    #expect(try shell.run("wherefore store query app.sqlite {} --class Club --label winners --count").output == "3\n")
    #expect(try await server.log().objectsSent >= 4)
    try await server.control(["objects": ["Club": []]])
    #expect(try shell.run(command.replacing("r:0123abcd", with: "r:u1")).status == 0)
    #expect(try shell.run("wherefore store query app.sqlite {} --class Club --label winners --count").output == "0\n")
  }
}
