import WhereforeCore

/// The names that a format string can call, without their final colon: `sqrt`, `add:to` or `near`.
enum FunctionNames {
  /// The function that each name calls: `sqrt` is the square root.
  static let functions: [String: Function] = table(by: \.names)

  /// The function that each step of a key path calls: `avg`, as in `scores.@avg`, is the average.
  static let aggregates: [String: Function] = {
    var steps = table { $0.step.map { [$0] } ?? [] }
    // A set is stored as an array.
    steps["distinctUnionOfSets"] = .collection(.distinctArrays)
    return steps
  }()

  /// The calls that are predicates.
  static let constraints: Set = ["regex", "containedBy", "near", "within", "encloses", "relatedTo", "search"]

  /// The calls that make a constant.
  static let constants: Set = ["now", "relativeTime", "date", "pointer", "bytes", "file", "polygon", "object"]

  /// The calls that have a meaning only as part of a constraint or a sub-query.
  static let parts: Set = ["circle", "box", "query", "select", "order", "skip", "limit"]

  /// The calls that Foundation has and no target here can run.
  static let unsupported: Set = ["FUNCTION", "FETCH", "random", "randomn"]

  /// The names that Foundation does not know.
  static let additions: Set<String> = {
    let added = Function.callable.map(\.declaration).filter(\.isAddition).compactMap(\.names.first)
    return constraints.union(constants).union(parts).union(added).subtracting(["now"])
  }()

  /// Which argument of a call is a predicate, counted from 0: the second in `query('Team', wins > 9)`.
  static let predicatePositions = ["query": 1, "TERNARY": 0]

  static let all =
    constraints.union(constants).union(parts).union(unsupported).union(functions.keys).union(["CAST", "TERNARY"])

  /// The name of a function, even of one that is written only as a sign: `negate` for the `-` of `-a`.
  static func name(of function: Function) -> String {
    if function == .math(.negate) { return "negate" }
    if case .accessor(let accessor) = function { return accessor == .length ? "lengths" : "." + accessor.rawValue }
    if case .collection = function, let symbol = function.infix?.symbol { return symbol }
    return function.declaration.names.first ?? "\(function)"
  }

  static func isKnown(_ name: String) -> Bool { all.contains(name) }

  /// A name as the tables have it: `sqrt` for `SQRT` or `sqrt:`. An unknown name keeps its case.
  static func canonical(_ spelling: String) -> String {
    let name = spelling.hasSuffix(":") ? String(spelling.dropLast()) : spelling
    if isKnown(name) { return name }
    return [name.uppercased(), name.lowercased()].first(where: isKnown) ?? name
  }

  private static func table(by names: (FunctionDeclaration) -> [String]) -> [String: Function] {
    var table: [String: Function] = [:]
    for function in Function.callable {
      for name in names(function.declaration) { table[name] = function }
    }
    return table
  }
}
