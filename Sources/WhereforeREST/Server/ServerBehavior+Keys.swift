import WhereforeCore

// The keys that the server rejects or reads in a way of its own, for a caller without the master key.
extension ServerBehavior {
  /// Why the server rejects a key, or nil if it takes it: `{"first-name":"Kim"}` gets error 105.
  @inline(__always) func reasonToReject(key path: FieldPath) -> String? {
    guard let first = path.keys.first else { return Self.needsLetter }
    if first == "ACL" { return "ACLs are closed to queries" }
    let (startsWithLetter, isPlain) = first.text.withBytes { ($0.first?.isLetter == true, $0.isWord) }
    guard startsWithLetter else { return Self.needsLetter }
    let areAllPlain = isPlain && (path.keys.count == 1 || path.keys.allSatisfy { $0.text.withBytes { $0.isWord } })
    return areAllPlain ? nil : "a key holds only ASCII letters, digits and underscores"
  }

  private static var needsLetter: String { "a key starts with a letter" }

  /// Whether the server takes a key for one of its own in any class: `{"timesUsed":3}` misses a saved 3.
  @inline(__always) func storesSpecially(_ path: FieldPath, in className: String) -> Bool {
    guard has(.renamesSomeKeys) else { return false }
    guard let key = path.keys.only else { return path.keys.first == "authData" && className != "_User" }
    if key == "expiresAt" || key == "sessionToken" { return className != "_Session" }
    return key == "lastUsed" || key == "timesUsed"
  }

  /// Whether the server rejects an order by a key that a `where` may have: `order=length` gets error 105.
  func rejectsOrder(by path: FieldPath) -> Bool {
    path.keys.first == "length" || path.keys.first == "className"
  }

  /// The index at which a GeoPoint field stores a coordinate: `1` for `latitude`. Nil for any other key.
  func storedIndex(ofCoordinate key: ExactString) -> ExactString? {
    guard has(.storesPointsAsPairs) else { return nil }
    if key == "longitude" { return "0" }
    return key == "latitude" ? "1" : nil
  }
}

extension Bytes {
  /// Whether these are one or more ASCII letters, digits and underscores.
  fileprivate var isWord: Bool { !isEmpty && endOfWord(from: 0) == count }
}
