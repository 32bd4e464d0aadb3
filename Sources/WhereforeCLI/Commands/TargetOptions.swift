import Wherefore

extension Option {
  static let target = Option(
    "to", TargetName.allCases.map(\.rawValue).joined(separator: "|"), repeats: true, "Where the query is to run.")
  static let layout = Option(
    "layout", "columns|document", "For SQL: a column for each key (the default), or one of JSON.")
  static let database = Option("database", "mongodb|postgres", "For Parse: the server's database; mongodb by default.")
}

extension Invocation {
  /// What each `--to` names.
  func targetNames() throws(UsageError) -> [TargetName] {
    _ = try choice(.target, of: TargetName.self)
    return all(.target).compactMap(TargetName.init)
  }

  /// The target of that name, as the other options set it up.
  func target(_ name: TargetName, for input: QueryInput) throws(UsageError) -> QueryTarget {
    let database = try parseDatabase() ?? .mongodb
    guard input.layout == nil || !has(.layout) else {
      throw UsageError("--layout does not go with a --schema that is a mapping.")
    }
    let named = try sqlLayout()
    let layout = input.layout ?? named
    return name.target(TargetName.Settings(profile: input.profile, database: database, layout: layout))
  }

  func parseDatabase() throws(UsageError) -> ParseDatabase? { try choice(.database, of: ParseDatabase.self) }

  func sqlLayout() throws(UsageError) -> SQLLayout {
    try choice(.layout, among: ["columns", "document"]) == "document" ? .document() : .columns()
  }
}
