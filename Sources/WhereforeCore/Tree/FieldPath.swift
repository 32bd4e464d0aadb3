/// The keys that lead from an object to a value: `stats.hp` is `stats` and then `hp`.
@usableFromInline package struct FieldPath: Hashable, Sendable, CustomStringConvertible {
  @usableFromInline package var keys: [ExactString]

  package init(_ keys: [ExactString] = []) { self.keys = keys }
  package init(_ keys: some Sequence<ExactString>) { self.keys = Array(keys) }

  /// Splits a key at its dots, as Parse does. Throws if a part is empty.
  package init(dotted text: String, at origin: Origin = .unknown) throws(QueryError) {
    if text.utf8.contains(UInt8(ascii: ".")) {
      keys = text.parts(separatedBy: ".").map { ExactString($0) }
    } else {
      keys = [ExactString(text)]
    }
    guard keys.contains(where: \.text.isEmpty) else { return }
    throw QueryError(.invalidKey, "The key \(text.quoted) is empty or has an empty part.", at: origin)
  }

  package static let objectId = FieldPath(["objectId"])

  package var isEmpty: Bool { keys.isEmpty }
  @usableFromInline package var description: String { keys.only?.text ?? keys.map(\.text).joined(separator: ".") }
  /// The path as a message shows it: `'stats.hp'`, or `SELF` for the empty path.
  package var quoted: String { isEmpty ? "SELF" : description.quoted }

  package static func + (left: Self, right: Self) -> Self { FieldPath(left.keys + right.keys) }

  package func appending(_ key: ExactString) -> FieldPath { FieldPath(keys + [key]) }
  package func dropFirst() -> FieldPath { FieldPath(keys.dropFirst()) }
}

extension ExactString {
  /// The array index that this key spells: 12 for `12`, and nil for `012` or `name`.
  package var arrayIndex: Int? {
    let hasLeadingZero = text.utf8.first == UInt8(ascii: "0") && text.utf8.count > 1
    guard text.utf8.allSatisfy(\.isDigit), !hasLeadingZero else { return nil }
    return Int(text)
  }

  /// Whether this key, after a pointer, must be read from the object that the pointer leads to.
  /// `team.name` needs the team, while the pointer alone answers `team.objectId` and `team.className`.
  package var leavesPointer: Bool {
    self != "objectId" && self != "className" && self != "__type" && arrayIndex == nil
  }

  /// Whether this top-level key holds a date that REST JSON spells as a plain string.
  @inline(__always) package var isTimestampKey: Bool { self == "createdAt" || self == "updatedAt" }
}
