// Classes, and the escapes that stand for one scalar or for one of a set.
extension PortableRegexWriter {
  static let verticalSpace = ICUSet(ends: "\n\r\u{85}\u{85}\u{2028}\u{2029}")
  private static let horizontalSpace = ICUSet(
    ends: "\t\t  \u{A0}\u{A0}\u{1680}\u{1680}\u{180E}\u{180E}\u{2000}\u{200A}\u{202F}\u{202F}\u{205F}\u{205F}"
      + "\u{3000}\u{3000}")
  private static let unicodeSpace = ICUSet.union(of: [horizontalSpace, verticalSpace])

  /// One member of a class: `a`, `\d`, or a `-` that may make a range.
  private enum Member {
    case scalar(UInt32)
    case set(ICUSet)
    case hyphen

    var scalar: UInt32? {
      switch self {
      case .scalar(let scalar): scalar
      case .hyphen: UInt32(UInt8(ascii: "-"))
      case .set: nil
      }
    }
  }

  /// PCRE2 folds one scalar to one, so the engine's own folding, in which `ß` is `ss`, is never asked for.
  func cased(_ set: ScalarSet) -> ScalarSet { tokenizer.mode.contains(.caseInsensitive) ? set.ignoringCase : set }

  /// Reads a class up to its `]`. Case affects its letters and ranges, but not its named sets.
  mutating func bracketedSet(_ start: RegexToken) throws(QueryError) -> ICUSet {
    if start.text == "[", seesPOSIXName { throw invalid("a name such as [:alpha:] stands only inside a class") }
    var members = try classMembers()[...]
    var ranges: [ClosedRange<UInt32>] = []
    var sets: [ICUSet] = []
    while let member = members.popFirst() {
      var end = member
      if case .hyphen = members.first, let next = members.dropFirst().first {
        end = next
        members.removeFirst(2)
      } else if case .set(let set) = member {
        sets.append(set)
        continue
      }
      guard let first = member.scalar, let last = end.scalar, first <= last else {
        throw invalid("a range in a class is not valid")
      }
      ranges.append(first...last)
    }
    let set = ICUSet.union(of: sets + [ICUSet(cased(ScalarSet(ranges)))])
    return start.startsInvertedClass ? set.inverted : set
  }

  private mutating func classMembers() throws(QueryError) -> [Member] {
    var members: [Member] = []
    var tokens: [RegexToken] = []
    while let token = try nextToken() {
      tokens.append(token)
      switch token.kind {
      case .classEnd:
        try checkNegatedSets(among: tokens)
        return members
      case .symbol: members.append(.hyphen)
      case .posixClass: members.append(.set(try posixSet(token.text)))
      case .escape(let letter): members.append(try member(escapedBy: letter, token))
      case .literal(let scalar):
        if token.text == "[", !tokenizer.isQuoting, seesPOSIXName { throw invalid("a POSIX class is not known") }
        members.append(.scalar(scalar.value))
      case .ignored:
        if token.text == #"\E"# { try checkQuoteEnd(after: members) }
      case .group, .quantifier, .classStart, .wordEdge: throw invalid("a class is not closed")
      }
    }
    throw invalid("a class is not closed")
  }

