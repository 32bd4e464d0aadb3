import WhereforeCore

/// Writes a whole command: a `find` where that says everything, and otherwise an `aggregate`.
struct CommandWriter {
  enum Output {
    case objects
    /// One document such as `{"count":3}`, or none if nothing matches.
    case count
  }

  let context: MongoContext

  func command(_ output: Output, of query: ResolvedQuery) -> MongoValue {
    let collection = context.collection(of: query.className)
    let writer = MatchWriter(context: context)
    let matches = output == .count ? writer.matches(of: query, mayUseEntry: true) : writer.page(of: query)
    let scope = matches.scope
    guard output == .objects else {
      scope.add(["$count": "count"])
      return aggregate(matches, in: collection)
    }
    let shape = ShapeWriter(expressions: ExpressionWriter(scope: scope, access: query.access), of: query).shape()
    if let options = matches.findOptions, shape.computed.isEmpty, scope.scratchFields.isEmpty,
      context.subqueries.stages.isEmpty
    {
      let projection = shape.projection.isEmpty ? [] : [MongoValue.Field("projection", .document(shape.projection))]
      return finished([.init("find", collection), .init("filter", matches.filter.document)] + projection + options)
    }
    if !shape.computed.isEmpty { scope.add(["$set": .document(shape.computed)]) }
    let scratch = shape.listsWhatIsKept ? [] : scope.scratchFields.map { MongoValue.Field($0, 0) }
    if !(shape.projection + scratch).isEmpty { scope.add(["$project": .document(shape.projection + scratch)]) }
    return aggregate(matches, in: collection)
  }

  /// The filter of a `find`, for a condition that reads no other document.
  func filter(of query: ResolvedQuery) -> MongoValue {
    // A class that the layout cannot have is refused, though a filter does not name it.
    _ = context.collection(of: query.className)
    let matches = MatchWriter(context: context).matches(of: query)
    if matches.scope.hasStages || !context.subqueries.stages.isEmpty {
      let remedy = query.className.isEmpty ? "name the class to get a whole command" : "write the whole command"
      context.refuse("The condition reads other documents, which a filter cannot; \(remedy).")
    }
    return matches.filter.document
  }

  private func aggregate(_ matches: Matches, in collection: MongoValue) -> MongoValue {
    var stages = matches.stages
    if !context.subqueries.stages.isEmpty {
      let results = SubqueryWriter(context: context).lookup(of: matches, into: "result")
      // MongoDB streams a `$lookup` that is unwound at once, so the results need not fit in one document.
      stages =
        SubqueryList.carrier + context.subqueries.stages + [
          results, ["$unwind": "$result"], ["$replaceWith": "$result"],
        ]
    }
    return finished([.init("aggregate", collection), .init("pipeline", .array(stages)), .init("cursor", [:])])
  }

  private func finished(_ fields: [MongoValue.Field]) -> MongoValue {
    // A plain collection may have a collation of its own, under which "cafe" could equal "Café".
    .document(context.storage.isParse ? fields : fields + [.init("collation", ["locale": "simple"])])
  }
}
