import WhereforeCore

extension RowRule {
  /// Throws for a mistake in a rule. A misspelt key reads as nil, and under `!=` or NOT would let every object through.
  package func check(_ condition: Condition, against catalog: SchemaCatalog) throws(QueryError) {
    let query = ObjectQuery(className.text).where(condition)
    var log = DiagnosticLog()
    _ = Resolver.resolve(query, in: Environment(catalog: catalog), log: &log)
    SchemaCheck.run(query, catalog: catalog.listingTables, access: nil, log: &log)
    let mistakes = log.diagnostics.filter {
      $0.severity == .error || $0.cause == .unknownKey || $0.cause == .unknownClass
    }
    log = DiagnosticLog()
    log.add(mistakes)
    try log.finish(strict: true)
  }
}
