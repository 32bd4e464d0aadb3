import WhereforeCore

extension FormatSyntax {
  /// Arguments for a format whose own are not known, each of the shape that its place asks for.
  /// `keys` holds the arguments, by index, that are known to be these strings.
  package func placeholders(keys: [Int: String] = [:]) -> FormatArguments {
    var shapes = Shapes()
    shapes.visit(root)
    var arguments = FormatArguments()
    for (number, name) in shapes.variables.sorted(by: { $0.key < $1.key }).enumerated() {
      arguments.variables[name.key] = Self.placeholder(source.bytes.count + number, items: name.value)
    }
    for (specifier, range) in specifiers {
      // An interpolated value has no index, and is the same as no other.
      let number = specifier.index.map { $0 % source.bytes.count } ?? 2 * source.bytes.count + range.lowerBound
      arguments.interpolated[range.lowerBound] =
        specifier.kind == .key || shapes.keys.contains(specifier.offset)
        ? specifier.index.flatMap { keys[$0] } ?? Placeholders.key(number)
        : Self.placeholder(number, items: shapes.lists[range.lowerBound] ?? 0)
    }
    let lists = (Array(arguments.variables.values) + arguments.interpolated.values).compactMap { $0 as? QueryValue }
    arguments.placeholders = Placeholders(values: Set(lists.flatMap { $0.array ?? [$0] }))
    return arguments
  }

  /// The calls that are our additions to the language, and so fail in Foundation.
  package var additions: [(name: String, origin: Origin)] {
    var shapes = Shapes()
    shapes.visit(root)
    return shapes.calls.filter { FunctionNames.additions.contains($0.name) }.map { ($0.name, source.origin($0.range)) }
  }

  private static func placeholder(_ number: Int, items: Int) -> QueryValue {
    items == 0 ? Placeholders.value(number) : .array(Array(repeating: Placeholders.value(number), count: items))
  }
}

/// Finds the placeholders that stand for lists, and how many items those need. No items means a single value.
/// It lists the calls on the way.
private struct Shapes {
  /// By the offset of the specifier.
  var lists: [Int: Int] = [:]
  var keys: Set<Int> = []
  var variables: [String: Int] = [:]
  var calls: [(name: String, range: Range<Int>)] = []

  mutating func visit(_ predicate: PredicateSyntax) {
    switch predicate.kind {
    case .constant, .unsupported: break
    case .all(let parts), .any(let parts): for part in parts { visit(part) }
    case .not(let inner): visit(inner)
    case .constraint(let name, let arguments):
      calls.append((name, predicate.range))
      for argument in arguments { visit(argument, items: name == "containedBy" ? 1 : 0) }
    case .comparison(let comparison):
      visit(comparison.left, items: comparison.quantifier != nil || comparison.relation == .contains ? 1 : 0)
      visit(comparison.right, items: comparison.relation == .between ? 2 : comparison.relation == .isIn ? 1 : 0)
    }
  }

  private mutating func visit(_ expression: ExpressionSyntax, items: Int = 0) {
    switch expression.kind {
    case .literal, .object, .unsupported: break
    case .specifier(let specifier): lists[specifier.offset] = items
    case .variable(let name): variables[name] = max(items, variables[name] ?? 0)
    case .path(let base, let steps):
      if let base { visit(base) }
      for case .index(let index) in steps { visit(index) }
      for case .specifier(let specifier, _) in steps { keys.insert(specifier.offset) }
    case .list(let parts), .operation(_, let parts): for part in parts { visit(part) }
    case .call(let name, let arguments):
      calls.append((name, expression.range))
      for argument in arguments { visit(argument) }
    case .subquery(let collection, _, let body):
      visit(collection, items: 1)
      visit(body)
    case .predicate(let predicate): visit(predicate)
    }
  }
}
