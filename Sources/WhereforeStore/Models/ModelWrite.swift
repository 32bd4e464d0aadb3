import Wherefore

/// Works out what a stored object becomes when a model is saved over it: nil unsets, and what the model does not map
/// stays.
///
///     stored {"name":"Ann","nickname":"A","rank":3}, and Player(name: "Bo", nickname: nil)   // {"name":"Bo","rank":3}
struct ModelWrite {
  /// What the model's fetch left out, which the model therefore lacks through no edit.
  let omitted: Omissions.Entry
  let isStored: (ObjectPointer) throws -> Bool

  func apply(_ fields: [(key: ExactString, value: ModelValue)], to stored: QueryObject) throws -> QueryObject {
    let given = fields.filter { key, value in
      guard case .unset = value else { return true }
      return SchemaCatalog.standardFields[key] == nil && !omitted.keys.contains(key)
    }
    return try apply(.fields(given, isComplete: false), to: .object(stored))?.object ?? stored
  }

  private func apply(_ value: ModelValue, to old: QueryValue?) throws -> QueryValue? {
    if let old, old.isRelationMark { return try keepingRelation(old, despite: value) }
    switch value {
    case .unset: return old == .null || old?.pointer.map(omitted.pointers.contains) == true ? old : nil
    case .held(let pointer, _): return .pointer(pointer)
    case .plain(let new, let type): return try old.map { try apply(new, of: type, to: $0) } ?? new
    case .fields(let fields, let isComplete): return try apply(fields, isComplete: isComplete, to: old?.object ?? [:])
    case .array(let elements, let isOrdered):
      let new = try apply(elements, to: old?.array ?? [])
      return !isOrdered && old?.array.map(Set.init) == Set(new) ? old : .array(new)
    }
  }

  private func apply(_ fields: [(key: ExactString, value: ModelValue)], isComplete: Bool, to old: QueryObject) throws
    -> QueryValue
  {
    let olds = old.valuesByKey
    let given = Dictionary(fields) { $1 }
    let keys = (old.members.map(\.key) + fields.map(\.key)).uniqued()
    return .object(
      QueryObject(
        try keys.compactMap { key in
          guard let field = given[key] ?? (isComplete ? .unset : nil) else { return olds[key].map { (key.text, $0) } }
          return try apply(field, to: olds[key]).map { (key.text, $0) }
        }))
  }

  private func apply(_ elements: [ModelValue], to olds: [QueryValue]) throws -> [QueryValue] {
    let partners = ElementMatching.partners(of: elements.map { $0.value() ?? .null }, among: olds)
    let news = try zip(elements, partners).map { element, partner in
      try apply(element, to: partner.map { olds[$0] }) ?? .null
    }
    // Fetched models came by an include, which drops the pointers that it cannot follow.
    let wasIncluded = elements.contains { if case .held(_, let model) = $0 { model?.isFetched == true } else { false } }
    return try news.restoringPointers(of: olds) { try omitted.pointers.contains($0) || wasIncluded && !isStored($0) }
  }

  /// What reads as the same value is left as it is stored: a UUID in lower case, or a set in another order.
  private func apply(_ new: QueryValue, of type: Any.Type, to old: QueryValue) throws -> QueryValue {
    guard new != old else { return old }
    let read = (type as? any Decodable.Type).flatMap { try? ModelReader.plainValue(of: try old.decode($0)) }
    if read == new { return old }
    if let old = old.object, let read = read?.object, let new = new.object {
      return .object(EditedKeys(from: read, to: new).copy(from: new, to: old))
    }
    guard let olds = old.array, let news = new.array else { return new }
    return .array(news.restoringPointers(of: olds, where: omitted.pointers.contains))
  }

  private func keepingRelation(_ mark: QueryValue, despite value: ModelValue) throws(QueryError) -> QueryValue {
    guard let given = value.value(), given.object == nil, given != [] else { return mark }
    throw QueryError(.unstorableObject, "Saving a model cannot change a Relation; use setMembers.")
  }
}
