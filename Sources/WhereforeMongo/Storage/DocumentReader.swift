import WhereforeCore

/// Reads a document that a command returned as the object that REST would give.
struct DocumentReader: Sendable {
  let storage: Storage
  let className: String
  let projection: Projection
  let limits: QueryLimits

  func object(fromJSON text: String) throws(QueryError) -> QueryObject {
    let json = try JSONReader.read(data: SourceText(text), limits: limits)
    guard json.members != nil else { throw QueryError(.malformedRow, "The JSON is no document.", at: json.origin) }
    let document = try value(of: json).object ?? [:]
    guard storage.isParse else { return try plainObject(from: document) }
    return try parseObject(from: document, of: className, shape: ProjectionTree(projection))
  }

  /// A value with its Extended JSON unwrapped.
  private func value(of json: JSON) throws(QueryError) -> QueryValue {
    if let elements = json.elements { return .array(try elements.map(value(of:))) }
    guard let members = json.members else { return json.scalar ?? .null }
    let object = QueryObject(try members.map { member throws(QueryError) in (member.key, try value(of: member.value)) })
    do throws(ValueFault) {
      if members.contains(where: { $0.key.utf8.first == UInt8(ascii: "$") }) {
        return try QueryValue(extendedJSON: object)
      }
      return storage.isParse ? try QueryValue(restObject: object) : .object(object)
    } catch {
      throw QueryError(.malformedRow, error.message, at: json.origin)
    }
  }

  private func plainObject(from document: QueryObject) throws(QueryError) -> QueryObject {
    var object = QueryObject(document.filter { !$0.key.withBytes(ParseStorage.isSecret) }.map { ($0.key, $0.value) })
    guard storage.idField != "objectId", let id = document[storage.idField] else { return object }
    guard id.string != nil else {
      throw QueryError(.malformedRow, "The id in \(storage.idField.quoted) is \(id.type.phrase), and not text.")
    }
    object["objectId"] = id
    return object
  }

  private func parseObject(from document: QueryObject, of className: String, shape: ProjectionTree) throws(QueryError)
    -> QueryObject
  {
    guard document["_id"] != nil else { throw QueryError(.malformedRow, "The document has no _id.") }
    let fields = storage.catalog?.fields(of: className) ?? [:]
    var stored = document
    var included: [(key: String, value: QueryValue)] = []
    for (name, value) in document where value.holds(where: \.isIncludedDocument) {
      let key = name.hasPrefix("_p_") ? String(name.dropFirst("_p_".count)) : name
      // The rest of the document is read without it, since it is no longer in the form in which it is stored.
      stored[name] = nil
      included.append((key, try readingIncluded(in: value, shape: shape.below[ExactString(key)] ?? .whole)))
    }
    var object = try ParseStorage(fields: fields).restObject(from: stored, limits: limits)
    for (key, value) in included { object[key] = value }
    for (key, type) in fields where type.isRelation && projection.isConfidential && !shape.keeps(key) {
      object[key.text] = nil
    }
    return object
  }

  private func readingIncluded(in value: QueryValue, shape: ProjectionTree) throws(QueryError) -> QueryValue {
    if let elements = value.array {
      return .array(try elements.map { element throws(QueryError) in try readingIncluded(in: element, shape: shape) })
    }
    guard let document = value.object else { return value }
    if value.isIncludedDocument, let className = value.includedClass {
      var object = try parseObject(from: document, of: className, shape: shape)
      object["__type"] = "Object"
      return .object(object)
    }
    let fields = try document.members.map { member throws(QueryError) in
      (member.key.text, try readingIncluded(in: member.value, shape: shape.below[member.key] ?? .whole))
    }
    return .object(QueryObject(fields))
  }
}

extension QueryValue {
  /// Whether this is a stored document that the command has put in the place of a pointer.
  fileprivate var isIncludedDocument: Bool { includedClass != nil && object?["_id"] != nil }
}
