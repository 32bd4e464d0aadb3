extension Condition: Codable {
  /// Decodes a format string, under the default limits except that it may be 16 MiB long.
  ///
  ///     try JSONDecoder().decode(Condition.self, from: Data(#""score > 1000""#.utf8))
  public init(from decoder: any Decoder) throws {
    let text = try String(from: decoder)
    do { self = try Self.decoding(text) } catch { throw error.corrupting(decoder) }
  }

  /// Encodes the format string. Throws for a condition that holds a mistake, or is too large to be decoded.
  ///
  ///     try JSONEncoder().encode(Field("score") > 1000)  // "score > 1000"
  public func encode(to encoder: any Encoder) throws {
    if let fault { throw fault }
    let text = formatString
    _ = try Self.decoding(text)
    try text.encode(to: encoder)
  }

  private static func decoding(_ text: String) throws -> Condition {
    var limits = QueryLimits()
    limits.textBytes = 16 << 20
    return try Condition(parsing: text, limits: limits)
  }
}

extension ObjectQuery: Codable {
  /// The parts of an encoded query: `{"className":"Player","condition":"score > 1000","limit":10}`.
  private enum CodingKeys: CodingKey {
    case className, condition, order, orderOptions, after, skip, limit, keys, excludeKeys, include, count, restricted,
      rows
  }

  /// A policy's rule for rows: `{"className":"Doc","format":"owner == $viewer"}`.
  private struct EncodedRule: Codable {
    let className: String
    let format: String
  }

  /// Decodes a query: `try JSONDecoder().decode(ObjectQuery.self, from: saved)`. Only `className` is required.
  public init(from decoder: any Decoder) throws {
    let parts = try decoder.container(keyedBy: CodingKeys.self)
    func list(_ key: CodingKeys) throws -> [String]? { try parts.decodeIfPresent([String].self, forKey: key) }
    var query = ObjectQuery(try parts.decode(String.self, forKey: .className))
    query = query.where(try parts.decodeIfPresent(Condition.self, forKey: .condition) ?? .always)
    var options = try list(.orderOptions)?[...] ?? []
    for key in try list(.order) ?? [] {
      query = query.order(by: SortKey(signed: key, options: TextOptions(letters: options.popFirst() ?? "")))
    }
    if let cursor = try parts.decodeIfPresent(QueryCursor.self, forKey: .after) { query = query.paged(from: cursor) }
    query = query.skip(try parts.decodeIfPresent(Int.self, forKey: .skip) ?? 0)
    query = query.exclude(try list(.excludeKeys) ?? [])
    query = query.include(try list(.include) ?? [])
    if let limit = try parts.decodeIfPresent(Int.self, forKey: .limit) { query = query.limit(limit) }
    if let keys = try list(.keys) { query = query.select(keys) }
    query.shape.asksForCount = try parts.decodeIfPresent(Bool.self, forKey: .count) ?? false
    query.shape.projection.isConfidential = try parts.decodeIfPresent(Bool.self, forKey: .restricted) ?? false
    let rules = try parts.decodeIfPresent([EncodedRule].self, forKey: .rows)
    if query.shape.projection.isConfidential || rules != nil {
      query = query.changing { query throws(QueryError) in
        let read = try (rules ?? []).map { rule throws(QueryError) in
          try RowRule(className: rule.className, format: rule.format)
        }
        query.restriction = Restriction(rules: read, catalog: nil)
      }
    }
    if let fault = query.fault { throw fault.corrupting(decoder) }
    self = query
  }

  /// Encodes the class, the condition as a format string, and the other parts under their names in the REST API.
  ///
  ///     try JSONEncoder().encode(query)  // {"className":"Player","condition":"score > 1000","limit":10}
  public func encode(to encoder: any Encoder) throws {
    if let fault { throw fault }
    var parts = encoder.container(keyedBy: CodingKeys.self)
    try parts.encode(className, forKey: .className)
    try parts.encode(condition, forKey: .condition)
    if !shape.order.isEmpty { try parts.encode(shape.order.map(\.signedKey), forKey: .order) }
    try parts.encodeIfPresent(orderOptions, forKey: .orderOptions)
    try parts.encodeIfPresent(shape.page.cursor, forKey: .after)
    if skipCount > 0 { try parts.encode(skipCount, forKey: .skip) }
    try parts.encodeIfPresent(limitCount, forKey: .limit)
    try parts.encodeIfPresent(selectedKeys, forKey: .keys)
    if !excludedKeys.isEmpty { try parts.encode(excludedKeys, forKey: .excludeKeys) }
    if !includedPaths.isEmpty { try parts.encode(includedPaths, forKey: .include) }
    if asksForCount { try parts.encode(true, forKey: .count) }
    if shape.projection.isConfidential { try parts.encode(true, forKey: .restricted) }
    guard let rules = restriction?.rules, !rules.isEmpty || !shape.projection.isConfidential else { return }
    try parts.encode(rules.map { EncodedRule(className: $0.className.text, format: $0.format) }, forKey: .rows)
  }
}
