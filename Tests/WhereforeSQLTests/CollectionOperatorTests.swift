import Testing
import Wherefore
import WhereforeDatabaseSupport

/// TERNARY, casts and the operators that give collections, in memory and at every site.
@Suite struct CollectionOperatorTests {
  private static let catalog = SchemaCatalog([
    "Shop": [
      "tags": .array, "wanted": .array, "items": .array, "stock": .object, "n": .number, "on": .boolean, "at": .date,
    ]
  ])

  private static let shops = [
    #"""
    {"objectId":"a","tags":["x","y","x"],"wanted":["y","z"],"stock":{"north":0,"south":4},"n":1,"on":true,
     "items":[{"kind":"pen","sizes":[1,2]},{"kind":"pen","sizes":[2.0,3]},{"kind":"ink"},{}],
     "at":{"__type":"Date","iso":"2001-01-02T00:00:00.000Z"}}
    """#, #"{"objectId":"b","tags":[],"wanted":["x"],"stock":{"east":2},"items":[],"on":false}"#, #"{"objectId":"c"}"#,
  ]

  private static let cases: [(format: String, ids: [String])] = [
    ("TERNARY(n != nil, n, 5) > 2", ["b", "c"]), ("TERNARY(n == nil, on, NO) == 0", ["a", "b"]),
    ("TERNARY(n == nil, wanted, tags).@count == 1", ["b"]), ("ANY stock.@allKeys BEGINSWITH 'no'", ["a"]),
    ("stock.@allKeys == 'east'", ["b"]), ("stock.@allKeys == {'south', 'north'}", ["a"]),
    ("stock.@allValues.@sum == 4", ["a"]), ("ALL stock.@allValues > 0", ["b", "c"]),
    ("stock.@allKeys.@count == 1", ["b"]),
    ("items.@unionOfObjects.kind.@count == 3", ["a"]), ("items.@distinctUnionOfObjects.kind.@count == 2", ["a"]),
    ("items.@unionOfArrays.sizes == {1, 2, 2, 3}", ["a"]), ("items.@distinctUnionOfArrays.sizes == {3, 2, 1}", ["a"]),
    ("3 IN items.@distinctUnionOfSets.sizes", ["a"]), ("tags.@distinctUnionOfObjects.self.@count == 2", ["a"]),
    ("(tags UNION wanted).@count == 3", ["a"]), ("(tags INTERSECT wanted).@count > 0", ["a"]),
    ("tags MINUS wanted == {'x'}", ["a"]), ("'x' IN wanted MINUS tags", ["b"]),
    ("(tags UNION wanted MINUS {'x'}).@count == 0", ["b", "c"]), ("CAST(at, 'NSNumber') == 86400", ["a"]),
    ("CAST(CAST(at, 'NSNumber') + 86400 * n, 'NSDate') == date('2001-01-03')", ["a"]),
    ("at > CAST(n, 'NSDate')", ["a"]), ("at < CAST(CAST(at, 'NSNumber') + 1, 'NSDate')", ["a"]),
  ]

  /// Nil stands for memory.
  @Test(arguments: [nil] + Site.all) func eachGivesItsAnswer(site: Site?) throws {
    let data = ["Shop": try Self.shops.map { try QueryObject(json: $0) }]
    let loaded = try site.map { try LoadedSite($0, data: data, catalog: Self.catalog) }
    for (format, expected) in Self.cases {
      let query = ObjectQuery("Shop").where(try Condition(parsing: format))
      #expect(try Condition(parsing: query.condition.formatString) == query.condition)
      let answer =
        try loaded?.answer(query) ?? .ids(query.run(on: data, as: .ignoringACLs).objects.compactMap(\.objectId))
      #expect(answer.ids?.sorted() == expected, "\(format) gives \(answer)")
    }
  }

  @Test func parseServerRefusesThem() throws {
    for (format, _) in Self.cases {
      let condition = try Condition(parsing: format)
      #expect(throws: QueryError.self, "\(format)") { try condition.parseWhere() }
    }
  }

  @Test func theWordsOfTheOperatorsAreStillKeys() throws {
    let row: QueryObject = ["union": 1, "minus": [1], "intersect": [1, 2]]
    #expect(try Condition(format: "(union == 1) AND (intersect MINUS minus).@count == union").matcher().matches(row))
  }
}
