import WhereforeCore

/// Applies a projection with the objects that were fetched so far, and notes those still wanted.
///
/// Including `team.coach` takes three walks over the results: the first wants the teams, and the second their coaches.
struct Narrowing {
  /// The keys that a stored object keeps whatever is selected. So do its Relations.
  static let alwaysReturned = Set(SchemaCatalog.standardFields.keys).union(["__type", "className"])

  let isConfidential: Bool
  /// Nil for an object that is gone or hidden.
  var fetched: [ObjectPointer: QueryObject?] = [:]
  var wanted: Set<ObjectPointer> = []

  mutating func narrow(result: QueryValue, to shape: ProjectionTree) -> QueryValue {
    result.object.map { .object(narrow($0, to: shape, isStored: true)) } ?? result
  }

  private mutating func narrow(_ object: QueryObject, to shape: ProjectionTree, isStored: Bool) -> QueryObject {
    var fields: [(String, QueryValue)] = []
    for member in object.members {
      let isFollowed = shape.includesAll && (member.value.type == .pointer || member.value.type == .array)
      let isAsked =
        (isFollowed || shape.selected?.contains(member.key) != false) && !shape.excluded.contains(member.key)
      guard isAsked || isStored && isAlwaysReturned(member) else { continue }
      guard let below = shape.below[member.key] ?? (isFollowed ? .whole : nil) else {
        fields.append((member.key.text, isConfidential ? member.value.withoutIncludedObjects : member.value))
        continue
      }
      if let value = expand(member.value, by: below) { fields.append((member.key.text, value)) }
    }
    return QueryObject(fields)
  }

  private func isAlwaysReturned(_ member: QueryObject.Member) -> Bool {
    if member.key == "ACL" || member.value.object?["__type"] == "Relation" { return !isConfidential }
    return Self.alwaysReturned.contains(member.key)
  }

  /// Nil for a pointer that leads nowhere.
  mutating func expand(_ value: QueryValue, by shape: ProjectionTree) -> QueryValue? {
    switch value {
    case .array(let elements): return .array(elements.compactMap { expand($0, by: shape) })
    case .object(let object) where object["__type"] != "Relation":
      return .object(narrow(object, to: shape, isStored: value.includedPointer != nil))
    case .pointer(let pointer):
      guard let known = fetched[pointer] else {
        wanted.insert(pointer)
        return value
      }
      guard let target = known else { return nil }
      var object = narrow(target, to: shape, isStored: true)
      object["__type"] = "Object"
      object["className"] = .string(pointer.className)
      return .object(object)
    default: return value
    }
  }
}
