// Times the SQL for a mapped database of 200,000 books, beside hand-written SQL on the same connection. Each line of
// output is the JSON of one query's name, the nanoseconds for each statement and for writing ours, and the rows found.
//
//     Scripts/with-postgres.sh SQLBenchmark FILE

import Foundation
import Wherefore

let pageSize = 50

func fill(_ engine: any Engine) throws -> SQLLayout {
  let isSQLite = engine is SQLiteEngine
  // Three books share each instant, so that a cursor meets ties.
  let seconds = "1600000000 + (n * 7 % 200000) / 3 * 60"
  let published = isSQLite ? "strftime('%Y-%m-%d %H:%M:%f', \(seconds), 'unixepoch')" : "to_timestamp(\(seconds))"
  let numbers = "WITH RECURSIVE numbers(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM numbers WHERE n < 200000)"
  let statements = [
    "CREATE TABLE authors (id integer PRIMARY KEY, name text NOT NULL, town text)",
    """
    CREATE TABLE books (id integer PRIMARY KEY, author_id integer REFERENCES authors, title text NOT NULL, \
    isbn text NOT NULL, pages integer, published \(isSQLite ? "datetime" : "timestamptz") NOT NULL)
    """,
    "\(numbers) INSERT INTO authors SELECT n, 'Author ' || n, 'Town ' || (n % 500) FROM numbers WHERE n <= 20000",
    """
    \(numbers) INSERT INTO books \
    SELECT n, n % 20000 + 1, 'Volume ' || n || ' of many', 'isbn-' || n, n % 900, \(published) FROM numbers
    """,
    "CREATE INDEX by_town ON authors (town)", "CREATE INDEX by_author ON books (author_id)",
    "CREATE INDEX by_isbn ON books (isbn)", "CREATE INDEX by_date ON books (published, id)",
    isSQLite ? "ANALYZE" : "VACUUM ANALYZE",
  ]
  for text in statements { _ = try engine.rows(of: Statement(text: text)) }
  func column(_ text: String) throws -> [String] { try engine.rows(of: Statement(text: text)).map { $0[0] } }
  return isSQLite
    ? try SQLLayout(readingSQLite: column) : try SQLLayout(postgresCatalog: column(SQLLayout.postgresCatalogQuery))
}

func median(of times: [Duration]) -> QueryValue { .double(times.sorted()[times.count / 2] / .nanoseconds(1)) }

/// The two statements take turns, so that other work on the machine does not move their ratio.
func compare(_ name: String, _ query: ObjectQuery, with byHand: Statement, on engine: any Engine, _ layout: SQLLayout)
  throws
{
  let clock = ContinuousClock()
  let sql = try query.sql(engine.dialect, layout: layout, as: .ignoringACLs)
  let ours = Statement(text: sql.text, bindings: sql.bindings)
  let ids = try [ours, byHand].map { try engine.rows(of: $0).map { $0[0] } }
  let areSame = query.sortKeys.isEmpty ? ids[0].sorted() == ids[1].sorted() : ids[0] == ids[1]
  guard areSame, !ids[0].isEmpty else { throw Failure(message: "\(name) gives other rows on \(engine.name).") }
  var times: (ours: [Duration], byHand: [Duration], writing: [Duration]) = ([], [], [])
  let start = clock.now
  while times.ours.count < 21 || clock.now - start < .seconds(1) {
    times.ours.append(try clock.measure { _ = try engine.rows(of: ours) })
    times.byHand.append(try clock.measure { _ = try engine.rows(of: byHand) })
    times.writing.append(try clock.measure { _ = try query.sql(engine.dialect, layout: layout, as: .ignoringACLs) })
  }
  let result: QueryObject = [
    "name": "\(engine.name), \(name)", "ns": median(of: times.ours), "by hand": median(of: times.byHand),
    "writing": median(of: times.writing), "answer": ids[0].count.queryValue,
  ]
  print(result.json)
}

func measure(_ engine: any Engine) throws {
  let layout = try fill(engine)
  let isSQLite = engine is SQLiteEngine
  let books = ObjectQuery("books")
  func byHand(_ text: String, _ bindings: SQLBinding...) -> Statement {
    Statement(text: isSQLite ? text.replacing("$", with: "?") : text, bindings: bindings)
  }

  let joined = "SELECT books.* FROM books JOIN authors ON authors.id = books.author_id WHERE authors.town = $1"
  try compare(
    "a to-one path", books.where(Condition(format: "author.town == 'Town 7'")), with: byHand(joined, .text("Town 7")),
    on: engine, layout)

  let search = isSQLite ? "instr(title, $1) > 0" : "title LIKE '%' || $1 || '%'"
  let exists = "SELECT * FROM authors WHERE EXISTS (SELECT 1 FROM books WHERE author_id = authors.id AND \(search))"
  try compare(
    "a to-many `ANY`", ObjectQuery("authors").where(Condition(format: "ANY books.title CONTAINS '777 '")),
    with: byHand(exists, .text("777 ")), on: engine, layout)

  let newest = books.order(by: .descending("published")).limit(pageSize)
  try compare(
    "newest first", newest, with: byHand("SELECT * FROM books ORDER BY published DESC LIMIT \(pageSize)"), on: engine,
    layout)

  let middle = try newest.after(nil).skip(100_000).limit(1).sql(engine.dialect, layout: layout, as: .ignoringACLs)
  let place = #"SELECT id, published, "_cursor" AS place FROM (\#(middle.text)) AS middle"#
  let last = try engine.rows(of: Statement(text: place, bindings: middle.bindings))[0]
  let following = """
    SELECT * FROM books WHERE (published, id) < (\(isSQLite ? "$1" : "CAST($1 AS timestamptz)"), $2) \
    ORDER BY published DESC, id DESC LIMIT \(pageSize)
    """
  try compare(
    "a cursor's page", newest.after(QueryCursor(last[2])),
    with: byHand(following, .text(last[1]), .integer(Int64(last[0]) ?? 0)), on: engine, layout)

  let isbns = (1...1000).map { "isbn-\($0 * 197)" }
  let places = isbns.map { _ in "?" }.joined(separator: ", ")
  let listed =
    isSQLite
    ? Statement(text: "SELECT * FROM books WHERE isbn IN (\(places))", bindings: isbns.map(SQLBinding.text))
    : Statement(
      text: "SELECT * FROM books WHERE isbn = ANY($1)", bindings: [.text("{\(isbns.joined(separator: ","))}")],
      bindsArray: true)
  try compare(
    "IN, 1,000 strings", books.where(Condition(format: "isbn IN %@", isbns)), with: listed, on: engine, layout)
}

guard CommandLine.arguments.count == 2, let address = ProcessInfo.processInfo.environment["WHEREFORE_TEST_POSTGRES"]
else { throw Failure(message: "Run this under Scripts/with-postgres.sh, with the path for a new SQLite file.") }
try measure(SQLiteEngine(path: CommandLine.arguments[1]))
try measure(PostgresEngine(address: address))
