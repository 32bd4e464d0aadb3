import Foundation
import Testing
import Wherefore
import WhereforeTestSupport

@Suite struct CommandLineTests {
  static let rows = "{\"objectId\":\"a\", \"n\":1}\n{\"objectId\":\"b\",\"n\":2.50}  \n{\"objectId\":\"c\",\"n\":3}\n"
  /// macOS has no device that is always full, so there the output is open only for reading.
  static let unwritableOutput = FileManager.default.fileExists(atPath: "/dev/full") ? "> /dev/full" : "1< /dev/null"

  @Test func filterPrintsLinesByteForByte() throws {
    let outcome = try Shell(files: ["rows.jsonl": Self.rows]).run("wherefore filter 'n < 3' rows.jsonl")
    #expect(
      outcome.status == 0 && outcome.output == "{\"objectId\":\"a\", \"n\":1}\n{\"objectId\":\"b\",\"n\":2.50}  \n")
  }

  @Test func optionsStandAnywhereAndAQueryMayStartWithAMinus() throws {
    let shell = try Shell(files: ["rows.jsonl": Self.rows])
    #expect(try shell.run("wherefore --count filter '-n < %@' --argjson=-1 --limit 1 < rows.jsonl").output == "2\n")
    #expect(
      try shell.run("wherefore filter '{}' rows.jsonl --order -n --skip 1 --limit 1 --exclude-keys n --output rest")
        .output == "{\"results\":[{\"objectId\":\"b\"}]}\n")
  }

  @Test(arguments: [
    "", "frobnicate", "convert 'a == 1' --json", "convert 'a == 1' --to mars", "filter 'a == 1' --limit x",
    "filter --nope",
    "filter 'a == 1' --keys --count",
  ])
  func wrongUsageIsStatusTwo(arguments: String) throws {
    let outcome = try Shell().run("wherefore " + arguments)
    #expect(outcome.status == 2 && outcome.output.isEmpty && outcome.errors.contains("--help"))
  }

  @Test(arguments: [
    ("convert 'a NOT IN {1}' --to parse", "fix: NOT (a IN {1})"), ("convert 'a == %@' --to parse", "needs argument 1"),
    ("convert 'a == %@' --argjson x --to parse", "double quotes"),
    ("convert 'a > b' --to parse", "[unsupported-clause]"),
    ("filter 'n > 0' nowhere.jsonl", "nowhere.jsonl: error: The file cannot be read"),
    ("filter 'n > 0' bad.jsonl", "bad.jsonl:2:6: error"),
    ("filter 'n > 0' rows.jsonl --schema rows.jsonl", "rows.jsonl:2:1: error"),
    ("filter 'n > 0' rows.jsonl \(unwritableOutput)", "[write-failed]"),
    ("filter 'm > 0' rows.jsonl --strict", "[key-never-seen]"),
    ("filter 'n > 0' --order m rows.jsonl --strict", "[key-never-seen]"),
    ("filter 'n == %@' --arg --count rows.jsonl --strict", "[type-never-seen]"),
    ("filter 'n > 0' --class Rows --data . --strict", "Did you mean 'rows'? [unknown-class]"),
    ("filter '{\"where\":{\"n\":1}}' rows.jsonl --strict", "[request-as-where]"),
    ("filter 'n > %@' --arg 1 rows.jsonl --strict", "[type-never-seen]"),
  ])
  func aFaultIsStatusOneAndNamesItsCause(arguments: String, message: String) throws {
    let outcome = try Shell(files: ["rows.jsonl": Self.rows, "bad.jsonl": "{\"n\":1}\n{\"n\":x}\n"]).run(
      "wherefore " + arguments)
    #expect(outcome.status == 1 && outcome.errors.contains(message), "\(outcome.errors)")
  }

  @Test func aClosedPipeEndsQuietly() throws {
    let outcome = try Shell(files: ["rows.jsonl": String(repeating: Self.rows, count: 5000)]).run(
      "wherefore filter 'n > 0' rows.jsonl | head -n 1")
    #expect(outcome.status == 0 && outcome.errors.isEmpty && outcome.output.hasPrefix("{"))
  }

  @Test func nothingInAQueryOrItsDataCommandsTheTerminal() throws {
    let shell = try Shell(files: [
      "q": "a == 1 \u{1B}[2J\u{9B}\u{202E}", "k": "SELF['\u{1B}[2J'] == 1", "rows\u{1B}": "{\"a\":\u{1B}[2J}\n",
    ])
    for command in [
      "convert --query-file q --to parse", "convert --query-file k --to parse", "convert --query-file k --to predicate",
      "filter 'a == 1' rows?",
    ] {
      let outcome = try shell.run("wherefore " + command)
      let text = outcome.output + outcome.errors
      #expect(
        !text.isEmpty && !text.unicodeScalars.contains { ["\u{1B}", "\u{9B}", "\u{202E}"].contains($0) }, "\(command)")
    }
  }

  @Test(arguments: [String.Encoding.utf16LittleEndian, .utf16BigEndian])
  func utf16WithoutItsMarkOrWithABrokenCharacterIsRefused(encoding: String.Encoding) throws {
    let shell = try Shell()
    let marked = Array(try #require("\u{FEFF}{\"a\":1}\n{\"a\":\"😀\"}\n".data(using: encoding)))
    var halfAPair = marked
    halfAPair.removeSubrange(30..<32)
    let files: [(bytes: [UInt8], cause: String)] = [
      (Array(marked.dropFirst(2)), "UTF-16 without a byte-order mark"),
      (Array(marked.dropLast()), "not valid UTF-16"),
      (halfAPair, "not valid UTF-16"),
    ]
    for file in files {
      try shell.write(file.bytes, to: "rows")
      let outcome = try shell.run("wherefore filter 'a == 1' rows --skip-invalid")
      #expect(outcome.status == 1 && outcome.output.isEmpty && outcome.errors.contains(file.cause), "\(outcome.errors)")
    }
  }

  @Test(arguments: [
    (String.Encoding.utf8, ""), (.utf8, "\u{FEFF}"), (.utf16LittleEndian, "\u{FEFF}"), (.utf16BigEndian, "\u{FEFF}"),
  ])
  func dataSchemasAndQueriesAreReadAsWindowsSavesThem(encoding: String.Encoding, mark: String) throws {
    let shell = try Shell()
    let files = [
      "query": "flag == 1 AND\nname == 'é😀' AND createdAt == '2024-06-01'\n\n", "where": "{\n  \"name\": \"é😀\"\n}\n",
      "schema":
        "{\"className\": \"A\",\n \"fields\": {\"flag\": {\"type\": \"Boolean\"}, \"name\": {\"type\": \"String\"}}}",
      "rows":
        "\n{\"flag\":true,\"n\\u0061me\":\"é😀\",\"createdAt\":\"2024-06-01T02:00:00+02:00\"}\n\n{\n  \"flag\": false\n}{\"flag\":true}",
    ]
    for (name, text) in files {
      try shell.write(
        Array(try #require((mark + text.replacingOccurrences(of: "\n", with: "\r\n")).data(using: encoding))), to: name)
    }
    for query in ["query", "where"] {
      let outcome = try shell.run("wherefore filter --query-file \(query) --schema schema rows --count --strict")
      #expect(outcome.output == "1\n" && outcome.status == 0, "\(outcome.errors)")
    }
  }

  @Test(arguments: [
    ("fil", "filter"), ("store im", "import"), ("filter --thr", "--threads"),
    ("convert --to p", "parse postgres predicate"), ("filter rows", ""), ("explain x --to p", "parse postgres"),
  ])
  func bashCompletes(line: String, offers: String) throws {
    let script =
      "eval \"$(wherefore completions bash)\"; COMP_WORDS=(wherefore \(line)); COMP_CWORD=$((${#COMP_WORDS[@]} - 1)); _wherefore; echo ${COMPREPLY[*]}"
    #expect(try Shell().run(script).output == offers + "\n")
  }

  @Test(arguments: ["wherefore:ignore always_true", "see wherefore:ignored docs"])
  func aMistypedSuppressionHidesNothing(comment: String) throws {
    #expect(
      try Shell(files: ["A.swift": "NSPredicate(format: \"a ==\") // \(comment)"]).run("wherefore check .").status == 1)
  }

  @Test func everyCommandsHelpShowsExamples() throws {
    for command in ["", "convert", "filter", "explain", "check", "store import", "store query"] {
      #expect(
        try Shell().run("wherefore \(command) --help").output.contains("Examples:\n  wherefore \(command)"),
        "\(command)")
    }
    #expect(try Shell().run("wherefore --version").output.hasPrefix("wherefore "))
  }

  @Test(arguments: [
    (#"{"at":{"$gt":{"__type":"Date","iso":"2024-01-01T00:00:00+01"}}}"#, "server-quirk"),
    (#"{"tags":{"$eq":[{"objectId":"a","className":"A","__type":"Pointer"}]}}"#, "key-order"),
    (#"{"fans":{"$containedBy":[]}}"#, "server-quirk"),
    (
      #"{"$relatedTo":{"object":{"__type":"Pointer","className":"A","objectId":"a"},"key":"fans"},"$nor":[{"at":null}]}"#,
      "server-quirk"
    ),
    (#"{"tags":{"$select":{"query":{"className":"A","where":{}},"key":"fans"}}}"#, "server-quirk"),
  ])
  func checkFindsWhatTheServerMisreads(json: String, code: String) throws {
    let fields = #"{"at":{"type":"Date"},"tags":{"type":"Array"},"fans":{"type":"Relation","targetClass":"A"}}"#
    let shell = try Shell(files: ["q": json, "schema": #"{"className":"A","fields":\#(fields)}"#])
    #expect(
      try shell.run("wherefore check --query-file q --schema schema --class A --to parse").output.contains("[\(code)]"))
  }
}
