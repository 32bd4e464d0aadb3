// Rows whose type is known only at run time: strings, numbers, dates, `[String: Any]` and Foundation's classes.
extension QueryMatcher {
  /// A value as the program reads it. Of a dictionary only the keys that are tested are converted, so the others may
  /// hold anything.
  func row(for value: Any?) throws -> QueryValue {
    guard let value else { return .null }
    if let row = value as? QueryValue { return row }
    if let model = value as? any QueryableFields { return .object(try QueryObject(model)) }
    guard !program.inputs.contains(.row), let dictionary = value as? [String: Any], dictionary["__type"] == nil else {
      return try QueryValue(inRow: value, under: nil)
    }
    var object = QueryObject()
    for case .key(let key) in program.inputs {
      object[key.text] = try dictionary[key.text].map { try QueryValue(inRow: $0, under: key) }
    }
    return .object(object)
  }

  /// The positions of the results among some values, in the query's order and page.
  func positions(among values: [some Any]) throws -> [Int] {
    guard let query = shape?.query else { return try values.indices.filter { try matches(values[$0] as Any) } }
    let protected = query.access?.protectedKeys(of: query.className) ?? []
    guard !ProjectionTree(query.shape.projection).leavesKeysOut, protected.isEmpty else {
      let message = "A value comes back whole, with keys that the query or the viewer leaves out; filter QueryObjects."
      throw QueryError(.unsupportedProjection, message)
    }
    return try program.page(of: query, among: values.map { try row(for: $0) })
  }
}

extension QueryValue {
  /// Converts a value from a row. A dictionary that `JSONSerialization` made of Parse's JSON may spell a date or the
  /// like.
  fileprivate init(inRow value: Any, under key: ExactString?) throws(QueryError) {
    do {
      self = try QueryValue(bridging: value).readingTypedObjects()
    } catch {
      let place = key.map { "The key \($0.text.quoted)" } ?? "An element"
      throw QueryError(.malformedRow, "\(place) cannot be tested. \(error.diagnostics.first?.message ?? "")")
    }
  }

  private func readingTypedObjects() throws(QueryError) -> QueryValue {
    if let array { return .array(try array.map { element throws(QueryError) in try element.readingTypedObjects() }) }
    guard let object else { return self }
    let fields = try object.map { field throws(QueryError) in (field.key, try field.value.readingTypedObjects()) }
    guard object["__type"] != nil else { return .object(QueryObject(fields)) }
    do { return try QueryValue(restObject: QueryObject(fields)) } catch {
      throw QueryError(.malformedRow, error.message)
    }
  }
}
