import WhereforeCore

/// One way to pass a condition, as far as the index can see: `a == 1 AND (b == 2 OR c > 3)` has two.
struct Branch {
  /// The most branches that multiplying out ANDs of ORs may give. An OR past that is left to the program.
  private static let mostBranches = 16
  /// Nor may it make more copies than this of the values in the tests, so that a long list is never copied.
  private static let mostCopies = 256

  var clues: [Clue] = []
  var bounds: [Bound] = []

  private var isEmpty: Bool { clues.isEmpty && bounds.isEmpty }

  private static func size(of branches: [Branch]) -> Int {
    branches.reduce(0) { $0 + $1.bounds.count + $1.clues.reduce(0) { $0 + $1.tokens.count } }
  }

  private mutating func add(_ other: Branch) {
    clues += other.clues
    bounds += other.bounds
  }

  /// Splits a condition at its ORs. An object that passes the condition fits one of the branches.
  private static func branches(of condition: ResolvedCondition, isNegated: Bool) -> [Branch] {
    if let truth = condition.truth { return truth == isNegated ? [] : [Branch()] }
    if let inner = condition.operandOfNot { return branches(of: inner, isNegated: !isNegated) }
    if !isNegated, let implied = condition.impliedFieldTests { return branches(of: implied, isNegated: false) }
    guard let parts = condition.partsOfAll ?? condition.partsOfAny else {
      return [branch(ofTest: condition, isNegated: isNegated)]
    }
    if (condition.partsOfAll != nil) != isNegated { return branches(ofAll: parts, isNegated: isNegated) }
    var found: [Branch] = []
    for part in parts { found += branches(of: part, isNegated: isNegated) }
    return found.contains(where: \.isEmpty) ? [Branch()] : found
  }

  static func branches(ofAll parts: [ResolvedCondition], isNegated: Bool) -> [Branch] {
    var common = Branch()
    var choices: [[Branch]] = []
    for part in parts {
      let found = branches(of: part, isNegated: isNegated)
      if let only = found.only { common.add(only) } else { choices.append(found) }
    }
    return multiplying(choices, by: common)
  }

  /// An OR that is left out, like the common tests beside a wide one, only makes the branches fit more objects.
  private static func multiplying(_ choices: [[Branch]], by common: Branch) -> [Branch] {
    var product = [common]
    var productSize = size(of: product)
    for choice in choices where product.count * choice.count <= mostBranches {
      let copies = productSize * (choice.count - 1) + size(of: choice) * (product.count - 1)
      guard copies <= mostCopies else { continue }
      productSize += size(of: choice) + copies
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

extension ResolvedCondition {
  /// Field tests that every object which passes this passes too: `tags == 'a'` for `ANY tags == 'a'`.
  /// Nil unless this tests the one value at a path, or loops over the values there.
  fileprivate var impliedFieldTests: ResolvedCondition? {
    switch self {
    case .value(.path(let path), let test, _): return Self.fieldTest(test, at: path)
    case .some(.path(let path), let level, let body, _):
      let loosened = body.loosened { part, isNegated in
        guard !isNegated, case .value(.path(let element), let test, _) = part, element.isElement(level) else {
          return nil
        }
        return Self.fieldTest(test, at: path)
      }
      return loosened.condition
    default: return nil
    }
  }

  /// A computed path and a field test find the same values, but for nil, arrays inside arrays and indexes.
  private static func fieldTest(_ test: ValueTest, at path: ResolvedPath) -> ResolvedCondition? {
    if case .contains = test { return nil }
    guard !test.mayPassMissing, path.keys.allSatisfy({ $0.arrayIndex == nil }) else { return nil }
    return .field(path, test, .unknown)
  }
}
