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

  let view: View
  /// With the objects that it included.
  let shown: QueryObject
  /// All of it, with pointers for those.
  let object: QueryObject
  let hidden: HiddenParts
  let transaction: Int?
  /// The keys that were changed since, by the model that was passed to `save`. Setting one back is an edit too.
  var saved: [ObjectPointer: EditedKeys] = [:]
  /// The keys that were handed out with other values too, which a model may have begun with.
  var disputed = EditedKeys.nothing
}

/// What a fetch left out: pointers that an include could not follow, and keys that the viewer may not read. A model has
/// nil there, and saving it must not take that for an edit.
struct HiddenParts: Equatable {
  var keys: Set<ExactString> = []
  var pointers: Set<ObjectPointer> = []

  var isEmpty: Bool { keys.isEmpty && pointers.isEmpty }
}

extension StoreReader {
  /// A reading of each result, and of each object that they include, if `isWanted`.
  func readings(
    of results: [QueryObject], className: String, view: Reading.View, transaction: Int?, areCached: Bool,
    isWanted: (ObjectPointer) -> Bool
  ) throws -> [(ObjectPointer, Reading)] {
    let mayLackKeys = !view.viewer.ignoresACLs && !protectedKeys(of: className).isEmpty
    let isShaped = view.projection != Projection() || mayLackKeys
    var readings: [(ObjectPointer, Reading)] = []
    var seen: [[ExactString]: Set<ObjectPointer>] = [:]
    var waiting = results.map { Inclusion(className: className, object: $0, path: []) }
    while let next = waiting.popLast() {
      let pointer = ObjectPointer(className: next.className, objectId: next.object.objectId ?? "")
      guard seen[next.path, default: []].insert(pointer).inserted else { continue }
      if isShaped || areCached {
        waiting += next.object.members.flatMap { $0.value.inclusions(at: next.path + [$0.key]) }
      }
      guard isWanted(pointer) else { continue }
      let stored = isShaped ? try storedObject(pointer) : next.object
      guard let object = areCached ? storedForm(of: next) : stored else { continue }
      var view = view
      view.path = next.path
      let hidden = isShaped ? parts(of: stored ?? [:], hiddenIn: next) : HiddenParts()
      let reading = Reading(view: view, shown: next.object, object: object, hidden: hidden, transaction: transaction)
      readings.append((pointer, reading))
    }
    // An object that is both a result and included is last as a result.
    return readings.filter { !$1.view.path.isEmpty } + readings.filter { $1.view.path.isEmpty }
  }

  private func parts(of stored: QueryObject, hiddenIn shown: Inclusion) -> HiddenParts {
    HiddenParts(
      keys: protectedKeys(of: shown.className).filter { shown.object[$0.text] == nil && stored[$0.text] != nil },
      pointers: Set(stored.pointers).subtracting(shown.object.pointers))
  }

  /// Nil for a cached object that the store could not hold.
  private func storedForm(of shown: Inclusion) -> QueryObject? {
    let levels = options.limits.rowNesting
    return try? StoredForm(shown.object, className: shown.className, directory: directory, levels: levels).object
  }
}

struct Inclusion {
  let className: String
  let object: QueryObject
  let path: [ExactString]
}

extension QueryValue {
  /// The included objects in this value, but none from inside those.
  func inclusions(at path: [ExactString]) -> [Inclusion] {
    guard let object else { return children.flatMap { $0.inclusions(at: path) } }
    if let includedClass { return [Inclusion(className: includedClass, object: object, path: path)] }
    return object.members.flatMap { $0.value.inclusions(at: path + [$0.key]) }
  }
}
