/// Respells a PCRE2 pattern for PostgreSQL, whose syntax looks the same and often means something else.
///
/// The `\b(\d+)` of PCRE2 becomes `\y(?:[0-9]+)`.
///
/// Only whether there is a match is asked, so captures and laziness are dropped. Whatever depends on the order in
/// which a backtracking engine tries things, as back-references and atomic groups do, is refused.
package struct RegexTranslator {
  /// A bracket that is open, such as `(?i:`, or else the whole pattern.
  private struct Group {
    var options: RegexOptions
    var isAssertion = false
    /// Whether it is a look-behind, or stands in one.
    var looksBehind = false
    /// About how many states the automaton has for it so far.
    var size = 0
    /// The states of the last atom. Nil where a quantifier may not follow.
    var lastAtom: Int?
  }

  /// PostgreSQL unrolls counted repeats, and gives up on an automaton that grows too large.
  static let limits = (count: 255, size: 2000, depth: 50)
  /// An assertion multiplies the states around it, so it counts as this many.
  private static let assertionSize = 20
  /// From this count on, a repeated group beside an assertion could hold up a server that others share.
  private static let oftenRepeated = 9

  private let syntax: PostgresSyntax
  private var tokens: ArraySlice<RegexToken>
  private var group: Group
  private var enclosing: [Group] = []
  private var hasUnicodeClasses = false
  private var hasAssertion = false
  private var repeatsGroupOften = false
  private var output = ""

  package static func translate(_ pattern: RegexPattern, syntax: PostgresSyntax) throws(Refusal) -> String {
    var translator = Self(
      syntax: syntax, tokens: pattern.tokens.filter { $0.kind != .ignored }[...], group: Group(options: pattern.options)
    )
    while let token = translator.tokens.popFirst() {
      try translator.translate(token)
      guard translator.group.size <= limits.size, translator.enclosing.count <= limits.depth else {
        throw Refusal(code: .targetLimit, message: "This regular expression is too large for PostgreSQL.")
      }
    }
    guard translator.enclosing.isEmpty else { throw refusal(of: "an unclosed group") }
    guard syntax == .direct || !translator.hasAssertion || !translator.repeatsGroupOften else {
      let message = "PostgreSQL may take exponential time on a group that is repeated so often beside an anchor."
      throw Refusal(code: .targetLimit, message: message)
    }
    return translator.output
  }

  private static func refusal(of feature: String) -> Refusal {
    Refusal(message: "PostgreSQL's regular expressions have nothing that means the same as \(feature).")
  }

  private mutating func translate(_ token: RegexToken) throws(Refusal) {
    let isMultiline = group.options.contains(.multiline)
    switch token.kind {
    case .literal(let scalar): add(atom: syntax.atom(cased(ScalarSet(of: [scalar.value]))))
    case .symbol("."): add(atom: group.options.contains(.dotMatchesNewline) ? "." : #"[^\n]"#)
    case .symbol("^") where isMultiline: add(assertion: #"(?:^|(?<=\n)(?=.))"#)
    case .symbol("$") where isMultiline: add(assertion: #"(?=\n|$)"#)
    case .symbol("^"), .escape("A"): add(assertion: "^")
    case .symbol("$"), .escape("Z"): add(assertion: #"(?=\n?$)"#)
    case .escape("z"): add(assertion: "$")
    case .escape("b") where !hasUnicodeClasses: add(assertion: syntax.wordBoundary(isNegated: false))
    case .escape("B") where !hasUnicodeClasses: add(assertion: syntax.wordBoundary(isNegated: true))
    case .wordEdge(let isStart) where !hasUnicodeClasses: add(assertion: syntax.wordEdge(isStart: isStart))
    case .symbol("|"):
      guard syntax == .direct || !group.looksBehind else { throw Self.refusal(of: "alternatives in a look-behind") }
      output += "|"
      group.lastAtom = nil
    case .symbol(")"): try closeGroup()
    case .group: try openGroup(token.text)
    case .quantifier: try repeatAtom(token.text)
    case .classStart: add(atom: syntax.atom(try characterClass(isInverted: token.startsInvertedClass)))
    default: add(atom: syntax.atom(try namedSet(token)))
    }
  }

  private mutating func add(atom: String) {
    output += atom
    group.size += 1
    group.lastAtom = 1
  }

  private mutating func add(assertion: String) {
    // A leading `^` is no hindrance.
    if assertion != "^" || !output.isEmpty { hasAssertion = true }
    output += assertion
    group.size += Self.assertionSize
    group.lastAtom = nil
  }

  private func cased(_ set: ScalarSet) -> ScalarSet {
    group.options.contains(.caseInsensitive) ? set.ignoringCase : set
  }

  private mutating func openGroup(_ text: String) throws(Refusal) {
    if text == "(*UCP)" {
      hasUnicodeClasses = true
      return
    }
    var inner = Group(options: group.options, isAssertion: ["(?=", "(?!", "(?<=", "(?<!"].contains(text))
    inner.looksBehind = group.looksBehind || text == "(?<=" || text == "(?<!"
    if inner.isAssertion { hasAssertion = true }
    if text == "(?", tokens.first?.text == "<" {
      // A named group, whose name is dropped.
      tokens = tokens.drop { $0.text != ">" }.dropFirst()
    } else if text != "(", !inner.isAssertion {
      inner.options = try options(switchedBy: text)
      // `(?i)` opens nothing, and changes the rest of the group that it is in.
      if !text.hasSuffix(":") {
        group.options = inner.options
        group.lastAtom = nil
        return
      }
    }
    output += inner.isAssertion ? text : "(?:"
    enclosing.append(group)
    group = inner
  }

  /// The current options, as an opening such as `(?i-s:` or `(?i)` changes them.
  private func options(switchedBy text: String) throws(Refusal) -> RegexOptions {
    let letters = String(text.dropFirst(2).dropLast())
    let switches = letters.parts(separatedBy: "-").map(RegexOptions.init(letters:))
    guard text.hasPrefix("(?"), text.hasSuffix(":") || text.hasSuffix(")"), switches.count <= 2,
      !switches.contains(nil), !text.contains("xx")
    else { throw Self.refusal(of: "this kind of group") }
    var options = group.options
    if let turnedOn = switches[0] { options.formUnion(turnedOn) }
    if switches.count == 2, let turnedOff = switches[1] { options.subtract(turnedOff) }
    return options
  }

  private mutating func closeGroup() throws(Refusal) {
    guard var outer = enclosing.popLast() else { throw Self.refusal(of: "an unopened group") }
    outer.size += group.size + (group.isAssertion ? Self.assertionSize : 1)
    outer.lastAtom = group.isAssertion ? nil : group.size + 1
    output += ")"
    group = outer
  }

  private mutating func repeatAtom(_ text: String) throws(Refusal) {
    guard let atom = group.lastAtom else { throw Self.refusal(of: "a repeated assertion or quantifier") }
    guard text.count == 1 || !text.hasSuffix("+") else { throw Self.refusal(of: "a possessive quantifier") }
    let greedy = text.count > 1 && text.hasSuffix("?") ? String(text.dropLast()) : text
    let counts = greedy.split { !$0.isNumber }.map { Int($0) ?? .max }
    guard counts.allSatisfy({ $0 <= Self.limits.count }), counts == counts.inOrder() else {
      throw Self.refusal(of: "a count above \(Self.limits.count)")
    }
    if atom > 1, counts.contains(where: { $0 >= Self.oftenRepeated }) { repeatsGroupOften = true }
    output += greedy
    group.size += atom * (counts.last ?? 1)
    group.lastAtom = nil
  }

  /// Case affects the letters and ranges in a class, but not the named sets.
  private mutating func characterClass(isInverted: Bool) throws(Refusal) -> ScalarSet {
    var ranges: [ClosedRange<UInt32>] = []
    var named = ScalarSet([])
    while let token = tokens.popFirst() {
      if token.kind == .classEnd {
        let set = cased(ScalarSet(ranges)).union(named)
        return isInverted ? set.inverted : set
      }
      guard let first = token.scalar else {
        named = named.union(try namedSet(token))
        continue
      }
      var last = first
      if tokens.first?.kind == .symbol("-") {
        guard let end = tokens.dropFirst().first?.scalar, end >= first else { throw Self.refusal(of: "this range") }
        last = end
        tokens = tokens.dropFirst(2)
      }
      ranges.append(first...last)
    }
    throw Self.refusal(of: "an unclosed class")
  }

  private func namedSet(_ token: RegexToken) throws(Refusal) -> ScalarSet {
    var set: ScalarSet?
    var isInverted = false
    if case .escape(let letter) = token.kind {
      let name = String(token.text.dropFirst(2).filter { $0 != "{" && $0 != "}" })
      let lowered = letter.properties.lowercaseMapping
      set = lowered == "p" ? ScalarSet(property: name) : Self.escapedClasses[lowered].flatMap(posix)
      isInverted = letter.properties.isUppercase
    } else if token.kind == .posixClass {
      set = posix(String(token.text.filter(\.isLetter)))
      isInverted = token.text.contains("^")
    }
    guard let set else { throw Self.refusal(of: "a back-reference, a script or one of the rarer escapes") }
    return isInverted ? set.inverted : set
  }

  private func posix(_ name: String) -> ScalarSet? {
    guard hasUnicodeClasses else {
      return ScalarSet(posixClass: name, ignoringCase: group.options.contains(.caseInsensitive))
    }
    if name == "space" { return ScalarSet(property: "Z")?.union(ScalarSet(ends: "\t\r\u{85}\u{85}\u{180E}\u{180E}")) }
    return ["digit": "Nd", "alpha": "L"][name].flatMap(ScalarSet.init(property:))
  }

  /// The POSIX class that each of `\d`, `\s` and `\w` stands for.
  private static let escapedClasses = ["d": "digit", "s": "space", "w": "word"]
}

extension RegexToken {
  /// What this stands for in a class, if that is one scalar.
  fileprivate var scalar: UInt32? {
    if case .literal(let scalar) = kind { return scalar.value }
    return kind == .symbol("-") ? UInt32(UInt8(ascii: "-")) : nil
  }
}
