import Testing
import Wherefore
import WhereforeTestSupport

@testable import WhereforeMatch

/// Shapes, vectors, batches and partial decoding must change no answer.
@Suite struct ShortcutTests {
  private static let conditions = [
    "TRUEPREDICATE", "a > 1 OR b == 'ab' OR c == true", "x IN {1, 2, 1234567} OR x < 0.3", "a CONTAINS[c] 'AB'",
    "x LIKE[cd] '*елка*' OR b CONTAINS 'Ab'", "a.x != nil", "x.x > 0 OR c.x.a BEGINSWITH 'a'", "ANY x.x == 1",
    "x.x.@count > 1", "x.x.@max > 1", "ALL x.x.x != 1", "distance(x, geo(1, 2)) < km(900)",
    "x.latitude == 1.5 OR x.objectId == 'b1'",
    "a.x == b.x", "x > date('2024-01-01')",
  ]

  private static let projections = [["a"], ["x", "b"], ["x.x", "c.x.a", "0"], ["a.x", "a"]]

  private func query(_ random: inout SeededRandom) throws -> ObjectQuery {
    var query = ObjectQuery("A").where(try Condition(parsing: random.pick(Self.conditions)))
    if random.chance(40) { query = query.select(random.pick(Self.projections)) }
    if random.chance(10) { query = query.exclude(random.pick(["x.a", "b"])) }
    if random.chance(30) { query = query.order(by: .descending(random.pick(["x", "x.x", "a.0"]))) }
    return query
  }

  private let others: [String: [QueryObject]] = [
    "B": [["objectId": "b1", "x": 1]], "_Join:a:A": [], "_Join:b:A": [], "_Join:c:A": [], "_Join:x:A": [],
  ]

  /// The results as they are printed, and each error with its place.
  private func scan(_ text: [UInt8], _ query: ObjectQuery, _ shortcuts: ScanSettings.Shortcuts, chunkBytes: Int)
    -> [String]
  {
    var events: [String] = []
    var settings = ScanSettings()
    settings.shortcuts = shortcuts
    settings.chunkBytes = chunkBytes
    settings.skipInvalid = { events.append("\($0)") }
    do {
      try CompileOptions().executor(on: ObjectRows(others)).run(
        CompileOptions().resolve(query), in: TextRows(bytes: ["A": text], settings: settings)
      ) { hits in
        hits.lines.forEach { events.append($0.text) }
        events += hits.values.map(\.json)
      }
    } catch {
      events.append("\(error)")
    }
    return events
  }

  @Test(arguments: 0..<60) func theFastScannerAgreesWithTheGeneralOne(seed: Int) throws {
    var (writer, random) = (RowWriter(seed: seed), SeededRandom(seed: seed))
    let isArray = random.chance(20)
    let rows = writer.rows(count: 120).map { random.chance(8) ? writer.damaging($0) : Array($0.utf8) }
    let joined = Array(rows.joined(separator: Array((isArray ? "," : random.pick(["\n", "\n", "\r\n"])).utf8)))
    let text = isArray ? "[".utf8 + joined + "]".utf8 : joined
    let (query, chunkBytes) = (try query(&random), random.pick([700, 1 << 20]))
    #expect(scan(text, query, .always, chunkBytes: chunkBytes) == scan(text, query, .never, chunkBytes: chunkBytes))
  }

  @Test(arguments: 0..<150) func textGivesWhatItsValuesGive(seed: Int) throws {
    var (writer, random) = (RowWriter(seed: seed), SeededRandom(seed: seed))
    let (rows, query) = (writer.rows(count: 60), try query(&random))
    let options = CompileOptions { _ in }
    func results(in source: some RowSource) -> [QueryValue]? {
      var found: [QueryValue] = []
      let count = try? options.executor(on: ObjectRows(others)).run(options.resolve(query.withCount()), in: source) {
        found += try $0.objects(limits: QueryLimits())
      }
      return count == nil ? nil : found
    }
    let expected = try #require(results(in: ObjectRows(["A": try rows.map { try QueryObject(json: $0) }])))
    #expect(results(in: TextRows(texts: ["A": rows.joined(separator: "\n")], settings: ScanSettings())) == expected)
  }

  /// Scans some rows twice, and counts those of the second scan that the shapes knew.
  private func knownRows(among rows: [String]) throws -> Int {
    let query = ObjectQuery("A").where(try Condition(parsing: "a.x == 1"))
    let program = try CompileOptions().executor(on: nil).program(for: CompileOptions().resolve(query))
    var settings = ScanSettings()
    settings.shortcuts = .always
    let chunk = Chunk()
    chunk.append(rows.map { $0 + "\n" }.joined().utf8)
    for _ in 0..<4 { ChunkScanner.scan(chunk, from: .rows, with: program, settings: settings, sample: nil) }
    var arena = Arena()
    let stops = StopIndex(of: chunk.start, count: chunk.count, usesVectors: true, in: &arena)
    let batch = RowBatch(for: program, stops: stops, mostRows: 1, in: &arena)
    var scanner = JSONScanner(stops: stops, plan: program.scanPlan, found: batch.nextNotes)
    var walk = ShapeWalk(try #require(chunk.shapes))
    var start = UnsafePointer(chunk.start)
    defer { withExtendedLifetime(chunk) { withExtendedLifetime(arena) {} } }
    return rows.count { row in
      defer { start += row.utf8.count + 1 }
      return walk.knownRow(at: start, with: &scanner) == start + row.utf8.count
    }
  }

  @Test(arguments: 0..<10) func everyRowThatWasLearntIsKnown(seed: Int) throws {
    var writer = RowWriter(seed: seed)
    #expect(try knownRows(among: writer.rows(count: 60)) == 60)
  }

  @Test func rowsWhoseOwnKeysAreIdsAreLeftToTheGeneralScanner() throws {
    #expect(try knownRows(among: (0..<200).map { #"{"n":1,"user\#($0)":true}"# }) == 0)
  }

  @Test func rowsWithAnObjectWhoseKeysAreIdsAreKnown() throws {
    let byId = (0..<9000).map { #"{"a":{"u\#($0)":1}}"# }
    #expect(try knownRows(among: byId) == 9000)
  }
}
