/// A path from the object, or from the element that a SUBQUERY variable names.
package struct KeyReference: Hashable, Sendable {
  /// SELF: the object that is being tested.
  package static let itself = KeyReference(FieldPath())

  package var variable: ExactString?
  package var path: FieldPath

  package init(_ path: FieldPath, in variable: ExactString? = nil) {
    self.path = path
    self.variable = variable
  }
}

/// One side of a comparison.
package indirect enum Operand: Hashable, Sendable {
  case value(QueryValue)
  case key(KeyReference)
  /// A path from something computed.
  case member(Operand, FieldPath)
  /// A list of which at least one item is not a value.
  case list([Operand])
  case call(Function, [Operand])
  /// SUBQUERY: the elements of a collection for which a condition holds.
  case filter(Operand, variable: ExactString, Node)
  /// The instant of compilation, moved by a number of seconds.
  case now(offset: Int64)

  package var value: QueryValue? { if case .value(let value) = self { value } else { nil } }

  package static func list(of items: [Operand]) -> Operand {
    let values = items.compactMap(\.value)
    return values.count == items.count ? .value(.array(values)) : .list(items)
  }

  /// A call, except that the negative of a number is a number.
  package static func applying(_ function: Function, to arguments: [Operand]) -> Operand {
    (function == .math(.negate) ? arguments.first?.value?.negatedNumber : nil).map(Operand.value)
      ?? .call(function, arguments)
  }

  package func appending(_ path: FieldPath) -> Operand {
    if path.isEmpty { return self }
    if case .key(let key) = self { return .key(KeyReference(key.path + path, in: key.variable)) }
    return if case .member(let base, let start) = self { .member(base, start + path) } else { .member(self, path) }
  }
}
