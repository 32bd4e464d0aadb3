import WhereforeCore

/// The part of a query that one object can answer by itself. An object that fails it does not match.
///
/// The screen of `score > 9 AND team IN query('Team', wins > 3)` is `score > 9`, and is not exact.
package struct Screen: Equatable, Sendable {
  /// Whose entries in an ACL count.
  package struct Audience: Equatable, Sendable {
    /// Such as `*`, `u1` and `role:admin`.
    let readers: [ExactString]
    /// Whether the viewer may yet be given other roles, so that the entry of any role may come to count.
    let mayGainRoles: Bool
  }

  let className: String
  /// Nil if ACLs are ignored.
  let audience: Audience?
  /// What the class permissions and a policy's rules ask.
  package var rule: ResolvedCondition
  let filter: ResolvedCondition
  /// Whether every object that passes is a match.
  package var isExact: Bool

  package init(_ query: ResolvedQuery, catalog: SchemaCatalog?, rolesMayChange: Bool = false) {
    func ownPart(of condition: ResolvedCondition) -> (condition: ResolvedCondition, isExact: Bool) {
      guard condition.otherClass(from: query.className, catalog: catalog) != nil else { return (condition, true) }
      return condition.loosened { test, isNegated in
        test.otherClass(from: query.className, catalog: catalog) == nil ? test.negated(if: isNegated) : nil
      }
    }
    let rule = ownPart(
      of: rolesMayChange ? query.access?.rule(of: query.className) ?? .constant(true) : query.beyondACL)
    let filter = ownPart(of: query.filter)
    self.className = query.className
    self.audience = query.access?.readers.map { Audience(readers: $0, mayGainRoles: rolesMayChange) }
    self.rule = rule.condition
    self.filter = filter.condition
    self.isExact = rule.isExact && filter.isExact && !rolesMayChange
  }
}

extension ResolvedQuery {
  /// The visibility without its test of the ACL.
  fileprivate var beyondACL: ResolvedCondition {
    let parts = visibility.partsOfAll ?? [visibility]
    return .all(of: parts.filter { if case .grantsRead = $0.valueTest { false } else { true } })
  }

  /// The error for running the query with no source, if it is known to read other objects.
  package func lackOfSource(catalog: SchemaCatalog?) -> QueryError? {
    let found =
      filter.otherClass(from: className, catalog: catalog) ?? visibility.otherClass(from: className, catalog: catalog)
    return found.map { Executor.sourceNeeded(for: $0.className, at: $0.origin) }
  }
}

extension ResolvedCondition {
  /// A class that this reads by a sub-query, a Relation or a declared pointer, and the clause that does so.
  fileprivate func otherClass(from className: String, catalog: SchemaCatalog?) -> (className: String, origin: Origin)? {
    var found: (className: String, origin: Origin)?
    ResolvedPart.condition(self).forEach { part, origin in
      if found == nil, let other = part.otherClass(from: className, catalog: catalog) { found = (other, origin) }
    }
    return found
  }
}

extension ResolvedPart {
  fileprivate func otherClass(from className: String, catalog: SchemaCatalog?) -> String? {
    func field(at path: ResolvedPath?) -> FieldType? {
      guard let path, path.element == nil else { return nil }
      return path.keys.first.flatMap { catalog?.type(of: $0, in: className) }
    }
    switch self {
    case .condition(.some(let collection, let level, let body, _)),
      .operand(.filter(let collection, let level, let body)):
      return body.looksInside(elementAt: level) ? field(at: collection.path)?.targetClass : nil
    case .condition(let condition):
      if case .inSubquery(let subquery) = condition.valueTest { return subquery.query.className }
      if case .related(let owner, _) = condition.valueTest { return owner.className }
      return nil
    case .operand(let operand):
      guard let path = operand.path, let type = field(at: path) else { return nil }
      let passesPointer = path.pathKeys().dropFirst().contains { $0.name.leavesPointer && !$0.use.isTentative }
      return type.isRelation || passesPointer ? type.targetClass : nil
    }
  }
}
