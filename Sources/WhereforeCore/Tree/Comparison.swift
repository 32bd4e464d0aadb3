/// Two operands and an operator, with any quantifier and text options: `ANY tags BEGINSWITH[c] 'sw'`.
///
/// It is a class, so that a pass over the tree can read one part of it without copying the others.
package final class Comparison: Sendable {
  /// What stands between the operands: the `>` of `score > 1000`.
  package enum Operator: Hashable, Sendable {
    /// The values are the same: `level == 3`.
    case equal
    /// The values differ: `level != 3`.
    case notEqual
    /// One of `<`, `<=`, `>` and `>=`: `score > 1000`.
    case ordered(Inequality)
    /// The left is within two bounds, both included: `wins BETWEEN {1, 9}`.
    case between
    /// The left is an element or a substring of the right: `level IN {3, 5}`.
    case isIn
    /// The right is an element or a substring of the left: `name CONTAINS 'ea'`.
    case contains
    /// The left string starts with the right: `name BEGINSWITH 'Se'`.
    case beginsWith
    /// The left string ends with the right: `name ENDSWITH 'an'`.
    case endsWith
    /// The left string fits a pattern of wildcards: `name LIKE 'S?an*'`.
    case like
    /// A regular expression matches the whole of the left string: `code MATCHES '[A-Z]+'`.
    case matches

    /// The operator as a format string writes it: `IN` for `isIn`.
    package var spelling: String {
      switch self {
      case .equal: "=="
      case .notEqual: "!="
      case .ordered(let inequality): inequality.symbol.description
      case .between: "BETWEEN"
      case .isIn: "IN"
      case .contains: "CONTAINS"
      case .beginsWith: "BEGINSWITH"
      case .endsWith: "ENDSWITH"
      case .like: "LIKE"
      case .matches: "MATCHES"
      }
    }
  }

  /// How many elements of the left operand must pass: the `ALL` of `ALL scores > 4`.
  package enum Quantifier: Hashable, Sendable {
    /// At least one element passes: `ANY scores > 4`, also written `SOME`.
    case any
    /// Every element passes: `ALL scores > 4`.
    case all
    /// No element passes: `NONE scores > 4`.
    case none
  }

  /// Nil if the left operand is compared as it is.
  package let quantifier: Quantifier?
  package let left: Operand
  package let relation: Operator
  package let right: Operand
  package let options: TextOptions
  package let origin: Origin

  package init(
    _ left: Operand, _ relation: Operator, _ right: Operand, quantifier: Quantifier? = nil, options: TextOptions = [],
    origin: Origin = .unknown
  ) {
    self.left = left
    self.relation = relation
    self.right = right
    self.quantifier = quantifier
    self.options = options
    self.origin = origin
  }

  /// The tag of the first key on the left, if this is one test of a stored key against a constant: `stats.hp > 1`.
  package var plainKeyTag: UInt8? {
    guard quantifier == nil, relation != .between, case .value = right, case .key(let key) = left else { return nil }
    return key.accessors.isEmpty ? key.path.keys.first.map(KeyTags.tag) : nil
  }

  /// The same comparison of other operands.
  package func comparing(_ left: Operand, with right: Operand) -> Comparison {
    Comparison(left, relation, right, quantifier: quantifier, options: options, origin: origin)
  }
}

extension Comparison: Hashable {
  package static func == (first: Comparison, second: Comparison) -> Bool {
    (first.quantifier, first.relation, first.options) == (second.quantifier, second.relation, second.options)
      && first.left == second.left && first.right == second.right
  }

  package func hash(into hasher: inout Hasher) {
    hasher.combine(quantifier)
    hasher.combine(left)
    hasher.combine(relation)
    hasher.combine(right)
    hasher.combine(options)
  }
}
