import WhereforeCore

// JSON is text. A row of `json_each` has its scalar already decoded, and its `type` beside it.
extension SQLite {
  /// A path has no escapes before SQLite 3.45, and is compared with the key as the JSON spells it.
  func canSpell(key: String) -> Bool {
    let needsEscape = key.utf8.contains { $0 == "\"" || $0 == "\\" || $0 < UInt8(ascii: " ") }
    // Encoders for PHP, Go, .NET and Foundation escape these, though JSON does not ask it.
    let mayBeEscaped = key.utf8.contains { $0 >= 0x7F || "/<>&'+=`".utf8.contains($0) }
    return !key.isEmpty && !needsEscape && !(mayBeEscaped && decimals == .unknown)
  }

  func json(_ node: JSONNode) -> Fragment {
    if let row = node.wholeRow {
      return """
        CASE WHEN \(row).type IN ('array', 'object') THEN \(row).value WHEN \(row).type = 'text' \
        THEN json_quote(\(row).value) WHEN \(row).type = 'integer' THEN quote(\(row).value) \
        WHEN \(row).type = 'real' THEN \(json(ofParsedReal: "\(row).value")) ELSE \(row).type END
        """
    }
    return node.steps.isEmpty ? node.document : "\(node.document.grouped) -> \(node.path)"
  }

  func text(_ node: JSONNode) -> Fragment {
    if let row = node.wholeRow { return .primary("\(row).value") }
    return "\(node.document.grouped) ->> \(node.path)"
  }

  func scalar(_ node: JSONNode, as type: ValueType) -> Scalar {
    var scalar = Scalar(text(node), type, type == .number ? .decimal : .boolean)
    guard type == .number, needsRespelling(node) else { return scalar }
    scalar.indexed = node.isInColumn ? scalar.sql : nil
    scalar.sql = "\(respelled(json(node))) ->> '$'"
    return scalar
  }

  /// A row comes from JSON that was respelled as a whole.
  private func needsRespelling(_ node: JSONNode) -> Bool {
    if case .row = node.root { false } else { decimals == .respelled }
  }

  /// A Boolean is read as 0 or 1, and an array or object as its text.
  func hasLookalike(_ constant: QueryValue) -> Bool {
    guard let text = constant.string else { return constant.type != .number || constant == 0 || constant == 1 }
    guard let first = text.utf8.first else { return false }
    return first == "[" || first == "{"
  }

  func kind(_ node: JSONNode) -> Fragment {
    if let row = node.wholeRow { return .primary("\(row).type") }
    return .primary("json_type(\(node.arguments))")
  }

  func names(of kind: JSONKind) -> [Fragment] {
    switch kind {
    case .boolean: ["'true'", "'false'"]
    case .number: ["'integer'", "'real'"]
    case .string: ["'text'"]
    case .array: ["'array'"]
    case .object: ["'object'"]
    }
  }

  func count(ofArray node: JSONNode) -> Fragment { .primary("json_array_length(\(node.arguments))") }

  func elements(of node: JSONNode) -> Fragment {
    let arguments = needsRespelling(node) ? respelled(json(node)) : node.arguments
    return "json_each(\(arguments))"
  }

  func members(of node: JSONNode) -> Fragment { elements(of: node) }

  /// A number is itself. A container is its leaves in the order of their paths, with whole numbers spelled alike.
  func identity(_ node: JSONNode) -> Fragment {
    let leaves: Fragment = """
      SELECT fullkey || ':' || CASE WHEN type NOT IN ('integer', 'real') THEN type || quote(atom) \
      WHEN atom = CAST(atom AS INTEGER) THEN CAST(atom AS INTEGER) ELSE quote(atom) END AS _leaf \
      FROM json_tree(\(respelled(node.steps.isEmpty ? node.document : json(node)))) ORDER BY 1
      """
    return """
      CASE WHEN \(kind(node)) IN ('integer', 'real') THEN \(scalar(node, as: .number).sql) \
      WHEN \(kind(node)) IN ('array', 'object') THEN (SELECT group_concat(_leaf) FROM (\(leaves))) \
      ELSE coalesce(\(kind(node)) || \(text(node).grouped), 'null') END
      """
  }

