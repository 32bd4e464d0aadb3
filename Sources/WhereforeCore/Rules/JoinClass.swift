/// The class whose rows hold the members of a Relation, as Parse Server names it: `_Join:members:Team`.
package struct JoinClass: Hashable, Sendable {
  package static let prefix = "_Join"

  package let key: ExactString
  /// The class that has the Relation.
  package let owner: ExactString

  package init(key: String, owner: String) {
    self.key = ExactString(key)
    self.owner = ExactString(owner)
  }

  /// Nil for the name of an ordinary class.
  package init?(name: String) {
    let parts = name.parts(separatedBy: ":")
    guard parts.count >= 3, parts[0] == Self.prefix else { return nil }
    self.init(key: parts.dropFirst().dropLast().joined(separator: ":"), owner: parts[parts.count - 1])
  }

  package var name: String { "\(Self.prefix):\(key):\(owner)" }
}
