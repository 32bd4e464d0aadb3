import Wherefore

/// A record of one time that an object was handed out, such as the player `p1` in a `fetch` for the user `u1`.
///
/// When a model is saved, it is compared with the reading that it came from.
struct Reading {
  /// What decides how much of the object was shown, such as `keys=name` for an anonymous viewer.
  struct View: Hashable {
    /// The type of the query's models. Nil for an untyped query.
    let model: ObjectIdentifier?
    let viewer: Viewer
    let projection: Projection
    /// The keys under which the object was included. Empty for a result.
    var path: [ExactString] = []
  }

  /// Tells the models of one object apart, such as two `Team` instances that both have the id `t1`.
  enum Copy: Hashable {
    /// An instance of a class, such as one `Team`, by its identity.
    case instance(ObjectIdentifier)
    /// A struct that another model holds, such as the team of the player `p1`, by the model that was saved.
    case heldBy(ObjectPointer)
    /// A struct that is passed to `save`, such as a `Player`. It has no identity, so it is taken for the last one
    /// saved.
    case anyValue
  }

  let view: View
  /// The object as it was handed out, with the objects that it included.
  let shown: QueryObject
  /// The whole object as it was stored, with pointers for the included objects.
  let object: QueryObject
  let hidden: HiddenParts
  /// `hidden`, and what was hidden from the earlier readings that this one replaced.
  var everHidden: HiddenParts
  let transaction: Int?
  /// The object as each of its models last saved it, and the last transaction that saved one.
  var saved: [Copy: QueryObject] = [:]
  var savingTransaction: Int?
  /// The keys that a model may have begun with other values for, and that are therefore always written.
  var disputed = EditedKeys.nothing
  /// The object as it was before each update that an observer gave since the last fetch or save, the latest last.
  /// Nobody asked for those updates, so a model from before them may still be being edited.
  var superseded: [QueryObject] = []
  /// Whether the server has deleted the object since.
  var isDeleted = false
}
