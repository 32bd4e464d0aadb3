import WhereforeCore

/// Where a layout keeps each class and key: `team` of a `Player` is in `_p_team`, as text.
struct Storage: Sendable {
  /// The keys that Parse Server turns into secrets, in whichever class they are.
  private static let secretKeys: Set<ExactString> = ["sessionToken"]
  private static let userSecretKeys: Set<ExactString> = ["password", "authData"]

  let layout: MongoLayout
  let catalog: SchemaCatalog?
  /// Whether the layout was chosen by the schema, or by the lack of one.
  let isDefault: Bool

  init(_ layout: MongoLayout?, catalog: SchemaCatalog?) {
    self.layout = layout ?? (catalog?.describesParse == true ? .parse() : .plain())
    self.catalog = catalog
    isDefault = layout == nil
  }

  /// Only Parse's form has pointers, files and Relations. Elsewhere a document with a `__type` is just a document.
  var isParse: Bool { if case .parse = layout.form { true } else { false } }

  /// The types that are read as text. Parse Server stores neither.
  var identifiers: [Identifier] { isParse ? [] : Identifier.allCases }

  var idField: String { if case .plain(let id) = layout.form { id } else { "_id" } }

  func collection(of className: String) throws(Refusal) -> String {
    var name = className
    if case .parse(let prefix) = layout.form {
      name = prefix + className
    } else if className.utf8.first == UInt8(ascii: "_") {
      throw Self.needsParse("The class \(className.quoted)")
    } else if isDefault, className.hasSuffix("__User") || className.hasSuffix("__Session") {
      // These are Parse's, after a prefix such as `app_`.
      throw Self.needsParse("The class \(className.quoted)")
    }
    guard name.utf8.count <= 200, !name.utf8.contains(where: { $0 == "$" || $0 == 0 }),
      name.utf8.first != UInt8(ascii: "."),
      !name.hasPrefix("system.")
    else { throw Refusal(code: .unsupportedKey, message: "MongoDB can have no collection named \(name.quoted).") }
    return name
  }

  /// How a top-level key is stored, for a test or an order to read it.
  func field(_ key: ExactString, of className: String) throws(Refusal) -> StoredField {
    guard key.isFieldName else {
      throw Refusal(code: .unsupportedKey, message: "MongoDB cannot be asked about a key named \(key.text.quoted).")
    }
    guard !isParse || key.text.utf8.first != UInt8(ascii: "_") else {
      let remedy = "name keys as REST does, such as 'objectId' for '_id' and 'team' for '_p_team'"
      throw Refusal(code: .unsupportedKey, message: "\(key.text.quoted) is Parse Server's own; \(remedy).")
    }
    guard !isSecret(key, of: className) else {
      throw Refusal(
        code: .unsupportedKey, message: "\(key.text.quoted) is a secret of Parse Server's, and is not read.")
    }
    let type = type(of: key, in: className)
    return isParse ? try parseField(key, type: type) : try plainField(key, type: type)
  }

  /// The fields that hold what a key is read from. A secret and a Relation have none.
  func names(of key: ExactString, in className: String) -> [String] {
    if key == "ACL" { return isParse ? ["_rperm", "_wperm"] : ["ACL"] }
    guard isParse else { return key == "objectId" ? [idField] : [key.text] }
    return (try? field(key, of: className))?.names ?? []
  }

  /// The fields of a class that must never come back. Nil if they cannot be listed, as `_auth_data_*` cannot.
  func secretNames(of className: String) -> [String]? {
    guard isParse else { return [] }
    guard className != "_User", className != "_Session" else { return nil }
    return type(of: "sessionToken", in: className) == nil ? [] : ["_session_token", "sessionToken"]
  }

  func type(of key: ExactString, in className: String) -> FieldType? {
    if JoinClass(name: className) != nil, key == "owningId" || key == "relatedId" { return .string }
    return catalog?.type(of: key, in: className) ?? catalog.storedType(of: key, in: className)
  }

  /// Whether following a pointer to any class could find something under a key.
  func isFieldOfSomeClass(_ key: ExactString) -> Bool {
    catalog?.classNames.contains { type(of: key, in: $0) != nil } ?? false
  }

  static func needsParse(_ subject: String) -> Refusal {
    Refusal(message: "\(subject) exists only in Parse's storage form, which needs a schema and the layout 'parse'.")
  }

  private func isSecret(_ key: ExactString, of className: String) -> Bool {
    guard isParse else { return key.text.withBytes(ParseStorage.isSecret) }
    return Self.secretKeys.contains(key) || className == "_User" && Self.userSecretKeys.contains(key)
  }

  private func parseField(_ key: ExactString, type: FieldType?) throws(Refusal) -> StoredField {
    switch (key, type) {
    case ("objectId", _): StoredField("_id", .value, type)
    case ("createdAt", _): StoredField("_created_at", .value, type)
    case ("updatedAt", _): StoredField("_updated_at", .value, type)
    case ("ACL", _):
      throw Refusal(code: .unsupportedKey, message: "Parse Server stores no 'ACL' to test; name a viewer instead.")
    case (_, .pointer(let target)): StoredField("_p_" + key.text, .pointer(to: target, nullIn: key.text), type)
    case (_, .relation(let target)): StoredField(key.text, .relation(to: target), type)
    case (_, .file): StoredField(key.text, .file, type)
    case (_, .geoPoint): StoredField(key.text, .point, type)
    case (_, .polygon): StoredField(key.text, .polygon, type)
    case ("lastUsed", _): StoredField("_last_used", .renamed(from: key.text), type)
    case ("timesUsed", _): StoredField("times_used", .renamed(from: key.text), type)
    default: StoredField(key.text, .value, type)
    }
  }

  private func plainField(_ key: ExactString, type: FieldType?) throws(Refusal) -> StoredField {
    let name = key == "objectId" ? idField : key.text
    guard ExactString(name).isFieldName else {
      throw Refusal(code: .unsupportedKey, message: "The layout's id, \(name.quoted), is not the name of a field.")
    }
    switch type {
    case .pointer, .pointers, .relation, .file: throw Self.needsParse("The type of \(key.text.quoted)")
    case .geoPoint: return StoredField(name, .point, type)
    case .polygon: return StoredField(name, .polygon, type)
    default: return StoredField(name, .value, type)
    }
  }
}

extension SchemaCatalog {
  /// Whether this is the whole schema of a Parse app, and not what a model, a mapping or Core Data says.
  var describesParse: Bool { !isPartial && !isCoreData && !hasTables }
}
