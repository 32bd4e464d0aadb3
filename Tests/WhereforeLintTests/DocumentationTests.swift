import Foundation
import Testing
import Wherefore
import WhereforeLint
import WhereforeTestSupport

@testable import WhereforeCore

@Suite struct DocumentationTests {
  struct Entry: CustomTestStringConvertible {
    let kind: String
    let code: String
    let severity: String
    let cause: String
    let example: String

    var testDescription: String { code }
  }

  private static func entries() throws -> [Entry] {
    let page = try Page("docs/diagnostics.md")
    return DiagnosticCode.allCases.map(\.kind.rawValue).uniqued().flatMap { kind in
      page.table(under: kind).map { Entry(kind: kind, code: $0[0], severity: $0[1], cause: $0[2], example: $0[3]) }
    }
  }

  /// These need another build, another process or a model type, and are provoked by the tests of their own modules.
  private static let notRunHere: Set = [
    "regex-unavailable", "newer-store", "store-busy", "store-full", "store-read-only", "unmapped-key-path",
    "download-limit", "request-failed",
  ]

  private static func swiftExample(of code: String) throws -> [QueryDiagnostic]? {
    switch code {
    case "invalid-paging": ObjectQuery("Player").limit(-1).diagnostics(for: .memory)
    case "invalid-cursor": #expect(throws: QueryError.self) { try QueryCursor("5b5d") }?.diagnostics
    case "invalid-union": ObjectQuery.any([ObjectQuery("Player"), ObjectQuery("Team")]).diagnostics(for: .memory)
    case "incomplete-answer":
      #expect(throws: QueryError.self) {
        try ObjectQuery("Player").plan(for: .parseServer).finish(QueryResults(objects: [], count: 60))
      }?.diagnostics
    default: nil
    }
  }

  @Test func everyCodeIsListedOnceUnderItsKindWithItsSeverity() throws {
    let listed = try Self.entries().map { "\($0.code) \($0.kind) \($0.severity)" }
    let actual = DiagnosticCode.allCases.map { "\($0.rawValue) \($0.kind) \($0.severity)" }
    #expect(Set(actual).symmetricDifference(listed) == [], "docs/diagnostics.md needs a row for each code")
    #expect(listed.count == actual.count)
  }

  @Test func reportsExplainEachCodeAsThePageDoes() throws {
    for entry in try Self.entries() {
      let plain = entry.cause.replacing(/\[([^\]]*)\]\([^)]*\)/) { $0.1 }.replacing("`", with: "")
      #expect(DiagnosticCode(rawValue: entry.code)?.explanation == plain)
    }
  }

  @Test(arguments: try entries().filter { !notRunHere.contains($0.code) })
  func theExampleGivesItsCode(_ entry: Entry) throws {
    if let found = try Self.swiftExample(of: entry.code) { return #expect(found.map(\.code) == [entry.code]) }
    let setUp = try Page("docs/diagnostics.md").blocks("sh")[0]
    let run = try Shell().run(setUp + "\n" + entry.example)
    #expect((run.output + run.errors).contains("[\(entry.code)]"), "\(run.output.prefix(300))\(run.errors.prefix(300))")
  }

  @Test func theConfigurationTellsCoreDataFromParse() throws {
    let project = try Shell(files: [
      ".wherefore.json": try Page("docs/checking.md").blocks("json")[0],
      "schema.json": #"[{"className":"Player","fields":{"name":{"type":"String"}}},{"className":"Team","fields":{}}]"#,
      "Sources/App.swift": """
      request.predicate = NSPredicate(format: "ANY books.title CONTAINS[cd] %@", word)
      PFQuery(className: "Player", predicate: NSPredicate(format: "nmae CONTAINS %@", word))
      realm.objects(Dog.self).filter("age > \\(age)")
      """,
      "Sources/Old.m": #"[PFQuery queryWithClassName:@"Playr" predicate:[NSPredicate predicateWithFormat:@"a == 1"]];"#,
      "Tests/AppTests.swift": #"NSPredicate(format: "1 == 1")"#,
      "Vendor/Theirs.swift": #"NSPredicate(format: "(")"#,
    ])
    #expect(
      try project.findings() == [
        "App.swift:2 warning unknown-key", "App.swift:2 error sdk-refuses", "App.swift:3 error interpolated-format",
        "Old.m:1 warning unknown-class",
      ])
  }
}
