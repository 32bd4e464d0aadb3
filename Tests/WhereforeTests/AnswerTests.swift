import Foundation
import Testing
import WhereforeTestSupport

/// Runs each block of the pages in `Tests/Answers` in an empty directory.
@Suite struct AnswerTests {
  struct Block: CustomTestStringConvertible {
    let testDescription: String
    let lines: [String]
  }

  private static func blocks(in page: String) throws -> [Block] {
    let path = "Tests/Answers/" + page
    let titles = try Project.text(path).components(separatedBy: "\n").filter { $0.hasPrefix("### ") }
    return zip(titles, try Page(path).blocks("console")).map { title, block in
      Block(testDescription: String(title.dropFirst(4)), lines: block.components(separatedBy: "\n"))
    }
  }

  @Test(arguments: try ["answers.md", "check.md", "files.md", "foundation.md", "store.md"].flatMap(blocks))
  func theCommandsPrintWhatIsShown(
    block: Block
  ) throws {
    let commands = block.lines.filter { $0.hasPrefix("$ ") }.map { $0.dropFirst(2) }
    let shown = block.lines.filter { !$0.hasPrefix("$ ") }.map { $0 + "\n" }
    let outcome = try Shell().run(commands.joined(separator: "\n"))
    #expect(outcome.output == shown.joined(), "\(outcome.errors)")
  }
}
