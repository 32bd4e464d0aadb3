import WhereforeCore

// Expressions and key paths.
extension Binder {
  mutating func operand(_ expression: ExpressionSyntax) throws(QueryError) -> Operand {
    switch expression.kind {
    case .literal(let literal): return .value(literal.value)
    case .object: return .key(.itself)
    case .key(let name): return .key(KeyReference(FieldPath([ExactString(name.text)])))
    case .specifier, .variable: return try placeholder(expression)
    case .path: return try path(expression)
    case .list(let items): return .list(of: try operands(items))
    case .operation(let function, let arguments): return .applying(function, to: try operands(arguments))
    case .call(let name, let arguments): return try operand(Call(name, arguments, at: expression.range))
    case .subquery(let collection, let variable, let body): return try filter(collection, as: variable.text, by: body)
    case .predicate: throw unsupported("A predicate as a value", at: expression.range)
    case .unsupported(let form): throw unsupported(form.text, at: expression.range)
    }
  }

  /// The operand for `SUBQUERY(collection, $variable, body)`.
  private mutating func filter(_ collection: ExpressionSyntax, as variable: String, by body: PredicateSyntax)
    throws(QueryError) -> Operand
  {
    let elements = try operand(collection)
    loopVariables.append(variable)
    defer { loopVariables.removeLast() }
    return .filter(elements, variable: ExactString(variable), bind(body))
  }

  mutating func operands(_ expressions: some Collection<ExpressionSyntax>) throws(QueryError) -> [Operand] {
    var operands: [Operand] = []
    operands.reserveCapacity(expressions.count)
    for expression in expressions { operands.append(try operand(expression)) }
    return operands
  }

  /// The operand for `%@`, `%K` or `$name`.
  private mutating func placeholder(_ expression: ExpressionSyntax) throws(QueryError) -> Operand {
    var kind = Specifier.Kind.value
    if case .specifier(let specifier) = expression.kind { kind = specifier.kind }
    if case .variable(let name) = expression.kind, loopVariables.contains(name.text) {
      return .key(KeyReference(FieldPath(), in: ExactString(name.text)))
    }
    guard kind != .key else { return try path(expression) }
    let argument = try argument(for: expression) ?? QueryValue.null
    return .value(try value(argument, as: kind, at: expression.range))
  }

  private mutating func path(_ expression: ExpressionSyntax) throws(QueryError) -> Operand {
    let (base, steps) = try flattened(expression)
    var result = if let base { try operand(base) } else { Operand.key(.itself) }
    // The keys that have been read, and not yet added to `result`.
    var keys: [ExactString] = []
    // In `c.@sum.k` the sum is over `c.k`, so an aggregate waits for the keys after it.
    var aggregate: Function?
    var hasStepsToCollect = false
    func settle() {
      result = result.appending(FieldPath(keys))
      // With no key after it, `meta.tags.@unionOfObjects` collects the tags themselves, not the `tags` of `meta`.
      if aggregate?.collectsKey == true, !hasStepsToCollect { result = result.appending(Accessor.itself) }
      if let aggregate { result = .call(aggregate, [result]) }
      keys = []
      aggregate = nil
    }
    for (position, step) in steps.enumerated() {
      let isAfterAggregate = if position > 0, case .aggregate = steps[position - 1] { true } else { false }
      switch step {
      case .key(let key):
        keys.append(ExactString(key.text))
        hasStepsToCollect = true
      case .accessor(let accessor) where accessor.readsCollection && aggregate != nil && isAfterAggregate:
        // In `items.@sum.count` the step is a key of each item, not a method of `items`.
        keys.append(ExactString(accessor.rawValue))
        hasStepsToCollect = true
      case .accessor(let accessor):
        result = result.appending(FieldPath(keys)).appending(accessor)
        keys = []
        hasStepsToCollect = true
        try checkDepth(of: result, at: expression.range)
      case .aggregate(let name, let range):
        let function = try Self.aggregate(named: name.text, at: source.origin(range))
        // `books.@distinctUnionOfObjects.genre.@count` counts what has been collected.
        if aggregate?.collectsKey == true { settle() }
        if let aggregate { try checkNesting(of: function, in: aggregate, hasKeys: !isAfterAggregate, at: range) }
        result = result.appending(FieldPath(keys))
        keys = []
        if function.waitsForKeys {
          aggregate = function
          hasStepsToCollect = false
        } else {
          result = .call(function, [result])
        }
        try checkDepth(of: result, at: expression.range)
      case .last:
        settle()
        result = .call(.lastElement, [result])
      case .index(let syntax):
        let index = try operand(syntax)
        if let key = index.value?.string {
          keys.append(ExactString(key))
          hasStepsToCollect = true
        } else {
          settle()
          result = .call(.element, [result, index])
        }
      case .specifier:
        // `flattened` has replaced each by its keys.
        break
      }
    }
    settle()
    return result
  }

