import WhereforeCore

/// Writes a test between two computed values, as `BinaryTest.holds` has it: `score > rating`, `bio CONTAINS name`.
struct BinaryTestWriter: ContextWriter {
  let context: SQLContext

  func holds(_ left: SQLValue, _ test: BinaryTest, _ right: SQLValue, _ options: TextOptions) -> SQLCondition {
    switch test {
    case .equal: forEachCase(left, right) { equals($0, $1, options) }
    case .ordered(let inequality): forEachCase(left, right) { compare($0, inequality, $1, options) }
    case .contains:
      hasSubstring(left, right, options) || containers.anyElement(of: left) { holds($0, .equal, right, options) }
    case .beginsWith:
      search(left, for: right, options) { text, needle in "\(dialect.position(of: needle, in: text)) = 1" }
    case .endsWith:
      search(left, for: right, options) { text, needle in
        "\(dialect.suffix(of: text, length: "length(\(needle))")) = \(needle)"
      }
    case .like: matches(left, right, as: .like, options)
    case .matches: matches(left, right, as: .regex, options)
    }
  }

  private func forEachCase(_ left: SQLValue, _ right: SQLValue, _ test: (SQLValue, SQLValue) -> SQLCondition)
    -> SQLCondition
  {
    cases.holds(for: left) { left in
      cases.holds(for: right) { right in test(left, right) }
    }
  }

  private func equals(_ left: SQLValue, _ right: SQLValue, _ options: TextOptions) -> SQLCondition {
    if case .untyped(let first) = left, case .untyped(let second) = right, options.isEmpty {
      let traits = dialect.traits
      let exact = dialect.withoutCollation(first)
      return .atom("\(exact) \(traits.isSame) \(second)", opposite: "\(exact) \(traits.isDistinct) \(second)")
    }
    let bothNil = types.isNil(left) && types.isNil(right)
    if let first = left.type, let second = right.type, first != second { return bothNil }
    // Two columns of unknown type that are compared with options are taken to hold text.
    let type = left.isUntyped && right.isUntyped ? .string : left.type ?? right.type
    if type == .null { return bothNil }
    if let type, type.isOrdered { return equals(left, right, as: type, options) || bothNil }
    if left.isUntyped || right.isUntyped, type == nil || type == .array {
      if type == nil {
        context.note(.assumedType, "With no schema, the column is taken to hold no Boolean, date or pointer.")
      }
      return equals(.json(json.node(of: left)), .json(json.node(of: right)), options)
    }
    return equalsAsJSON(left.asJSON, right.asJSON, options)
  }

  private func equalsAsJSON(_ left: SQLValue, _ right: SQLValue, _ options: TextOptions) -> SQLCondition {
    var isEqual = SQLCondition.atom("\(json.identity(of: left)) = \(json.identity(of: right))")
    // A file equals another of its name, whatever its URL, and an included object equals its pointer.
    isEqual = isEqual || equals(left, right, as: .file, [])
    if context.layout.mayHoldIncludedObjects { isEqual = isEqual || equals(left, right, as: .pointer, []) }
    if !options.isEmpty { isEqual = isEqual || equals(left, right, as: .string, options) }
    return isEqual
  }

  private func equals(_ left: SQLValue, _ right: SQLValue, as type: ValueType, _ options: TextOptions) -> SQLCondition {
    guard let first = values.read(left, as: type), let second = values.read(right, as: type) else { return .never }
    if type == .string, !options.isEmpty { return .atom("\(folded(first, options)) = \(folded(second, options))") }
    let (x, y) = scalars.pair(first, second)
    return .atom("\(x) = \(y)") && haveSameClass(first, second)
  }

  /// Always true for values that are not pointers.
  private func haveSameClass(_ left: TypedRead, _ right: TypedRead) -> SQLCondition {
    if let name = right.scalar.className { return values.points(left, to: name) }
    if let name = left.scalar.className { return values.points(right, to: name) }
    guard let first = left.className, let second = right.className else { return .always }
    return .atom("\(first) = \(second)")
  }

  private func compare(_ left: SQLValue, _ inequality: Inequality, _ right: SQLValue, _ options: TextOptions)
    -> SQLCondition
  {
    guard case .untyped(let first) = left, case .untyped(let second) = right else {
      let orderedTypes: [ValueType] = [.number, .string, .date, .boolean]
      return .any(of: orderedTypes.map { compare(left, inequality, right, as: $0, options) })
    }
    guard options.isEmpty else { return compare(left, inequality, right, as: .string, options) }
    var orders: [Fragment] = []
    for (x, y) in zip(dialect.sortKeys(ofUntyped: first), dialect.sortKeys(ofUntyped: second)) {
      orders.append("\(x) \(inequality) \(y)")
    }
    return .atom(orders.only ?? "coalesce(\(orders.joined()))")
  }

  private func compare(
    _ left: SQLValue, _ inequality: Inequality, _ right: SQLValue, as type: ValueType, _ options: TextOptions
  ) -> SQLCondition {
    guard let first = values.read(left, as: type), let second = values.read(right, as: type) else { return .never }
    let areTimestamps = [first, second].allSatisfy { $0.scalar.storage == .timestamp && !$0.scalar.hasMicroseconds }
    guard type == .string || type == .date && !areTimestamps else {
      let (x, y) = scalars.pair(first, second)
      return .atom("\(x) \(inequality) \(y)")
    }
    let options = type == .string ? options : []
    return .atom("\(dialect.bytewise(folded(first, options))) \(inequality) \(folded(second, options))")
  }

  private func hasSubstring(_ left: SQLValue, _ right: SQLValue, _ options: TextOptions) -> SQLCondition {
    search(left, for: right, options) { text, needle in
      if left.isUntyped {
        context.note(.assumedType, "With no schema, the column is taken to hold text, not an array.")
      }
      return "\(dialect.position(of: needle, in: text)) > 0"
    }
  }

  /// A test on two folded strings. As in Foundation, an empty needle is found nowhere.
  private func search(
    _ left: SQLValue, for right: SQLValue, _ options: TextOptions, _ isFound: (Fragment, Fragment) -> Fragment
  ) -> SQLCondition {
    guard let text = values.text(of: left), let needle = values.text(of: right) else { return .never }
    let foldedText = dialect.fold(text, options, alphabet: nil)
    let foldedNeedle = dialect.fold(needle, options, alphabet: nil)
    return .atom("\(foldedNeedle) <> ''") && .atom(isFound(foldedText, foldedNeedle))
  }

  private func matches(_ left: SQLValue, _ right: SQLValue, as syntax: PatternSyntax, _ options: TextOptions)
    -> SQLCondition
  {
    guard let text = values.text(of: left), let pattern = values.text(of: right) else { return .never }
    return context.attempt { try dialect.matches(text, patternInRow: pattern, as: syntax, options) }
  }

  private func folded(_ read: TypedRead, _ options: TextOptions) -> Fragment {
    dialect.fold(values.comparable(read), options, alphabet: nil)
  }
}
