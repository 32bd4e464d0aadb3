/// What a query is compiled against, and where its warnings go.
///
///     let options = CompileOptions(catalog: schema) { diagnostic in print(diagnostic) }
///     let request = try query.restRequest(options: options)
public struct CompileOptions: Sendable {
  /// The classes and their fields: `options.catalog = schema`. It applies only to a query that names its class.
  public var catalog: SchemaCatalog? {
    get { extras?.value.catalog }
    set {
      changeExtras { extras in
        extras.catalog = newValue
        extras.completedCatalog = nil
      }
    }
  }

  /// The instant that `now()` and `$relativeTime` stand for. When nil, each compilation reads the clock once.
  ///
  ///     options.now = Timestamp(milliseconds: 0)
  public var now: Timestamp?

  /// Whether warnings and assumptions are errors: `options.isStrict = true`.
  public var isStrict: Bool

  /// The bounds on rows and regular expressions. Those on the query itself apply where it is read.
  ///
  ///     options.limits.rowBytes = 1 << 20
  public var limits = QueryLimits()

  /// Runs regular expressions in place of the built-in engine: `options.regexEngine = MyEngine()`.
  public var regexEngine: (any RegexEngine)? {
    get { extras?.value.regexEngine }
    set { changeExtras { $0.regexEngine = newValue } }
  }

  /// Is told each warning and note of a compilation that succeeds. One that fails throws them with its errors.
  /// When nil, each warning goes to the system's log, once.
  ///
  ///     options.onDiagnostic = { print($0.message) }
  public var onDiagnostic: (@Sendable (QueryDiagnostic) -> Void)?

  /// What a typed query's model says of its keys, for a target that sees neither a schema nor the objects.
  package var modelTypes: SchemaCatalog? {
    get { extras?.value.modelTypes }
    set { changeExtras { $0.modelTypes = newValue } }
  }

  /// Whether the rows may have come from files of plain JSON, which hold their dates as text.
  package var readsPlainJSON = false

  /// Nil until one of them is set.
  private var extras: Box<Extras>?

  /// The options that are large, and so would be slow to copy even while they are nil.
  private struct Extras {
    var catalog: SchemaCatalog?
    /// The catalog once a target has added what it knows. It takes the place of every other.
    var completedCatalog: SchemaCatalog?
    var modelTypes: SchemaCatalog?
    var regexEngine: (any RegexEngine)?
  }

  private mutating func changeExtras(_ change: (inout Extras) -> Void) {
    var changed = extras?.value ?? Extras()
    change(&changed)
    extras = Box(changed)
  }

  /// Creates options: `CompileOptions(catalog: schema, isStrict: true)`.
  public init(
    catalog: SchemaCatalog? = nil, now: Timestamp? = nil, isStrict: Bool = false,
    onDiagnostic: (@Sendable (QueryDiagnostic) -> Void)? = nil
  ) {
    extras = catalog.map { Box(Extras(catalog: $0)) }
    self.now = now
    self.isStrict = isStrict
    self.onDiagnostic = onDiagnostic
  }

  package var regexCompiler: RegexCompiler {
    if extras == nil, limits.regexSteps == QueryLimits().regexSteps { return Self.defaultRegexCompiler }
    return RegexCompilers.compiler(preferring: regexEngine, limits: limits)
  }

  private static let defaultRegexCompiler = RegexCompilers.compiler(preferring: nil, limits: QueryLimits())

  /// The same options without strictness or reporting, for a step whose warnings have been reported already.
  package var silent: CompileOptions {
    var options = self
    options.isStrict = false
    options.onDiagnostic = { _ in }
    return options
  }

  /// The catalog that was given, or else that of the policy which restricted the query, or else the model's types.
  package func catalog(for query: ObjectQuery) -> SchemaCatalog? {
    guard let extras else { return query.restriction?.catalog }
    if let known = extras.value.completedCatalog ?? extras.value.catalog { return known }
    if let restriction = query.restriction { return restriction.catalog }
    return extras.value.modelTypes
  }

  package func executor(on source: (any RowSource)?, for query: ObjectQuery? = nil) -> Executor {
    var executor = Executor(
      source: source, catalog: query.map(catalog) ?? catalog, regexCompiler: regexCompiler, limits: limits)
    executor.readsPlainJSON = readsPlainJSON
    return executor
  }

  /// Resolves a query and runs a back end on it.
  package func compile<Output>(
    _ query: ObjectQuery, as viewer: Viewer = .ignoringACLs, model: (any QueryableFields.Type)? = nil,
    _ backEnd: (ResolvedQuery, inout DiagnosticLog) throws -> Output
  ) throws -> Output {
    var log = DiagnosticLog()
    let resolved = try reviewed(query, as: viewer, model: model, log: &log)
    let output = try backEnd(resolved, &log)
    try finish(log)
    return output
  }

