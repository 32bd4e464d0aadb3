import Wherefore

/// One row of the file that `route` reads: `{"id":7,"where":{"level":3},"user":"u1","roles":["admin"]}`.
struct SubscriptionRow {
  private static let keys = ["id", "where", "user", "roles"]

  /// As JSON. A number is as it was written, so that a long one keeps all its digits.
  let id: String
  let idOrigin: Origin
  let condition: Condition
  /// Nil if the row names none.
  let viewer: Viewer?

  init(_ line: Bytes) throws(QueryError) {
    let row = try JSONReader.read(query: SourceText(bytes: Array(line.dropLast())), limits: QueryLimits())
    guard let id = row["id"], let condition = row["where"] else {
      throw Self.fault(#"A subscription needs an id and a where, as in {"id":7,"where":{"level":3}}."#, at: row)
    }
    // A misspelt `user` would otherwise switch the ACLs off.
    if let stray = row.members?.first(where: { !Self.keys.contains($0.key) }) {
      let message = "A subscription has no key \(stray.key.quoted), but only id, where, user and roles."
      throw QueryError(.malformedRow, message, at: stray.keyOrigin)
    }
    guard let value = id.scalar, value.type == .string || value.type == .number else {
      throw Self.fault("An id must be a string or a number.", at: id)
    }
    self.id = value.type == .string ? value.json : id.source[id.range]
    self.idOrigin = id.origin
    self.condition = try Self.condition(condition)
    self.viewer = try Self.viewer(user: row["user"], roles: row["roles"])
  }

  /// A `where` in a string is read as it is on the command line: as JSON, or else as a predicate.
  private static func condition(_ json: JSON) throws(QueryError) -> Condition {
    let limits = QueryLimits()
    guard let text = json.string.map({ SourceText($0) }) else { return try Condition(parseWhere: json, limits: limits) }
    if text.looksLikeWhere { return try Condition(parseWhere: text, limits: limits) }
    return try Condition(reading: text, arguments: FormatArguments(), limits: limits)
  }

  /// A `user` of null is someone who is not logged in.
  private static func viewer(user: JSON?, roles: JSON?) throws(QueryError) -> Viewer? {
    guard user != nil || roles != nil else { return nil }
    if let user, user.string == nil, user.scalar != .null { throw fault("A user must be an id or null.", at: user) }
    let names = roles?.elements?.compactMap(\.string) ?? []
    if let roles, roles.elements?.count != names.count {
      throw fault("The roles must be an array of names.", at: roles)
    }
    return Viewer(ignoresACLs: false, userId: user?.string, roles: names)
  }

  private static func fault(_ message: String, at json: JSON) -> QueryError {
    QueryError(.malformedRow, message, at: json.origin)
  }
}
