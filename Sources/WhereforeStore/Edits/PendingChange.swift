import Wherefore

/// The edits of one object that no server has yet, as the request that makes them.
///
///     while let change = try store.nextPendingChange() {
///       let response = try await send(change.kind, change.pointer, change.body.json)
///       try store.markSaved(change, response: response)
///     }
public struct PendingChange: Hashable, Sendable {
  /// What the server is to do, as in `if change.kind == .delete`.
  public enum Kind: Hashable, Sendable {
    /// Make the object, as `POST /classes/Player` does. It has a local id.
    case create
    /// Change some of its keys, as `PUT /classes/Player/p1` does.
    case update
    /// Remove it, as `DELETE /classes/Player/p1` does.
    case delete
  }

  /// The object, such as `ObjectPointer(className: "Player", objectId: "p1")`.
  public let pointer: ObjectPointer

  /// What the server is to do with it, such as `.update`.
  public let kind: Kind

  /// The body of the request, such as `{"nickname":{"__op":"Delete"},"score":2500,"stats.hp":3}`.
  public let body: QueryObject

  /// The object when it was listed, by which later edits are told from these. Nil for a deletion.
  let object: QueryObject?
  let keys: EditedKeys
  /// The keys that name a new object by its local id, or wait for it. They are sent again once it has its real one.
  let unfinished: EditedKeys
}
