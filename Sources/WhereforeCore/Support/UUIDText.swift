extension [UInt8] {
  /// The lengths of a UUID's groups of digits.
  package static let uuidGroups = [8, 4, 4, 4, 12]

  /// The 16 bytes of a UUID in either case, such as `123e4567-e89b-12d3-a456-426614174000`. Nil for other text.
  package init?(uuid text: String) {
    let groups = text.parts(separatedBy: "-")
    guard groups.map(\.utf8.count) == Self.uuidGroups else { return nil }
    self.init(hex: groups.joined())
  }

  /// These 16 bytes as a UUID in upper case.
  package var uuidString: String {
    var digits = hex[...]
    let groups = Self.uuidGroups.map { length in
      defer { digits = digits.dropFirst(length) }
      return digits.prefix(length)
    }
    return groups.joined(separator: "-")
  }
}
