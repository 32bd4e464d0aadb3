/// The database behind a Parse Server. The two need different requests for one query, and a server does not tell which
/// it has.
///
///     try query.restRequest(database: .postgres, options: CompileOptions(catalog: schema))
@nonexhaustive public enum ParseDatabase: String, Sendable, CaseIterable {
  /// MongoDB, which requests are written for unless you say otherwise: `database: .mongodb`.
  case mongodb
  /// PostgreSQL, with PostGIS for geo queries: `database: .postgres`.
  case postgres

  package var behavior: ServerBehavior {
    switch self {
    case .mongodb: .mongoDB
    case .postgres: .postgres
    }
  }
}
