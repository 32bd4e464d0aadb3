import Testing
import Wherefore
import WhereforeDatabaseSupport

/// Queries on tables that were not made for Wherefore, checked against the same objects in memory.
@Suite struct MappingTests {
  private static let ids = (1...4).map { "00000000-0000-4000-8000-00000000000\($0)" }

  private static let catalog = SchemaCatalog([
    "Player": [
      "playerName": .string, "highScore": .number, "tags": .array, "mood": .string, "joinedAt": .date,
      "team": .pointer(to: "Team"), "settings": .object, "friends": .relation(to: "Player"),
    ],
    "Team": ["title": .string],
  ])

  private static let layout = SQLLayout.columns([
    "Player": TableMapping(
      "players", id: ColumnMapping("id", .uuid), hasACL: false,
      columns: [
        "playerName": ColumnMapping("player_name", .text), "highScore": ColumnMapping("high_score", .integer),
        "tags": ColumnMapping("tag_list", .array(of: .text)), "joinedAt": ColumnMapping("joined_at", .timestamp),
        "mood": ColumnMapping("mood", .enumeration("mood", labels: ["sad", "calm", "glad"])),
        "team": ColumnMapping("team_id", .integer), "settings": ColumnMapping("settings", .json),
      ],
      relations: [
        "friends": RelationMapping(
          "friendships", owner: ColumnMapping("player_id", .uuid), member: ColumnMapping("friend_id", .uuid))
      ]),
    "Team": TableMapping(
      "teams", id: ColumnMapping("id", .integer), hasACL: false, columns: ["title": ColumnMapping("title", .text)]),
  ])

  private func database(_ engine: Engine) throws -> any Database {
    let (database, ids, isNative) = (try engine.open(), Self.ids, engine == .postgres)
    if isNative { try database.execute("CREATE TYPE mood AS ENUM ('sad', 'calm', 'glad')") }
    let tags =
      isNative ? ["'{red,tan}'", "'{darkred,NULL}'", "'{}'"] : [#"'["red","tan"]'"#, #"'["darkred",null]'"#, "'[]'"]
    try database.execute(
      isNative
        ? """
        CREATE TABLE players (id uuid PRIMARY KEY, player_name varchar(40), high_score integer, tag_list text[],
          mood mood, joined_at timestamptz, team_id integer, settings json, password_hash text)
        """
        : """
        CREATE TABLE players (id text PRIMARY KEY, player_name text COLLATE NOCASE, high_score integer, tag_list text,
          mood text, joined_at text, team_id integer, settings text, password_hash text)
        """,
      """
      INSERT INTO players VALUES
        ('\(ids[0])', 'Ann', 10, \(tags[0]), 'sad', '2024-01-01T00:00:00.000Z', 7, '{"level":2}', 'x'),
        ('\(ids[1])', 'ann', 2000, \(tags[1]), 'glad', '2024-06-01T12:00:00.000Z', 12, '{"level":[3]}', 'x'),
        ('\(ids[2])', 'Émile', 30, \(tags[2]), 'calm', NULL, 99, '{}', 'x'),
        ('\(ids[3])', NULL, NULL, NULL, NULL, NULL, NULL, NULL, 'x')
      """,
      "CREATE TABLE teams (id integer PRIMARY KEY, title text)", "INSERT INTO teams VALUES (7, 'Elms'), (12, 'Oaks')",
      "CREATE TABLE friendships (player_id \(isNative ? "uuid" : "text"), friend_id \(isNative ? "uuid" : "text"))",
      "INSERT INTO friendships VALUES ('\(ids[0])', '\(ids[1])'), ('\(ids[0])', '\(ids[2])')")
    return database
  }

  private func rows(_ query: ObjectQuery, in database: any Database, _ engine: Engine) throws -> [Int] {
    let sql = try query.sql(
      engine.dialect, layout: Self.layout, as: .user("u1"), options: CompileOptions(catalog: Self.catalog))
    return try database.ids(of: sql).map { (Self.ids.firstIndex(of: $0) ?? -1) + 1 }
  }

  private static let cases: [(format: String, rows: [Int])] = [
    ("objectId == '\(ids[1])'", [2]), ("objectId IN {'\(ids[0])', 'no uuid'}", [1]),
    ("objectId != 'no uuid'", [1, 2, 3, 4]), ("objectId ENDSWITH '3'", [3]), ("objectId > '\(ids[2])'", [4]),
    ("playerName == 'ann'", [2]), ("playerName ==[c] 'ANN'", [1, 2]), ("playerName BEGINSWITH[cd] 'em'", [3]),
    ("playerName != 'Ann'", [2, 3, 4]), ("playerName < 'a'", [1]),
    ("highScore > 10.5", [2, 3]), ("highScore == 10.5", []), ("highScore / 4 == 2.5", [1]),
    ("highScore * 2000000000 > 1e12", [2]), ("highScore < 99999999999", [1, 2, 3]), ("highScore == 'ten'", []),
    ("tags == 'red'", [1]), ("tags != 'red'", [2, 3, 4]), ("'tan' IN tags", [1]),
    ("tags IN {'tan', 'darkred'}", [1, 2]),
    ("tags == nil", [2, 4]), ("tags == {'red', 'tan'}", [1]), ("tags.@count == 0", [3, 4]), ("tags[1] == 'tan'", [1]),
    ("tags[LAST] == 'tan'", [1]), ("ANY tags ENDSWITH 'red'", [1, 2]), ("ALL tags.length == 3", [1, 3, 4]),
    ("tags == 5", []), ("tags.@max == 'tan'", [1]),
    ("mood == 'glad'", [2]), ("mood == 'livid'", []), ("mood > 'calm'", [1, 2]), ("mood CONTAINS 'ad'", [1, 2]),
    ("joinedAt >= date('2024-06-01T14:00:00+02:00')", [2]), ("settings.level > 2", [2]),
    ("settings.level != 2", [2, 3, 4]), ("team == '7'", [1]), ("team == '07'", []),
    ("team == pointer('Team', '12')", [2]),
    ("team.title == 'Oaks'", [2]), ("team.title == nil", [3, 4]),
    ("team.title.length == playerName.length + 1", [1, 2, 4]),
    ("friends == '\(ids[2])'", [1]), ("friends.@count == 2", [1]),
  ]

  @Test(arguments: Engine.available) func filters(engine: Engine) throws {
    let database = try database(engine)
    for (format, expected) in Self.cases {
      let query = ObjectQuery("Player").where(try Condition(parsing: format))
      #expect(throws: Never.self, "\(format)") {
        let found = try rows(query, in: database, engine)
        #expect(found.sorted() == expected, "\(format)")
      }
    }
  }

