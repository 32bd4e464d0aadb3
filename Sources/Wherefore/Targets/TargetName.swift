/// The targets as the command line and `.wherefore.json` name them: `--to sqlite`.
///
/// This is where a back end is registered. A case here gives it `convert`, `explain` and `check`, with their help and
/// shell completions.
package enum TargetName: String, Sendable, CaseIterable {
  /// Parse Server, written as a `where`: `{"score":{"$gt":1000}}`.
  case parse
  /// Parse Server, written as a whole request: `/classes/Player?where=…`.
  case rest
  /// SQL for SQLite: `"score" > ?1`.
  case sqlite
  /// SQL for PostgreSQL: `"score" > $1::bigint`.
  case postgres
  /// A filter or a command for MongoDB: `{"score":{"$gt":1000}}`.
  case mongodb
  /// The matcher, which `wherefore filter` runs. Nothing is written for it.
  case memory

  /// The options that tell one target of a kind from another: `--database postgres`, `--layout document`.
  package struct Settings: Sendable {
    package let profile: ParseProfile
    package let database: ParseDatabase
    package let layout: SQLLayout
    /// Nil to go by whether there is a schema.
    package let mongoLayout: MongoLayout?

    package init(profile: ParseProfile, database: ParseDatabase, layout: SQLLayout, mongoLayout: MongoLayout?) {
      self.profile = profile
      self.database = database
      self.layout = layout
      self.mongoLayout = mongoLayout
    }
  }

  package func target(_ settings: Settings) -> QueryTarget {
    switch self {
    case .parse, .rest: .parse(settings.profile, database: settings.database)
    case .sqlite: .sql(.sqlite, layout: settings.layout)
    case .postgres: .sql(.postgres, layout: settings.layout)
    case .mongodb: .mongodb(layout: settings.mongoLayout)
    case .memory: .memory
    }
  }

  /// Whether `convert` has anything to print for it.
  package var isWritten: Bool { self != .memory }

  /// What `convert` prints: `parse` is the `where` of the request that `rest` is the whole of.
  package var form: OutputForm { self == .parse ? .condition : .query }
}