  /// Throws for an aggregate in the path of another, unless it is as in `a.@max.b.@count` or `a.@sum.b.@sum.c`.
  private func checkNesting(of inner: Function, in outer: Function, hasKeys: Bool, at range: Range<Int>)
    throws(QueryError)
  {
    let isOneAggregate =
      inner == outer && [.aggregate(.sum), .aggregate(.minimum), .aggregate(.maximum)].contains(inner)
    guard hasKeys, !inner.waitsForKeys || isOneAggregate else {
      throw unsupported("One aggregate inside the path of another", at: range)
    }
  }

  /// Throws if a chain of accessors, such as `a.count.count.count`, has grown past the limit for nesting.
  private func checkDepth(of operand: Operand, at range: Range<Int>) throws(QueryError) {
    var depth = if case .key(let key) = operand { key.path.keys.count } else { 0 }
    var inner = operand
    while let child = inner.children.first {
      inner = child
      depth += 1
    }
    if depth > limits.nesting { throw limits.tooDeep(at: source.origin(range)) }
  }

  private static func aggregate(named name: String, at origin: Origin) throws(QueryError) -> Function {
    if let function = FunctionNames.aggregates[name] { return function }
    let hint = Spelling.hint(for: "@" + name, among: FunctionNames.aggregates.keys.inOrder().map { "@" + $0 })
    // Realm has these, so a check of its predicates must let them pass.
    let code: DiagnosticCode = ["links", "type", "size"].contains(name) ? .unsupportedForm : .unknownFunction
    throw QueryError(code, "There is no collection operator \(("@" + name).quoted).\(hint)", at: origin)
  }

  /// What a path starts from (nil for the object) and all its steps, with each `%K` filled in.
  private mutating func flattened(_ expression: ExpressionSyntax) throws(QueryError) -> (
    ExpressionSyntax?, [StepSyntax]
  ) {
    var base: ExpressionSyntax? = expression
    var written: [StepSyntax] = []
    if case .path(let start, let steps) = expression.kind {
      base = start
      written = Array(steps)
    }
    if let start = base, case .specifier(let specifier) = start.kind, specifier.kind == .key {
      base = nil
      written = [.specifier(specifier, start.range)] + written
    }
    guard written.contains(where: { $0.isSpecifier }) else { return (base, written) }
    var steps: [StepSyntax] = []
    for step in written {
      guard case .specifier(let specifier, let range) = step else {
        steps.append(step)
        continue
      }
      let text = try value(try argument(for: specifier, at: range), as: .key, at: range).string ?? ""
      steps += try keyPath(text, followsKey: base != nil || !steps.isEmpty, at: range)
      if steps.count > limits.nesting { throw limits.tooDeep(at: source.origin(range)) }
    }
    return (base, steps)
  }

  /// The steps of a `%K` argument. It is a key path as Foundation reads one, and nothing else in it is syntax.
  private mutating func keyPath(_ text: String, followsKey: Bool, at range: Range<Int>) throws(QueryError)
    -> [StepSyntax]
  {
    let parts = text.parts(separatedBy: ".")
    guard !parts.contains(where: \.isEmpty) else {
      throw failure(.unsuitableArgument, "The key for \(source[range]) is empty or has an empty part.", at: range)
    }
    return parts.enumerated().map { position, part in
      if part == "self" || part == "SELF" { return .accessor(.itself) }
      if let accessor = Accessor(rawValue: part), followsKey || position > 0 { return .accessor(accessor) }
      if part.utf8.first == UInt8(ascii: "#"), let accessor = Accessor(rawValue: String(part.dropFirst())) {
        return .key(arena.store(text: accessor.rawValue))
      }
      guard part.utf8.first == UInt8(ascii: "@") else { return .key(arena.store(text: part)) }
      let name = String(part.unicodeScalars.dropFirst())
      return FunctionNames.aggregates[name] != nil
        ? .aggregate(arena.store(text: name), range) : .key(arena.store(text: part))
    }
  }
}

extension Function {
  fileprivate var collectsKey: Bool { if case .collection(let function) = self { function.collectsKey } else { false } }

  /// Whether, as a step of a path, this applies to the keys after it, as `@sum` does in `items.@sum.qty`.
  fileprivate var waitsForKeys: Bool {
    if case .aggregate(let function) = self { function != .count } else { collectsKey }
  }
}

extension Operand {
  /// Adds a step such as `.count`. In `tags.count` it stays part of the key, since a key of that name may be stored.
  ///
  /// In `SELF.count` it is always a key.
  fileprivate func appending(_ accessor: Accessor) -> Operand {
    guard accessor != .length, case .key(let key) = self else { return .call(.accessor(accessor), [self]) }
    let step = FieldPath([ExactString(accessor.rawValue)])
    guard key.isRow else { return .key(key.appending(step, accessors: [0])) }
    return accessor == .itself ? self : .key(KeyReference(step))
  }
}
