import WhereforeCore

// Rows that stand under a key: `{"next":null,"results":[…]}`, or `{"data":{"items":[…]}}` with a root.
extension ChunkScanner {
  /// The keys that lead to the rows.
  private var path: [String] { root ?? ["results"] }

  /// Where the scan stands once it has left them.
  var afterRows: Framing { .afterValue(Framing.Level(depth: path.count, isPastRows: true)) }

  /// Moves past a key, and into its value if that leads to the rows.
  mutating func member(at key: Position, in level: Framing.Level) -> Bool {
    if key[0] == "}", !level.isPastRows { return lacksRows(at: key, in: level) }
    guard let (name, value) = scanner.member(at: key) else { return brokenMember(at: key) }
    guard value < limit else { return broken(.truncated, at: value) }
    if ExactString(name) == ExactString(path[level.depth - 1]) {
      guard !level.isPastRows else { return broken("The key \(name.quoted) is repeated.", at: key) }
      return enter(value, named: name, from: level)
    }
    // Its ACL would not be applied to what was taken for its results.
    if root == nil, Self.objectKeys.contains(name) {
      return broken("This is a key of a row, and not of an export; to read rows, give --root with a dot.", at: key)
    }
    if program.hidesRows, name == "ACL" || name == "_rperm" {
      return broken("This ACL would not be applied to the rows under --root; filter these objects first.", at: key)
    }
    if keysPassed.count < 100 { keysPassed.append(name) }
    if value[0].isOpeningBracket { return move(to: value, .besideRows(level, BracketCount())) }
    guard let end = scanner.nested(at: value, levels: 0) else { return brokenMember(at: key) }
    // A number may go on in the next chunk.
    return (end < limit || chunk.isLast) && move(to: end, .afterValue(level))
  }

  /// Moves past the comma or the brace after a value.
  mutating func separator(at start: Position, in level: Framing.Level) -> Bool {
    if start[0] == "," { return move(to: start + 1, .beforeKey(level)) }
    guard start[0] == "}" else { return broken(.objectSeparator, at: start) }
    guard level.isPastRows else { return lacksRows(at: start, in: level) }
    let outer = Framing.Level(depth: level.depth - 1, isPastRows: true)
    return move(to: start + 1, outer.depth == 0 ? .closed : .afterValue(outer))
  }

  /// Moves through an array or an object beside the rows. It may be larger than memory, so only its brackets are read.
  mutating func skipValue(in level: Framing.Level, after earlier: BracketCount) -> Bool {
    var brackets = earlier
    for place in position..<limit {
      brackets.add(place[0])
      if place[0] == "\n" { scanner.lines += 1 }
      if brackets.open == 0 { return move(to: place + 1, .afterValue(level)) }
    }
    return move(to: limit, .besideRows(level, brackets))
  }

  private mutating func enter(_ value: Position, named name: String, from level: Framing.Level) -> Bool {
    let isLast = level.depth == path.count
    if value[0] == "[", isLast { return move(to: value + 1, .opened(.document)) }
    guard value[0] == "{", root != nil else {
      return broken("The key \(name.quoted) must hold \(isLast ? "an array of rows" : "an object").", at: value)
    }
    guard !isLast else { return move(to: value, .beforeRow(.member)) }
    return move(to: value + 1, .beforeKey(Framing.Level(depth: level.depth + 1, isPastRows: false)))
  }

  private mutating func lacksRows(at end: Position, in level: Framing.Level) -> Bool {
    guard let key = root?[level.depth - 1] else { return broken(Self.onlyContainersFollow, at: end) }
    let hint = Spelling.hint(for: key, among: keysPassed)
    return broken("The object that ends here has no key \(key.quoted), which --root names.\(hint)", at: end)
  }

  private mutating func brokenMember(at key: Position) -> Bool {
    guard let (fault, place) = scanner.failure else { return false }
    guard place - key <= program.limits.rowBytes + Self.lookahead else {
      return report(program.limits.rowTooLarge, at: key, isSkippable: false)
    }
    return broken(fault, at: place)
  }
}

extension JSONScanner {
  /// The name of the key that starts here, and where its value starts. Nil after a failure.
  mutating func member(at key: Position) -> (name: String, value: Position)? {
    guard let end = key[0] == "\"" ? nested(at: key, levels: 0) : fail(.key, at: key),
      let value = take(":", at: end, else: .colon)
    else { return nil }
    let escaped = Bytes(start: key + 1, count: end - key - 2)
    return (Arena.withTemporary { JSONLexeme.unescape(escaped, in: &$0).text.text }, value)
  }
}
