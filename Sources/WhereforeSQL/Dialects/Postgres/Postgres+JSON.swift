import WhereforeCore

// JSON is `jsonb`.
extension Postgres {
  func canSpell(key: String) -> Bool { !key.utf8.contains(0) }

  func json(_ node: JSONNode) -> Fragment {
    let operands = [node.base] + node.steps.map(\.operand)
    return operands.joined(by: " -> ")
  }

  func text(_ node: JSONNode) -> Fragment {
    var parent = node
    guard let last = parent.steps.popLast() else { return "\(node.base) #>> '{}'" }
    return "\(json(parent)) ->> \(last.operand)"
  }

  func scalar(_ node: JSONNode, as type: ValueType) -> Scalar {
    guard node.type != nil else { return Scalar(json(node), type, .json) }
    let storage: Storage = type == .number ? .decimal : .boolean
    return Scalar(cast(text(node), to: storage), type, storage)
  }

  /// Numbers and Booleans are compared as JSON, but anything can be read as text.
  func hasLookalike(_ constant: QueryValue) -> Bool { constant.type != .number && constant.type != .boolean }

  func kind(_ node: JSONNode) -> Fragment { .primary("jsonb_typeof(\(json(node)))") }

  func names(of kind: JSONKind) -> [Fragment] {
    switch kind {
    case .boolean: ["'boolean'"]
    case .number: ["'number'"]
    case .string: ["'string'"]
    case .array: ["'array'"]
    case .object: ["'object'"]
    }
  }

  func count(ofArray node: JSONNode) -> Fragment { .primary("jsonb_array_length(\(json(node, ifItIs: "'array'")))") }

  func elements(of node: JSONNode) -> Fragment {
    """
    LATERAL (SELECT value, _place - 1 AS key FROM jsonb_array_elements(\(json(node, ifItIs: "'array'"))) \
    WITH ORDINALITY AS _0(value, _place))
    """
  }

  func members(of node: JSONNode) -> Fragment { "jsonb_each(\(json(node, ifItIs: "'object'")))" }

  /// These functions fail on any other type, and only a CASE is sure to be evaluated before them.
  private func json(_ node: JSONNode, ifItIs name: Fragment) -> Fragment {
    if node.type == .array, node.steps.isEmpty { return .primary("nullif(\(node.base), 'null')") }
    return "CASE \(kind(node)) WHEN \(name) THEN \(json(node)) END"
  }

  func identity(_ node: JSONNode) -> Fragment { .primary("coalesce(\(json(node)), 'null')") }

  /// As `jsonb`, arrays that are not empty sort between `true` and `{}`. As text, they start with a bracket.
  func indexHint(forArrayAt node: JSONNode, besideValuesOf type: ValueType) -> SQLCondition {
    guard type == .string else { return .atom("\(json(node)) > 'true'") && .atom("\(json(node)) < '{}'") }
    return .atom("\(bytewise(text(node))) LIKE '[%'")
  }

  func indexHint(forObjectAt node: JSONNode, tag: String?) -> SQLCondition {
    guard let tag else { return .always }
    return holds(node.tag, .string(tag)) ?? .always
  }

  func holdsIncludedObject(_ document: Fragment) -> SQLCondition {
    .atom("jsonb_path_exists(\(document), '$.*.** ? (@.__type == \"Object\")')")
  }

  func object(aggregating value: Fragment, under key: Fragment) -> Fragment {
    .primary("coalesce(jsonb_object_agg(\(key), \(value)), '{}')")
  }

  /// Containment, which a GIN index on the whole column serves. A date has too many spellings for it.
  func holds(_ node: JSONNode, _ constant: QueryValue) -> SQLCondition? {
    guard [.boolean, .number, .string, .pointer].contains(constant.type) else { return nil }
    var forms: [QueryValue] = node.type == .array ? [[constant]] : [constant, [constant]]
    for step in node.steps.reversed() {
      guard case .key(let key) = step else { return nil }
      forms = forms.map { .object(QueryObject([(key, $0)])) }
    }
    let patterns = forms.map { bind(Constant(.text($0.json), .json)) }
    return .any(of: patterns.map { .atom("\(node.base) @> \($0)") })
  }

  func json(of scalar: Scalar) -> Fragment {
    if scalar.type == .number { return .primary("to_jsonb(\(decimal(of: scalar)))") }
    let typed = scalar.type == .string ? cast(scalar.sql, to: .text) : scalar.sql
    return .primary("to_jsonb(\(typed))")
  }

  func json(ofUntyped column: Fragment) -> Fragment { .primary("to_jsonb(\(column))") }
  func array(of elements: [Fragment]) -> Fragment { .primary("jsonb_build_array(\(elements.joined()))") }

  func array(aggregating element: Fragment, by position: Fragment) -> Fragment {
    .primary("coalesce(jsonb_agg(\(element) ORDER BY \(position)), '[]')")
  }

  func object(of fields: [(key: Fragment, json: Fragment)]) -> Fragment {
    let arguments: [Fragment] = fields.map { "\($0.key), \($0.json)" }
    return .primary("jsonb_build_object(\(arguments.joined()))")
  }
}

extension JSONNode {
  /// The JSON that the steps apply to.
  fileprivate var base: Fragment {
    switch root {
    case .column(let json), .expression(let json): json.grouped
    case .row(let row): .primary("\(row).value")
    }
  }
}

extension JSONNode.Step {
  /// What follows `->`.
  fileprivate var operand: Fragment {
    switch self {
    case .key(let key): .quoted(key)
    case .index(let index): "\(index)"
    }
  }
}
