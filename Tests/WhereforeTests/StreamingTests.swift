import Testing
import Wherefore
import WhereforeTestSupport

@Suite struct StreamingTests {
  private struct Scan: Equatable {
    var rows: [QueryValue] = []
    /// The line of each row that was skipped, and of the fault that ended the scan.
    var faults: [Int?] = []
  }

  private func scan(
    _ text: String, chunkBytes: Int, pieceBytes: Int = .max, threads: Int = 1, skips: Bool = false,
    limits: QueryLimits = QueryLimits(), root: [String]? = nil
  ) throws -> Scan {
    var (scan, settings, options) = (Scan(), ScanSettings(), CompileOptions())
    (settings.chunkBytes, settings.threads, options.limits) = (chunkBytes, threads, limits)
    settings.root = root
    if skips { settings.skipInvalid = { scan.faults.append($0.diagnostics[0].line) } }
    let query = try options.resolve(ObjectQuery("A").where(Field("n") != 0))
    do {
      try options.executor(on: nil).run(
        query,
        in: TextRows(texts: ["A": text], settings: settings, pieceBytes: pieceBytes)
      ) {
        scan.rows += try $0.objects(limits: QueryLimits())
      }
    } catch let error as QueryError {
      scan.faults.append(error.diagnostics[0].line)
    }
    return scan
  }

  /// Some hold what looks like the start of another row.
  private static func rows() -> [QueryValue] {
    var random = SeededRandom(seed: 5)
    return (0..<60).map {
      ["n": ($0 % 4).queryValue, "v": random.anyValue(), "list": [["n": 1], ["n": 2]], "text": "},{\"n\":\n{"]
    }
  }

