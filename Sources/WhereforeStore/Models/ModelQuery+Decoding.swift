import Wherefore

extension ModelQuery where Model: Decodable {
  /// Refuses a query that leaves out one of the model's keys. The model would have nil there, and saving would unset
  /// it.
  package func requireWholeModels() throws(QueryError) {
    guard let key = try Self.keyLeftOut(of: Model.self, by: ProjectionTree(untyped.shape.projection)) else { return }
    let advice = "fetch a model that has only the selected keys, or use run"
    throw QueryError(
      .unsupportedProjection, "The query leaves out \(key.quoted), which a \(Model.self) has; \(advice).")
  }

  private static func keyLeftOut(of type: Any.Type, by shape: ProjectionTree) throws(QueryError) -> String? {
    guard shape.leavesKeysOut else { return nil }
    if let wrapper = type as? any NativeWrapper.Type, !wrapper.hasKeys {
      return try keyLeftOut(of: wrapper.wrappedType, by: shape)
    }
    guard let model = type as? any QueryableFields.Type else { return "*" }
    for (key, type) in try model.fieldTable.savedProperties() {
      if model is any QueryableObject.Type, SchemaCatalog.standardFields[key] != nil { continue }
      guard shape.keeps(key) else { return key.text }
      if let below = shape.below[key], let inner = try keyLeftOut(of: type, by: below) { return key.text + "." + inner }
    }
    return nil
  }

  package func decode(_ objects: [QueryObject]) throws -> [Model] {
    try objects.map { object in
      do { return try object.decode(Model.self) } catch DecodingError.keyNotFound(let key, let context) {
        throw Self.pointerFault(at: context.codingPath, in: object) ?? missing(key, context, in: object)
      }
    }
  }

  private func missing(_ key: any CodingKey, _ context: DecodingError.Context, in object: QueryObject) -> DecodingError
  {
    let pointer = ObjectPointer(className: untyped.className, objectId: object.objectId ?? "")
    let path = Self.dotted(context.codingPath + [key])
    let isIncluded = untyped.shape.projection.included.contains { $0.description == path }
    let reason = isIncluded ? "or the object that it points to is not stored or not readable" : "which the model needs"
    let text = "The key \(path.quoted) is missing from \(pointer.phrase), \(reason); make the property optional."
    return .keyNotFound(key, DecodingError.Context(codingPath: context.codingPath, debugDescription: text))
  }

  /// A path without its array positions: `members.club`.
  private static func dotted(_ path: [any CodingKey]) -> String {
    let keys = path.filter { $0.intValue == nil }
    return keys.map(\.stringValue).joined(separator: ".")
  }

  /// The error for a pointer where the model needs its object. The decoder would say only that some key is missing.
  private static func pointerFault(at path: [any CodingKey], in object: QueryObject) -> (any Error)? {
    var found: QueryValue? = .object(object)
    for step in path {
      let element = step.intValue.flatMap { found?.array?.dropFirst($0).first }
      found = element ?? found?.object?[step.stringValue]
    }
    guard found?.pointer != nil else { return nil }
    let key = dotted(path)
    let message = "A \(Model.self) needs the object that \(key.quoted) points to; add include(\"\(key)\") to the query."
    return QueryError(.unsupportedProjection, message)
  }
}
