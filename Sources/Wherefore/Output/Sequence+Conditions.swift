extension Sequence {
  /// The elements that pass: strings, numbers, dates, `[String: Any]`, or whatever else `QueryValue(bridging:)` takes.
  ///
  ///     try words.filter(Condition(format: "SELF MATCHES %@", pattern))
  ///     try dictionaries.filter(Condition(format: "address.city ==[c] 'oslo'"))
  ///
  /// It compiles the condition each time. To do that once, pass a ``QueryMatcher`` instead.
  @_disfavoredOverload public func filter(_ condition: Condition, options: CompileOptions = CompileOptions()) throws
    -> [Element]
  { try filter(try condition.matcher(options: options)) }

  /// The elements that pass, in the order and page of the matcher's query: `try dictionaries.filter(matcher)`.
  /// It throws if the query leaves keys out, since an element cannot be returned without them.
  @_disfavoredOverload public func filter(_ matcher: QueryMatcher) throws -> [Element] {
    let elements = Array(self)
    return try matcher.positions(among: elements).map { elements[$0] }
  }

  /// The elements in order. Those that tie keep theirs. For a string, a number or a date itself, the key is `self`.
  ///
  ///     try dictionaries.sorted(by: [.ascending("author.name", options: .caseInsensitive), .descending("year")])
  ///     try words.sorted(by: [.ascending("self", options: [.caseInsensitive, .diacriticInsensitive])])
  @_disfavoredOverload public func sorted(by keys: [SortKey]) throws -> [Element] {
    // A bare value answers `self` as a method, which has only that spelling.
    let spelled = keys.map {
      $0.key == "SELF" ? SortKey("self", isDescending: $0.isDescending, options: $0.options) : $0
    }
    let query = ObjectQuery("").order(by: spelled)
    if let model = Element.self as? any QueryableFields.Type, let sorted = try model.filter(Array(self), by: query) {
      return sorted
    }
    return try filter(try query.matcher())
  }
}

extension Sequence<QueryObject> {
  /// The objects that pass: `try objects.filter(Field("score") > 1000)`.
  public func filter(_ condition: Condition, options: CompileOptions = CompileOptions()) throws -> [QueryObject] {
    try filter(try condition.matcher(options: options))
  }
}

extension Sequence where Element: QueryableFields {
  /// The models that pass. A path goes through the models that they hold, which may refer back to each other.
  ///
  ///     try authors.filter(Condition(format: "ANY books.title CONTAINS[cd] %@", word))
  public func filter(_ condition: Condition, options: CompileOptions = CompileOptions()) throws -> [Element] {
    try filter(try condition.matcher(for: Element.self, options: options))
  }

  /// The models in order. Those that tie keep theirs.
  ///
  ///     try books.sorted(by: [.ascending(\.author.name, options: .caseInsensitive), .descending("year")])
  public func sorted(by keys: [ModelSortKey<Element>]) throws -> [Element] {
    try filter(try ObjectQuery("").order(by: keys.map(\.untyped)).matcher(for: Element.self))
  }
}

extension QueryableFields {
  /// A query's results, for code that knows only at run time that its elements are these models.
  fileprivate static func filter<Element>(_ elements: [Element], by query: ObjectQuery) throws -> [Element]? {
    try (elements as? [Self])?.filter(try query.matcher(for: Self.self)) as? [Element]
  }
}
