import Testing
import Wherefore
import WhereforeLint
import WhereforeStore
import WhereforeTestSupport

/// Runs the examples of the manual's pages on targets, policies, SQL, MongoDB, checking and diagnostics, and the
/// commands of those on the store and on limits.
@Suite struct TopicPageTests {
  private static let schemaJSON = """
    [{"className": "Player", "fields": {
       "name": {"type": "String"}, "owner": {"type": "String"}, "email": {"type": "String"},
       "score": {"type": "Number"}, "level": {"type": "Number"}, "rating": {"type": "Number"},
       "team": {"type": "Pointer", "targetClass": "Team"}}},
     {"className": "Team", "fields": {"town": {"type": "String"}}}]
    """

  private static let players = """
    {"objectId":"p1","name":"Kim","score":7,"owner":"u1","email":"kim@example.com"}
    {"objectId":"p2","name":"Lee","score":9,"owner":"u2","email":"lee@example.com"}

    """

  private let schema: SchemaCatalog

  init() throws { schema = try SchemaCatalog(json: Self.schemaJSON) }

  /// A directory with the files that the pages' commands read.
  private func makeShell() throws -> Shell {
    try Shell(files: [
      "Examples/players.jsonl": try Project.text("Examples/players.jsonl"),
      "Player.jsonl": Self.players,
      "schema.json": Self.schemaJSON,
      "policy.json": try Page("docs/policies.md").blocks("json")[0],
      "Sources/Feed.swift": try Page("docs/checking.md").blocks("swift")[0],
    ])
  }

  @Test(arguments: ["targets", "policies", "sql", "mongodb", "store", "checking", "limits", "diagnostics"])
  func everyCommandPrintsWhatIsShown(page: String) throws {
    let shell = try makeShell()
    let commands = try Page("docs/\(page).md").commands
    #expect(!commands.isEmpty)
    for command in commands {
      #expect(try shell.run("exec 2>&1; " + command.line).output == command.shown, "\(command.line)")
    }
  }

  @Test(arguments: ["targets", "policies", "sql", "checking", "diagnostics"])
  func everySwiftExampleIsInThisFile(page: String) throws {
    // The blocks with an NSPredicate are the checker's input, and `make check-packages` tries the plugin's line.
    for code in try Page("docs/\(page).md").blocks("swift")
    where !code.contains("NSPredicate") && !code.hasPrefix(".target") {
      #expect(try Page.file(#filePath, holds: code), "\(code)")
    }
  }

  @Test func verdictsAndPlans() throws {
    func send(_: RESTRequest) -> String.UTF8View {
      #"{"results":[{"objectId":"p1","score":7,"rating":5},{"objectId":"p2","score":1,"rating":5}],"count":2}"#.utf8
    }

    let query = ObjectQuery("Player").where(try Condition(format: "level > 3 AND score > rating")).limit(10)
    let options = CompileOptions(catalog: schema)
    let onParse = query.diagnostics(for: .parseServer, options: options)
    let onSQLite = query.diagnostics(for: .sql(.sqlite), options: options)

    let plan = try query.plan(for: .parseServer)
    let request = try plan.pushed.restRequest(options: plan.options)
    let results = try plan.finish(QueryResults(restResponse: send(request)))

    #expect(onParse.map(\.code) == ["unsupported-clause"] && onSQLite.isEmpty)
    #expect(try ObjectQuery(restRequest: request.description).condition.formatString == "level > 3")
    #expect(plan.remainder?.limitCount == 10)
    #expect(results.objects.map(\.objectId) == ["p1"])
  }

  @Test func parseServerOnPostgres() throws {
    let notLow = ObjectQuery("Player").where(try Condition(format: "NOT (score < 5)"))
    let request = try notLow.restRequest(database: .postgres, options: CompileOptions(catalog: schema))
    let plan = try notLow.plan(for: .parse(.server, database: .postgres))

    #expect(request.parameters.json == #"{"where":{"$nor":[{"score":{"$lt":5,"$exists":true}}]}}"#)
    #expect(plan.remainder == nil)
  }

