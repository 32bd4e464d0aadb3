import Foundation
import Testing
import WhereforeTestSupport

/// The files that people give to `filter` and `store import`.
@Suite struct InputFileTests {
  private static let rows = (1...3000).map { #"{"objectId":"p\#($0)","n":\#($0)}"# + "\n" }.joined()
  private static let export = [
    "d/Player.jsonl": #"{"objectId":"p1","name":"Kim","team":{"__type":"Pointer","className":"Team","objectId":"t1"}}"#,
    "d/Team.jsonl": #"{"objectId":"t1","town":"Oslo"}"#,
  ]

  @Test(arguments: [
    "gzip A.json; wherefore filter 'n > 1' A.json.gz", "gzip < A.json | wherefore filter 'n > 1'",
    "(head -c 50 A.json | gzip; tail -c +51 A.json | gzip; head -c 99 /dev/zero) | wherefore filter 'n > 1'",
    "iconv -f UTF-8 -t UTF-16 A.json | gzip | wherefore filter 'n > 1'",
    "gzip A.json; wherefore store import db . && wherefore store query db 'n > 1' --class A",
    "gzip < A.json | wherefore store import db - --class A && wherefore store query db 'n > 1' --class A",
  ])
  func gzipIsUnpacked(command: String) throws {
    #expect(try Shell(files: ["A.json": Self.rows]).run(command + " --count").output == "2999\n")
  }

  @Test(arguments: ["head -c 5000 A.json.gz", "(head -c -8 A.json.gz; echo 1234567)", "(cat A.json.gz; echo more)"])
  func damagedGzipFailsAndReplacesNothing(damaged: String) throws {
    let command =
      "gzip A.json; \(damaged) | wherefore filter '{}' --skip-invalid | wherefore store import db - --class A"
    let shell = try Shell(files: ["A.json": Self.rows])
    #expect(try shell.run(command).errors.contains("The gzip data"))
    #expect(try shell.run("wherefore store query db '{}' --class A --count").output == "0\n")
  }

  @Test(arguments: [
    (#"name,n\nKim,1\n"#, "CSV"), (#"Report\n\n"name";"n"\r\n"Kim";1\r\n"#, "CSV"), ("<html>", "HTML"),
    (#"\x16\0\0\0\x07_id\0abcdefghijkl\0"#, "BSON"), (#"SQLite format 3\0\x10"#, "SQLite"),
    (#"PK\x03\x04\x14\0"#, "zip"),
    (#"{"n":NaN}"#, "NaN"), (#"{"n":-Infinity}"#, "Infinity"), (#"{"n":1, // one\n}"#, "comment"),
    (#"/* rows */ [{"n":1}]"#, "comment"), (#"{"_id":ObjectId("a")}"#, "mongo shell"), ("[{ _id: 1 }]", "mongo shell"),
    (#"{"n":None}"#, "Python"), (#"[{"n":1},]"#, "comma"),
  ])
  func aMessageNamesWhatTheFileIs(contents: String, cause: String) throws {
    for command in ["filter 'n > 0' A.json", "store import db A.json"] {
      let outcome = try Shell().run("printf '\(contents)' > A.json; wherefore " + command)
      #expect(outcome.status == 1 && outcome.errors.contains(cause), "\(outcome.errors)")
    }
  }

  @Test(arguments: [
    "filter '{}' --class A --data .", "filter \"n IN select('n', query('A', TRUEPREDICATE))\" --class A --data .",
    "store import db A.json",
  ])
  func skippedRowsAreCountedOnce(command: String) throws {
    let outcome = try Shell(files: ["A.json": "{\"n\":1}\noops\n{\"n\":\n"]).run("wherefore \(command) --skip-invalid")
    #expect(outcome.status == 0 && outcome.errors.contains("Skipped 2 rows"), "\(outcome.errors)")
  }

  @Test(arguments: [
    ("seen > date('2024-01-01')", 1), ("seen != date('2024-06-01T08:00:00Z')", 2), ("seen > createdAt", 1),
    ("seen IN {date('2020-01-01'), '2024-06-01 10:00:00+02'}", 1), ("seen BEGINSWITH '2024'", 2),
    ("log.at BETWEEN {date('2024-01-01'), date('2025-01-01')}", 1), ("ANY log.at < now()", 1),
    ("seen.timeIntervalSince1970 > 0", 1),
  ])
  func isoTextIsADateOnlyInPlainJSON(query: String, count: Int) throws {
    let fields = #""seen":"2024-06-01 10:00:00+02","createdAt":"2020-01-01T00:00:00Z","log":[{"at":"2024-02-02"}]"#
    let rows = "{\(fields)}\n{\"objectId\":\"a\",\(fields.replacing("+02", with: "Z"))}\n{\"seen\":\"never\"}"
    let outcome = try Shell(files: ["A.json": rows, "q": query]).run("wherefore filter --query-file q A.json --count")
    #expect(outcome.output == "\(count)\n" && outcome.errors.isEmpty, "\(outcome.errors)")
  }

  @Test(arguments: ["", #""_id":"a","#]) func aDateThatWasImportedAsTextIsNotPassedOver(id: String) throws {
    let shell = try Shell(files: ["A.json": #"{\#(id)"seen":"2024-06-01T10:00:00Z"}"#])
    let outcome = try shell.run("wherefore store import db A.json; wherefore store query db 'seen != now()' --class A")
    #expect(outcome.status == 1 && outcome.output.isEmpty && outcome.errors.contains("[schema-needed]"))
    #expect(try shell.run("wherefore store query db \"seen > '2024'\" --class A --count").output == "1\n")
  }

  @Test(arguments: [
    "A.json --root results", "--root results --limit 1 < A.json", "--root results <(cat A.json)", "A.json",
  ])
  func anACLFarBehindTheRowsStillHidesThem(arguments: String) throws {
    let rows = Array(repeating: #"{"text":"\#(String(repeating: "x", count: 1000))"}"#, count: 700).joined(
      separator: ",")
    let shell = try Shell(files: ["A.json": #"{"results":[\#(rows)],"ACL":{}}"#])
    #expect(try shell.run("wherefore filter '{}' --anonymous " + arguments).output.isEmpty)
    try shell.write(#"{"results":[\#(rows)]}"#.utf8, to: "A.json")
    #expect(try shell.run("wherefore filter '{}' --anonymous --count " + arguments).output == "700\n")
  }

  @Test func onlyAnArchiveIsTakenForOne() throws {
    let shell = try Shell(files: ["A.json": #"{"é":"\#(String(repeating: "m", count: 250))ustard"}"#])
    #expect(try shell.run("wherefore filter '{}' A.json --count").output == "1\n")
    #expect(try shell.run("tar czf A.tgz A.json; wherefore filter '{}' A.tgz").errors.contains("a tar archive"))
  }

  @Test func textInAListIsNoDateToAParseObject() throws {
    let shell = try Shell(files: ["A.json": #"{"objectId":"a","at":{"__type":"Date","iso":"2024-06-01T00:00:00Z"}}"#])
    #expect(try shell.run(#"wherefore filter "at IN {now(), '2024-06-01'}" A.json --count"#).output == "0\n")
  }

  @Test func anArrayWhoseRowsAreAllSkippedReplacesNothing() throws {
    let shell = try Shell(files: ["A.json": #"[{"objectId":"a"}]"#, "bad": #"[{"n":NaN}]"#])
    let options = "--class A --label all --replace --skip-invalid"
    #expect(
      try shell.run("wherefore store import db A.json \(options); wherefore store import db bad \(options)").status == 1
    )
    #expect(try shell.run("wherefore store query db '{}' --class A --count").output == "1\n")
  }

  @Test func aTimeWithNoZoneIsNotPassedOver() throws {
    let outcome = try Shell().run(#"echo '{"seen":"2024-06-01 10:00:00"}' | wherefore filter 'seen < now()'"#)
    #expect(outcome.status == 1 && outcome.errors.contains("time zone"))
  }

  @Test func anImportReadsISOTextWhereTheSchemaHasADate() throws {
    let shell = try Shell(files: [
      "A.json": #"{"data":[{"seen":"2024-06-01 10:00:00+00:00"},null]}"#,
      "s": #"{"className":"A","fields":{"seen":{"type":"Date"}}}"#,
    ])
    let command =
      "wherefore store import db A.json --root data --schema s && wherefore store query db --class A --count"
    #expect(try shell.run(command + " 'seen < now()'").output == "1\n")
    #expect(try shell.run("wherefore store query db '{}' --class A --count").output == "1\n")
  }

  @Test(arguments: [
    ("'{}' --keys nmae", "Did you mean 'name'?"), ("'{}' --exclude-keys nmae", "Did you mean 'name'?"),
    ("\"SUBQUERY(team, \\$t, \\$t.twon == 'x').@count > 0\"", "Did you mean 'town'?"),
    ("'{}' --include taem", "Did you mean 'team'?"), ("'{}' --keys team.twon", "Did you mean 'town'?"),
    ("\"team.twon == 'Oslo'\"", "of 'Team'. Did you mean 'town'?"),
    ("\"team IN query('Club', TRUEPREDICATE)\"", "'Club' has no file"),
    ("\"name IN select('twon', query('Team', TRUEPREDICATE))\"", "Did you mean 'town'?"),
    ("\"team IN query('Team', town > 1)\"", "[type-never-seen]"),
  ])
  func slipsAreNoticedEverywhere(arguments: String, warning: String) throws {
    let shell = try Shell(files: Self.export)
    #expect(try shell.run("wherefore filter \(arguments) --class Player --data d").errors.contains(warning))
    let mended = ["nmae": "name", "taem": "team", "twon": "town", "Club": "Team", "> 1": "> 'A'"]
    let right = mended.reduce(arguments) { $0.replacing($1.key, with: $1.value) }
    #expect(try shell.run("wherefore filter \(right) --class Player --data d").errors == "")
  }

  @Test func aKeyIsSoughtToTheEndAndARootIsSuggested() throws {
    let shell = try Shell(files: [
      "A.json": Self.rows.replacing("objectId", with: "late") + #"{"meta":{"late":1}}"#,
      "B.json": #"{"a":{"b":[{"n":1}]}}"#,
    ])
    #expect(try shell.run("wherefore filter 'meta.late == 1' A.json").errors == "")
    #expect(try shell.run("wherefore filter 'meta.lat == 1' A.json").errors.contains("nowhere in the data"))
    #expect(try shell.run("wherefore filter 'n == 1' B.json").errors.contains("under 'a.b', name that with --root"))
  }

  @Test(arguments: [
    (
      "mv d/Team.jsonl d/Team.csv; wherefore filter \"team IN query('Team', TRUEPREDICATE)\" --class Player --data d", 1
    ),
    ("mv d/Team.jsonl d/Team.bson; wherefore store import db d", 0),
    ("cp d/Team.jsonl 'd/Team copy.jsonl'; wherefore store import db d", 0),
    ("cp d/Team.jsonl d/Team-2.jsonl; wherefore filter '{}' --class Team --data d", 0),
    (#"echo '{"name":"app"}' > d/package.json; wherefore store import db d"#, 0),
  ])
  func aStrayFileIsNamed(command: String, status: Int32) throws {
    let outcome = try Shell(files: Self.export).run("touch d/README.md d/.DS_Store; " + command)
    #expect(outcome.status == status && outcome.errors.ranges(of: "[stray-file]").count == 1, "\(outcome.errors)")
  }
}
