extension ObjectQuery {
  /// Text that stands for this query in a cache, or as a label in a store.
  ///
  ///     try ObjectQuery("Player").where(Field("score") > 1000).limit(10).cacheKey()
  ///     // {"className":"Player","where":"score > 1000","limit":10}
  ///
  /// It is the same in every run, and for queries that differ only in the order or repetition of their ANDs, ORs, IN
  /// lists and projected keys. Queries that can give different results never share one. It holds the query's
  /// constants, and says nothing of the viewer or of the instant that `now()` stands for.
  public func cacheKey() throws -> String {
    if let fault { throw fault }
    func names(_ paths: [FieldPath]) -> QueryValue { Set(paths.map { QueryValue.string($0.description) }).queryValue }
    var parts: QueryObject = [
      "className": .string(className), "where": .string(FormatPrinter.format(condition.node.canonical)),
    ]
    if !shape.order.isEmpty { parts["order"] = shape.order.map(\.signedKey).queryValue }
    parts["orderOptions"] = orderOptions?.queryValue
    parts["after"] = shape.page.cursor?.description.queryValue
    if skipCount > 0 { parts["skip"] = skipCount.queryValue }
    parts["limit"] = limitCount?.queryValue
    parts["keys"] = shape.projection.selected.map(names)
    if !shape.projection.excluded.isEmpty { parts["excludeKeys"] = names(shape.projection.excluded) }
    if !shape.projection.included.isEmpty { parts["include"] = names(shape.projection.included) }
    if asksForCount { parts["count"] = true }
    if shape.projection.isConfidential { parts["restricted"] = true }
    if let rules = restriction?.rules, !rules.isEmpty {
      parts["rows"] = rules.map { [$0.className.text, $0.format] }.queryValue
    }
    return parts.json
  }

  /// The letters of each sort key's options, such as `["cd", ""]`. Nil if no key has any.
  var orderOptions: [String]? {
    shape.order.contains { !$0.options.isEmpty } ? shape.order.map(\.options.letters) : nil
  }
}

extension Node {
  /// One spelling for nodes that differ only in order or repetition: `b AND a AND b` becomes `a AND b`.
  var canonical: Node {
    switch self {
    case .all(let nodes):
      guard case .all(let flat) = Node.all(of: nodes.map(\.canonical)) else { return self }
      // The first "near" orders the results, so those keep their order.
      return .all(of: Self.sorted(flat.filter { !$0.isNear }) + flat.filter(\.isNear))
    case .any(let nodes):
      guard case .any(let flat) = Node.any(of: nodes.map(\.canonical)) else { return self }
      let branches = Self.sorted(flat)
      // Outside an OR a "near" would order the results, so `near OR near` stays an OR.
      if branches.only?.mayOrder == true { return .any(branches + branches) }
      return .any(of: branches)

    case .comparison(let comparison) where comparison.relation == .isIn && comparison.right.value?.array != nil:
      let items = Set(comparison.right.canonical.value?.children ?? []).queryValue
      return .comparison(comparison.comparing(comparison.left.canonical, with: .value(items)))
    case .constraint(let key, .containedBy(let items), let origin):
      return .constraint(key, .containedBy(Set(items.map(\.canonical)).queryValue.children), origin)
    case .constraint(let key, .inQuery(let query, let selected), let origin):
      let inner = query.changing { query throws(QueryError) in
        query.condition = try Condition(checking: query.condition.node.canonical, limits: query.condition.limits)
      }
      return .constraint(key, .inQuery(inner, key: selected), origin)
    case .constant, .not, .comparison, .constraint, .related, .invalid:
      return mapChildren(nodes: \.canonical, operands: \.canonical)
    }
  }

  /// Whether this has a `near` that would sort a query with no order of its own.
  var mayOrder: Bool { if case .all(let nodes) = self { nodes.contains(where: \.isNear) } else { isNear } }

  /// The nodes in the order of their text, each once.
  private static func sorted(_ nodes: [Node]) -> [Node] {
    var nodesByText: [ExactString: Node] = [:]
    for node in nodes {
      let text = ExactString(FormatPrinter.format(node))
      if nodesByText[text] == nil { nodesByText[text] = node }
    }
    return nodesByText.inOrder { $0.key < $1.key }.map(\.value)
  }
}

extension Operand {
  fileprivate var canonical: Operand {
    value.map { .value($0.canonical) } ?? mapChildren(nodes: \.canonical, operands: \.canonical)
  }
}

extension QueryValue {
  /// One spelling for values that are equal: `1.0` becomes `1`.
  fileprivate var canonical: QueryValue {
    switch self {
    case .double: integer.map(QueryValue.integer) ?? self
    case .file(let name, _): .file(name: name)
    case .array(let elements): .array(elements.map(\.canonical))
    case .object(let object): .object(QueryObject(object.sortedMembers.map { ($0.key.text, $0.value.canonical) }))
    case .null, .bool, .integer, .string, .date, .bytes, .pointer, .point, .polygon: self
    }
  }
}
