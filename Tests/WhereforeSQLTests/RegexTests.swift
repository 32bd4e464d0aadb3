import Testing
import Wherefore
import WhereforeDatabaseSupport
import WhereforeTestSupport

/// Generated patterns, which must mean in each engine what they mean to PCRE2.
@Suite struct RegexTests {
  private static let atoms = #"""
    a b A é É ſ K 1 _ \x20 \n . \. \\ \d \D \w \W \s \S \h \R \N \x41 \x{e9} \Qa.\E \p{Lu} \P{L} \p{Nd} \t ] } - [ab] [^a]
    [a-z] [^a-z] []a] [a\-z] [\d_] [^\W1] [[:upper:]] [[:^alpha:]] [[:punct:]] [é-ü] [\b] [\s\S] [.] [^\n] [a-] \0 \e #
    [a-z&&[^b]] [\w--\d] [\p{L}-[a]] [[:graph:]] [[:cntrl:]] ß ss [\E^a] [\E]a]
    """#.split(whereSeparator: \.isWhitespace).map(String.init)
  private static let marks = [
    "^", "$", #"\b"#, #"\B"#, #"\A"#, #"\Z"#, #"\z"#, "|", "(?i)", "(?-i)", "(?s)", "(?m)", " ", "[[:<:]]", "[[:>:]]",
  ]
  private static let groups = ["(", "(?:", "(?=", "(?!", "(?<=", "(?<!", "(?i:", "(?<n>", "(?>", "(?x:"]
  private static let quantifiers = ["*", "+", "?", "{2}", "{0}", "{1,2}", "{,2}", "*?", "+?", "++"]
  private static let letters = [
    "a", "a", "b", "A", "é", "É", "s", "ſ", "k", "K", "1", "٣", "_", " ", "\u{A0}", "\n", "\n", "\r", ".", "-", "]",
    "\\", "😀", "ß",
  ]

  private func pattern(depth: Int, _ random: inout SeededRandom) -> String {
    random.some(1...3) { random in
      if random.chance(25) { return random.pick(Self.marks) }
      let atom =
        depth > 0 && random.chance(25)
        ? random.pick(Self.groups) + pattern(depth: depth - 1, &random) + ")" : random.pick(Self.atoms)
      return atom + (random.chance(30) ? random.pick(Self.quantifiers) : "")
    }.joined()
  }

  @Test(arguments: Engine.available, BuiltInEngine.all)
  func patternsMatchTheSameStrings(engine: Engine, inMemory: BuiltInEngine) throws {
    var random = SeededRandom(seed: 1)
    let texts = (0..<150).map { _ in random.some(0...3) { $0.pick(Self.letters) }.joined() }
    let data = ["T": texts.enumerated().map { ["objectId": "\($0)", "s": .string($1)] as QueryObject }]
    let site = try LoadedSite(.columns(engine), data: data, catalog: SchemaCatalog(["T": ["s": .string]]))
    var answered = 0
    for _ in 0..<400 {
      let (source, options) = (pattern(depth: 2, &random), random.pick(["", "", "i", "m", "s", "x", "im"]))
      let search: QueryObject = ["s": ["$regex": .string(source), "$options": .string(options)]]
      let condition =
        try? random.chance(70)
        ? Condition(parseWhere: search.json)
        : Condition(parsing: "s MATCHES\(random.pick(["", "[c]", "[d]"])) %@", arguments: [source])
      guard let query = condition.map(ObjectQuery("T").where),
        let expected = try? query.run(on: data, as: .ignoringACLs, options: inMemory.options).objects.compactMap(
          \.objectId)
      else { continue }
      #expect(throws: Never.self, "\(query.condition)") {
        guard let ids = try site.answer(query).ids else { return }
        answered += 1
        let disputed = Set(ids).symmetricDifference(expected).compactMap { Int($0).map { texts[$0] } }
        #expect(disputed.isEmpty, "\(query.condition)")
      }
    }
    #expect(answered > 200)
  }
}
