import Testing
import Wherefore
import WhereforeDatabaseSupport

/// Databases that apps already have, with the layout read from each.
@Suite struct ExistingDatabaseTests {
  private struct Tables {
    let database: any Database
    let engine: Engine
    var layout: SQLLayout

    init(_ engine: Engine, _ statements: String...) throws {
      (self.engine, database) = (engine, try engine.open())
      for statement in statements { try database.execute(statement) }
      layout = try database.layout(engine)
    }

    func sql(_ query: ObjectQuery) throws -> BoundSQL {
      try query.sql(engine.dialect, layout: layout, as: .ignoringACLs, options: CompileOptions().silent)
    }

    func ids(_ format: String = "TRUEPREDICATE", order: String = "objectId", in table: String = "t") throws -> String {
      let query = ObjectQuery(table).where(try Condition(parsing: format)).order(by: SortKey.list(order))
      return try database.ids(of: sql(query)).joined(separator: ",")
    }

    func plan(of query: ObjectQuery) throws -> String {
      let sql = try sql(query)
      let (column, explain) = engine == .sqlite ? ("detail", "EXPLAIN QUERY PLAN ") : ("QUERY PLAN", "EXPLAIN ")
      return try database.column(column, of: explain + sql.text, sql.bindings).joined(separator: "\n")
    }
  }

  private func library(_ engine: Engine) throws -> Tables {
    try Tables(
      engine, "CREATE TABLE authors (id integer PRIMARY KEY, name text NOT NULL)",
      "CREATE TABLE books (id integer PRIMARY KEY, author_id integer REFERENCES authors, title text NOT NULL)",
      "CREATE TABLE tags (id integer PRIMARY KEY, name text)",
      "CREATE TABLE book_tags (book_id integer REFERENCES books, tag_id integer REFERENCES tags)",
      "INSERT INTO authors VALUES (1, 'Bob'), (2, 'Zoë'), (4, 'adam'), (10, 'Émile')",
      "INSERT INTO books VALUES (1, 2, 'Six'), (2, 4, 'Ten'), (3, NULL, 'Lost'), (4, 10, 'Fox'), (5, 1, 'Owl')",
      "INSERT INTO tags VALUES (1, 'red'), (2, 'tan')", "INSERT INTO book_tags VALUES (1, 1), (1, 2), (2, 2)")
  }

  @Test(arguments: [
    ("'2024-06-01 18:00:00.000'", "'2024-06-01 09:00:00.500'", nil),
    ("datetime(1717264800, 'unixepoch')", "'2024-06-01 09:00:00'", nil),
    ("'2024-06-01T20:00:00+02:00'", "'2024-06-01 09:00'", nil), ("1717264800", "1717232400.5", SQLType.unixSeconds),
    ("738957600", "738925200.5", .secondsSince2001), ("1717264800000", "1717232400500", nil),
  ])
  func sqliteDatesInEachFormat(evening: String, morning: String, declared: SQLType?) throws {
    var tables = try Tables(
      .sqlite, "CREATE TABLE t (id integer PRIMARY KEY, at datetime)",
      "INSERT INTO t VALUES (1, \(evening)), (2, \(morning)), (3, NULL)")
    if let declared { tables.layout = try tables.layout.declaring("at", in: "t", as: declared) }
    #expect(try tables.ids("at > date('2024-06-01T12:00:00Z')") == "1")
    #expect(try tables.ids("at == date('2024-06-01T18:00:00Z')") == "1")
    #expect(try tables.ids("at <= date('2024-06-01T18:00:00Z')") == "1,2")
    #expect(try tables.ids("CAST(at, 'NSNumber') == 738957600") == "1")
    #expect(try tables.ids(order: "at") == "3,2,1")
  }

