/// Everything that computes one value from one or two others.
///
/// Functions of one family share a case, so that a back end switches over a whole family with no `default`.
/// To add a function, give its family a case and a declaration. The compiler then lists the back ends that lack it.
package enum Function: Hashable, Sendable {
  /// Arithmetic: `score * 2`, `abs(x)`.
  case math(MathFunction)
  /// An operation on the bits of integers: `flags & 4`.
  case bits(BitFunction)
  /// A summary of a collection: `scores.@sum`, `median(scores)`.
  case aggregate(AggregateFunction)
  /// A function of a string: `lowercase(name)`.
  case text(TextFunction)
  /// A function that makes or measures points: `distance(home, work)`.
  case geo(GeoFunction)
  /// A function that gives a collection: `stock.@allKeys`, `tags UNION labels`.
  case collection(CollectionFunction)
  /// A step of a key path that Foundation answers with a method: `price.doubleValue`.
  case accessor(Accessor)
  /// A subscript: `tags[0]`, `stats['hp']`.
  case element
  /// The end of an array: `tags[LAST]`.
  case lastElement
  /// A date from Foundation's count of seconds: `CAST(700000000, 'NSDate')`.
  case dateSince2001
  /// A number from a date, which is its seconds since 2001, or from a Boolean or a string: `CAST(due, 'NSNumber')`.
  case number

  /// The functions that a format string can call by name, as in `sqrt(x)`.
  package static var callable: [Function] {
    let families: [[Function]] = [
      MathFunction.allCases.map(math), BitFunction.allCases.map(bits), AggregateFunction.allCases.map(aggregate),
      TextFunction.allCases.map(text), GeoFunction.allCases.map(geo), CollectionFunction.allCases.map(collection),
    ]
    return families.joined().filter { !$0.declaration.names.isEmpty }
  }

  package var declaration: FunctionDeclaration {
    switch self {
    case .math(let function): function.declaration
    case .bits(let function): function.declaration
    case .aggregate(let function): function.declaration
    case .text(let function): function.declaration
    case .geo(let function): function.declaration
    case .collection(let function): function.declaration
    case .accessor(let accessor): accessor.declaration
    case .element: FunctionDeclaration(arity: 2, takes: nil, gives: .element)
    case .lastElement: FunctionDeclaration(takes: [.array], gives: .element)
    case .dateSince2001: FunctionDeclaration(takes: [.number, .date], gives: .value(.date))
    case .number: FunctionDeclaration(takes: [.date, .number, .boolean, .string], gives: .value(.number))
    }
  }
}

/// Arithmetic, which is done in doubles: `score * 2`.
package enum MathFunction: Hashable, Sendable, CaseIterable {
  /// The operators `+`, `-`, `*`, `/` and `**`, the remainder, and the minus sign of `-score`.
  case add, subtract, multiply, divide, power, modulus, negate
  /// Functions of one number, such as `abs(x)` and `sqrt(x)`.
  case absolute, squareRoot, commonLogarithm, naturalLogarithm, exponential, floor, ceiling, truncate
  /// Conversions to metres: `km(5)` is 5000.
  case kilometers, miles, radians

  package var declaration: FunctionDeclaration {
    switch self {
    case .add: .numeric("add:to", arity: 2)
    case .subtract: .numeric("from:subtract", arity: 2)
    case .multiply: .numeric("multiply:by", arity: 2)
    case .divide: .numeric("divide:by", arity: 2)
    case .power: .numeric("raise:toPower", arity: 2)
    case .modulus: .numeric("modulus:by", arity: 2)
    case .negate: FunctionDeclaration(takes: [.number], gives: .value(.number))
    case .absolute: .numeric("abs")
    case .squareRoot: .numeric("sqrt")
    case .commonLogarithm: .numeric("log")
    case .naturalLogarithm: .numeric("ln")
    case .exponential: .numeric("exp")
    case .floor: .numeric("floor")
    case .ceiling: .numeric("ceiling")
    case .truncate: .numeric("trunc")
    case .kilometers: .numeric("km").unknownToFoundation
    case .miles: .numeric("miles").unknownToFoundation
    case .radians: .numeric("radians").unknownToFoundation
    }
  }
}

/// An operation on 64-bit integers: `flags & 4`.
package enum BitFunction: Hashable, Sendable, CaseIterable {
  /// The operators `&`, `|`, `^`, `<<` and `>>`, and `onesComplement(flags)`.
  case bitwiseAnd, bitwiseOr, bitwiseXor, shiftLeft, shiftRight, complement

  package var declaration: FunctionDeclaration {
    switch self {
    case .bitwiseAnd: .numeric("bitwiseAnd:with", arity: 2)
    case .bitwiseOr: .numeric("bitwiseOr:with", arity: 2)
    case .bitwiseXor: .numeric("bitwiseXor:with", arity: 2)
    case .shiftLeft: .numeric("leftshift:by", arity: 2)
    case .shiftRight: .numeric("rightshift:by", arity: 2)
    case .complement: .numeric("onesComplement")
    }
  }
}

/// A summary of a collection: `scores.@sum`.
package enum AggregateFunction: Hashable, Sendable, CaseIterable {
  /// Those that a key path can name too: `scores.@max` is `max(scores)`.
  case count, sum, average, minimum, maximum
  /// Those that are only called: `median(scores)`.
  case median, mode, standardDeviation

  package var declaration: FunctionDeclaration {
    switch self {
    case .count: .aggregate("count", step: "count", of: nil, gives: .value(.number))
    case .sum: .aggregate("sum", step: "sum", of: [.number], gives: .value(.number))
    case .average: .aggregate("average", step: "avg", of: [.number], gives: .value(.number))
    case .minimum: .aggregate("min", step: "min", of: nil, gives: .element)
    case .maximum: .aggregate("max", step: "max", of: nil, gives: .element)
    case .median: .aggregate("median", of: [.number], gives: .value(.number))
    case .mode: .aggregate("mode", of: [.number], gives: .value(.array))
    case .standardDeviation: .aggregate("stddev", of: [.number], gives: .value(.number))
    }
  }
}

/// A function of one string: `lowercase(name)`.
package enum TextFunction: Hashable, Sendable, CaseIterable {
  /// The number of code points: `length('Zoë')` is 3.
  case length
  /// The string in one case: `uppercase('Zoë')` is `'ZOË'`.
  case lowercase, uppercase

  package var declaration: FunctionDeclaration {
    switch self {
    case .length: FunctionDeclaration("length", takes: [.string], gives: .value(.number))
    case .lowercase: FunctionDeclaration("lowercase", takes: [.string], gives: .value(.string))
    case .uppercase: FunctionDeclaration("uppercase", takes: [.string], gives: .value(.string))
    }
  }
}

/// A function that makes or measures points: `distance(home, work)`.
package enum GeoFunction: Hashable, Sendable, CaseIterable {
  /// The point at a latitude and a longitude: `geo(59.9, 10.7)`.
  case point
  /// The metres between two points: `distance(home, work)`.
  case distance

  package var declaration: FunctionDeclaration {
    switch self {
    case .point:
      FunctionDeclaration("geo", arity: 2, takes: [.number], gives: .value(.geoPoint)).unknownToFoundation
    case .distance:
      FunctionDeclaration(
        "distance", "distanceToLocation:fromLocation", arity: 2, takes: [.point], gives: .value(.number)
      ).unknownToFoundation
    }
  }
}
