import TestSupport
import Testing

/// Imports that could lose what a store holds.
@Suite struct ImportTests {
  private let shell: Shell

  init() throws {
    shell = try Shell(files: [
      "export/Team.jsonl": #"{"objectId":"t","town":"Oslo","ACL":{}}"#,
      "export/_Join.fans.Team.jsonl": #"{"owningId":"t","relatedId":"p"}"#,
      "export/schema.json": #"{"className":"Team","fields":{"town":{"type":"String"}}}"#,
      "Player.jsonl": #"{"objectId":"p","team":{"__type":"Object","className":"Team","objectId":"t","town":"Rome"}}"#,
    ])
    #expect(try shell.run("wherefore store import db export --schema ./export/schema.json --label all").status == 0)
  }

  private func query(_ arguments: String) throws -> String {
    try shell.run("wherefore store query db " + arguments).output
  }

  @Test func overwritingKeepsTheOtherKeysOfAnIncludedObject() throws {
    #expect(try shell.run("wherefore store import db Player.jsonl --overwrite").status == 0)
    #expect(try query("{} --class Team") == #"{"objectId":"t","town":"Rome","ACL":{}}"# + "\n")
  }

  @Test(arguments: [
    #"{"code":209,"error":"Invalid session token"}"#, #"{"__type":"Object","className":"Player","objectId":"p"}"#,
    #"{"error":"unauthorized"}"#, "", "<html>",
  ])
  func whatIsNotAnObjectOfTheClassReplacesNothing(row: String) throws {
    #expect(
      try shell.run("echo '\(row)' | wherefore store import db - --class Team --label all --replace --skip-invalid")
        .status == 1)
    #expect(try query("\"town == 'Oslo'\" --class Team --count") == "1\n")
  }

  @Test(arguments: ["[]", #"{"results":[]}"#]) func anEmptyAnswerEmptiesTheLabel(answer: String) throws {
    #expect(
      try shell.run("echo '\(answer)' | wherefore store import db - --class Team --label all --replace").status == 0)
    #expect(try query("{} --class Team --count") == "0\n")
  }

  @Test(arguments: [
    ("import db export/Team.jsonl --class team", "Did you mean 'Team'?"),
    ("import db Player.jsonl --schema <(echo '{\"className\":\"Player\",\"fields\":{}}')", "no class 'Team'"),
    ("index db town,twon --class Team", "no key 'twon'"),
  ])
  func whatTheSchemaLacksIsRefusedWhenStrict(command: String, message: String) throws {
    let outcome = try shell.run("cp db before; wherefore store \(command) --strict")
    #expect(outcome.status == 1 && outcome.errors.contains(message), "\(outcome.errors)")
    #expect(try shell.run("cmp db before").status == 0)
  }

  @Test func replacingNeedsALabel() throws {
    #expect(try shell.run("wherefore store import db Player.jsonl --replace").status == 2)
  }

  @Test func neitherTheSchemaNorARelationIsAClass() throws {
    #expect(try query("{} --class schema --count") == "0\n")
    #expect(try query(#""x != '\u0000'" --class _Join:fans:Team --anonymous"#) == "")
  }
}
