import WhereforeCore

/// Writes a whole statement, `WITH … SELECT … FROM "Player" WHERE … ORDER BY …`, or the expression for a WHERE.
struct StatementWriter {
  let expressions: ExpressionWriter
  private var context: SQLContext { expressions.context }
  private var tables: TableResolver { TableResolver(context: context) }
  private var order: OrderWriter { OrderWriter(links: expressions.links) }
  private var cursors: CursorWriter { CursorWriter(links: expressions.links) }
  private var columns: OutputWriter { OutputWriter(links: expressions.links) }

  func select(_ output: SQLTarget.Output, of query: ResolvedQuery, within range: SQLTarget.RowRange?) -> Fragment {
    if query.className.isEmpty { context.refuse("A SELECT needs the name of a class.", as: .classNeeded) }
    context.subqueries.definitions = []
    context.access = query.access
    let table = tables.table(toSelect: query.className, alias: nil)
    let filter = filter(of: query, in: table, for: output)
    let rows: Fragment = "FROM \(table.source)\(range?.join ?? "")\(filter.whereClause)"
    let lastKey = range?.ordersEveryQuery == true || !query.shape.order.isEmpty ? range?.order : nil
    func select(_ columns: Fragment) -> Fragment {
      "SELECT \(columns) \(rows)\(order.ending(of: query, in: table, thenBy: lastKey))"
    }
    let statement: Fragment =
      switch output {
      case .count: "SELECT count(*) AS \"count\" \(rows)"
      case .objects:
        select(
          "\(columns.columns(of: table, projection: query.shape.projection))\(cursors.column(for: query, in: table))")
      case .columns(let columns): select(columns)
      }
    guard let definitions = context.subqueries.definitions, !definitions.isEmpty else { return statement }
    return "WITH \(definitions.joined()) \(statement)"
  }

  /// The filter and the ACL, safe beside an AND.
  func expression(of query: ResolvedQuery, alias: String?) -> Fragment {
    context.access = query.access
    let table = tables.table(query.className, alias: alias.map(context.qualifier))
    return expressions.isVisibleMatch(of: query, in: table).conjunct
  }

  private func filter(of query: ResolvedQuery, in table: Table, for output: SQLTarget.Output) -> SQLCondition {
    var filter = expressions.condition(query.filter, in: Scope(table: table))
    if !output.isCount { filter = filter && cursors.isAfterStart(of: query, in: table) }
    if case .objects = output, !filter.isNever {
      let stop = columns.stop(ifIncludedObjectIn: table, projection: query.shape.projection)
      filter = filter && SQLCondition.always.unless(stop)
    }
    return filter.after(expressions.isVisible(query, in: table))
  }
}
