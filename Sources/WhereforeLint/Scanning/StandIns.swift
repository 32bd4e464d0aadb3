import Wherefore

/// A query's text with something that parses in the place of each splice: `score > %@` for `"score > \(least)"`.
struct StandIns {
  /// What the text around a splice says that it is.
  private enum Role { case quoted, value, comparison, clause, key }

  static let wordOperators: Set = ["IN", "BETWEEN", "CONTAINS", "BEGINSWITH", "ENDSWITH", "LIKE", "MATCHES"]
  /// What may stand before a clause and after one. Nothing is the start or the end of the text.
  private static let beforeClause: Set = ["AND", "OR", "&", "|", "", "NOT", "!"]
  private static let afterClause: Set = ["AND", "OR", "&", "|", "", ")"]
  private static let quantifiers: Set = ["ANY", "ALL", "SOME", "NONE"]

  /// How many bytes beside a splice are looked at.
  private static let reach = 40

  private(set) var text = EmbeddedText()
  /// Where each stand-in starts in that text.
  private(set) var offsets: Set<Int> = []
  /// Where the first splice is in the file that could change what the query means.
  private(set) var placeOfRisk: Int?
  /// Whether there is more than splices.
  let hasOwnText: Bool
  private var openQuote: UInt8?
  private var isEscaped = false

  init(for written: EmbeddedText) {
    hasOwnText = written.splices.isEmpty || written.bytes.contains { !$0.isBlank }
    guard !written.splices.isEmpty else {
      text = written
      return
    }
    var copied = 0
    for splice in written.splices {
      copy(copied..<splice.offset, of: written)
      copied = splice.offset
      add(splice, as: role(before: written.bytes[copied...].prefix(Self.reach)))
    }
    copy(copied..<written.bytes.count, of: written)
    text.end = written.end
  }

  private mutating func copy(_ range: Range<Int>, of written: EmbeddedText) {
    for index in range {
      let byte = written.bytes[index]
      text.append(CollectionOfOne(byte), from: written.places[index])
      if !isEscaped, byte == "'" || byte == "\"" { openQuote = openQuote == byte ? nil : openQuote ?? byte }
      isEscaped = !isEscaped && byte == "\\"
    }
  }

  private mutating func add(_ splice: EmbeddedText.Splice, as role: Role) {
    let key = Placeholders.key(text.bytes.count)
    let standIn =
      switch (splice.kind, role) {
      case (.boundKey, _): "%K"
      case (.boundValue, _), (_, .value): "%@"
      case (_, .comparison): "=="
      case (_, .clause): key + " != nil"
      case (_, .quoted), (_, .key): key
      }
    offsets.insert(text.bytes.count)
    text.append(standIn.utf8, from: splice.place)
    let isValue = role == .quoted || role == .value
    // Programs put whole clauses together with `+`, and the values in those are passed as arguments.
    let isRisky =
      switch splice.kind {
      case .unknown: isValue || !splice.isJoined
      case .keyName: isValue
      case .fixed, .boundValue, .boundKey: false
      }
    if isRisky { placeOfRisk = placeOfRisk ?? splice.place }
  }

  private func role(before rest: ArraySlice<UInt8>) -> Role {
    guard openQuote == nil else { return .quoted }
    let behind = text.bytes.suffix(Self.reach).reversed()
    let previous = Self.word(startingAt: behind.drop { $0.isBlank }, isReversed: true)
    if "=<>]{,+-*/".hasBytes(of: previous) && !previous.isEmpty || Self.wordOperators.contains(previous) {
      return .value
    }
    let startsClause = Self.beforeClause.contains(
      Self.word(startingAt: behind.drop { $0.isBlank || $0 == "(" }, isReversed: true))
    let following = Self.word(startingAt: rest.drop { $0.isBlank }, isReversed: false)
    if startsClause { return Self.afterClause.contains(following) ? .clause : .key }
    if previous == "(" { return following == ")" ? .value : .key }
    let standsApart = behind.first?.isBlank == true && !Self.quantifiers.contains(previous)
    return standsApart ? .comparison : .key
  }

  /// The word or the one sign that some bytes start with, in upper case.
  private static func word(startingAt bytes: some Collection<UInt8>, isReversed: Bool) -> String {
    let letters = bytes.first?.isWordCharacter == true ? bytes.prefix(while: \.isWordCharacter) : bytes.prefix(1)
    return String(decoding: isReversed ? letters.reversed() : Array(letters), as: UTF8.self).uppercased()
  }
}
