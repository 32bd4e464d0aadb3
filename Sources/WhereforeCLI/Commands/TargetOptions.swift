import Wherefore

extension Option {
  static let target = Option(
    "to", TargetName.allCases.map(\.rawValue).joined(separator: "|"), repeats: true, "Where the query is to run.")
  static let layout = Option(
    "layout", LayoutName.allCases.map(\.rawValue).joined(separator: "|"), repeats: true,
    "SQL: columns (the default) or one JSON document. MongoDB: parse (with a schema) or plain.")
  static let collectionPrefix = Option(
    "collection-prefix", "TEXT", "For MongoDB: what Parse Server puts before each class's name.")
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
    let layouts = try layoutNames()
    guard input.layout == nil || layouts.sql == nil else {
      throw UsageError("--layout does not go with a --schema that is a mapping.")
    }
    let prefixed = self[.collectionPrefix].map(MongoLayout.parse)
    guard prefixed == nil || layouts.mongo != .plain() else {
      throw UsageError("--collection-prefix does not go with --layout plain.")
    }
    let settings = TargetName.Settings(
      profile: input.profile, database: database, layout: input.layout ?? layouts.sql ?? .columns(),
      mongoLayout: prefixed ?? layouts.mongo)
    return name.target(settings)
  }

  func parseDatabase() throws(UsageError) -> ParseDatabase? { try choice(.database, of: ParseDatabase.self) }

  /// What each `--layout` names.
  func layoutNames() throws(UsageError) -> [LayoutName] {
    _ = try choice(.layout, of: LayoutName.self)
    return all(.layout).compactMap(LayoutName.init)
  }
}
