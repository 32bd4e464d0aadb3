import Wherefore

// Lines for the preprocessor, and the code that `#if false` leaves out.
extension CodeTokenizer {
  /// Only this many bytes of a directive are looked at.
  private static let longestDirective = 200

  /// Passes over a directive that holds a condition, prose or no code, and over what is then never compiled.
  /// False if none starts here.
  mutating func skipDirective() -> Bool {
    let (name, condition) = directiveWords()
    switch name {
    case "if", "ifdef", "ifndef":
      takenBranches.append(false)
      skipDeadBranches(from: name, condition)
    case "else", "elif", "elseif":
      hasOtherBranches = true
      skipDeadBranches(from: name, condition)
    case "endif":
      _ = takenBranches.popLast()
      skipLine()
    case "pragma", "warning", "error", "import", "include":
      guard language == .objectiveC else { return false }
      skipLine()
    default: return false
    }
    return true
  }

  /// Moves past the directive that starts a branch, and on to the first branch that may be compiled, or to `#endif`.
  private mutating func skipDeadBranches(from name: String, _ condition: String) {
    var directive = (name: name, rest: condition)
    while directive.name != "endif", offset < text.count {
      skipLine()
      let truth = directive.name == "else" ? true : Self.truth(of: directive.rest)
      guard takenBranches.last == true || truth == false else {
        if truth == true, !takenBranches.isEmpty { takenBranches[takenBranches.count - 1] = true }
        return
      }
      skipBranch()
      directive = directiveWords()
    }
  }

  /// Moves to the `#else`, `#elif` or `#endif` that ends this branch.
  private mutating func skipBranch() {
    var open = 0
    while offset < text.count {
      skip { $0.isBlank }
      let name = peek() == "#" ? directiveWords().name : ""
      if open == 0, name == "endif" || name.hasPrefix("el") { return }
      if name.hasPrefix("if") { open += 1 }
      if name == "endif" { open -= 1 }
      skipLine()
    }
  }

  /// The value of a condition that needs no build settings: `false`, `(0)`, `DEBUG && false`. Nil for any other.
  private static func truth(of condition: String) -> Bool? {
    var terms = condition.filter { !$0.isWhitespace }
    if terms.hasPrefix("("), terms.hasSuffix(")"), terms.count(where: { $0 == "(" }) == 1 {
      terms = String(terms.dropFirst().dropLast())
    }
    if ["true", "1", "!false", "!0"].contains(terms) { return true }
    // What stands in parentheses, as in `os(iOS)`, is one unknown term.
    var depth = 0
    terms = terms.filter { character in
      depth += character == "(" ? 1 : character == ")" ? -1 : 0
      return depth == 0
    }
    guard !terms.contains(where: "|?".contains) else { return nil }
    return terms.split(separator: "&").contains { ["false", "0", "!true", "!1"].contains($0) } ? false : nil
  }

  /// The directive that starts here, up to any comment: `("if", "0")` for `# if 0 // off`.
  private func directiveWords() -> (name: String, rest: String) {
    let line = text.dropFirst(offset + 1).prefix(Self.longestDirective).prefix { !$0.endsLine && $0 != "/" }
    let words = language == .swift ? line : line.drop { $0.isBlank }
    let name = words.prefix(while: \.isLetter)
    return (String(decoding: name, as: UTF8.self), String(decoding: words.dropFirst(name.count), as: UTF8.self))
  }
}
