import Foundation
import Testing
import Wherefore
import WhereforeTestSupport

/// Each built-in engine gives PCRE2's answer, or refuses. The tables say what that answer is.
@Suite struct RegexEngineTests {
  /// A pattern, a string that has it, and one that does not. Untranslated, ICU gets most of these wrong.
  static let readings: [(pattern: String, hit: String, miss: String)] = [
    (#"^\w+$"#, "a_1", "é"), (#"\d"#, "1", "٣"), (#"\s"#, "\u{B}", "\u{A0}"), (#"\h"#, "\u{180E}", "\n"),
    (#"(*UCP)^\w\d\s$"#, "é٣\u{A0}", "-٣ "), ("^a.b", "a\rb", "a\nb"), ("(?s)^a..b", "a\r\nb", "a\nb"),
    ("a+$", "a\n", "a\r"), (#"a+\Z"#, "a\n", "a\r\n"), ("(?m)a$", "a\nb", "a\u{2028}b"),
    (#"\Qa.\E+\z"#, "a..", "a.a"), ("^[a&&b]", "&", "c"), ("[[:alpha:]]", "a", "é"), ("[[:punct:]]", "$", "¿"),
    ("[a-z--x]", "-", "!"), ("^[[a]]", "[]", "a"), ("[]a]", "]", "b"), ("a+{", "a{", "a"), ("a+{x}", "a{x}", "ax"),
    ("(?x) a [ ] b # c", "a b", "ab"), ("(?x)[#]a", "#a", "a"), ("(?i)^ß+$", "ẞ", "ss"), ("(?i)^(ss)$", "Sſ", "ß"),
    ("(?i)[k]", "\u{212A}", "x"), (#"(?i)\w"#, "k", "\u{212A}"), ("(a(?i)b|c)d", "Cd", "cD"),
    (#"(?P<a_b>.)(?P=a_b)"#, "😀😀", "😀😁"), (#"(a)|b\1"#, "a", "b"), (#"^(.)\g{-1}0"#, "aa0", "ab0"),
    (#"a+\0b"#, "a\0b", "a"), ("\0+b", "\0b", "b"), ("^[a]", "a", "\u{FEFF}a"), ("\u{FEFF}[a]", "\u{FEFF}a", "a"),
    (#"^\p{Han}\P{L&}"#, "漢1", "漢a"), (#"^(?:a?)*?b"#, "aab", "aac"), ("^a++b", "aab", "aa"), ("^[e]", "e\u{301}", "é"),
    (#"[\E^a]"#, "b", "a"), (#"[\Q\E^]a]"#, "b", "]"), (#"^[\E]a]b"#, "ab", "b"),
  ]

  /// The same, for what is written out with a look-behind.
  static let lookingBehind: [(pattern: String, hit: String, miss: String)] = [
    (#"a\b"#, "aé", "ab"), (#"\Ba"#, "ba", "éa"), ("[[:<:]]a", "-a", "_a"), ("(?m)^b", "a\nb", "a\rb"),
    ("(?m)^$", "\n\n", "a\n"), ("(?<=😀|ab)c", "😀c", "bc"), ("(?<!^.)a", "😀😀a", "😀a"),
  ]

  static func finds(_ pattern: String, in text: String, _ options: CompileOptions) throws -> Bool {
    try Field("s").matches(regex: pattern).matcher(options: options).matches(["s": .string(text)])
  }

  @Test(arguments: BuiltInEngine.all) func patternsMeanWhatTheyMeanToPCRE2(engine: BuiltInEngine) throws {
    for (pattern, hit, miss) in Self.readings + Self.lookingBehind {
      #expect(try Self.finds(pattern, in: hit, engine.options), "\(pattern)")
      #expect(try !Self.finds(pattern, in: miss, engine.options), "\(pattern)")
    }
  }

  @Test(arguments: BuiltInEngine.all) func noStartingPlaceIsSkipped(engine: BuiltInEngine) throws {
    let cases = [("(?=b)x?b", "b"), (#"(?>a\w+?)a"#, "aaba"), (#"(?:a\w+?){1}+a"#, "aaba"), ("(?:ab|a)b*b", "ab")]
    // PCRE2 runs a long string with other code than a short one.
    let padding = String(repeating: " ", count: 5000)
    for (pattern, text) in cases {
      #expect(try Self.finds(pattern, in: text, engine.options), "\(pattern)")
      #expect(try Self.finds(pattern, in: padding + text, engine.options), "\(pattern)")
    }
  }

  @Test(arguments: BuiltInEngine.all) func mistakesAreInvalid(engine: BuiltInEngine) {
    let mistakes = [
      "(a", "a)", "[a", "*a", "a{2,1}", "a{65536}", "[b-a]", #"[\d-a]"#, "[:alpha:]", "[[:nothing:]]", #"\y"#, #"a\"#,
      #"\p{Nothing}"#, #"\p{Hans}"#, "(?<=a+)b", "(?<n>a)(?<n>b)", "a+(?#", String(repeating: "(", count: 50_000),
    ]
    for pattern in mistakes {
      #expect(
        errorCode { try Self.finds(pattern, in: "a", engine.options) } == "invalid-regex", "\(pattern.prefix(20))")
    }
  }

  @Test(arguments: [
    #"\((?R)*\)"#, "(a)?(?(1)b|c)", "(?|(a)|(b))", "a(*SKIP)b", #"a\Kb"#, #"\X"#, "(?U)a+", #"(a|b\1)+"#, "(?>(a?)*)",
    #"(?<=(a))\1"#, #"[\W[:digit:]]"#, #"[^\S\p{Zs}]"#,
    String(repeating: "(", count: 200) + "a" + String(repeating: ")", count: 200),
  ])
  func whatOnlyPCRE2CanRunIsRefusedInMemoryButStillSent(pattern: String) throws {
    let options = BuiltInEngine.foundation.options
    #expect(errorCode { try Self.finds(pattern, in: "a", options) } == "regex-unavailable")
    let query = ObjectQuery("T").where(Field("s").matches(regex: pattern))
    #expect(throws: Never.self) { try query.restRequest(options: options) }
  }

  @Test(arguments: BuiltInEngine.all) func aBackReferenceFoldsOneScalarToOne(engine: BuiltInEngine) throws {
    for (text, isFound) in [("Été éTÉ", true), ("ss ß", false), ("ß SS", false), ("Fuß FUẞ", true)] {
      #expect(try Self.finds(#"(?i)^(.+) \1$"#, in: text, engine.options) == isFound, "\(text)")
    }
  }

  @Test func aBackReferenceThatAloneIgnoresCaseRefusesALetterThatExpands() throws {
    let options = BuiltInEngine.foundation.options
    #expect(try Self.finds(#"^(.+) (?i:\1)$"#, in: "ss SS", options))
    #expect(errorCode { try Self.finds(#"^(.+) (?i:\1)$"#, in: "ss ß", options) } == "regex-unavailable")
  }

  @Test(arguments: BuiltInEngine.all) func whatIsWrittenForParseServerRuns(engine: BuiltInEngine) throws {
    let request = try Condition(parsing: "s LIKE[cd] 'e?*ss'").parseWhere()
    #expect(request.contains("DEFINE"))
    let matcher = try Condition(parseWhere: request).matcher(options: engine.options)
    #expect(try matcher.matches(["s": "E\u{301}x\u{301}yß"]))
    #expect(try !matcher.matches(["s": "E\u{301}ß"]))
  }

  /// The first two rescan the text without backtracking, and the third fills ICU's stack.
  @Test(arguments: [
    ("(?=[a!]*)[bc]", 200_000), ("(?>[a!]*)[bc]", 200_000), ("^(?:a|(b))*$", 2_000_000), (#"(a*)\1[bc]"#, 2_000_000),
  ])
  func workThatICUDoesNotCountStillEnds(pattern: String, length: Int) {
    let text = String(repeating: "a", count: length)
    #expect(errorCode { try Self.finds(pattern, in: text, BuiltInEngine.foundation.options) } == "regex-limit")
  }

  @Test(arguments: BuiltInEngine.all) func theLimitOnStepsIsTheCallers(engine: BuiltInEngine) throws {
    let text = String(repeating: "a", count: 16) + "!"
    #expect(try !Self.finds("(a+)+$", in: text, engine.options))
    var impatient = engine.options
    impatient.limits.regexSteps = 10_000
    #expect(errorCode { try Self.finds("(a+)+$", in: text, impatient) } == "regex-limit")
  }
}

/// A caller's own engine, which may be no more than a wrapper.
@Suite struct SuppliedRegexEngineTests {
  private struct FoundationWrapper: RegexEngine {
    func compile(_ pattern: String) throws -> @Sendable (String) throws -> Bool {
      let regex = try NSRegularExpression(pattern: pattern)
      return { regex.firstMatch(in: $0, range: NSRange(location: 0, length: $0.utf16.count)) != nil }
    }
  }

  private struct SwiftRegexWrapper: RegexEngine {
    func compile(_ pattern: String) throws -> @Sendable (String) throws -> Bool {
      _ = try Regex(pattern)
      return { try Regex(pattern).matchingSemantics(.unicodeScalar).firstMatch(in: $0) != nil }
    }
  }

  /// Finds its pattern in a string that is the pattern itself, and gives up on the empty string.
  private struct Echo: RegexEngine {
    var isPCRE2 = false

    func compile(_ pattern: String) throws -> @Sendable (String) throws -> Bool {
      if pattern.contains("_") { throw CancellationError() }
      return { text in
        if text.isEmpty { throw CancellationError() }
        return text == pattern
      }
    }
  }

  private func options(_ engine: some RegexEngine) -> CompileOptions {
    var options = CompileOptions()
    options.regexEngine = engine
    return options
  }

  private func finds(_ pattern: String, in text: String, with engine: some RegexEngine) throws -> Bool {
    try RegexEngineTests.finds(pattern, in: text, options(engine))
  }

  @Test func aWrapperOfNSRegularExpressionGivesPCRE2sAnswers() throws {
    for (pattern, hit, miss) in RegexEngineTests.readings + RegexEngineTests.lookingBehind {
      #expect(try finds(pattern, in: hit, with: FoundationWrapper()), "\(pattern)")
      #expect(try !finds(pattern, in: miss, with: FoundationWrapper()), "\(pattern)")
    }
    #expect(try finds("(?i)", in: "", with: FoundationWrapper()))
  }

  @Test func aWrapperOfSwiftsRegexGivesPCRE2sAnswers() throws {
    for (pattern, hit, miss) in RegexEngineTests.readings {
      #expect(try finds(pattern, in: hit, with: SwiftRegexWrapper()), "\(pattern)")
      #expect(try !finds(pattern, in: miss, with: SwiftRegexWrapper()), "\(pattern)")
    }
  }

  @Test func matchesKeepsItsUnicodeClasses() throws {
    let condition = try Condition(format: "s MATCHES %@", arguments: [#"\w+\s\d"#])
    for options in [options(FoundationWrapper()), options(SwiftRegexWrapper())] {
      #expect(try condition.matcher(options: options).matches(["s": "é ٣"]))
      #expect(try !condition.matcher(options: options).matches(["s": "é-٣"]))
    }
  }

  @Test func onlyPCRE2IsGivenThePatternAsWritten() throws {
    let condition = Field("s").matches(regex: #"^ab\d"#, options: .caseInsensitive)
    #expect(try condition.matcher(options: options(Echo())).matches(["s": #"\A[Aa][Bb][0-9]"#]))
    #expect(try condition.matcher(options: options(Echo(isPCRE2: true))).matches(["s": #"(?i)^ab\d"#]))
    for pattern in [#"\((?R)*\)"#, #"(?i)(a)\1"#] {
      #expect(try finds(pattern, in: pattern, with: Echo(isPCRE2: true)))
      #expect(errorCode { try finds(pattern, in: pattern, with: Echo()) } == "regex-unavailable")
    }
  }

  @Test func anEnginesErrorsBecomeDiagnostics() {
    #expect(errorCode { try finds("a+_", in: "a", with: Echo()) } == "invalid-regex")
    #expect(errorCode { try finds("a+", in: "", with: Echo()) } == "regex-limit")
  }
}
