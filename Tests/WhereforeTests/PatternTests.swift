import Testing
import Wherefore

@Suite struct PatternTests {
  @Test(arguments: [
    ("", #"[\w-.]+"#, "a-b.c", "a,b"), ("", #"[+-\d]+"#, "+-1", ","), ("", #"[\d-z]"#, "-", "m"),
    ("", #"[[:alpha:]-9]+"#, "a-9", "8"), ("", #"[a-c-e]"#, "-", "d"), ("", "(?x) a b # two letters", "ab", "abc"),
    ("[d]", "[à-ü]+", "éa", "b"), ("[d]", "[ü-ā]", "ü", "b"), ("[d]", "[é-ë-z]", "-", "f"),
    ("[d]", "[a-ÿ]", "z", "1"), ("[d]", "[^à-å]", "b", "â"), ("[d]", "a[\u{301}]?", "á", "a]"),
    ("[c]", "[[:upper:]]+", "aÉ", "1"), ("[c]", "[[:lower:]]+", "Aé", "1"), ("[c]", "[[:^upper:]]", "1", "a"),
    ("[c]", "(?-i)[[:upper:]]", "A", "a"), ("", "(?i:[[:upper:]])[[:upper:]]", "aA", "aa"),
    ("[c]", #"(?-i:\p{Lu})\p{Lu}"#, "Aa", "aa"), ("", ".[[:<:]].", " é", "éa"),
  ])
  func matchesReadsRangesFlagsAndClasses(options: String, pattern: String, hit: String, miss: String) throws {
    let constant = try Condition(parsing: "text MATCHES\(options) %@", arguments: [pattern])
    for condition in [constant, try Condition(parsing: "text MATCHES\(options) pattern")] {
      let matcher = try condition.matcher()
      #expect(try matcher.matches(["text": .string(hit), "pattern": .string(pattern)]))
      #expect(try !matcher.matches(["text": .string(miss), "pattern": .string(pattern)]))
    }
  }

  @Test(arguments: [
    ("a)|(b", "invalid-regex"), (#"[\w--a]"#, "invalid-regex"), (#"[\p{L}--\p{Lu}]"#, "invalid-regex"),
    (String(repeating: "[à-ü]", count: 201), "regex-limit"),
  ])
  func aPatternThatCannotBeRespelledIsRefused(pattern: String, code: String) throws {
    let condition = try Condition(format: "text MATCHES[d] %@", arguments: [pattern])
    #expect(condition.diagnostics(for: .memory).map(\.code) == [code])
  }
}
