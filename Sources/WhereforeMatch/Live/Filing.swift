import WhereforeCore

/// Where one branch of a screen goes in the index: under one signature, with a key for each way to pass its clues.
///
/// `level IN {3, 5} AND score > 1000` has the signature "the value of `level`, by a lower bound on `score`", two keys,
/// and the mark of 1000.
struct Filing {
  /// More would narrow the search little, and each new mix of keys is another signature to look up.
  private static let mostEqualities = 3

  let signature: Signature
  let keys: [UInt32]
  let mark: UInt32

  /// A filing for each branch. A screen that nothing passes has none.
  static func all(for screen: Screen) -> [Filing] {
    let readers = screen.audience.map { [Clue($0)] } ?? []
    return Branch.branches(ofAll: [screen.filter, screen.rule], isNegated: false).map { branch in
      Filing(clues: branch.clues + readers, bounds: branch.bounds, className: screen.className)
    }
  }

  private init(clues: [Clue], bounds: [Bound], className: String) {
    let range = Self.range(among: bounds)
    let chosen = Self.choose(among: clues + (range.map { [$0.clue] } ?? []))
    // A bound on another key narrows the search further. Else the upper one does, as a stretch from 0 is very wide.
    let bound = bounds.first { range?.upper.isOnSameScale(as: $0) != true } ?? range?.upper
    var hashes = [Token.seed]
    for clue in chosen { hashes = hashes.flatMap { hash in clue.tokens.map { hash.mixed(with: $0) } } }
    signature = Signature(className: ExactString(className), facets: chosen.map(\.facet), side: bound?.side)
    keys = hashes.map { UInt32(truncatingIfNeeded: $0) }
    mark = bound.map { $0.side.mark(at: $0.position) } ?? 0
  }

  /// The first range with two ends.
  private static func range(among bounds: [Bound]) -> (clue: Clue, upper: Bound)? {
    let few = bounds.prefix(8)
    for lower in few where !lower.side.isUpper {
      guard let upper = few.first(where: { $0.side.isUpper && $0.isOnSameScale(as: lower) }) else { continue }
      if let clue = Clue(from: lower, to: upper) { return (clue, upper) }
    }
    return nil
  }

  /// The best clues, as far as their keys stay in proportion to the query.
  private static func choose(among clues: [Clue]) -> [Clue] {
    let mostKeys = 16 + 2 * (clues.map(\.tokens.count).max() ?? 0)
    var chosen: [Clue] = []
    var keyCount = 1
    for clue in clues.inOrder(by: { ($0.kind, $0.tokens.count) < ($1.kind, $1.tokens.count) }) {
      let room = clue.kind == .equality || clue.kind == .commonEquality ? mostEqualities : 1
      guard chosen.count(where: { $0.kind == clue.kind }) < room, keyCount * clue.tokens.count <= mostKeys else {
        continue
      }
      chosen.append(clue)
      keyCount *= clue.tokens.count
    }
    // Queries that name the same keys in another order share a signature.
    return chosen.inOrder { $0.facet.path.keys.lexicographicallyPrecedes($1.facet.path.keys) }
  }
}
