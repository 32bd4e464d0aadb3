extension ObjectQuery {
  /// Pages by key: gives the objects that come after a cursor, or with nil those from the start.
  ///
  ///     let page = query.order(by: .descending("score")).limit(20).after(cursor)
  ///
  /// Ties are broken by `objectId`, on the first page too, so that the pages give every object once. Give the condition
  /// and the order first: a cursor from a query with others makes one that throws when it is used. A count is still of
  /// all matches.
  public func after(_ cursor: QueryCursor?) -> ObjectQuery {
    let ordered = withTiesBroken
    return ordered.changing { query throws(QueryError) in
      let fingerprint = try ordered.fingerprint()
      guard cursor == nil || cursor?.fingerprint == fingerprint else {
        throw QueryError(.invalidCursor, "The cursor is from a query with another class, condition or order.")
      }
      query = ordered.paged(from: cursor ?? QueryCursor(fingerprint: fingerprint, values: []))
    }
  }

  func paged(from cursor: QueryCursor) -> ObjectQuery {
    changing { query throws(QueryError) in
      guard hasNoTies, shape.order.count <= QueryCursor.mostKeys else {
        let message = "A cursor needs an order of at most \(QueryCursor.mostKeys) keys, with objectId among them."
        throw QueryError(.invalidCursor, message)
      }
      query.shape.page.cursor = cursor
    }
  }

  private var hasNoTies: Bool { shape.order.contains { $0.path == .objectId && $0.options.isEmpty } }

  /// The id goes in the direction of the last key, so that one index on both serves the order.
  private var withTiesBroken: ObjectQuery {
    changing { query throws(QueryError) in
      guard !hasNoTies else { return }
      guard !shape.order.isEmpty || !condition.node.mayOrder else {
        throw QueryError(.invalidCursor, "A cursor cannot go on from a distance; give the query an order of its own.")
      }
      query = order(by: SortKey("objectId", isDescending: shape.order.last?.isDescending == true))
    }
  }

  /// A short hash, by FNV-1a, of all that decides which objects come after a cursor.
  private func fingerprint() throws(QueryError) -> String {
    if let cursor = shape.page.cursor { return cursor.fingerprint }
    if let fault { throw fault }
    let parts = [className, FormatPrinter.format(condition.node.canonical)] + shape.order.map(\.spelling)
    let hash = parts.queryValue.json.utf8.reduce(0xCBF2_9CE4_8422_2325 as UInt64) { hash, byte in
      (hash ^ UInt64(byte)) &* 0x100_0000_01B3
    }
    return String(hash, radix: 36)
  }

  /// The cursor for the values that `read` takes from an object, given a query that has only this one's order.
  fileprivate func cursor(reading read: (ObjectQuery) throws -> [QueryValue]) throws -> QueryCursor {
    guard hasNoTies else {
      let advice = "ask for the first page with after(nil), which breaks ties by objectId"
      throw fault ?? QueryError(.invalidCursor, "Objects that tie in this order come in any order; \(advice).")
    }
    let fingerprint = try fingerprint()
    if let lost = shape.order.first(where: { !returns($0.path) }) {
      throw QueryError(.invalidCursor, "The query does not return \(lost.path.quoted), which its cursor needs.")
    }
    let values = try read(ObjectQuery(className).order(by: sortKeys))
    let id = zip(shape.order, values).first { $0.0.path == .objectId }?.1
    guard id != .null else { throw QueryError(.invalidCursor, "A cursor needs an object that has an objectId.") }
    return QueryCursor(fingerprint: fingerprint, values: values)
  }

  private func returns(_ path: FieldPath) -> Bool {
    var tree = ProjectionTree(shape.projection)
    for key in path.keys {
      guard tree.keeps(key) || SchemaCatalog.standardFields[key] != nil else { return false }
      tree = tree.below[key] ?? .whole
    }
    return true
  }
}

extension QueryRepresentable {
  /// The cursor for the page that follows an object, which is the last of this query's results.
  ///
  ///     let page = query.after(nil)
  ///     let next = query.after(try page.cursor(after: lastObject))
  ///
  /// The object must have every key of the order, so include what a path such as `author.name` leads to. A row from
  /// SQL brings its own cursor, in the column `_cursor`.
  public func cursor(after object: QueryObject) throws -> QueryCursor {
    try untyped.cursor { try $0.matcher().program.sortValues(of: object) }
  }

  /// The cursor for the page that follows a model: `try page.cursor(after: lastPlayer)`.
  public func cursor<Model: QueryableFields>(after model: Model) throws -> QueryCursor {
    try untyped.cursor { ordered in
      let program = try ordered.matcher(for: Model.self).program
      return try withUnsafePointer(to: model) { try program.sortValues(at: $0) }
    }
  }
}

extension ModelQuery {
  /// Pages by key, from a cursor or with nil from the start: `top.after(cursor)`. Ties are broken by `objectId`.
  public func after(_ cursor: QueryCursor?) -> Self { Self(untyped.after(cursor)) }
}
