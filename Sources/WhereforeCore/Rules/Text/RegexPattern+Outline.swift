extension RegexPattern {
  /// A wildcard pattern that passes at least the strings that this one does: `^ab+c\d` has the outline `a*c*`.
  ///
  /// It keeps the text that every match must have. Nil for a pattern with a choice, a repeated group or anything rare.
  package var outline: TextPattern? {
    guard !dropsDiacritics else { return nil }
    var tokens = tokens.filter { $0.kind != .ignored && !$0.isInClass }[...]
    let isAtStart =
      tokens.first?.kind == .escape("A") || tokens.first?.kind == .symbol("^") && !options.contains(.multiline)
    if isAtStart { tokens.removeFirst() }
    var pieces: [TextPattern.Piece] = isAtStart ? [] : [.anyRun]
    while let token = tokens.popFirst() {
      let isRepeated = tokens.first?.kind == .quantifier
      switch token.kind {
      case .literal(let scalar): pieces.append(isRepeated ? .anyRun : .literal(ExactString(String(scalar))))
      case .symbol("."), .symbol("^"), .symbol("$"), .classStart, .quantifier: pieces.append(.anyRun)
      case .escape(let letter) where "AbBdDpPsSwWzZ".unicodeScalars.contains(letter): pieces.append(.anyRun)
      case .group where token.text == "(" || token.text == "(?:": break
      case .symbol(")") where !isRepeated: break
      default: return nil
      }
    }
    return TextPattern(pieces + [.anyRun], options: literalFolding)
  }
}
