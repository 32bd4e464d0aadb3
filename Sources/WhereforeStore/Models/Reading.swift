import Wherefore

/// One time that an object was handed out, so that a model which was made of it can be compared with it when saved.
struct Reading {
  /// What decides how much of the object was shown.
  struct View: Hashable {
    /// The type of the query's models. Nil for an untyped query.
    let model: ObjectIdentifier?
    let viewer: Viewer
    let projection: Projection
    /// The keys under which the object was included. Empty for a result.
    var path: [ExactString] = []
  }

  /// What tells the models of one object apart.
  enum Copy: Hashable {
    case instance(ObjectIdentifier)
    case heldBy(ObjectPointer)
    /// A value that is passed to `save` may be any of them, so it is taken for the one that was saved last.
    case anyValue
  }

  let view: View
  /// With the objects that it included.
  let shown: QueryObject
  /// All of it, with pointers for those.
  let object: QueryObject
  let hidden: HiddenParts
  /// Also what was hidden from the earlier readings that this one took the place of.
  var everHidden: HiddenParts
  let transaction: Int?
  /// The object as each of its models last saved it, and the last transaction that saved one.
  var saved: [Copy: QueryObject] = [:]
  var savingTransaction: Int?
  /// The keys that a model may have begun with other values for, and that are therefore always written.
  var disputed = EditedKeys.nothing
  /// Whether the server has deleted the object since.
  var isDeleted = false
}

/// What a fetch left out: pointers that an include could not follow, and keys that the viewer may not read. A model has
/// nil there, and saving it must not take that for an edit.
struct HiddenParts: Equatable {
  var keys: Set<ExactString> = []
  var links: Set<PlacedPointer> = []

  var isEmpty: Bool { keys.isEmpty && links.isEmpty }

  func union(_ other: HiddenParts) -> HiddenParts {
    HiddenParts(keys: keys.union(other.keys), links: links.union(other.links))
  }
}

/// A pointer, or an included object, and the keys that lead to it.
struct PlacedPointer: Hashable {
  let path: [ExactString]
  let pointer: ObjectPointer

  static func all(in object: QueryObject, where test: (QueryValue) -> Bool = { _ in true }) -> Set<PlacedPointer> {
    func find(in value: QueryValue, at path: [ExactString]) -> [PlacedPointer] {
      if let pointer = value.pointer ?? value.includedPointer {
        return test(value) ? [PlacedPointer(path: path, pointer: pointer)] : []
      }
      guard let object = value.object else { return value.children.flatMap { find(in: $0, at: path) } }
      return object.members.flatMap { find(in: $0.value, at: path + [$0.key]) }
    }
    return Set(object.members.flatMap { find(in: $0.value, at: [$0.key]) })
  }
}
