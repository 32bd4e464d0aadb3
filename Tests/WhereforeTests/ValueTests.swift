import Testing
import WhereforeCore

@Suite struct ValueTests {
  @Test func stringsAndKeysCompareByBytes() {
    #expect(QueryValue.string("\u{e9}") != .string("e\u{301}"))
    #expect(QueryValue.string("K") != .string("\u{212A}"))
    let object: QueryObject = ["\u{e9}": 1, "e\u{301}": 2]
    #expect(object.count == 2)
    #expect(object["e\u{301}"] == 2)
  }

  @Test func numbersCompareExactly() {
    #expect(QueryValue.integer(3) == .double(3))
    #expect(Set([QueryValue.integer(3), .double(3), .double(-0.0), .integer(0)]).count == 2)
    #expect(QueryValue.integer(1 << 53 + 1) != .double(0x1p53))
    #expect(Order(integer: 1 << 53 + 1, double: 0x1p53) == .greater)
    #expect(Order(integer: .max, double: 0x1p63) == .less)
    #expect(QueryValue.integer(1) != .bool(true))
  }

  @Test func objectsAreEqualInAnyOrderAndTheLastRepeatWins() throws {
    #expect(try QueryValue(json: #"{"a":0,"b":[2],"a":1}"#) == ["b": [2], "a": 1])
  }

  @Test(arguments: [
    ("2024-06-01", "2024-06-01T00:00:00.000Z"),
    ("2024-06-01T12:30Z", "2024-06-01T12:30:00.000Z"),
    ("2024-03-01T01:00:00.5+02:00", "2024-02-29T23:00:00.500Z"),
    ("1969-12-31T23:59:59.99999-0000", "1969-12-31T23:59:59.999Z"),
    ("+010000-01-01T00:00:00Z", "+010000-01-01T00:00:00.000Z"),
    ("-000001-12-31", "-000001-12-31T00:00:00.000Z"),
  ])
  func readsDates(text: String, written: String) {
    #expect(Timestamp(iso8601: text)?.description == written)
  }

  @Test(arguments: ["", "2023-02-29", "2024-13-01", "2024-04-31", "2024-06-01T24:00Z", "2024-06-01T12:00:00", "June"])
  func refusesDates(text: String) {
    #expect(Timestamp(iso8601: text) == nil)
  }

  @Test func countsFrom1970() {
    #expect(Timestamp(iso8601: "2001-01-01")?.milliseconds == 978_307_200_000)
  }

  @Test(arguments: [
    #"{"__type":"Date","iso":"2024-06-01T00:00:00.000Z"}"#,
    #"{"__type":"Pointer","className":"Team","objectId":"t1"}"#,
    #"{"__type":"Bytes","base64":"aGk="}"#,
    #"{"__type":"File","name":"a.png","url":"https://example.invalid/a.png"}"#,
    #"{"__type":"GeoPoint","latitude":1.5,"longitude":-2}"#,
    #"{"__type":"Polygon","coordinates":[[0,0],[0,1],[1,1],[0,0]]}"#,
    #"[null,true,-9223372036854775808,0.1,1e+100,"a\"\\\n\u0000é",{},[]]"#,
  ])
  func restJSONSurvivesARoundTrip(json: String) throws {
    #expect(try QueryValue(json: json).json == json)
  }

  @Test(arguments: [
    "", "{", "[1,]", "01", "1.", "1e999", #""\x""#, "\"\n\"", "nul", "{} {}", #"{"__type":"Date","iso":"soon"}"#,
    #"{"__type":"GeoPoint","latitude":91,"longitude":0}"#, String(repeating: "[", count: 10_000),
  ])
  func refusesBadJSON(json: String) {
    #expect(throws: QueryError.self) { try QueryValue(json: json) }
  }

  /// Short strings are copied by their layout, which this would show to have changed.
  @Test(arguments: ["a", "é", "\0"]) func aStringOfAnyLengthKeepsItsBytesInAnArena(unit: String) {
    for text in (0...20).map({ String(repeating: unit, count: $0) }) {
      #expect(Arena.withTemporary { Array($0.store(text: text)) } == Array(text.utf8))
    }
  }
}
