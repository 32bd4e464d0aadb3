extension Condition {
  /// Parses a format string that is written in source code.
  ///
  ///     try Condition(
  ///       format: "%K > %d AND name BEGINSWITH[c] $who", arguments: ["score", 1000], variables: ["who": "se"])
  ///
  /// Each argument is one value or, for `%K`, one key path.
  public init(
    format: FormatLiteral, arguments: [any QueryArgument] = [], variables: [String: any QueryArgument] = [:],
    limits: QueryLimits = QueryLimits()
  ) throws {
    let bound = FormatArguments(positional: arguments, variables: variables, interpolated: format.parts.values)
    try self.init(reading: SourceText(bytes: format.parts.text), arguments: bound, limits: limits)
  }

  /// Parses a format string that arrives at run time. Whoever wrote it decides what is tested, so never build one by
  /// joining strings: pass values as arguments.
  ///
  ///     try Condition(parsing: savedFilter, arguments: [1000])
  public init(
    parsing text: String, arguments: [any QueryArgument] = [], variables: [String: any QueryArgument] = [:],
    limits: QueryLimits = QueryLimits()
  ) throws {
    let bound = FormatArguments(positional: arguments, variables: variables)
    try self.init(reading: SourceText(text), arguments: bound, limits: limits)
  }

  /// Parses a format string whose arguments are of any type, as `NSPredicate` takes them.
  ///
  ///     let arguments: [Any] = [NSNumber(value: 1000), "Sean"]
  ///     try Condition(format: "score > %@ AND name == %@", arguments: arguments)
  ///
  /// It throws for an argument that is no query, and that `QueryValue(bridging:)` refuses.
  @_disfavoredOverload public init(
    format: FormatLiteral, arguments: [Any] = [], variables: [String: Any] = [:], limits: QueryLimits = QueryLimits()
  ) throws {
    let bridged: [any QueryArgument] = try arguments.map(Self.argument)
    try self.init(format: format, arguments: bridged, variables: variables.mapValues(Self.argument), limits: limits)
  }

  /// Parses run-time text with arguments of any type: `try Condition(parsing: text, arguments: values as [Any])`.
  @_disfavoredOverload public init(
    parsing text: String, arguments: [Any] = [], variables: [String: Any] = [:], limits: QueryLimits = QueryLimits()
  ) throws {
    let bridged: [any QueryArgument] = try arguments.map(Self.argument)
    try self.init(parsing: text, arguments: bridged, variables: variables.mapValues(Self.argument), limits: limits)
  }

  /// Parses a format string whose arguments follow it, as `NSPredicate(format:_:)` takes them.
  ///
  ///     try Condition(format: "name BEGINSWITH[cd] %@ AND %K > %d", prefix, "score", 1000)
  public init(format: FormatLiteral, _ first: Any?, _ others: Any?...) throws {
    try self.init(format: format, arguments: ([first] + others).map { $0 ?? QueryValue.null })
  }

  /// Parses run-time text whose arguments follow it: `try Condition(parsing: savedFilter, 1000)`.
  public init(parsing text: String, _ first: Any?, _ others: Any?...) throws {
    try self.init(parsing: text, arguments: ([first] + others).map { $0 ?? QueryValue.null })
  }

  private static func argument(_ value: Any) throws -> any QueryArgument {
    if let query = value as? any QueryRepresentable { return query }
    return try QueryValue(bridging: value)
  }

  /// Reads Parse's `where` JSON, such as `{"score":{"$gt":1000}}`.
  public init(parseWhere json: String, limits: QueryLimits = QueryLimits()) throws {
    try self.init(parseWhere: SourceText(json), limits: limits)
  }
}

extension ObjectQuery {
  /// Reads a request to Parse Server: its URL, its query string, or its parameters as a JSON object.
  ///
  ///     try ObjectQuery(restRequest: "/classes/Player?order=-score&limit=10")
  ///
  /// As on the server, a request with no limit has one of 100. `className` replaces any class that a URL names.
  public init(restRequest text: String, className: String? = nil, limits: QueryLimits = QueryLimits()) throws {
    self = try RequestText(SourceText(text), limits: limits).query(limits: limits)
    if let className { self.className = className }
  }
}
