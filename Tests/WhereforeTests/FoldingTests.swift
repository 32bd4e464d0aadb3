import Foundation
import Testing
import Wherefore
import WhereforeTestSupport

@Suite struct FoldingTests {
  private static let options: [TextOptions] = [
    .caseInsensitive, .diacriticInsensitive, [.caseInsensitive, .diacriticInsensitive],
  ]

  @Test(arguments: [
    ("CONTAINS[c] 'stras'", "Straße", "Strafe"), ("BEGINSWITH[c] 'i'", "İz", "ız"), ("==[c] 'FIN'", "ﬁn", "ﬂn"),
    ("==[c] 'é'", "É", "e\u{301}"), ("LIKE[c] 'stra?e'", "straße", "strasse"),
    ("LIKE[c] 'stra??e'", "strasse", "straße"), ("LIKE[c] 's*s'", "ß", "s"), ("==[cd] 'α'", "ᾳ", "αι"),
    ("==[cd] 'i'", "İ", "ı"), ("CONTAINS[cd] 'かき'", "かきく", "かぎ"), ("CONTAINS[cd] 'かき'", "かき", "かき\u{3099}"),
    ("CONTAINS[d] '하'", "\u{1112}\u{1161}", "한"), ("==[d] '한'", "\u{1112}\u{1161}\u{11AB}", "하"),
    ("==[d] 'कुल'", "कुल", "कल"), ("==[d] 'שלום'", "שָׁלוֹם", "שלם"), ("LIKE[d] '?'", "\u{1112}\u{1161}\u{11AB}", "한글"),
    ("LIKE[d] '?'", "कि", "कक"), ("<[c] 'st'", "ß", "ﬆ"),
  ])
  func optionsIgnoreWhatTheyShouldAndNoMore(test: String, hit: String, miss: String) throws {
    let matcher = try Condition(parsing: "text " + test).matcher()
    #expect(try matcher.matches(["text": .string(hit)]))
    #expect(try !matcher.matches(["text": .string(miss)]))
  }

  @Test func aRegexOfParseFoldsOneScalarToOne() throws {
    let matcher = try Field("text").matches(regex: "^straße", options: .caseInsensitive).matcher()
    #expect(try matcher.matches(["text": "STRAẞE"]))
    #expect(try !matcher.matches(["text": "STRASSE"]))
  }

  @Test(arguments: options) func everyScalarFoldsAsInFoundation(options: TextOptions) {
    // Foundation folds Cherokee to its small letters, not its capitals, and lacks nine old Cyrillic forms.
    let disputed = ScalarSet(ends: "Ꭰᏽꭰꮿᲀᲈ").ranges
    let scalars = Unicode.Scalar.longAssigned.filter { scalar in !disputed.contains { $0.contains(scalar.value) } }
    let wrong = scalars.map(String.init).filter { text in
      let folded = options.fold(text)
      return folded.scalars != NaiveText.fold(text, options).scalars || folded.utf8.count > 3 * text.utf8.count
    }
    #expect(wrong.prefix(20).map(\.scalars) == [])
  }

  @Test(arguments: options) func theTableFoldsAsTheRuleDoes(options: TextOptions) {
    var random = SeededRandom(seed: 2)
    let everyScalar = stride(from: 0, to: 0x10400, by: 64).map { String(scalars: UInt32($0)..<UInt32($0) + 64) }
    let mixed = (0..<3000).map { _ in
      random.text(of: random.pick(SeededRandom.hardText) + ["Abcdefghi", "Ёж ", "\u{301}"], count: 1...24)
    }
    for text in everyScalar + mixed {
      let byTable = Arena.withTemporary { QueryValue(options.fold(.string($0.store(text: text)), in: &$0)).string }
      #expect(byTable?.scalars == options.fold(text).scalars, "\(text.scalars)")
    }
  }

  @Test(arguments: options) func marksComposeAndSortAsInFoundation(options: TextOptions) {
    var random = SeededRandom(seed: 1)
    for _ in 0..<5000 {
      let text = random.text(of: random.pick(SeededRandom.hardText) + ["Abcdefghi"], count: 1...6)
      #expect(options.fold(text).scalars == NaiveText.fold(text, options).scalars, "\(text.scalars)")
    }
  }

  /// The standard library knows the scripts that Foundation is too old for.
  @Test func whatIsDecomposedFoldsAsWhatIsComposed() {
    let options = TextOptions.diacriticInsensitive
    for scalar in ScalarSet.assignedPlanes.joined() where options.parts(of: scalar).count > 1 {
      let folded = options.fold(String(scalars: [scalar]))
      let parts = String(scalars: options.parts(of: scalar))
      #expect(options.fold(parts).scalars == folded.scalars && folded == parts, "\(scalar)")
    }
  }

  @Test func aLongRunOfMarksIsSortedInGoodTime() {
    let count = 50_000
    let folded = TextOptions.diacriticInsensitive.fold("か" + String(repeating: "\u{E48}\u{3099}\u{301}", count: count))
    let expected = "が" + String(repeating: "\u{3099}", count: count - 1) + String(repeating: "\u{E48}", count: count)
    #expect(folded.utf8.elementsEqual(expected.utf8))
  }

  @Test(arguments: [
    ("BEGINSWITH[c] 'Se'", #"^\QSe\E"#, "i"), ("CONTAINS[c] 'dragon'", #"\Qdragon\E"#, "i"),
    ("==[c] 'ß'", #"^(?:[ßẞ]|[Ssſ][Ssſ])\z"#, nil),
  ])
  func parseGetsAPlainPatternUnlessALetterExpands(test: String, regex: String, flags: String?) throws {
    let clause = try QueryObject(json: try Condition(parsing: "text " + test).parseWhere())["text"]?.object
    #expect(clause?["$regex"]?.string == regex)
    #expect(clause?["$options"]?.string == flags)
  }

  @Test(arguments: [
    "とうきょう", "データベース", "か", "ありがとうございます", "서울특별시", "하", "ที่", "น้ำ", "ผู้", "กรุงเทพมหานคร", "हिन्दी", "भगवान्",
    "ज़मीन", "ों", "কোন", "Mississippi", String(repeating: "Crème brûlée ", count: 12),
  ])
  func parseAnswersOrdinaryWords(word: String) {
    for relation in ["==", "CONTAINS", "BEGINSWITH", "ENDSWITH"] {
      #expect(errorCode { try Condition(parsing: "a \(relation)[cd] %@", arguments: [word]).parseWhere() } == nil)
    }
  }

  @Test(arguments: ["CONTAINS[d] '\u{3099}'", "CONTAINS[d] '\u{11AB}'", "==[c] 'ssssssssssss'"])
  func parseRefusesWhatItCannotList(test: String) {
    #expect(errorCode { try Condition(parsing: "text " + test).parseWhere() } == "unsupported-clause")
  }
}

extension Unicode.Scalar {
  /// What Unicode 14 has outside private use, which Foundation, ICU and PCRE2 all know. Ideographs and syllables are
  /// thinned out.
  static let longAssigned: [Unicode.Scalar] = ScalarSet.assignedPlanes.joined().compactMap(Unicode.Scalar.init)
    .filter { scalar in
      let properties = scalar.properties
      guard let age = properties.age, age.major <= 14, properties.generalCategory != .privateUse else { return false }
      let isOneOfMany = properties.isUnifiedIdeograph || (0xAC00...0xD7A3).contains(scalar.value)
      return !isOneOfMany || scalar.value % 97 == 0
    }
}
