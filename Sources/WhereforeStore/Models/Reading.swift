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
