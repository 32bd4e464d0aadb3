import WhereforeCore

// A layout as a file that a person can edit, with one line for each key.
extension SQLLayout {
  /// Reads a layout from what ``json`` or `wherefore schema` gave: `try SQLLayout(json: text)`.
  /// A class that it does not list is then an error.
  public init(json: String) throws {
    try self.init(json: try JSONReader.read(data: SourceText(json), limits: QueryLimits()))
  }

  package init(json: JSON) throws(QueryError) {
    _ = try json.settings(among: ["document", "classes"])
    guard let classes = json["classes"]?.members else { throw json.expected(#"an object with "classes" in it"#) }
    var mappings: [String: TableMapping] = [:]
    for entry in classes { mappings[entry.key] = try TableMapping(json: entry.value, className: entry.key) }
    self.init(documentColumn: try json["document"]?.text(), mappings: mappings, isWhole: true)
  }

  /// The classes and their mappings, in the form that ``init(json:)`` and `--schema` take: `print(layout.json)`.
  public var json: String {
    let classes = mappings.inOrder { ExactString($0.key) < ExactString($1.key) }.map { ($0.key, $0.value.json) }
    let document = documentColumn.map { [("document", $0.queryValue.json)] } ?? []
    return lines(document + [("classes", lines(classes))])
  }
}

/// A JSON object with a line for each member, from the members' own JSON.
private func lines(_ members: [(key: String, json: String)]) -> String {
  guard !members.isEmpty else { return "{}" }
  let body = members.map { "\($0.key.queryValue.json): \($0.json)" }.joined(separator: ",\n")
  return "{\n" + body.parts(separatedBy: "\n").map { "  " + $0 + "\n" }.joined() + "}"
}

extension TableMapping {
  fileprivate init(json: JSON, className: String) throws(QueryError) {
    _ = try json.settings(among: ["table", "schema", "id", "hasACL", "keys"])
    let table = try json["table"]?.text() ?? className
    self.init(withoutKeys: table, schema: try json["schema"]?.text(), hasACL: try json["hasACL"]?.flag() ?? false)
    if let id = json["id"] { self.id = try ColumnMapping(json: id, key: "id") }
    guard let keys = json["keys"]?.members else { throw json.expected(#"an object with "keys" in it"#) }
    for entry in keys {
      if entry.value["toMany"] != nil || entry.value["joinTable"] != nil {
        add(try RelationMapping(json: entry.value), as: entry.key)
      } else {
        add(try ColumnMapping(json: entry.value, key: entry.key), as: entry.key)
      }
    }
  }

  fileprivate var json: String {
    let described = keys.map { ($0, (columns[$0]?.json(key: $0) ?? relations[$0]?.json).queryValue.json) }
    let parts: [(String, String?)] = [
      ("table", table.queryValue.json), ("schema", schema?.queryValue.json), ("id", id?.json(key: nil).json),
      ("hasACL", hasACL ? "true" : nil), ("keys", lines(described)),
    ]
    return lines(parts.compactMap { key, json in json.map { (key, $0) } })
  }
}

extension RelationMapping {
  fileprivate init(json: JSON) throws(QueryError) {
    func column(_ name: String) throws(QueryError) -> ColumnMapping {
      guard let column = json[name] else { throw json.expected("a to-many with its \(name.quoted)") }
      return try ColumnMapping(json: column, key: nil)
    }
    if let className = try json["toMany"]?.text() {
      _ = try json.settings(among: ["toMany", "foreignKey"])
      self.init(to: className, foreignKey: try column("foreignKey"))
    } else {
      _ = try json.settings(among: ["joinTable", "owner", "member"])
      self.init(try json["joinTable"]?.text() ?? "", owner: try column("owner"), member: try column("member"))
    }
  }

  fileprivate var json: QueryObject {
    let owner = QueryValue.object(owner.json(key: nil))
    return switch membership {
    case .foreignKey(let className): ["toMany": .string(className), "foreignKey": owner]
    case .joinTable(let table, let member):
      ["joinTable": .string(table), "owner": owner, "member": .object(member.json(key: nil))]
    }
  }
}

extension ColumnMapping {
  /// The column has the name of its key, unless the JSON gives another.
  fileprivate init(json: JSON, key: String?) throws(QueryError) {
    _ = try json.settings(
      among: ["column", "type", "array", "enum", "labels", "note", "notNull", "collation", "references"])
    guard let name = try json["column"]?.text() ?? key else { throw json.expected(#"an object with a "column""#) }
    self.init(
      name, try SQLType(json: json), isNullable: try json["notNull"]?.flag() != true,
      collation: try json["collation"]?.choice(of: Collation.self), references: try json["references"]?.text())
  }

  fileprivate func json(key: String?) -> QueryObject {
    var json: QueryObject = key.map { ExactString($0) } == ExactString(name) ? [:] : ["column": .string(name)]
    for (key, value) in type.json { json[key] = value }
    if !isNullable { json["notNull"] = true }
    json["collation"] = collation?.rawValue.queryValue
    json["references"] = targetClass?.queryValue
    return json
  }
}

extension SQLType {
  private static let names: KeyValuePairs<String, SQLType> = [
    "text": .text, "integer": .integer, "double": .double, "float": .float, "decimal": .decimal, "boolean": .boolean,
    "timestamp": .timestamp, "timestamp-without-zone": .timestampWithoutZone, "date-text": .dateText,
    "iso-seconds": .isoSeconds, "any-date-text": .anyDateText, "unix-seconds": .unixSeconds,
    "unix-milliseconds": .unixMilliseconds, "seconds-since-2001": .secondsSince2001, "uuid": .uuid,
    "uuid-blob": .uuidBlob, "blob": .blob, "json": .json, "jsonb": .jsonb, "json-array": .jsonArray, "mixed": .mixed,
  ]

  /// Reads the type from the JSON of a column.
  fileprivate init(json: JSON) throws(QueryError) {
    guard let name = try json["type"]?.choice(among: Self.names.map(\.key) + ["enum", "unknown"]) else {
      throw json.expected(#"an object with a "type", such as {"type":"text"}"#)
    }
    let note = try json["note"]?.text() ?? "it is not declared"
    var type = Self.names.first { $0.key == name }?.value ?? .unknown(note)
    if name == "enum" {
      guard let typeName = try json["enum"]?.text(), let labels = json["labels"]?.elements else {
        throw json.expected(#"an enum with its name under "enum", and its "labels""#)
      }
      type = .enumeration(typeName, labels: try labels.map { label throws(QueryError) in try label.text() })
    }
    self = try json["array"]?.flag() == true ? .array(of: type) : type
  }

  fileprivate var json: QueryObject {
    switch shape {
    case .unknown(let reason): return ["type": "unknown", "note": .string(reason)]
    case .scalar(.enumeration(let name, let labels)):
      return ["type": "enum", "enum": .string(name), "labels": labels.map(\.text).queryValue]
    case .nestedArray: return ["type": "jsonb", "array": true]
    case .array(let storage):
      var json = SQLType(storage).json
      json["array"] = true
      return json
    default: return ["type": Self.names.first { $0.value == self }?.key.queryValue ?? .null]
    }
  }
}

extension JSON {
  fileprivate func flag() throws(QueryError) -> Bool {
    guard let truth = scalar?.bool else { throw expected("true or false") }
    return truth
  }
}
