import WhereforeCore

// `lower`, ILIKE and `~*` follow the database's locale, so the SQL carries its own tables instead.
extension Postgres {
  func bytewise(_ text: Fragment) -> Fragment { "\(text.grouped) COLLATE \"C\"" }

  /// A `citext` or a `char(n)` has operators of its own, which only a cast gets rid of.
  func withoutCollation(_ column: Fragment, isInsensitive: Bool) -> Fragment {
    isInsensitive ? bytewise(cast(column, to: .text)) : column
  }

  func fold(_ text: Fragment, _ options: TextOptions, alphabet: Set<UInt32>?) -> Fragment {
    let text = options.contains(.diacriticInsensitive) ? droppingDiacritics(of: text, alphabet: alphabet) : text
    guard options.contains(.caseInsensitive) else { return text }
    let options = options.subtracting(.diacriticInsensitive)
    if let alphabet { return foldingCase(of: text, options, alphabet: alphabet) }
    return replacingScalars(of: text, by: .folding(options))
  }

  private func droppingDiacritics(of text: Fragment, alphabet: Set<UInt32>?) -> Fragment {
    let diacritic = bind(PostgresSyntax.direct.atom(.diacritics))
    let bare: Fragment = "regexp_replace(normalize(\(bytewise(text)), NFD), \(diacritic), '', 'g')"
    // `normalize` loses this old Hangul vowel after a syllable, so a diacritic that does not move stands in for it.
    let vowel: UInt32 = 0x11A7
    let hangulLetters: ClosedRange<UInt32> = 0x1100...0x11FF
    let hangulSyllables: ClosedRange<UInt32> = 0xAC00...0xD7A3
    let meetsHangul = alphabet?.contains { hangulLetters.contains($0) || hangulSyllables.contains($0) } ?? true
    guard meetsHangul else { return .primary("normalize(\(bare), NFC)") }
    let lost = bind(String(scalars: [vowel]))
    let standIn = bind("\u{34F}")
    return .primary("replace(normalize(replace(\(bare), \(lost), \(standIn)), NFC), \(standIn), \(lost))")
  }

  private func foldingCase(of text: Fragment, _ options: TextOptions, alphabet: Set<UInt32>) -> Fragment {
    let sources = FoldingSources.of(options)
    let pairs = alphabet.inOrder().flatMap { target in
      sources.scalars(foldingTo: target).filter { $0 != target }.map { (source: $0, target: target) }
    }
    var text = text
    if !pairs.isEmpty {
      let from = bind(String(scalars: pairs.map(\.source)))
      let to = bind(String(scalars: pairs.map(\.target)))
      text = .primary("translate(\(text), \(from), \(to))")
    }
    let expanding = alphabet.filter { options.parts(of: $0).count > 1 }.inOrder()
    if !expanding.isEmpty { text = bytewise(text) }
    for scalar in expanding {
      let from = bind(String(scalars: [scalar]))
      let to = bind(String(scalars: options.parts(of: scalar)))
      text = .primary("replace(\(text), \(from), \(to))")
    }
    return text
  }

  func changeCase(of text: Fragment, toUpper: Bool) -> Fragment {
    replacingScalars(of: text, by: toUpper ? .uppercase : .lowercase)
  }

  /// Looks each scalar up in a table.
  private func replacingScalars(of text: Fragment, by map: ScalarMap) -> Fragment {
    let json = QueryObject(map.changes.map { (String($0.scalar), .string($0.replacement)) }).json
    // The sub-query converts the bound text once, and not for every scalar.
    let table: Fragment = "(SELECT \(bind(Constant(.text(json), .json))))"
    let replaced: Fragment = """
      (left(\(text), 0) || \
      (SELECT coalesce(string_agg(coalesce(\(table) ->> _scalar, _scalar), '' ORDER BY _place), '') \
      FROM string_to_table(\(text), NULL) WITH ORDINALITY AS _0(_scalar, _place)))
      """
    return .primary(replaced)
  }

  func position(of needle: Fragment, in text: Fragment) -> Fragment { .primary("strpos(\(text), \(needle))") }
  func suffix(of text: Fragment, length: Fragment) -> Fragment { .primary("right(\(text), \(length))") }

  func matches(_ text: Fragment, _ pattern: TextPattern) throws(Refusal) -> SQLCondition {
    let folded = pattern.folded
    guard folded.segments.count <= 1000 else {
      throw Refusal(
        code: .targetLimit, message: "PostgreSQL cannot be trusted with over 1,000 wildcards in a pattern.")
    }
    if pattern.hasWideWildcard { return try matchesByRegex(text, pattern) }
    let like = folded.text(anyRun: "%", anyScalar: "_") { $0.escaping("%_\\") }
    let subject = fold(text, pattern.options, alphabet: pattern.alphabet)
    return .atom("\(bytewise(subject)) LIKE \(bind(like))")
  }

  /// A `?` counts characters before their case is folded, so the text keeps its case and the pattern spells it.
  private func matchesByRegex(_ text: Fragment, _ pattern: TextPattern) throws(Refusal) -> SQLCondition {
    let diacritics = pattern.options.intersection(.diacriticInsensitive)
    let cased = TextPattern(pattern.folded.pieces, options: pattern.options.subtracting(diacritics))
    guard let spellings = cased.spellings,
      let regex = SpellingTranslator.regex(for: spellings, joinsMarks: !diacritics.isEmpty, syntax: .direct)
    else {
      throw Refusal(code: .targetLimit, message: "With ? and its options, this pattern is too large for PostgreSQL.")
    }
    let subject = fold(text, diacritics, alphabet: pattern.alphabet)
    return .atom("\(bytewise(subject)) ~ \(bind(regex))")
  }

  func matches(_ text: Fragment, _ pattern: RegexPattern) throws(Refusal) -> SQLCondition {
    .atom("\(bytewise(text)) ~ \(bind(try RegexTranslator.translate(pattern, syntax: .direct)))")
  }
}
