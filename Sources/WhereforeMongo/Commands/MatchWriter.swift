import WhereforeCore

/// The documents of one collection that a query picks.
struct Matches {
  /// The stages that follow the filter.
  let scope: Scope
  /// The tests that need only the document. They come first, where an index or the shard key can serve them.
  var filter: Filter
  /// The sub-query by whose values the documents are found.
  var entry: SubqueryWriter.Entry?
  /// The `sort`, `skip` and `limit` of a `find` that gives the same, if the stages do no more than that.
  var findOptions: [MongoValue.Field]?

  var stages: [MongoValue] { (filter.truth == true ? [] : [["$match": filter.document]]) + scope.stages }
}

/// Writes which documents a query picks: those that the viewer may read, that pass, and that are on the page.
struct MatchWriter {
  let context: MongoContext

  /// The matches, in order and cut to the page.
  func page(of query: ResolvedQuery) -> Matches {
    _ = context.log.attempt { () throws(QueryError) in try query.requirePortableCursor() }
    SubqueryWriter(context: context).checkCursor(of: query)
    var query = query.startingByCondition { OrderWriter.holdsOneType($0, of: query.className, in: context.storage) }
    let page = query.shape.page
    // To MongoDB, a limit of 0 is none.
    if page.limit == 0 { query.filter = .constant(false) }
    var matches = matches(of: query, mayUseEntry: true)
    let sort = OrderWriter(expressions: ExpressionWriter(scope: matches.scope, access: query.access)).sort(query.shape)
    var options: [MongoValue.Field] = []
    if !sort.isEmpty { options.append(.init("sort", .document(sort))) }
    if page.skip > 0 { options.append(.init("skip", .integer(Int64(page.skip)))) }
    // MongoDB adds the two, and no collection has more documents than this.
    if let limit = page.limit, limit > 0 { options.append(.init("limit", .integer(min(Int64(limit), 1 << 53)))) }
    if !matches.scope.hasStages { matches.findOptions = options }
    for option in options { matches.scope.add(["$" + option.name: option.value]) }
    return matches
  }

  /// The matches in any order. An ``Matches/entry`` needs a `$lookup` of its own to run in.
  func matches(of query: ResolvedQuery, mayUseEntry: Bool = false) -> Matches {
    let scope = Scope(query.className, in: context)
    var matches = Matches(scope: scope, filter: .constant(true))
    guard isDescribed(query) else {
      // A class that does not exist has no objects. One that does exist may have secrets, and types that do not show.
      matches.filter = .expression(context.stop(because: "the schema lacks the class \(query.className.quoted)"))
      return matches
    }
    let rules = FilterWriter(expressions: ExpressionWriter(scope: scope, access: query.access?.forRules))
    var tests = FilterWriter(expressions: ExpressionWriter(scope: scope, access: query.access))
    tests.visibility = { rules.expressions.truth(of: query.visibility) }
    var plain: [Filter] = []
    for (writer, condition) in [(rules, query.visibility), (tests, query.filter)] {
      var withLookups: [Filter] = []
      for part in condition.partsOfAll ?? [condition] {
        let part = writer.expressions.askingJoinRows(part)
        if mayUseEntry, matches.entry == nil,
          let entry = SubqueryWriter(context: context).entry(for: part, in: query.className)
        {
          matches.entry = entry
          SubqueryWriter(context: context).checkUUIDs(of: entry, in: query.className) { writer.filter(for: part) }
          continue
        }
        let earlierReads = scope.reads
        let filter = writer.filter(for: part)
        // A test that has read a looked-up object must follow its `$lookup`.
        if scope.reads > earlierReads { withLookups.append(filter) } else { plain.append(filter) }
      }
      scope.add(matching: .all(of: withLookups))
    }
    matches.filter = .all(of: plain)
    return matches
  }

  private func isDescribed(_ query: ResolvedQuery) -> Bool {
    guard context.storage.isParse, !query.className.isEmpty else { return true }
    // Join rows have no ACL to say who may read them.
    if JoinClass(name: query.className) != nil { return query.access == nil }
    return context.storage.catalog?.lacks(query.className) != true
  }
}
