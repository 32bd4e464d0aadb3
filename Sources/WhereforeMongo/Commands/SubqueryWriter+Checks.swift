import WhereforeCore

// Stages that stop a command on a plain collection, where no single document of its own would show the need.
extension SubqueryWriter {
  /// An entry passes over a document that has one of its set's UUIDs in the other form. So if the set has any, this
  /// runs the entry's own test, which stops there, on the documents that have that other form. Nothing reads the result.
  func checkUUIDs(of entry: Entry, in className: String, by test: () -> Filter) {
    guard entry.mayHoldUUIDs else { return }
    for form in UUIDForm.allCases {
      let stage = lookup(into: context.freshName("check")) {
        context.subqueries.reads.append(entry.set)
        let search = Matches(
          scope: Scope(className, in: context), filter: .all(of: [form.other.filter(on: entry.field), test()]))
        search.scope.add(["$count": "count"])
        // The search would read documents even under a test that is false for all, so a carrier of its own starts it.
        let gate = Scope(className, in: context)
        SubqueryList.carrier.forEach(gate.add)
        gate.add(matching: .expression(.isIn(.string("$$" + entry.set), form.mark)))
        let collection = context.collection(of: className)
        gate.add(["$lookup": ["from": collection, "pipeline": .array(search.stages), "as": "found"]])
        return Matches(scope: gate, filter: .constant(true))
      }
      context.subqueries.stages.append(stage)
    }
  }

  /// MongoDB sorts strings, ObjectIds and UUIDs apart, and a cursor has each as text. So it would skip or repeat
  /// documents if a key had two of them. This looks for one document of each, which an index finds at once.
  func checkCursor(of query: ResolvedQuery) {
    guard !context.storage.isParse, query.shape.page.start != nil else { return }
    var visible = query
    visible.filter = .constant(true)
    for case .key(let path, _, .asStored) in query.shape.order {
      guard let key = path.keys.only, let field = try? context.storage.field(key, of: query.className),
        field.type == .string
      else { continue }
      let found = (["string"] + Identifier.allCases.map(\.bsonType)).map { type in
        firstDocument(of: visible, passing: .test(field.name, "$type", type))
      }
      let isMixed = MongoValue.compare(.op("$size", ["$concatArrays": .array(found)]), .greater, 1)
      let stop = context.stop(because: "a cursor's key mixes strings, ObjectIds or UUIDs")
      context.subqueries.stages.append(["$match": ["$expr": .when(isMixed, stop, else: true)]])
    }
  }

  /// A list on the carrier, which is empty unless some match of a query passes a filter.
  private func firstDocument(of query: ResolvedQuery, passing filter: Filter) -> MongoValue {
    let name = context.freshName("check")
    let stage = lookup(into: name) {
      var matches = MatchWriter(context: context).matches(of: query)
      matches.filter = .all(of: [matches.filter, filter])
      matches.scope.add(["$limit": 1])
      matches.scope.add(["$count": "count"])
      return matches
    }
    context.subqueries.stages.append(stage)
    return .string("$" + name)
  }
}
