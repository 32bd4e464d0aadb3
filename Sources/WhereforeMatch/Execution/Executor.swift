import WhereforeCore

/// Runs resolved queries in memory: `executor.count(query, in: rows)`.
package struct Executor {
  /// Where sub-queries, relations, includes and roles find their objects.
  private let source: (any RowSource)?
  let catalog: SchemaCatalog?
  let regexCompiler: RegexCompiler
  let limits: QueryLimits
  /// Is told all that is read from the source, if that has only a part of the objects.
  package var demands: DemandLog?
  /// Whether the rows come from files, where one with no `objectId` is plain JSON and holds its dates as text.
  package var readsPlainJSON = false
  /// Whether a pointer's object is fetched by its id, and not with all of its class. That suits a run on a few rows.
  package var fetchesById = false
  package var sizes = Sizes()

  /// How much is held at once. Tests make these small.
  package struct Sizes {
    /// The results whose included objects are fetched together.
    package var includeBatch = 10_000
    /// The bytes of text that wait in memory for their order.
    package var sortBytes = 24 << 20
  }

  package init(source: (any RowSource)?, catalog: SchemaCatalog?, regexCompiler: RegexCompiler, limits: QueryLimits) {
    self.source = source
    self.catalog = catalog
    self.regexCompiler = regexCompiler
    self.limits = limits
  }

  /// An executor for queries that only read rows.
  init(source: (any RowSource)?, limits: QueryLimits) {
    let compiler = RegexCompilers.compiler(preferring: nil, limits: limits)
    self.init(source: source, catalog: nil, regexCompiler: compiler, limits: limits)
  }

  package var hasSource: Bool { source != nil }

  var sourceForm: RowForm? { source?.form }

  /// Whether a pointer to a class can be followed. A class that the schema lacks is known to have no objects.
  func canRead(_ className: String) -> Bool {
    guard let source else { return false }
    return source.has(className) || catalog?.lacks(className) == true
  }

  /// The program that tells whether one row passes, and where it sorts.
  package func orderingProgram(for query: ResolvedQuery) throws -> Program {
    try ProgramBuilder.program(for: query, giving: .row, executor: self)
  }

  /// The program that tells whether one row passes a query's filter and ACL.
  package func program(for query: ResolvedQuery) throws -> Program {
    var unordered = query
    unordered.shape.order = []
    return try ProgramBuilder.program(for: unordered, giving: .nothing, executor: self)
  }

  /// The number of matches, whatever the skip and limit.
  package func count(_ query: ResolvedQuery, in rows: some RowSource) throws -> Int {
    var count = 0
    try rows.scan(query.className, ids: nil, with: try program(for: query)) { hits in
      count += hits.count
      return true
    }
    return count
  }

  /// Hands on the results, projected, as soon as each is certain. Gives the number of matches if asked for it.
  @discardableResult
  package func run(_ query: ResolvedQuery, in rows: some RowSource, emit: (Hits) throws -> Void) throws -> Int? {
    let counts = query.shape.asksForCount
    let shaper = Shaper(for: query, executor: self)
    guard query.shape.projection != Projection() else {
      return try page(query, giving: .row, counts: counts, in: rows) { try emit(try shaper.redact($0)) }
    }
    var waiting: [QueryValue] = []
    func flush() throws {
      if !waiting.isEmpty { try emit(Hits(count: waiting.count, values: try shaper.shape(waiting))) }
      waiting = []
    }
    let selection = rows.form == .text ? Self.selection(in: query) : nil
    let count = try page(query, giving: selection.map { .selection($0) } ?? .object, counts: counts, in: rows) { hits in
      if selection != nil, !hits.lacksIncludes {
        try flush()
        return try emit(hits)
      }
      waiting += try hits.objects(limits: limits)
      if waiting.count >= shaper.batchSize { try flush() }
    }
    try flush()
    return count
  }

  /// The projection, if a scan can apply it to each row: it selects keys, and nothing must be hidden from a viewer first.
  private static func selection(in query: ResolvedQuery) -> ProjectionTree? {
    let projection = query.shape.projection
    guard projection.selected != nil, projection.included.isEmpty, !projection.isConfidential, query.access == nil
    else {
      return nil
    }
    return ProjectionTree(projection)
  }

  /// Hands on the results as values, a few at a time.
  package func forEachBatch(
    of query: ResolvedQuery, ids: [String]? = nil, in rows: some RowSource, take: ([QueryValue]) throws -> Void
  ) throws {
    _ = try page(query, giving: .object, counts: false, ids: ids, in: rows) { try take(try $0.objects(limits: limits)) }
  }

  private func page(
    _ query: ResolvedQuery, giving output: ProgramBuilder.Output, counts: Bool, ids: [String]? = nil,
    in rows: some RowSource, emit: (Hits) throws -> Void
  ) throws -> Int? {
    let program = try ProgramBuilder.program(for: query, giving: output, executor: self)
    return try page(query, with: program, counts: counts, ids: ids, in: rows, emit: emit)
  }

  private func page(
    _ query: ResolvedQuery, with program: Program, counts: Bool, ids: [String]?, in rows: some RowSource,
    emit: (Hits) throws -> Void
  ) throws -> Int? {
    var pager = Pager(query, mostBytes: sizes.sortBytes)
    try rows.scan(query.className, ids: ids, with: program) { hits in
      if let results = try pager.add(hits) { try emit(results) }
      return counts || !pager.isSatisfied
    }
    while let results = try pager.nextInOrder() { try emit(results) }
    return counts ? pager.matches : nil
  }

  /// What an operand gives for each result of a sub-query.
  func values(of operand: ResolvedOperand, in query: ResolvedQuery, at origin: Origin) throws -> [QueryValue] {
    try values(of: operand, for: query, in: try requireSource(for: query.className, at: origin))
  }

  /// What an operand gives for each result of a query on some rows.
  package func values(of operand: ResolvedOperand, for query: ResolvedQuery, in rows: some RowSource) throws
    -> [QueryValue]
  {
    var values: [QueryValue] = []
    _ = try page(query, giving: .value(operand), counts: false, in: rows) { values += $0.values }
    return values
  }

  /// Hands on each result with only these keys, or with all if they are nil, as the source has them.
  func forEachObject(
    of query: ResolvedQuery, ids: [String]? = nil, keys: Set<ExactString>?, take: (QueryObject) -> Void
  ) throws {
    let rows = try requireSource(for: query.className, at: .unknown)
    _ = try page(query, giving: keys.map { .fields($0) } ?? .object, counts: false, ids: ids, in: rows) { hits in
      for case .object(let object) in try hits.objects(limits: limits) { take(object) }
    }
  }

  /// The visible objects of a class that have these ids.
  func objects(in className: String, withIds ids: [String], access: Access?) throws -> [QueryObject] {
    if let refusal = access?.refusal(of: className, for: .get, at: .unknown) { throw refusal }
    for id in ids { demands?.note(.object(ObjectPointer(className: className, objectId: id))) }
    let query = ResolvedQuery(className: className, filter: .hasId(among: ids), access: access, operation: .get)
    var objects: [QueryObject] = []
    try forEachBatch(of: query, ids: ids, in: try requireSource(for: className, at: .unknown)) {
      objects += $0.compactMap(\.object)
    }
    return objects
  }

  /// Hands on the line and the id of each visible object of a class, from a source of text.
  func forEachRowAndId(in className: String, access: Access?, take: (Hits) throws -> Void) throws {
    let query = ResolvedQuery(className: className, filter: .constant(true), access: access, operation: .get)
    _ = try page(
      query, giving: .rowAndId, counts: false, in: try requireSource(for: className, at: .unknown), emit: take)
  }

  /// The join rows of a Relation: all of them, or those of one owner.
  func links(
    of join: JoinClass, owner: String?, at origin: Origin
  ) throws -> [(owner: String, member: String)] {
    let owningId = ResolvedPath(FieldPath(["owningId"]), column: .string)
    var filter = ResolvedCondition.constant(true)
    if let owner { filter = .field(owningId, .equal(to: .string(owner)), .unknown) }
    return try pairs("owningId", "relatedId", in: ResolvedQuery(className: join.name, filter: filter), at: origin)
  }

  /// The two strings that each result holds under two keys.
  func pairs(_ first: ExactString, _ second: ExactString, in query: ResolvedQuery, at origin: Origin) throws
    -> [(String, String)]
  {
    let both = ResolvedOperand.list([first, second].map { .path(ResolvedPath(FieldPath([$0]), column: .string)) })
    return try values(of: both, in: query, at: origin).map(\.children).compactMap { pair in
      guard let first = pair[0].string, let second = pair[1].string else { return nil }
      return (first, second)
    }
  }

  /// The viewer with the roles that `_Role` data gives them, directly or through other roles.
  package func addingRoles(to viewer: Viewer) throws -> Viewer {
    guard viewer.isAuthenticated else { return viewer }
    return try roleGraph()?.addingRoles(to: viewer) ?? viewer
  }

  /// The source's roles, for any number of viewers. Nil if there is no source.
  package func roleGraph() throws -> (any RoleGraph)? {
    try source.map { try $0 as? any RoleGraph ?? LoadedRoles(self) }
  }

  private func requireSource(for className: String, at origin: Origin) throws(QueryError) -> any RowSource {
    if let source { return source }
    throw Self.sourceNeeded(for: className, at: origin)
  }

  static func sourceNeeded(for className: String, at origin: Origin) -> QueryError {
    QueryError(
      .sourceNeeded, "The query reads the objects of \(className.quoted), but was given no source of them.", at: origin)
  }
}
