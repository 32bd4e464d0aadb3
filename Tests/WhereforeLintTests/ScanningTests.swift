import Foundation
import Testing
import WhereforeLint
import WhereforeTestSupport

@Suite struct ScanningTests {
  /// The source has one finding, at its `‸`.
  private func expectFinding(_ marked: String, _ code: String, in name: String) throws {
    let before = marked.components(separatedBy: "‸")[0].components(separatedBy: "\n")
    let found = try report(on: marked.replacing("‸", with: ""), named: name).diagnostics
    #expect(found.map(\.code) == [code])
    #expect(found.first?.line == before.count)
    #expect(found.first?.column == (before.last?.unicodeScalars.count ?? 0) + 1)
  }

  @Test(arguments: [
    (#"let 🙂 = NSPredicate(format: "é == \"\u{1F600}\" AND id ‸NOT IN %@", ids)"#, "misplaced-not"),
    (##"NSPredicate(format: #"a == "\\d" AND ‸size > 1"#)"##, "reserved-word"),
    ("NSPredicate(\n  format: \"\"\"\n    a == 1 \\\n    AND b ‸IS NULL\n    \"\"\")", "foreign-syntax"),
    ("NSPredicate(format: \"a == 1 \"\n  + \"AND b ‸~ 1\")", "unexpected-character"),
    ("let p =\u{A0}NSPredicate(format:\u{A0}\"a == ‸\")", "expected-value"),
    (#"NSPredicate.init(format: "a == ‸")"#, "expected-value"),
    (#"request.predicate = .init(format: "a == ‸")"#, "expected-value"),
    (#"NSPredicate(format: "a == %@ AND b == ‸%@", f(x, y))"#, "missing-argument"),
    (#"NSPredicate(format: "a == %@ AND b == ‸%@", argumentArray: [[1, 2]])"#, "missing-argument"),
    (#"NSPredicate(format: "a == %d AND b == %d AND c == ‸%@", x << 1, y < z)"#, "missing-argument"),
    (#"‸NSPredicate(format: "a == %@", x, y)"#, "unused-argument"),
    (#"NSPredicate(format: "a == ‸'%@'")"#, "quoted-specifier"),
    (#"NSPredicate(format: "a == '‸\(f("x)"))' AND b == \(c)")"#, "interpolated-format"),
    (#"NSPredicate(format: "a == 1 AND ‸\(clause)")"#, "interpolated-format"),
    (#"NSPredicate(format: String(format: "a == '‸%@'", x))"#, "interpolated-format"),
    (#"NSPredicate(format: "a > ‸date('2024-01-01')")"#, "unknown-function"),
    (#"NSPredicate(format: "a > 5 AND ‸a < 3")"#, "always-false"),
    ("import Wherefore\nCondition(format: \"\\(key: k) == \\(v) AND b == ‸%@\")", "missing-argument"),
    ("import Wherefore\nCondition(parseWhere: #\"{\"a\":{‸\"$gtt\":1}}\"#)", "unknown-operator"),
  ])
  func swiftFindingsArePlacedInTheFile(marked: String, code: String) throws {
    try expectFinding(marked, code, in: "App.swift")
  }

  @Test(arguments: [
    ("[NSPredicate predicateWithFormat:@\"a == \\\"x\\\" \"\n  @\"AND b ‸NOT IN %@\", b];", "misplaced-not"),
    (#"[NSPredicate predicateWithFormat:@"%K IN ‸%@", [self a:1 b:@[@1, @2]]];"#, "missing-argument"),
    (#"[NSPredicate predicateWithFormat:@"a == ‸%@" argumentArray:@[]];"#, "missing-argument"),
    ("char q = '\"'; [NSPredicate predicateWithFormat:@\"a == ‸\"];", "expected-value"),
  ])
  func objectiveCFindingsArePlacedInTheFile(marked: String, code: String) throws {
    try expectFinding(marked, code, in: "App.m")
  }

  @Test func aPredicateFileHasOneQueryALine() throws {
    try expectFinding(
      "# Notes\n\nurl == 'a//b' // fine\n#size > %@\n  a ‸IS NULL # not fine\n", "foreign-syntax", in: "a.predicate")
  }

  @Test(arguments: [
    #"NSPredicate(format: "%K == %@ AND %K IN (%@)", #keyPath(A.b), x, key, list)"#,
    #"NSPredicate(format: "\(#keyPath(Book.author.name)) == %@", name)"#,
    #"NSPredicate(format: "%K == %K", "wins", "losses")"#,
    #"NSPredicate(format: "a == %@ AND b == %@", argumentArray: values)"#,
    #"NSPredicate(format: "a == %@", Dictionary<String, Int>())"#,
    #"NSPredicate(format: "a == %@ AND b == %d", x.map { a, b in a }, flag ? 1 : 2)"#,
    #"NSPredicate(format: "due > CAST(%f, 'NSDate') AND createdAt < CAST($T, 'NSDate')", seconds)"#,
    #"NSPredicate(format: "%2$@ == a AND b == %1$@", x, y)"#,
    #"NSPredicate(format: "a BETWEEN %@ AND b == $B AND createdAt > %@", range, date)"#,
    #"NSPredicate(format: "FUNCTION(a, 'b') == 1 AND c isKindOfClass: %@ AND d.@links.@count > 0", type)"#,
    #"NSPredicate(format: "distanceToLocation:fromLocation:(at, %@) < %f", here, 5.0)"#,
    #"let r = /"/; let p = NSPredicate(format: "SELF MATCHES '\\\\d+'")"#,
  ])
  func correctCodeDrawsNothing(source: String) throws {
    let report = try report(on: source)
    #expect(report.diagnostics == [])
    #expect(report.queryCount == 1)
  }

  @Test(arguments: [
    (#"// NSPredicate(format: "(")"#, "a.swift"), (#"/* /* */ NSPredicate(format: "(") */"#, "a.swift"),
    (##"print(#"NSPredicate(format: "(")"#)"##, "a.swift"), (#"Condition(format: "(")"#, "a.swift"),
    ("let make = NSPredicate(format:argumentArray:)", "a.swift"),
    (#"let s: String = .init(format: "%d (", 1)"#, "a.swift"),
    ("#if 0\n[NSPredicate predicateWithFormat:@\"(\"];\n#endif", "a.m"),
    ("+ (NSPredicate *)predicateWithFormat:(NSString *)format, ...;", "a.h"),
  ])
  func whatIsNoCallIsPassedOver(source: String, name: String) throws {
    #expect(
      try report(on: source, named: name).summary
        == "Checked 0 queries in 1 file: 0 errors, 0 warnings; 0 formats could not be read.")
  }

  @Test func formatsThatAreNotLiteralsAreCounted() throws {
    let report = try report(
      on: #"NSPredicate(format: text); NSPredicate(format: a + b); NSPredicate(format: "a == 1")"#)
    #expect(report.summary == "Checked 1 query in 1 file: 0 errors, 0 warnings; 2 formats could not be read.")
  }

  @Test(arguments: [String.Encoding.utf8, .utf16, .utf16BigEndian, .isoLatin1], ["\n", "\r\n", "\r"])
  func encodingsAndLineEndingsDoNotMatter(encoding: String.Encoding, lineEnd: String) throws {
    let project = try Shell()
    let files = [
      "a.swift": "// ©\nNSPredicate(format: \"\"\"\n  a == 1 AND\n  b IS NULL\n  \"\"\")\n",
      "c.json": "{\n\n\n\"a\":{\"$gtt\":1}}", "b.predicate": "// ©\n\na == 1\nb IS NULL\n",
    ]
    for (name, text) in files {
      let mark = encoding == .utf8 || encoding == .utf16BigEndian ? "\u{FEFF}" : ""
      try project.write(try #require((mark + text.replacing("\n", with: lineEnd)).data(using: encoding)), to: name)
    }
    #expect(
      try project.findings() == [
        "a.swift:4 error foreign-syntax", "b.predicate:4 error foreign-syntax", "c.json:4 error unknown-operator",
      ])
  }

  @Test func aJSONFileThatCannotBeReadIsNotPassedOver() throws {
    let project = try Shell()
    try project.write(try #require(#"{"a":{"$gtt":1}}"#.data(using: .utf16LittleEndian)), to: "unmarked.json")
    try project.write(try #require(#"{"name":"Zoë"}"#.data(using: .isoLatin1)), to: "no-query.json")
    try project.write(try #require(String(repeating: " ", count: 3 << 20).data(using: .utf16)), to: "large.json")
    #expect(try project.findings() == ["unmarked.json:0 error unreadable-file"])
  }

  @Test func aSourceThatIsCutOffAnywhereIsStillRead() throws {
    let source = ##"""
      NSPredicate(format: "a == \(f(#"x"#)) \u{41}" + """
        b \
        """, argumentArray: [1]) /* */ #/a/# [NSPredicate predicateWithFormat:@"\x41\101" R"x(a)x", 'c']
      """##
    for length in 0...source.utf8.count {
      for path in ["/a.swift", "/a.m", "/a.predicate", "/a.json"] {
        #expect(try SourceChecker().check(contents: source.utf8.prefix(length), path: path).fileCount == 1)
      }
    }
  }
}
