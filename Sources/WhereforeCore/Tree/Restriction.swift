/// What `query.restricted(by: policy)` leaves on a query: the row rules, which hold wherever it reads a class.
///
/// It is a class, so that it takes one word of the many queries that have none.
package final class Restriction: Hashable, Sendable {
  package let rules: [RowRule]

  /// The policy's schema, for where the query is compiled with none.
  package let catalog: SchemaCatalog?

  package init(rules: [RowRule], catalog: SchemaCatalog?) {
    self.rules = rules
    self.catalog = catalog
  }

  /// The schema is not encoded, so it takes no part in equality.
  package static func == (left: Restriction, right: Restriction) -> Bool { left.rules == right.rules }
  package func hash(into hasher: inout Hasher) { hasher.combine(rules) }
}
