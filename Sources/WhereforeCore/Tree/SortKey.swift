/// A key to sort by, and its direction: `query.order(by: .descending("score"), .ascending("name"))`.
public struct SortKey: Hashable, Sendable {
  private let name: ExactString

  /// The key, which may be dotted: `"stats.hp"` for `.ascending("stats.hp")`.
  public var key: String { name.text }

  /// Whether the greatest comes first: true for `.descending("score")`.
  public let isDescending: Bool

  /// The differences between strings that do not count: `.caseInsensitive` sorts `adam` before `Bob`.
  public let options: TextOptions

  /// The error for a Swift key path that maps to no key, which the query throws when it is run.
  package var fault: QueryError?
  /// The class of the model whose property this is. It takes no part in equality.
  package var className: ExactString?
  /// Whether a model has shown that the path goes past a pointer. It takes no part in equality either.
  package var passesPointer = false

  package init(_ key: String, isDescending: Bool, options: TextOptions = []) {
    self.name = ExactString(key)
    self.isDescending = isDescending
    self.options = options.intersection([.caseInsensitive, .diacriticInsensitive])
  }

  /// Least first: `.ascending("name")`.
  /// Null and missing come before every value, and an array sorts by its least element.
  public static func ascending(_ key: String) -> SortKey { SortKey(key, isDescending: false) }

  /// Greatest first: `.descending("score")`.
  /// Null and missing come after every value, and an array sorts by its greatest element.
  public static func descending(_ key: String) -> SortKey { SortKey(key, isDescending: true) }

  /// Least first, with strings folded as for `[c]` or `[d]`: `.ascending("author.name", options: .caseInsensitive)`.
  public static func ascending(_ key: String, options: TextOptions) -> SortKey {
    SortKey(key, isDescending: false, options: options)
  }

  /// Greatest first, with strings folded: `.descending("title", options: [.caseInsensitive, .diacriticInsensitive])`.
  public static func descending(_ key: String, options: TextOptions) -> SortKey {
    SortKey(key, isDescending: true, options: options)
  }

  /// Whether both sort alike: `SortKey.ascending("name") == .ascending(\Player.name)`.
  public static func == (left: Self, right: Self) -> Bool {
    left.name == right.name && left.isDescending == right.isDescending && left.options == right.options
      && left.fault == right.fault
  }

  /// Hashes the key and the direction, as for a `Set<SortKey>`.
  public func hash(into hasher: inout Hasher) {
    hasher.combine(name)
    hasher.combine(isDescending)
  }
}

extension SortKey {
  /// Reads an order such as `-score,name[cd]`: that of the REST API, in which a key may also have options.
  package static func list(_ order: String) -> [SortKey] {
    guard !order.trimmed.isEmpty else { return [] }
    return order.parts(separatedBy: ",").map { term in
      let (key, options) = splittingOptions(from: term.trimmed)
      return SortKey(signed: key, options: options)
    }
  }

  /// Reads a key with its sign, such as `-score`.
  package init(signed term: String, options: TextOptions = []) {
    let isDescending = term.utf8.first == UInt8(ascii: "-")
    self.init(
      isDescending ? String(term.unicodeScalars.dropFirst()) : term, isDescending: isDescending, options: options)
  }

  /// `name` and its options, for `name[cd]`.
  static func splittingOptions(from term: String) -> (key: String, options: TextOptions) {
    for letters in ["c", "d", "cd", "dc"] where term.lowercased().hasSuffix("[\(letters)]") {
      return (String(term.dropLast(letters.count + 2)), TextOptions(letters: letters))
    }
    return (term, [])
  }
}