  /// PCRE2 does not always look past a `\E` for a range.
  private func checkQuoteEnd(after members: [Member]) throws(QueryError) {
    let followsScalar = members.last?.scalar != nil
    var followsSetAndHyphen = false
    if case .hyphen = members.last, case .set = members.dropLast().last { followsSetAndHyphen = true }
    if !followsScalar || followsSetAndHyphen { throw refusal(of: #"\E at this place in a class"#) }
  }

  /// In a class such as `[\W[:digit:]]` or `[^\S\p{Zs}]`, some versions of PCRE2 forget that the negated set holds
  /// every scalar above U+00FF. There is then no one answer to agree with.
  private func checkNegatedSets(among tokens: [RegexToken]) throws(QueryError) {
    let posixClasses = tokens.filter { $0.kind == .posixClass }
    let hasNegatedSet =
      tokens.contains { [#"\D"#, #"\S"#, #"\W"#].contains($0.text) } || posixClasses.contains { $0.text.contains("^") }
    let hasProperty = tokens.contains { $0.kind == .escape("p") || $0.kind == .escape("P") }
    let hasPlainPOSIXClass = posixClasses.contains { !$0.text.contains("^") }
    if !hasUnicodeClasses, hasNegatedSet, hasProperty || hasPlainPOSIXClass {
      throw refusal(of: #"a class that has \D, \S, \W or [:^name:] beside \p or [:name:]"#)
    }
  }

  private mutating func member(escapedBy letter: Unicode.Scalar, _ token: RegexToken) throws(QueryError) -> Member {
    if let scalar = try escapedScalar(letter, token) { return .scalar(scalar) }
    if let set = try escapedSet(letter, token) { return .set(set) }
    switch letter {
    case "b": return .scalar(Self.backspace)
    case "1"..."9", "g", "k": throw refusal(of: "this escape in a class")
    default: throw invalid("an escape is not allowed in a class")
    }
  }

  /// Whether PCRE2 takes the `[` that was just read for the start of `[:name:]`, `[.name.]` or `[=name=]`.
  private var seesPOSIXName: Bool {
    var rest = tokenizer.scalars[tokenizer.offset...]
    guard let mark = rest.popFirst(), mark == ":" || mark == "." || mark == "=" else { return false }
    while let scalar = rest.popFirst(), let next = rest.first {
      if scalar == "]" || scalar == "[" && next == mark { return false }
      if scalar == mark, next == "]" { return true }
      if scalar == "\\", next == "]" || next == "\\" { rest.removeFirst() }
    }
    return false
  }

  private static let backspace: UInt32 = 8
  private static let controls: [Unicode.Scalar: UInt32] = ["a": 7, "e": 27, "f": 12]

  /// The scalar of `\e`, `\cA`, `\012` or `\o{12}`. Nil for an escape of another kind.
  func escapedScalar(_ letter: Unicode.Scalar, _ token: RegexToken) throws(QueryError) -> UInt32? {
    let argument = String(token.text.unicodeScalars.dropFirst(2))
    var value: UInt32?
    switch letter {
    case "0" where argument.utf8.count <= 2: value = UInt32("0" + argument, radix: 8)
    case "o" where argument.hasSuffix("}") && argument != "{}":
      value = UInt32("0" + argument.dropFirst().dropLast(), radix: 8)
    case "c":
      guard let byte = argument.utf8.only, byte.isLetter else { break }
      value = UInt32(byte & 0x1F)
    // The tokenizer has made a literal of every well-formed `\x`.
    case "0", "o", "x": break
    default: return Self.controls[letter]
    }
    guard let value, Unicode.Scalar(value) != nil else { throw refusal(of: "this spelling of a character") }
    return value
  }

  /// The set of `\d`, `\p{Lu}` or their like. Nil for an escape of another kind.
  mutating func escapedSet(_ letter: Unicode.Scalar, _ token: RegexToken) throws(QueryError) -> ICUSet? {
    let set: ICUSet
    switch letter {
    case "d", "D": set = try posixSet(named: "digit")
    case "s", "S": set = try posixSet(named: "space")
    case "w", "W": set = try posixSet(named: "word")
    case "h", "H": set = Self.horizontalSpace
    case "v", "V": set = Self.verticalSpace
    case "p", "P": set = try propertySet(String(token.text.unicodeScalars.dropFirst(2)))
    default: return nil
    }
    return letter.properties.isUppercase ? set.inverted : set
  }

  /// The set of `[:alpha:]` or `[:^alpha:]`.
  private func posixSet(_ text: String) throws(QueryError) -> ICUSet {
    let name = String(text.unicodeScalars.dropFirst(2).dropLast(2))
    return name.hasPrefix("^") ? try posixSet(named: String(name.dropFirst())).inverted : try posixSet(named: name)
  }

  private func posixSet(named name: String) throws(QueryError) -> ICUSet {
    let ignoresCase = tokenizer.mode.contains(.caseInsensitive)
    guard let ascii = ScalarSet(posixClass: name, ignoringCase: ignoresCase) else {
      throw invalid("a POSIX class is not known")
    }
    guard hasUnicodeClasses else { return ICUSet(ascii) }
    guard let set = Self.unicodeClasses[name] else { throw refusal(of: "this class under (*UCP)") }
    return set
  }

  /// What the POSIX classes mean under `(*UCP)`, where every version of PCRE2 agrees.
  private static let unicodeClasses: [String: ICUSet] = [
    "alnum": .property("L", "N"), "alpha": .property("L"), "blank": horizontalSpace, "cntrl": .property("Cc"),
    "digit": .property("Nd"), "lower": .property("Ll"), "space": unicodeSpace, "upper": .property("Lu"),
  ]

  /// The set of what follows `\p`: `L`, `{Lu}`, `{^Greek}`, `{sc=Han}`.
  private mutating func propertySet(_ argument: String) throws(QueryError) -> ICUSet {
    guard argument.hasPrefix("{") else { return try propertySet(named: argument) }
    guard argument.hasSuffix("}") else { throw invalid(#"a \p{ is not closed"#) }
    let name = String(argument.dropFirst().dropLast())
    return name.hasPrefix("^")
      ? try propertySet(named: String(name.dropFirst())).inverted : try propertySet(named: name)
  }

  private mutating func propertySet(named written: String) throws(QueryError) -> ICUSet {
    guard written.utf8.allSatisfy({ $0.isWordCharacter || " -&=:".utf8.contains($0) }) else {
      throw invalid("a property is not known")
    }
    let name = ICUSet.loose(written)
    if tokenizer.mode.contains(.caseInsensitive), ["lu", "ll", "lt"].contains(name) {
      throw refusal(of: "this spelling of a property while ignoring case")
    }
    if let set = Self.properties[name] { return set }
    guard !Self.unportableProperties.contains(name) else { throw refusal(of: "this property") }
    if ICUSet.binaryProperties.contains(name) { return .property(name) }

    let words = name.split(omittingEmptySubsequences: false) { $0 == "=" || $0 == ":" }.map(String.init)
    guard words.count <= 2, let value = words.last, !value.isEmpty, value.utf8.allSatisfy(\.isLetter),
      !Self.scriptsWithoutScalars.contains(value)
    else { throw invalid("a property is not known") }
    let names: [String]
    switch words.dropLast().first {
    case "sc", "script": names = ["sc=" + value]
    // To PCRE2 a script's extensions include the script, which in ICU those of Common and Inherited do not.
    case nil, "scx", "scriptextensions": names = ["sc=" + value, "scx=" + value]
    case "bc", "bidiclass": names = ["bc=" + value]
    default: throw invalid("a property is not known")
    }
    result.uncheckedProperties.formUnion(names)
    return .listed(ScalarSet([]), properties: names)
  }

  /// The general categories and PCRE2's own names, in lower case.
  private static let properties: [String: ICUSet] = {
    let cased = ICUSet.property("Lu", "Ll", "Lt")
    var sets: [String: ICUSet] = [
      "l&": cased, "lc": cased, "xan": .property("L", "N"), "xsp": unicodeSpace, "xps": unicodeSpace,
    ]
    let categories =
      "L Lu Ll Lt Lm Lo M Mn Mc Me N Nd Nl No P Pc Pd Ps Pe Pi Pf Po S Sm Sc Sk So Z Zs Zl Zp C Cc Cf Co Cs Cn"
    for name in categories.parts(separatedBy: " ") { sets[name.lowercased()] = .property(name) }
    let shared = "any ascii alpha alphabetic lower lowercase upper uppercase space wspace whitespace hex hexdigit ahex"
    for name in shared.parts(separatedBy: " ") + ["asciihexdigit"] {
      sets[name] = ICUSet.named(name, ignoringCase: false)
    }
    return sets
  }()

  /// ICU lacks these, or gives them other scalars.
  private static let unportableProperties = ["xwd", "xuc", "bidim", "bidimirrored"]

  /// Codes that ICU takes for scripts with no scalars, and PCRE2 for mistakes.
  private static let scriptsWithoutScalars = [
    "hanb", "hans", "hant", "hrkt", "jamo", "jpan", "kore", "zmth", "zsye", "zsym",
  ]
}
