// Operands. One with no key in it is folded to a constant.
extension Resolver {
  mutating func term(_ operand: Operand, at origin: Origin) -> Term {
    switch operand {
    case .value(let value): return .constant(value)
    case .now(let seconds):
      let date = QueryValue.date(Timestamp(milliseconds: now().milliseconds &+ seconds &* 1000))
      if let fault = date.fault { log.report(.invalidValue, fault.message, at: origin) }
      return .constant(date)
    case .key(let key): return term(key, at: origin)
    case .member(let base, let path): return Self.member(path, of: term(base, at: origin))
    case .list(let items):
      let terms = terms(items, at: origin)
      return Self.constants(terms).map { .constant(.array($0)) } ?? .list(terms)
    case .call(let function, let arguments):
      let terms = terms(arguments, at: origin)
      if case .bits = function, terms.contains(where: { $0.constant?.double != nil && $0.constant?.integer == nil }) {
        log.report(.nilResult, "Bit operations take signed 64-bit integers, and give nil for this number.", at: origin)
      }
      return Self.constants(terms).map { .constant(result(of: function, on: $0, at: origin)) } ?? .call(function, terms)
    case .filter(let collection, let variable, let condition):
      let elements = term(collection, at: origin)
      return binding(variable) { resolver, level in
        let body = resolver.resolve(condition)
        if let path = elements.path, path.isRelation || path.type?.targetClass != nil {
          resolver.checkPointers(at: level, in: body)
        }
        return .filter(elements, level: level, body)
      }
    }
  }

  private mutating func result(of function: Function, on arguments: [QueryValue], at origin: Origin) -> QueryValue {
    func isKnown(_ value: QueryValue) -> Bool { value != .null && !placeholders.contains(value) }
    let result = function.apply(to: arguments)
    guard result == .null, arguments.allSatisfy({ isKnown($0) && $0.type != .array && $0.type != .object }) else {
      return result
    }
    let advice = arguments.contains { $0.type == .date } ? " For a date, write relativeTime('1 hour ago')." : ""
    log.report(.nilResult, "This computation on constants has no answer, and gives nil.\(advice)", at: origin)
    return result
  }

  /// Warns of tests that take a SUBQUERY's element for an object or an id, where the schema says that it is a pointer.
  private mutating func checkPointers(at level: Int, in body: Logic) {
    body.forEachTest { logic in
      guard case .field(let path, let test, let origin) = logic, path.element == level else { return }
      checkKey(ofPointer: path.keys.first, at: origin)
      guard path.keys.isEmpty, case .oneOf(let values, _) = test,
        values.contains(where: { $0.type == .string && !placeholders.contains($0) })
      else { return }
      log.report(.neverMatches, "This element is a pointer, which equals no string; compare its objectId.", at: origin)
    }
  }

  private mutating func terms(_ operands: [Operand], at origin: Origin) -> [Term] {
    var terms: [Term] = []
    for operand in operands where spend() { terms.append(term(operand, at: origin)) }
    return terms
  }

  private mutating func term(_ key: KeyReference, at origin: Origin) -> Term {
    let path = resolve(key, at: origin)
    guard let join = join(at: path) else { return .path(path) }
    return inClass(join.className) { resolver in
      let value = resolver.term(join.rest, at: origin)
      return .lookup(pointer: join.pointer, Selection(resolver.query(.constant(true)), value: value))
    }
  }

  private static func constants(_ terms: [Term]) -> [QueryValue]? {
    let values = terms.compactMap(\.constant)
    return values.count == terms.count ? values : nil
  }

  private static func member(_ path: FieldPath, of base: Term) -> Term {
    guard let value = base.constant else { return .member(base, path) }
    return Arena.withTemporary { arena in
      let steps = PathStep.steps(path.keys, in: &arena)
      return .constant(QueryValue(Cell(constant: value, in: &arena).value(at: steps[...], in: &arena)))
    }
  }
}
