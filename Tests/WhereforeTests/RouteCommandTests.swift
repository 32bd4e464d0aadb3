import Testing
import WhereforeTestSupport

@Suite struct RouteCommandTests {
  private static let objects = """
    {"objectId":"a","n":1}
    {"objectId":"b","n":2,"ACL":{"u1":{"read":true},"role:staff":{"read":true}}}

    """

  private func route(_ subscriptions: String, _ arguments: String = "objects.jsonl", files: [String: String] = [:])
    throws
    -> Shell.Outcome
  {
    let files = ["live.jsonl": subscriptions, "objects.jsonl": Self.objects].merging(files) { $1 }
    return try Shell(files: files).run("wherefore route live.jsonl \(arguments)")
  }

  @Test(arguments: [
    "{\"id\":12345678901234567890,\"where\":{\"n\":2}}\n{\"id\":\"x\",\"where\":{}}",
    "\u{FEFF}{\"id\":12345678901234567890,\"where\":\"n == 2\"}\r\n\r\n{\"where\":\"{}\",\"id\":\"x\"}\r\n",
    "[\n  {\"id\": 12345678901234567890,\n   \"where\": {\"n\": 2}},\n  {\"id\": \"x\", \"where\": {}}\n]\n",
  ])
  func idsComeInTheOrderOfTheirFileHoweverItIsSaved(subscriptions: String) throws {
    #expect(try route(subscriptions).output == "[\"x\"]\n[12345678901234567890,\"x\"]\n")
    #expect(try route(subscriptions, "--count objects.jsonl - < objects.jsonl").output == "6\n")
  }

  @Test func eachSubscriptionHasItsOwnViewerOrElseThatOfTheOptions() throws {
    let viewers = [#""user":"u1""#, #""user":null"#, #""roles":["staff"]"#].map { "," + $0 } + [""]
    let subscriptions = viewers.enumerated().map { #"{"id":\#($0),"where":{"n":2}\#($1)}"# }.joined(separator: "\n")
    #expect(try route(subscriptions).output == "[]\n[0,2,3]\n")
    #expect(try route(subscriptions, "objects.jsonl --user u2").output == "[]\n[0,2]\n")
    #expect(try route(subscriptions, "_User.jsonl", files: ["_User.jsonl": Self.objects]).status == 2)
  }

  @Test(arguments: [
    (#"{"id":2}"#, "needs an id and a where"), (#"{"id":1,"where":{}}"#, "Row 1 has this id too"),
    (#"{"id":2,"where":{},"usr":"u1"}"#, "no key 'usr'"), (#"{"id":[],"where":{}}"#, "a string or a number"),
    (#"{"id":2,"where":{},"user":7}"#, "an id or null"), (#"{"id":2,"where":{},"roles":"a"}"#, "array of names"),
    (#"{"id":2,"where":{"n":{"$gtx":1}}}"#, "$gtx"), (#"{"id":2,"where":"t IN query('T', n == 1)"}"#, "source-needed"),
  ])
  func aBadSubscriptionIsNamed(row: String, cause: String) throws {
    let outcome = try route(#"{"id":1,"where":{}}"# + "\n" + row)
    #expect(outcome.status == 1 && outcome.output == "")
    for part in ["live.jsonl: error", "It is in row 2.", cause] { #expect(outcome.errors.contains(part)) }
  }

  @Test func otherClassesComeFromADirectory() throws {
    let files = [
      "export/Team.jsonl": #"{"objectId":"t1","town":"Oslo"}"#,
      "export/Player.jsonl": #"{"objectId":"p1","team":{"__type":"Pointer","className":"Team","objectId":"t1"}}"#,
    ]
    let subscription = #"{"id":"oslo","where":{"team.town":"Oslo"}}"#
    #expect(try route(subscription, "--class Player --data export", files: files).output == "[\"oslo\"]\n")
    let alone = try route(subscription, "export/Player.jsonl", files: files)
    #expect(alone.status == 1 && alone.errors.contains(#"The subscription "oslo" met this on object 1."#))
  }

  @Test func plainJSONHoldsItsDatesAsText() throws {
    let subscriptions = """
      {"id":1,"where":{"at":{"$gt":{"__type":"Date","iso":"2020-01-01T00:00:00.000Z"}}}}
      {"id":2,"where":"at < now()"}
      """
    let rows = #"{"at":"2021-05-05T10:00:00+02:00","createdAt":"May"} {"objectId":"a","at":"2021-05-05T10:00:00Z"}"#
    #expect(try route(subscriptions, files: ["objects.jsonl": rows]).output == "[1,2]\n[]\n")
  }
}
