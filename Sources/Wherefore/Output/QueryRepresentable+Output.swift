// What can be asked of any query. Each is explained on ObjectQuery, which does the work.
extension QueryRepresentable {
  /// The class that is queried: `Player.all().className` is `"Player"`.
  public var className: String { untyped.className }

  /// The condition that the results pass: `query.condition.formatString`.
  public var condition: Condition { untyped.condition }

  /// The query's own order: `query.sortKeys.first?.key`.
  public var sortKeys: [SortKey] { untyped.sortKeys }

  /// How many results are left out at the start: `query.skip(20).skipCount` is 20.
  public var skipCount: Int { untyped.skipCount }

  /// The most results that are given, or nil for all: `query.first().limitCount` is 1.
  public var limitCount: Int? { untyped.limitCount }

  /// Whether the query also counts all matches, as `query.withCount()` does.
  public var asksForCount: Bool { untyped.asksForCount }

  /// The keys that are returned, or nil for all: `["name"]` after `select("name")`.
  public var selectedKeys: [String]? { untyped.selectedKeys }

  /// The keys that are left out: `["bio"]` after `exclude("bio")`.
  public var excludedKeys: [String] { untyped.excludedKeys }

  /// The paths whose pointers are replaced by their objects: `["team"]` after `include("team")`.
  public var includedPaths: [String] { untyped.includedPaths }

  /// Text that stands for the query in a cache: `cache[try query.cacheKey()] = answer`.
  public func cacheKey() throws -> String { try untyped.cacheKey() }

  /// The condition as Parse's `where` JSON: `try query.parseWhere()`.
  public func parseWhere(
    profile: ParseProfile = .server, database: ParseDatabase = .mongodb, options: CompileOptions = CompileOptions()
  ) throws -> String {
    let options = addingTypes(to: options, for: .parseServer)
    return try untyped.parseWhere(profile: profile, database: database, options: options)
  }

  /// The request that asks Parse Server for the query's objects: `try query.restRequest().description`.
  public func restRequest(
    profile: ParseProfile = .server, database: ParseDatabase = .mongodb, as viewer: Viewer = .anonymous,
    options: CompileOptions = CompileOptions()
  ) throws -> RESTRequest {
    let options = addingTypes(to: options, for: .parseServer)
    return try untyped.restRequest(profile: profile, database: database, as: viewer, options: options)
  }

  /// The SELECT that gives the query's rows: `try query.sql(.sqlite, as: .user("u1"))`.
  public func sql(
    _ dialect: SQLDialect, layout: SQLLayout = .columns(), as viewer: Viewer, options: CompileOptions = CompileOptions()
  ) throws -> BoundSQL {
    let options = addingTypes(to: options, for: .sql(dialect, layout: layout))
    return try untyped.sql(dialect, layout: layout, as: viewer, options: options)
  }

  /// The SELECT that counts the matches: `try query.sqlCount(.sqlite, as: .user("u1"))`.
  public func sqlCount(
    _ dialect: SQLDialect, layout: SQLLayout = .columns(), as viewer: Viewer, options: CompileOptions = CompileOptions()
  ) throws -> BoundSQL {
    let options = addingTypes(to: options, for: .sql(dialect, layout: layout))
    return try untyped.sqlCount(dialect, layout: layout, as: viewer, options: options)
  }

  /// The condition and the viewer's ACL test as an expression: `try query.sqlExpression(.postgres, as: .anonymous)`.
  public func sqlExpression(
    _ dialect: SQLDialect, layout: SQLLayout = .columns(), alias: String? = nil, firstPlaceholder: Int = 1,
    as viewer: Viewer, options: CompileOptions = CompileOptions()
  ) throws -> BoundSQL {
    let options = addingTypes(to: options, for: .sql(dialect, layout: layout))
    return try untyped.sqlExpression(
      dialect, layout: layout, alias: alias, firstPlaceholder: firstPlaceholder, as: viewer, options: options)
  }

