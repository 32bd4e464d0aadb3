import WhereforeCore

/// An array that is held as rows, not as JSON, such as the result of `SUBQUERY(items, $i, $i.price > 5)`.
struct Series {
  /// Where the elements come from. Some origins have a shorter way than rows, such as `cardinality(tags)`.
  enum Origin {
    /// A filter or a path through an array: `items.price`.
    case computed
    /// A native array, and how it holds its elements: a column of `text[]`.
    case column(Fragment, Storage)
    /// A join table: the Relation `members`.
    case relation
    /// A list that the query spells out: `{score, rating}`.
    case list([SQLValue])

    var isCountedByRows: Bool { if case .column = self { false } else { true } }
  }

  var origin = Origin.computed
  /// Where this fails the value is missing, and there are no rows.
  var presence = SQLCondition.always
  /// The class of the elements, if they are known to be pointers.
  var elementClass: String?
  /// Gives the rows under a new alias each time.
  let rows: () -> Rows
}

/// One item of a FROM clause, and the value that each of its rows stands for: `json_each(tags) AS _1`, and `_1.value`.
struct Rows {
  /// A join table that says which rows there are. One that it lists twice is there once.
  struct Listing {
    let from: Fragment
    /// Whether a row of the join table names the row.
    let names: SQLCondition
    /// The same as a test on the row alone: `id IN (SELECT …)`.
    let lists: SQLCondition
  }

  var source: Fragment
  let alias: Fragment
  var element: SQLValue
  /// What puts the rows in order.
  var position: Fragment
  /// The further items of the FROM clause, each of which may read those before it, and what orders their rows.
  private(set) var joins: [(from: Fragment, position: Fragment)] = []
  var listings: [Listing] = []
  /// Where this fails there are no rows. It does not depend on them.
  var precondition = SQLCondition.always
  var filter = SQLCondition.always
  /// Whether the viewer may read a row. A test that can fail the statement is tried only where this holds.
  var isVisible = SQLCondition.always
  /// Whether the rows come in their order without being sorted.
  var isInOrder = true
  /// The ORDER BY and LIMIT that leave one row.
  private var pick: Fragment?

  init(source: Fragment, alias: Fragment, element: SQLValue, position: Fragment) {
    self.source = source
    self.alias = alias
    self.element = element
    self.position = position
  }

  /// What follows FROM.
  var from: Fragment {
    let first: Fragment = "\(source) AS \(alias)"
    return ([first] + joins.map(\.from)).joined()
  }

  /// What follows ORDER BY to give the rows in their order.
  func order(descending: Bool = false) -> Fragment {
    let positions = [position] + joins.map(\.position)
    return positions.map { descending ? "\($0) DESC" : $0 }.joined()
  }

  /// Whether some row passes a test.
  func exists(where test: SQLCondition = .always) -> SQLCondition {
    if pick != nil { return test.isNever ? .never : .isNotNull(select(test.then("1"))) }
    // Repeats do no harm here, and PostgreSQL plans a join far better than an IN inside an EXISTS.
    let from = ([from] + listings.map(\.from)).joined()
    let passes = .all(of: listings.map(\.names)) && filter && test.after(isVisible)
    // SQLite may work out both sides of an AND, and must not stop on rows that are not there.
    if from.mayStop || passes.sql.mayStop { return .exists(in: from, where: precondition && passes) }
    return precondition && .exists(in: from, where: passes)
  }

  /// A sub-query, in brackets.
  func select(_ columns: Fragment, _ ending: Fragment = "") -> Fragment { .primary("(\(query(columns, ending)))") }

  /// The same with no brackets.
  func query(_ columns: Fragment, _ ending: Fragment = "") -> Fragment {
    let condition = precondition && .all(of: listings.map(\.lists)) && filter && isVisible
    return "SELECT \(columns) FROM \(from)\(condition.whereClause)\(pick ?? ending)"
  }

  /// The one row at a place in an order.
  func row(_ offset: Int = 0, orderedBy order: Fragment) -> Rows {
    let skip: Fragment = offset > 0 ? " OFFSET \(offset)" : ""
    var row = self
    row.pick = " ORDER BY \(order) LIMIT 1\(skip)"
    return row
  }

  /// Leaves no rows where a condition that does not depend on them fails.
  mutating func require(_ condition: SQLCondition) { precondition = condition && precondition }

  /// Keeps only the rows that also pass a test. The test is not written if no row is left.
  mutating func keep(where test: @autoclosure () -> SQLCondition) { filter = filter && test() }

  /// Goes on to the rows that each of these has.
  mutating func join(_ inner: Rows) {
    joins.append((from: "\(inner.source) AS \(inner.alias)", position: inner.position))
    joins += inner.joins
    listings += inner.listings
    filter = filter && inner.precondition && inner.filter
    element = inner.element
    isInOrder = isInOrder && inner.isInOrder
  }
}
