/// Which parts of each result are returned, and which pointers are followed.
package struct Projection: Hashable, Sendable {
  /// The path that stands for every top-level pointer.
  package static let everyPointer = FieldPath(["*"])

  /// Nil for all keys.
  package var selected: [FieldPath]?
  package var excluded: [FieldPath] = []
  package var included: [FieldPath] = []
  /// Whether an access policy chose the keys, so that not even ACLs and Relations are returned unasked.
  package var isConfidential = false

  package init(selected: [FieldPath]? = nil, excluded: [FieldPath] = [], included: [FieldPath] = []) {
    (self.selected, self.excluded, self.included) = (selected, excluded, included)
  }

  /// An object that a policy has not narrowed would be returned with its hidden keys.
  func requireNarrowed(_ followed: [FieldPath]) throws(QueryError) {
    guard isConfidential, let path = followed.first(where: { !$0.isEmpty && !included.contains($0) }) else { return }
    throw QueryError(.unsupportedProjection, "Include \(path.quoted) before the query is restricted by a policy.")
  }
}
