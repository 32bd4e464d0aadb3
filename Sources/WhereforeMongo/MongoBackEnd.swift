import WhereforeCore

extension QueryTarget {
  /// A MongoDB database: `try query.plan(for: .mongodb(layout: .plain()))`.
  ///
  /// With no layout, it is Parse's if the options have a schema, and otherwise plain.
  public static func mongodb(layout: MongoLayout? = nil) -> QueryTarget { QueryTarget(MongoBackEnd(layout: layout)) }
}

/// MongoDB as a target: it writes `score > 1000` as `{"score":{"$gt":1000}}`, alone or in a command.
package struct MongoBackEnd: BackEnd {
  private let layout: MongoLayout?

  package init(layout: MongoLayout?) { self.layout = layout }

  package var capabilities: Capabilities {
    var capabilities = Capabilities()
    capabilities.countsBesideObjects = false
    capabilities.needsClass = true
    return capabilities
  }

  package func sight(of className: String) -> TypeSight { .nestedValues }

  /// The command that gives the query's objects.
  package func objects(_ compilation: Compilation, log: inout DiagnosticLog) -> MongoCommand {
    if compilation.query.shape.asksForCount {
      log.report(.partsLeftOut, "The count is a command of its own, so this one leaves it out.")
    }
    let query = compilation.query
    let reader = DocumentReader(
      storage: storage(for: compilation), className: query.className, projection: query.shape.projection,
      limits: compilation.limits)
    return MongoCommand(document: command(.objects, compilation, log: &log), reader: reader)
  }

  /// The command that gives the number of matches.
  package func count(_ compilation: Compilation, log: inout DiagnosticLog) -> MongoValue {
    command(.count, compilation, log: &log)
  }

  /// The condition and the viewer's rights, for a command of the caller's.
  package func filter(_ compilation: Compilation, log: inout DiagnosticLog) -> MongoValue {
    log.notePartsLeftOut(of: compilation.original, by: "A filter", keepsRules: true)
    requireSchema(for: compilation, log: &log)
    return writing(compilation, log: &log) { $0.filter(of: compilation.query) }
  }

  package func write(_ form: OutputForm, of compilation: Compilation, log: inout DiagnosticLog) -> (any BackEndOutput)?
  {
    switch form {
    case .condition: filter(compilation, log: &log)
    case .query: objects(compilation, log: &log).document
    case .count: count(compilation, log: &log)
    }
  }

  /// A verdict is on the database and not on one command, so it leaves out no count and needs no class.
  package func rehearse(_ compilation: Compilation, log: inout DiagnosticLog) {
    if !compilation.query.className.isEmpty { requireSchema(for: compilation, log: &log) }
    _ = writing(compilation, log: &log) { $0.command(.objects, of: compilation.query) }
  }

  private func command(_ output: CommandWriter.Output, _ compilation: Compilation, log: inout DiagnosticLog)
    -> MongoValue
  {
    let query = compilation.query
    if query.className.isEmpty { log.report(.classNeeded, "A MongoDB command needs the name of the class.") }
    requireSchema(for: compilation, log: &log)
    return writing(compilation, log: &log) { $0.command(output, of: query) }
  }

  private func requireSchema(for compilation: Compilation, log: inout DiagnosticLog) {
    guard storage(for: compilation).isParse else { return }
    if compilation.catalog?.describesParse != true {
      log.report(.schemaNeeded, "Parse's storage form does not show the type of each key, so it needs the schema.")
    } else if compilation.query.className.isEmpty {
      log.report(.classNeeded, "Parse's storage form differs from class to class, so it needs the name of the class.")
    }
  }

  private func storage(for compilation: Compilation) -> Storage { Storage(layout, catalog: compilation.catalog) }

  private func writing(_ compilation: Compilation, log: inout DiagnosticLog, _ write: (CommandWriter) -> MongoValue)
    -> MongoValue
  {
    let context = MongoContext(storage: storage(for: compilation), log: log)
    defer { log = context.log }
    let written = write(CommandWriter(context: context))
    context.attempt { () throws(Refusal) in try CommandLimits.check(written) }
    return written
  }
}
