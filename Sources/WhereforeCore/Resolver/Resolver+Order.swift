// A query's order, and the cursor that names a place in it.
extension Resolver {
  /// The query's own order or, if it has none, that of its first "near".
  mutating func order(of query: ObjectQuery) -> [ResolvedQuery.Ordering] {
    if let nearest { return [nearest.value] }
    return query.shape.order.compactMap { resolve($0) }
  }

  /// The query's cursor, with each value as its key sorts. A count alone has no use for one.
  mutating func cursor(of query: ResolvedQuery) -> QueryCursor? {
    guard let cursor = query.shape.page.cursor, query.shape.page.limit != 0 else { return nil }
    guard cursor.values.isEmpty || cursor.values.count == query.shape.order.count else {
      log.report(.invalidCursor, "The cursor does not fit the query's order.")
      return nil
    }
    let values = zip(query.shape.order, cursor.values).map { ordering, value in
      guard case .key(_, let isDescending, let reading) = ordering, value.storedDate == nil else { return value }
      return reading.sortValue(of: value, isDescending: isDescending)
    }
    return QueryCursor(fingerprint: cursor.fingerprint, values: values)
  }

  private mutating func resolve(_ ordering: ObjectQuery.Ordering) -> ResolvedQuery.Ordering? {
    let found = locate(KeyReference(ordering.path), at: .unknown)
    guard found.type.fieldType?.isRelation != true else {
      log.report(
        .unsupportedOrder, "Results cannot be ordered by \(ordering.path.quoted), which is held by other objects.")
      return nil
    }
    // With no types, a target would take the pointer for a nested object, and sort by nothing.
    if ordering.passesPointer, found.path.column == nil {
      let remedy = "start from the model's own query, or give a schema"
      log.report(.unsupportedOrder, "The order by \(ordering.path.quoted) goes past a pointer; \(remedy).")
    }
    return .key(found.path, isDescending: ordering.isDescending, reading(of: found, options: ordering.options))
  }

  private func reading(of value: Typed, options: TextOptions) -> SortReading {
    if value.isNumberedId || hasNumberedIds(value.type.className) { return .numberedId }
    let type = value.type.element.fieldType
    let mayHoldStrings = type == nil || type == .string || type?.valueType == .array
    return options.isEmpty || !mayHoldStrings ? .asStored : .folded(options)
  }
}
