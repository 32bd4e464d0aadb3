import Testing
import Wherefore
import WhereforeTestSupport

/// Results that do not fit in memory at once, with sizes that are made small.
@Suite struct LargeResultTests {
  /// Text that counts how often each class is read.
  private final class CountedRows: RowSource {
    let rows: TextRows
    var scans: [String: Int] = [:]

    init(_ texts: [String: String], settings: ScanSettings = ScanSettings()) {
      rows = TextRows(texts: texts, settings: settings)
    }

    var form: RowForm { .text }

    func scan(_ className: String, ids: [String]?, with program: Program, take: (Hits) throws -> Bool) throws {
      scans[className, default: 0] += 1
      try rows.scan(className, ids: ids, with: program, take: take)
    }
  }

  private func run(_ query: ObjectQuery, on rows: some RowSource, as viewer: Viewer = .ignoringACLs) throws
    -> [QueryValue]
  {
    var executor = CompileOptions().executor(on: rows)
    executor.sizes.includeBatch = 1
    executor.sizes.sortBytes = 2000
    var found: [QueryValue] = []
    try executor.run(CompileOptions().resolve(query, as: viewer), in: rows) {
      found += try $0.objects(limits: QueryLimits())
    }
    return found
  }

  private func lines(_ objects: [QueryObject]) -> String { objects.map { $0.json + "\n" }.joined() }

  private var smallChunks: ScanSettings {
    var settings = ScanSettings()
    settings.chunkBytes = 500
    return settings
  }

  @Test(arguments: [(0, nil), (0, 7), (3, 150), (250, nil), (900, nil)] as [(Int, Int?)])
  func rowsThatWaitInAFileKeepTheirOrderAndTheirTies(skip: Int, limit: Int?) throws {
    var random = SeededRandom(seed: 3)
    let objects: [QueryObject] = (0..<400).map {
      [
        "n": $0.queryValue, "rank": random.below(9).queryValue,
        "name": .string("a shared beginning \(random.below(5))"),
      ]
    }
    var query = ObjectQuery("A").order(by: .ascending("name"), .descending("rank")).skip(skip)
    if let limit { query = query.limit(limit) }
    let sorted = objects.map { ($0["name"]?.string ?? "", -($0["rank"]?.integer ?? 0), $0) }
      .sorted { ($0.0, $0.1) < ($1.0, $1.1) }.dropFirst(skip).prefix(limit ?? .max).map(\.2)
    let rows = TextRows(texts: ["A": lines(objects)], settings: smallChunks)
    #expect(try run(query, on: rows) == sorted.map(QueryValue.object))
    #expect(try run(query.select("n"), on: rows) == sorted.map { ["n": $0["n"] ?? .null] })
  }

  @Test func aSpoolGivesAnyOfItsBytesFromItsFileOrItsMemory() throws {
    let objects: [QueryObject] = (0..<90).map {
      ["n": (($0 * 37) % 90).queryValue, "text": .string(String(repeating: "x", count: 60_000))]
    }
    let found = try run(ObjectQuery("A").order(by: .ascending("n")), on: CountedRows(["A": lines(objects)]))
    #expect(found.map { $0.object?["n"] } == (0..<90).map(\.queryValue))
  }

  private let players: [QueryObject] = (0..<60).map {
    ["objectId": .string("p\($0)"), "team": .pointer(ObjectPointer(className: "Team", objectId: "t\($0 % 23)"))]
  }

  @Test(arguments: [Viewer.ignoringACLs, .user("u1")]) func anIncludedClassIsNotReadAgainForEachBatch(viewer: Viewer)
    throws
  {
    // Some teams are gone, some are hidden, and of two with one id the first counts.
    let teams: [QueryObject] = (0..<30).map {
      [
        "objectId": .string("t\($0 % 20)"), "n": $0.queryValue, "ACL": $0 % 3 == 0 ? [:] : ["u1": ["read": true]],
        "rival": .pointer(ObjectPointer(className: "Team", objectId: "t\($0 / 2)")),
      ]
    }
    let query = ObjectQuery("Player").include("team.rival")
    let rows = CountedRows(["Player": lines(players), "Team": lines(teams)], settings: smallChunks)
    let expected = try query.run(on: ["Player": players, "Team": teams], as: viewer).objects
    #expect(try run(query, on: rows, as: viewer) == expected.map(QueryValue.object))
    // The first batch may read it for each of two depths, and the second reads it for the index.
    #expect(rows.scans["Team", default: 0] <= 3)
  }

  @Test(arguments: [#"{"__type":"Date","iso":"x"}"#, #"{"$date":"x"}"#])
  func aBadValueInAnIncludedClassMattersOnlyIfItsRowIsIncluded(bad: String) throws {
    func teams(bad number: Int) -> String {
      (0..<30).map { #"{"objectId":"t\#($0)","at":\#($0 == number ? bad : #"{"\u0024numberInt":"1"}"#)}\#n"# }.joined()
    }
    let query = ObjectQuery("Player").include("team")
    let found = try run(
      query, on: CountedRows(["Player": lines(players), "Team": teams(bad: 29)], settings: smallChunks))
    #expect(found.map { $0.object?["team"]?.object?["at"] } == players.map { _ in 1 })
    let error = #expect(throws: QueryError.self) {
      try run(query, on: CountedRows(["Player": lines(players), "Team": teams(bad: 21)], settings: smallChunks))
    }
    #expect(error?.diagnostics.first?.line == 22)
  }
}
