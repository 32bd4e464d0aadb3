import Foundation
import Testing
import WhereforeTestSupport

/// What must not compile, and what the compiler then says. One run of it checks every line.
@Suite struct CompileErrorTests {
  private static let models = """
    import Foundation
    import Wherefore
    struct Team: Codable, QueryableObject { var town: String; var wins: Int?; static let className = "Team" }
    struct Place: Codable, QueryableObject { var stars: Int; var team: Team?; static let className = "Place" }
    struct Player: Codable, QueryableObject { var score: Int; var team: Team?; static let className = "Player" }
    """

  /// Each line, and part of its error. The first shows that the others do not fail for a reason that they share.
  private static let lines: [(code: String, error: String?)] = [
    (#"let q = Player.where { $0.score > 1 }.order(by: .descending(\.score)).include(\.team)"#, nil),
    (#"let q = Player.where { $0.score > 1 }.order(by: .descending(\Place.stars))"#, "'Place'"),
    (#"let q = Player.all().limit(3).order(by: [.descending(\Place.stars)]).skip(1)"#, "'Place'"),
    (#"let q = Player.all().order(by: .ascending("a"), .descending(\Place.stars)).className"#, "'Place'"),
    (#"let q = Player.all().order(by: .descending(\.stars))"#, ""),
    (#"let q = Player.where { $0.score > 1 }.include(\Place.team)"#, "'Place'"),
    (#"let q = Player.all().include(\.team.stars)"#, ""),
    (#"let q = Player.where { $0.score > 1 }.where { $0.stars > 1 }"#, "stars"),
    (#"let q: ModelQuery<Place> = Player.where { $0.score > 1 }.limit(1)"#, "ModelQuery<Player>"),
    (#"let q = Player.where { $0.score }"#, "Condition"),
    (#"let q = Player.where { $0.score == "high" }"#, "must have the property's type"),
    (#"let q = Player.where { $0.score == NSNumber(value: 1) }"#, "intValue"),
    (#"let q = Player.where { $0.team?.town.hasPrefix("O") }"#, "leave out the '?'"),
    (#"let q = Player.where { $0.team?.town.hasPrefix("O") == true }"#, "leave out the '?'"),
    (#"let q = Player.where { ($0.team?.wins ?? 0) > 3 }"#, "test for nil instead"),
  ]

  @Test func eachMistakeIsAnErrorOnItsLine() throws {
    let functions = Self.lines.enumerated().map { "func f\($0)() { \($1.code); _ = q }" }
    let shell = try Shell(files: ["a.swift": (functions + [Self.models]).joined(separator: "\n")])
    let modules = #""$(dirname "$(command -v wherefore)")/Modules""#
    let headers = ["WhereforeCPCRE2", "WhereforeCVectors/include"].map { "-I '\(Project.root.path)/Sources/\($0)'" }
      .joined(
        separator: " ")
    let report = try shell.run(
      "swiftc -typecheck -swift-version 6 -diagnostic-style llvm -I \(modules) \(headers) a.swift")
    let errors = report.errors.split(separator: "\n").filter { $0.contains(": error: ") }
    #expect(errors.count >= Self.lines.count - 1, "\(report.errors)")
    for (index, line) in Self.lines.enumerated() {
      let found = errors.first { $0.hasPrefix("a.swift:\(index + 1):") }
      #expect((found == nil) == (line.error == nil), "\(line.code)")
      if let found, let error = line.error, !error.isEmpty { #expect(found.contains(error)) }
    }
  }
}