  /// The text of an array starts with a bracket.
  func indexHint(forArrayAt node: JSONNode, besideValuesOf type: ValueType) -> SQLCondition {
    .atom("\(text(node)) >= '['") && .atom("\(text(node)) < '\\'")
  }

  /// The text of an object starts with a brace. A Relation's mark goes on with its `__type` or its `className`.
  func indexHint(forObjectAt node: JSONNode, tag: String?) -> SQLCondition {
    var first = "{"
    var end = "|"
    if let tag {
      first = #"{"__type":"\#(tag)""#
      // `#` is the character after `"`.
      end = "{\"className#"
    }
    return .atom("\(text(node)) >= \(.quoted(first))") && .atom("\(text(node)) < \(.quoted(end))")
  }

  func holdsIncludedObject(_ document: Fragment) -> SQLCondition {
    .atom("instr(\(document), '\"Object\"') > 0")
      && .exists(in: "json_tree(\(document))", where: .atom("key = '__type' AND atom = 'Object' AND path <> '$'"))
  }

  func object(aggregating value: Fragment, under key: Fragment) -> Fragment {
    .primary("json_group_object(\(key), json(\(value)))")
  }

  func json(of scalar: Scalar) -> Fragment {
    switch scalar.type {
    case .boolean: "CASE \(scalar.sql) WHEN 1 THEN 'true' WHEN 0 THEN 'false' END"
    case .number where scalar.isBesideText: json(ofNumber: "iif(typeof(\(scalar.sql)) = 'text', NULL, \(scalar.sql))")
    case .number: json(ofNumber: scalar.sql)
    case .null, .string, .date, .bytes, .file, .pointer, .point, .polygon, .array, .object:
      .primary("json_quote(\(scalar.sql.grouped) || '')")
    }
  }

  /// Only its text tells an array or an object from a string.
  func json(ofUntyped column: Fragment) -> Fragment {
    """
    CASE WHEN typeof(\(column)) = 'real' THEN \(json(ofNumber: column)) \
    WHEN \(column) GLOB '[[{]*' AND json_valid(\(column)) THEN \(column) ELSE json_quote(\(column)) END
    """
  }

  func array(of elements: [Fragment]) -> Fragment {
    let arguments: [Fragment] = elements.map { "json(\($0))" }
    return .primary("json_array(\(arguments.joined()))")
  }

  /// The rows are taken in the order in which they come.
  func array(aggregating element: Fragment, by position: Fragment) -> Fragment {
    .primary("json_group_array(json(\(element)))")
  }

  func object(of fields: [(key: Fragment, json: Fragment)]) -> Fragment {
    let arguments: [Fragment] = fields.map { "\($0.key), json(\($0.json))" }
    return .primary("json_object(\(arguments.joined()))")
  }
}

extension JSONNode {
  /// The alias of a row of `json_each`, if this is that row's own value.
  fileprivate var wholeRow: Fragment? {
    guard case .row(let alias) = root, steps.isEmpty else { return nil }
    return alias
  }

  /// The JSON text that the path applies to. A row's string is not JSON, and would be an error.
  fileprivate var document: Fragment {
    switch root {
    case .column(let json), .expression(let json): json
    case .row(let row): .primary("iif(\(row).atom IS NULL, \(row).value, NULL)")
    }
  }

  /// What a JSON function is given: `doc, '$.tags'`.
  fileprivate var arguments: Fragment { steps.isEmpty ? document : "\(document), \(path)" }

  /// `'$.tags[0]'`
  fileprivate var path: Fragment {
    var path = "$"
    for step in steps {
      switch step {
      case .index(let index): path += "[\(index)]"
      case .key(let key): path += key.utf8.allSatisfy(\.isWordCharacter) ? ".\(key)" : ".\"\(key)\""
      }
    }
    return .quoted(path)
  }
}
