import Foundation
import Testing
import Wherefore

/// What a Swift programmer would write first, in a typed condition or as an argument.
@Suite struct TypedSpellingTests {
  struct Product: Codable, QueryableFields {
    var name = ""
    var price: Decimal = 0
    var prefs: [String: String] = [:]
    var years: [String: Stats]?
  }

  private func ids(where test: (Player) -> Bool) -> [String?] { League.players().filter(test).map(\.objectId) }

  @Test func aBooleanIsACondition() throws {
    #expect(Player.condition { $0.isCheating } == (Field("cheatMode") == true))
    #expect(try League.ids(Player.condition { !$0.isCheating }) == ids { !$0.isCheating })
    #expect(try League.ids(Player.condition { !$0.isActive }) == ids { $0.isActive != true })
    let mixed = Player.condition { $0.isActive && !$0.isCheating || $0.isCheating && $0.score > 1500 }
    #expect(try League.ids(mixed) == ids { $0.isActive == true && !$0.isCheating || $0.isCheating && $0.score > 1500 })
  }

  @Test func aQuestionMarkChangesNothing() {
    let chained = Player.condition {
      $0.team?.city == "Oslo" && $0.team?.wins > 3 && $0.best?.motto != nil && $0.score <= $0.best?.health
    }
    let plain = Player.condition {
      $0.team.city == "Oslo" && $0.team.wins > 3 && $0.best.motto != nil && $0.score <= $0.best.health
    }
    #expect(chained == plain)
    #expect(errorCode { try chained.parseWhere() } == errorCode { try plain.parseWhere() })
  }

  @Test func anOptionalThatSwiftUnwrapsIsRefused() {
    let unwrapped = [
      Player.condition { $0.team?.city.hasPrefix("O") ?? .always },
      Player.condition { ($0.best?.health ?? $0.score) > 3 },
    ]
    for condition in unwrapped { #expect(errorCode { try condition.matcher(for: Player.self) } == "unsupported-form") }
  }

  @Test func dictionariesDecimalsAndSubstrings() throws {
    let price = try #require(Decimal(string: "9.99"))
    let products = [
      Product(name: "box", price: price, prefs: ["k": "v", "a.b": "c"], years: ["2024": Stats(health: 2)]),
      Product(name: "bag", price: 12),
    ]
    func names(_ build: (ModelField<Product>) -> Condition) throws -> [String] {
      try products.filter(Product.condition(build).matcher(for: Product.self)).map(\.name)
    }
    #expect(try names { $0.prefs["k"] == "v" } == ["box"])
    #expect(try names { $0.prefs["k"] == nil } == ["bag"])
    #expect(try names { $0.prefs["a.b"] == "c" } == ["box"])
    #expect(try names { $0.years?["2024"]?.health > 1 && $0.years["2024"].health < 3 } == ["box"])
    #expect(try names { $0.price == price } == ["box"])
    #expect(try names { $0.price > 10 } == ["bag"])
    #expect(try names { $0.name.contains("x") } == ["box"])
    #expect(try Product.condition { $0.prefs["k"] == "v" }.parseWhere() == #"{"prefs.k":"v"}"#)
    #expect(errorCode { try Product.condition { $0.prefs["a.b"] == "c" }.parseWhere() } != nil)
    #expect(errorCode { try (Field("price") == Decimal.nan).parseWhere() } == "invalid-value")
  }

  @Test func anNSNumberKeepsItsKind() throws {
    #expect((Field("a") == NSNumber(value: 1)) == (Field("a") == 1))
    #expect((Field("a") != NSNumber(value: true)) == (Field("a") != true))
    #expect((Field("a") > NSNumber(value: 0.5)) == (Field("a") > 0.5))
    #expect(try Condition(format: "a <= \(NSNumber(value: 0))") == (Field("a") <= 0))
    #expect(try QueryValue(bridging: NSNumber(value: Int64.max)) == .integer(.max))
    #expect(try QueryValue(bridging: NSDecimalNumber(string: "9.99")) == 9.99)
  }

  @Test func argumentsMayBeOfAnyType() throws {
    let json = #"[1, true, 2.5, null, "x", [0, false], {"k": 1}]"#
    let parsed = try JSONSerialization.jsonObject(with: Data(json.utf8))
    #expect(try QueryValue(bridging: parsed) == QueryValue(json: json))
    let objects: [Any] = [NSString("x"), NSDate(timeIntervalSince1970: 1), NSArray(array: [1]), Int?.none as Any]
    #expect(try QueryValue(bridging: objects) == ["x", .date(Timestamp(milliseconds: 1000)), [1], .null])

    let hashed: [Any] = [NSSet(array: [2, 1]), AnyHashable(true), NSDictionary(dictionary: ["k": false])]
    #expect(try QueryValue(bridging: hashed) == [[1, 2], true, ["k": false]])

    let teams = Team.where { $0.wins > 1 }
    let arguments: [Any] = ["score", NSNumber(value: 9), teams]
    let expected = Field("score") > 9 && Field("team").isIn(teams)
    #expect(try Condition(format: "%K > %d AND team IN %@", arguments: arguments) == expected)
    #expect(try Condition(parsing: "a == $a", variables: ["a": 1] as [String: Any]) == (Field("a") == 1))
    #expect(errorCode { try Condition(format: "a == %@", arguments: [1...2]) } == "unsuitable-argument")
  }

  class Animal: QueryableObject {
    var legs = 4

    static let className = "Animal"
    static let queryFields: FieldMap<Animal> = [\.legs: "legs"]
  }

  final class Dog: Animal {}

  @Test func aClassNeedNotBeFinal() throws {
    let matcher = try Animal.where { $0.legs == 4 }.matcher(for: Animal.self)
    #expect(try [Animal(), Dog()].filter(matcher).count == 2)
    #expect(try Condition(format: "legs == 4").matcher(for: Dog.self).matches(Dog()))
    #expect(errorCode { try Dog.where { $0.legs == 4 }.parseWhere() } == "unmapped-key-path")
  }

  final class Author: Codable, QueryableFields {
    var name = "Kim"
    var books: [Book] = []
  }

  final class Book: Codable, QueryableFields {
    var author: Author?
  }

  @Test func classesMayReferBackToEachOther() throws {
    let book = Book()
    let author = Author()
    book.author = author
    author.books = [book]
    defer { author.books = [] }
    let conditions = [
      try Condition(format: "author.name == 'Kim'"), try Condition(format: "ANY author.books.author.name == 'Kim'"),
      Book.condition { $0.author.name == "Kim" },
    ]
    for condition in conditions { #expect(try condition.matcher(for: Book.self).matches(book)) }
    let error = #expect(throws: QueryError.self) { try conditions[0].matcher().matches(book) }
    #expect(error?.description.contains("matcher(for:)") == true)
  }
}
