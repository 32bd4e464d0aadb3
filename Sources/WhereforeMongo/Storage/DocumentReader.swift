import WhereforeCore

/// Reads a document that a command returned as the object that REST would give.
struct DocumentReader: Sendable {
  let storage: Storage
  let className: String
  let projection: Projection
  let limits: QueryLimits

  func object(fromJSON text: String) throws(QueryError) -> QueryObject {
    try object(from: value(of: JSONReader.read(data: SourceText(text), limits: limits)))
  }

  func object(from document: MongoValue) throws(QueryError) -> QueryObject {
    try object(from: value(of: document, level: 1))
  }

  private func object(from value: QueryValue) throws(QueryError) -> QueryObject {
    guard let document = value.object else {
      throw QueryError(.malformedRow, "A document is needed, and this is \(value.type.phrase).")
    }
    guard storage.isParse else { return try plainObject(from: document) }
    return try parseObject(from: document, of: className, shape: ProjectionTree(projection))
  }

  /// A value with its Extended JSON unwrapped.
  private func value(of json: JSON) throws(QueryError) -> QueryValue {
    if let elements = json.elements { return .array(try elements.map(value(of:))) }
    guard let members = json.members else { return json.scalar ?? .null }
    let object = QueryObject(try members.map { member throws(QueryError) in (member.key, try value(of: member.value)) })
    guard members.contains(where: { $0.key.utf8.first == UInt8(ascii: "$") }) else {
      return try value(ofEmbedded: object, at: json.origin)
    }
    do throws(ValueFault) {
      return try QueryValue(extendedJSON: object)
    } catch {
      // REST gives null for NaN and infinity.
      if error == .number, storage.isParse { return .null }
      throw QueryError(.malformedRow, error.message, at: json.origin)
    }
  }

  private func value(of bson: MongoValue, level: Int) throws(QueryError) -> QueryValue {
    guard level <= limits.rowNesting || !bson.isContainer else { throw QueryLimits.rowTooDeep }
    switch bson {
    case .null: return .null
    case .bool(let truth): return .bool(truth)
    case .integer(let number): return .integer(number)
    case .double(let number) where number.isFinite: return .double(number)
    case .string(let text): return .string(text)
    case .date(let date) where date.isValid: return .date(date)
    case .array(let elements):
      return .array(try elements.map { element throws(QueryError) in try value(of: element, level: level + 1) })
    case .document(let fields):
      let members = try fields.map { field throws(QueryError) in
        (field.name, try value(of: field.value, level: level + 1))
      }
      return try value(ofEmbedded: QueryObject(members), at: .unknown)
    // The rules for the rest are those of their Extended JSON.
    case .double, .decimal, .date, .binary, .objectId, .regex:
      return try value(of: JSONReader.read(data: SourceText(bson.json), limits: limits))
    }
  }

  /// An embedded document, which in Parse's form may be a pointer, a file or a place.
  private func value(ofEmbedded object: QueryObject, at origin: Origin) throws(QueryError) -> QueryValue {
    guard storage.isParse else { return .object(object) }
    do throws(ValueFault) {
      return try QueryValue(restObject: object)
    } catch {
      throw QueryError(.malformedRow, error.message, at: origin)
    }
  }

  private func plainObject(from document: QueryObject) throws(QueryError) -> QueryObject {
    if storage.isDefault, try ParseStorage().holds(document, limits: limits) {
      let remedy = "give the schema, or name the plain layout"
      throw QueryError(.schemaNeeded, "The document is in Parse's storage form, and the command was not; \(remedy).")
    }
    var object = QueryObject(document.filter { !$0.key.withBytes(ParseStorage.isSecret) }.map { ($0.key, $0.value) })
    for (key, type) in storage.catalog?.fields(of: className) ?? [:] where type == .geoPoint || type == .polygon {
      if let stored = object[key.text] { object[key.text] = try place(in: stored, as: type) }
    }
    guard storage.idField != "objectId", let id = document[storage.idField] else { return object }
    guard id.string != nil else {
      throw QueryError(.malformedRow, "The id in \(storage.idField.quoted) is \(id.type.phrase), and not text.")
    }
    object["objectId"] = id
    if !ProjectionTree(projection).keeps(ExactString(storage.idField)) { object[storage.idField] = nil }
    return object
  }

  /// The point or polygon that GeoJSON or a pair stands for. Any other value stays as it is.
  private func place(in stored: QueryValue, as type: FieldType) throws(QueryError) -> QueryValue {
    let pair = stored.object?["type"] == "Point" ? stored.object?["coordinates"] : nil
    let read = try ParseStorage(fields: ["place": type]).restObject(from: ["place": pair ?? stored], limits: limits)
    return read["place"] ?? stored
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
