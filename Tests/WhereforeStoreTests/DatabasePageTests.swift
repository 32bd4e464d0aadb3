import Foundation
import Testing
import WhereforeDatabaseSupport
import WhereforeStore
import WhereforeTestSupport

/// Runs the examples of the pages on Core Data and on existing databases, but for those that need a driver.
@Suite struct DatabasePageTests {
  private let print = PrintRecorder()

  @Test(arguments: ["docs/core-data.md", "docs/databases.md"]) func everySwiftExampleIsInThisFile(page: String) throws {
    for code in try Page(page).blocks("swift") where !code.contains(/GRDB|DatabaseQueue|PostgresQuery/) {
      #expect(try Page.file(#filePath, holds: code), "\(code)")
    }
  }

  @Test func everyCommandPrintsWhatIsShown() throws {
    let (page, shell) = (try Page("docs/databases.md"), try Shell())
    try Connection(path: shell.path("app.sqlite")).execute(script: page.blocks("sql")[0])
    #expect(page.commands.count > 2)
    for command in page.commands { #expect(try shell.run("exec 2>&1; " + command.line).output == command.shown) }
  }

  @Test func arrays() throws {
    let words = ["Émile", "bob", "emma"]
    print(try words.filter(Condition(format: "SELF BEGINSWITH[cd] %@", "em")))

    let people: [[String: Any]] = [["name": "Kim", "home": ["city": "Oslo"]], ["name": "Lee", "home": NSNull()]]
    print(try people.filter(Condition(format: "home.city ==[c] 'oslo'")).count)

    let isPostcode = try Condition(format: "SELF MATCHES %@", #"\d{4}"#).matcher()
    print(try isPostcode.matches("0150"))

    class Author: Codable, QueryableFields {
      var name: String
      var books: [Book] = []

      init(_ name: String) { self.name = name }
    }

    class Book: Codable, QueryableFields {
      var title: String
      weak var author: Author?

      init(_ title: String, by author: Author) {
        self.title = title
        self.author = author
        author.books.append(self)
      }
    }

    let authors = [Author("Zoë"), Author("adam")]
    let books = [Book("Le Café", by: authors[0]), Book("Tea", by: authors[1])]

    let aboutCafes = try Condition(format: "ANY books.title CONTAINS[c] %@", "café")
    print(try authors.filter(aboutCafes).map(\.name))
    print(try books.sorted(by: [.ascending("author.name", options: .caseInsensitive)]).map(\.title))

    withExtendedLifetime(authors) {}
    #expect(try print.lines == Page("docs/core-data.md").printedLines)
  }

  @Test func coreDatasOwnFile() throws {
    let database = try Engine.sqlite.open()
    try database.execute(
      "CREATE TABLE ZAUTHOR (Z_PK integer PRIMARY KEY, Z_ENT integer, ZNAME varchar)",
      "CREATE TABLE ZBOOK (Z_PK integer PRIMARY KEY, ZAUTHOR integer, ZPUBLISHED timestamp, ZTITLE varchar)",
      "INSERT INTO ZAUTHOR VALUES (1, 1, 'Zoë'), (2, 1, 'adam')",
      "INSERT INTO ZBOOK VALUES (1, 1, 100, 'Old'), (2, 2, 738957600, 'New')")
    let layout = try SQLLayout(json: Page("docs/core-data.md").blocks("json")[0])
    let query = ObjectQuery("Author").where(try Condition(format: "ANY books.published > date('2024-01-01')"))
    let sql = try query.sql(.sqlite, layout: layout, as: .ignoringACLs)
    #expect(try database.column("name", of: sql.text, sql.bindings) == ["adam"])
  }

  @Test func aMappingInSwift() throws {
    let layout = SQLLayout.columns([
      "Author": TableMapping(
        "authors", id: ColumnMapping("id", .integer), hasACL: false, columns: ["name": ColumnMapping("name", .text)],
        relations: ["books": RelationMapping(to: "Book", foreignKey: ColumnMapping("author_id", .integer))]),
      "Book": TableMapping(
        "books", id: ColumnMapping("id", .integer), hasACL: false,
        columns: [
          "title": ColumnMapping("title", .text), "author": ColumnMapping("author_id", .integer, references: "Author"),
        ]),
    ])
    let query = ObjectQuery("Author").where(try Condition(format: "ANY books.title CONTAINS 'x'"))
    print(try query.sqlExpression(.postgres, layout: layout, alias: "a", as: .ignoringACLs).inlined)

    #expect(try print.lines == Page("docs/databases.md").printedLines)
  }
}
