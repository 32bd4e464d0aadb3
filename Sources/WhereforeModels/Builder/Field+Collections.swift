import WhereforeCore

extension Field {
  /// Holds when the value, or an element of it, is one of these. A nil among them matches null and missing.
  ///
  ///     Field("level").isIn([3, 5])   // {"level":{"$in":[3,5]}}
  public func isIn(_ values: some Sequence<some QueryValueConvertible>, options: TextOptions = []) -> Condition {
    compare(.isIn, .array(values.queryValues), options: options)
  }

  /// Holds when neither the value nor any element of it is one of these, and so when it is null or missing.
  ///
  ///     Field("level").isNotIn([3, 5])
  public func isNotIn(_ values: some Sequence<some QueryValueConvertible>, options: TextOptions = []) -> Condition {
    !isIn(values, options: options)
  }

  /// Holds when an array has the element. As in Parse, a value that is no array counts as its only element.
  /// For part of a string, see ``hasSubstring(_:options:)``.
  ///
  ///     Field("skills").contains("flying")   // {"skills":"flying"}
  public func contains(_ element: some QueryValueConvertible) -> Condition {
    let value = element.queryValue
    // Plain equality would also take the array itself, or a missing one, for the element.
    if case .key? = try? operand.get(), value.type != .array, value.type != .null {
      return compare(.equal, value, origin: .searchOfArray)
    }
    return condition { .comparison(Comparison($0, .equal, .value(value), quantifier: .any)) }
  }

  /// Holds when an array has every one of the elements. As in Parse, it never holds if there are none.
  ///
  ///     Field("skills").containsAll(["flying", "diving"])   // {"skills":{"$all":["flying","diving"]}}
  public func containsAll(_ elements: some Sequence<some QueryValueConvertible>) -> Condition {
    let tests = elements.queryValues.map { contains($0) }
    return tests.isEmpty ? .never : .all(tests)
  }

  /// Holds when an array has no element outside these, and so when it is empty or missing.
  ///
  ///     Field("skills").isContained(by: ["flying", "diving"])
  public func isContained(by values: some Sequence<some QueryValueConvertible>) -> Condition {
    constrain(.containedBy(values.queryValues))
  }

  /// How many loops enclose the condition being built, which gives each its own variable.
  @TaskLocal private static var loopDepth = 0

  /// The elements for which a condition holds: `SUBQUERY(skills, $x0, $x0 == 'flying')`.
  func filter(_ test: (Field) throws -> Condition) rethrows -> Field {
    let variable = ExactString("x\(Self.loopDepth)")
    let body = try Self.$loopDepth.withValue(Self.loopDepth + 1) {
      try test(Field(computing: .key(KeyReference(FieldPath(), in: variable))))
    }
    return mapping { elements throws(QueryError) in
      // Past a pointer the loop is in a sub-query, which cannot see the outer object.
      guard hops.isEmpty || body.node.readsOnly([variable]) else {
        throw QueryError(
          .unsupportedForm, "A test of the elements of an array past a pointer can read only those elements.")
      }
      return .filter(elements, variable: variable, body.node)
    }
  }
}

extension Sequence where Element: QueryValueConvertible {
  /// A set gives its values in an order that is the same in every run.
  fileprivate var queryValues: [QueryValue] {
    if let whole = self as? any QueryValueConvertible, let elements = whole.queryValue.array { return elements }
    return map(\.queryValue)
  }
}

extension Node {
  /// Whether every key that it reads starts from one of these loop variables. With none, it reads no key at all.
  func readsOnly(_ variables: Set<ExactString>) -> Bool {
    switch self {
    case .comparison(let comparison): comparison.left.readsOnly(variables) && comparison.right.readsOnly(variables)
    case .constraint(let key, _, _): Operand.key(key).readsOnly(variables)
    case .related: false
    case .constant, .invalid, .all, .any, .not: children.allSatisfy { $0.readsOnly(variables) }
    }
  }
}

extension Operand {
  fileprivate func readsOnly(_ variables: Set<ExactString>) -> Bool {
    if case .key(let key) = self { return key.variable.map(variables.contains) == true }
    if case .filter(_, let variable, let body) = self, !body.readsOnly(variables.union([variable])) { return false }
    if case .choice(let condition, _, _) = self, !condition.readsOnly(variables) { return false }
    return children.allSatisfy { $0.readsOnly(variables) }
  }
}
