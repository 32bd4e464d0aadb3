import Wherefore

/// Splits Swift or Objective-C into as much structure as it takes to find calls and their string literals.
/// It accepts anything, and what it misreads on one line does not carry over to the next.
///
///     CodeTokenizer(file, language: .swift).tokens  // for `f("a") // b`: f, (, "a" and )
struct CodeTokenizer {
  let text: Bytes
  let language: Language
  var offset = 0
  private(set) var tokens: [CodeToken] = []
  var literals: [StringLiteral] = []
  private(set) var comments: [Range<Int>] = []
  /// For each `#if` that is open, whether one of its branches is known to have been taken.
  var takenBranches: [Bool] = []
  /// Whether an `#if` has a second branch, so that a name may be declared twice in one scope.
  var hasOtherBranches = false

  /// Reads the text from an offset on, as it does for what is interpolated into a literal.
  init(_ text: Bytes, from start: Int = 0, language: Language) {
    self.text = text
    self.language = language
    offset = start
    tokens.reserveCapacity((text.count - start) / 4)
    while offset < text.count {
      let start = offset
      guard let kind = next(depth: 0) else { continue }
      tokens.append(CodeToken(kind: kind, range: start..<min(offset, text.count)))
    }
  }

  /// A byte at or after the offset, or zero past the end.
  func peek(_ ahead: Int = 0) -> UInt8 { offset + ahead < text.count ? text[offset + ahead] : 0 }

  var isAtLineEnd: Bool { offset >= text.count || text[offset].endsLine }

  /// Whether U+00A0 is next, in UTF-8. Compilers take it for a space, with a warning.
  private var isAtNoBreakSpace: Bool { peek() == 0xC2 && peek(1) == 0xA0 }

  mutating func skip(while predicate: (UInt8) -> Bool) {
    while offset < text.count, predicate(text[offset]) { offset += 1 }
  }

  /// Reads a token, or gives nil for white space or a comment. `depth` counts the interpolations around it.
  mutating func next(depth: Int) -> CodeToken.Kind? {
    let start = offset
    let byte = peek()
    if byte.isBlank || isAtNoBreakSpace {
      offset += byte.isBlank ? 1 : 2
      return nil
    }
    if byte == "/", peek(1) == "/" || peek(1) == "*" {
      if peek(1) == "/" { skipLine() } else { skipBlockComment() }
      comments.append(start..<min(offset, text.count))
      return nil
    }
    if byte == "\\", language == .objectiveC, peek(1).endsLine {
      offset += 1
      return nil
    }
    if byte == "#", depth == 0, skipDirective() { return .other }
    let literal = language == .swift ? swiftLiteral(depth: depth) : objectiveCLiteral()
    if let literal { return literal }
    offset += 1
    guard byte.isIdentifier else { return .symbol(byte) }
    while peek().isIdentifier, !isAtNoBreakSpace { offset += 1 }
    return .word
  }

  /// In C a backslash at the end of a line joins the next one to it.
  mutating func skipLine() {
    skip { !$0.endsLine }
    while language == .objectiveC, offset < text.count, offset > 0, text[offset - 1] == "\\" {
      offset += peek() == "\r" && peek(1) == "\n" ? 2 : 1
      skip { !$0.endsLine }
    }
  }

  /// Swift's comments nest, and C's do not.
  private mutating func skipBlockComment() {
    var open = 0
    repeat {
      if peek() == "*", peek(1) == "/" {
        open -= 1
        offset += 2
      } else if peek() == "/", peek(1) == "*", open == 0 || language == .swift {
        open += 1
        offset += 2
      } else {
        offset += 1
      }
    } while open > 0 && offset < text.count
  }
}

extension UInt8 {
  var endsLine: Bool { self == "\n" || self == "\r" }
  var isSpaceOrTab: Bool { self == " " || self == "\t" }
  /// Whether this is a space or one of the control characters below it.
  var isBlank: Bool { self <= UInt8(ascii: " ") }
  /// Whether this may be in a name, as every byte outside ASCII may.
  var isIdentifier: Bool { isWordCharacter || self > UInt8(ascii: "\u{7F}") }
}
