import WhereforeCore

/// A database to write for: the module's way in. Each result is to be used only if no error was logged.
///
///     SQLTarget(.sqlite, layout: .document(), catalog: nil).select(.count, of: query, log: &log)
package struct SQLTarget: Sendable {
  /// What a SELECT gives, such as `*` or `count(*)`.
  package enum Output: Sendable {
    /// Rows, with the keys that the projection leaves and the viewer may see: `SELECT *`.
    case objects
    /// The number of matches, whatever the skip and limit: `SELECT count(*)`.
    case count
    /// These columns of each object: `SELECT doc`.
    case columns(Fragment)

    var isCount: Bool { if case .count = self { true } else { false } }
  }

  /// Which of a table's rows a SELECT ranges over, and their own order: those with a label, in the order of pinning.
  package struct RowRange: Sendable {
    /// What follows the table's name.
    package let join: Fragment
    /// It settles ties in the query's order.
    package let order: Fragment
    /// Whether it also stands in where the query has no order.
    let ordersEveryQuery: Bool

    package init(join: Fragment, order: Fragment, ordersEveryQuery: Bool) {
      self.join = join
      self.order = order
      self.ordersEveryQuery = ordersEveryQuery
    }
  }

  let dialect: SQLDialect
  let layout: SQLLayout
  let catalog: SchemaCatalog?

  package init(_ dialect: SQLDialect, layout: SQLLayout, catalog: SchemaCatalog?) {
    self.dialect = dialect
    self.layout = layout
    self.catalog = catalog
  }

  /// A whole statement.
  package func select(
    _ output: Output, of query: ResolvedQuery, within range: RowRange? = nil, log: inout DiagnosticLog
  ) -> BoundSQL {
    write(firstPlaceholder: 1, log: &log) { $0.select(output, of: query, within: range) }
  }

  /// The filter and the ACL as an expression, safe beside an AND. Where nothing matches it is NULL or false.
  ///
  /// Columns are qualified by `alias`, or else by the name of the class's table if there is a class.
  package func expression(
    of query: ResolvedQuery, alias: String? = nil, firstPlaceholder: Int = 1, log: inout DiagnosticLog
  ) -> BoundSQL {
    write(firstPlaceholder: firstPlaceholder, log: &log) { $0.expression(of: query, alias: alias) }
  }

  /// What the indexes that serve tests on a key are made of, in the document layout of a store.
  package func indexes(on path: FieldPath, of className: String, log: inout DiagnosticLog) -> [IndexDefinition] {
    let context = SQLContext(self, log: log)
    defer { log = context.log }
    return IndexWriter(links: ExpressionWriter(context: context).links).indexes(on: path, of: className)
  }

  private func write(firstPlaceholder: Int, log: inout DiagnosticLog, _ body: (StatementWriter) -> Fragment) -> BoundSQL
  {
    let context = SQLContext(self, log: log)
    defer { log = context.log }
    let fragment = body(StatementWriter(expressions: ExpressionWriter(context: context)))
    var sql = BoundSQL(fragment, dialect: dialect, firstPlaceholder: firstPlaceholder)
    sql.mayStop = context.mayStop
    LimitCheck(context: context).check(fragment, bindings: sql.bindings.count, firstPlaceholder: firstPlaceholder)
    return sql
  }
}