  /// Resolves and reviews a query, and throws if it has no meaning. Every output starts here.
  private func reviewed(
    _ query: ObjectQuery, as viewer: Viewer, model: (any QueryableFields.Type)? = nil, log: inout DiagnosticLog
  ) throws(QueryError) -> ResolvedQuery {
    let resolved = resolve(query, as: viewer, model: model, log: &log)
    if log.hasErrors { try log.finish() }
    review(query, resolved: resolved, log: &log)
    return resolved
  }

  /// Throws a log's errors, or hands on its warnings and notes. With `isStrict` those are thrown too.
  package func finish(_ log: DiagnosticLog) throws(QueryError) {
    for diagnostic in try log.finish(strict: isStrict) { report(diagnostic) }
  }

  /// Hands on a warning or a note.
  package func report(_ diagnostic: QueryDiagnostic) {
    if let onDiagnostic { onDiagnostic(diagnostic) } else { SystemLog.shared.report(diagnostic) }
  }

  /// Resolves a query for one of the targets, and has that write it.
  func compile<Output>(
    _ query: consuming ObjectQuery, for backEnd: some BackEnd, as viewer: Viewer,
    _ write: (Compilation, inout DiagnosticLog) -> Output
  ) throws -> Output {
    // A target that applies permissions itself needs the viewer only for a policy's `$viewer`.
    let leftToTarget = Viewer(ignoresACLs: true, userId: viewer.userId, roles: [])
    let viewer = backEnd.capabilities.appliesPermissions ? leftToTarget : viewer
    let options = completed(by: backEnd, for: query)
    var log = DiagnosticLog()
    let resolved = try options.reviewed(query, as: viewer, log: &log)
    let output = write(options.compilation(of: query, resolved: consume resolved), &log)
    try finish(log)
    return output
  }

  /// The options with what a target knows of the classes added to their catalog.
  package func completed(by backEnd: some BackEnd, for query: ObjectQuery) -> CompileOptions {
    guard !query.className.isEmpty, let completed = backEnd.completing(catalog(for: query)) else { return self }
    var options = self
    options.changeExtras { $0.completedCatalog = completed }
    return options
  }

  package func compilation(of query: consuming ObjectQuery, resolved: consuming ResolvedQuery) -> Compilation {
    let catalog = catalog(for: query)
    return Compilation(query, resolved: resolved, catalog: catalog, regexCompiler: regexCompiler, limits: limits)
  }

  /// The resolved form, which is to be used only if no error was logged.
  package func resolve(
    _ query: ObjectQuery, as viewer: Viewer = .forVerdict, model: (any QueryableFields.Type)? = nil,
    log: inout DiagnosticLog
  )
    -> ResolvedQuery
  {
    log.add(query.condition.warnings)
    if query.className.isEmpty, model == nil, case .some = extras?.value.catalog {
      let message = "The schema is not used, since the query names no class."
      log.add([QueryDiagnostic(.classNeeded, message, severity: .warning)])
    }
    return Resolver.resolve(
      query,
      in: Environment(
        catalog: catalog(for: query), now: now, viewer: viewer, model: model.map { SwiftType(row: $0) },
        rules: query.restriction?.rules(for: viewer) ?? [], regexCompiler: regexCompiler), log: &log)
  }

  /// Warns of what the schema contradicts, such as an unknown key, and of likely slips, such as `a > 2 AND a < 1`.
  package func review(
    _ query: ObjectQuery, resolved: ResolvedQuery, keysAreScalar: Bool = false, log: inout DiagnosticLog
  ) {
    let known = catalog(for: query)
    let catalog = known?.isInferred == true ? nil : known
    if let catalog {
      SchemaCheck.run(query, catalog: catalog, access: resolved.access, log: &log)
    } else if let known, known.hasTables {
      SchemaCheck.checkColumns(of: query, catalog: known, log: &log)
    }
    SenseCheck.run(query, resolved: resolved, catalog: catalog, keysAreScalar: keysAreScalar, log: &log)
  }

  /// The resolved form, for a back end that has nothing of its own to report.
  package func resolve(_ query: ObjectQuery, as viewer: Viewer = .ignoringACLs) throws -> ResolvedQuery {
    try compile(query, as: viewer) { resolved, _ in resolved }
  }
}

extension Restriction {
  /// The rules, with the viewer's id in the place of `$viewer`.
  fileprivate func rules(for viewer: Viewer) -> [(className: ExactString, condition: Condition)] {
    rules.map { rule in
      do throws(QueryError) {
        return (rule.className, try rule.condition(for: viewer.userId))
      } catch {
        return (rule.className, Condition(fault: error))
      }
    }
  }
}

extension Viewer {
  /// The viewer for checking a query without running it. It has a user, so that a rule's `$viewer` has a value.
  package static let forVerdict = Viewer(ignoresACLs: true, userId: "viewer", roles: [])
}
