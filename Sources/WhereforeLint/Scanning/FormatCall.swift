import Wherefore

/// A call that takes a query as text, spelled as in `filter`, `fetch(format:)` or `objectsInRealm:where:`.
struct FormatCall: Hashable, Sendable {
  /// Whose grammar the text is in, and what becomes of an interpolated value such as `\(name)`.
  enum Dialect: Sendable {
    /// `NSPredicate(format:)`, which parses the text after Swift has spliced values into it.
    case foundation
    /// `Condition(format:)`, which binds what is interpolated.
    case format
    /// `Condition(parsing:)`, which also gets its text with the values spliced in.
    case text
    /// `Condition(parseWhere:)`, whose text is JSON.
    case parseWhere
  }

  let spelling: String
  /// The function's name, or the first piece of the selector.
  let name: String
  /// The label or the piece of the selector that stands before the text. Nil for the first argument.
  let label: String?
  let dialect: Dialect
  /// Whether other calls have the same name, so that only one whose text looks like a query takes one.
  var needsText = false

  static let foundation = [
    "NSPredicate(format:)", "NSCompoundPredicate(format:)", "NSComparisonPredicate(format:)", "predicateWithFormat:",
  ].compactMap { FormatCall($0) }

  /// These are looked for only in files that import Wherefore, since `Condition` is a common name.
  static let wherefore = [
    FormatCall("Condition(format:)", dialect: .format), FormatCall("Condition(parsing:)", dialect: .text),
    FormatCall("Condition(parseWhere:)", dialect: .parseWhere),
  ].compactMap { $0 }

  /// These are looked for only in files that import Realm.
  static let realm = [
    "filter(_:)", "index(matching:)", "objectsWhere:", "objectsInRealm:where:", "indexOfObjectWhere:",
  ]
  .compactMap { spelling in
    var call = FormatCall(spelling)
    call?.needsText = !spelling.hasSuffix("here:")
    return call
  }

  init?(_ spelling: String, dialect: Dialect = .foundation) {
    let pieces = spelling.utf8.split { "():".utf8.contains($0) }
    let words = pieces.map { String(decoding: $0, as: UTF8.self) }
    guard let name = words.first?.parts(separatedBy: ".").last else { return nil }
    for word in [name] + words.dropFirst() {
      guard !word.isEmpty, word.utf8.allSatisfy(\.isIdentifier) else { return nil }
    }
    self.spelling = spelling
    self.name = name
    self.dialect = dialect
    label = words.count > 1 && words.last != "_" ? words.last : nil
  }
}