  @Test(arguments: ["datetime", "real"]) func secondsThatCouldCountFromEitherYearAreAnErrorThatSaysWhatToDo(
    type: String
  ) throws {
    let tables = try Tables(
      .sqlite, "CREATE TABLE t (id integer PRIMARY KEY, at \(type))", "INSERT INTO t VALUES (1, 738957600), (2, NULL)")
    let error = #expect(throws: QueryError.self) { try tables.ids("at > date('2024-01-01')") }
    #expect("\(try #require(error))".contains(/unix-seconds.*seconds-since-2001/))
    #expect(try tables.ids("at == nil") == "2")
  }

  @Test func aCoreDataStoreCountsFrom2001() throws {
    let tables = try Tables(
      .sqlite, "CREATE TABLE Z_PRIMARYKEY (Z_ENT integer PRIMARY KEY)",
      "CREATE TABLE t (Z_PK integer PRIMARY KEY, ZDUE timestamp, ZDONE integer)",
      "INSERT INTO t VALUES (1, 738957600, 1)")
    #expect(try tables.ids("ZDUE == date('2024-06-01T18:00:00Z') AND ZDONE == YES") == "1")
  }

  @Test(arguments: [("json", "'null'"), ("text", "'null'"), ("json", "5"), ("jsontext", #"'"dark"'"#)])
  func jsonWithScalarsAmongItsObjects(type: String, scalar: String) throws {
    let tables = try Tables(
      .sqlite, "CREATE TABLE t (id integer PRIMARY KEY, settings \(type))",
      #"INSERT INTO t VALUES (1, '{"theme":"dark"}'), (2, \#(scalar))"#)
    #expect(try tables.ids("settings.theme == 'dark'") == "1")
    #expect(try tables.ids("settings == nil") == (scalar == "'null'" ? "2" : ""))
  }

  @Test(arguments: [("boolean", "'t'", "'f'"), ("boolean", "-1", "0"), ("json", "'[1]'", "''")])
  func valuesThatBelieTheirDeclaredTypeAreAnError(type: String, first: String, second: String) throws {
    let tables = try Tables(.sqlite, "CREATE TABLE t (a \(type))", "INSERT INTO t VALUES (\(first)), (\(second))")
    #expect(try errorCodes { _ = try tables.ids("a == YES") } == ["unknown-format"])
  }

  @Test func aViewThatGivesNumbersAsATextColumnIsAnError() throws {
    let tables = try Tables(
      .sqlite, "CREATE TABLE a (x text)", "CREATE TABLE b (x integer)", "INSERT INTO a VALUES ('k')",
      "INSERT INTO b VALUES (10)", "CREATE VIEW t AS SELECT x FROM a UNION ALL SELECT x FROM b")
    #expect(try errorCodes { _ = try tables.sql(ObjectQuery("t").where(Field("x") == 10)) } == ["unknown-format"])
  }

  @Test func aDatabaseInUTF16IsRefused() throws {
    let codes = try errorCodes { _ = try Tables(.sqlite, "PRAGMA encoding = 'UTF-16le'", "CREATE TABLE t (a text)") }
    #expect(codes == ["unknown-format"])
  }

  @Test(arguments: ["NO", "no"]) func aLinkUnderNOCASEIsRightOrAbsent(reference: String) throws {
    let tables = try Tables(
      .sqlite, "CREATE TABLE country (code text COLLATE NOCASE PRIMARY KEY, name text)",
      "CREATE TABLE t (country_id text REFERENCES country)", "INSERT INTO country VALUES ('NO', 'Norway')",
      "INSERT INTO t VALUES ('\(reference)')")
    #expect((try? tables.ids("country.name == 'Norway'")) == (reference == "NO" ? "1" : nil))
  }

  @Test(arguments: Engine.available) func aPairThatIsListedTwiceIsOneMember(engine: Engine) throws {
    let tables = try library(engine)
    try tables.database.execute("INSERT INTO book_tags VALUES (2, 2)")
    #expect(try tables.ids("tags.@count == 2", in: "books") == "1")
    #expect(try tables.ids("tags.@sum.id == 2", in: "books") == "2")
  }

  @Test func uuidsAsBlobs() throws {
    let tables = try Tables(
      .sqlite, "CREATE TABLE t (id integer PRIMARY KEY, token blob)",
      "INSERT INTO t VALUES (1, x'00112233445566778899aabbccddeeff'), (2, zeroblob(16))")
    for uuid in ["00112233-4455-6677-8899-AABBCCDDEEFF", "00112233-4455-6677-8899-aabbccddeeff"] {
      #expect(try tables.ids("token == '\(uuid)'") == "1")
      #expect(try tables.ids("token != '\(uuid)'") == "2")
    }
  }

  @Test func hashesThatLookLikeUUIDsAreAnErrorUntilTheyAreDeclared() throws {
    var tables = try Tables(.sqlite, "CREATE TABLE t (hash blob)", "INSERT INTO t VALUES (zeroblob(16))")
    let format = "hash == bytes('AAAAAAAAAAAAAAAAAAAAAA==')"
    let error = #expect(throws: QueryError.self) { try tables.ids(format) }
    #expect("\(try #require(error))".contains("declare its type as blob"))
    tables.layout = try tables.layout.declaring("hash", in: "t", as: .blob)
    #expect(try tables.ids(format) == "1")
  }

  @Test(.enabled(if: Engine.available.contains(.postgres))) func aForeignKeyThatIgnoresCaseGivesNoLink() throws {
    let tables = try Tables(
      .postgres, "CREATE COLLATION pg_temp.loose (provider = icu, locale = 'und-u-ks-level2', deterministic = false)",
      "CREATE TABLE country (code text COLLATE pg_temp.loose PRIMARY KEY, name text)",
      "CREATE TABLE t (id integer PRIMARY KEY, country_id text COLLATE pg_temp.loose REFERENCES country)",
      "INSERT INTO country VALUES ('NO', 'Norway')", "INSERT INTO t VALUES (1, 'no')")
    #expect(try tables.ids("country_id ==[c] 'NO'") == "1")
    #expect(try errorCodes { _ = try tables.ids("country.name == 'Norway'") } == ["unsupported-key"])
  }

  @Test func jsonArraysAndNOCASE() throws {
    let tables = try Tables(
      .sqlite, "CREATE TABLE t (id integer PRIMARY KEY, name text COLLATE NOCASE, tags text)",
      #"INSERT INTO t VALUES (1, 'ann', '["red"]'), (2, 'Ann', '["darkred"]'), (3, 'Bob', NULL)"#)
    #expect(try tables.ids("tags CONTAINS 'red'") == "1")
    #expect(try tables.ids("tags == 'darkred'") == "2")
    #expect(try tables.ids("name == 'ann'") == "1")
    #expect(try tables.ids("name IN {'Ann', 'bob'}") == "2")
    #expect(try tables.ids(order: "name") == "2,3,1")
  }

  @Test(arguments: Engine.available) func documentsWithEscapedKeysAndDatesWithoutMilliseconds(engine: Engine) throws {
    var tables = try Tables(
      engine, #"CREATE TABLE t ("objectId" text, doc \#(engine == .sqlite ? "text" : "jsonb"))"#,
      #"""
      INSERT INTO t VALUES ('a', '{"caf\u00e9":1,"at":{"__type":"Date","iso":"2024-06-01T18:00:00Z"}}'),
        ('b', '{"café":2,"at":{"__type":"Date","iso":"2024-06-01T18:00:00.500Z"}}')
      """#)
    tables.layout = .document()
    #expect(try tables.ids("café > 0") == "a,b")
    #expect(try tables.ids("at == date('2024-06-01T18:00:00Z')") == "a")
    #expect(try tables.ids("at < date('2024-06-01T18:00:00.250Z')") == "a")
    #expect(try tables.ids(order: "-at") == "b,a")
  }

  @Test(.enabled(if: Engine.available.contains(.postgres))) func pagingByMicroseconds() throws {
    let rows = [(1, "1231"), (2, "1232"), (3, "1233"), (4, "1234"), (9, "1"), (10, "0")].map {
      "(\($0), '2024-06-01 18:00:00.\($1)Z')"
    }
    let tables = try Tables(
      .postgres, "CREATE TABLE t (id integer PRIMARY KEY, at timestamptz NOT NULL)",
      "INSERT INTO t VALUES " + rows.joined(separator: ", "))
    let newest = ObjectQuery("t").order(by: .descending("at")).limit(2)
    var (found, cursor) = ([String](), QueryCursor?.none)
    for _ in 0..<3 {
      let sql = try tables.sql(newest.after(cursor))
      found += try tables.database.ids(of: sql)
      cursor = try tables.database.column("_cursor", of: sql.text, sql.bindings).last.map(QueryCursor.init)
    }
    #expect(found == ["4", "3", "2", "1", "9", "10"])
    // A Timestamp has lost the digits that tell the first four apart.
    let rough = try newest.after(nil).cursor(after: [
      "objectId": "3", "at": .date(Timestamp(milliseconds: 1_717_264_800_123)),
    ])
    #expect(try errorCodes { _ = try tables.sql(newest.after(rough)) } == ["invalid-cursor"])
  }

  @Test(arguments: Engine.available) func integerIdsAreNumbers(engine: Engine) throws {
    let tables = try library(engine)
    #expect(try tables.ids(in: "authors") == "1,2,4,10")
    #expect(try tables.ids("objectId > 3", in: "authors") == "4,10")
    #expect(try tables.ids("objectId IN {2, '10'}", in: "authors") == "2,10")
    #expect(try tables.ids("author == 10", in: "books") == "4")
  }

  @Test(arguments: Engine.available) func newestFirstAndItsNextPageUseThePlainIndex(engine: Engine) throws {
    let at = engine == .sqlite ? "datetime(1700000000 + n, 'unixepoch')" : "to_timestamp(1700000000 + n)"
    let tables = try Tables(
      engine, "CREATE TABLE t (id integer PRIMARY KEY, at timestamptz NOT NULL)",
      "WITH RECURSIVE s(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM s WHERE n < 3000) INSERT INTO t SELECT n, \(at) FROM s",
      "CREATE INDEX by_time ON t (at, id)", "ANALYZE t")
    let newest = ObjectQuery("t").order(by: .descending("at")).limit(20)
    let first = try tables.sql(newest.after(nil))
    let cursor = try tables.database.column("_cursor", of: first.text, first.bindings).last.map(QueryCursor.init)
    for query in [newest, newest.after(nil), newest.after(cursor)] {
      let plan = try tables.plan(of: query)
      #expect(plan.contains("by_time") && !plan.contains(/Sort|TEMP B-TREE/), "\(plan)")
    }
    #expect(try tables.plan(of: newest.after(cursor)).contains(/Index Cond|SEARCH/))
  }

  @Test(.enabled(if: Engine.available.contains(.postgres))) func aLongListIsHashedThoughItIsBoundAsText() throws {
    let tables = try Tables(
      .postgres, "CREATE TABLE t (id integer PRIMARY KEY, name text)",
      "INSERT INTO t SELECT n, 'n' || n FROM generate_series(1, 3000) n", "ANALYZE t")
    let sql = try tables.sql(ObjectQuery("t").where(Condition(format: "name IN %@", (1...1000).map { "n\($0 * 2)" })))
    // A driver that sends the type of each value prepares the statement so.
    try tables.database.execute("PREPARE typed (text) AS " + sql.text)
    let call = "EXECUTE typed ('\(try #require(sql.bindings.only?.value.string))')"
    #expect(try tables.database.column("objectId", of: call, []).count == 1000)
    #expect(try tables.database.column(nil, of: "EXPLAIN " + call, []).joined().contains("Hash"))
  }

  @Test(arguments: Engine.available) func namesSortWithOptionsAndPastAPointer(engine: Engine) throws {
    let tables = try library(engine)
    #expect(try tables.ids(order: "name", in: "authors") == "1,2,4,10")
    #expect(try tables.ids(order: "name[cd]", in: "authors") == "4,1,10,2")
    #expect(try tables.ids(order: "author.name[cd]", in: "books") == "3,2,5,4,1")
  }

  @Test(arguments: Engine.available) func linksGoBothWays(engine: Engine) throws {
    let tables = try library(engine)
    #expect(try tables.ids("author.name == 'Zoë'", in: "books") == "1")
    #expect(try tables.ids("books.@count == 0", in: "authors") == "")
    #expect(try tables.ids("ANY tags.name == 'tan'", in: "books") == "1,2")
    #expect(try tables.ids("ANY books.author.name == 'adam'", in: "tags") == "2")
    #expect(try tables.ids("books.@distinctUnionOfArrays.tags.name.@count == 2", in: "authors") == "2")
  }

  @Test func aToManyIsOneShortExists() throws {
    let query = ObjectQuery("authors").where(try Condition(format: "ANY books.title CONTAINS 'x'"))
    let sql = try query.sqlExpression(.sqlite, layout: library(.sqlite).layout, as: .ignoringACLs)
    #expect(
      sql.text
        == #"EXISTS (SELECT 1 FROM "books" AS _1 WHERE _1."author_id" = "authors"."id" AND instr(_1."title", ?1) > 0)"#)
  }

  @Test(arguments: Engine.available) func aPolicyTakesTheCatalogOfALayout(engine: Engine) throws {
    let tables = try library(engine)
    let policy = AccessPolicy(
      keys: ["books": ["author"], "authors": ["name"]], rows: ["authors": Field("id") < 4],
      catalog: tables.layout.catalog, operators: [.equality, .subquery])
    func restricted(_ format: String) throws -> ObjectQuery {
      try ObjectQuery("books").where(Condition(parsing: format)).restricted(by: policy)
    }
    let sql = try tables.sql(restricted("author.name IN {'Zoë', 'adam'}"))
    #expect(try tables.database.ids(of: sql) == ["1"])
    #expect(!sql.text.contains("title"))
    #expect(throws: QueryError.self) { try restricted("title == 'Six'") }
    #expect(throws: QueryError.self) { try restricted("author.books.title == 'Six'") }
  }

  @Test(arguments: Engine.available) func aLayoutReadsBackFromItsJSON(engine: Engine) throws {
    let layout = try library(engine).layout
    #expect(try SQLLayout(json: layout.json).mappings == layout.mappings)
  }

  @Test func theTextInAMixedColumnIsNeverReadAsANumbersJSON() throws {
    let tables = try Tables(
      .sqlite, "CREATE TABLE t (id integer PRIMARY KEY, c)", "INSERT INTO t VALUES (1, 'a'), (2, 2.5), (3, NULL)")
    #expect(try tables.ids("NOT (ANY c.b.@count < 3) OR objectId == '1'") == "1,3")
  }

  @Test(arguments: [
    (#"{"classes":{"t":{"keys":{"a":{"type":"unix-second"}}}}}"#, "unix-seconds"),
    (#"{"classes":{"t":{"keys":{"a":{"type":"text","notnull":true}}}}}"#, "notNull"),
    (#"{"classes":{"t":{"keys":{"a":"text"}}}}"#, "object"), (#"{"classes":{"t":{}}}"#, "keys"),
  ])
  func aSlipInAMappingIsNamed(json: String, hint: String) throws {
    let error = #expect(throws: QueryError.self) { try SQLLayout(json: json) }
    #expect("\(try #require(error))".contains(hint))
  }
}
