import WhereforeCore

/// A regular expression that MongoDB's PCRE2 runs with the same answers as the matcher.
struct MongoPattern {
  let value: MongoValue
  /// Whether no text can take it to the engine's limit, which a filter would take for "no match".
  /// Any other is run by `$regexMatch`, which fails the command there.
  let isBounded: Bool

  /// Nil for a pattern with too many spellings, or one that is too large.
  init?(_ pattern: TextPattern) {
    // The `i` flag follows the Unicode version of the server's build, on which only ASCII can be relied.
    let isSpelled = !pattern.options.isEmpty && !pattern.like.utf8.allSatisfy(UTF8.isASCII)
    let prefix = pattern.options.isEmpty ? pattern.prefix.map(Self.regex(startingWith:)) : nil
    guard let regex = prefix ?? (isSpelled ? pattern.asSpelledRegex : pattern.asRegex), Self.fits(regex) else {
      return nil
    }
    value = .regex(regex.source.text, options: regex.options.letters)
    // Only a `*` between two other parts is searched step by step.
    isBounded = !pattern.pieces.dropFirst().dropLast().contains(.anyRun)
  }

  /// A user's pattern, for text that has lost its diacritics if the pattern asks for that.
  init(_ regex: RegexPattern) throws(Refusal) {
    guard !regex.source.text.utf8.contains(0) else {
      throw Refusal(message: #"MongoDB takes no NUL in a regular expression; write \x00."#)
    }
    guard regex.source.text.utf8.count <= CommandLimits.patternBytes else { throw Self.tooLarge }
    guard !regex.dependsOnNewCasePairs else {
      let cause = "Whether MongoDB ignores the case of a letter in this pattern depends on its build"
      throw Refusal(message: "\(cause); write both cases of the letter.")
    }
    value = .regex(regex.source.text, options: regex.options.letters)
    isBounded = regex.isBounded
  }

  static var tooLarge: Refusal { Refusal(code: .targetLimit, message: "This pattern is too large for MongoDB.") }

  /// The patterns that between them say a test of text as it is stored. Nil if there are none.
  static func all(for test: ValueTest) -> [MongoPattern]? {
    var wildcards: [TextPattern] = []
    if case .text(let pattern) = test { wildcards = [pattern] }
    if case .regex(let regex) = test, !regex.dropsDiacritics {
      if let pattern = try? MongoPattern(regex) { return [pattern] }
      wildcards = regex.wildcards ?? []
    }
    let patterns = wildcards.compactMap { MongoPattern($0) }
    return patterns.isEmpty || patterns.count < wildcards.count ? nil : patterns
  }

  /// The pattern for the text that every match of a test starts with, which an index can serve.
  static func start(of test: ValueTest) -> MongoValue? {
    var outline: TextPattern?
    if case .text(let pattern) = test { outline = pattern }
    if case .regex(let regex) = test { outline = regex.outline }
    guard outline?.options.isEmpty == true, case .literal(let start) = outline?.pieces.first else { return nil }
    let short = String(String.UnicodeScalarView(start.text.unicodeScalars.prefix(100)))
    return .regex(regex(startingWith: short).source.text, options: "")
  }

  /// MongoDB sees no prefix in a pattern with a `|`, even inside `\Q…\E`, so each sign gets a backslash.
  private static func regex(startingWith text: String) -> RegexPattern {
    var source = "^"
    for scalar in text.unicodeScalars {
      if #"\^$.|?*+()[]{}"#.unicodeScalars.contains(scalar) { source += "\\" }
      source += scalar == "\0" ? #"\x00"# : String(scalar)
    }
    return RegexPattern(source, options: [])
  }

  /// Compiled, a pattern must fit in 64 KB, and each class takes a map of 32 bytes.
  private static func fits(_ regex: RegexPattern) -> Bool {
    let bytes = regex.source.text.utf8
    return bytes.count <= CommandLimits.patternBytes && 2 * bytes.count + 40 * bytes.count { $0 == "[" } <= 60_000
  }
}

extension RegexPattern {
  /// Far below PCRE2's limit of 10,000,000 steps from each place in a string.
  private static let mostSteps = 100_000

  /// Whether the ways to try the pattern from one place are few, whatever the text.
  fileprivate var isBounded: Bool {
    let tokens = tokens.filter { $0.kind != .ignored && !$0.isInClass }
    var steps = tokens.count
    for (position, token) in tokens.enumerated() {
      switch token.kind {
      case .symbol("|"): steps *= 2
      case .quantifier where token.text == "?": steps *= 2
      case .quantifier:
        // A run of one character gives nothing back if it is possessive, has a fixed length, or ends the pattern.
        let isFixed = token.text.hasPrefix("{") && !token.text.utf8.contains(UInt8(ascii: ","))
        let isPossessive = token.text.utf8.count > 1 && token.text.hasSuffix("+")
        let repeatsGroup = position > 0 && tokens[position - 1].kind == .symbol(")")
        guard !repeatsGroup, isFixed || isPossessive || position == tokens.count - 1 else { return false }
      case .group: guard ["(", "(?:", "(?=", "(?!", "(?<=", "(?<!"].contains(token.text) else { return false }
      case .escape(let letter): guard "AbBdDhHpPsSvVwWzZ".unicodeScalars.contains(letter) else { return false }
      case .literal, .symbol, .classStart, .classEnd, .posixClass, .wordEdge, .ignored: break
      }
      guard steps <= Self.mostSteps else { return false }
    }
    return true
  }
}
