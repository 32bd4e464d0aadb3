/// What a server lets its clients ask: the classes, their keys, the kinds of operator and the size of a page.
///
///     let policy = AccessPolicy(
///       keys: ["Player": ["name", "score", "team"], "Team": ["name"]], catalog: catalog,
///       operators: [.equality, .range], maximumLimit: 100)
///     let query = try ObjectQuery(restRequest: url).restricted(by: policy)
///
/// A class or key that the policy leaves out gets the same error as one that does not exist, with no suggestion.
public struct AccessPolicy: Hashable, Sendable {
  /// A family of tests that cost, or reveal, about the same.
  @nonexhaustive public enum Operator: String, Sendable, CaseIterable {
    /// `==`, `!=`, IN a list, `$all`, `$containedBy` and tests for existence.
    case equality
    /// `<`, `<=`, `>`, `>=` and BETWEEN.
    case range
    /// BEGINSWITH, ENDSWITH, CONTAINS, LIKE, IN a key or a string, the options `[c]` and `[d]`, and `$text`.
    case text
    /// MATCHES and `$regex`.
    case regex
    /// Tests on points and polygons.
    case geo
    /// Sub-queries, relations and paths through pointers.
    case subquery
    /// Key against key, arithmetic, functions, aggregates, quantifiers and SUBQUERY.
    case computation
  }

  /// The fields that a client may see, by class.
  private(set) var classes: [ExactString: [ExactString: FieldType]] = [:]
  let operators: Set<Operator>
  let maximumLimit: Int?

  /// Creates a policy.
  ///
  /// - Parameters:
  ///   - keys: The top-level keys that a client may test, sort by and read, by class. A listed class always shows
  ///     `objectId`, `createdAt` and `updatedAt`. A name that the catalog lacks allows nothing.
  ///   - catalog: The schema, which tells where each pointer leads.
  ///   - operators: The kinds of test that a client may use.
  ///   - maximumLimit: The most objects that one query gives.
  public init(
    keys: [String: [String]], catalog: SchemaCatalog, operators: Set<Operator> = [.equality, .range],
    maximumLimit: Int? = 100
  ) {
    (self.operators, self.maximumLimit) = (operators, maximumLimit.map { max(0, $0) })
    for (className, keys) in keys {
      let listed = Set(keys.map { ExactString($0) } + ["objectId", "createdAt", "updatedAt"])
      classes[ExactString(className)] = catalog.fields(of: className)?.filter { listed.contains($0.key) }
    }
  }

  /// Reads a policy such as `{"keys":{"Player":["name"]},"operators":["equality"],"maximumLimit":50}`.
  /// Throws for a name that the catalog lacks.
  public init(json: String, catalog: SchemaCatalog) throws { try self.init(source: SourceText(json), catalog: catalog) }

  package init(source: SourceText, catalog: SchemaCatalog) throws(QueryError) {
    var (keys, operators, limit) = ([String: [String]](), Set<Operator>([.equality, .range]), Int?(100))
    let json = try JSONReader.read(query: source, limits: QueryLimits())
    for setting in try json.settings(among: ["keys", "operators", "maximumLimit"]) {
      switch setting.key {
      case "keys":
        for entry in try setting.value.settings(among: catalog.classNames) {
          let known = catalog.fields(of: entry.key)?.keys.map(\.text) ?? []
          keys[entry.key] = try entry.value.items.map { key throws(QueryError) in try key.choice(among: known) }
        }
      case "operators":
        operators = Set(try setting.value.items.map { name throws(QueryError) in try name.choice(of: Operator.self) })
      default:
        limit = setting.value.scalar?.integer.flatMap(Int.init(exactly:))
        guard limit ?? -1 >= 0 || setting.value.scalar == .null else {
          throw setting.value.expected("a whole number, 0 or more, or null")
        }
      }
    }
    self.init(keys: keys, catalog: catalog, operators: operators, maximumLimit: limit)
  }
}

extension ObjectQuery {
  /// A client's query, once it is known to keep to a policy, with its limit capped and its results narrowed to the
  /// policy's keys. Add the server's own conditions afterwards, since they may use any key.
  ///
  /// Throws for each class, key and operator that the policy does not list, wherever in the query it stands.
  public func restricted(by policy: AccessPolicy) throws -> ObjectQuery {
    if let fault { throw fault }
    guard !className.isEmpty else { throw QueryError(.classNeeded, "An access policy needs the name of the class.") }
    var check = PolicyCheck(policy: policy)
    var query = self
    check.clauses(of: self)
    if policy.classes[ExactString(className)] != nil { query.projection = check.narrowed(projection, of: className) }
    try check.log.finish()
    guard let cap = policy.maximumLimit, limitCount ?? .max > cap else { return query }
    if limitCount != nil {
      query.condition.warnings.append(
        QueryDiagnostic(.limitCapped, "The limit is lowered to \(cap), the most that is allowed."))
    }
    return query.limit(cap)
  }
}
