// Steps such as `.count`, which are a stored key where there is one and otherwise Foundation's method.
extension Resolver {
  /// What a step such as `.count` means after a value of some type.
  enum StepMeaning {
    /// A key of the value: `stats.length`, where `stats` points to a class.
    case storedKey
    /// The method, where it changes nothing: `price.doubleValue` on a Number.
    case sameValue
    /// The method: `name.length` on a String.
    case method
    /// The key where the row has it, and otherwise the method: `box.length` with no schema.
    case either
  }

  /// A key, cut at its first step that may be an accessor: `tags.firstObject.length` at `firstObject`.
  struct AccessorStep {
    let accessor: Accessor
    /// What comes before the step.
    let base: KeyReference
    /// The whole key, with that step as a stored key.
    let stored: KeyReference
    /// What follows the step.
    let rest: KeyReference

    init?(in key: KeyReference) {
      guard let position = key.accessors.first, let accessor = Accessor(rawValue: key.path.keys[position].text) else {
        return nil
      }
      var stored = key
      stored.accessors.removeFirst()
      self.accessor = accessor
      self.base = key.prefix(position)
      self.stored = stored
      let restPath = FieldPath(key.path.keys[(position + 1)...])
      let restAccessors = stored.accessors.map { $0 - position - 1 }
      self.rest = KeyReference(FieldPath()).appending(restPath, accessors: restAccessors)
    }

    /// The whole key without the step.
    var skipped: KeyReference { base.appending(rest.path, accessors: rest.accessors) }
  }

  func meaning(of accessor: Accessor, after base: Typed) -> StepMeaning {
    let key = ExactString(accessor.rawValue)
    let holder = base.type.element
    guard let type = holder.fieldType, type.valueType != .array else { return .either }
    // Nil if only the row can tell.
    var hasKey: Bool? = false
    if let isMapped = holder.model?.maps(key) {
      hasKey = isMapped
    } else if let className = holder.className {
      hasKey = environment.catalog?.fields(of: className).map { $0[key] != nil }
    } else if type == .object {
      hasKey = nil
    }
    let isObject = type == .object || holder.className != nil
    let hasMethod = accessor == .itself || !isObject || (accessor.readsCollection && base.isCollection)
    guard hasMethod, hasKey != true else { return .storedKey }
    guard hasKey == false else { return .either }
    let changesNothing = accessor == .itself || (accessor.keepsItsResult && accessor.result == type)
    return changesNothing ? .sameValue : .method
  }

  /// A key as one value, with each step that may be an accessor given its meaning.
  mutating func typed(_ key: KeyReference, tentativeKey: Int? = nil, at origin: Origin) -> Typed {
    guard let step = AccessorStep(in: key) else {
      var found = locate(key, at: origin)
      var path = found.path
      path.tentativeKey = tentativeKey
      found.operand = .path(path)
      return found.isNumberedId ? number(ofId: found) : found
    }
    guard spend() else { return Typed(operand: .constant(.null)) }
    let base = locate(step.base, at: origin)
    switch meaning(of: step.accessor, after: base) {
    case .storedKey: return typed(step.stored, tentativeKey: tentativeKey, at: origin)
    case .sameValue: return typed(step.skipped, at: origin)
    case .method: return method(step, on: base, at: origin)
    case .either: return storedKey(step, otherwise: method(step, on: base, at: origin), at: origin)
    }
  }

  /// The step as a stored key where the row has one, and otherwise `computed`.
  mutating func storedKey(_ step: AccessorStep, otherwise computed: Typed, at origin: Origin) -> Typed {
    let stored = typed(step.stored, tentativeKey: step.tentativeKey, at: origin)
    let choice = ResolvedOperand.choice(isStored(step, at: origin), stored.operand, otherwise: computed.operand)
    return Typed(operand: choice, mayBeBoolean: computed.type.fieldType == .boolean)
  }

