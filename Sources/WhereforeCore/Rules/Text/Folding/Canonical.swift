/// Unicode's canonical equivalence, with the diacritics left out.
///
///     Canonical.composite(of: 0x304B, 0x3099)   // 0x304C: か and the voicing mark make が
enum Canonical {
  static let initials: ClosedRange<UInt32> = 0x1100...0x1112
  private static let vowels: ClosedRange<UInt32> = 0x1161...0x1175
  private static let finals: ClosedRange<UInt32> = 0x11A8...0x11C2
  private static let syllables: ClosedRange<UInt32> = 0xAC00...0xD7A3
  /// A syllable has one of the finals, or none.
  private static let syllablesPerVowel: UInt32 = 28
  private static let syllablesPerInitial: UInt32 = 21 * syllablesPerVowel

  /// Every scalar that composes with some scalar before it.
  static let seconds = Set(UnicodeTables.compositions.rows.compactMap(\.values.first)).union(vowels).union(finals)

  /// Marks of different classes mean the same in any order. It is 0 for a scalar that keeps its place.
  static func combiningClass(of scalar: UInt32) -> UInt32 { UnicodeTables.combiningClasses.value(for: scalar) ?? 0 }

  /// Visits what a scalar is made of. A Hangul syllable is left whole, since it would only be put together again.
  @inline(__always) static func forEachPart(of scalar: UInt32, _ visit: (UInt32) -> Void) {
    if let base = UnicodeTables.bases.value(for: scalar) {
      visit(base)
    } else if let parts = UnicodeTables.decompositions.values(for: scalar) {
      for part in parts { visit(part) }
    } else if !UnicodeTables.diacritics.hasRun(holding: scalar) {
      visit(scalar)
    }
  }

  /// Whether a scalar starts with a mark or a jamo that is kept, which may compose with what comes before it.
  static func mayJoinPrevious(_ scalar: UInt32) -> Bool {
    var first: UInt32?
    forEachPart(of: scalar) { first = first ?? $0 }
    return first.map(UnicodeTables.extenders.hasRun) ?? false
  }

  /// What a scalar is made of, with a Hangul syllable as its jamo.
  static func parts(of scalar: UInt32) -> [UInt32] {
    var parts: [UInt32] = []
    guard syllables.contains(scalar) else {
      forEachPart(of: scalar) { parts.append($0) }
      return parts
    }
    let index = scalar - syllables.lowerBound
    let final = index % syllablesPerVowel
    parts.append(initials.lowerBound + index / syllablesPerInitial)
    parts.append(vowels.lowerBound + index % syllablesPerInitial / syllablesPerVowel)
    if final > 0 { parts.append(finals.lowerBound + final - 1) }
    return parts
  }

  static func composite(of first: UInt32, _ second: UInt32) -> UInt32? {
    if initials.contains(first), vowels.contains(second) {
      let initial = first - initials.lowerBound
      let vowel = second - vowels.lowerBound
      return syllables.lowerBound + initial * syllablesPerInitial + vowel * syllablesPerVowel
    }
    if syllables.contains(first), finals.contains(second) {
      let hasFinal = (first - syllables.lowerBound) % syllablesPerVowel != 0
      return hasFinal ? nil : first + 1 + (second - finals.lowerBound)
    }
    return UnicodeTables.compositions.value(for: first, and: second)
  }
}
