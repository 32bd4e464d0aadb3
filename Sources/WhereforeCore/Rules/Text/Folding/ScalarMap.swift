/// A change of text that goes scalar by scalar, for a database that must carry it as a table: `É` becomes `é`.
package struct ScalarMap: Sendable {
  /// The scalars that change, in ascending order.
  package let changes: [(scalar: Unicode.Scalar, replacement: String)]

  // Each takes a pass over much of Unicode, so it is made once.
  package static let lowercase = caseMap(\.lowercaseMapping)
  package static let uppercase = caseMap(\.uppercaseMapping)
  private static let simpleCase = ScalarMap(foldingBy: .simplyCaseInsensitive)
  private static let fullCase = ScalarMap(foldingBy: .caseInsensitive)
  private static let diacritics = ScalarMap(foldingBy: .diacriticInsensitive)
  private static let both = ScalarMap(foldingBy: [.caseInsensitive, .diacriticInsensitive])

  /// A regular expression for the text that `[d]` does not fold scalar by scalar: that with a scalar which may compose
  /// with the one before it, or with two kept marks that may change places.
  package static let composingText: String = {
    let candidates = Set(ScalarSet.extenders.ranges.joined()).union(FoldingSources.of(.diacriticInsensitive).affected)
    func scalars(where passes: ([UInt32]) -> Bool) -> String {
      ScalarSet(of: candidates.filter { passes(Canonical.parts(of: $0)) }).regex
    }
    func isMark(_ scalar: UInt32?) -> Bool { scalar.map(Canonical.combiningClass(of:)) ?? 0 != 0 }
    let composing = scalars { $0.first.map(Canonical.seconds.contains) ?? false }
    return "\(composing)|\(scalars { isMark($0.last) })\(ScalarSet.diacritics.regex)*+\(scalars { isMark($0.first) })"
  }()

  /// Folding by some options. Under `[d]` it is right only for text that ``composingText`` does not match.
  package static func folding(_ options: TextOptions) -> ScalarMap {
    guard options.contains(.diacriticInsensitive) else { return options.expandsCase ? fullCase : simpleCase }
    return options.contains(.caseInsensitive) ? both : diacritics
  }

  private init(among scalars: some Sequence<UInt32>, by image: (Unicode.Scalar) -> String?) {
    changes = scalars.compactMap { value in
      guard let scalar = Unicode.Scalar(value), let replacement = image(scalar) else { return nil }
      return replacement.unicodeScalars.elementsEqual([scalar]) ? nil : (scalar, replacement)
    }
  }

  private init(foldingBy options: TextOptions) {
    let dropped = options.contains(.diacriticInsensitive) ? ScalarSet.diacritics.ranges : []
    let affected = Set(FoldingSources.of(options).affected).union(dropped.joined())
    self.init(among: affected.inOrder()) { options.fold(String($0)) }
  }

  private static func caseMap(_ mapping: (Unicode.Scalar.Properties) -> String) -> ScalarMap {
    ScalarMap(among: ScalarSet.assignedPlanes.joined()) { scalar in
      scalar.properties.changesWhenCaseMapped ? mapping(scalar.properties) : nil
    }
  }
}
