import WhereforeCore

/// What a server lets its clients ask: the classes, their keys and rows, the kinds of operator and the size of a page.
///
///     let policy = AccessPolicy(
///       keys: ["Player": ["name", "score", "team"], "Team": ["name"]], catalog: catalog,
///       operators: [.equality, .range], maximumLimit: 100)
///     let query = try ObjectQuery(restRequest: url).restricted(by: policy)
///
/// A class or key that the policy leaves out gets the same error as one that does not exist, with no suggestion.
public struct AccessPolicy: Hashable, Sendable {
  /// A family of tests that cost, or reveal, about the same: `operators: [.equality, .text]`.
  @nonexhaustive public enum Operator: String, Sendable, CaseIterable {
    /// `==`, `!=`, IN a list, `$all`, `$containedBy` and tests for existence: `level IN {3, 5}`.
    case equality
    /// `<`, `<=`, `>`, `>=` and BETWEEN: `score > 1000`.
    case range
    /// BEGINSWITH, ENDSWITH, CONTAINS, LIKE, IN a key or a string, `[c]`, `[d]` and `$text`: `name BEGINSWITH 'Se'`.
    case text
    /// MATCHES and `$regex`: `code MATCHES '[A-Z]+'`.
    case regex
    /// Tests on points and polygons: `near(home, geo(59.9, 10.7))`.
    case geo
    /// Sub-queries, relations and paths through pointers: `team.name == 'Owls'`.
    case subquery
    /// Key against key, arithmetic, functions, aggregates, quantifiers and SUBQUERY: `wins > losses`.
    case computation
  }

  /// The classes and fields that a client may see.
  let listed: SchemaCatalog
  let catalog: SchemaCatalog
  let rules: [RowRule]
  let operators: Set<Operator>
  let maximumLimit: Int?

  /// Creates a policy: `AccessPolicy(keys: ["Player": ["name", "score"]], catalog: catalog)`.
  ///
  /// - Parameters:
  ///   - keys: The top-level keys that a client may test, sort by and read, by class. A listed class always shows
  ///     `objectId`, `createdAt` and `updatedAt`. A name that the catalog lacks allows nothing.
  ///   - rows: The condition that an object must pass to be read, by class, such as `Field("owner") == userId`. It may
  ///     use any key, and holds in includes, sub-queries, paths and counts too.
  ///   - catalog: The schema, which tells where each pointer leads.
  ///   - operators: The kinds of test that a client may use.
  ///   - maximumLimit: The most objects that one query gives.
  public init(
    keys: [String: [String]], rows: [String: Condition] = [:], catalog: SchemaCatalog,
    operators: Set<Operator> = [.equality, .range], maximumLimit: Int? = 100
  ) {
    let rules = rows.map { RowRule(className: $0.key, .condition($0.value)) }
    self.init(keys: keys, rules: rules, catalog: catalog, operators: operators, maximumLimit: maximumLimit)
  }

  package init(
    keys: [String: [String]], rules: [RowRule], catalog: SchemaCatalog, operators: Set<Operator>, maximumLimit: Int?
  ) {
    let standard = ["objectId", "createdAt", "updatedAt"]
    self.catalog = catalog
    let shown = keys.mapValues { names in Set((names + standard).map { ExactString($0) }) }
    self.listed = catalog.listingTables.keeping(shown)
    self.rules = rules.inOrder { $0.className < $1.className }
    self.operators = operators
    self.maximumLimit = maximumLimit.map { max(0, $0) }
  }
}

extension ObjectQuery {
  /// A client's query, once it is known to keep to a policy, with its limit capped and its results narrowed to the
  /// policy's keys. Add the server's own conditions afterwards, since they may use any key.
  ///
  ///     let query = try ObjectQuery(restRequest: url).restricted(by: policy).where(Field("isPublic") == true)
  ///
  /// Throws for each class, key and operator that the policy does not list, wherever in the query it stands.
  public func restricted(by policy: AccessPolicy) throws -> ObjectQuery {
    if let fault { throw fault }
    guard !className.isEmpty else { throw QueryError(.classNeeded, "An access policy needs the name of the class.") }
    var check = PolicyCheck(policy: policy)
    var query = self
    check.checkClauses(of: self)
    check.checkRules()
    if policy.listed.fields(of: className) != nil {
      query.shape.projection = check.narrowed(shape.projection, of: className)
    }
    query.restriction = Restriction(rules: (restriction?.rules ?? []) + policy.rules, catalog: policy.catalog)
    try check.log.finish()
    guard let cap = policy.maximumLimit, (limitCount ?? .max) > cap else { return query }
    if limitCount != nil {
      query.condition.warnings.append(
        QueryDiagnostic(.limitCapped, "The limit is lowered to \(cap), the most that is allowed."))
    }
    return query.limit(cap)
  }
}
