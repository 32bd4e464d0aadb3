/// Something that runs queries, or writes them for a system that does: the matcher, Parse Server, a database.
///
/// A back end logs what it cannot do exactly. Verdicts, plans, `convert`, `explain` and `check` know it only by this
/// protocol, so a new one joins them all by conforming.
package protocol BackEnd: Sendable {
  var capabilities: Capabilities { get }

  /// Writes a query, or a part of one. The result is to be used only if no error was logged.
  /// It is nil for a back end that runs queries itself.
  func write(_ form: OutputForm, of compilation: Compilation, log: inout DiagnosticLog) -> (any BackEndOutput)?

  /// Logs what stands in the way of running the query. By default it writes the query and drops the output, so that a
  /// verdict cannot differ from the real thing.
  func rehearse(_ compilation: Compilation, log: inout DiagnosticLog)

  /// The verdict that a user is shown, which is the rehearsal's by default. An SDK is judged by what it would send.
  func judge(_ compilation: Compilation, log: inout DiagnosticLog)

  /// How much the target can tell of the types in a class, where no schema declares them.
  func sight(of className: String) -> TypeSight

  /// The catalog with whatever the target itself knows of the classes, as from a table's mapping.
  /// Nil, the default, if it has nothing to add.
  func completing(_ catalog: SchemaCatalog?) -> SchemaCatalog?
}

extension BackEnd {
  package func rehearse(_ compilation: Compilation, log: inout DiagnosticLog) {
    _ = write(.query, of: compilation, log: &log)
  }

  package func completing(_ catalog: SchemaCatalog?) -> SchemaCatalog? { nil }

  package func judge(_ compilation: Compilation, log: inout DiagnosticLog) { rehearse(compilation, log: &log) }
}

/// What a back end is asked to write.
package enum OutputForm: Sendable {
  /// The condition alone: Parse's `where`, or an SQL expression.
  case condition
  /// The whole query: a REST request, or a `SELECT`.
  case query
  /// The number of matches, for a query that asks for nothing else: `SELECT count(*)`.
  case count
}

/// What a back end has written, as the command line prints it: a `BoundSQL` is one.
package protocol BackEndOutput {
  /// For pasting into the target's own tools: `SELECT … WHERE "score" > 1000`.
  var plainText: String { get }
  /// For programs: `{"sql":"SELECT … > ?1","bindings":[1000]}`.
  var jsonText: String { get }
  /// Whichever of the two a person reads more easily.
  var readableText: String { get }
}

extension BackEndOutput {
  package var readableText: String { plainText }
}

/// How much a target can tell of values whose types no schema declares.
package enum TypeSight: Sendable {
  /// It looks at each value, as the matcher does.
  case everything
  /// It takes a column to be of its constant's type, a number in `done == 1`, but looks at what is nested in one.
  case nestedValues
  /// It takes the query's word for every type, as Parse Server must.
  case nothing
}
