import Testing
import Wherefore
import WhereforeLint
import WhereforeTestSupport

@Suite struct ReportTests {
  /// Its name and its text hold what each format would otherwise obey.
  private let findings: CheckReport

  init() throws {
    findings = try report(
      on: #"NSPredicate(format: "a IS NULL OR b == '[x](y) {0} %0A\n::error::\u{1B}[2J'")"#, named: "a,b:\n 100%.swift")
  }

  @Test func textIsOneLineThatNoTerminalObeys() {
    #expect(
      findings.formatted(as: .text)
        == #"/a,b:\u{0A} 100%.swift:1:24: error: IS NULL is written == nil. Fix: a == nil OR b == "#
        + #"'[x](y) {0} %0A\u{0A}::error::\u{1B}[2J' [foreign-syntax]"# + "\n")
  }

  @Test func anAnnotationIsOneCommand() {
    #expect(
      findings.formatted(as: .github)
        == #"::error file=/a%2Cb%3A\u{0A} 100%25.swift,line=1,col=24,title=foreign-syntax::IS NULL is written == nil.%0A"#
        + #"Fix: a == nil OR b == '[x](y) {0} %250A\u{0A}::error::\u{1B}[2J'"# + "\n")
  }

  @Test func sarifHoldsNoLinkAndNoPlaceholder() throws {
    let run = try #require(try QueryObject(json: findings.formatted(as: .sarif))["runs"]?.array?.first?.object)
    let text = #"IS NULL is written == nil. Fix: a == nil OR b == '\[x\](y) {{0}} %0A\\u{{0A}}::error::\\u{{1B}}\[2J'"#
    let place: QueryValue = [
      "artifactLocation": ["uri": "file:///a%2Cb%3A%0A%20100%25.swift"],
      "region": ["startLine": 1, "startColumn": 24, "endLine": 1, "endColumn": 26],
    ]
    let result = try #require(run["results"]?.array?.only?.object)
    #expect(result["message"] == ["text": .string(text)])
    #expect(result["locations"] == [["physicalLocation": place]])
  }

  @Test func sarifExplainsEachRule() throws {
    let run = try #require(try QueryObject(json: findings.formatted(as: .sarif))["runs"]?.array?.first?.object)
    let rule = try #require(run["tool"]?.object?["driver"]?.object?["rules"]?.array?.only?.object)
    for part in ["shortDescription", "fullDescription", "help"] {
      #expect(rule[part]?.object?["text"]?.string?.hasPrefix("The query uses syntax from SQL") == true)
    }
  }

  @Test func aFingerprintSurvivesAMoveAndTellsTwinsApart() throws {
    func fingerprints(_ source: String) throws -> [QueryValue?] {
      let run = try QueryObject(json: try report(on: source).formatted(as: .sarif))["runs"]?.array?.first?.object
      return run?["results"]?.array?.map { $0.object?["partialFingerprints"] } ?? []
    }
    let call = #"NSPredicate(format: "a IS NULL")"#
    let twins = try fingerprints("\(call)\n\(call)")
    #expect(Set(twins).count == 2)
    #expect(try fingerprints("\n\n  \(call)") == [twins[0]])
  }

  @Test(arguments: [("mkdir .git", "github"), ("mkdir .git", "sarif"), ("export GITHUB_WORKSPACE=$(pwd -P)", "github")])
  func annotationsNameFilesFromTheRepositorysRoot(setUp: String, format: String) throws {
    let shell = try Shell(files: ["ios/App/A.swift": #"NSPredicate(format: "a IS NULL")"#, "ios/App/.git": ""])
    let marks = setUp.hasPrefix("mkdir") ? "" : "rm ios/App/.git;"
    let output = try shell.run("\(setUp); \(marks) cd ios; wherefore check App --format \(format)").output
    #expect(output.contains(format == "github" ? "file=ios/App/A.swift," : #""uri":"ios/App/A.swift""#))
  }

  @Test func jsonKeepsTheTextAsItIs() throws {
    let entry = try #require(try QueryValue(json: findings.formatted(as: .json)).array?.first?.object)
    #expect(entry["query"] == "a IS NULL OR b == '[x](y) {0} %0A\n::error::\u{1B}[2J'")
    #expect(entry["file"] == "/a,b:\n 100%.swift")
    #expect(try QueryValue(json: report(on: "").formatted(as: .json)) == [])
  }
}
