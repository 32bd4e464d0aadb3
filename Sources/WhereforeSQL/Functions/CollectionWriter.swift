import WhereforeCore

/// Writes a function that gives a collection, as `CollectionFunction.apply` does: `stock.@allKeys`, `a UNION b`.
struct CollectionWriter: ContextWriter {
  let context: SQLContext

  func apply(_ function: CollectionFunction, _ x: SQLValue, _ y: SQLValue) -> SQLValue {
    switch function {
    case .keys, .values: cases.map(x.asJSON) { entries(of: $0, takingKeys: function == .keys) }
    case .objects: series(of: x, keepPresent)
    case .arrays: series(of: x) { open(&$0, of: x.pointerClass) }
    case .distinctObjects: combine([apply(.objects, x, y)], by: .union)
    case .distinctArrays: combine([apply(.arrays, x, y)], by: .union)
    case .union, .intersection, .difference, .symmetricDifference:
      combine([series(of: x), series(of: y)], by: function)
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

  /// The first of each set of equal items, where the function keeps it. One window finds them, so the work is a sort.
  private func combine(_ collections: [SQLValue], by function: CollectionFunction) -> SQLValue {
    let elementClass = collections.map(\.pointerClass).uniqued().only.flatMap(\.self)
    let series = Series(elementClass: elementClass) {
      let alias = context.newAlias()
      let item = JSONNode(.expression(.primary("\(alias)._item")), type: elementClass.map(FieldType.pointer))
      var rows = Rows(
        source: copies(among: collections), alias: alias, element: .json(item), position: "\(alias)._place")
      rows.filter = .atom("\(alias)._copy = 1") && isKept(by: function, in: alias)
      rows.isInOrder = false
      return rows
    }
    return .series(series)
  }

  /// A row for each item. `_copy` counts the equal ones, and `_first` and `_last` are the collections that have any.
  private func copies(among collections: [SQLValue]) -> Fragment {
    var rows = containers.elements(ofArray: dialect.array(of: collections.map(json.json)), type: .array)
    let side = rows.position
    if let items = containers.elements(of: rows.element) { rows.join(items) }
    let identified = rows.select(
      """
      \(json.json(of: rows.element)) AS _item, \(identity(of: rows.element)) AS _identity, \(side) AS _side, \
      row_number() OVER (ORDER BY \(rows.order())) AS _place
      """)
    return """
      (SELECT _item, _place, row_number() OVER (PARTITION BY _identity ORDER BY _place) AS _copy, \
      min(_side) OVER (PARTITION BY _identity) AS _first, max(_side) OVER (PARTITION BY _identity) AS _last \
      FROM \(identified) AS \(context.newAlias()))
      """
  }

  /// Equal dates, files and pointers may be spelled differently, so each is first written in its one plain form.
  private func identity(of item: SQLValue) -> Fragment {
    var plain = item
    for type in [ValueType.date, .file, .pointer] {
      guard var read = values.read(item, as: type) else { continue }
      let isOfType = read.isOfType
      read.isOfType = .always
      plain = .choice(isOfType, .json(JSONNode(.expression(json.json(of: read)))), otherwise: plain)
    }
    return json.identity(of: plain)
  }

  private func isKept(by function: CollectionFunction, in alias: Fragment) -> SQLCondition {
    let places: [(inLeft: Bool, inRight: Bool, test: Fragment)] = [
      (true, false, "\(alias)._last = 0"), (false, true, "\(alias)._first = 1"),
      (true, true, "\(alias)._first < \(alias)._last"),
    ]
    let kept = places.filter { function.keeps(inLeft: $0.inLeft, inRight: $0.inRight) }
    return kept.count == places.count ? .always : .any(of: kept.map { .atom($0.test) })
  }
}
