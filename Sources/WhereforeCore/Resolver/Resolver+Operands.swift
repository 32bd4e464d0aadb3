// Operands. One with no key in it is folded to a constant.
extension Resolver {
  mutating func typed(_ operand: Operand, at origin: Origin) -> Typed {
    if let key = operand.key {
      if key.isRow { requireWholeRow(at: origin) }
      return typed(key, at: origin)
    }
    switch operand {
    case .key(let key): return typed(key, at: origin)
    case .value(let value): return Typed(operand: .constant(Self.constant(value)))
    case .now(let seconds):
      let date = QueryValue.date(Timestamp(milliseconds: now().milliseconds &+ seconds &* 1000))
      if let fault = date.fault { log.report(.invalidValue, fault.message, at: origin) }
      return Typed(operand: .constant(date))
    case .member(let base, let path):
      // An argument that is an included object still has its keys.
      let holder = base.value.map { Typed(operand: .constant($0)) } ?? typed(base, at: origin)
      return member(path, of: holder, at: origin)
    case .list(let items):
      let operands = typed(items, at: origin).map(\.operand)
      guard let values = Self.constants(operands) else { return Typed(operand: .list(operands)) }
      return Typed(operand: .constant(.array(values)))
    case .call(.accessor(let accessor), let arguments):
      guard let base = typed(arguments, at: origin).first else { return Typed(operand: .constant(.null)) }
      return typed(accessor, after: base, at: origin)
    case .call(.aggregate(let function), let arguments) where function != .count && arguments.count == 1:
      guard spend() else { return Typed(operand: .constant(.null)) }
      return call(.aggregate(function), [collection(arguments[0], at: origin)], at: origin)
    case .call(.collection(let function), let arguments): return call(function, on: arguments, at: origin)
    case .choice(let condition, let first, let second): return choice(condition, [first, second], at: origin)
    case .call(let function, let arguments): return call(function, typed(arguments, at: origin), at: origin)
    case .filter(let collection, let name, let condition):
      let elements = typed(collection, at: origin)
      return binding(elements.variable(named: name)) { resolver, level in
        let body = resolver.resolve(condition)
        return Typed(
          operand: .filter(elements.operand.withoutNilLeaves, level: level, body), type: elements.type.element,
          isMany: true)
      }
    }
  }

  /// A value as it is compared, with a pointer in the place of each included object.
  static func constant(_ value: QueryValue) -> QueryValue {
    guard value.isContainer, value.holds(where: { $0.type == .object && $0.includedClass != nil }) else { return value }
    return value.withoutIncludedObjects
  }

  /// A TERNARY. It stays computed even if a schema settles its condition, since a constant would make a field test.
  private mutating func choice(_ node: Node, _ alternatives: [Operand], at origin: Origin) -> Typed {
    let condition = resolve(node)
    let values = typed(alternatives, at: origin)
    guard let first = values.first, let second = values.last else { return Typed(operand: .constant(.null)) }
    let types = values.map { $0.operand.constant?.type ?? $0.type.fieldType?.valueType }
    let choice = ResolvedOperand.choice(condition, first.operand, otherwise: second.operand)
    return Typed(operand: choice, mayBeBoolean: types.contains { $0 == nil || $0 == .boolean })
  }

  /// Reports a use of SELF as a whole if the viewer may not query every key, since it has the protected keys in it.
  mutating func requireWholeRow(at origin: Origin) {
    guard access?.protectedKeys(of: scope.className).isEmpty == false else { return }
    log.report(.permissionDenied, "SELF stands for every key, and this viewer may not query them all.", at: origin)
  }

