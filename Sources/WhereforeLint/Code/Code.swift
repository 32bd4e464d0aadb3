import Wherefore

/// The tokens of a source file or of one interpolation, with their brackets matched.
///
/// Its methods take the index of a token, and answer for one that is out of range as for a token of another kind.
final class Code {
  /// One argument of a call: in `format: "a == 1"`, the label `format` and one token. A piece of a selector is a label.
  struct Argument {
    var label: String?
    var tokens: Range<Int>
  }

  let text: Bytes
  let language: Language
  let tokens: [CodeToken]
  let literals: [StringLiteral]
  let comments: [Range<Int>]
  /// Whether an `#if` has a second branch.
  let hasOtherBranches: Bool
  /// For each bracket, the index of the one that opens or closes it.
  private let partners: [Int?]
  /// For each token, the index of the innermost bracket that is open around it.
  private let parents: [Int?]

  init(_ text: Bytes, from start: Int = 0, language: Language) {
    let tokenizer = CodeTokenizer(text, from: start, language: language)
    self.text = text
    self.language = language
    tokens = tokenizer.tokens
    literals = tokenizer.literals
    comments = tokenizer.comments
    hasOtherBranches = tokenizer.hasOtherBranches
    var partners = [Int?](repeating: nil, count: tokens.count)
    var parents = partners
    var open: [Int] = []
    for (index, token) in tokens.enumerated() {
      if token.closes, let opener = open.popLast() {
        partners[opener] = index
        partners[index] = opener
      }
      parents[index] = open.last
      if token.opens { open.append(index) }
    }
    self.partners = partners
    self.parents = parents
  }

  func bytes(_ index: Int) -> Bytes { text.part(tokens.indices.contains(index) ? tokens[index].range : 0..<0) }
  func spelling(_ index: Int) -> String { bytes(index).text }
  func kind(_ index: Int) -> CodeToken.Kind? { tokens.indices.contains(index) ? tokens[index].kind : nil }
  func isWord(at index: Int) -> Bool { kind(index) == .word }

  /// Whether a token is this word, which has two letters or more.
  func isWord(_ word: StaticString, at index: Int) -> Bool { bytes(index).equals(Bytes(literal: word)) }

  func isWord(among words: [StaticString], at index: Int) -> Bool {
    let spelled = bytes(index)
    return words.contains { spelled.equals(Bytes(literal: $0)) }
  }

  func isSymbol(_ symbol: Unicode.Scalar, at index: Int) -> Bool {
    tokens.indices.contains(index) && tokens[index].isSymbol(symbol)
  }

  /// Whether a token is an `=` that assigns, and no part of `==`, `!=`, `<=` or `>=`.
  func isAssignment(at index: Int) -> Bool {
    isSymbol("=", at: index) && !isSymbol("=", at: index + 1)
      && !(touchesPrevious(index) && isAmong("=!<>", at: index - 1))
  }

  /// Whether a token is one of two or more symbols.
  func isAmong(_ symbols: StaticString, at index: Int) -> Bool {
    if case .symbol(let byte) = kind(index) { Bytes(literal: symbols).contains(byte) } else { false }
  }

  func closer(of index: Int) -> Int? { partner(of: index).flatMap { $0 > index ? $0 : nil } }
  func opener(of index: Int) -> Int? { partner(of: index).flatMap { $0 < index ? $0 : nil } }
  private func partner(of index: Int) -> Int? { tokens.indices.contains(index) ? partners[index] : nil }
  func parent(of index: Int) -> Int? { tokens.indices.contains(index) ? parents[index] : nil }

  /// The index after a token, or after the brackets that it opens.
  func next(after index: Int) -> Int { (closer(of: index) ?? index) + 1 }

  /// The index before a token, or before the brackets that it closes.
  func previous(before index: Int) -> Int { (opener(of: index) ?? index) - 1 }

  /// The tokens of a range that are in none of its brackets, and each bracket that opens.
  func outermost(in range: Range<Int>) -> some Sequence<Int> {
    sequence(first: range.lowerBound) { self.next(after: $0) }.lazy.prefix { $0 < range.upperBound }
  }

  /// The braces around a token, from the inside out. Far outer ones are left out, which bounds every search.
  func blocks(around index: Int) -> some Sequence<Int> {
    sequence(first: index, next: parent).dropFirst().prefix(64).lazy.filter { self.isSymbol("{", at: $0) }
  }

  func touchesPrevious(_ index: Int) -> Bool { gap(before: index)?.isEmpty == true }
  func startsLine(_ index: Int) -> Bool { gap(before: index)?.contains(where: \.endsLine) ?? true }

  func gap(before index: Int) -> Bytes? {
    guard index > 0, index < tokens.count else { return nil }
    return text.part(tokens[index - 1].range.upperBound..<tokens[index].range.lowerBound)
  }

  /// Splits at the commas and, in a message, at the pieces of the selector.
  func arguments(in range: Range<Int>, isMessage: Bool = false) -> [Argument] {
    var index = range.lowerBound
    var arguments = [Argument(tokens: index..<index)]
    // The number of `?` that still wait for their `:`, which is then no piece of a selector.
    var conditionals = 0
    while index < range.upperBound {
      let last = arguments.count - 1
      let isFresh = arguments[last].tokens.isEmpty && arguments[last].label == nil
      if isSymbol(",", at: index) {
        index += 1
        arguments.append(Argument(tokens: index..<index))
      } else if isWord(at: index), isSymbol(":", at: index + 1), isFresh || (isMessage && conditionals == 0) {
        if isFresh { arguments.removeLast() }
        arguments.append(Argument(label: spelling(index), tokens: index + 2..<index + 2))
        index += 2
      } else {
        if isSymbol("?", at: index) {
          conditionals += 1
        } else if isSymbol(":", at: index) {
          conditionals -= 1
        }
        index = next(after: index)
        arguments[last].tokens = arguments[last].tokens.lowerBound..<index
      }
    }
    return arguments.filter { !$0.tokens.isEmpty || $0.label != nil }
  }
}

extension CodeToken {
  var opens: Bool { isSymbol("(") || isSymbol("[") || isSymbol("{") }
  fileprivate var closes: Bool { isSymbol(")") || isSymbol("]") || isSymbol("}") }
}