  /// The MongoDB command that gives the query's objects: `try query.mongoCommand(as: .user("u1"), options: options)`.
  public func mongoCommand(layout: MongoLayout? = nil, as viewer: Viewer, options: CompileOptions = CompileOptions())
    throws -> MongoCommand
  {
    try untyped.mongoCommand(layout: layout, as: viewer, options: addingTypes(to: options, for: .mongodb()))
  }

  /// The MongoDB command that counts the matches: `try query.mongoCount(as: .user("u1"), options: options)`.
  public func mongoCount(layout: MongoLayout? = nil, as viewer: Viewer, options: CompileOptions = CompileOptions())
    throws -> MongoValue
  {
    try untyped.mongoCount(layout: layout, as: viewer, options: addingTypes(to: options, for: .mongodb()))
  }

  /// The condition and the viewer's rights as a MongoDB filter: `try query.mongoFilter(as: .anonymous)`.
  public func mongoFilter(layout: MongoLayout? = nil, as viewer: Viewer, options: CompileOptions = CompileOptions())
    throws -> MongoValue
  {
    try untyped.mongoFilter(layout: layout, as: viewer, options: addingTypes(to: options, for: .mongodb()))
  }

  /// Compiles the query for objects in memory, without regard to their ACLs: `try objects.filter(query.matcher())`.
  public func matcher(options: CompileOptions = CompileOptions()) throws -> QueryMatcher {
    try untyped.matcher(options: options)
  }

  /// Compiles the query for objects that a viewer may read: `try query.matcher(on: source, as: .user("u1"))`.
  public func matcher(on source: some ObjectSource, as viewer: Viewer, options: CompileOptions = CompileOptions())
    throws -> QueryMatcher
  {
    try untyped.matcher(on: source, as: viewer, options: options)
  }

  /// Compiles the query for models, without regard to their ACLs: `try query.matcher(for: Player.self)`.
  public func matcher<Model>(for model: Model.Type, options: CompileOptions = CompileOptions()) throws
    -> ModelMatcher<Model>
  {
    try untyped.matcher(for: model, options: options)
  }

  /// Compiles the query for models that a viewer may read:
  /// `try query.matcher(for: Player.self, on: source, as: .user("u1"))`.
  public func matcher<Model>(
    for model: Model.Type, on source: some ObjectSource, as viewer: Viewer, options: CompileOptions = CompileOptions()
  ) throws -> ModelMatcher<Model> {
    try untyped.matcher(for: model, on: source, as: viewer, options: options)
  }

  /// Runs the query in memory: `try query.run(on: ["Player": players], as: .user("u1"))`.
  public func run(on source: some ObjectSource, as viewer: Viewer, options: CompileOptions = CompileOptions()) throws
    -> QueryResults
  {
    try untyped.run(on: source, as: viewer, options: options)
  }

  /// Splits the query into what a target can run and a remainder: `try query.plan(for: .parseServer)`.
  public func plan(for target: QueryTarget, options: CompileOptions = CompileOptions()) throws -> QueryPlan {
    try untyped.plan(for: target, options: addingTypes(to: options, for: target))
  }

  /// All that is wrong with the query, or worth knowing about it: `query.diagnostics(for: .parseServer)`.
  public func diagnostics(for target: QueryTarget, options: CompileOptions = CompileOptions()) -> [QueryDiagnostic] {
    untyped.diagnostics(for: target, options: addingTypes(to: options, for: target))
  }

  /// The options, with the types of the query's model where the target would otherwise have to guess them.
  private func addingTypes(to options: CompileOptions, for target: QueryTarget) -> CompileOptions {
    let mustGuess = options.catalog == nil && target.backEnd.sight(of: className) != .everything
    guard mustGuess, let typed = self as? any TypedQuery else { return options }
    var options = options
    options.modelTypes = typed.modelTypes
    return options
  }
}