  private static func pretty(_ value: QueryValue) -> String {
    "{\n"
      + (value.object ?? [:]).map { "  \"\($0.key)\": \($0.value.json.replacing("},{\"n\":2", with: "},\n{\"n\":2"))" }
      .joined(separator: ",\n") + "\n}"
  }

  @Test(arguments: [1, 7, 64, 300, 1 << 20], [1, 3])
  func everyFramingGivesTheSameRowsHoweverItIsCut(chunkBytes: Int, threads: Int) throws {
    let rows = Self.rows()
    let (compact, pretty) = (rows.map(\.json), rows.map(Self.pretty))
    func list(_ rows: some Sequence<String>, _ gap: String = ",") -> String { rows.joined(separator: gap) }
    let texts: [String] = [
      list(compact, "\n"), "\(list(compact, "\r\n\r\n"))\r\n", list(compact, ""), list(pretty, "\n"),
      "[\(list(compact))]", " [\n\(list(pretty, ",\n"))\n]\n",
      #"{"results":[\#(list(compact))],"count":60}"#, "{ \"count\": 60,\n \"results\": [\(list(pretty, " , "))] }",
      #"{"took":{"ms":[1,"]"]},"results":[\#(list(compact))],"status":"ok"}"#,
      #"{"next":"b","results":[\#(list(compact[..<9]))]} {"next":null,"results":[\#(list(compact[9...]))],"at":[]}"#,
      "[\(list(compact[..<9]))]\n\u{FEFF}[][\(list(compact[9...]))]",
    ]
    for (index, text) in texts.enumerated() {
      for pieceBytes in [13, Int.max] {
        #expect(
          try scan(text, chunkBytes: chunkBytes, pieceBytes: pieceBytes, threads: threads)
            == Scan(rows: rows.filter { $0.object?["n"] != 0 }), "text \(index)")
      }
    }
  }

  @Test(arguments: [1, 16, 100, 1 << 20], [1, 3])
  func aMalformedRowIsPlacedAndCanBeSkipped(chunkBytes: Int, threads: Int) throws {
    let good = String(repeating: "{\"n\":1}\n", count: 20)
    for bad in [
      #"{"n":tru}"#, #"{"n":1"#, #"{"n":"x"#, #"{"n":01}"#, "7", #"{"n":1,}"#, #"{"n":{"__type":"Date","iso":"x"}}"#,
      "oops",
    ] {
      let text = good + bad + "\n" + good + bad
      #expect(
        try scan(text, chunkBytes: chunkBytes, threads: threads)
          == Scan(rows: Array(repeating: ["n": 1], count: 20), faults: [21]), "\(bad)")
      #expect(
        try scan(text, chunkBytes: chunkBytes, threads: threads, skips: true)
          == Scan(rows: Array(repeating: ["n": 1], count: 40), faults: [21, 42]), "\(bad)")
    }
  }

  @Test(arguments: [1, 5, 1 << 20], ["", "  ", "\t"])
  func skippingKeepsIndentedRowsAndDropsTheInsideOfABrokenOne(chunkBytes: Int, indent: String) throws {
    let lines = [
      #"{"n":1}"#, #"{"n":tru}"#, #"  {"n":2}"#, #"{"n":1,"#, #"{"n":3}"#,
      "{", #"  "n": [oops,"#, "", #"    {"n":9}"#, "  ]", "}", #"{"n":4},"#,
      #"{"n":5}"#, #"{"s":"\"]}","list":[{"n":8}"#, #"  {"n":9}"#, "]}", #"{"n":6}"#,
    ]
    #expect(
      try scan(lines.map { indent + $0 }.joined(separator: "\n"), chunkBytes: chunkBytes, skips: true)
        == Scan(rows: (1...6).map { ["n": $0.queryValue] }, faults: [2, 4, 7, 12, 15]))
  }

  @Test(arguments: [[], [SortKey.ascending("n")]]) func aBadValueInAProjectedRowIsPlacedAndSkipped(order: [SortKey])
    throws
  {
    var (settings, found) = (ScanSettings(), Scan())
    settings.skipInvalid = { found.faults.append($0.diagnostics[0].line) }
    let query = ObjectQuery("A").order(by: order).select("n", "d")
    let text = #"{"n":1}\#n{"n":2,"d":{"__type":"Date","iso":"x"}}\#n{"n":3,"unread":1e999}"#
    try CompileOptions().executor(on: nil).run(
      CompileOptions().resolve(query),
      in: TextRows(texts: ["A": text], settings: settings)
    ) { found.rows += try $0.objects(limits: QueryLimits()) }
    #expect(found == Scan(rows: [["n": 1], ["n": 3]], faults: [2]))
  }

  @Test func aSelectedNumberThatIsTooLargeIsPlacedAndSkipped() throws {
    let shell = try Shell(files: ["a.jsonl": "{\"a\":1}\n{\"a\":1\(String(repeating: "0", count: 400))}\n{\"a\":2}\n"])
    let result = try shell.run("wherefore filter {} a.jsonl --keys a --skip-invalid")
    #expect(result.output == "{\"a\":1}\n{\"a\":2}\n" && result.errors.hasPrefix("a.jsonl:2:1: warning"))
  }

  @Test(arguments: [#"[{"n":1}"#, #"[{"n":1},"#, #"[{"n":1} {"n":1}]"#, #"{"results":[{"n":1}]"#, #"[{"n":1}] x"#])
  func aBrokenContainerIsAnErrorEvenWhenSkipping(text: String) throws {
    for chunkBytes in [1, 1 << 20] { #expect(try scan(text, chunkBytes: chunkBytes, skips: true).faults == [1]) }
  }

  /// Keys of one length and first letter share a place in the scanner's table.
  @Test func everyKeyIsToldFromItsNeighbours() throws {
    let keys = [
      "a", "ab", "ac", "abcdefgh", "abcdefgi", "abcdefghijklmnop", "abcdefghijklmnoq", "abcdefghijklmnopq",
      "abcdefghijklmnopr", "é", "e\u{301}", "a\"", "a" + String(repeating: "x", count: 64),
    ]
    for wanted in keys {
      for other in keys {
        let row = QueryObject(
          keys.map { ($0, ExactString($0) == ExactString(wanted) ? QueryValue.integer(1) : 2) }
            + (0..<9).map { ("k\($0)", .null) })
        let matcher = try (Field(wanted) == 1 && Field(other) == 2).matcher()
        let expected = ExactString(wanted) != ExactString(other)
        #expect(
          try matcher.matches(json: row.json) == expected && matcher.matches(row) == expected
            && matcher.matches(QueryObject(row.reversed().map { ($0.key, $0.value) })) == expected)
      }
    }
  }

  @Test func thePortableSearchMarksTheBytesThatEndPlainText() {
    for byte in UInt8.min...UInt8.max {
      let ends = byte < 0x20 || byte >= 0x80 || byte == 0x22 || byte == 0x5C
      let stops = [byte, 0x61, byte, byte, 0x22, byte, 0xFF, byte].withUnsafeBufferPointer {
        $0.baseAddress?.stopsInWord
      }
      #expect(stops == (ends ? 0b1111_1101 : 0b0101_0000))
    }
  }

  @Test(arguments: [1, 2, 1 << 20]) func aLineKeepsItsIndentHoweverItIsCut(chunkBytes: Int) throws {
    var (settings, printed) = (ScanSettings(), [UInt8]())
    settings.chunkBytes = chunkBytes
    try CompileOptions().executor(on: nil).run(
      CompileOptions().resolve(ObjectQuery("A")),
      in: TextRows(texts: ["A": " \n  {}\r\n {}\n{}  {}\n"], settings: settings)
    ) { printed += $0.lines.bytes }
    #expect(printed == Array("  {}\r\n {}\n{}\n{}\n".utf8))
  }

  @Test(arguments: [1, 2, 1 << 20]) func anArrayThatIsCutShortIsReportedAtTheEnd(chunkBytes: Int) throws {
    #expect(try scan("[\n{\"__type\":\"File\",\"name\":\"a\"}\n", chunkBytes: chunkBytes).faults == [3])
  }

  @Test(arguments: [
    [#"{"results":[{"m":0}],"n":1}"#], [#"{"results":[{"n":2}],"objectId":"a"}"#], [#"{"results":[1,2],"id":1}"#],
    [#"{"id":1,"results":[{"n":2}]}"#, #"{"id":2,"results":[]}"#], [],
  ])
  func aRowThatOnlyLooksLikeAnExportIsARow(rows: [String]) throws {
    #expect(
      try scan(rows.joined(separator: "\n"), chunkBytes: 4) == Scan(rows: try rows.map { try QueryValue(json: $0) }))
  }

  @Test func anObjectThatCouldBeEitherIsRefusedUnlessARootIsGiven() throws {
    let text = #"{"results":[{"n":2}],"n":1}"#
    #expect(try scan(text, chunkBytes: 4) == Scan(faults: [1]))
    #expect(try scan(text, chunkBytes: 4, root: ["results"]) == Scan(rows: [["n": 2]]))
    #expect(try scan(text, chunkBytes: 4, root: []) == Scan(rows: [try QueryValue(json: text)]))
  }

  @Test(arguments: [1, 7, 1 << 20], [1, 3]) func aRootLeadsToTheRowsOfEachDocument(chunkBytes: Int, threads: Int) throws
  {
    var limits = QueryLimits()
    limits.rowBytes = 40
    let large = "[" + String(repeating: #"{"n":9,"items":"]}"},"#, count: 9) + "1]"
    let text = """
      {"items":\(large), "data": {"n": 12, "items": [{"n":1}, {"n":2}], "other": \(large)}, "next": null}
      {"data":{"items":[]}}{"data":{"items":{"n":3}}}
      """
    let found = try scan(text, chunkBytes: chunkBytes, threads: threads, limits: limits, root: ["data", "items"])
    #expect(found == Scan(rows: [["n": 1], ["n": 2], ["n": 3]]))
  }

  @Test(arguments: [#"{"b":[]}"#, #"{"a":null}"#, "[]", #"{"a":[],"a":[]}"#, #"{"a":[],"b":[1"#, #"{"a":[],}"#, "{}"])
  func aDocumentWithoutItsRootIsAnError(text: String) throws {
    for size in [1, 1 << 20] {
      #expect(try scan(text, chunkBytes: size, skips: true, root: ["a"]) == Scan(faults: [1]))
    }
  }

  @Test(arguments: [
    "{\"n\":\n {\"n\":1}\n\t{\"n\":2}\n", #"{"n":tru}{"n":1} {"n":2}"#, #"{"n":1},{"n":2}"#,
    "{\n  \"n\": x\n}\n  {\"n\":1}\n  {\"n\":2}", "Exporting, please wait\n{\"n\":1}\n{\"n\":2}",
    #"[{"n":1}, {"n":NaN,"l":[{"n":9}]}, {"n":2}]"#, #"{"results":[{"n":1},undefined,{"n":2}]}"#,
    #"{"status":"ok","results":[{"n":1},{"n":NaN},{"n":2}]}"#,
    "{\"status\":1,\"results\":[\n{\"n\":1},\n{\"n\":x},\n{\"n\":2}\n]}\n",
    "{\"id\":NaN,\"results\":[{\"n\":9}]}\n{\"n\":1}\n{\"n\":2}", "// c\n[{\"n\":1},{\"n\":2}]",
    "# c\n{\"results\":[{\"n\":1},{\"n\":2}]}",
    "{\"n\":1}\n{\"n\":9}},\"ACL\":{}}\n{\"n\":2}", "{\"n\":1}\n{\n\"n\":x,\n\"l\":[\n{\"n\":9}\n]\n}\n{\"n\":2}",
  ])
  func skippingLosesNoValidRow(text: String) throws {
    for size in [1, 1 << 20] {
      let found = try scan(text, chunkBytes: size, skips: true)
      #expect(found.rows == [["n": 1], ["n": 2]] && found.faults.count == 1)
    }
  }

  @Test(arguments: [
    #"[{"s":"a"b"},{"n":1},{"s":"c"d"},{"n":2}]"#, "[ // first\n{\"n\":1},{\"n\":2}]",
    #"{"took":NaN,"results":[{"n":1}]}"#, #"/* c */ [{"n":1}]"#,
  ])
  func anElementWithNoClearEndStopsTheScan(text: String) throws {
    for size in [1, 1 << 20] { #expect(try scan(text, chunkBytes: size, skips: true) == Scan(faults: [1])) }
  }

  @Test func rowsPastTheLimitsAreRefused() throws {
    var limits = QueryLimits()
    (limits.rowBytes, limits.rowNesting) = (40, 3)
    let text = "{\"n\":[[1]]}\n{\"n\":[[[1]]]}\n{\"n\":\"\(String(repeating: "x", count: 50))\"}\n{\"n\":2}"
    #expect(
      try scan(text, chunkBytes: 8, skips: true, limits: limits)
        == Scan(rows: [["n": [[1]]], ["n": 2]], faults: [2, 3]))
  }
}