  /// A call, which is computed at once if all of its arguments are constants.
  mutating func call(_ function: Function, _ arguments: [Typed], at origin: Origin) -> Typed {
    checkArguments(arguments, of: function, at: origin)
    var operands = arguments.map(\.operand)
    if function == .accessor(.timeIntervalSinceNow) { operands.append(.constant(.date(now()))) }
    if let values = Self.constants(operands) {
      return Typed(operand: .constant(result(of: function, on: values, at: origin)))
    }
    if function == .aggregate(.count) || function == .accessor(.count) { operands = operands.map(\.withoutNilLeaves) }
    var result = Typed(operand: .call(function, operands))
    guard let first = arguments.first else { return result }
    result.type = resultType(of: function, on: first, last: arguments.last)
    // The greatest of a column's values is compared as they are.
    if case .element = function.declaration.result { result.isColumn = first.isColumn }
    if case .accessor(let accessor) = function, !accessor.readsCollection {
      // Such an accessor reads each element of an array, and a value of unknown type may be one.
      result.isMany = first.isCollection || first.type.fieldType == nil
    }
    return result
  }

  private func resultType(of function: Function, on first: Typed, last: Typed?) -> KnownType {
    let declaration = function.declaration
    switch declaration.result {
    case .value(let type): return .field(type)
    case .unknown: return .unknown
    case .element:
      // A subscript that is no constant number may name a key instead.
      if function == .element, last?.operand.constant?.type != .number { return .unknown }
      // An aggregate takes a single value for a collection of one.
      return first.isCollection || declaration.readsElements ? first.type.element : .unknown
    }
  }

  /// A path from a computed value: the `.name` of `items[LAST].name`.
  mutating func member(_ path: FieldPath, of base: Typed, at origin: Origin) -> Typed {
    if let value = base.operand.constant { return Typed(operand: .constant(member(path, of: value, at: origin))) }
    var found = base
    for key in path.keys { advance(&found, by: key, at: origin) }
    found.operand = .member(base.operand, path)
    found.isDeclared = false
    return found.isNumberedId ? number(ofId: found) : found
  }

  /// A path from a constant, as in `%@.name`.
  private mutating func member(_ path: FieldPath, of value: QueryValue, at origin: Origin) -> QueryValue {
    var meetsPointer = false
    let found = Arena.withTemporary { arena in
      let steps = PathStep.steps(path.keys.map(PathKey.init), in: &arena)
      let cell = Cell(constant: value, in: &arena).value(at: steps[...], in: &arena) { reference, step, _ in
        if case .pointer = reference { meetsPointer = true }
        return reference.asRow.member(named: step.name)
      }
      return QueryValue(cell).withoutIncludedObjects
    }
    if meetsPointer {
      let message = "An argument that is a pointer or a model has no key \(path.quoted); pass the value itself."
      log.report(.unsuitableArgument, message, at: origin)
    }
    return found
  }

  private mutating func result(of function: Function, on arguments: [QueryValue], at origin: Origin) -> QueryValue {
    let result = function.apply(to: arguments)
    let arePlain = arguments.allSatisfy { argument in
      ![.null, .array, .object, .date].contains(argument.type) && !placeholders.contains(argument)
    }
    if result == .null, arePlain {
      log.report(.nilResult, "This computation on constants has no answer, and gives nil.", at: origin)
    }
    return result
  }

  private mutating func typed(_ operands: [Operand], at origin: Origin) -> [Typed] {
    var found: [Typed] = []
    for operand in operands where spend() { found.append(typed(operand, at: origin)) }
    return found
  }

  private static func constants(_ operands: [ResolvedOperand]) -> [QueryValue]? {
    let values = operands.compactMap(\.constant)
    return values.count == operands.count ? values : nil
  }
}

extension ResolvedOperand {
  /// The operand as a count or a loop reads it: in `orders.lines`, an order with no `lines` adds nothing.
  var withoutNilLeaves: ResolvedOperand {
    guard case .path(var path) = self else { return self }
    // One key of the object itself is left as it is.
    let fewestKeys = path.element == nil ? 2 : 1
    guard path.keys.count >= fewestKeys else { return self }
    path.skipsNil = true
    return .path(path)
  }
}
