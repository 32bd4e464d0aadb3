// JSON that configures something, where a misspelt name must not pass unseen.
extension JSON {
  /// The error for a setting of the wrong shape: `expected("a string")`.
  package func expected(_ what: String) -> QueryError {
    QueryError(.invalidConfiguration, "This must be \(what).", at: origin)
  }

  /// The elements of an array, or a lone value as the only one.
  package var items: [JSON] { elements ?? [self] }

  package func text() throws(QueryError) -> String {
    guard let string else { throw expected("a string") }
    return string
  }

  /// The members of an object whose keys are all known.
  package func settings(among names: [String]) throws(QueryError) -> [Member] {
    guard let members else { throw expected("an object") }
    for member in members { try Self.require(member.key, among: names, at: member.keyOrigin) }
    return members
  }

  /// The string, which must be one of the names.
  package func choice(among names: [String]) throws(QueryError) -> String {
    try Self.require(try text(), among: names, at: origin)
    return try text()
  }

  /// The case of an enum that the string names.
  package func choice<Choice: CaseIterable & RawRepresentable<String>>(of: Choice.Type) throws(QueryError) -> Choice {
    guard let choice = Choice(rawValue: try text()) else {
      throw Self.unknown(try text(), among: Choice.allCases.map(\.rawValue), at: origin)
    }
    return choice
  }

  private static func require(_ name: String, among names: [String], at origin: Origin) throws(QueryError) {
    if !names.contains(name) { throw unknown(name, among: names, at: origin) }
  }

  private static func unknown(_ name: String, among names: [String], at origin: Origin) -> QueryError {
    var hint = Spelling.hint(for: name, among: names)
    if hint.isEmpty, (1...24).contains(names.count) {
      hint = " The choices are \(names.inOrder().joined(separator: ", "))."
    }
    return QueryError(.invalidConfiguration, "\(name.quoted) is not known here.\(hint)", at: origin)
  }
}
