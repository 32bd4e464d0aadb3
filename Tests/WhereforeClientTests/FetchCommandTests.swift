import Testing
import WhereforeClient
import WhereforeTestSupport

@Suite struct FetchCommandTests {
  @Test func itsOutputCanBeImported() async throws {
    let server = try ScriptedServer(.postgres)
    let shell = try Shell()
    let fetch = "PARSE_SESSION_TOKEN=r:u2 wherefore fetch 'weight * 2 > 1' --class Note \(server.options)"
    let expected = try query("weight * 2 > 1", in: "Note").expected(as: .user("u2")).objects.count
    for output in ["lines", "rest"] {
      let imported = try shell.run(
        "\(fetch) --output \(output) | wherefore store import \(output).sqlite - --class Note")
      #expect(imported.status == 0, "\(imported.errors)")
      #expect(
        try shell.run("wherefore store query \(output).sqlite TRUEPREDICATE --class Note --count").output
          == "\(expected)\n")
    }
    #expect(try shell.run("\(fetch) --count").output == "\(expected)\n")
    #expect(try await !server.log().requests.isEmpty)
  }

  @Test(arguments: ["lines", "rest"]) func aFetchThatFailsMidwayReplacesNothing(output: String) async throws {
    let server = try ScriptedServer()
    let shell = try Shell()
    let fetch = "wherefore fetch TRUEPREDICATE --class Player --output \(output) \(server.options)"
    let pipeline = "\(fetch) | wherefore store import app.sqlite - --class Player --label all --replace"
    #expect(try shell.run(pipeline).status == 0)
    try await server.script([:], reply(400, ["code": 209, "error": "Invalid session token"]))
    let failed = try shell.run(pipeline)
    #expect(failed.status == 1)
    #expect(failed.errors.contains("(code 209, HTTP 400). [request-failed]"))
    #expect(try shell.run("wherefore store query app.sqlite TRUEPREDICATE --class Player --count").output == "120\n")
  }

  @Test(arguments: ["lines", "rest"]) func aFetchThatIsKilledReplacesNothing(output: String) async throws {
    let server = try ScriptedServer()
    let shell = try Shell()
    try await server.script([:], ["sleep": 600])
    let fetch = "wherefore fetch TRUEPREDICATE --class Player --output \(output) \(server.options)"
    _ = try shell.run("\(fetch) > cut.json & until [ -s cut.json ]; do sleep 0.1; done; kill -9 $!")
    #expect(try shell.run("cat cut.json").output.contains("p025"))
    #expect(
      try shell.run("wherefore store import app.sqlite cut.json --class Player --label all --replace").status == 1)
    #expect(try shell.run("wherefore filter TRUEPREDICATE cut.json --count").status == 1)
    #expect(try await !server.log().requests.isEmpty)
  }

  @Test(arguments: [#"{"a":1"#, #"{"a":"cu"#, #"{"a":{"b":1}"#, #"{"a":tr"#])
  func filterPassesOnInputThatBreaksOff(ending: String) throws {
    let shell = try Shell()
    let rows = #"{"objectId":"p1","a":1}\n{"objectId":"p2","a":1}\n"#
    let rest = "wherefore filter 'a == 1' | wherefore store import app.sqlite - --class P --label all --replace"
    #expect(try shell.run(#"printf '\#(rows){"objectId":"p3","a":1}' | \#(rest)"#).status == 0)
    #expect(try shell.run("printf '\(rows)\(ending)' | \(rest)").status == 1)
    #expect(try shell.run("wherefore store query app.sqlite TRUEPREDICATE --class P --count").output == "3\n")
  }

  @Test func theMasterKeyIsToldOfAClassThatDoesNotExist() async throws {
    let server = try ScriptedServer()
    let shell = try Shell()
    let fetch = "PARSE_MASTER_KEY=master wherefore fetch \(server.options)"
    #expect(try shell.run("\(fetch) TRUEPREDICATE --class Playr").errors.contains("Did you mean 'Player'?"))
    #expect(try shell.run("\(fetch) 'score > 1e300' --class Player").errors == "")
    #expect(try await !server.log().requests.isEmpty)
  }

  @Test func aRequestKeepsItsDefaultLimitAndAConditionHasNone() async throws {
    let server = try ScriptedServer()
    let shell = try Shell()
    #expect(
      try shell.run("wherefore fetch '{}' --from rest --class Player \(server.options) | grep -c .").output
        == "100\n")
    #expect(try shell.run("wherefore fetch '{}' --class Player \(server.options) | grep -c .").output == "120\n")
    #expect(try await server.log().objectsSent == 220)
  }

  @Test func mistakesAreNamed() async throws {
    let server = try ScriptedServer()
    let shell = try Shell()
    let noDatabase = try shell.run("wherefore fetch TRUEPREDICATE --class Player --server \(server.url) --app-id app")
    #expect(noDatabase.status == 2 && noDatabase.errors.contains("--database"))
    let tooMany = try shell.run("wherefore fetch 'score > level' --class Player --max-local 10 \(server.options)")
    #expect(tooMany.status == 1 && tooMany.output.isEmpty && tooMany.errors.contains("[download-limit]"))
    let wrongType = try shell.run("wherefore fetch \"score == '5'\" --class Player --strict \(server.options)")
    #expect(wrongType.status == 1 && wrongType.errors.contains("'score' holds a number"))
    let wrongKey = try shell.run("PARSE_MASTER_KEY=s3cret wherefore fetch TRUEPREDICATE --class Note \(server.options)")
    #expect(wrongKey.status == 1 && wrongKey.errors.contains("master key") && !wrongKey.errors.contains("s3cret"))
    #expect(try await !server.log().requests.isEmpty)
  }
}
