import WhereforeCore

// The keys that the server rejects or reads in a way of its own, for a caller without the master key.
extension ServerBehavior {
  /// Why the server rejects a key, or nil if it takes it: `{"first-name":"Kim"}` gets error 105.
  func reasonToReject(key path: FieldPath) -> String? {
    if let reason = reasonToReject(field: path.keys.first ?? "") { return reason }
    return path.keys.dropFirst().allSatisfy { $0.text.withBytes { $0.isWord } } ? nil : Self.needsWord
  }

  /// The same for the first key of a path.
  @inline(__always) func reasonToReject(field key: ExactString) -> String? {
    if key == "ACL" { return "ACLs are closed to queries" }
    return key.text.withBytes { bytes in
      guard bytes.first?.isLetter == true else { return "a key starts with a letter" }
      return bytes.isWord ? nil : Self.needsWord
    }
  }

  private static var needsWord: String { "a key holds only ASCII letters, digits and underscores" }

  /// Whether the server takes a key for one of its own in any class: `{"timesUsed":3}` misses a saved 3.
  func storesSpecially(_ path: FieldPath, in className: String) -> Bool {
    if let key = path.keys.only { return storesSpecially(field: key, in: className) }
    return has(.renamesSomeKeys) && path.keys.first == "authData" && className != "_User"
  }

  /// The same for a path of one key.
  @inline(__always) func storesSpecially(field key: ExactString, in className: String) -> Bool {
    guard has(.renamesSomeKeys) else { return false }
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
