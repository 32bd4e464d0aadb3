import WhereforeCore

// The keys that the server rejects or reads in a way of its own, for a caller without the master key.
extension ServerBehavior {
  /// Why the server rejects a key, or nil if it takes it: `{"first-name":"Kim"}` gets error 105.
  func reasonToReject(key path: FieldPath) -> String? {
    guard let first = path.keys.first else { return Self.needsLetter }
    if first == "ACL" { return "ACLs are closed to queries" }
    for position in path.keys.indices {
      let reason = path.keys[position].text.withBytes { Self.reasonToReject(spelling: $0, isFirst: position == 0) }
      if let reason { return reason }
    }
    return nil
  }

  private static var needsLetter: String { "a key starts with a letter" }

  private static func reasonToReject(spelling: Bytes, isFirst: Bool) -> String? {
    if isFirst, spelling.first?.isLetter != true { return needsLetter }
    let isPlain = !spelling.isEmpty && spelling.endOfWord(from: 0) == spelling.count
    return isPlain ? nil : "a key holds only ASCII letters, digits and underscores"
  }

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
