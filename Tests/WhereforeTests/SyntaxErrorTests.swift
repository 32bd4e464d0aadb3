import Testing
import Wherefore

@Suite struct SyntaxErrorTests {
  /// `‸` marks the place.
  @Test(arguments: [
    ("x ‸NOT IN {1}", "misplaced-not", "NOT (x IN {1})"), ("x ‸IS NULL", "foreign-syntax", "x == nil"),
    ("x ‸is not null", "foreign-syntax", "x != nil"), ("x IN (1‸, 2)", "foreign-syntax", "x IN {1, 2}"),
    ("x IN ‸[1, 2]", "foreign-syntax", "x IN {1, 2}"), ("é == ‸“Kim”", "typographic-character", "é == \"Kim\""),
    ("‸size > 1", "reserved-word", "#size > 1"), ("x BETWEEN 1 ‸AND 9", "foreign-syntax", "x BETWEEN {1, 9}"),
    ("x ‸BEGINWITH 'a'", "expected-operator", "x BEGINSWITH 'a'"),
    ("x ‸ILIKE 'a'", "expected-operator", nil), ("x CONTAINS[c‸, d] 'a'", "invalid-option", "x CONTAINS[cd] 'a'"),
    ("x == 'it'‸'s'", "unexpected-token", #"x == 'it\'s'"#),
    ("tags ‸ANY == 1", "misplaced-quantifier", "ANY tags == 1"), ("1 < x ‸< 9", "chained-comparison", nil),
    ("x == ‸'a", "unclosed-string", nil), ("(x == 1‸", "unclosed-bracket", nil), ("x == 1 AND‸", "expected-value", nil),
  ])
  func aMistakeHasItsCodeItsPlaceAndItsFix(marked: String, code: String, fix: String?) throws {
    let error = #expect(throws: QueryError.self) { try Condition(parsing: marked.replacing("‸", with: "")) }
    let found = try #require(error?.diagnostics.only)
    #expect(found.code == code && found.fix == fix)
    #expect(found.offset == marked.unicodeScalars.prefix { $0 != "‸" }.count)
  }

  @Test func independentMistakesAreAllReportedWithOneFix() throws {
    let error = try #require(throws: QueryError.self) {
      try Condition(parsing: "a IS NULL AND\nb NOT IN {1} OR last == 2")
    }
    #expect(error.diagnostics.map { [$0.line, $0.column] } == [[1, 3], [2, 3], [2, 17]])
    #expect(Set(error.diagnostics.map(\.fix)) == ["a == nil AND\nNOT (b IN {1}) OR #last == 2"])
  }

  @Test func theDisplayPointsAtThePlace() {
    #expect(
      #expect(throws: QueryError.self) { try Condition(parsing: "id NOT IN {1}") }?.description == """
        error: NOT goes in front of the whole comparison. [misplaced-not]
          | id NOT IN {1}
          |    ^~~
          fix: NOT (id IN {1})
        """)
  }

  @Test func aQuotedSpecifierIsAWarningWithAFix() throws {
    let warnings = try Condition(parsing: "name == '%@'").warnings
    #expect(warnings.map(\.code) == ["quoted-specifier"] && warnings[0].fix == "name == %@")
  }

  @Test func aListOfOneStringInParenthesesIsAWarningWithAFix() throws {
    let warnings = try Condition(parsing: "name IN ('abc')").warnings
    #expect(warnings.map(\.code) == ["parenthesized-string"] && warnings[0].fix == "name IN {'abc'}")
    #expect(try Condition(parsing: "name IN 'abc' OR name IN (nick)").warnings.isEmpty)
  }

  @Test func anArgumentAfterADotIsAKey() throws {
    #expect(try Condition(format: "SELF.%@ == 1", arguments: ["a.b"]) == Condition(parsing: "a.b == 1"))
    #expect(throws: QueryError.self) { try Condition(format: "SELF.%@ == 1", arguments: [7]) }
  }

  @Test(arguments: [("a >> 1", "shift bits"), ("a TOKENMATCHES[cd] 'x'", "TOKENMATCHES")])
  func theMessageNamesWhatWasWritten(format: String, words: String) {
    let error = #expect(throws: QueryError.self) { try Condition(parsing: format) }
    #expect(error?.diagnostics.only?.message.contains(words) == true)
  }
}
