import WhereforeCore

/// Turns any value into JSON, the one form in which values of every type can be held and compared.
///
/// A column of dates becomes `json_object('__type', 'Date', 'iso', born)`.
struct JSONWriter: ContextWriter {
  /// Databases limit the arguments of a function, and a list is built by one call.
  private static let longestList = 100

  let context: SQLContext

  /// The value as a place that keys and elements can be read from.
  func node(of value: SQLValue) -> JSONNode {
    if case .json(let node) = value, !node.isPlainDate { return node }
    return JSONNode(.expression(json(of: value)))
  }

  /// The value as JSON to read a key from. A name such as `length` is also tried on columns that hold no JSON.
  func holder(of key: PathKey?, _ value: SQLValue) -> SQLValue {
    guard value.isUntyped, let key, Accessor(rawValue: key.name.text) != nil else { return value.asJSON }
    return .json(node(of: value))
  }

  /// The value's JSON. For nil it is NULL or JSON's null.
  func json(of value: SQLValue) -> Fragment {
    let json = cases.sql(for: value) { value in
      if case .series(let series) = value { return series.presence.then(self.json(of: series)) }
      return self.json(ofSingle: value)
    }
    return json ?? dialect.json(parsing: .null)
  }

  /// A value that is equal for equal values, and for null and missing.
  func identity(of value: SQLValue) -> Fragment {
    if case .json(let node) = value, node.presence.isAlways, !node.isPlainDate { return dialect.identity(node) }
    // An identity reads its JSON several times, so this is computed once, as the one element of an array.
    let rows = spread(.array(dialect.array(of: [json(of: value)])), where: .never)
    return rows.select(identity(of: rows.element))
  }

  /// A list that the query spells out: `{score, rating}`.
  func list(of items: [SQLValue]) -> SQLValue {
    let series = Series(origin: .list(items)) {
      spread(.array(json(of: list(of: items))), where: .never)
    }
    return .series(series)
  }

  /// A row for each element of an array. Any other value is one row where `isSingle` holds, and else none.
  func spread(_ node: JSONNode, of className: String? = nil, where isSingle: SQLCondition = .always) -> Rows {
    let choices = [
      (types.isArray(.json(node)), dialect.json(node)),
      (isSingle, dialect.array(of: [json(of: .json(node))])),
    ]
    let elementType = className.map(FieldType.pointer) ?? node.elementType
    return containers.elements(ofArray: SQLCondition.first(of: choices, otherwise: nil), type: elementType)
  }

  /// What quantifiers and aggregates range over: nil is empty, and any other non-array is one item.
  func items(of value: SQLValue) -> Rows? {
    let value = value.asJSON(.array)
    return value.type == .array ? containers.elements(of: value) : items(ofPossiblySingle: value)
  }

  /// Whether one of ``items(of:)`` passes.
  func anyItem(of value: SQLValue, _ test: (SQLValue) -> SQLCondition) -> SQLCondition {
    cases.holds(for: value) { value in
      let value = value.asJSON(.array)
      if value.type == .array { return containers.anyElement(of: value, test) }
      if value.type != nil { return types.isNil(value).negated && test(value) }
      guard let rows = items(of: value) else { return .never }
      return rows.exists(where: test(rows.element))
    }
  }

  private func items(ofPossiblySingle value: SQLValue) -> Rows? {
    if value.isMissing { return nil }
    return spread(node(of: value), of: value.pointerClass, where: types.isNil(value).negated)
  }

  private func json(ofSingle value: SQLValue) -> Fragment? {
    switch value {
    case .json(let node) where !node.isPlainDate:
      return node.presence.then(dialect.json(node))
    case .json, .scalar:
      guard let type = value.type, let read = values.read(value, as: type) else { return nil }
      return json(of: read)
    case .untyped(let column):
      return dialect.json(ofUntyped: column)
    case .missing, .series, .either, .fetched, .checked:
      return nil
    }
  }

  private func json(of read: TypedRead) -> Fragment {
    func string(_ text: Fragment) -> Fragment { dialect.json(of: Scalar(text, .string)) }
    func tagged(_ tag: Fragment, _ fields: [(key: Fragment, json: Fragment)]) -> Fragment {
      let object = dialect.object(of: [("'__type'", string(.primary(tag)))] + fields)
      return read.scalar.isNull.negated.then(object)
    }
    let sql = values.comparable(read)
    switch read.scalar.type {
    case .date: return tagged("'Date'", [("'iso'", string(sql))])
    case .bytes: return tagged("'Bytes'", [("'base64'", string(sql))])
    case .file: return tagged("'File'", [("'name'", string(sql))])
    case .pointer:
      let className = values.className(of: read) ?? .null
      return tagged("'Pointer'", [("'className'", string(className)), ("'objectId'", string(sql))])
    case .null, .boolean, .number, .string, .point, .polygon, .array, .object:
      var scalar = read.scalar
      scalar.sql = sql
      return dialect.json(of: scalar)
    }
  }

  private func json(of series: Series) -> Fragment {
    if case .list(let items) = series.origin { return json(ofList: items) }
    guard let rows = containers.elements(of: .series(series)) else { return .null }
    return array(of: json(of: rows.element), from: rows)
  }

  private func json(ofList items: [SQLValue]) -> Fragment {
    if items.count > Self.longestList {
      context.refuse("SQL cannot build a list of more than \(Self.longestList) computed values.", as: .targetLimit)
    }
    return dialect.array(of: items.map(json))
  }

  /// A JSON array with an item for each row, in the rows' order.
  private func array(of item: Fragment, from rows: Rows) -> Fragment {
    if rows.isInOrder { return rows.select(dialect.array(aggregating: item, by: rows.order())) }
    let sorted = rows.select("\(item) AS _item, row_number() OVER (ORDER BY \(rows.order())) AS _place", " ORDER BY 2")
    let array = dialect.array(aggregating: "_item", by: "_place")
    return .primary("(SELECT \(array) FROM \(sorted) AS \(context.newAlias()))")
  }
}
