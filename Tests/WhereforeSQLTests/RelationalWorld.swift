import Wherefore
import WhereforeDatabaseSupport
import WhereforeTestSupport

/// A generated relational database, the layout that is read from it, and the same rows as a graph of objects.
///
/// Each of the keys `a` to `f` is a column, a to-one, a to-many or a many-to-many.
struct RelationalWorld {
  let database: any Database
  let engine: Engine
  private(set) var layout = SQLLayout.columns()
  private(set) var world = World(objects: [:])
  /// The statements that made the tables.
  private(set) var script: [String] = []

  private var ids: [String: (declaration: String, rows: [(id: String, sql: String)])] = [:]
  private var columns: [String: [(name: String, declaration: String, cells: [String])]] = [:]
  private var laterStatements: [String] = []
  private var declared: [(key: String, className: String, type: SQLType)] = []

  init(_ engine: Engine, seed: Int) throws {
    (self.engine, database) = (engine, try engine.open())
    var random = SeededRandom(seed: seed)
    for (className, count) in zip(World.classNames, [12, 5]) {
      let format = random.pick(ColumnFormat.ids(for: engine))
      ids[className] = (format.declaration, (1...count).map(format.cell))
      world.objects[className] = rows(of: className).map { ["objectId": .string($0.id)] }
    }
    // Successive seeds go through the formats in turn, so that none is left out by chance.
    let formats = ColumnFormat.all(for: engine)
    var turn = seed * 3
    for className in World.classNames {
      for key in World.keys {
        let target = random.pick(World.classNames)
        switch key < "d" ? 9 : random.below(5) {
        case 0, 1: addToOne(key, of: className, to: target, &random)
        case 2: addToMany(key, of: className, to: target, &random)
        case 3: addManyToMany(key, of: className, to: target, &random)
        default:
          addColumn(key, of: className, key < "d" ? formats[turn % formats.count] : random.pick(formats), &random)
          if key < "d" { turn += 1 }
        }
      }
    }
    try createTables()
    layout = try declared.reduce(try named(try database.layout(engine))) {
      try $0.declaring($1.key, in: $1.className, as: $1.type)
    }
    world.catalog = layout.catalog
  }

  func sql(_ query: ObjectQuery) throws -> BoundSQL {
    try query.sql(engine.dialect, layout: layout, as: .ignoringACLs, options: CompileOptions(now: world.clock).silent)
  }

