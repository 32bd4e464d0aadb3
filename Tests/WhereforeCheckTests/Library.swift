import Foundation
import Wherefore

struct Book: Codable, QueryableObject {
  var objectId: String?
  var title: String?
  var price: Double?

  static let className = "Book"
  static let queryFields: FieldMap<Book> = [\.objectId: "objectId", \.title: "title", \.price: "price"]
}

enum Tier: String, Codable, CaseIterable, Comparable, QueryValueConvertible {
  case bronze, silver, gold

  static func < (left: Tier, right: Tier) -> Bool {
    allCases.drop { $0 != left }.dropFirst().contains(right)
  }
}

struct Author: Codable, QueryableObject {
  var objectId: String?
  var name = ""
  var done = false
  var tags: [String] = []
  var uid = UUID()
  var tier = Tier.bronze
  var joined = Date(timeIntervalSince1970: 0)
  var books: [Book] = []
  var favourite: Book?

  static let className = "Author"
  static let queryFields: FieldMap<Author> = [
    \.objectId: "objectId", \.name: "name", \.done: "done", \.tags: "tags", \.uid: "uid", \.tier: "tier",
    \.joined: "joined", \.books: "books", \.favourite: "favourite",
  ]
}

/// Three authors, with two books, one and none.
enum Library {
  static let books = [
    Book(objectId: "b1", title: "Le Café", price: 40), Book(objectId: "b2", title: "Tea", price: 20),
    Book(objectId: "b3", title: "Milk", price: 45),
  ]

  static let authors = [
    Author(objectId: "ann", name: "Ann", done: true, tags: ["a"], tier: .gold, books: [books[0], books[1]]),
    Author(objectId: "bo", name: "Bo", tier: .silver, books: [books[2]], favourite: books[0]),
    Author(objectId: "cy", name: "Cy"),
  ]

  static func ids(_ condition: Condition, among authors: [Author] = authors) throws -> [String?] {
    try authors.filter(condition.matcher(for: Author.self)).map(\.objectId)
  }
}
