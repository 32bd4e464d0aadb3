/// A sub-query, and what is taken from each of its objects: `select('city', query('Team', wins > 9))`.
package struct Subquery: Hashable, Sendable {
  package var query: ResolvedQuery
  /// What each object gives: its `city`. Nil if it gives the pointer to itself.
  /// An array counts as its elements, and a missing value as null.
  package var value: ResolvedOperand?
  /// The class that strings among the values are ids of, if they are compared with a Pointer field.
  package var idsPointTo: String?
  /// Whether the values are known to be numbers.
  var givesNumbers = false

  package init(_ query: ResolvedQuery, value: ResolvedOperand? = nil, idsPointTo: String? = nil) {
    self.query = query
    self.value = value
    self.idsPointTo = idsPointTo
  }

  /// What is read from each of the query's objects.
  package var taken: ResolvedOperand { value ?? .path(.objectId) }

  /// The values that a key is compared with, given what was ``taken`` from each object.
  package func values(from found: [QueryValue]) -> [QueryValue] {
    guard value != nil else { return found.compactMap { Self.pointer(to: query.className, id: $0) } }
    let values = found.flatMap { $0.array ?? [$0] }
    guard let idsPointTo else { return values }
    return values.map { Self.pointer(to: idsPointTo, id: $0) ?? $0 }
  }

  private static func pointer(to className: String, id: QueryValue) -> QueryValue? {
    id.string.map { .pointer(ObjectPointer(className: className, objectId: $0)) }
  }
}