  /// One column of a query's rows. SQLite's UUID blobs are given as a query sees them.
  func column(_ name: String, of sql: BoundSQL) throws -> [String] {
    guard name == "objectId", ids["Item"]?.declaration == "blob" else {
      return try database.column(name, of: sql.text, sql.bindings)
    }
    let text = sql.text.replacing(
      #""Item"."id" AS "objectId""#, with: #"hex("Item"."id") AS "objectId""#, maxReplacements: 1)
    return try database.column(name, of: text, sql.bindings).map { digits in
      rows(of: "Item").first { $0.sql == "x'\(digits)'" }?.id ?? digits
    }
  }

  private func rows(of className: String) -> [(id: String, sql: String)] { ids[className]?.rows ?? [] }

  private mutating func addColumn(
    _ key: String, of className: String, _ format: ColumnFormat, _ random: inout SeededRandom
  ) {
    let isNullable = random.chance(60)
    let cells = rows(of: className).indices.map { row -> String in
      if isNullable, row > 0, random.chance(20) { return "NULL" }
      let cell = format.cell(&random)
      world.objects[className]?[row][key] = cell.value
      return cell.sql
    }
    columns[className, default: []].append((key, format.declaration + (isNullable ? "" : " NOT NULL"), cells))
    if let type = format.type { declared.append((key, className, type)) }
  }

  /// Adds a foreign key, and gives the id that each row has in it.
  private mutating func addForeignKey(
    _ name: String, in className: String, to target: String, _ random: inout SeededRandom
  ) -> [String?] {
    let isNullable = random.chance(60)
    let picked = rows(of: className).indices.map { row in
      isNullable && row > 0 && random.chance(25) ? nil : random.pick(rows(of: target))
    }
    var declaration = (ids[target]?.declaration ?? "") + (isNullable ? "" : " NOT NULL")
    if engine == .sqlite {
      declaration += #" REFERENCES "\#(target)""#
    } else {
      laterStatements.append(#"ALTER TABLE "\#(className)" ADD FOREIGN KEY ("\#(name)") REFERENCES "\#(target)""#)
    }
    columns[className, default: []].append((name, declaration, picked.map { $0?.sql ?? "NULL" }))
    return picked.map { $0?.id }
  }

  private mutating func addToOne(_ key: String, of className: String, to target: String, _ random: inout SeededRandom) {
    for (row, id) in addForeignKey(key + "_id", in: className, to: target, &random).enumerated() {
      world.objects[className]?[row][key] = id.map { .pointer(ObjectPointer(className: target, objectId: $0)) }
    }
  }

  private mutating func addToMany(_ key: String, of className: String, to target: String, _ random: inout SeededRandom)
  {
    let owners = addForeignKey("\(key)_of_\(className)", in: target, to: className, &random)
    relate(
      zip(owners, rows(of: target)).compactMap { owner, member in owner.map { ($0, member.id) } }, key, className,
      target)
  }

  private mutating func addManyToMany(
    _ key: String, of className: String, to target: String, _ random: inout SeededRandom
  ) {
    let table = #""\#(key)_of_\#(className)""#
    let (owner, member) = (ids[className]?.declaration ?? "", ids[target]?.declaration ?? "")
    let hasKey = random.chance(50)
    laterStatements.append(
      """
      CREATE TABLE \(table) (owner_id \(owner) NOT NULL REFERENCES "\(className)", \
      member_id \(member) NOT NULL REFERENCES "\(target)"\(hasKey ? ", PRIMARY KEY (owner_id, member_id)" : ""))
      """)
    var links: [(String, String)] = []
    for owner in rows(of: className) {
      for member in rows(of: target) where random.chance(20) {
        let insert = "INSERT INTO \(table) VALUES (\(owner.sql), \(member.sql))"
        laterStatements += hasKey || random.chance(70) ? [insert] : [insert, insert]
        links.append((owner.id, member.id))
      }
    }
    relate(links, key, className, target)
  }

  private mutating func relate(_ links: [(String, String)], _ key: String, _ className: String, _ target: String) {
    world.objects["_Join:\(key):\(className)"] = links.map { ["owningId": .string($0), "relatedId": .string($1)] }
    for row in rows(of: className).indices {
      world.objects[className]?[row][key] = ["__type": "Relation", "className": .string(target)]
    }
  }

  private mutating func createTables() throws {
    if engine == .postgres {
      script.append(
        "CREATE COLLATION pg_temp.loose (provider = icu, locale = 'und-u-ks-level2', deterministic = false)")
      script.append("SET timezone = 'Asia/Tokyo'")
    }
    for className in World.classNames {
      let columns = columns[className] ?? []
      let declarations =
        ["id \(ids[className]?.declaration ?? "") PRIMARY KEY"] + columns.map { #""\#($0.name)" \#($0.declaration)"# }
      script.append(#"CREATE TABLE "\#(className)" (\#(declarations.joined(separator: ", ")))"#)
      // Reversed, so that a missing ORDER BY cannot pass by luck.
      let tuples = rows(of: className).enumerated().reversed().map { row, id in
        "(" + ([id.sql] + columns.map { $0.cells[row] }).joined(separator: ", ") + ")"
      }
      script.append(#"INSERT INTO "\#(className)" VALUES \#(tuples.joined(separator: ", "))"#)
    }
    script += laterStatements
    if engine == .sqlite { try database.execute("PRAGMA foreign_keys = OFF") }
    for statement in script { try database.execute(statement) }
  }

  /// The layout with each to-many under its key, as a person would rename it in the mapping's file.
  private func named(_ layout: SQLLayout) throws -> SQLLayout {
    var classes = try QueryObject(json: layout.json)["classes"]?.object ?? [:]
    for className in World.classNames {
      var mapping = classes[className]?.object ?? [:]
      let keys = (mapping["keys"]?.object ?? [:]).map { name, key -> (String, QueryValue) in
        let isOwner = key.object?["owner"]?.object?["column"] == "owner_id"
        let source = isOwner ? key.object?["joinTable"] : key.object?["foreignKey"]?.object?["column"]
        return (source?.string?.wholeMatch(of: /(.)_of_.*/).map { String($0.1) } ?? name, key)
      }
      mapping["keys"] = .object(QueryObject(keys))
      classes[className] = .object(mapping)
    }
    return try SQLLayout(json: QueryValue.object(["classes": .object(classes)]).json)
  }
}
