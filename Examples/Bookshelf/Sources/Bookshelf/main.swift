// A predicate from a Core Data app, run on the app's own objects and then, page by page, on its own SQLite tables.

import Foundation
import WhereforeStore

final class Author: Codable, QueryableFields {
  var name: String
  var books: [Book]

  init(_ name: String, books: [Book]) {
    self.name = name
    self.books = books
  }
}

struct Book: Codable, QueryableFields {
  var title: String
  var published: Date
}

let newYear = Date(timeIntervalSince1970: 1_704_067_200)
let wroteOnCafes = try Condition(
  format: "SUBQUERY(books, $b, $b.title CONTAINS[cd] %@ AND $b.published > %@).@count > 0", "cafe", newYear)
let alphabetical: TextOptions = [.caseInsensitive, .diacriticInsensitive]

let authors = [
  Author("Zoë", books: [Book(title: "Le Café", published: newYear + 86400)]),
  Author("adam", books: [Book(title: "Cafe Society", published: newYear + 3600)]),
  Author("Émile", books: [Book(title: "Two Cafés", published: newYear + 60)]),
  Author("Bob", books: [Book(title: "Old Cafés", published: newYear - 86400)]),
]
let found = try authors.filter(wroteOnCafes).sorted(by: [.ascending(\.name, options: alphabetical)])
print("In memory:", found.map(\.name))

// The same authors in tables, with dates as GRDB writes them.
let database = try Database(
  setUp: """
    CREATE TABLE authors (id integer PRIMARY KEY, name text NOT NULL);
    CREATE TABLE books (id integer PRIMARY KEY, author_id integer REFERENCES authors, title text, published datetime);
    INSERT INTO authors VALUES (1, 'Zoë'), (2, 'adam'), (3, 'Émile'), (4, 'Bob');
    INSERT INTO books VALUES
      (1, 1, 'Le Café', '2024-01-02 00:00:00.000'), (2, 2, 'Cafe Society', '2024-01-01 01:00:00.000'),
      (3, 3, 'Two Cafés', '2024-01-01 00:01:00.000'), (4, 4, 'Old Cafés', '2023-12-31 00:00:00.000');
    """)
let layout = try SQLLayout(readingSQLite: { try database.rows($0).compactMap(\.values.first) })

let query = ObjectQuery("authors").where(wroteOnCafes).order(by: .ascending("name", options: alphabetical)).limit(2)
var cursor: QueryCursor?
repeat {
  let sql = try query.after(cursor).sql(.sqlite, layout: layout, as: .ignoringACLs)
  let rows = try database.rows(sql.text, sql.bindings)
  if !rows.isEmpty { print("A page from SQLite:", rows.compactMap { $0["name"] }) }
  cursor = try rows.last?["_cursor"].map(QueryCursor.init)
} while cursor != nil
