/// The classes of an app and the types of their fields.
///
///     let catalog = SchemaCatalog(["Player": ["score": .number, "team": .pointer(to: "Team")]])
///
/// A catalog is optional. With one, paths can follow pointers, Relation keys work, and output is simpler.
public struct SchemaCatalog: Hashable, Sendable {
  /// The fields of each class, as they were declared.
  var classes: [ExactString: [ExactString: FieldType]] = [:]
  /// The same, with each field as Parse Server stores it.
  var storedClasses: [ExactString: [ExactString: FieldType]] = [:]
  package private(set) var permissions: [ExactString: ClassPermissions] = [:]
  /// Whether the types were read off stored objects. Then a key that it lacks may yet exist, and draws no warning.
  package private(set) var isInferred = false
  /// Whether only some classes and keys are described, as by a model. Then nothing follows from what it lacks.
  package private(set) var isPartial = false
  /// Whether the classes are Core Data's entities. They lack Parse's standard fields, and a Boolean is a number there.
  package private(set) var isCoreData = false
  /// The classes that a layout maps to tables.
  var tables: [ExactString: Table] = [:]

  /// Creates a catalog, such as `SchemaCatalog(["Player": ["score": .number, "team": .pointer(to: "Team")]])`.
  /// Every class also has `objectId`, `createdAt`, `updatedAt` and `ACL`.
  public init(_ classes: [String: [String: FieldType]]) {
    for (name, fields) in classes { add(name, fields: fields.map { ($0.key, $0.value) }) }
  }

  /// Reads what Parse Server answers to `GET /schemas` or `GET /schemas/<class>`, with its class permissions.
  /// An Array may name the `targetClass` of its pointers.
  public init(json: String) throws { try self.init(source: SourceText(json)) }

  package init(source: SourceText) throws(QueryError) {
    try self.init(json: try JSONReader.read(data: source, limits: QueryLimits()))
  }

  package init(json: JSON) throws(QueryError) {
    // The server's answer for all classes, a bare list of them, or one class.
    let entries = json["results"]?.elements ?? json.elements ?? [json]
    for entry in entries {
      guard let name = entry["className"]?.string, let fields = entry["fields"]?.members else {
        throw QueryError(.invalidSchema, "Each class in a schema needs a className and its fields.", at: entry.origin)
      }
      let types = try fields.map { field throws(QueryError) in (field.key, try Self.type(of: field)) }
      add(name, fields: types, permissions: try entry["classLevelPermissions"].flatMap(ClassPermissions.init))
    }
  }

  package init(inferred classes: [ExactString: [ExactString: FieldType]]) {
    isInferred = true
    for (name, fields) in classes { add(name.text, fields: fields.map { ($0.key.text, $0.value) }) }
  }

  package init(entities: [String: [String: FieldType]]) {
    isCoreData = true
    for (name, fields) in entities { add(name, fields: fields.map { ($0.key, $0.value) }) }
  }

  /// A catalog that gives the types of some keys, and lists the ``fields(of:)`` of no class.
  package init(partial classes: [ExactString: [ExactString: FieldType]]) {
    self.init(inferred: classes)
    isPartial = true
    storedClasses = [:]
  }

  /// The catalog with the types of more keys. A type that it has already stays, and no class becomes fully described.
  package func adding(_ types: [ExactString: [ExactString: FieldType]]) -> SchemaCatalog {
    var catalog = self
    for (name, fields) in types where storedClasses[name] == nil {
      catalog.classes[name, default: Self.standardFields].merge(fields) { declared, _ in declared }
    }
    return catalog
  }

  /// The catalog with its types taken as declared, so that a test which they rule out draws a warning.
  package var trusted: SchemaCatalog {
    var catalog = self
    catalog.isInferred = false
    return catalog
  }

  /// The fields that every object has, with or without a catalog.
  package static let standardFields = Dictionary(
    uniqueKeysWithValues: ["objectId", "createdAt", "updatedAt", "ACL"].compactMap { (key: ExactString) in
      standardType(of: key).map { (key, $0) }
    })

  /// The type of one of the ``standardFields``. Comparing four keys is quicker than hashing one.
  @inline(__always) static func standardType(of key: ExactString) -> FieldType? {
    if key == "objectId" { return .string }
    if key.isTimestampKey { return .date }
    return key == "ACL" ? .object : nil
  }

