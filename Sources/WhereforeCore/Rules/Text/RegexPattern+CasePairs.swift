extension RegexPattern {
  /// The letters that were given another case after Unicode 14, which the oldest PCRE2 in a supported server has.
  private static let newlyCased: ScalarSet = {
    let isNew: (UInt32) -> Bool = { Unicode.Scalar($0)?.properties.age.map { $0.major > 14 } ?? true }
    // Unicode 15.1 paired these, though all of them are older.
    let repaired: [UInt32] = [0x1FD3, 0x1FE3, 0xFB05]
    let scalars = UnicodeTables.caseFoldings.rows.flatMap { [$0.scalar] + $0.values }
    return ScalarSet(of: scalars.filter(isNew) + repaired).ignoringCase
  }()

  /// Whether the pattern ignores the case of a letter whose other case only a recent PCRE2 knows, as with `ɤ`.
  package var dependsOnNewCasePairs: Bool {
    guard !source.text.utf8.allSatisfy({ UTF8.isASCII($0) && $0 != "\\" }) else { return false }
    let tokens = tokens.filter { $0.kind != .ignored }
    return tokens.indices.contains { position in
      guard tokens[position].isCaseless, case .literal(let last) = tokens[position].kind, !last.isASCII else {
        return false
      }
      var first = last
      if position >= 2, tokens[position - 1].kind == .symbol("-"), case .literal(let start) = tokens[position - 2].kind
      {
        first = min(start, last)
      }
      let named = ScalarSet([first.value...last.value])
      return !named.intersection(Self.newlyCased).ignoringCase.subtracting(named).isEmpty
    }
  }
}
