import WhereforeCore

extension FormatSyntax {
  /// Made-up arguments, each of the shape that its place asks for: a list of two for `age BETWEEN %@`.
  ///
  /// `keys` holds the arguments, by index, that are known to be these strings.
  package func placeholders(keys: [Int: String] = [:]) -> FormatArguments {
    var shapes = Shapes()
    shapes.visit(root)
    var arguments = FormatArguments()
    // Equal numbers give equal placeholders, so arguments, variables and interpolations each have their own range.
    let length = source.bytes.count
    for (number, variable) in shapes.variables.inOrder(by: { $0.key < $1.key }).enumerated() {
      arguments.variables[variable.key] = Self.placeholder(length + number, items: variable.value)
    }
    for (specifier, range) in specifiers {
      let offset = range.lowerBound
      let number = specifier.index.map { $0 % length } ?? 2 * length + offset
      if specifier.kind == .key || shapes.keys.contains(specifier.offset) {
        let known = specifier.index.flatMap { keys[$0] }
        arguments.interpolated[offset] = known ?? Placeholders.key(number)
      } else {
        arguments.interpolated[offset] = Self.placeholder(number, items: shapes.lists[offset] ?? 0)
      }
    }
    let made = Array(arguments.variables.values) + arguments.interpolated.values
    let values = made.compactMap { $0 as? QueryValue }
    arguments.placeholders = Placeholders(values: Set(values.flatMap { $0.array ?? [$0] }))
    return arguments
  }

  /// The calls that Wherefore adds to the language, such as `near(…)`, and that fail in Foundation.
  package var additions: [(name: String, origin: Origin)] {
    var shapes = Shapes()
    shapes.visit(root)
    return shapes.calls.filter { FunctionNames.additions.contains($0.name) }.map { ($0.name, source.origin($0.range)) }
  }

  private static func placeholder(_ number: Int, items: Int) -> QueryValue {
    items == 0 ? Placeholders.value(number) : .array(Array(repeating: Placeholders.value(number), count: items))
  }
}

/// Finds how many items each placeholder needs: 2 in `a BETWEEN %@`, 1 in `a IN %@`, and 0 for a single value.
///
/// It also lists the calls that it passes.
private struct Shapes {
  /// The items that each specifier needs, by its offset.
  var lists: [Int: Int] = [:]
  /// The offsets of the specifiers that follow a dot, and so stand for keys.
  var keys: Set<Int> = []
  /// The items that each variable needs, by its name.
  var variables: [String: Int] = [:]
  var calls: [(name: String, range: Range<Int>)] = []

  mutating func visit(_ predicate: PredicateSyntax) {
    switch predicate.kind {
    case .constant, .unsupported: break
    case .all(let parts), .any(let parts): for part in parts { visit(part) }
    case .not(let inner): visit(inner)
    case .constraint(let name, let arguments):
      calls.append((name.text, predicate.range))
      for argument in arguments { visit(argument, items: name.text == "containedBy" ? 1 : 0) }
    case .comparison(let comparison):
      let leftIsList = comparison.quantifier != nil || comparison.relation == .contains
      visit(comparison.left, items: leftIsList ? 1 : 0)
      visit(comparison.right, items: Self.items(after: comparison.relation))
    }
  }

  private static func items(after relation: Comparison.Operator) -> Int {
    switch relation {
    case .between: 2
    case .isIn: 1
    case .equal, .notEqual, .ordered, .contains, .beginsWith, .endsWith, .like, .matches: 0
    }
  }

  private mutating func visit(_ expression: ExpressionSyntax, items: Int = 0) {
    switch expression.kind {
    case .literal, .object, .key, .unsupported: break
    case .specifier(let specifier): lists[specifier.offset] = items
    case .variable(let name): variables[name.text] = max(items, variables[name.text] ?? 0)
    case .path(let base, let steps):
      if let base { visit(base) }
      for case .index(let index) in steps { visit(index) }
      for case .specifier(let specifier, _) in steps { keys.insert(specifier.offset) }
    case .list(let parts), .operation(_, let parts): for part in parts { visit(part) }
    case .call(let name, let arguments):
      calls.append((name.text, expression.range))
      for argument in arguments { visit(argument) }
    case .subquery(let collection, _, let body):
      visit(collection, items: 1)
      visit(body)
    case .predicate(let predicate): visit(predicate)
    }
  }
}
