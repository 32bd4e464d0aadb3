import Testing
import Wherefore
import WhereforeTestSupport

/// Where the obvious spelling gives a wrong answer on a real server.
@Suite(.needsMongoDB) struct MongoTrapTests {
  private static func place(_ latitude: Double, _ longitude: Double) -> QueryObject {
    ["at": .point(Coordinate(latitude: latitude, longitude: longitude))]
  }

  private func order(of items: [QueryObject], fields: [String: FieldType]?, by keys: String) throws -> [String] {
    let database = try MongoDatabase(items: items, fields: fields)
    let query = ObjectQuery("Item").order(by: SortKey.list(keys))
    let ids = try database.ids(query)
    #expect(try ids == database.expectedIds(query))
    return ids
  }

  @Test func aPolygonKeepsThePointsOnASlantedEdge() throws {
    let onEdge =
      (0...8).map { Self.place(Double($0), Double($0) / 2) }
      + (1...7).map { Self.place(Double($0), 8 - Double($0) / 2) }
    let database = try MongoDatabase(
      items: onEdge + [Self.place(4, 1.9), Self.place(4, 6.1)], fields: ["at": .geoPoint])
    try database.addIndex(["at": "2d"])
    #expect(try database.ids(where: "within(at, polygon(geo(0, 0), geo(8, 4), geo(0, 8)))").count == onEdge.count)
  }

  @Test func circlesAndBoxesLoseNothingToTheFlatIndex() throws {
    var random = SeededRandom(seed: 1)
    func degrees(upTo limit: Int) -> Double { Double(random.below(200 * limit + 1)) / 100 - Double(limit) }
    let corners = [Self.place(90, 0), Self.place(-90, 180), Self.place(0, 180), Self.place(0, -180), Self.place(0, 0)]
    let places = (0..<1500).map { _ in Self.place(degrees(upTo: 90), degrees(upTo: 180)) }
    let database = try MongoDatabase(items: places + corners, fields: ["at": .geoPoint])
    try database.addIndex(["at": "2d"])
    var found = 0
    for _ in 0..<100 {
      let center = "geo(\(degrees(upTo: 90)), \(degrees(upTo: 180)))"
      found += try database.ids(
        where: "within(at, circle(\(center), km(\(random.pick([500, 1500, 1590, 4000, 15000])))))"
      ).count
      found += try database.ids(where: "distance(at, \(center)) \(random.pick(["<", "<=", ">"])) km(1500)").count
      found += try database.ids(where: "within(at, box(\(center), geo(90, \(degrees(upTo: 180)))))").count
    }
    #expect(found > 10_000)
    #expect(try database.ids(where: "within(at, circle(geo(0, 0), km(0)))") == ["i1504"])
    #expect(try database.ids(where: "distance(at, geo(0, 0)) > km(20000)") == ["i1502", "i1503"])
  }

