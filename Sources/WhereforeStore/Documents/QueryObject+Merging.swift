import Wherefore

// How a stored object changes when another copy of it arrives, or an object that it names gets its real id.
extension QueryObject {
  /// This object with a newer copy's keys, which may be only some of them. An ACL is one value, so that a reader who
  /// was taken off it does not stay.
  func merging(_ newer: QueryObject) -> QueryObject {
    var merged = merging(newer, arraysMayHaveChanged: wasUpdated(before: newer))
    if let acl = newer["ACL"] { merged["ACL"] = acl }
    return merged
  }

  private func merging(_ newer: QueryObject, arraysMayHaveChanged: Bool) -> QueryObject {
    let older = valuesByKey
    let merged = newer.members.map { member -> (String, QueryValue) in
      guard let old = older[member.key] else { return (member.key.text, member.value) }
      if let old = old.object, let new = member.value.object, old["__type"] == new["__type"] {
        return (member.key.text, .object(old.merging(new, arraysMayHaveChanged: arraysMayHaveChanged)))
      }
      return (member.key.text, !arraysMayHaveChanged && member.value.isProjection(of: old) ? old : member.value)
    }
    return QueryObject(members.map { ($0.key.text, $0.value) } + merged)
  }

  /// Stored dates are text that sorts in order of time.
  func wasUpdated(before other: QueryObject) -> Bool {
    guard let mine = self["updatedAt"]?.string, let theirs = other["updatedAt"]?.string else { return false }
    return mine.utf8.lexicographicallyPrecedes(theirs.utf8)
  }

  /// The object with one pointer in place of another. A user is also named in ACLs.
  func replacing(_ old: ObjectPointer, with new: ObjectPointer) -> QueryObject {
    var object = QueryObject(map { ($0.key, $0.value.replacing(old, with: new)) })
    if old.className == "_User", var acl = object["ACL"]?.object, let rights = acl[old.objectId] {
      (acl[old.objectId], acl[new.objectId]) = (nil, acl[new.objectId] ?? rights)
      object["ACL"] = .object(acl)
    }
    return object
  }

  fileprivate var valuesByKey: [ExactString: QueryValue] { Dictionary(members.map { ($0.key, $0.value) }) { $1 } }
}

extension QueryValue {
  var pointers: [ObjectPointer] { pointer.map { [$0] } ?? children.flatMap(\.pointers) }

  /// Whether this is the other value with some keys left out, as selecting `items.name` leaves an array of objects.
  fileprivate func isProjection(of whole: QueryValue) -> Bool {
    switch (self, whole) {
    case (.array(let parts), .array(let wholes)): return parts.elementsEqual(wholes) { $0.isProjection(of: $1) }
    case (.object(let part), .object(let whole)):
      let values = whole.valuesByKey
      return part.members.allSatisfy { values[$0.key].map($0.value.isProjection) == true }
    default: return self == whole
    }
  }

  fileprivate func replacing(_ old: ObjectPointer, with new: ObjectPointer) -> QueryValue {
    switch self {
    case .pointer(old): .pointer(new)
    case .array(let elements): .array(elements.map { $0.replacing(old, with: new) })
    case .object(let object): .object(QueryObject(object.map { ($0.key, $0.value.replacing(old, with: new)) }))
    default: self
    }
  }
}
