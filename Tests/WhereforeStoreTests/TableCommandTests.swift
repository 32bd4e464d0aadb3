import Testing
import WhereforeStore
import WhereforeTestSupport

/// `wherefore schema`, and `wherefore filter` on an app's own SQLite file.
@Suite struct TableCommandTests {
  private let shell: Shell

  init() throws {
    shell = try Shell()
    try Connection(path: shell.path("app.sqlite")).execute(
      script: """
        PRAGMA journal_mode = WAL;
        CREATE TABLE authors (id integer PRIMARY KEY, name text NOT NULL);
        CREATE TABLE books (id integer PRIMARY KEY, author_id integer REFERENCES authors, title text, sold datetime);
        INSERT INTO authors VALUES (1, 'Zoë'), (2, 'adam');
        INSERT INTO books VALUES (1, 1, 'Café', 1717264800), (2, 2, 'Tea', NULL);
        """)
  }

  @Test func filterPrintsRowsAndLeavesTheFileAndItsDirectoryAsTheyWere() throws {
    let state = "ls; cksum app.sqlite"
    let before = try shell.run(state).output
    let command = #"wherefore filter "ANY books.title CONTAINS[cd] 'cafe'" app.sqlite --class authors"#
    #expect(try shell.run(command).output == #"{"id":1,"name":"Zoë"}"# + "\n")
    #expect(try shell.run(command + " --count").output == "1\n")
    #expect(try shell.run(state).output == before)
  }

  @Test func filterOrdersAndIncludes() throws {
    let options = "--class books --order 'author.name[c]' --limit 1 --keys title,author --include author"
    let outcome = try shell.run("wherefore filter TRUEPREDICATE app.sqlite " + options)
    #expect(outcome.output == #"{"title":"Tea","author":{"id":2,"name":"adam"}}"# + "\n", "\(outcome.errors)")
  }

