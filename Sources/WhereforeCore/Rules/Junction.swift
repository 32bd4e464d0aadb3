/// A tree of conditions with ANDs and ORs, which are built flat: `all(of: [a, all(of: [b, c])])` is `a AND b AND c`.
@usableFromInline package protocol Junction {
  static func constant(_ truth: Bool) -> Self
  static func all(_ parts: [Self]) -> Self
  static func any(_ parts: [Self]) -> Self

  /// The answer, if this is a constant that may be folded into what it is combined with.
  var truth: Bool? { get }
  /// The parts, if this is an AND.
  var partsOfAll: [Self]? { get }
  /// The parts, if this is an OR.
  var partsOfAny: [Self]? { get }

  /// A chance to merge the parts of an AND (`inAll`) or an OR into fewer that mean the same.
  static func merging(_ parts: [Self], inAll: Bool) -> [Self]
}

extension Junction {
  @inlinable package static func merging(_ parts: [Self], inAll: Bool) -> [Self] { parts }

  @inlinable package static func all(of parts: [Self]) -> Self { joining(parts, inAll: true) }
  @inlinable package static func any(of parts: [Self]) -> Self { joining(parts, inAll: false) }

  /// True adds nothing to an AND and false settles it. In an OR it is the other way round.
  @inlinable static func joining(_ parts: [Self], inAll: Bool) -> Self {
    var isFlat = true
    for part in parts {
      if part.truth == !inAll { return .constant(!inAll) }
      if part.truth != nil || part.parts(inAll: inAll) != nil { isFlat = false }
    }
    // Usually no part is taken apart, and then nothing is copied.
    let flat = isFlat ? parts : parts.flatMap { $0.truth != nil ? [] : $0.parts(inAll: inAll) ?? [$0] }
    let merged = merging(flat, inAll: inAll)
    if merged.isEmpty { return .constant(inAll) }
    if let only = merged.only { return only }
    return inAll ? .all(merged) : .any(merged)
  }

  @inlinable func parts(inAll: Bool) -> [Self]? { inAll ? partsOfAll : partsOfAny }
}
