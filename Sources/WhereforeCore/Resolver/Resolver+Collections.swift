// What a quantifier or an aggregate ranges over.
extension Resolver {
  /// The variable for each book in `books.tags.@count`. No format string can spell it, so it hides none of the user's.
  private static let holder: ExactString = "#holder"

  /// The values that a quantifier or an aggregate ranges over.
  /// A step that reads an array is taken once for each holder: in `ANY books.tags.@count == 0`, for each book.
  mutating func collection(_ operand: Operand, at origin: Origin) -> Typed {
    var each: Typed?
    if case .key(let key) = operand, let step = AccessorStep(in: key), step.accessor.readsCollection {
      each = forEachHolder(taking: step, at: origin)
    } else if case .call(let function, let arguments) = operand, function.readsWholeArray, let array = arguments.only {
      each = forEachHolder(of: array, at: origin) { resolver, array in
        guard case .accessor(let accessor) = function else { return resolver.call(function, [array], at: origin) }
        return resolver.typed(accessor, after: array, at: origin)
      }
    }
    return each ?? typed(operand, at: origin)
  }

  /// A function that gives a collection. In `books.@unionOfObjects.tags` it is given one value for each book.
  mutating func call(_ function: CollectionFunction, on arguments: [Operand], at origin: Origin) -> Typed {
    var values: [Typed] = []
    for argument in arguments where spend() {
      let each = function.collectsKey ? forEachHolder(of: argument, at: origin) { _, value in value } : nil
      var value = each ?? typed(argument, at: origin)
      if function.declaration.arity == 2 { value.operand = value.operand.withRepeats }
      values.append(value)
    }
    var result = call(.collection(function), values, at: origin)
    result.type = Self.elementType(of: function, given: values)
    result.isMany = true
    result.collectedBy = function
    return result
  }

  private static func elementType(of function: CollectionFunction, given values: [Typed]) -> KnownType {
    if function == .keys { return .field(.string) }
    guard function != .values, let first = values.first else { return .unknown }
    let keepsArrays = (function == .objects || function == .distinctObjects) && first.isMany && first.type.isArray
    return keepsArrays ? .unknown : .common(to: values.map(\.type.element))
  }

  /// An accessor such as the `count` of `books.tags.count`, for each holder. Nil if the step is a stored key.
  private mutating func forEachHolder(taking step: AccessorStep, at origin: Origin) -> Typed? {
    let meaning = meaning(of: step.accessor, after: locate(step.base, at: origin))
    guard meaning != .storedKey,
      let each = forEachHolder(of: .key(step.base), at: origin, { $0.method(step, on: $1, at: origin) })
    else { return nil }
    return meaning == .either ? storedKey(step, otherwise: each, at: origin) : each
  }

  /// What `read` makes of the array in each holder. Nil unless the array is under a key of what may be many objects.
  private mutating func forEachHolder(of array: Operand, at origin: Origin, _ read: (inout Resolver, Typed) -> Typed)
    -> Typed?
  {
    guard let (holders, key) = array.cutBeforeLastKey else { return nil }
    let found = typed(holders, at: origin)
    let isSingle = !found.isMany && !found.type.isArray && found.type.fieldType != nil
    if isSingle, holders.key != nil { return nil }
    return binding(found.variable(named: Self.holder)) { resolver, level in
      let held = resolver.locate(KeyReference(key, in: Self.holder), at: origin)
      let value = read(&resolver, held)
      let each = ResolvedOperand.map(found.operand.withoutNilLeaves, level: level, value.operand)
      return Typed(operand: each, type: value.type, isMany: true)
    }
  }
}

extension Function {
  fileprivate var readsWholeArray: Bool {
    if case .accessor(let accessor) = self { accessor.readsCollection } else { self == .aggregate(.count) }
  }
}

extension Operand {
  /// `a.b.c` as `a.b` and `c`. Nil if there is no such key, or it is an index or an accessor.
  fileprivate var cutBeforeLastKey: (holders: Operand, last: FieldPath)? {
    switch self {
    case .key(let key):
      let cut = key.path.keys.count - 1
      guard cut > 0, let last = key.path.keys.last, last.arrayIndex == nil, key.accessors.last != cut else {
        return nil
      }
      return (.key(key.prefix(cut)), FieldPath([last]))
    case .member(let base, let path):
      guard let last = path.keys.last, last.arrayIndex == nil else { return nil }
      return (base.appending(FieldPath(path.keys.dropLast())), FieldPath([last]))
    case .value, .list, .call, .filter, .choice, .now:
      return nil
    }
  }
}

extension ResolvedOperand {
  /// A collection without the work of making its items distinct, for a use that ignores repeats.
  var withRepeats: ResolvedOperand {
    switch self {
    case .call(.collection(.distinctObjects), let arguments): .call(.collection(.objects), arguments)
    case .call(.collection(.distinctArrays), let arguments): .call(.collection(.arrays), arguments)
    default: self
    }
  }
}
