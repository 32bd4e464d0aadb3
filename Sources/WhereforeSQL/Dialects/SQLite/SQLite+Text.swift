import WhereforeCore

// LIKE ignores the case of ASCII letters and no others, so it is never used.
extension SQLite {
  private static let longestPattern = 50_000
  private static let mostGlobs = 16

  func withoutCollation(_ column: Fragment, isInsensitive: Bool) -> Fragment { "\(column) COLLATE BINARY" }

  func fold(_ text: Fragment, _ options: TextOptions, alphabet: Set<UInt32>?) -> Fragment {
    options.isEmpty ? text : .primary("\(function: .fold)(\(text), \(Int(options.rawValue)))")
  }

  func changeCase(of text: Fragment, toUpper: Bool) -> Fragment {
    .primary("\(function: toUpper ? .uppercase : .lowercase)(\(text))")
  }

  func position(of needle: Fragment, in text: Fragment) -> Fragment { .primary("instr(\(text), \(needle))") }
  func suffix(of text: Fragment, length: Fragment) -> Fragment { .primary("substr(\(text), - \(length))") }

  func matches(_ text: Fragment, _ pattern: TextPattern) throws(Refusal) -> SQLCondition {
    // A set for each letter ignores case exactly. Nothing in a GLOB can skip marks.
    let ignoresOnlyCase = pattern.options.letters == "c"
    if ignoresOnlyCase, let globs = pattern.spellings.flatMap(Self.globs(for:)) {
      return .any(of: try globs.map { glob throws(Refusal) in try matches(text, glob: glob) })
    }
    if pattern.hasWideWildcard {
      return matches(text, patternInRow: bind(pattern.like), as: .like, pattern.options)
    }
    let text = fold(text, pattern.options, alphabet: nil)
    let folded = pattern.folded
    let pieces = folded.pieces
    if pieces.count == 2, case .literal(let prefix) = pieces[0], pieces[1] == .anyRun, let end = prefix.successor {
      // Unlike a bound GLOB, a range uses an index without the statement being compiled again for each value.
      return .atom("\(text) >= \(bind(prefix.text))") && .atom("\(text) < \(bind(end))")
    }
    if pieces.count == 3, pieces[0] == .anyRun, case .literal(let needle) = pieces[1], pieces[2] == .anyRun {
      return .atom("\(position(of: bind(needle.text), in: text)) > 0")
    }
    let glob = folded.text(anyRun: "*", anyScalar: "?") { literal in
      literal.scalars.map { Self.glob(forOneOf: [$0]) }.joined()
    }
    return try matches(text, glob: glob)
  }

  func matches(_ text: Fragment, _ pattern: RegexPattern) throws(Refusal) -> SQLCondition {
    .atom("\(function: .regexp)(\(text), \(bind(pattern.withInlineOptions)))")
  }

  func matches(_ text: Fragment, patternInRow pattern: Fragment, as syntax: PatternSyntax, _ options: TextOptions)
    -> SQLCondition
  {
    let function: SQLFunction = syntax == .like ? .like : .matches
    return .atom("\(function: function)(\(text), \(pattern), \(Int(options.rawValue)))")
  }

  /// A GLOB has no alternatives, so each way through the steps is one of its own. Nil if there are too many.
  private static func globs(for spellings: [[SpellingStep]]) -> [String]? {
    var all: [String] = []
    for steps in spellings {
      var globs = [""]
      for step in steps {
        guard let endings = Self.globs(for: step), all.count + globs.count * endings.count <= mostGlobs else {
          return nil
        }
        globs.extend(byEachOf: endings)
      }
      all += globs
    }
    return all
  }

  private static func globs(for step: SpellingStep) -> [String]? {
    switch step {
    case .one(let set): [glob(forOneOf: Array(set.ranges.joined()))]
    case .either(let ways): globs(for: ways)
    case .anyCharacter: ["?"]
    case .anyRun: ["*"]
    case .skip, .notBefore: nil
    }
  }

  /// Where there are several scalars, none is one that means something in brackets.
  private static func glob(forOneOf scalars: [UInt32]) -> String {
    let text = String(scalars: scalars)
    return scalars.count > 1 || ["*", "?", "["].contains(text) ? "[\(text)]" : text
  }

  private func matches(_ text: Fragment, glob: String) throws(Refusal) -> SQLCondition {
    guard glob.utf8.count <= Self.longestPattern else {
      throw Refusal(code: .targetLimit, message: "SQLite takes no pattern longer than \(Self.longestPattern) bytes.")
    }
    return .atom("\(text) GLOB \(bind(glob))")
  }
}

extension ExactString {
  /// The least string after all those that start with this one, if raising the last scalar gives it.
  fileprivate var successor: String? {
    guard let last = text.unicodeScalars.last, let next = Unicode.Scalar(last.value + 1) else { return nil }
    return String(String.UnicodeScalarView(text.unicodeScalars.dropLast() + [next]))
  }
}
