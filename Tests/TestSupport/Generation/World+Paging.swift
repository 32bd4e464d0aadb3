import Wherefore

extension World {
  /// A query for every `Item`, in an order of up to three keys that the objects hold themselves.
  package func query(orderedBy random: inout SeededRandom) -> ObjectQuery {
    let items = objects["Item"] ?? []
    let keys = Self.keys.filter { key in
      type(of: key, in: "Item")?.isRelation != true && !items.contains { $0[key]?.object?["__type"] == "Relation" }
    }
    let terms = random.some(0...3) { $0.pick(["", "-"]) + $0.pick(keys + ["createdAt"]) + $0.pick(["", "", "[cd]"]) }
    return ObjectQuery("Item").order(by: SortKey.list(terms.joined(separator: ",")))
  }

  /// The ids on all of a query's pages, each asked for by the cursor of the one before. Nil if one is refused.
  package func pages(of query: ObjectQuery, size: Int, answer: (ObjectQuery) throws -> [String]?) throws -> [String]? {
    let objects = objects[query.className] ?? []
    var found: [String] = []
    var cursor: QueryCursor?
    repeat {
      let page = query.after(cursor).limit(size)
      guard let ids = try answer(page) else { return nil }
      found += ids
      let last = objects.first { $0.objectId == ids.last }
      // As text, which is how a cursor travels.
      cursor = try last.map { try QueryCursor(page.cursor(after: $0).description) }
    } while cursor != nil && found.count <= objects.count
    return found
  }
}