  package var classNames: [String] { classes.keys.inOrder().map(\.text) }

  /// Whether a class is known not to exist.
  package func lacks(_ className: String) -> Bool { !isPartial && fields(of: className) == nil }

  /// All the fields of a class, as Parse Server stores them.
  package func fields(of className: String) -> [ExactString: FieldType]? { storedClasses[ExactString(className)] }

  /// A field as it was declared.
  package func type(of key: ExactString, in className: String) -> FieldType? { classes[ExactString(className)]?[key] }

  /// The catalog of some of the fields, and none of the permissions.
  package func keeping(_ keys: [String: Set<ExactString>]) -> SchemaCatalog {
    var kept = SchemaCatalog([:])
    for (className, listed) in keys {
      let name = ExactString(className)
      kept.classes[name] = classes[name]?.filter { listed.contains($0.key) }
      kept.storedClasses[name] = storedClasses[name]?.filter { listed.contains($0.key) }
    }
    return kept
  }

  /// The JSON that ``init(json:)`` reads back as this catalog.
  package var json: String {
    let entries = classes.inOrder { $0.key < $1.key }.map { name, fields -> QueryValue in
      let described = fields.inOrder { $0.key < $1.key }.map { ($0.key.text, Self.description(of: $0.value)) }
      var entry: QueryObject = ["className": .string(name.text), "fields": .object(QueryObject(described))]
      entry["classLevelPermissions"] = permissions[name]?.json
      return .object(entry)
    }
    return QueryValue.array(entries).json
  }

  private static func description(of type: FieldType) -> QueryValue {
    switch type {
    case .pointer(let target): return ["type": "Pointer", "targetClass": .string(target)]
    case .relation(let target): return ["type": "Relation", "targetClass": .string(target)]
    case .pointers(let target): return ["type": "Array", "targetClass": .string(target)]
    case .string, .number, .boolean, .date, .bytes, .file, .geoPoint, .polygon, .array, .object:
      // "ACL" is read as an object too, but an object is written as "Object".
      let name = plainTypes.first { $0.value == type && $0.key != "ACL" }?.key
      return ["type": name.queryValue]
    }
  }

  mutating func add(_ className: String, fields: [(String, FieldType)], permissions: ClassPermissions? = nil) {
    self.permissions[ExactString(className)] = permissions
    var all = isCoreData ? [:] : Self.standardFields
    for (key, type) in fields { all[ExactString(key)] = type }
    classes[ExactString(className)] = all
    storedClasses[ExactString(className)] = all.mapValues(\.stored)
  }

  /// The types that name no class, by Parse's names for them.
  package static let plainTypes: [String: FieldType] = [
    "String": .string, "Number": .number, "Boolean": .boolean, "Date": .date, "Bytes": .bytes, "File": .file,
    "GeoPoint": .geoPoint, "Polygon": .polygon, "Array": .array, "Object": .object, "ACL": .object,
  ]

  private static func type(of field: JSON.Member) throws(QueryError) -> FieldType {
    let name = field.value["type"]?.string ?? ""
    if name == "Array", let target = field.value["targetClass"]?.string { return .pointers(to: target) }
    if let type = plainTypes[name] { return type }
    guard name == "Pointer" || name == "Relation" else {
      let hint = Spelling.hint(for: name, among: plainTypes.keys + ["Pointer", "Relation"])
      throw QueryError(.invalidSchema, "The field \(field.key.quoted) has no known type.\(hint)", at: field.origin)
    }
    guard let target = field.value["targetClass"]?.string else {
      throw QueryError(.invalidSchema, "The \(name) field \(field.key.quoted) needs a targetClass.", at: field.origin)
    }
    return name == "Pointer" ? .pointer(to: target) : .relation(to: target)
  }
}

extension SchemaCatalog? {
  /// A field as Parse Server stores it. With no catalog, only the standard fields are known.
  package func storedType(of key: ExactString, in className: String) -> FieldType? {
    if let fields = self?.fields(of: className) { return fields[key] }
    return self?.type(of: key, in: className)?.stored ?? SchemaCatalog.standardType(of: key)
  }
}
