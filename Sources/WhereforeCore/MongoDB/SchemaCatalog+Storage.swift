// The `_SCHEMA` collection, where Parse Server keeps a document for each class: `{"_id":"Player","team":"*Team"}`.
extension SchemaCatalog {
  /// Whether a document is from that collection, and not a class as `GET /schemas` describes one.
  package static func isStored(_ document: JSON) -> Bool {
    document["_id"]?.string != nil && document["fields"]?.members == nil
  }

  package init(storedClasses documents: [JSON]) throws(QueryError) {
    self.init([:])
    for document in documents {
      guard let name = document["_id"]?.string, let members = document.members else {
        throw QueryError(
          .invalidSchema, "Each document of _SCHEMA needs the class's name as its _id.", at: document.origin)
      }
      // The standard fields are there too, but `createdAt` is said to be a string.
      let own = members.filter { !$0.key.hasPrefix("_") && Self.standardFields[ExactString($0.key)] == nil }
      let fields = try own.map { field throws(QueryError) in (field.key, try Self.storedType(of: field)) }
      add(name, fields: fields, permissions: try Self.permissions(of: document))
    }
  }

  private static func storedType(of field: JSON.Member) throws(QueryError) -> FieldType {
    let name = field.value.string ?? ""
    if name.hasPrefix("*") { return .pointer(to: String(name.dropFirst())) }
    if name.hasPrefix("relation<"), name.hasSuffix(">") {
      return .relation(to: String(name.dropFirst("relation<".count).dropLast()))
    }
    if name == "map" { return .object }
    guard let type = plainTypes.first(where: { $0.key.lowercased() == name })?.value else {
      throw QueryError(.invalidSchema, "The field \(field.key.quoted) has no known type.", at: field.origin)
    }
    return type
  }

  /// Once a class has permissions, the server closes each operation that they leave out.
  private static func permissions(of document: JSON) throws(QueryError) -> ClassPermissions? {
    guard let given = document["_metadata"]?["class_permissions"] else { return nil }
    guard let members = given.members else { return try ClassPermissions(given) }
    let omitted = ClassPermissions.Operation.allCases.map(\.rawValue).filter { given[$0] == nil }
    let closed = omitted.map { JSON.Member(key: $0, keyRange: given.range, value: given.keeping { _ in false }) }
    return try ClassPermissions(JSON(content: .object(members + closed), source: given.source, range: given.range))
  }
}
