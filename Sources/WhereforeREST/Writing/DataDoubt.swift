import WhereforeCore

/// Something that a request takes on trust, and that a client can settle by asking the server.
package enum DataDoubt: Hashable, Sendable {
  /// Nothing gives the type of a key, so `active == 1` is sent as if for a number.
  case type(of: ExactString, className: ExactString)
  /// A dotted key goes on past a value that may be a pointer, as `items.name` goes past `items`. The server would not
  /// follow it.
  case pointers(at: FieldPath, className: ExactString)
  /// The owner in a `relatedTo` is taken to be readable. Before 8.6.80, the server lists the members of any.
  case owner(ObjectPointer)
}

extension WhereWriter {
  /// Notes the keys of a clause that have no known type. A connective is passed over, since its parts come next.
  mutating func noteUntypedKeys(in condition: ResolvedCondition, at here: Position) {
    guard condition.origin != nil else { return }
    ResolvedPart.condition(condition).forEach { part, _ in
      if case .operand(.path(let path)) = part { noteUntypedKey(of: path, in: here.className) }
    }
  }

  mutating func noteUntypedKey(of path: ResolvedPath, in className: String) {
    guard path.element == nil, path.column == nil, let key = path.keys.first else { return }
    guard catalog?.fields(of: className) == nil, behavior.reasonToReject(key: FieldPath([key])) == nil else { return }
    doubts?.insert(.type(of: key, className: ExactString(className)))
  }

  /// Notes each value that a dotted key goes past. An Object field is itself no pointer, though it may hold one.
  mutating func noteHolders(on path: FieldPath, at here: Position) {
    guard let first = path.keys.first, let column = catalog.storedType(of: first, in: here.className) else { return }
    for end in path.keys.indices.dropFirst(column == .array ? 1 : 2) where path.keys[end].leavesPointer {
      doubts?.insert(.pointers(at: FieldPath(path.keys[..<end]), className: ExactString(here.className)))
    }
  }
}

extension RESTRequest {
  /// The request for any one object of a class, which shows the types of the keys that it has, and every Relation.
  package static func sample(of className: String) -> RESTRequest { sample(of: className, where: nil, keys: nil) }

  /// The request for one object that has a value under a key. A column has one type, so that value shows it.
  package static func sample(of className: String, having key: String, database: ParseDatabase) -> RESTRequest {
    guard !database.behavior.has(.storesColumns) else {
      return sample(of: className, where: [key: ["$exists": true]], keys: key)
    }
    // An array that holds a null fails the first test.
    let hasValue: QueryValue = ["$or": [[key: ["$ne": .null]], [key + ".0": ["$exists": true]]]]
    return sample(of: className, where: hasValue, keys: key)
  }

  /// The request for one object that has a pointer at a path.
  package static func sample(of className: String, withPointerAt path: FieldPath) -> RESTRequest {
    sample(of: className, where: [path.description + ".__type": "Pointer"], keys: "objectId")
  }

  private static func sample(of className: String, where condition: QueryValue?, keys: String?) -> RESTRequest {
    var parameters: QueryObject = ["order": "objectId", "limit": 1]
    parameters["where"] = condition
    parameters["keys"] = keys?.queryValue
    return RESTRequest(className: className, parameters: parameters)
  }
}
