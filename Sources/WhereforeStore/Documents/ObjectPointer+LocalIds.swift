import Wherefore

extension ObjectPointer {
  static let localPrefix = "local_"

  /// `local_` and 32 random hexadecimal digits.
  static func newLocalId() -> String {
    func randomHalf() -> String { UInt64.random(in: 0...UInt64.max).padded(to: 16, radix: 16).lowercased() }
    return localPrefix + randomHalf() + randomHalf()
  }

  /// Whether no server has given the object an id yet.
  var isLocal: Bool { objectId.utf8.starts(with: Self.localPrefix.utf8) }

  /// The object as a message names it: `the Player 'p1'`.
  package var phrase: String { "the \(className) \(objectId.quoted)" }
}
