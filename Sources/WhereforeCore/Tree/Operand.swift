/// One side of a comparison: `score * 2` and `10` in `score * 2 > 10`.
///
/// Only the cases that must be are indirect, so that a key or a constant costs no allocation of its own.
package enum Operand: Hashable, Sendable {
  /// A constant: `10`, `'Sean'`, `{1, 2}`, or the argument of a `%@`.
  case value(QueryValue)
  /// A key of the object or of a variable: `stats.hp`, `$item.sku`.
  case key(KeyReference)
  /// A path from something computed: the `.name` of `items[LAST].name`.
  indirect case member(Operand, FieldPath)
  /// A list of which at least one item is not a value: `{low, 10}`.
  case list([Operand])
  /// A function or an arithmetic operator with its arguments: `abs(a)`, `score * 2`.
  case call(Function, [Operand])
  /// The elements of a collection for which a condition holds: `SUBQUERY(items, $i, $i.qty > 1)`.
  indirect case filter(Operand, variable: ExactString, Node)
  /// The first value where a condition holds, and otherwise the second: `TERNARY(stock != nil, stock, 0)`.
  indirect case choice(Node, Operand, otherwise: Operand)
  /// The instant of compilation, moved by a number of seconds: `now()`, `relativeTime('3 days ago')`.
  case now(offset: Int64)

  package var value: QueryValue? { if case .value(let value) = self { value } else { nil } }

  /// The key that this is, or may be: `box.length` reads a key of that name if there is one.
  package var key: KeyReference? {
    if case .key(let key) = self { return key }
    guard case .call(.accessor(let accessor), let arguments) = self, let base = arguments.first?.key, !base.isRow else {
      return nil
    }
    return base.appending(FieldPath([ExactString(accessor.rawValue)]), accessors: [0])
  }

  /// A list, which is one constant if all of its items are: `{1, 2}` is a `value`, and `{low, 2}` a `list`.
  package static func list(of items: [Operand]) -> Operand {
    var values: [QueryValue] = []
    values.reserveCapacity(items.count)
    for item in items {
      guard case .value(let value) = item else { return .list(items) }
      values.append(value)
    }
    return .value(.array(values))
  }

  /// A call, except that a negated number is a constant: `-5` is a `value`, and `-score` a `call`.
  package static func applying(_ function: Function, to arguments: [Operand]) -> Operand {
    if function == .math(.negate), let negated = arguments.first?.value?.negatedNumber { return .value(negated) }
    return .call(function, arguments)
  }

  /// This operand followed by more keys: `stats` and `hp` give `stats.hp`.
  package func appending(_ path: FieldPath) -> Operand {
    if path.isEmpty { return self }
    if case .key(let key) = self { return .key(key.appending(path)) }
    if case .member(let base, let start) = self { return .member(base, start + path) }
    return .member(self, path)
  }
}
