import WhereforeCore

// Sub-queries and relations.
extension WhereWriter {
  /// How often one condition may be repeated in the output. Selecting a nested key repeats it for each parent.
  private static let mostCopies = 16

  /// `team IN query(…)` as `$inQuery`, and `city IN select('name', query(…))` as `$select`.
  mutating func subquery(_ path: ResolvedPath, _ subquery: Subquery, at here: Position) -> Clause {
    let query = subquery.query
    guard !query.shape.page.isPartial else {
      return refuse("\(ServerWording.ignoresSubqueryPaging); run it first", at: here)
    }
    if lacksTable(query.className) { return .constant(false) }
    guard let value = subquery.value else { return pointers(path, to: query, at: here) }
    guard let selected = value.path, !selected.isRelation, !followsPointer(selected.path, from: query.className) else {
      return refuse("cannot select a key that other objects hold", at: here)
    }
    if path.type == .array, subquery.idsPointTo != nil, selected.type?.valueType != .pointer {
      return refuse("does not take a selected string for the id of a pointer in an array", at: here)
    }
    if doubts != nil { noteUntypedKey(of: selected, in: query.className) }
    if behavior.has(.storesColumns) { return columnSelect(selected, in: query, for: path, at: here) }
    if let reason = behavior.obstacle(selecting: selected, for: path) { return refuse(reason, at: here) }
    let mayHoldArray = selected.type == nil || selected.type?.valueType == .array
    if path.keys.count > 1, mayHoldArray { assume(selected, "holds no pointers", at: here) }
    if selected.type == .array, path.column != .array {
      // Outside an Array, the server rejects a selected object.
      assume(selected, "holds no objects", at: here)
    }
    guard selected.keys.count > 1 else {
      let condition = visibleRows(of: query, at: here.entering(query))
      return select(selected.path, where: condition, in: query, for: path, at: here)
    }
    if selected.column == nil || (selected.column == .object && selected.keys.count > 2) {
      assume(selected, "does not run through an array", at: here)
    }
    return selectNested(selected, in: query, for: path, at: here)
  }

  /// Selects a key such as `address.city`. A null `address` would fail the request, so it is selected separately.
  private mutating func selectNested(
    _ selected: ResolvedPath, in query: ResolvedQuery, for path: ResolvedPath, at here: Position
  ) -> Clause {
    // An id is never null, so it needs no branches for the parents.
    var keys: [FieldPath] = []
    if path != .objectId { keys = (1..<selected.keys.count).map { FieldPath(selected.keys[..<$0]) } }
    keys.append(selected.path)

    var inside = here.entering(query)
    inside.copies *= keys.count
    guard inside.copies <= Self.mostCopies else {
      return refuse("would need too many copies of this sub-query", as: .targetLimit, at: here)
    }
    let condition = visibleRows(of: query, at: inside)

    func isNil(_ key: FieldPath) -> Clause {
      .constraint(FieldConstraint(key: key.description, form: .bare(.null), complement: .operators(["$ne": .null])))
    }
    var branches: [Clause] = []
    for key in keys {
      var parts = [condition]
      if key.keys.count > 1 { parts.append(isNil(FieldPath(key.keys.dropLast())).negated) }
      if key != selected.path { parts.append(isNil(key)) }
      branches.append(select(key, where: .all(of: parts), in: query, for: path, at: here))
    }
    return .any(of: branches)
  }

  mutating func select(
    _ selected: FieldPath, where condition: Clause, in query: ResolvedQuery, for path: ResolvedPath, at here: Position
  ) -> Clause {
    let selectedKey = key(for: selected, at: here.entering(query))
    let operand: QueryValue = ["query": Self.json(query.className, condition), "key": .string(selectedKey)]
    if behavior.has(.storesColumns) { return columnInList(path, ["$select": operand], at: here) }
    return .operators(
      key(for: path.path, at: here), ["$select": operand], complement: ["$dontSelect": operand], isAlone: true)
  }

  /// The test that a path points to one of a query's objects.
  private mutating func pointers(_ path: ResolvedPath, to query: ResolvedQuery, at here: Position) -> Clause {
    if let type = path.type, type != .array {
      let target = type.targetClass.map(ExactString.init(_:))
      guard target == ExactString(query.className) else { return .constant(false) }
    }
    guard path.keys.count == 1 else { return nestedPointers(path, to: query, at: here) }
    let operand = Self.json(query.className, visibleRows(of: query, at: here.entering(query)))
    if behavior.has(.storesColumns), !path.isRelation { return columnInList(path, ["$inQuery": operand], at: here) }
    return .constraint(
      FieldConstraint(
        key: key(for: path.path, at: here), form: .operators(["$inQuery": operand]),
        complement: .operators(["$notInQuery": operand]), isAlone: true, isRelation: path.isRelation))
  }

