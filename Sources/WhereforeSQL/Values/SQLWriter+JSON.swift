import WhereforeCore

// Any value as JSON: the one form in which values of every type can be held and compared.
extension SQLWriter {
  func node(of datum: Datum) -> JSONNode {
    if case .json(let node) = datum, !node.isPlainDate { return node }
    return JSONNode(.expression(json(of: datum)))
  }

  /// NULL or JSON's null for nil.
  func json(of datum: Datum) -> Fragment {
    let json = value(of: datum) { datum in
      switch datum {
      case .json(let node) where !node.isPlainDate: node.presence.then(engine.json(node))
      case .json, .scalar: datum.type.flatMap { read(datum, as: $0) }.map(self.json)
      case .untyped(let column): engine.json(ofUntyped: column)
      case .series(let series): series.presence.then(self.json(of: series))
      case .missing, .either, .fetched: nil
      }
    }
    return json ?? engine.json(parsing: "NULL")
  }

  func json(of constant: QueryValue) -> Fragment {
    checkStorable(constant)
    return engine.bind(Constant(.text(constant.json), .json))
  }

  /// A value that is equal for equal values, and for null and missing.
  func identity(of datum: Datum) -> Fragment {
    guard case .json(let node) = datum, node.presence.isAlways, !node.isPlainDate else {
      // An identity reads its JSON several times, so this is computed once, as the one element of an array.
      let rows = spread(JSONNode(.expression(engine.array(of: [json(of: datum)])), type: .array), where: .never)
      return rows.select(identity(of: rows.element))
    }
    return engine.identity(node)
  }

  private func json(of reading: Reading) -> Fragment {
    func string(_ text: Fragment) -> Fragment { engine.json(of: Scalar(text, .string)) }
    func tagged(_ tag: Fragment, _ fields: [(key: Fragment, json: Fragment)]) -> Fragment {
      reading.scalar.isNull.negated.then(engine.object(of: [("'__type'", string(tag))] + fields))
    }
    let sql = common(reading)
    switch reading.scalar.type {
    case .date: return tagged("'Date'", [("'iso'", string(sql))])
    case .bytes: return tagged("'Bytes'", [("'base64'", string(sql))])
    case .file: return tagged("'File'", [("'name'", string(sql))])
    case .pointer:
      return tagged(
        "'Pointer'", [("'className'", string(className(of: reading) ?? "NULL")), ("'objectId'", string(sql))])
    default: return engine.json(of: Scalar(sql, reading.scalar.type, reading.scalar.storage))
    }
  }

  private func json(of series: Series) -> Fragment {
    switch series.origin {
    case .list(let items):
      if items.count > 100 { refuse("SQL cannot build a list of more than 100 computed values.", as: .targetLimit) }
      return engine.array(of: items.map(json))
    case .leaves(let base, let transform) where base.holdsJSON:
      return json(ofLeavesOf: json(of: base), transform)
    case .leaves, .computed, .column, .relation:
      guard let rows = orderedElements(of: .series(series)) else { return "NULL" }
      return rows.select(engine.array(aggregating: json(of: rows.element), by: rows.order()))
    }
  }

  /// Arrays may nest to any depth, so they are walked by a recursive query, and their text is put together again.
  private func json(ofLeavesOf array: Fragment, _ transform: (Datum) -> Datum) -> Fragment {
    let walk = newAlias()
    let item = Datum.json(JSONNode(.expression("\(walk)._json")))
    guard let children = elements(of: item) else { return "NULL" }
    let (isArray, place) = (isArray(item), engine.cast("1000000000 + \(children.position)", to: .text))
    let leaf = engine.cast(json(of: transform(item)), to: .text)
    let opening = Truth.first(of: [(isArray, "'['")], otherwise: "coalesce(\(leaf), 'null')")
    return """
      (WITH RECURSIVE \(walk)(_place, _comma, _json) AS (SELECT \(engine.cast("''", to: .text)), '', \(array) \
      UNION ALL SELECT \(walk)._place || \(place), CASE WHEN \(children.position) > 0 THEN ',' ELSE '' END, \
      \(json(of: children.element)) FROM \(walk), \(children.from) WHERE \(isArray)) \
      SELECT \(engine.json(parsing: engine.concatenation(aggregating: "_text"))) \
      FROM (SELECT \(engine.bytewise("_place")) AS _order, _comma || \(opening) AS _text FROM \(walk) \
      UNION ALL SELECT _place || '~', ']' FROM \(walk) WHERE \(isArray) ORDER BY 1) AS _0)
      """
  }
}

extension Datum {
  /// Whether this can hold arrays within arrays.
  fileprivate var holdsJSON: Bool {
    guard case .series(let series) = self else { return true }
    if case .column = series.origin { return false }
    return true
  }
}
