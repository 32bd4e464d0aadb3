import WhereforeCore

extension RESTRequest {
  /// The largest skip or limit that the server takes.
  package static let largestCount = Int(Int32.max)

  /// The request for a query. It is to be used only if no error was logged.
  package init(_ query: ResolvedQuery, behavior: ServerBehavior, catalog: SchemaCatalog?, log: inout DiagnosticLog) {
    var writer = WhereWriter(behavior: behavior, catalog: catalog, log: log)
    self = writer.request(for: query)
    log = writer.log
  }
}

// The parameters besides `where`.
extension WhereWriter {
  /// A condition that every object passes, and that keeps the server from estimating their count.
  private static let countedExactly: QueryValue = ["objectId": ["$ne": .null]]

  /// The request for a query or, with a start, for one of its pages.
  mutating func request(for query: ResolvedQuery, from start: PageStart? = nil) -> RESTRequest {
    var top = Position(className: query.className, access: query.access)
    let query = startingAtCursor(query, at: top)
    let shape = query.shape
    top.isCounted = shape.asksForCount
    top.hidesRelatedTo = shape.order.contains { behavior.pagesRelationFirst(whenOrderedBy: $0.path.path) }

    var parameters = QueryObject()
    let rest = start.map { objects(from: $0, in: shape.order, at: top) }
    let condition = condition(of: query, and: rest, at: top)
    if condition != [:] {
      parameters["where"] = condition
    } else if shape.asksForCount, start != nil || behavior.has(.estimatesCountsWildly), !lacksTable(query.className) {
      parameters["where"] = Self.countedExactly
    }
    var sortKeys = behavior.has(.storesColumns) ? columnOrder(of: query, at: top) : order(shape.order, at: top)
    if start != nil, shape.order.needsIdForPaging, shape.page.limit != 0 { sortKeys.append("objectId") }
    if !sortKeys.isEmpty { parameters["order"] = .string(sortKeys.joined(separator: ",")) }
    if shape.page.skip > 0 { parameters["skip"] = min(shape.page.skip, RESTRequest.largestCount).queryValue }
    parameters["limit"] = shape.page.limit.map { min($0, RESTRequest.largestCount).queryValue }
    for (name, keys) in projection(shape.projection, at: top) { parameters[name] = .string(keys) }
    if shape.asksForCount { parameters["count"] = 1 }
    return RESTRequest(className: query.className, parameters: parameters)
  }

  /// The query with its cursor as a condition, which is the only form that the server has for one.
  private mutating func startingAtCursor(_ query: ResolvedQuery, at here: Position) -> ResolvedQuery {
    guard query.shape.page.start != nil else { return query }
    _ = log.attempt { () throws(QueryError) in try query.requirePortableCursor() }
    if query.shape.asksForCount {
      reportRefusal("would count only the objects after the cursor; use a plan", as: .unsupportedOrder, at: here)
    }
    let started = query.startingByCondition { $0.path.keys.count == 1 && $0.path.type?.valueType.isOrdered != false }
    if started.shape.page.start != nil {
      reportRefusal("can go on from a cursor only by keys that hold one plain value", as: .unsupportedOrder, at: here)
    }
    for path in query.shape.order.map(\.path) where path.isUntypedKey && !hasSchema(at: here) {
      assume(path, "is not an array", at: here)
    }
    return started
  }

  mutating func requireOrderAsStored(_ reading: SortReading, of path: ResolvedPath, at here: Position) {
    guard reading != .asStored else { return }
    let reason = "sorts \(path.path.quoted) only as it is stored, with its case and diacritics"
    reportRefusal(reason, as: .unsupportedOrder, at: here)
  }

  /// The terms of the `order` parameter, such as `["-score", "name"]`.
  private mutating func order(_ orderings: [ResolvedQuery.Ordering], at here: Position) -> [String] {
    var sortKeys: [(key: String, isDescending: Bool)] = []
    var arrayCount = 0
    var possibleArrays: [ResolvedPath] = []
    for case .key(let path, let isDescending, let reading) in orderings {
      requireOrderAsStored(reading, of: path, at: here)
      if doubts != nil { noteUntypedKey(of: path, in: here.className) }
      guard let stored = storedOrderKey(path, at: here) else { continue }
      // The server would sort by the last direction that a key is given.
      if sortKeys.contains(where: { $0.key == stored.description }) { continue }
      if behavior.rejectsOrder(by: stored) {
        reportRefusal("cannot order by \(stored.quoted)", as: .unsupportedOrder, at: here)
      }
      if path.column == .array { arrayCount += 1 }
      let isUntyped = path.column == nil && !hasSchema(at: here)
      let isInsideObject = path.column == .object && path.keys.count > 1
      if isUntyped || isInsideObject { possibleArrays.append(path) }
      if path.column == .array, path.keys.dropFirst().contains(where: { $0.arrayIndex != nil }) {
        assume(path, "does not lead into an array of arrays", at: here)
      }
      noteClosedField(path, at: here)
      sortKeys.append((key(for: stored, at: here), isDescending))
    }
    if behavior.has(.failsToOrderByTwoArrays) {
      if arrayCount > 1 { reportRefusal("cannot order by two keys that hold arrays", as: .unsupportedOrder, at: here) }
      if arrayCount + possibleArrays.count > 1, let last = possibleArrays.last {
        assume(last, "and another order key do not both hold arrays", at: here)
      }
    }
    return sortKeys.map { ($0.isDescending ? "-" : "") + $0.key }
  }

