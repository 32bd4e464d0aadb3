import WhereforeCore

/// Finds what Parse Server would reject or answer wrongly in a `where` or a request, as it is written.
///
/// For `{"tags":[]}` it reports that the server reads a bare `[]` as `{}`. It judges for a caller without the master
/// key. The text has been read already, so it is known to have a meaning.
package struct ServerAudit {
  /// Where an object stands in a `where`: in `{"$nor":[{"a":1}]}`, `{"a":1}` is under a `$nor`, at depth 1.
  struct Position {
    let className: String
    /// How many `$or`s, `$and`s and `$nor`s are around the object.
    var depth = 0
    var isUnderNor = false
    /// Whether the number of `$nor`s around the object is odd.
    var isNegated = false
    /// The keys that the tests around the object keep from being null, where that matters.
    var keysWithValue: Set<String> = []
    /// Whether the object is in an `$or` of two or more branches.
    var isAmongBranches = false
    /// Whether the server looks for `$relatedTo` here. It goes down only one of an object's `$or` and `$and`.
    var findsRelatedTo = true
    var isInSubquery = false
  }

  let behavior: ServerBehavior
  let catalog: SchemaCatalog?
  let query: ObjectQuery
  var log = DiagnosticLog()
  /// How many `$nearSphere`s the current query or sub-query has had so far.
  var nearCount = 0
  /// The keys that no result has null under.
  private var keysWithValue: Set<String> = []

  private init(behavior: ServerBehavior, catalog: SchemaCatalog?, query: ObjectQuery) {
    self.behavior = behavior
    self.catalog = catalog
    self.query = query
  }

  /// Judges the `where`, if there is one, and the other parameters of a request. `query` is what they were read as.
  package static func findings(
    in condition: JSON?, parameters: [JSON.Member] = [], of query: ObjectQuery, behavior: ServerBehavior,
    catalog: SchemaCatalog?
  ) -> [QueryDiagnostic] {
    var audit = ServerAudit(behavior: behavior, catalog: catalog, query: query)
    if let condition {
      audit.object(condition, at: Position(className: query.className))
      audit.keysWithValue = keysWithValue(in: condition, isUnderNor: false)
    }
    for parameter in parameters { audit.parameter(parameter) }
    return audit.log.diagnostics
  }

  func storedKey(_ path: FieldPath, in className: String) -> StoredKey {
    StoredKey(path, in: className, behavior: behavior, catalog: catalog)
  }

  mutating func report(_ fault: ServerFault?, at origin: Origin) {
    switch fault {
    case nil: break
    case .rejected(let what): log.report(.serverRejects, "Parse Server rejects \(what).", at: origin)
    case .misread(let how): log.report(.serverQuirk, "Parse Server \(how).", at: origin)
    case .keyOrder: log.report(.keyOrder, "Parse Server \(ServerWording.comparesKeyOrder).", at: origin)
    }
  }

  mutating func object(_ json: JSON, at outer: Position) {
    let members = json.members ?? []
    var position = outer
    if behavior.has(.storesColumns) {
      position.keysWithValue.formUnion(Self.keysWithValue(in: json, isUnderNor: outer.isUnderNor))
    }
    // The one operator down which the server looks for `$relatedTo`.
    let descent = ["$or", "$and"].first { json[$0] != nil }
    var usesNor = json["$nor"] != nil
    for member in members {
      switch member.key {
      case "$or", "$and", "$nor": branches(of: member, at: position, isSearched: member.key == descent)
      case "$relatedTo":
        relatedTo(member, at: position, isFound: position.findsRelatedTo && descent == nil)
        guard json["$nor"] != nil else { continue }
        report(
          .misread("rejects $relatedTo beside $nor since 8.6.80; give each its own $and branch"), at: member.origin)
      default:
        if member.value["$containedBy"] != nil, behavior.has(.rewritesContainedByAsNor) {
          let lost = "keeps only the last of an object's $nor and $containedBy; give each its own $and branch"
          if usesNor { report(.misread(lost), at: member.origin) }
          usesNor = true
        }
        field(member, at: position)
      }
    }
  }

  private mutating func branches(of member: JSON.Member, at outer: Position, isSearched: Bool) {
    let branches = member.value.elements ?? []
    if branches.isEmpty { report(.rejected("an empty \(member.key)"), at: member.origin) }
    var position = outer
    position.depth += 1
    position.isUnderNor = outer.isUnderNor || member.key == "$nor"
    position.isNegated = outer.isNegated != (member.key == "$nor")
    position.isAmongBranches = outer.isAmongBranches || (member.key == "$or" && branches.count > 1)
    position.findsRelatedTo = outer.findsRelatedTo && isSearched
    if position.depth == ServerBehavior.deepestNesting + 1 {
      report(.misread("takes twice as long for each level of nesting, and may never answer this"), at: member.keyOrigin)
    }
    let isAllEmpty = branches.allSatisfy { $0.members?.isEmpty == true }
    for branch in branches {
      if branch.members?.isEmpty == true, member.key != "$and" || isAllEmpty, behavior.has(.storesColumns) {
        report(.misreadByPostgres("skips an empty branch, and fails if no other is left"), at: branch.origin)
      }
      object(branch, at: position)
    }
  }

  private mutating func relatedTo(_ member: JSON.Member, at position: Position, isFound: Bool) {
    guard isFound else { return report(.rejected("$relatedTo under $nor, or beside $or or $and"), at: member.origin) }
    let pagesFirst = query.shape.order.contains { behavior.pagesRelationFirst(whenOrderedBy: $0.path) }
    guard pagesFirst, !position.isInSubquery else { return }
    let reason = "pages a relation's members before it filters or sorts them, when createdAt is in the order"
    report(.misread(reason), at: member.origin)
  }

  private mutating func parameter(_ parameter: JSON.Member) {
    let text = parameter.value.string ?? ""
    switch parameter.key {
    case "order": order(SortKey.list(text), at: parameter.origin)
    case "keys", "excludeKeys", "include":
      if text.parts(separatedBy: ",").contains(where: { $0 != $0.trimmed }) {
        report(.misread("takes the spaces in \(parameter.key) for part of a key"), at: parameter.origin)
      }
      projection(at: parameter.origin)
    default: break
    }
  }

  /// Reports the projections that the writer refuses, since those are the ones that the server gets wrong.
  private mutating func projection(at origin: Origin) {
    var writer = WhereWriter(behavior: behavior, catalog: catalog, log: DiagnosticLog())
    _ = writer.projection(query.shape.projection, at: WhereWriter.Position(className: query.className))
    for refusal in writer.log.diagnostics where refusal.cause == .unsupportedProjection {
      let isReported = log.diagnostics.contains { $0.message == refusal.message }
      if !isReported { log.report(.serverQuirk, refusal.message, at: origin) }
    }
  }

  private mutating func order(_ sortKeys: [SortKey], at origin: Origin) {
    var isDescending: [ExactString: Bool] = [:]
    var arrayFields: Set<ExactString> = []
    for sortKey in sortKeys {
      guard let path = try? FieldPath(dotted: sortKey.key) else { continue }
      let key = storedKey(path, in: query.className)
      if behavior.rejectsOrder(by: path) { report(.rejected("an order by \(path.quoted)"), at: origin) }
      if path.keys != ["ACL"] { report(key.fault, at: origin) }
      let earlier = isDescending.updateValue(sortKey.isDescending, forKey: ExactString(sortKey.key))
      if let earlier, earlier != sortKey.isDescending {
        report(.misread("sorts by the last direction that \(path.quoted) is given, not the first"), at: origin)
      }
      if key.column == .array { arrayFields.insert(path.keys[0]) }
      guard behavior.has(.storesColumns) else { continue }
      let mayBeNull = !keysWithValue.contains(sortKey.key)
      let obstacle = ServerBehavior.obstacle(
        toOrderByColumn: ResolvedPath(path, column: key.column), mayBeNull: mayBeNull)
      report(obstacle.map(ServerFault.misreadByPostgres), at: origin)
    }
    if arrayFields.count > 1, behavior.has(.failsToOrderByTwoArrays) {
      report(.misread("fails if an object holds arrays under two order keys"), at: origin)
    }
  }
}
