import Foundation
import Testing
import Wherefore
import WhereforeTestSupport

/// Runs the examples of the README, the reference's first page, and the pages on the language and its meaning.
@Suite struct ManualTests {
  static let overview = "Sources/Wherefore/Wherefore.docc/Wherefore.md"

  /// A page's commands run in order in one directory, and each is shown with what a terminal would display.
  @Test(arguments: [
    "README.md", "docs/cli.md", "docs/files.md", "docs/language.md", "docs/live.md", "docs/semantics.md",
  ])
  func everyCommandPrintsWhatIsShown(page: String) throws {
    let shell = try Shell(files: ["Examples/players.jsonl": try Project.text("Examples/players.jsonl")])
    let commands = try Page(page).commands
    #expect(commands.count > 2)
    for command in commands { #expect(try shell.run("exec 2>&1; " + command.line).output == command.shown) }
  }

  @Test(arguments: ["README.md", overview, "docs/limits.md"]) func everySwiftExampleIsInThisFile(page: String) throws {
    for code in try Page(page).blocks("swift") where !Self.isManifest(code) {
      #expect(try Page.file(#filePath, holds: code), "\(code)")
    }
  }

  private static func isManifest(_ code: String) -> Bool { code.hasPrefix("dependencies:") }

  @Test func swiftPMAcceptsTheReadmesManifest() throws {
    let arguments = try #require(try Page("README.md").blocks("swift").first(where: Self.isManifest))
    let manifest = """
      // swift-tools-version: 6.2
      import PackageDescription
      let package = Package(name: "App", platforms: [.macOS(.v14)], \(arguments))
      """
    let shell = try Shell(files: ["App/Package.swift": manifest, "App/Sources/App/main.swift": "import Wherefore"])
    try FileManager.default.createSymbolicLink(atPath: shell.path("wherefore"), withDestinationPath: Project.root.path)
    let outcome = try shell.run("swift package --package-path App show-dependencies")
    #expect(outcome.status == 0, "\(outcome.errors)")
  }

  @Test(arguments: ["Predicates", "Values and expressions", "Additions"]) func everyFormOfTheLanguageParses(
    heading: String
  ) throws {
    let rows = try Page("docs/language.md").table(under: heading)
    #expect(rows.count > 8)
    for row in rows { #expect(try Condition(parsing: row[1]).warnings == []) }
  }

  @Test func everyConditionMatchesAsItsRowSays() throws {
    let rows = try Page("docs/semantics.md").rows(withColumns: ["Condition", "Object", "Matches"])
    #expect(rows.count > 60)
    for row in rows {
      #expect(try Condition(parsing: row[0]).matcher().matches(json: row[1]) == (row[2] == "yes"), "\(row)")
    }
  }

  @Test func theReadme() throws {
    let print = PrintRecorder()

    struct Hero: Codable, QueryableObject {
      var name: String
      var score: Int

      static let className = "Hero"
    }

    let query = Hero.where { $0.score > 1000 }.order(by: .descending(\.score))

    print(try query.limit(10).restRequest().parameters.json)

    print(try query.sql(.sqlite, as: .ignoringACLs).text)

    let heroes = [Hero(name: "Kim", score: 900), Hero(name: "Sean", score: 1337)]
    print(try heroes.filter(query.matcher(for: Hero.self)).map(\.name))

    #expect(try print.lines == Page("README.md").printedLines)
    #expect(try query.restRequest().path == "/classes/Hero")
  }

  @Test func theOverview() throws {
    let print = PrintRecorder()

    let query = ObjectQuery("Player").where(try Condition(format: "score > 1000"))
    print(try query.parseWhere())
    print(try query.matcher().matches(["score": 1337]))

    #expect(try print.lines == Page(Self.overview).printedLines)
  }

  @Test func theLimitsPage() throws {
    var limits = QueryLimits()
    limits.listItems = 1000
    let condition = try Condition(parseWhere: #"{"level":{"$in":[3,5]}}"#, limits: limits)

    #expect(errorCode { try (condition && Field("a").isIn(1...999)).parseWhere() } == "too-many-items")
  }
}
