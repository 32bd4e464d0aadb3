/// The keys that lead from an object to a value.
package struct FieldPath: Hashable, Sendable, CustomStringConvertible {
  package var keys: [ExactString]

  package init(_ keys: [ExactString] = []) { self.keys = keys }
  package init(_ keys: some Sequence<ExactString>) { self.keys = Array(keys) }

  /// Splits a key at its dots, as Parse does. Throws if a part is empty.
  package init(dotted text: String, at origin: Origin = .unknown) throws(QueryError) {
    keys = text.utf8.contains(0x2E) ? text.parts(separatedBy: ".").map { ExactString($0) } : [ExactString(text)]
    guard keys.contains(where: \.text.isEmpty) else { return }
    throw QueryError(.invalidKey, "The key \(text.quoted) is empty or has an empty part.", at: origin)
  }

  package static let objectId = FieldPath(["objectId"])

  package var isEmpty: Bool { keys.isEmpty }
  package var description: String { keys.only?.text ?? keys.map(\.text).joined(separator: ".") }
  package var quoted: String { isEmpty ? "SELF" : description.quoted }

  package static func + (left: Self, right: Self) -> Self { FieldPath(left.keys + right.keys) }

  package func appending(_ key: ExactString) -> FieldPath { FieldPath(keys + [key]) }
  package func dropFirst() -> FieldPath { FieldPath(keys.dropFirst()) }
}

extension ExactString {
  /// The index that a decimal with no leading zero spells.
  package var arrayIndex: Int? {
    guard text.utf8.allSatisfy(\.isDigit), text.utf8.first != 0x30 || text.utf8.count == 1 else { return nil }
    return Int(text)
  }

  /// Whether, after a pointer, this is a key of the object that it leads to. The pointer itself has the id and class.
  package var leavesPointer: Bool {
    self != "objectId" && self != "className" && self != "__type" && arrayIndex == nil
  }

  /// Whether this top-level key holds a date that REST JSON spells as a plain string.
  package var isTimestampKey: Bool { self == "createdAt" || self == "updatedAt" }
}
