/// Everything that computes one value from one or two others.
///
/// Functions of one family share a case, so that a back end switches over a whole family with no `default`.
package enum Function: Hashable, Sendable {
  /// `score * 2`, `abs(x)`
  case math(MathFunction)
  /// `flags & 4`
  case bits(BitFunction)
  /// `scores.@sum`, `median(scores)`
  case aggregate(AggregateFunction)
  /// `tags[0]`, `tags[LAST]`
  case element, lastElement
  /// `length(name)`, `lowercase(name)`
  case length, lowercase, uppercase
  /// `name.length`, `price.doubleValue`
  case accessor(Accessor)
  /// `CAST(700000000, 'NSDate')`
  case dateSince2001
  /// `geo(59.9, 10.7)`, `distance(home, work)`
  case point, distance

  package var arity: Int {
    switch self {
    case .math(let function): function.arity
    case .bits(let function): function.arity
    case .element, .point, .distance: 2
    case .aggregate, .lastElement, .length, .lowercase, .uppercase, .accessor, .dateSince2001: 1
    }
  }
}

/// Arithmetic, which is done in doubles: `score * 2`.
package enum MathFunction: Hashable, Sendable {
  case add, subtract, multiply, divide, modulus, power, negate
  case absolute, squareRoot, commonLogarithm, naturalLogarithm, exponential, floor, ceiling, truncate
  /// Conversions to metres.
  case kilometers, miles, radians

  package var arity: Int {
    switch self {
    case .add, .subtract, .multiply, .divide, .modulus, .power: 2
    case .negate, .absolute, .squareRoot, .commonLogarithm, .naturalLogarithm, .exponential, .floor, .ceiling,
      .truncate, .kilometers, .miles, .radians:
      1
    }
  }
}

/// An operation on 64-bit integers: `flags & 4`.
package enum BitFunction: Hashable, Sendable {
  case bitwiseAnd, bitwiseOr, bitwiseXor, shiftLeft, shiftRight, complement

  package var arity: Int { self == .complement ? 1 : 2 }
}

/// A summary of a collection: `scores.@sum`.
package enum AggregateFunction: Hashable, Sendable {
  case count, sum, average, minimum, maximum, median, mode, standardDeviation
}
