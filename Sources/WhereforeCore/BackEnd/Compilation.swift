/// One query on its way to a back end, with what it was compiled against.
///
///     func write(_ form: OutputForm, of compilation: Compilation, log: inout DiagnosticLog) -> (any BackEndOutput)? {
///       MyWriter(catalog: compilation.catalog).write(compilation.query.filter, log: &log)
///     }
package struct Compilation {
  /// The query as the user made it, for a back end that judges how it was spelled.
  package let original: ObjectQuery
  /// What the query means.
  package let query: ResolvedQuery
  package let catalog: SchemaCatalog?
  package let regexCompiler: RegexCompiler
  package let limits: QueryLimits
}

// The initializer goes through the memberwise one. Any other would build the value aside, and then copy it.
extension Compilation {
  package init(
    _ original: ObjectQuery, resolved: ResolvedQuery, catalog: SchemaCatalog?, regexCompiler: RegexCompiler,
    limits: QueryLimits
  ) {
    self.init(original: original, query: resolved, catalog: catalog, regexCompiler: regexCompiler, limits: limits)
  }
}

extension DiagnosticLog {
  /// For an output that holds only the condition. Dropping an order is a warning, and dropping what hides data an error.
  package mutating func notePartsLeftOut(of query: ObjectQuery, by output: String, keepsRules: Bool = false) {
    guard query.shapesResults else { return }
    let holds = "\(output) holds only the condition"
    if query.restriction != nil, !keepsRules || query.limitCount != nil {
      report(
        .partsLeftOut, "\(holds), and would lose what the policy restricts; write the whole query.", severity: .error)
    } else if query.shape.page.start != nil {
      report(.partsLeftOut, "\(holds), and would lose the cursor; write the whole query.", severity: .error)
    } else if !query.shape.projection.excluded.isEmpty {
      report(.partsLeftOut, "\(holds), and would lose the exclusion of keys; write the whole query.", severity: .error)
    } else {
      report(.partsLeftOut, "\(holds), so the query's order, paging, count and projection are left out.")
    }
  }
}
