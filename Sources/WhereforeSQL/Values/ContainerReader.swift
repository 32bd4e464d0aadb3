import WhereforeCore

/// Reads the members of objects and the elements of arrays: `stats.hp`, `tags[0]`, or a row for each of `tags`.
struct ContainerReader: ContextWriter {
  let context: SQLContext

  /// The value of a key in an object, a pointer or a point.
  func member(_ key: ExactString, of value: SQLValue) -> SQLValue {
    cases.map(value) { value in
      if case .json(let node) = value.asJSON { return member(key, of: node) }
      if case .scalar(let pointer) = value, pointer.type == .pointer { return member(key, ofPointer: pointer) }
      return .missing
    }
  }

  /// The value of a key that is known only when the query runs: `stats[name]`.
  func member(named key: Fragment, of node: JSONNode) -> SQLValue {
    var rows = members(of: node)
    let isReadablePart = types.isTagged(node, [.pointer, .point]) && .atom("\(rows.position) <> '__type'")
    rows.filter = .atom("\(rows.position) = \(key)") && (types.isObject(node) || isReadablePart)
    return .fetched(rows)
  }

  /// A row for each member of a JSON object, whose position is its key.
  func members(of node: JSONNode) -> Rows { rows(dialect.members(of: node), in: node, kind: .object) }

  /// A row for each element, and none if this is not an array. Nil if it never is. Not for `either` or `fetched`.
  func elements(of value: SQLValue) -> Rows? {
    if case .series(let series) = value { return elements(of: series) }
    return elements(ofJSON: value)
  }

  /// A row for each element of JSON that is known to be an array or NULL.
  func elements(ofArray json: Fragment, type: FieldType?) -> Rows {
    rows(dialect.elements(of: .array(json)), type: type)
  }

  /// Whether this is an array with an element that passes.
  func anyElement(of value: SQLValue, _ test: (SQLValue) -> SQLCondition) -> SQLCondition {
    cases.holds(for: value) { value in
      if let items = value.listItems { return .any(of: items.map(test)) }
      guard let rows = elements(of: value) else { return .never }
      return rows.exists(where: test(rows.element))
    }
  }

  /// The number of elements, which has no meaning if this is not an array. Not for `either` or `fetched`.
  func count(ofArray value: SQLValue) -> Fragment {
    if case .json(let node) = value { return dialect.count(ofArray: node) }
    if case .series(let series) = value, case .column(let column, _) = series.origin, let native = dialect.nativeTypes {
      return native.count(ofNativeArray: column)
    }
    return elements(of: value)?.select("count(*)") ?? .zero
  }

  /// The element at an index, which is missing if there is none or this is not an array.
  func element(_ index: Int, of value: SQLValue) -> SQLValue {
    cases.map(value) { value in
      guard (0...Int(Int32.max)).contains(index), value.mayBeArray else { return .missing }
      if case .json(let node) = value.asJSON { return element(index, of: node) }
      if let items = value.listItems { return items.dropFirst(index).first ?? .missing }
      guard let rows = elements(of: value) else { return .missing }
      return .fetched(rows.row(index, orderedBy: rows.order()))
    }
  }

  /// `tags[LAST]`
  func lastElement(of value: SQLValue) -> SQLValue {
    cases.map(value.asJSON(.array)) { array in
      guard let rows = elements(of: array) else { return .missing }
      return .fetched(rows.row(orderedBy: rows.order(descending: true)))
    }
  }

  private func member(_ key: ExactString, ofPointer pointer: Scalar) -> SQLValue {
    if key == "className", let name = pointer.className {
      return .string(pointer.isNull.negated.then(dialect.bind(name)))
    }
    guard key == "objectId" else { return .missing }
    var id = pointer
    id.type = .string
    id.className = nil
    return .scalar(id)
  }

  private func member(_ key: ExactString, of node: JSONNode) -> SQLValue {
    switch node.type {
    case .pointer where key == "objectId" || key == "className":
      return .json(node.appending(.key(key.text), type: .string))
    case .geoPoint where key == "latitude" || key == "longitude":
      return .json(node.appending(.key(key.text), type: .number))
    case nil, .object:
      guard dialect.canSpell(key: key.text) else { return member(named: dialect.bind(key.text), of: node) }
      var member = node.appending(.key(key.text))
      if let hidingTypes = ValueType.hiddenKeys[key] {
        member.presence = node.presence && types.isTagged(node, hidingTypes).negated
      }
      return .json(member)
    default:
      return .missing
    }
  }

  private func element(_ index: Int, of node: JSONNode) -> SQLValue {
    var element = node.appending(.index(index), type: node.elementType)
    if dialect.traits.indexesScalarsAsArrays { element.presence = types.isArray(.json(node)) }
    return .json(element)
  }

  private func elements(of series: Series) -> Rows? {
    var rows = context.step(series.rows)
    // A Relation is present exactly where it has rows, so they need no test of that.
    if case .relation = series.origin { return rows }
    rows?.require(series.presence)
    return rows
  }

  private func elements(ofJSON value: SQLValue) -> Rows? {
    guard case .json(let node) = value, value.mayBeArray else { return nil }
    return rows(dialect.elements(of: node), in: node, kind: .array)
  }

  private func rows(_ source: Fragment, in node: JSONNode, kind: JSONKind) -> Rows {
    var rows = rows(source, type: node.elementType)
    // Where a conversion can fail, the dialect's source has tested the kind already.
    let isOfKind = dialect.traits.conversionsCanFail ? .always : types.isOf(kind, node)
    rows.precondition = node.presence && isOfKind
    return rows
  }

  private func rows(_ source: Fragment, type: FieldType?) -> Rows {
    let alias = context.newAlias()
    let element = JSONNode(.row(alias), type: type)
    return Rows(source: source, alias: alias, element: .json(element), position: .primary("\(alias).key"))
  }
}
