import WhereforeCore

/// What a test shows of the objects that pass it: for `level IN {3, 5}`, that `level` has one of two tokens.
struct Clue {
  /// How much a clue is likely to narrow the search, from the most to the least.
  enum Kind: Comparable {
    /// `owner == 'u1'`
    case equality
    /// A range with two ends, a prefix or a region.
    case area
    /// Text that may stand anywhere in a string, or in an array.
    case search
    /// The viewer, whom an ACL must name.
    case readers
    /// An equality with a Boolean or with nil, which many objects pass.
    case commonEquality
  }

  /// Longer prefixes are cut to this, so that there are only so many facets.
  private static let longestPrefix = 128

  let kind: Kind
  let facet: Facet
  let tokens: [Token]

  private init(_ kind: Kind, _ path: FieldPath, _ reading: Facet.Reading, tokens: [Token]) {
    self.kind = kind
    self.facet = Facet(path: path, reading: reading)
    self.tokens = tokens
  }

  init(_ audience: Screen.Audience) {
    let tokens = audience.readers.map { $0.text.withBytes(Token.init(text:)) }
    self.init(.readers, FieldPath(["ACL"]), .readers, tokens: tokens + (audience.mayGainRoles ? [.anyRole] : []))
  }

  /// Nil for a test that no facet suits. A range is read by ``init(from:to:)``.
  init?(_ test: ValueTest, at path: FieldPath) {
    switch test {
    case .oneOf(let values, let options): self.init(values: values, options, at: path)
    case .contains(.string(let needle), let options, _): self.init(needle: needle, options, at: path)
    case .contains(let needle, _, _): self.init(values: [needle], [], at: path)
    case .text(let pattern): self.init(pattern, at: path)
    case .regex(let pattern):
      guard let outline = pattern.outline else { return nil }
      self.init(outline, at: path)
    case .within(let region, _):
      let (grid, squares) = Grid.covering(region)
      self.init(.area, path, .square(grid), tokens: squares)
    case .exists, .ordered, .hasElementOutside, .encloses, .inSubquery, .related, .search, .grantsRead: return nil
    }
  }

  /// The clue of two bounds on one scale. Nil if they leave nothing between them, as only an array can then pass.
  init?(from lower: Bound, to upper: Bound) {
    guard lower.position <= upper.position else { return nil }
    func stretches(_ droppedBits: Int) -> ClosedRange<Token> {
      (lower.position >> droppedBits)...(upper.position >> droppedBits)
    }
    let droppedBits =
      stride(from: 0, to: 62, by: 2).first { stretches($0).upperBound - stretches($0).lowerBound < 4 } ?? 62
    let reading = Facet.Reading.stretch(lower.side.scale, droppedBits: droppedBits)
    self.init(.area, lower.side.path, reading, tokens: Array(stretches(droppedBits)))
  }

  private init?(values: [QueryValue], _ options: TextOptions, at path: FieldPath) {
    guard !values.contains(where: { $0.type == .array || $0.type == .object }) else { return nil }
    // In plain JSON such a list also matches the other spellings of a date that it has as text.
    if values.contains(where: { $0.type == .date }), values.contains(where: { $0.dateInText != nil }) { return nil }
    let tokens = Arena.withTemporary { arena in
      values.map { Token(value: Cell(constant: $0, in: &arena), options, in: &arena) }
    }
    let isCommon = values.contains { $0.type == .boolean || $0.type == .null }
    self.init(isCommon ? .commonEquality : .equality, path, .value(options), tokens: tokens)
  }

  private init?(needle: String, _ options: TextOptions, at path: FieldPath) {
    let folded = options.fold(needle)
    guard let run = Self.run(in: folded) else { return nil }
    let tokens = [folded.withBytes(Token.init(text:)), run.token].uniqued()
    self.init(.search, path, .elementOrRun(length: run.length, options), tokens: tokens)
  }

  private init?(_ pattern: TextPattern, at path: FieldPath) {
    let pieces = pattern.folded.pieces
    let literals = pieces.compactMap { if case .literal(let text) = $0 { text.text } else { nil } }
    guard let longest = literals.max(by: { $0.utf8.count < $1.utf8.count }), let run = Self.run(in: longest) else {
      return nil
    }
    guard case .literal(let start) = pieces.first, start.text.utf8.count >= min(run.length, 3) else {
      self.init(.search, path, .run(length: run.length, pattern.options), tokens: [run.token])
      return
    }
    let length = min(start.text.utf8.count, Self.longestPrefix)
    let token = start.text.withBytes { Token(text: $0.part(0..<length)) }
    self.init(.area, path, .prefix(length: length, pattern.options), tokens: [token])
  }

  /// The last bytes of a text. There are few lengths, since each costs a pass over the object's string.
  private static func run(in text: String) -> (length: Int, token: Token)? {
    text.withBytes { bytes in
      guard let length = [8, 4, 3, 2, 1].first(where: { $0 <= bytes.count }) else { return nil }
      return (length, Token(text: bytes.part(bytes.count - length..<bytes.count)))
    }
  }
}

/// One end of a range, such as `score > 1000`.
struct Bound {
  let side: Side
  let position: UInt64

  /// Nil for any other test.
  init?(_ test: ValueTest, at path: FieldPath) {
    guard case .ordered(let inequality, let value, let options) = test, let scale = Scale(for: value, options),
      let position = Arena.withTemporary({ scale.position(of: Cell(constant: value, in: &$0), in: &$0) })
    else { return nil }
    self.side = Side(path: path, scale: scale, isUpper: inequality.admits(.less))
    self.position = position
  }

  func isOnSameScale(as other: Bound) -> Bool { side.path == other.side.path && side.scale == other.side.scale }
}