  @Test func theIdIsPrintedIfItIsAskedForOrHasNoOtherKey() throws {
    let command = #"wherefore filter "name == 'adam'" app.sqlite --class authors "#
    #expect(try shell.run(command + "--keys objectId").output == #"{"objectId":2}"# + "\n")
    try shell.run(#"wherefore schema app.sqlite | grep -v '"id": {"type"' > mapping.json"#)
    #expect(try shell.run(command + "--schema mapping.json").output == #"{"objectId":2,"name":"adam"}"# + "\n")
  }

  @Test(arguments: [
    ("s/\"unknown\"/\"date-text\"/", "\"sold > date('2024-01-01')\" --class books", "'sold' in 'books'"),
    ("s/\"text\"/\"integer\"/", "'ANY books.title > 5' --class authors", "'title' in 'books'"),
    ("s/\"text\"/\"uuid-blob\"/", "TRUEPREDICATE --order name --class authors", "'name' in 'authors'"),
  ])
  func aMappingThatTheFileBeliesIsAnError(slip: String, arguments: String, subject: String) throws {
    try shell.run("wherefore schema app.sqlite | sed '\(slip)' > mapping.json")
    let outcome = try shell.run("wherefore filter \(arguments) app.sqlite --schema mapping.json")
    #expect(outcome.status == 1 && outcome.output.isEmpty && outcome.errors.contains(subject + " does not fit"))
  }

  @Test func aMappingDoesNotOpenAFileInUTF16() throws {
    try Connection(path: shell.path("wide.sqlite")).execute(
      script: "PRAGMA encoding = 'UTF-16le'; CREATE TABLE authors (id integer PRIMARY KEY, name text)")
    try shell.run("wherefore schema app.sqlite > mapping.json")
    let outcome = try shell.run("wherefore filter TRUEPREDICATE wide.sqlite --class authors --schema mapping.json")
    #expect(outcome.status == 1 && outcome.errors.contains("only UTF-8"))
  }

  @Test func rowsThatStopShortAreNotTakenForAll() throws {
    try Connection(path: shell.path("app.sqlite")).execute(
      script: "CREATE TABLE t (n real); INSERT INTO t VALUES (1), (9e999)")
    let outcome = try shell.run("wherefore filter TRUEPREDICATE app.sqlite --class t")
    #expect(outcome.status == 1 && outcome.output.hasSuffix("}\n{"), "\(outcome)")
  }

  @Test func aPathIntoTextDrawsAWarning() throws {
    let outcome = try shell.run("wherefore filter 'author.name.given == 1' app.sqlite --class books")
    #expect(outcome.errors.contains("'name' holds a string, which has no key 'given'"))
    #expect(try shell.run("wherefore filter 'author.name.length == 3' app.sqlite --class books").errors.isEmpty)
  }

  @Test func anAmbiguousColumnIsDeclaredInThePrintedMapping() throws {
    let command = #"wherefore filter "sold > date('2024-01-01')" app.sqlite --class books --keys sold"#
    let refused = try shell.run(command)
    #expect(refused.status == 1 && refused.errors.contains("[unknown-format]") && refused.output.isEmpty)
    try shell.run(#"wherefore schema app.sqlite | sed 's/"unknown"/"unix-seconds"/' > mapping.json"#)
    let expected = #"{"sold":{"__type":"Date","iso":"2024-06-01T18:00:00.000Z"}}"#
    #expect(try shell.run(command + " --schema mapping.json").output == expected + "\n")
    let sql = try shell.run(
      #"wherefore convert "author.name == 'adam'" --class books --schema mapping.json --to sqlite"#)
    #expect(sql.output.contains(#""books"."author_id" IN (SELECT"#))
  }

  @Test(arguments: [
    ("'ANY books.title == \"Tea\"' --class authors", #"{"objectId":2,"name":"adam"}"#),
    (
      "TRUEPREDICATE --class books --include author",
      #"{"objectId":2,"title":"Tea","author":{"objectId":2,"name":"adam"}}"#
    ),
    ("'ANY books.sold != nil' --class authors", "no key 'sold'"),
    ("TRUEPREDICATE --class books --keys sold", "no key 'sold'"),
  ])
  func aPolicyHidesKeysAndRowsOfTables(arguments: String, expected: String) throws {
    let policy = """
      {"keys": {"authors": ["name", "books"], "books": ["title", "author"]}, "rows": {"books": "author_id == 2"},
       "operators": ["equality", "subquery", "computation"]}
      """
    try shell.run("wherefore schema app.sqlite > mapping.json; echo '\(policy)' > policy.json")
    let outcome = try shell.run("wherefore filter \(arguments) app.sqlite --schema mapping.json --policy policy.json")
    #expect(outcome.status == 0 ? outcome.output == expected + "\n" : outcome.errors.contains(expected), "\(outcome)")
  }

  @Test func rowsThatAreOnlyInTheLogOfAnOpenFileAreSeen() throws {
    let app = try Connection(path: shell.path("app.sqlite"))
    try app.execute(script: "INSERT INTO authors VALUES (3, 'Bob')")
    #expect(try shell.run("wherefore filter TRUEPREDICATE app.sqlite --class authors --count").output == "3\n")
    try shell.run("mkdir links; ln -s ../app.sqlite links/app")
    #expect(try shell.run("wherefore filter TRUEPREDICATE links/app --class authors --count").output == "3\n")
    withExtendedLifetime(app) {}
  }

  @Test(arguments: [
    ("filter TRUEPREDICATE app.sqlite", "authors, books"), ("filter TRUEPREDICATE app.sqlite --class book", "'books'"),
    ("filter 'titel == 1' app.sqlite --class books", "'title'"), ("schema missing.sqlite", "no SQLite database"),
    (#"filter 'author BEGINSWITH "1"' app.sqlite --class books"#, "add .objectId"),
    (
      "filter 'ANY (books MINUS {}).title == 1' app.sqlite --class authors",
      "SQL cannot run this on the file's rows, since a"
    ),
  ])
  func aSlipIsNamed(arguments: String, hint: String) throws {
    let outcome = try shell.run("wherefore " + arguments)
    #expect(outcome.status != 0 && outcome.errors.contains(hint), "\(outcome.errors)")
  }
}
