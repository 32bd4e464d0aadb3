import WhereforeCore

/// Writes a resolved query as Parse Server must be sent it to give the query's own answer.
///
/// `score > 1000` becomes `{"score":{"$gt":1000}}`. Each condition first gets a spelling that the server reads rightly
/// (a ``Clause``), or a refusal if it has none. ``WhereObject`` then lays the clauses out as JSON.
package struct WhereWriter {
  /// Where a condition stands in the request: in `NOT (a == 1)`, the position of `a == 1` is negated.
  struct Position {
    /// The class whose objects the condition tests. It is empty if the class is not known.
    var className: String
    /// The row rules that the condition's sub-queries keep to.
    var access: Access?
    /// The place in the query's text that diagnostics point to.
    var origin = Origin.unknown
    /// Whether the server also counts the objects that pass.
    var isCounted = false
    /// Whether `$relatedTo` must be sent as a sub-query.
    var hidesRelatedTo = false
    /// Whether the condition is inside an odd number of NOTs.
    var isNegated = false
    /// How many times the condition appears in the output.
    var copies = 1

    /// The position of a sub-query's condition. The server runs that first, so a NOT or a count here does not reach it.
    func entering(_ subquery: ResolvedQuery) -> Position {
      Position(className: subquery.className, access: access, origin: origin, copies: copies)
    }
  }

  let behavior: ServerBehavior
  let catalog: SchemaCatalog?
  var log: DiagnosticLog
  /// What the spellings so far take on trust. Nil if no one asked.
  var doubts: Set<DataDoubt>?

  /// The `where` object. It is to be used only if no error was logged.
  package static func condition(
    of query: ResolvedQuery, behavior: ServerBehavior, catalog: SchemaCatalog?, log: inout DiagnosticLog
  ) -> QueryValue {
    var writer = WhereWriter(behavior: behavior, catalog: catalog, log: log)
    defer { log = writer.log }
    return writer.condition(of: query, at: Position(className: query.className, access: query.access))
  }

  /// The `where` of a query's objects, or of those among them that pass a further clause.
  mutating func condition(of query: ResolvedQuery, and further: Clause? = nil, at here: Position) -> QueryValue {
    let rows = visibleRows(of: query, at: here)
    let json = WhereObject.json(further.map { .all(of: [rows, $0]) } ?? rows)
    if behavior.has(.storesColumns) { checkStatement(json, of: query, at: here) }
    let deepest = ServerBehavior.deepestNesting
    if json.arrayDepth > deepest {
      let reason = "Parse Server's time doubles with each level"
      log.report(.targetLimit, "The where would nest more than \(deepest) levels deep, and \(reason).")
    }
    return json
  }

  /// A query's filter and its row rules. ACLs and class permissions are the server's own work.
  mutating func visibleRows(of query: ResolvedQuery, at here: Position) -> Clause {
    let filter = clause(query.filter, at: here)
    guard let access = query.access else { return filter }
    var inRules = here
    inRules.access = access.forRules
    return .all(of: [filter, clause(query.visibility, at: inRules)])
  }

  mutating func clause(_ condition: ResolvedCondition, at outer: Position) -> Clause {
    var here = outer
    return clause(condition, moving: &here)
  }

  /// The position is moved from one test to the next, which saves a copy of it for each.
  private mutating func clause(_ condition: ResolvedCondition, moving here: inout Position) -> Clause {
    if case .some = doubts { noteUntypedKeys(in: condition, at: here) }
    switch condition {
    case .constant(let truth): return .constant(truth)
    case .all(let parts): return .all(of: parts.map { clause($0, moving: &here) })
    case .any(let parts): return .any(of: parts.map { clause($0, moving: &here) })
    case .not(let inner):
      here.isNegated.toggle()
      defer { here.isNegated.toggle() }
      return clause(inner, moving: &here).negated
    case .field(let path, let test, let origin):
      here.origin = origin
      return subqueries(for: condition, at: here) ?? field(path, test, at: here)
    case .value(let operand, let test, let origin):
      here.origin = origin
      return subqueries(for: condition, at: here) ?? value(operand, test, at: here)
    case .some(let collection, let level, let body, let origin):
      here.origin = origin
      return subqueries(for: condition, at: here) ?? some(collection, level: level, body, at: here)
    case .relation(_, _, _, _, let origin):
      here.origin = origin
      return refuse("compares a key with a constant, not with another key or inside a constant", at: here)
    }
  }

  /// The dotted key for a path, such as `address.city`. It reports a key that the server would not take for that path.
  mutating func key(for path: FieldPath, at here: Position) -> String {
    // Most paths are one field, of which there is nothing to say.
    if let key = path.keys.only, behavior.reasonToReject(field: key) == nil,
      !behavior.storesSpecially(field: key, in: here.className)
    {
      return key.text
    }
    review(key: path, at: here)
    return path.description
  }

  /// Logs what is wrong with a key, or taken on trust.
  @inline(never) private mutating func review(key path: FieldPath, at here: Position) {
    if let reason = behavior.reasonToReject(key: path) {
      reportRefusal("cannot be sent the key \(path.quoted): \(reason)", as: .unsupportedKey, at: here)
    } else if behavior.storesSpecially(path, in: here.className) {
      log.report(.specialKey, "Parse Server \(ServerWording.storesSpecially(path.quoted)).", at: here.origin)
    } else if path.keys.contains("__type") {
      // The server reads a nested value's tag as a key, and no other target does.
      let assumption = "is a key of a plain object, not the tag of a pointer or another value"
      assume(ResolvedPath(path, column: nil), assumption, at: here)
    }
    if doubts != nil { noteHolders(on: path, at: here) }
  }

  func hasSchema(at here: Position) -> Bool { catalog?.fields(of: here.className) != nil }

  /// Reports a clause that has no exact spelling. The stand-in that it gives is never sent.
  mutating func refuse(_ reason: String, as cause: DiagnosticCode = .unsupportedClause, at here: Position) -> Clause {
    reportRefusal(reason, as: cause, at: here)
    return .exists("objectId")
  }

  /// Logs an error. `reason` follows "Parse Server", as in "cannot negate a text search".
  mutating func reportRefusal(_ reason: String, as cause: DiagnosticCode, at here: Position) {
    log.report(cause, "Parse Server \(reason).", at: here.origin)
  }

  /// Notes what must be true of the data for a spelling to be exact, such as that `tags` "holds an array".
  mutating func assume(_ path: ResolvedPath, _ assumption: String, at here: Position) {
    let remedy = hasSchema(at: here) || path.keys.count > 1 ? "" : " A schema would settle it."
    log.report(.assumedType, "This assumes that \(path.path.quoted) \(assumption).\(remedy)", at: here.origin)
  }
}

extension QueryValue {
  /// How deeply arrays nest in the JSON for this value: 2 for `{"$or":[{"a":{"$in":[1]}}]}`.
  @inline(__always) fileprivate var arrayDepth: Int {
    switch self {
    case .object(let object): Self.arrayDepth(of: object.members)
    case .array(let elements): Self.arrayDepth(of: elements)
    case .polygon: 2
    case .null, .bool, .integer, .double, .string, .date, .bytes, .pointer, .file, .point: 0
    }
  }

  @inline(never) private static func arrayDepth(of members: [QueryObject.Member]) -> Int {
    members.indices.reduce(0) { max($0, members[$1].value.arrayDepth) }
  }

  @inline(never) private static func arrayDepth(of elements: [QueryValue]) -> Int {
    elements.indices.reduce(0) { max($0, elements[$1].arrayDepth) } + 1
  }
}
