import Wherefore

/// A query and, if it came from a typed one, the types of its model's keys. Unlike `untyped`, it keeps them.
struct TypedObjectQuery: QueryRepresentable {
  private(set) var untyped: ObjectQuery
  let modelTypes: SchemaCatalog?

  init(_ query: some QueryRepresentable) {
    untyped = query.untyped
    modelTypes = (query as? Self)?.modelTypes ?? (query as? any TypedQuery)?.modelTypes
  }

  func changing(_ change: (ObjectQuery) -> ObjectQuery) -> Self {
    var changed = self
    changed.untyped = change(untyped)
    return changed
  }
}
