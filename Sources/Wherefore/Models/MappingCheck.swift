/// Refuses a key that a model leaves unmapped, at any depth. It would read as missing, though the stored object has it.
struct MappingCheck {
  let model: any QueryableFields.Type
  /// The type of the element at each level, where it is known.
  private var elements: [Int: Any.Type] = [:]

  init(model: any QueryableFields.Type) { self.model = model }

  func check(_ logic: Logic) throws(QueryError) {
    switch logic {
    case .constant: break
    case .all(let parts), .any(let parts): for part in parts { try check(part) }
    case .not(let inner): try check(inner)
    case .field(let path, _, _): try type(of: .path(path))
    case .value(let term, _, _): try type(of: term)
    case .relation(let left, _, let right, _, _): try type(of: .list([left, right]))
    case .some(let collection, let level, let body, _): try type(of: .filter(collection, level: level, body))
    }
  }

  /// The type of a term's values or of their elements, where it is known.
  @discardableResult private func type(of term: Term) throws(QueryError) -> Any.Type? {
    switch term {
    case .constant: return nil
    case .lookup(let pointer, _):
      try type(of: .path(pointer))
      return nil
    case .path(let path):
      if let level = path.element { return try Self.type(at: path.keys[...], in: elements[level]) }
      guard let first = path.keys.first else { return nil }
      return try Self.type(at: path.keys.dropFirst(), in: try model.fieldTable.entry(for: first).innermostType)
    case .member(let base, let path): return try Self.type(at: path.keys[...], in: try type(of: base))
    case .call(.element, let arguments), .call(.lastElement, let arguments):
      try type(of: .list(Array(arguments.dropFirst())))
      let collection = try type(of: arguments[0])
      return collection is any NativeWrapper.Type ? nil : collection
    case .list(let items), .call(_, let items):
      for item in items { try type(of: item) }
      return nil
    case .filter(let collection, let level, let body):
      var inner = self
      inner.elements[level] = try type(of: collection)
      try inner.check(body)
      return inner.elements[level]
    }
  }

  private static func type(at keys: ArraySlice<ExactString>, in start: Any.Type?) throws(QueryError) -> Any.Type? {
    var type = start
    for key in keys {
      if let dictionary = type as? any NativeWrapper.Type {
        // Digits may be a key of the dictionary, or an index into an array of them.
        type = key.arrayIndex == nil ? FieldTable.Entry.innermost(dictionary.wrappedType) : nil
      } else if let nested = type as? any QueryableFields.Type, !(nested is any QueryableObject.Type) {
        do { type = try nested.fieldTable.entry(for: key).innermostType } catch {
          if key.arrayIndex == nil { throw error }
        }
      } else {
        return nil
      }
    }
    return type
  }
}
