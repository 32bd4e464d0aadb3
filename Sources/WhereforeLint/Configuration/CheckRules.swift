import Wherefore

/// What a query is checked against, such as the schema and the targets of `{"schema":"s.json","targets":["parse"]}`.
///
/// Rules are laid over each other, and a part that is nil keeps the value from the rules below.
package struct CheckRules: Sendable {
  package var catalog: SchemaCatalog?
  package var className: String?
  package var targets: [TargetName]?
  package var profile: ParseProfile?
  package var database: ParseDatabase?
  package var layout: SQLLayout?
  /// A severity of nil turns a code off.
  var severities: [DiagnosticCode: QueryDiagnostic.Severity?] = [:]

  package init() {}

  func overridden(by other: CheckRules) -> CheckRules {
    var rules = other
    rules.catalog = other.catalog ?? catalog
    rules.className = other.className ?? className
    rules.targets = other.targets ?? targets
    rules.profile = other.profile ?? profile
    rules.database = other.database ?? database
    rules.layout = other.layout ?? layout
    rules.severities.merge(severities) { newer, _ in newer }
    return rules
  }

  /// The targets to ask. A profile or a database with no targets stands for Parse.
  var activeTargets: [QueryTarget] {
    let impliedTargets: [TargetName] = profile == nil && database == nil ? [] : [.parse]
    let settings = TargetName.Settings(
      profile: profile ?? .server, database: database ?? .mongodb, layout: layout ?? .columns())
    return (targets ?? impliedTargets).map { $0.target(settings) }
  }

  /// A diagnostic with the severity that the rules give its code, or nil if they turn it off.
  func grading(_ diagnostic: QueryDiagnostic) -> QueryDiagnostic? {
    guard let severity = severities[diagnostic.cause, default: diagnostic.severity] else { return nil }
    var graded = diagnostic
    graded.severity = severity
    return graded
  }
}
