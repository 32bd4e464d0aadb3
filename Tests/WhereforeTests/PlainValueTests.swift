import Foundation
import Testing
import Wherefore

/// Filtering and sorting what an app has in its arrays.
@Suite struct PlainValueTests {
  class Writer: Codable, QueryableFields {
    var name: String
    var novels: [Novel] = []

    init(_ name: String) { self.name = name }
  }

  class Novel: Codable, QueryableFields {
    var title: String
    var writer: Writer?

    init(_ title: String, by writer: Writer?) {
      (self.title, self.writer) = (title, writer)
      writer?.novels.append(self)
    }
  }

  private let folded: TextOptions = [.caseInsensitive, .diacriticInsensitive]

  @Test func stringsNumbersAndDates() throws {
    #expect(
      try ["Émile", "bob", "emma"].filter(Condition(format: "SELF BEGINSWITH[cd] %@", "em")) == ["Émile", "emma"])
    #expect(try [1, 5, 9].filter(Condition(format: "SELF BETWEEN {%d, %d}", 2, 9)) == [5, 9])
    #expect(try [0.5, nil, 2].filter(Condition(format: "SELF != nil AND SELF < 1")) == [0.5])
    let dates = [0, 100].map(Date.init(timeIntervalSince1970:))
    #expect(try dates.filter(Condition(format: "SELF > %@", dates[0])) == [dates[1]])
    #expect(try Set(["a", "abc"]).filter(Condition(format: "length > 2")) == ["abc"])
  }

  @Test func dictionariesAsJSONSerializationGivesThem() throws {
    let json =
      #"[{"n":1,"on":true,"home":{"city":"Oslo"},"pets":[{"age":3}]},{"n":2.5,"on":false,"home":null,"pets":[]}]"#
    let rows = try #require(JSONSerialization.jsonObject(with: Data(json.utf8)) as? [[String: Any]])
    func numbers(_ format: String) throws -> [Double?] {
      try rows.filter(Condition(parsing: format)).map { ($0["n"] as? NSNumber)?.doubleValue }
    }
    #expect(try numbers("on == YES") == [1])
    #expect(try numbers("n > 1") == [2.5])
    #expect(try numbers("home == nil") == [2.5])
    #expect(try numbers("home.city ==[c] 'oslo' AND ANY pets.age > 2") == [1])
  }

  @Test func aValueThatCannotBeTestedIsAnErrorOnlyIfItIsRead() throws {
    let rows: [[String: Any]] = [["n": 1, "handler": { 1 }]]
    #expect(try rows.filter(Condition(format: "n == 1")).count == 1)
    #expect(errorCode { try rows.filter(Condition(format: "handler == 1")) } == "malformed-row")
  }

  @Test func argumentsAreVariadicOrAList() throws {
    let list: [Any] = ["name", NSNumber(value: 3), NSNull(), ["a", "b"]]
    let format = "%K == %@ OR x == %@ OR y IN %@"
    let expected = try Condition(format: "name == 3 OR x == nil OR y IN {'a', 'b'}")
    #expect(try Condition(parsing: format, arguments: list) == expected)
    #expect(try Condition(parsing: format, "name", 3, String?.none, ["a", "b"]) == expected)
    #expect(try Condition(format: "y IN %@", ["a", "b"]) == Condition(format: "y IN {'a', 'b'}"))
  }

  @Test func aMatcherValidatesABareValue() throws {
    let isCode = try Condition(format: "SELF MATCHES %@", #"\d{3}"#).matcher()
    #expect(try ["123", "1234", "12a"].map { try isCode.matches($0) } == [true, false, false])
    #expect(try !isCode.matches(String?.none))
  }

  @Test func classesThatAreNotFinalAndReferBack() throws {
    let writers = ["Zoë", "adam", "Émile", "Bob"].map(Writer.init)
    let novels = zip(["Six", "Ten", "Fox", "Owl", "Lost"], writers + [nil]).map { Novel($0, by: $1) }
    defer { for writer in writers { writer.novels = [] } }
    #expect(try writers.filter(Condition(format: "ANY novels.title CONTAINS 'x'")).map(\.name) == ["Zoë", "Émile"])
    #expect(try novels.filter(Condition(format: "ANY writer.novels.writer.name == 'Bob'")).map(\.title) == ["Owl"])
    #expect(try writers.sorted(by: [.ascending(\.name)]).map(\.name) == ["Bob", "Zoë", "adam", "Émile"])
    #expect(
      try writers.sorted(by: [.ascending(\.name, options: folded)]).map(\.name) == ["adam", "Bob", "Émile", "Zoë"])
    let byWriter = try novels.sorted(by: [.ascending("writer.name", options: folded)])
    #expect(byWriter.map(\.title) == ["Lost", "Ten", "Owl", "Fox", "Six"])
  }

  @Test func valuesSortAndThoseThatTieKeepTheirOrder() throws {
    #expect(try ["b", "É", "e", "A"].sorted(by: [.ascending("self", options: folded)]) == ["A", "b", "É", "e"])
    #expect(try [2, 10, 1].sorted(by: [.descending("SELF")]) == [10, 2, 1])
    let rows: [[String: Any]] = [["id": 1, "home": ["city": "oslo"]], ["id": 2], ["id": 3, "home": ["city": "Riga"]]]
    let sorted = try rows.sorted(by: [.descending("home.city", options: .caseInsensitive)])
    #expect(sorted.map { $0["id"] as? Int } == [3, 1, 2])
  }
}
