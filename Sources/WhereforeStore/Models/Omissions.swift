import Wherefore

/// What the last fetch of each model left out: pointers that an include could not follow, and keys that the viewer
/// may not read. The model has nil there, and saving it must not take that for an edit.
final class Omissions: @unchecked Sendable {
  struct Entry {
    var keys: Set<ExactString> = []
    var pointers: Set<ObjectPointer> = []
  }

  private let lock = Lock()
  /// Only for the objects that lacked something.
  private var entries: [ObjectPointer: Entry] = [:]

  subscript(pointer: ObjectPointer) -> Entry { lock.holding { entries[pointer] ?? Entry() } }

  /// Compares results, and the objects that they include, with what is stored.
  func note(_ results: [QueryObject], of query: ObjectQuery, as viewer: Viewer, reader: StoreReader) throws {
    let mayLackKeys = !viewer.ignoresACLs && !reader.protectedKeys(of: query.className).isEmpty
    let isShaped = query.projection != Projection() || mayLackKeys
    guard isShaped || lock.holding({ !entries.isEmpty }) else { return }
    var found: [ObjectPointer: Entry] = [:]
    var waiting = results.map { (className: query.className, object: $0) }
    while let (className, shown) = waiting.popLast() {
      let pointer = ObjectPointer(className: className, objectId: shown.objectId ?? "")
      var entry = found[pointer] ?? Entry()
      if isShaped, let stored = try reader.storedObject(pointer) {
        entry.keys.formUnion(
          reader.protectedKeys(of: className).filter { shown[$0.text] == nil && stored[$0.text] != nil })
        entry.pointers.formUnion(Set(stored.pointers).subtracting(shown.pointers))
      }
      found[pointer] = entry
      waiting += shown.members.flatMap(\.value.includedObjects)
    }
    lock.holding {
      for (pointer, entry) in found { entries[pointer] = entry.keys.isEmpty && entry.pointers.isEmpty ? nil : entry }
    }
  }
}

extension QueryValue {
  fileprivate var includedObjects: [(className: String, object: QueryObject)] {
    guard let includedClass, let object else { return children.flatMap(\.includedObjects) }
    return [(includedClass, object)]
  }
}