  /// A field test on a key with a step that may be an accessor. Where the step is a stored key, it stays a field test.
  mutating func test(_ step: AccessorStep, _ test: ValueTest, tentativeKey: Int?, at origin: Origin)
    -> ResolvedCondition
  {
    guard spend() else { return .constant(false) }
    let base = locate(step.base, at: origin)
    switch meaning(of: step.accessor, after: base) {
    case .storedKey: return self.test(step.stored, test, tentativeKey: tentativeKey, at: origin)
    case .sameValue: return self.test(step.skipped, test, at: origin)
    case .method: return self.test(method(step, on: base, at: origin), test, at: origin)
    case .either:
      let isStored = isStored(step, at: origin)
      let stored = self.test(step.stored, test, tentativeKey: step.tentativeKey, at: origin)
      let computed =
        step.accessor == .itself
        ? self.test(step.skipped, test, at: origin)
        : self.test(method(step, on: base, at: origin), test, at: origin)
      let whereStored = test.mayPassMissing ? .all(of: [isStored, stored]) : stored
      return .any(of: [whereStored, .all(of: [isStored.negated, computed])])
    }
  }

  /// Like any field test, one on `tags.length` holds if it holds for any element.
  mutating func test(_ value: Typed, _ test: ValueTest, at origin: Origin) -> ResolvedCondition {
    guard value.isMany else { return apply(test, toValue: value, at: origin) }
    let level = scope.variables.count
    let passes = ResolvedCondition.field(
      ResolvedPath(element: level), settled(test, for: value, isField: true, at: origin), origin)
    return .some(.list([value.operand]), level: level, passes, origin)
  }

  /// An accessor after a computed value, as in `items[0].count`.
  mutating func typed(_ accessor: Accessor, after base: Typed, at origin: Origin) -> Typed {
    let key = FieldPath([ExactString(accessor.rawValue)])
    switch meaning(of: accessor, after: base) {
    case .storedKey: return member(key, of: base, at: origin)
    case .sameValue: return base
    case .method: return call(.accessor(accessor), [base], at: origin)
    case .either:
      // The base is copied, and each further accessor would double it again, so all of it comes out of the budget.
      ResolvedPart.operand(base.operand).forEach { _, _ in _ = spend() }
      guard spend() else { return Typed(operand: .constant(.null)) }
      let stored = member(key, of: base, at: origin).operand
      let computed = call(.accessor(accessor), [base], at: origin).operand
      if let value = stored.constant {
        let hasStoredValue = (value.array ?? [value]).contains { $0 != .null }
        return Typed(operand: hasStoredValue ? stored : computed)
      }
      let level = scope.variables.count
      let isSet = ResolvedCondition.value(.path(ResolvedPath(element: level)), .equal(to: .null), origin).negated
      let choice = ResolvedOperand.choice(.some(stored, level: level, isSet, origin), stored, otherwise: computed)
      return Typed(operand: choice, mayBeBoolean: accessor.result == .boolean)
    }
  }

  /// The condition that the row has a key with the step's name.
  private mutating func isStored(_ step: AccessorStep, at origin: Origin) -> ResolvedCondition {
    let key = step.stored.prefix(step.base.path.keys.count + 1)
    return .field(typed(key, tentativeKey: step.tentativeKey, at: origin).path, .exists, origin)
  }

  /// The step as Foundation's method, followed by the rest of the key.
  mutating func method(_ step: AccessorStep, on base: Typed, at origin: Origin) -> Typed {
    guard step.accessor != .itself else { return typed(step.skipped, at: origin) }
    var value = call(.accessor(step.accessor), [base], at: origin)
    for (position, key) in step.rest.path.keys.enumerated() {
      if step.rest.accessors.contains(position), let accessor = Accessor(rawValue: key.text) {
        value = typed(accessor, after: value, at: origin)
      } else {
        value = member(FieldPath([key]), of: value, at: origin)
      }
    }
    return value
  }
}

extension Resolver.AccessorStep {
  /// The step's position, if it is only tried as a key: `friends.count` has an answer even where no friend can be read.
  fileprivate var tentativeKey: Int? {
    guard accessor.readsCollection || accessor == .itself else { return nil }
    return base.path.keys.count
  }
}
