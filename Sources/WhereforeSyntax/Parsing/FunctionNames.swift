import WhereforeCore

/// The names that can be called, without their final colon.
enum FunctionNames {
  /// The first name of each is the one that is printed.
  static let computing: [(Function, [String])] = [
    (.math(.add), ["add:to"]), (.math(.subtract), ["from:subtract"]), (.math(.multiply), ["multiply:by"]),
    (.math(.divide), ["divide:by"]),
    (.math(.modulus), ["modulus:by"]), (.math(.power), ["raise:toPower"]), (.math(.absolute), ["abs"]),
    (.math(.squareRoot), ["sqrt"]),
    (.math(.commonLogarithm), ["log"]), (.math(.naturalLogarithm), ["ln"]), (.math(.exponential), ["exp"]),
    (.math(.floor), ["floor"]),
    (.math(.ceiling), ["ceiling"]), (.math(.truncate), ["trunc"]), (.bits(.bitwiseAnd), ["bitwiseAnd:with"]),
    (.bits(.bitwiseOr), ["bitwiseOr:with"]), (.bits(.bitwiseXor), ["bitwiseXor:with"]),
    (.bits(.shiftLeft), ["leftshift:by"]),
    (.bits(.shiftRight), ["rightshift:by"]), (.bits(.complement), ["onesComplement"]), (.aggregate(.count), ["count"]),
    (.aggregate(.sum), ["sum"]),
    (.aggregate(.average), ["average"]), (.aggregate(.minimum), ["min"]), (.aggregate(.maximum), ["max"]),
    (.aggregate(.median), ["median"]), (.aggregate(.mode), ["mode"]),
    (.aggregate(.standardDeviation), ["stddev"]), (.length, ["length"]), (.lowercase, ["lowercase"]),
    (.uppercase, ["uppercase"]),
    (.point, ["geo"]), (.distance, ["distance", "distanceToLocation:fromLocation"]), (.math(.kilometers), ["km"]),
    (.math(.miles), ["miles"]), (.math(.radians), ["radians"]),
  ]

  static let functions = Dictionary(uniqueKeysWithValues: computing.flatMap { entry in entry.1.map { ($0, entry.0) } })

  static let aggregates: [String: Function] = [
    "count": .aggregate(.count), "sum": .aggregate(.sum), "avg": .aggregate(.average), "min": .aggregate(.minimum),
    "max": .aggregate(.maximum),
  ]

  /// The calls that are predicates.
  static let constraints: Set = ["regex", "containedBy", "near", "within", "encloses", "relatedTo", "search"]

  /// The calls that make a constant.
  static let constants: Set = ["now", "relativeTime", "date", "pointer", "bytes", "file", "polygon", "object"]

  /// The calls that have a meaning only as part of a constraint or a sub-query.
  static let parts: Set = ["circle", "box", "query", "select", "order", "skip", "limit"]

  static let unsupported: Set = ["FUNCTION", "FETCH", "TERNARY", "random", "randomn"]

  /// The names that Foundation does not know.
  static let additions = constraints.union(constants).union(parts).union(["geo", "distance", "km", "miles", "radians"])
    .subtracting(["now"])

  /// Which argument of a call is a predicate.
  static let predicatePositions = ["query": 1, "TERNARY": 0]

  static let all = constraints.union(constants).union(parts).union(unsupported).union(functions.keys).union(["CAST"])

  /// The forms that are written with symbols alone go by their names here.
  static func name(of function: Function) -> String {
    if function == .math(.negate) { return "negate" }
    if case .accessor(let accessor) = function { return accessor == .length ? "lengths" : "." + accessor.rawValue }
    return computing.first { $0.0 == function }?.1.first ?? "\(function)"
  }

  static func isKnown(_ name: String) -> Bool { all.contains(name) }

  static func canonical(_ spelling: String) -> String {
    let name = spelling.hasSuffix(":") ? String(spelling.dropLast()) : spelling
    if isKnown(name) { return name }
    return [name.uppercased(), name.lowercased()].first(where: isKnown) ?? name
  }
}