  /// The key that sorts on the server as a path does here: `team` for `team.objectId`. Nil if there is none.
  private mutating func storedOrderKey(_ path: ResolvedPath, at here: Position) -> FieldPath? {
    if leavesObject(path, at: here) {
      let reason = "cannot order by \(path.path.quoted), which is held by other objects"
      reportRefusal(reason, as: .unsupportedOrder, at: here)
      return nil
    }
    guard path.keys.count > 1, let column = path.column, column != .array, column != .object else { return path.path }
    guard path.keys.count == 2 else { return nil }
    if column.targetClass != nil, path.keys[1] == "objectId" { return path.firstKey.path }
    if column.targetClass != nil || column == .geoPoint {
      reportRefusal("cannot order by a part of \(path.keys[0].text.quoted)", as: .unsupportedOrder, at: here)
    }
    return nil
  }

  /// Those of the parameters `keys`, `excludeKeys` and `include` that are needed, such as `("keys", "name,score")`.
  mutating func projection(_ projection: Projection, at here: Position) -> [(name: String, keys: String)] {
    // A projection follows pointers, so where they lie is of no concern.
    let doubtsSoFar = doubts
    defer { doubts = doubtsSoFar }
    if behavior.has(.failsToExcludeKeysOfUsers) { checkKeysOfUsers(in: projection, at: here) }
    let narrowing = (projection.selected ?? []) + projection.excluded
    for path in narrowing { checkNarrowing(path, at: here) }
    for path in projection.included where leadsToRowRule(path, at: here) {
      let reason = "cannot hold the included \(path.quoted) to a row rule; use a plan"
      reportRefusal(reason, as: .unsupportedProjection, at: here)
    }
    // A dotted key includes its parents.
    let includesMore = projection.included.count > 1 || narrowing.contains { $0.keys.count > 1 }
    if includesMore, projection.included.contains(Projection.everyPointer) {
      reportRefusal("does not combine * with other included paths; list them all", as: .unsupportedProjection, at: here)
    }

    var parameters: [(name: String, keys: String)] = []
    func add(_ name: String, _ paths: [FieldPath]) {
      var keys: [String] = []
      for path in paths {
        let needsNoCheck = path.keys == ["ACL"] || (name == "include" && path == Projection.everyPointer)
        keys.append(needsNoCheck ? path.description : key(for: path, at: here))
      }
      parameters.append((name, keys.joined(separator: ",")))
    }
    if let selected = projection.selected {
      // The server would include the object that a dotted key narrows, even where its pointer is excluded.
      let shortened = selected.map { path in projection.excluded.first { path.keys.starts(with: $0.keys) } ?? path }
      add("keys", shortened)
    }
    if !projection.excluded.isEmpty { add("excludeKeys", projection.excluded) }
    if !projection.included.isEmpty { add("include", projection.included) }
    return parameters
  }

  private mutating func checkKeysOfUsers(in projection: Projection, at here: Position) {
    for path in projection.excluded where mayReachUsers(path, from: here.className) {
      let reason = "on PostgreSQL fails to exclude a key of a user, as \(path.quoted) may be; select the others"
      reportRefusal(reason, as: .unsupportedProjection, at: here)
    }
    for path in projection.selected ?? [] where path.keys.contains("password") {
      guard mayReachUsers(path, from: here.className) else { continue }
      reportRefusal("on PostgreSQL fails to select a user's password", as: .unsupportedProjection, at: here)
    }
  }

  /// Whether a key of a path may be one of a `_User`. An Array or an Object can hold a pointer to any class.
  private func mayReachUsers(_ path: FieldPath, from className: String) -> Bool {
    var className = className
    for key in path.keys.dropLast() where className != "_User" {
      let type = catalog.storedType(of: key, in: className)
      guard let target = type?.targetClass else { return type == nil || type == .array || type == .object }
      className = target
    }
    return className == "_User"
  }

  /// Whether a path leads through a class of which a row rule hides some objects.
  private func leadsToRowRule(_ path: FieldPath, at here: Position) -> Bool {
    guard let access = here.access, let catalog else { return false }
    for step in catalog.steps(along: path, from: here.className) {
      if let className = step.type?.targetClass, access.beyondACL(of: className) != .constant(true) { return true }
    }
    return false
  }

  /// A dotted key narrows what a pointer leads to, but the server returns an Object field whole.
  private mutating func checkNarrowing(_ path: FieldPath, at here: Position) {
    var className = here.className
    for last in path.keys.indices.dropLast() {
      let parent = ResolvedPath(FieldPath(path.keys[...last]), column: nil)
      let type = catalog?.type(of: path.keys[last], in: className)?.stored
      guard type != .object else {
        let reason = "returns the whole of \(parent.path.quoted), and cannot narrow it"
        return reportRefusal(reason, as: .unsupportedProjection, at: here)
      }
      guard let target = type?.targetClass else { return assume(parent, "holds pointers, not objects", at: here) }
      className = target
    }
  }
}