  @Test func policies() throws {
    let userId = "u1"
    let source = ["Player": try Self.players.split(separator: "\n").map { try QueryObject(json: String($0)) }]

    let policy = AccessPolicy(
      keys: ["Player": ["name", "score", "team"], "Team": ["town"]], rows: ["Player": Field("owner") == userId],
      catalog: schema, operators: [.equality, .range], maximumLimit: 50)

    let url = #"/classes/Player?where={"score":{"$gt":5}}"#
    let query = try ObjectQuery(restRequest: url).restricted(by: policy)
    let results = try query.run(on: source, as: .user(userId))

    #expect(results.objects.map(\.json) == [#"{"objectId":"p1","name":"Kim","score":7}"#])
  }

  @Test func sql() throws {
    let query = ObjectQuery("Player").where(Field("score") > 1000).order(by: .descending("score")).limit(10)
    let sql = try query.sql(.postgres, as: .ignoringACLs, options: CompileOptions(catalog: schema))

    #expect(try [sql.text] == Page("docs/sql.md").blocks("sql"))
    #expect(sql.bindings == [.real(1000), .integer(10)])
  }

  @Test func mongoDB() throws {
    let (page, print) = (try Page("docs/mongodb.md"), PrintRecorder())

    let query = ObjectQuery("Player").where(Field("score") > 1000).order(by: .descending("score")).limit(10)
    let command = try query.mongoCommand(as: .user("u1"), options: CompileOptions(catalog: schema))
    print(command.json)

    let player = try command.object(fromJSON: #"{"_id":"p1","score":1337,"_p_team":"Team$t1"}"#)
    print(player.json)

    // The page's other example needs a driver.
    #expect(try Page.file(#filePath, holds: page.blocks("swift")[0]))
    #expect(print.lines == page.printedLines)
  }

  @Test func mongoDBsFilters() throws {
    let rows = try Page("docs/mongodb.md").table(under: "Examples")
    #expect(rows.count > 3)
    for row in rows { #expect(try Condition(parsing: row[0]).mongoFilter().json == row[1]) }
  }

  @Test func functionsForADriversOwnSQLite() throws {
    var added: [String: ([SQLBinding?]) throws -> SQLBinding?] = [:]
    func addFunction(_ name: String, _ arity: Int, _ body: @escaping ([SQLBinding?]) throws -> SQLBinding?) {
      added["\(name)/\(arity)"] = body
    }

    for function in SQLiteFunctions.definitions() {
      addFunction(function.name, function.arity) { arguments in try function.call(arguments) }
    }

    #expect(try added["wherefore_lower/1"]?([.text("É")]) == .text("é"))
    #expect(try added["pow/2"]?([.integer(2), .integer(3)]) == .real(8))
  }

  @Test func checkingFromSwift() throws {
    let shell = try makeShell()
    defer { withExtendedLifetime(shell) {} }
    let sources = shell.path("Sources")

    let report = try SourceChecker().check(paths: [sources])
    let text = report.formatted(as: .text)
    let summary = report.summary

    #expect(text.contains("Feed.swift:1:38: error:"))
    #expect(summary.hasPrefix("Checked 1 query in 1 file: 1 error, "))
  }

  @Test func hidingFindings() throws {
    let hidden = try report(on: try Page("docs/checking.md").blocks("swift")[2])
    #expect(hidden.diagnostics == [] && hidden.queryCount == 2 && hidden.hiddenCount >= 2)
  }

  @Test func handlingADiagnostic() throws {
    var condition: Condition?
    var suggestion: String?

    do {
      condition = try Condition(parsing: "id NOT IN {1, 2}")
    } catch let error as QueryError {
      suggestion = error.diagnostics.first { $0.code == "misplaced-not" }?.fix
    }

    #expect(condition == nil && suggestion == "NOT (id IN {1, 2})")
  }
}
