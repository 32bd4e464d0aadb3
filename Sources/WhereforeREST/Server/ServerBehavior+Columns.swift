import WhereforeCore

// What a server on PostgreSQL can compare and sort. Its writer and its audit both go by these.
extension ServerBehavior {
  /// The dates whose ISO text the database reads: the years 1 to 9999.
  static let datesOfColumns =
    Timestamp(milliseconds: -62_135_596_800_000)..<Timestamp(milliseconds: 253_402_300_800_000)

  /// Whether the values of one column are found in another as they should be. The database casts them, and sees only
  /// the id of a pointer.
  static func canSelect(_ selected: FieldType, forColumn column: FieldType) -> Bool {
    switch selected {
    case .string: column == .string || column == .array || column.valueType == .pointer
    case .number, .boolean, .pointer: column == selected || column == .array
    case .date, .bytes, .file, .geoPoint, .polygon, .array, .object, .relation, .pointers: false
    }
  }

  /// Why the database would put objects in another order by a key, or nil if it would not.
  static func obstacle(toOrderByColumn path: ResolvedPath, mayBeNull: Bool) -> String? {
    let key = path.path.quoted
    guard path.column != nil else { return "sorts only some types rightly, and no schema gives that of \(key)" }
    if path.type == .string { return "sorts \(key) by the database's collation" }
    guard [.number, .boolean, .date].contains(path.type) else { return "sorts \(key) as text or as JSON" }
    guard mayBeNull, !path.isNeverNull else { return nil }
    return "sorts a nil at the wrong end; add \(path.path) != nil to the condition"
  }

  /// Whether a pattern, as it is written, means to the server what it means to PCRE2: `^\Qab\E` does, and `\bab` not.
  static func columnsReadAlike(_ pattern: RegexPattern) -> Bool {
    var tokens = pattern.tokens[...]
    guard !tokens.isEmpty, pattern.options.isSubset(of: .dotMatchesNewline) else { return false }
    // The server undoes a quotation that ends the pattern, one UTF-16 unit at a time.
    if tokens.last?.text == #"\E"#, let start = tokens.firstIndex(where: { $0.text == #"\Q"# }) {
      let quoted = tokens[(start + 1)...].dropLast().flatMap(\.text.unicodeScalars)
      let isPlain = quoted.allSatisfy { $0.isASCII ? $0 >= " " && $0 != "\\" : $0.value <= 0xFFFF && $0.isLetter }
      guard isPlain, !quoted.isEmpty else { return false }
      tokens = tokens[..<start]
    }
    return tokens.allSatisfy { token in
      switch token.kind {
      case .literal: token.text != "'" && !token.text.hasPrefix(#"\x{"#) && token.text != #"\\"#
      case .symbol("."): !pattern.options.isEmpty
      case .symbol(let sign): sign != "$"
      case .group: ["(", "(?:", "(?=", "(?!", "(?<=", "(?<!"].contains(token.text)
      case .quantifier: token.text.count == 1 || !token.text.hasSuffix("+")
      case .classStart, .classEnd: true
      case .escape, .posixClass, .wordEdge, .ignored: false
      }
    }
  }
}

extension Unicode.Scalar {
  fileprivate var isLetter: Bool { Character(self).isLetter }
}
