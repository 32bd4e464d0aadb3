/// The options of a regular expression: the letters of Parse's `$options`.
public struct RegexOptions: OptionSet, Hashable, Sendable {
  /// The options as bits.
  public let rawValue: UInt8

  /// Creates options from their bits.
  public init(rawValue: UInt8) { self.rawValue = rawValue }

  /// `i`: letters match in either case.
  public static let caseInsensitive = RegexOptions(rawValue: 1)

  /// `m`: `^` and `$` also match at each line.
  public static let multiline = RegexOptions(rawValue: 2)

  /// `s`: `.` also matches a newline.
  public static let dotMatchesNewline = RegexOptions(rawValue: 4)

  /// `x`: white space and `#` comments in the pattern are ignored.
  public static let extended = RegexOptions(rawValue: 8)

  private static let spellings: [(letter: Unicode.Scalar, option: RegexOptions)] = [
    ("i", .caseInsensitive), ("m", .multiline), ("s", .dotMatchesNewline), ("x", .extended),
  ]

  package init?(letters: String) {
    self = []
    for letter in letters.unicodeScalars {
      guard let option = Self.spellings.first(where: { $0.letter == letter })?.option else { return nil }
      insert(option)
    }
  }

  package var letters: String { Self.spellings.filter { contains($0.option) }.map { String($0.letter) }.joined() }
}

/// A PCRE2 pattern that is searched for anywhere in a string.
package struct RegexPattern: Hashable, Sendable {
  package let source: ExactString
  package let options: RegexOptions
  /// Whether the subject loses its diacritics first.
  package var dropsDiacritics = false

  package init(_ source: String, options: RegexOptions) {
    self.source = ExactString(source)
    self.options = options
  }

  package var tokens: [RegexToken] { RegexTokenizer.tokens(of: source.text, options: options) }

  /// The pattern with its options written in, after any leading `(*…)` settings.
  package var withInlineOptions: String {
    guard !options.isEmpty else { return source.text }
    let tokens = tokens
    let settings = tokens.prefix { $0.text.hasPrefix("(*") && $0.text.hasSuffix(")") }
    return (settings.map(\.text) + ["(?\(options.letters))"] + tokens[settings.endIndex...].map(\.text)).joined()
  }

  /// Wildcard patterns that between them match the same strings, if the pattern is no more than that.
  /// Such a pattern needs no engine, and any database can run it.
  package var wildcards: [TextPattern]? {
    var tokens = tokens.filter { $0.kind != .ignored }[...]
    guard !dropsDiacritics, options.isDisjoint(with: .multiline) || !tokens.contains(where: \.isLineAnchor) else {
      return nil
    }
    let isAtStart = tokens.first?.kind == .symbol("^") || tokens.first?.kind == .escape("A")
    if isAtStart { tokens.removeFirst() }
    let endings: [[TextPattern.Piece]] =
      switch tokens.last?.kind {
      case .escape("z"): [[]]
      case .symbol("$"), .escape("Z"): [[], [.literal("\n")]]
      default: [[.anyRun]]
      }
    if endings != [[.anyRun]] { tokens.removeLast() }

    var pieces: [TextPattern.Piece] = isAtStart ? [] : [.anyRun]
    for token in tokens {
      switch token.kind {
      case .literal(let scalar): pieces.append(.literal(ExactString(String(scalar))))
      case .symbol(".") where options.contains(.dotMatchesNewline): pieces.append(.anyScalar)
      case .quantifier where token.text == "*" && pieces.last == .anyScalar: pieces[pieces.count - 1] = .anyRun
      default: return nil
      }
    }
    return endings.map { TextPattern(pieces + $0, options: literalFolding) }
  }

  /// How the pattern's literals are compared with text.
  var literalFolding: TextOptions { options.contains(.caseInsensitive) ? .simplyCaseInsensitive : [] }
}

extension RegexToken {
  fileprivate var isLineAnchor: Bool { kind == .symbol("^") || kind == .symbol("$") }
}
