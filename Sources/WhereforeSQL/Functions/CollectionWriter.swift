import WhereforeCore

/// Writes a function that gives a collection, as `CollectionFunction.apply` does: `stock.@allKeys`, `a UNION b`.
struct CollectionWriter: ContextWriter {
  let context: SQLContext
  private var sets: SetWriter { SetWriter(context: context) }

  func apply(_ function: CollectionFunction, _ x: SQLValue, _ y: SQLValue) -> SQLValue {
    switch function {
    case .keys, .values: cases.map(x.asJSON) { entries(of: $0, takingKeys: function == .keys) }
    case .objects: series(of: x, keepPresent)
    case .arrays: series(of: x) { open(&$0, of: x.pointerClass) }
    case .distinctObjects: cases.map(apply(.objects, x, y)) { sets.combine([$0], by: .union) }
    case .distinctArrays: cases.map(apply(.arrays, x, y)) { sets.combine([$0], by: .union) }
    case .union, .intersection, .difference, .symmetricDifference:
      cases.map(series(of: x)) { left in cases.map(series(of: y)) { sets.combine([left, $0], by: function) } }
    }
  }

  /// The keys or the values of an object, or of each object in an array.
  private func entries(of value: SQLValue, takingKeys: Bool) -> SQLValue {
    guard value.mayBeArray || value.type == .object else { return .missing }
    let node = json.node(of: value)
    let series = Series(presence: types.isArray(value) || types.isObject(node)) {
      var rows = json.spread(node)
      guard case .json(let holder) = rows.element else { return rows }
      var members = containers.members(of: holder)
      if takingKeys { members.element = .string(members.position) }
      members.position = dialect.bytewise(members.position)
      rows.keep(where: types.isObject(holder))
      rows.join(members)
      rows.isInOrder = false
      return rows
    }
    return .series(series)
  }

  /// The items of a value, after a change to their rows.
  private func series(of collection: SQLValue, _ change: @escaping (inout Rows) -> Void = { _ in }) -> SQLValue {
    cases.map(collection) { collection in
      if collection.isMissing { return json.list(of: []) }
      let series = Series(elementClass: collection.pointerClass) {
        var rows = json.items(of: collection) ?? json.spread(json.node(of: collection), where: .never)
        change(&rows)
        return rows
      }
      return .series(series)
    }
  }

  private func keepPresent(_ rows: inout Rows) {
    let element = rows.element
    rows.keep(where: types.isNil(element).negated)
  }

  private func open(_ rows: inout Rows, of className: String?) {
    let element = rows.element
    if element.mayBeArray { rows.join(json.spread(json.node(of: element), of: className ?? element.pointerClass)) }
    keepPresent(&rows)
  }
}
