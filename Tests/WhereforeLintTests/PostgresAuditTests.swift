import Testing
import WhereforeTestSupport

/// `check` on JSON that someone else wrote for a Parse Server on PostgreSQL.
@Suite struct PostgresAuditTests {
  private func project(with files: [String: String], database: String = "postgres") throws -> Shell {
    let schema = """
      {"className": "Player", "fields": {
        "name": {"type": "String"}, "level": {"type": "Number"}, "tags": {"type": "Array"}}}
      """
    let settings = #"{"database":"\#(database)","schema":"schema.json","queries":["query.json","fixed.json"]}"#
    return try Shell(files: files.merging([".wherefore.json": settings, "schema.json": schema]) { own, _ in own })
  }

  @Test(arguments: [
    (#"{"level":{"$nin":[3,5]}}"#, #"{"$nor":[{"level":{"$in":[3,5],"$exists":true}}]}"#),
    (#"{"tags":"a"}"#, #"{"tags":{"$in":["a"]}}"#),
    (#"{"name":{"$gt":"a"}}"#, nil),
  ])
  func aQuirkIsReportedOnlyForThatDatabase(json: String, fix: String?) throws {
    let files = ["query.json": json, "fixed.json": fix ?? "{}"]
    let onPostgres = try project(with: files)
    #expect(try onPostgres.findings("query.json") == ["query.json:1 warning server-quirk"])
    #expect(try onPostgres.check("query.json").diagnostics.map(\.fix) == [fix])
    #expect(try onPostgres.findings("fixed.json") == [])
    #expect(try project(with: files, database: "mongodb").findings("query.json") == [])
  }

  @Test(arguments: [#"{"level":{"$gt":1}}"#, #"{"name":{"$regex":"^\\Qab\\E"}}"#, #"{"level":{"$ne":3}}"#])
  func aSpellingThatIsAnsweredRightlyDrawsNothing(json: String) throws {
    #expect(try project(with: ["query.json": json]).findings() == [])
  }

  @Test func aColumnThatTheClassLacksIsRejected() throws {
    let found = try project(with: ["query.json": #"{"levle":3}"#]).findings()
    #expect(found.contains("query.json:1 error server-rejects"))
  }

  @Test func aDatabaseThatParseDoesNotRunOnIsAnError() throws {
    let run = try project(with: ["query.json": "{}"], database: "sqlite").run("wherefore check")
    #expect(run.status == 1 && run.errors.contains("The choices are mongodb, postgres. [invalid-configuration]"))
  }
}
