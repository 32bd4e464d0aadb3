import WhereforeCore

extension QueryTarget {
  /// A database: `try query.plan(for: .sql(.postgres, layout: .document()))`.
  ///
  /// Set `hasFunctions` for an SQLite connection on which Wherefore's SQL functions are registered.
  public static func sql(_ dialect: SQLDialect, layout: SQLLayout = .columns(), hasFunctions: Bool = false)
    -> QueryTarget
  {
    QueryTarget(SQLBackEnd(dialect, layout: layout, hasFunctions: hasFunctions))
  }
}

/// A database as a target: it writes `score > 1000` as `"score" > ?1`, alone or in a `SELECT`.
package struct SQLBackEnd: BackEnd {
  private let dialect: SQLDialect
  private let layout: SQLLayout
  /// Whether the connection has Wherefore's own SQL functions.
  private let hasFunctions: Bool

  package init(_ dialect: SQLDialect, layout: SQLLayout, hasFunctions: Bool = false) {
    self.dialect = dialect
    self.layout = layout
    self.hasFunctions = hasFunctions
  }

  package var capabilities: Capabilities {
    var capabilities = Capabilities()
    capabilities.projects = false
    capabilities.countsBesideObjects = false
    capabilities.needsClass = true
    return capabilities
  }

  package func sight(of className: String) -> TypeSight {
    layout.showsTypes(of: className) ? .everything : .nestedValues
  }

  package func completing(_ catalog: SchemaCatalog?) -> SchemaCatalog? {
    layout.mappings.isEmpty ? nil : catalog?.adding(layout.mappings) ?? layout.catalog
  }

  /// The `SELECT` that gives the query's rows.
  package func select(_ compilation: Compilation, log: inout DiagnosticLog) -> BoundSQL {
    let shape = compilation.query.shape
    if !shape.projection.included.isEmpty || shape.asksForCount {
      log.report(
        .partsLeftOut, "A SELECT gives the rows of one table, so the query's includes and count are left out.")
    }
    return target(for: compilation).select(.objects, of: compilation.query, log: &log)
  }

  /// The `SELECT` that gives the number of matches.
  package func count(_ compilation: Compilation, log: inout DiagnosticLog) -> BoundSQL {
    target(for: compilation).select(.count, of: compilation.query, log: &log)
  }

  /// The condition and the viewer's rights, for a statement of the caller's.
  package func expression(
    _ compilation: Compilation, alias: String? = nil, firstPlaceholder: Int = 1, log: inout DiagnosticLog
  ) -> BoundSQL {
    log.notePartsLeftOut(of: compilation.original, by: "An SQL expression", keepsRules: true)
    return target(for: compilation)
      .expression(of: compilation.query, alias: alias, firstPlaceholder: firstPlaceholder, log: &log)
  }

  package func write(_ form: OutputForm, of compilation: Compilation, log: inout DiagnosticLog) -> (any BackEndOutput)?
  {
    switch form {
    case .condition: expression(compilation, log: &log)
    case .query: select(compilation, log: &log)
    case .count: count(compilation, log: &log)
    }
  }

  /// A verdict is on the database and not on one statement, so it leaves out no count or include.
  package func rehearse(_ compilation: Compilation, log: inout DiagnosticLog) {
    let query = compilation.query
    let target = target(for: compilation)
    let sql =
      if query.className.isEmpty {
        target.expression(of: query, log: &log)
      } else {
        target.select(.objects, of: query, log: &log)
      }
    guard !hasFunctions, !sql.functions.isEmpty else { return }
    let names = sql.functions.joined(separator: ", ")
    log.report(.functionsNeeded, "SQLite runs this only with \(names), which SQLiteFunctions registers.")
  }

  private func target(for compilation: Compilation) -> SQLTarget {
    SQLTarget(dialect, layout: layout, catalog: compilation.catalog)
  }
}

extension BoundSQL: BackEndOutput {
  package var plainText: String { inlined }

  package var jsonText: String {
    var fields: QueryObject = [
      "sql": .string(text), "bindings": .array(bindings.map(\.value)), "functions": functions.queryValue,
    ]
    let math = mathFunctions
    if !math.isEmpty { fields["mathFunctions"] = math.queryValue }
    return fields.json
  }
}