  @Test func aPlainCollectionHasPairsOrGeoJSONForItsPoints() throws {
    let points: [QueryValue] = [[10.7, 59.9], ["type": "Point", "coordinates": [10.8, 59.9]], [59.9, 10.7], "Oslo"]
    let others: [QueryValue] = [
      ["width": 10.7, "height": 59.9], [10.7, 59.9, 3], ["longitude": 10.7, "latitude": 59.9],
    ]
    let database = try MongoDatabase(items: (points + others).map { ["at": $0] })
    let tests = [
      "within(at, circle(geo(59.9, 10.75), km(5)))", "within(at, box(geo(59, 10), geo(60, 11)))",
      "within(at, polygon(geo(59, 10), geo(61, 10), geo(59, 13)))", "distance(at, geo(59.9, 10.75)) * 2 < km(10)",
      "distance(at, geo(59.9, 10.75)) < km(5)",
    ]
    for format in tests {
      #expect(
        try database.ids(ObjectQuery("Item").where(Condition(parsing: format))).sorted() == ["i0", "i1"], "\(format)")
    }
    #expect(
      try database.ids(ObjectQuery("Item").where(Condition(format: "near(at, geo(59.9, 11))"))) == ["i1", "i0", "i2"])
  }

  @Test(arguments: [true, false]) func textThatBeginsWithADollarStaysText(isParse: Bool) throws {
    let items: [QueryObject] = [
      ["genre": "jazz", "name": "jazz", "tags": ["jazz"], "meta": ["a": 1]],
      ["genre": "pop", "name": "$genre", "tags": ["$genre", "$$ROOT"], "meta": ["a": "$genre"]],
    ]
    let fields: [String: FieldType] = ["genre": .string, "name": .string, "tags": .array, "meta": .object]
    let database = try MongoDatabase(items: items, fields: isParse ? fields : nil)
    let tests = [
      "name == %@", "lowercase(name) == %@", "lowercase(name) IN {%@, 'x'}", "tags[0] == %@", "%@ IN {name, genre}",
      "%@ BEGINSWITH name", "lowercase(name) <= %@", "SUBQUERY(tags, $t, $t == %@).@count > 0",
      "meta == object('a', %@)",
      "{meta, 1} CONTAINS object('a', %@)", "(tags INTERSECT {%@}).@count == 1",
    ]
    for format in tests { #expect(try database.ids(where: format, "$genre") == ["i1"], "\(format)") }
    for key in ["$ne", "$gt", "$date", "$where"] {
      #expect(try database.ids(where: "meta == object(%@, 5)", key) == [])
    }
  }

  @Test(arguments: [19.99, 9.99, -0.07, 0.005, 4.5, 1e-30, -7e-30, 3e40, 0.30000000000000004, -0.3333333333333333])
  func aDecimal128IsItsNearestDouble(number: Double) throws {
    let digits = DecimalDigits(number)
    let decimal = MongoValue.decimal(digits.whole, exponent: digits.exponent)
    let values: [MongoValue] = [decimal, .double(number), .double(number.nextUp), .double(number.nextDown)]
    let documents = values.enumerated().map { position, value -> MongoValue in
      ["objectId": .string("i\(position)"), "n": value, "list": [value], "same": .double(number), "exact": decimal]
    }
    let database = try MongoDatabase(World(objects: [:]))
    try database.run(["insert": "Item", "documents": .array(documents)])
    let objects = try database.objects(ObjectQuery("Item"))
    #expect(objects.first?["n"] == .double(number))
    var formats = ["list == {%@}", "n IN select('same', query('Item', TRUEPREDICATE))", "exact IN list"]
    formats.append("n IN select('exact', query('Item', TRUEPREDICATE))")
    for sign in ["==", "<", "<=", ">", ">="] {
      formats += ["n \(sign) %@", "list[0] \(sign) %@", "SELF.n \(sign) SELF.same"]
    }
    for format in formats {
      let query = try ObjectQuery("Item").where(Condition(parsing: format.replacing("%@", with: "\(number)")))
      let expected = try query.run(on: ["Item": objects], as: .ignoringACLs).objects.compactMap(\.objectId)
      #expect(try database.ids(query) == expected, "\(format)")
    }
    // With a declared type, the sub-query's values are looked for in the field as it is stored.
    let options = CompileOptions(catalog: SchemaCatalog(["Item": ["n": .number, "same": .number]]))
    let joined = try ObjectQuery("Item").where(Condition(parsing: formats[1]))
    #expect(
      try database.run(joined.mongoCommand(layout: .plain(), as: .ignoringACLs, options: options).document).count == 2)
  }

  @Test func sumsAndProductsRoundAsTheMatchersDo() throws {
    let item: QueryObject = ["tenths": .array(Array(repeating: 0.1, count: 10)), "a": 0.1, "b": 0.2, "c": 0.3]
    let database = try MongoDatabase(items: [item, ["a": 9_007_199_254_740_992, "b": 1, "c": 1]])
    #expect(try database.ids(where: "tenths.@sum < 1 AND tenths.@sum > 0.99") == ["i0"])
    #expect(try database.ids(where: "tenths.@avg < 0.1") == ["i0"])
    #expect(try database.ids(where: "a + (b + c) == 0.6") == ["i0"])
    #expect(try database.ids(where: "a + 0.2 + 0.3 > 0.6 AND a < 1") == ["i0"])
    #expect(try database.ids(where: "a + b + c == a") == ["i1"])
  }

  @Test(arguments: [true, false]) func aPatternAtTheEnginesLimitIsAnError(isParse: Bool) throws {
    let items: [QueryObject] = [["name": .string(String(repeating: "a", count: 40) + "bc")]]
    let database = try MongoDatabase(items: items, fields: isParse ? ["name": .string] : nil)
    // The trap itself: the text ends in "bc", and yet the filter finds nothing.
    #expect(try database.run(["find": "Item", "filter": ["name": .regex("^(a+)+c|bc", options: "")]]) == [])
    for format in ["regex(name, '^(a+)+c|bc')", "NOT regex(name, '^(a+)+c|bc')"] {
      #expect(throws: MongoFailure.self) { try database.ids(ObjectQuery("Item").where(Condition(parsing: format))) }
    }
  }

  @Test func aHiddenObjectCannotMakeACommandFail() throws {
    let hard = QueryValue.string(String(repeating: "a", count: 40) + "bc")
    let pointer = QueryValue.pointer(ObjectPointer(className: "Item", objectId: "i1"))
    let items: [QueryObject] = [
      ["name": hard, "list": [pointer], "ACL": [:]], ["name": "bc", "list": [["name": "x"]]],
    ]
    let database = try MongoDatabase(items: items, fields: ["name": .string, "list": .array])
    for format in ["regex(name, '^(a+)+c|bc')", "list.name == 'x'", "list.other == nil", "list.name[0] == 'x'"] {
      #expect(try database.ids(where: format, as: .anonymous) == ["i1"])
      #expect(throws: MongoFailure.self) { try database.ids(ObjectQuery("Item").where(Condition(parsing: format))) }
    }
  }

  @Test func aPathDoesNotSeeHowAFileOrAPolygonIsSpelled() throws {
    let ring = [(0.0, 0.0), (0, 1), (1, 1)].map { Coordinate(latitude: $0, longitude: $1) }
    let items: [QueryObject] = [
      ["list": [.file(name: "a.png", url: nil), .polygon(ring)]], ["list": [["name": "a.png", "coordinates": [1]]]],
    ]
    let database = try MongoDatabase(items: items, fields: ["list": .array])
    #expect(try database.ids(where: "list[0].name == 'a.png'") == ["i1"])
    #expect(try database.ids(where: "ANY list.name == lowercase(list[0].name) AND list.name.@count == 1") == ["i1"])
    #expect(try database.ids(where: "SUBQUERY(list, $x, $x.coordinates != nil).@count > 0") == ["i1"])
    for format in ["list.name == 'a.png'", "list.name != 'a.png'", "list.0.name == nil", "list.1.coordinates != nil"] {
      let failure = #expect(throws: MongoFailure.self) {
        try database.ids(ObjectQuery("Item").where(Condition(parsing: format)))
      }
      #expect(failure?.isStop == true, "\(format)")
    }
  }

  @Test func caseIsIgnoredByOurOwnUnicodeTables() throws {
    // Unicode 15.1 paired the first two, and 16 the next two.
    let names: [QueryValue] = ["\u{390}", "\u{1FD3}", "\u{264}", "\u{A7CB}", "straße", "STRASSE", "\u{212A}"]
    let database = try MongoDatabase(items: names.map { ["name": $0] })
    #expect(try database.ids(where: "name ==[c] %@", "\u{390}") == ["i0", "i1"])
    #expect(try database.ids(where: "name BEGINSWITH[c] %@", "\u{264}") == ["i2", "i3"])
    #expect(try database.ids(where: "regex(name, %@, 'i')", "^\u{264}") == ["i2", "i3"])
    #expect(try database.ids(where: "name ==[c] 'Strasse'") == ["i4", "i5"])
    #expect(try database.ids(where: "name ==[c] 'k'") == ["i6"])
    #expect(throws: QueryError.self) { try database.ids(where: "regex(name, %@, 'i')", "\u{264}+|x") }
  }

  @Test(arguments: [true, false]) func objectsAndNestedArraysTieInAnOrder(isParse: Bool) throws {
    let fields: [String: FieldType]? = isParse ? ["a": .array, "b": .array] : nil
    let objects: [QueryObject] = [["a": [["x": 1]], "b": [2]], ["a": [["x": 2]], "b": [1]]]
    #expect(try order(of: objects, fields: fields, by: "a,b") == ["i1", "i0"])
    #expect(
      try order(of: [["a": [[1]], "b": [2]], ["a": [[2]], "b": [1]]], fields: fields, by: "a,b") == ["i1", "i0"])
  }

  @Test func pointersSortBeforeObjects() throws {
    let pointer = QueryValue.pointer(ObjectPointer(className: "Item", objectId: "i0"))
    #expect(try order(of: [["a": [["A": 1]]], ["a": [pointer]]], fields: ["a": .array], by: "a") == ["i1", "i0"])
  }

  @Test(arguments: [true, false]) func anOrderByAnIndexReadsThatElement(isParse: Bool) throws {
    let items: [QueryObject] = [["a": [[9, 1], 0]], ["a": [5, 7]], ["a": [["0": -1]]]]
    #expect(try order(of: items, fields: isParse ? ["a": .array] : nil, by: "a.0") == ["i0", "i1", "i2"])
  }

  @Test func aCollectionsOwnCollationChangesNothing() throws {
    let database = try MongoDatabase(World(objects: [:]))
    try database.run(["create": "Item", "collation": ["locale": "en", "strength": 1]])
    try database.run([
      "insert": "Item", "documents": [["objectId": "i0", "name": "Café"], ["objectId": "i1", "name": "cafe"]],
    ])
    #expect(try database.ids(ObjectQuery("Item").where(Field("name") == "cafe")) == ["i1"])
  }

  @Test func longTextAndLongListsAreReshaped() throws {
    let long = String(repeating: "a", count: 20_000)
    let database = try MongoDatabase(items: [["name": .string(long + "É"), "n": 70_000], ["name": "b", "n": -1]])
    #expect(try database.ids(where: "name BEGINSWITH %@", long) == ["i0"])
    #expect(try database.ids(where: "name ENDSWITH[cd] %@", String(long.prefix(3000)) + "e") == ["i0"])
    #expect(try database.ids(where: "name CONTAINS[c] %@", String(repeating: "k", count: 2000)) == [])
    #expect(try database.ids(where: "n IN %@", Array(0..<90_000)) == ["i0"])
    let deep = (0..<30).reduce("n > 0") { inner, level in "NOT (n == \(level + 2) OR \(inner))" }
    #expect(try database.ids(where: deep) == ["i0"])
  }
}
