import Foundation
import Testing
import WhereforeTestSupport

@testable import WhereforeClient

/// Errors, retries, redirects and secrets, over loopback.
@Suite struct HTTPTests {
  private let one = ObjectQuery("Team").first()

  @Test func eachRecordedErrorKeepsItsStatusAndCode() async throws {
    let server = try ScriptedServer()
    let exchanges = try Project.text("Tests/Conformance/exchanges.jsonl").split(separator: "\n").map {
      try QueryObject(json: String($0))
    }
    let failures = exchanges.filter { ($0["response"]?.object?["status"]?.integer ?? 0) >= 300 }
    #expect(failures.count == 25)
    for exchange in failures {
      let response = try #require(exchange["response"]?.object)
      let status = try #require(response["status"]?.integer)
      try await server.always(["reply": .object(response)])
      let error = try await error { try await server.client().fetch(one) }
      let story: Comment = "\(exchange["id"] ?? ""): \(error)"
      #expect(error.status == Int(status), story)
      #expect(error.code == Int(response["body"]?.object?["code"]?.integer ?? -1), story)
      if let words = response["body"]?.object?["error"]?.string { #expect(error.message.contains(words), story) }
      #expect(!"\(error)".contains("SELECT"), story)
      #expect(try await server.log().requests.count == (error.isTemporary ? 4 : 1), story)
    }
  }

  @Test func theServersOwnRefusalsCarryTheirCodes() async throws {
    let server = try ScriptedServer()
    #expect(try await error { try await server.client(as: "nobody").fetch(one) }.code == 209)
    #expect(try await error { try await server.client(as: "u1").fetch(ObjectQuery("Vault")) }.code == 119)
    #expect(try await error { try await server.client().get("x", from: ObjectQuery("Lounge")) }.code == 101)
    #expect(try await error { try await server.client(as: "u1").schema() }.status == 403)
    let elsewhere = ParseClient(server: server.url.appending(path: "v9"), applicationId: "app", database: .mongodb)
    #expect(try await error { try await elsewhere.fetch(one) }.message.contains("mount point"))
  }

  @Test func aWrongMasterKeyIsAnErrorAndNotFewerObjects() async throws {
    let server = try ScriptedServer()
    #expect(try await server.master().count(ObjectQuery("Note")) == 60)
    #expect(
      try await error { try await server.master(key: "wrong").count(ObjectQuery("Note")) }.message.contains(
        "master key"))
  }

  @Test(arguments: ["silently", "midway", "unframed"]) func aConnectionThatIsCutInAPageIsTriedAgain(cut: String)
    async throws
  {
    let server = try ScriptedServer()
    try await server.script([:], ["cut": .string(cut)], [:], ["cut": .string(cut)])
    #expect(try await server.client().fetch(ObjectQuery("Player")) == ObjectQuery("Player").expected())
    try await server.control(["script": [[:]], "always": ["cut": .string(cut)]])
    let error = try await error { try await server.client().fetch(ObjectQuery("Player")) }
    #expect(error.code == 100 && error.isTemporary)
  }

  @Test func retriesAreBoundedAndWaitLongerEachTime() async throws {
    let server = try ScriptedServer()
    var client = try server.client()
    try await server.script(reply(503), reply(429), reply(502, "<html>"))
    #expect(try await client.fetch(one).ids == ["t01"])
    client.configuration.retries = 2
    client.configuration.retryDelay = .milliseconds(100)
    try await server.always(reply(429))
    let start = ContinuousClock.now
    #expect(try await error { try await client.fetch(one) }.code == 155)
    #expect(ContinuousClock.now - start >= .milliseconds(225))
    #expect(try await server.log().requests.count == 3)
  }

  @Test func retryAfterIsKeptTo() async throws {
    let server = try ScriptedServer()
    try await server.script(reply(429, headers: ["Retry-After": "1"]))
    let start = ContinuousClock.now
    #expect(try await server.client().fetch(one).ids == ["t01"])
    #expect(ContinuousClock.now - start >= .seconds(1))
    for tooLate: QueryValue in ["3600", "Thu, 01 Jan 2099 00:00:00 GMT"] {
      try await server.script(reply(503, headers: ["Retry-After": tooLate]))
      #expect(try await error { try await server.client().fetch(one) }.status == 503)
    }
    try await server.script(reply(503, headers: ["Retry-After": "Sat, 01 Jan 2000 00:00:00 GMT"]))
    #expect(try await server.client().fetch(one).ids == ["t01"])
  }

  @Test(.timeLimit(.minutes(20))) func aTimeOutIsTriedAgain() async throws {
    let server = try ScriptedServer()
    var client = try server.client()
    client.configuration.timeout = .seconds(Int64.max)
    #expect(try await client.fetch(one).ids == ["t01"])
    client.configuration.timeout = .milliseconds(1500)
    client.configuration.retries = 1
    try await server.always(["sleep": 3600])
    #expect(try await error { try await client.fetch(one) }.code == 124)
    #expect(try await server.log().requests.count == 2)
  }

