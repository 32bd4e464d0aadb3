import WhereforeCore

/// Where one branch of a screen goes in the index: under one signature, with a key for each way to pass its clues.
///
/// `level IN {3, 5} AND score > 1000` has the signature "the value of `level`, by a lower bound on `score`", two keys,
/// and the mark of 1000.
struct Filing {
  /// What some tests show of the objects that pass them all.
  private struct Branch {
    var clues: [Clue] = []
    var bounds: [Bound] = []

    var isEmpty: Bool { clues.isEmpty && bounds.isEmpty }

    mutating func add(_ other: Branch) {
      clues += other.clues
      bounds += other.bounds
    }
  }

  /// The most branches that multiplying out ANDs of ORs may give. An OR past that is left to the program.
  private static let mostBranches = 16
  /// More would narrow the search little, and each new mix of keys is another signature to look up.
  private static let mostEqualities = 3

  let signature: Signature
  let keys: [UInt32]
  let mark: UInt32

  /// A filing for each branch. A screen that nothing passes has none.
  static func all(for screen: Screen) -> [Filing] {
    let readers = screen.audience.map { [Clue($0)] } ?? []
    return branches(ofAll: [screen.filter, screen.rule], isNegated: false).map { branch in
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
    let mostKeys = 16 + 4 * (clues.map(\.tokens.count).max() ?? 0)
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

  /// Splits a condition at its ORs. An object that passes the condition fits one of the branches.
  private static func branches(of condition: ResolvedCondition, isNegated: Bool) -> [Branch] {
    if let truth = condition.truth { return truth == isNegated ? [] : [Branch()] }
    if let inner = condition.operandOfNot { return branches(of: inner, isNegated: !isNegated) }
    guard let parts = condition.partsOfAll ?? condition.partsOfAny else {
      return [branch(ofTest: condition, isNegated: isNegated)]
    }
    if (condition.partsOfAll != nil) != isNegated { return branches(ofAll: parts, isNegated: isNegated) }
    var found: [Branch] = []
    for part in parts { found += branches(of: part, isNegated: isNegated) }
    return found.contains(where: \.isEmpty) ? [Branch()] : found
  }

  private static func branches(ofAll parts: [ResolvedCondition], isNegated: Bool) -> [Branch] {
    var common = Branch()
    var choices: [[Branch]] = []
    for part in parts {
      let found = branches(of: part, isNegated: isNegated)
      if let only = found.only { common.add(only) } else { choices.append(found) }
    }
    return multiplying(choices, by: common)
  }

  private static func multiplying(_ choices: [[Branch]], by common: Branch) -> [Branch] {
    var product = [common]
    for choice in choices where product.count * choice.count <= mostBranches {
      product = product.flatMap { branch in
        choice.map { Branch(clues: branch.clues + $0.clues, bounds: branch.bounds + $0.bounds) }
      }
    }
    // A wide OR is still worth filing by itself, if nothing else tells the objects apart.
    let isVague = !common.clues.contains { $0.kind < .readers }
    guard product.count == 1, isVague, let wide = choices.first else { return product }
    return wide
  }

  private static func branch(ofTest condition: ResolvedCondition, isNegated: Bool) -> Branch {
    guard case .field(let path, var test, _) = condition, path.element == nil, !path.keys.isEmpty,
      test.readingDates(at: path) == nil
    else { return Branch() }
    if isNegated {
      // A longer path that ends at an empty array finds nothing at all, not even a missing value.
      guard test == .exists, path.keys.count == 1 else { return Branch() }
      test = .equal(to: .null)
    }
    if let bound = Bound(test, at: path.path) { return Branch(bounds: [bound]) }
    return Branch(clues: Clue(test, at: path.path).map { [$0] } ?? [])
  }
}
