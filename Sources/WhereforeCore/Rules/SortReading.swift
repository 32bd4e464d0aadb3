/// What a value is taken for before it is sorted.
package enum SortReading: Hashable, Sendable {
  /// The value as it is.
  case asStored
  /// A string without the differences that options ignore: `adam` for `Adam`.
  case folded(TextOptions)
  /// An id, or the id of a pointer, as the whole number that a table holds: 10 comes after 9.
  case numberedId

  package var options: TextOptions { if case .folded(let options) = self { options } else { [] } }

  package func apply(to value: Cell, in arena: inout Arena) -> Cell {
    guard self == .numberedId else { return options.fold(value, in: &arena) }
    let id = value.reference.map { Cell.string($0.id) } ?? value
    return id.type == .string ? Accessor.longLongValue.apply(to: id, now: .null, in: &arena) : id
  }

  /// The value by which a key that holds this constant sorts. An empty array, which has none, stays as it is.
  package func sortValue(of value: QueryValue, isDescending: Bool) -> QueryValue {
    Arena.withTemporary { arena in
      let steps = PathStep.steps([], in: &arena)
      let cell = Cell(constant: value, in: &arena)
      let found = cell.sortValue(at: steps[...], descending: isDescending) { _, _, _ in
        nil
      } reading: {
        apply(to: $0, in: &arena)
      }
      return QueryValue(sortValue: found)
    }
  }
}

extension QueryValue {
  /// The least that a key can hold to sort as this value does. Objects tie with each other, as do nested arrays.
  package init(sortValue: Cell?) {
    switch sortValue {
    case nil: self = []
    case .array: self = [[]]
    case .object, .point, .polygon: self = [:]
    case let value?: self = QueryValue(value).withoutIncludedObjects
    }
  }
}