  /// `$inQuery` finds no nested pointer, but its parts are ordinary keys, such as `reviews.user.objectId`.
  private mutating func nestedPointers(_ path: ResolvedPath, to query: ResolvedQuery, at here: Position) -> Clause {
    let mayHoldMany = path.column != .object || path.keys.count > 2
    let oneClass = mayHoldMany ? "points to one class, and " : ""
    assume(path, oneClass + "is no plain object with the keys of a pointer", at: here)
    let condition = visibleRows(of: query, at: here.entering(query))
    let hasId = select(.objectId, where: condition, in: query, for: path.appending(.objectId), at: here)
    let hasClass = equality(path.appending(FieldPath(["className"])), [.string(query.className)], at: here)
    return .all(of: [hasId, hasClass])
  }

  private static func json(_ className: String, _ condition: Clause) -> QueryValue {
    ["className": .string(className), "where": WhereObject.json(condition)]
  }

  /// `relatedTo(pointer('Team', 't01'), 'members')` as `$relatedTo`, or as a `$select` of the members' ids.
  mutating func relatedTo(_ owner: ObjectPointer, key: ExactString, at here: Position) -> Clause {
    if doubts != nil {
      doubts?.insert(.owner(owner))
    } else if behavior.has(.listsMembersOfHiddenOwner) {
      let remedy = "run the query with the client or with fetch, which look at the owner first"
      return refuseColumn("lists the members of a relation even if its owner is hidden; \(remedy)", at: here)
    } else if ResolvedQuery(getting: owner, access: here.access).visibility != .constant(true) {
      return refuse("cannot hold the owner of a relation to a row rule", at: here)
    }
    var className = here.className
    if className.isEmpty { className = catalog?.fields(of: owner.className)?[key]?.targetClass ?? "" }
    if className.isEmpty, here.isNegated || here.hidesRelatedTo {
      return refuse("needs this relation sent as a sub-query, and so the name of the class", as: .classNeeded, at: here)
    }
    let operand: QueryValue = ["object": .pointer(owner), "key": .string(key.text)]
    let members: QueryValue = ["className": .string(className), "where": ["$relatedTo": operand]]
    let select: QueryValue = ["query": members, "key": "objectId"]
    let asSubquery = FieldConstraint(
      key: "objectId", form: .operators(["$select": select]), complement: .operators(["$dontSelect": select]),
      isAlone: true)
    return here.hidesRelatedTo ? .constraint(asSubquery) : .relatedTo(operand, asSubquery: asSubquery)
  }

  /// A test on a Relation key, where the server understands only pointers, and ignores their class.
  mutating func relation(_ path: ResolvedPath, _ test: ValueTest, at here: Position) -> Clause {
    let className = path.column?.targetClass ?? ""
    let onlyMembers = "can ask of a Relation only whether it has certain members"
    if path.keys.count > 1 {
      guard path.keys.count == 2, path.keys[1] == "objectId", case .oneOf(let ids, []) = test,
        ids.allSatisfy({ $0.type == .string })
      else { return refuse(onlyMembers, at: here) }
      let pointers = ids.compactMap(\.string).map {
        QueryValue.pointer(ObjectPointer(className: className, objectId: $0))
      }
      return members(path.firstKey, among: pointers, of: className, at: here)
    }
    switch test {
    case .exists:
      return hasMembers(path, of: className, at: here)
    case .contains(let member, _, _):
      return members(path, among: [member], of: className, at: here)
    case .oneOf(let values, _) where !values.contains { $0.type == .array }:
      let isEmpty = values.contains(.null) ? [hasMembers(path, of: className, at: here).negated] : []
      return .any(of: [members(path, among: values, of: className, at: here)] + isEmpty)
    case .inSubquery(let inner) where inner.value == nil:
      return subquery(path, inner, at: here)
    case .inSubquery(let inner) where inner.value == .path(.objectId) && inner.query.className == className:
      return subquery(path, Subquery(inner.query), at: here)
    case .oneOf, .inSubquery, .ordered, .text, .regex, .hasElementOutside, .within, .encloses, .related, .search,
      .grantsRead:
      return refuse(onlyMembers, at: here)
    }
  }

  /// The test that a Relation has one of the values as a member. Only a pointer to its class can be one.
  private mutating func members(
    _ path: ResolvedPath, among values: [QueryValue], of className: String, at here: Position
  ) -> Clause {
    let pointers = values.filter { $0.pointer?.className == className }
    guard case .constraint(var constraint) = equality(path, pointers, at: here) else { return .constant(false) }
    constraint.isAlone = true
    constraint.isRelation = true
    return .constraint(constraint)
  }

  /// The test that a Relation is not empty: an `$inQuery` for every object of its class.
  mutating func hasMembers(_ path: ResolvedPath, of className: String, at here: Position) -> Clause {
    let message = "Parse Server passes over a Relation's members that were deleted, even for the master key."
    log.report(.serverQuirk, message, at: here.origin)
    let everyObject = ResolvedQuery(className: className, filter: .constant(true), access: here.access)
    return pointers(path, to: everyObject, at: here)
  }
}
