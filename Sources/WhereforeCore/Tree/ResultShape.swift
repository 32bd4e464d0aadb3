/// All of a query but its class and its condition: how the matches are ordered, paged, counted and narrowed.
///
/// `query.order(by: .descending("score")).limit(10).include("team")` sets three parts of it. An ``ObjectQuery`` and a
/// `ResolvedQuery` have the same shape, except that the resolver knows more of each `Ordering`.
package struct ResultShape<Ordering: Hashable & Sendable>: Hashable, Sendable {
  /// The keys to sort by, the most significant first.
  package var order: [Ordering] = []
  package var page = ResultPage()
  /// Whether the number of all matches is wanted too, whatever the page.
  package var asksForCount = false
  package var projection = Projection()

  /// Every match, whole and in no order.
  package init() {}

  /// Whether this asks for every match, whole and in no order. It is `self == ResultShape()`, but copies nothing.
  package var isDefault: Bool {
    guard order.isEmpty, !asksForCount, page.skip == 0, page.limit == nil, case .none = page.cursor else {
      return false
    }
    guard case .none = projection.selected else { return false }
    return projection.excluded.isEmpty && projection.included.isEmpty && !projection.isConfidential
  }

  /// The same shape with another order, which may be of another type.
  package func ordered<Other>(by order: [Other]) -> ResultShape<Other> {
    var shape = ResultShape<Other>()
    shape.order = order
    shape.page = page
    shape.asksForCount = asksForCount
    shape.projection = projection
    return shape
  }
}

/// Which run of the ordered matches is wanted: the third ten has a skip of 20 and a limit of 10.
package struct ResultPage: Hashable, Sendable {
  /// How many matches are left out at the start.
  package var skip = 0
  /// The most results that are given; nil for all.
  package var limit: Int?
  /// Set if the query is paged by key. Its order then has the id in it, and the page starts after the cursor.
  package var cursor: QueryCursor?

  /// Every match.
  package init() {}

  /// Whether a match may be left out.
  package var isPartial: Bool { skip > 0 || limit != nil || start != nil }

  /// What the object before the page holds under each key of the order. Nil for a page from the very start.
  package var start: [QueryValue]? { cursor.flatMap { $0.values.isEmpty ? nil : $0.values } }
}
