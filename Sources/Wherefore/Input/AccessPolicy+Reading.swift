extension AccessPolicy {
  /// Reads a policy. A rule for rows is a format string, in which `$viewer` is the id of the viewer's user.
  ///
  ///     try AccessPolicy(
  ///       json: #"{"keys":{"Doc":["title"]},"rows":{"Doc":"owner == $viewer"},"maximumLimit":50}"#, catalog: schema)
  ///
  /// Throws for a name that the catalog lacks.
  public init(json: String, catalog: SchemaCatalog) throws { try self.init(source: SourceText(json), catalog: catalog) }

  package init(source: SourceText, catalog: SchemaCatalog) throws(QueryError) {
    var keys: [String: [String]] = [:]
    var rules: [RowRule] = []
    var operators: Set<Operator> = [.equality, .range]
    var limit: Int? = 100
    let json = try JSONReader.read(query: source, limits: QueryLimits())
    for setting in try json.settings(among: ["keys", "rows", "operators", "maximumLimit"]) {
      switch setting.key {
      case "keys":
        let listing = catalog.listingTables
        for entry in try setting.value.settings(among: catalog.classNames) {
          let known = listing.fields(of: entry.key)?.keys.map(\.text) ?? []
          keys[entry.key] = try entry.value.items.map { key throws(QueryError) in try key.choice(among: known) }
        }
      case "rows":
        for entry in try setting.value.settings(among: catalog.classNames) {
          rules.append(try Self.rule(entry, catalog: catalog))
        }
      case "operators":
        operators = Set(try setting.value.items.map { name throws(QueryError) in try name.choice(of: Operator.self) })
      default: limit = try Self.maximumLimit(setting.value)
      }
    }
    self.init(keys: keys, rules: rules, catalog: catalog, operators: operators, maximumLimit: limit)
  }

  /// Nil for `null`, which sets no limit.
  private static func maximumLimit(_ json: JSON) throws(QueryError) -> Int? {
    if json.scalar == .null { return nil }
    guard let limit = json.scalar?.integer.flatMap(Int.init(exactly:)), limit >= 0 else {
      throw json.expected("a whole number, 0 or more, or null")
    }
    return limit
  }

  private static func rule(_ entry: JSON.Member, catalog: SchemaCatalog) throws(QueryError) -> RowRule {
    guard let format = entry.value.string else {
      throw entry.value.expected(#"a format string, such as "owner == $viewer""#)
    }
    let rule = try RowRule(className: entry.key, format: format)
    try rule.check(try rule.condition(for: "viewer"), against: catalog)
    return rule
  }
}

extension RowRule {
  private static let variable = "viewer"

  /// Reads a rule. One without `$viewer` is parsed once, and any other is parsed again for each viewer.
  init(className: String, format: String) throws(QueryError) {
    let fixed = try? Condition(reading: SourceText(format), arguments: FormatArguments(), limits: QueryLimits())
    self.init(className: className, fixed.map(Form.condition) ?? .format(ExactString(format)))
    _ = try condition(for: nil)
  }

  var format: String {
    switch form {
    case .condition(let condition): condition.formatString
    case .format(let text): text.text
    }
  }

  /// The rule for one user. With no user, each comparison with `$viewer` is false.
  func condition(for userId: String?) throws(QueryError) -> Condition {
    if case .condition(let condition) = form { return condition }
    var arguments = FormatArguments()
    arguments.variables[Self.variable] = userId
    if userId == nil { arguments.absentVariable = Self.variable }
    return try Condition(reading: SourceText(format), arguments: arguments, limits: QueryLimits())
  }
}