  @Test(arguments: Engine.available) func sortsByBytesWhateverTheColumnSays(engine: Engine) throws {
    let database = try database(engine)
    let orders = ["playerName": [4, 1, 2, 3], "-mood": [1, 2, 3, 4], "team": [4, 1, 2, 3], "-tags": [1, 2, 4, 3]]
    for (order, expected) in orders {
      #expect(
        try rows(ObjectQuery("Player").order(by: SortKey.list(order)), in: database, engine) == expected, "\(order)")
    }
  }

  @Test(arguments: Engine.available) func anExpressionFitsAStatementOfTheCallersOwn(engine: Engine) throws {
    let sql = try ObjectQuery("Player").where(Condition(format: "tags == 'red' OR highScore > 100")).sqlExpression(
      engine.dialect, layout: Self.layout, alias: "p", firstPlaceholder: 2, as: .anonymous,
      options: CompileOptions(catalog: Self.catalog))
    let statement = """
      SELECT p.player_name FROM players p JOIN teams t ON t.id = p.team_id
      WHERE t.title = \(engine == .sqlite ? "?1" : "$1") AND \(sql.text)
      """
    #expect(try database(engine).column(nil, of: statement, [.text("Oaks")] + sql.bindings) == ["ann"])
  }

  @Test(.enabled(if: Engine.available.contains(.postgres))) func microsecondsAndArraysOfJSON() throws {
    let database = try Engine.postgres.open()
    try database.execute(
      "CREATE TABLE events (id text, at timestamptz, parts jsonb[])",
      #"INSERT INTO events VALUES ('e', '2024-01-01T00:00:00.123456Z', ARRAY['{"n":1}'::jsonb])"#)
    let columns = ["at": ColumnMapping("at", .timestamp), "parts": ColumnMapping("parts", .array(of: .jsonb))]
    let layout = SQLLayout.columns([
      "Event": TableMapping("events", id: ColumnMapping("id", .text), hasACL: false, columns: columns)
    ])
    let date = "date('2024-01-01T00:00:00.123Z')"
    for (format, holds) in [
      ("at == \(date)", true), ("at IN {\(date), date('2020-01-01')}", true), ("at <= \(date)", true),
      ("at >= \(date)", true),
      ("at != \(date)", false), ("at > \(date)", false), ("at < \(date)", false), ("parts.n == 1", true),
      ("parts.@count == 2", false),
    ] {
      let sql = try ObjectQuery("Event").where(Condition(parsing: format)).sql(
        .postgres, layout: layout, as: .anonymous)
      #expect(try database.ids(of: sql) == (holds ? ["e"] : []), "\(format)")
    }
  }

  @Test func whatTheTableWouldMissIsRefused() throws {
    let query = ObjectQuery("Player").order(by: .descending("createdAt"))
    let options = CompileOptions(catalog: Self.catalog)
    let codes = try errorCodes { _ = try query.sql(.postgres, layout: Self.layout, as: .anonymous, options: options) }
    #expect(codes == ["unsupported-key"])
  }

  @Test func aColumnThatIsNotMappedCannotBeReached() throws {
    let query = ObjectQuery("Player").where(try Condition(format: "password_hash == 'x'"))
    #expect(try errorCodes { _ = try query.sql(.postgres, layout: Self.layout, as: .anonymous) } == ["unsupported-key"])
    let select = try ObjectQuery("Player").sql(.postgres, layout: Self.layout, as: .anonymous).text
    #expect(!select.contains("SELECT *") && !select.contains("* FROM"))
  }
}
