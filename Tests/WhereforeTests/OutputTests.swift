import Testing
import WhereforeTestSupport

/// What the tool prints for people.
@Suite struct OutputTests {
  private static let rows = """
    {"name":"Lee, \\"K\\"","n":-2,"at":{"__type":"Date","iso":"2024-06-01T00:00:00.000Z"}}
    {"name":"東京\\u001b[2J","tags":["a"],"n":10.5}
    """

  /// Runs a command with a terminal as its standard output and error.
  private func onTerminal(_ command: String) throws -> String {
    let script = "import os, pty; pty.spawn(['sh', '-c', open('command').read()])"
    let shell = try Shell(files: ["command": command, "spawn.py": script])
    return try shell.run("env -u NO_COLOR TERM=xterm python3 spawn.py").output
  }

  @Test func csvHasAColumnForEveryKeyHoweverLateItComes() throws {
    let output = try Shell(files: ["A.json": Self.rows]).run("wherefore filter '{}' A.json --output csv").output
    let lines = ["name,n,at,tags", #""Lee, ""K""",-2,2024-06-01T00:00:00.000Z,"#, "東京\u{1B}[2J,10.5,,\"[\"\"a\"\"]\""]
    #expect(output == lines.map { $0 + "\r\n" }.joined())
  }

  @Test(arguments: ["=1+1", "+1", "-1", "@A1", " =1", "＝1", "\\t1"]) func textNeverBecomesAFormula(text: String) throws
  {
    let shell = try Shell(files: ["A.json": "{\"\(text)\":\"\(text)\"}"])
    let lines = try shell.run("wherefore filter '{}' A.json --output csv").output.split(separator: "\r\n")
    #expect(lines.count == 2 && lines.allSatisfy { $0.trimmingPrefix("\"").hasPrefix("'") })
  }

  @Test func selectedKeysAreTheColumnsEvenPastAPointerOrWithNoRows() throws {
    let shell = try Shell(files: [
      "A.json": #"{"objectId":"a","n":1,"b":{"__type":"Pointer","className":"B","objectId":"b"}}"#,
      "B.json": #"{"objectId":"b","town":"Oslo"}"#,
    ])
    let options = "--class A --data . --keys b.town,n --output csv"
    #expect(try shell.run("wherefore filter 'n == 1' \(options)").output == "b.town,n\r\nOslo,1\r\n")
    #expect(try shell.run("wherefore filter 'n == 2' \(options)").output == "b.town,n\r\n")
  }

  @Test func rowsThatOutgrowMemoryComeBackWhole() throws {
    let rows = #"awk 'BEGIN { while (n++ < 60) printf "{\"s\":\"%0100000d\"}\n", n; print "{\"late\":1}" }'"#
    let output = try Shell().run(rows + " | wherefore filter '{}' --output csv | tail -n 2 | tail -c 10").output
    #expect(output == "060,\r\n,1\r\n")
  }

  @Test func aTableLinesUpAndShowsControlCharacters() throws {
    let shell = try Shell(files: ["A.json": Self.rows])
    let output = try shell.run("env -u COLUMNS wherefore filter '{}' A.json --keys name,n --output table").output
    #expect(output == "name              n\n-------------  ----\nLee, \"K\"         -2\n東京\\u{1B}[2J  10.5\n")
  }

  @Test(arguments: [12, 24, 40]) func aTableFitsItsWidth(width: Int) throws {
    let shell = try Shell(files: ["A.json": Self.rows.replacing("東京", with: "Tokyo")])
    let outcome = try shell.run("COLUMNS=\(width) wherefore filter '{}' A.json --output table")
    #expect(outcome.output.split(separator: "\n").map { $0.count <= width } == [true, true, true, true])
    #expect(outcome.errors.contains("did not fit") == (width < 40))
  }

  @Test(arguments: ["convert 'a NOT IN b'", "check --query 'a NOT IN b'"]) func onlyATerminalGetsColour(command: String)
    throws
  {
    #expect(try onTerminal("wherefore " + command).contains("\u{1B}[1;31merror:\u{1B}[0m"))
    for plain in ["NO_COLOR=1 wherefore \(command)", "wherefore \(command) 2>&1 | cat"] {
      #expect(try onTerminal(plain).hasPrefix("error: NOT"))
    }
  }

  @Test func aLongScanShowsItsProgressAndErasesIt() throws {
    let output = try onTerminal("(echo {}; sleep 2; echo {}) | wherefore filter '{}' --count")
    #expect(output.contains("Reading <stdin>: 0 MB") && output.hasSuffix("\u{1B}[K\r2\r\n"))
  }

  @Test func convertShowsEveryTargetAndWhatItRefuses() throws {
    let outcome = try Shell().run("wherefore convert 'wins > losses'")
    let lines = outcome.output.split(separator: "\n")
    #expect(
      lines.filter { !$0.hasPrefix(" ") } == ["parse:", "rest:", "sqlite:", "postgres:", "mongodb:", "predicate:"])
    #expect(outcome.status == 0 && lines[1].hasSuffix("[unsupported-clause]") && lines.last == "  wins > losses")
  }

  @Test(arguments: [
    "source <(wherefore completions zsh); [[ $_comps[wherefore] == _wherefore ]] || exit",
    "wherefore completions zsh > _wherefore; fpath=(.); autoload _wherefore",
  ])
  func zshCompletesWhenSourcedOrAutoloaded(setUp: String) throws {
    let script = setUp + "\ncompadd() { echo $@ }; words=(wherefore filter --output ''); CURRENT=4; _wherefore"
    let outcome = try Shell(files: ["script": script]).run("HOME=$PWD zsh -f script")
    #expect(outcome.output == "-- lines rest csv table\n" && outcome.errors.isEmpty, "\(outcome.errors)")
  }
}