  /// Neither the request nor the wait would end by itself within the test's time limit. That is long, because it also
  /// counts the minutes in which other tests have the threads.
  @Test(.timeLimit(.minutes(20)), arguments: [["sleep": 3600], reply(503)])
  func cancellingATaskStopsItsRequestAndItsWait(step: QueryValue) async throws {
    let server = try ScriptedServer()
    var client = try server.client()
    client.configuration.timeout = .seconds(3600)
    client.configuration.retryDelay = .seconds(30)
    client.configuration.retries = 100
    try await server.always(step)
    let task = Task { [client] in try await client.all(one).reduce(0) { count, _ in count + 1 } }
    while try await server.log().requests.isEmpty { try await Task.sleep(for: .milliseconds(10)) }
    task.cancel()
    await #expect(throws: CancellationError.self) { try await task.value }
  }

  @Test(arguments: ParseDatabase.allCases) func aLongQueryIsPosted(on database: ParseDatabase) async throws {
    let server = try ScriptedServer(database)
    let query = ObjectQuery("Player").where(Field("objectId").isIn((0..<5000).map { "p0\($0)" }))
    #expect(try await server.client().fetch(query).ids == query.expected().ids)
    #expect(try await server.log().requests.allSatisfy { $0["method"] == "POST" })
  }

  @Test func aRedirectIsFollowedOnlyOnTheSameServer() async throws {
    let server = try ScriptedServer()
    let other = try ScriptedServer()
    let client = try server.client(as: "u1")
    let query = try query("wins > 9", in: "Team").first()
    // The query is kept, though this redirect drops it.
    try await server.script(reply(301, headers: ["Location": "/parse/classes/Team"]))
    #expect(try await client.fetch(query) == query.expected())
    let port = try #require(server.url.port)
    for location in ["\(other.url)/classes/Team", "//localhost:\(port)/parse/classes/Team"] {
      try await server.script(reply(307, headers: ["Location": .string(location)]))
      #expect(try await error { try await client.fetch(query) }.status == 307)
      #expect(try await server.log().requests.count == 1)
    }
    #expect(try await other.log().requests.isEmpty)
    try await server.always(reply(302, headers: ["Location": "/parse/classes/Team"]))
    #expect(try await error { try await client.fetch(query) }.message.contains("circle"))
  }

  @Test func secretsAreInNoURLErrorOrDump() async throws {
    let server = try ScriptedServer()
    var client = try server.client(as: "u1")
    client.configuration.headers["X-Parse-Client-Key"] = "client-key-9"
    _ = try await client.fetch(ObjectQuery("Team").where(Field("name") == "r:u1"))
    let request = try #require(try await server.log().requests.only)
    #expect(request["url"] == "/parse/classes/Team")
    #expect(request["headers"]?.object?["X-Parse-Client-Key"] == "client-key-9")

    try await server.script(reply(400, ["code": 141, "error": "bad r:u1 with client-key-9"]))
    var shown = "\(try await error { try await client.fetch(one) }) \(client)"
    dump(client, to: &shown)
    let broken = ParseClient(server: server.url, applicationId: "app", database: .mongodb, sessionToken: "r:u1\r\nX: 1")
    shown += "\(try await error(QueryError.self) { try await broken.fetch(one) })"
    let url = try #require(URL(string: "http://me:r%3Au1@127.0.0.1/parse"))
    let withPassword = ParseClient(server: url, applicationId: "app", database: .mongodb)
    shown += "\(try await error(QueryError.self) { try await withPassword.fetch(one) })"
    #expect(!shown.contains("u1") && !shown.contains("client-key-9"), "\(shown)")
  }

  @Test func aTransportOfOnesOwnGetsEveryRequest() async throws {
    struct Canned: ParseTransport {
      func send(_ request: ParseHTTPRequest) async throws -> ParseHTTPResponse {
        #expect("\(request)" == "GET https://example.invalid/parse/classes/Team?order=objectId&limit=1")
        #expect(request.headers == ["X-Parse-Application-Id": "app"])
        return ParseHTTPResponse(status: 200, body: Data(#"{"results":[{"objectId":"x"}]}"#.utf8))
      }
    }
    let url = try #require(URL(string: "https://example.invalid/parse/"))
    var client = ParseClient(server: url, applicationId: "app", database: .mongodb)
    client.configuration.transport = Canned()
    #expect(try await client.fetch(one).ids == ["x"])
  }

  /// The examples of FIPS 180-4, of one block and of two.
  @Test func theDigestIsSHA256() {
    #expect(SHA256.hexDigest(of: "abc".utf8) == "BA7816BF8F01CFEA414140DE5DAE2223B00361A396177A9CB410FF61F20015AD")
    let long = "abcdbcdecdefdefgefghfghighijhijkijkljklmklmnlmnomnopnopq"
    #expect(SHA256.hexDigest(of: long.utf8) == "248D6A61D20638B8E5C026930C3E6039A33CE45964FF2167F6ECEDD419DB06C1")
  }
}
