import WhereforeCore

/// Writes the distinct items of one or two collections, as `a INTERSECT b` has them.
///
/// Of each set of equal items the first is kept. One window finds it, so the work is a sort.
struct SetWriter: ContextWriter {
  let context: SQLContext

  /// Each of `collections` is a series, or is missing.
  func combine(_ collections: [SQLValue], by function: CollectionFunction) -> SQLValue {
    let elementClass = collections.map(\.pointerClass).uniqued().only.flatMap(\.self)
    let series = Series(elementClass: elementClass) {
      let sides = collections.map { containers.elements(of: $0) ?? json.spread(json.node(of: $0), where: .never) }
      let alias = context.newAlias()
      let item: Fragment = .primary("\(alias)._item")
      let scalars = commonScalars(of: sides)
      let source =
        scalars.map { copies(among: sides, items: $0.map(\.sql), equalBy: "_item") } ?? jsonCopies(among: sides)
      let element: SQLValue =
        scalars?.first.map { .scalar(Scalar(item, $0.type, $0.storage, className: $0.className)) }
        ?? .json(JSONNode(.expression(item), type: elementClass.map(FieldType.pointer)))
      var rows = Rows(source: source, alias: alias, element: element, position: .primary("\(alias)._order"))
      rows.filter = .atom("\(alias)._copy = 1") && isKept(by: function, in: alias)
      rows.isInOrder = false
      return rows
    }
    return .series(series)
  }

  /// The elements, if all are held alike and in a form that the database compares exactly. They need no JSON then.
  private func commonScalars(of sides: [Rows]) -> [Scalar]? {
    let scalars = sides.compactMap { rows -> Scalar? in
      guard case .scalar(let scalar) = rows.element, !scalar.mayBeFinerThanDates else { return nil }
      return values.read(rows.element, as: scalar.type)?.scalar
    }
    guard let first = scalars.first, scalars.count == sides.count else { return nil }
    let areAlike = scalars.allSatisfy {
      ($0.type, $0.storage, $0.className) == (first.type, first.storage, first.className)
    }
    return areAlike ? scalars : nil
  }

  private func jsonCopies(among sides: [Rows]) -> Fragment {
    let item = SQLValue.json(JSONNode(.expression(.primary("_item"))))
    return copies(among: sides, items: sides.map { json.json(of: $0.element) }, equalBy: identity(of: item))
  }

  /// A row for each item. `_copy` counts the equal ones, and `_first` and `_last` are the collections that have any.
  private func copies(among sides: [Rows], items: [Fragment], equalBy identity: Fragment) -> Fragment {
    let lists = zip(sides, items).enumerated().map { side, list -> Fragment in
      let (rows, item) = list
      return rows.query("\(item) AS _item, \(side) AS _side, row_number() OVER (ORDER BY \(rows.order())) AS _place")
    }
    return """
      (SELECT _item, row_number() OVER (ORDER BY _side, _place) AS _order, \
      row_number() OVER (_equal ORDER BY _side, _place) AS _copy, \
      min(_side) OVER (_equal) AS _first, max(_side) OVER (_equal) AS _last \
      FROM (\(lists.joined(by: " UNION ALL "))) AS \(context.newAlias()) WINDOW _equal AS (PARTITION BY \(identity)))
      """
  }

  /// What equal JSON shares. Equal dates, files and pointers may be spelled differently, so those go by their parts.
  private func identity(of item: SQLValue) -> Fragment {
    var isTagged = SQLCondition.never
    var parts: [Fragment] = []
    for type in [ValueType.date, .file, .pointer] {
      guard let read = values.read(item, as: type) else { continue }
      isTagged = isTagged || read.isOfType
      parts.append(values.comparable(read))
      if let className = read.className { parts.append(read.isOfType.then(className)) }
    }
    return (parts + [isTagged.negated.then(json.identity(of: item))]).joined()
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
