import Wherefore

/// What a query is checked against, such as the schema and the targets of `{"schema":"s.json","targets":["parse"]}`.
///
/// Rules are laid over each other, and a part that is nil keeps the value from the rules below.
package struct CheckRules: Sendable {
  package private(set) var catalog: SchemaCatalog?
  /// Set if that is the catalog of a Core Data model.
  private(set) var models: DataModels?
  package var className: String?
  package var targets: [TargetName]?
  package var profile: ParseProfile?
  package var database: ParseDatabase?
  private var layout: SQLLayout?
  private var mongoLayout: MongoLayout?
  /// A severity of nil turns a code off.
  var severities: [DiagnosticCode: QueryDiagnostic.Severity?] = [:]

  package init() {}

  package mutating func use(_ schema: SchemaFile) {
    catalog = schema.catalog
    models = schema.models
    layout = schema.layout ?? layout
  }

  package mutating func use(_ layouts: [LayoutName]) {
    layout = layouts.sql ?? layout
    mongoLayout = layouts.mongo ?? mongoLayout
  }

  /// The rules for one query. `found` are the models among the files that are checked.
  func applied(to query: FoundQuery, found: DataModels?) -> CheckRules {
    var rules = self
    rules.className = query.className ?? className
    if let known = models ?? found, let entity = query.entity.flatMap(known.className) {
      rules.catalog = known.catalog
      rules.className = entity
    } else if models != nil, rules.className == nil, !query.callNames.isEmpty {
      // Even with one entity in the model, this predicate may be for an array or a pattern.
      rules.catalog = nil
    }
    return rules
  }

  func overridden(by other: CheckRules) -> CheckRules {
    var rules = other
    if other.catalog == nil {
      rules.catalog = catalog
      rules.models = models
    }
    rules.className = other.className ?? className
    rules.targets = other.targets ?? targets
    rules.profile = other.profile ?? profile
    rules.database = other.database ?? database
    rules.layout = other.layout ?? layout
    rules.mongoLayout = other.mongoLayout ?? mongoLayout
    rules.severities.merge(severities) { newer, _ in newer }
    return rules
  }

  /// The targets to ask. A profile or a database with no targets stands for Parse.
  var activeTargets: [QueryTarget] {
    let impliedTargets: [TargetName] = profile == nil && database == nil ? [] : [.parse]
    let settings = TargetName.Settings(
      profile: profile ?? .server, database: database ?? .mongodb, layout: layout ?? .columns(),
      mongoLayout: mongoLayout)
    return (targets ?? impliedTargets).map { $0.target(settings) }
  }

  /// A diagnostic with the severity that the rules give its code, or nil if they turn it off.
  func grading(_ diagnostic: QueryDiagnostic) -> QueryDiagnostic? {
    // Core Data raises an exception for a key that the entity lacks.
    let crashes = diagnostic.cause == .unknownKey && catalog?.isCoreData == true
    guard let severity = severities[diagnostic.cause, default: crashes ? .error : diagnostic.severity] else {
      return nil
    }
    var graded = diagnostic
    graded.severity = severity
    return graded
  }
}
