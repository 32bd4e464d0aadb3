/// How the parts of a regular expression are spelled for PostgreSQL. Sets are written out, so that no locale has a say.
///
///     PostgresSyntax.direct.atom(ScalarSet(of: "'é".scalars))         // [\'\u00E9]
///     PostgresSyntax.throughParse.atom(ScalarSet(of: "'é".scalars))   // [\x27é]
package enum PostgresSyntax: Sendable {
  /// For a pattern that reaches the database as it is.
  case direct
  /// For Parse's `$regex`. The server edits a pattern's apostrophes and backslashes, and pastes it into its SQL. Only
  /// the syntax that has been checked on a real server is used.
  case throughParse

  /// What no text in PostgreSQL holds.
  private static let unstorable = ScalarSet.surrogates.union(ScalarSet(of: [0]))

  /// An atom that matches any one of the scalars.
  package func atom(_ set: ScalarSet) -> String {
    switch self {
    case .direct: Self.directAtom(set)
    case .throughParse: Self.atomThroughParse(set)
    }
  }

  /// The assertion for `\b`, or for `\B`.
  func wordBoundary(isNegated: Bool) -> String {
    guard self == .throughParse else { return isNegated ? #"\Y"# : #"\y"# }
    let boundary = RegexPattern.boundary(of: Self.word)
    return isNegated ? "(?!\(boundary))" : boundary
  }

  /// The assertion for the start of a word, or for its end.
  func wordEdge(isStart: Bool) -> String {
    guard self == .throughParse else { return isStart ? #"\m"# : #"\M"# }
    return isStart ? "(?<!\(Self.word))(?=\(Self.word))" : "(?<=\(Self.word))(?!\(Self.word))"
  }

  private static let word = "[0-9A-Z_a-z]"

  private static func directAtom(_ set: ScalarSet) -> String {
    if let only = set.only { return directSpelling(of: only) }
    guard !set.isEmpty else { return #"[^\u0000-\U0010FFFF]"# }
    let isInverted = set.isOpenEnded && !set.inverted.isEmpty
    var items = isInverted ? "^" : ""
    for range in (isInverted ? set.inverted : set).ranges {
      items += directSpelling(of: range.lowerBound)
      if range.count > 1 { items += "-" + directSpelling(of: range.upperBound) }
    }
    return "[\(items)]"
  }

  private static func directSpelling(of scalar: UInt32) -> String {
    if scalar == UInt8(ascii: "\n") { return "\\n" }
    let printable = UInt8(ascii: " ")...UInt8(ascii: "~")
    guard let byte = UInt8(exactly: scalar), printable.contains(byte) else {
      return scalar > 0xFFFF ? "\\U" + scalar.padded(to: 8, radix: 16) : "\\u" + scalar.padded(to: 4, radix: 16)
    }
    let character = String(Unicode.Scalar(byte))
    return byte.isWordCharacter || byte == " " ? character : "\\" + character
  }

  private static func atomThroughParse(_ set: ScalarSet) -> String {
    let held = set.subtracting(unstorable)
    let lacked = set.inverted.subtracting(unstorable)
    if lacked.isEmpty { return "." }
    if let only = held.only, !needsHexadecimal(only) {
      return spellingThroughParse(of: only, followsHexadecimal: false)
    }
    let isInverted = held.isEmpty || held.isOpenEnded
    var items = isInverted ? "^" : ""
    var followsHexadecimal = false
    func add(_ scalar: UInt32) {
      let spelling = spellingThroughParse(of: scalar, followsHexadecimal: followsHexadecimal)
      followsHexadecimal = spelling.hasPrefix("\\x")
      items += spelling
    }
    for range in (isInverted ? lacked : held).ranges {
      add(range.lowerBound)
      guard range.count > 1 else { continue }
      items += "-"
      followsHexadecimal = false
      add(range.upperBound)
    }
    return "[\(items)]"
  }

  private static func needsHexadecimal(_ scalar: UInt32) -> Bool {
    guard let byte = UInt8(exactly: scalar) else { return false }
    let isControl = byte < UInt8(ascii: " ") || byte == 0x7F
    return byte == "'" || byte == "\\" || (isControl && byte != "\n")
  }

  /// PostgreSQL's `\x` takes every hexadecimal digit that follows, so such a digit is itself escaped.
  private static func spellingThroughParse(of scalar: UInt32, followsHexadecimal: Bool) -> String {
    guard scalar < 0x80 else { return String(scalars: [scalar]) }
    let wouldJoin = followsHexadecimal && UInt8(exactly: scalar)?.hexValue != nil
    guard needsHexadecimal(scalar) || wouldJoin else { return directSpelling(of: scalar) }
    return "\\x" + scalar.padded(to: 2, radix: 16)
  }
}
