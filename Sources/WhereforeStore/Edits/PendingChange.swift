import Wherefore

/// The edits of one object that no server has yet, as the request that makes them.
///
///     while let change = try store.pendingChanges().first {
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

  fileprivate init(_ pointer: ObjectPointer, object: QueryObject?, edited: EditedKeys) {
    self.pointer = pointer
    self.object = object
    keys = pointer.isLocal ? .whole : edited
    guard let object else {
      kind = .delete
      body = [:]
      return
    }
    kind = pointer.isLocal ? .create : .update
    body = QueryObject(keys.requestFields(for: object.keeping { key, _ in key != "objectId" && !key.isTimestampKey }))
  }
}

extension StoreReader {
  /// New objects come first, since the others may point to them.
  func pendingChanges() throws -> [PendingChange] {
    let sql = "SELECT name, objectId, keys FROM edits JOIN classes ON classes.id = class ORDER BY edits.id"
    let changes = try connection.rows(sql) { edit in
      let pointer = ObjectPointer(className: edit.text(0), objectId: edit.text(1))
      let edited = EditedKeys(stored: .object(try edit.object(2)))
      return PendingChange(pointer, object: try storedObject(pointer), edited: edited)
    }
    return Self.targetsFirst(changes.filter { $0.kind == .create }) + changes.filter { !$0.pointer.isLocal }
  }

  /// Puts each after the new objects that it points to. Of some that point to each other, the latest goes first.
  private static func targetsFirst(_ changes: [PendingChange]) -> [PendingChange] {
    var unvisited = Dictionary(changes.map { ($0.pointer, $0) }) { first, _ in first }
    var ordered: [PendingChange] = []
    var open: [(change: PendingChange, targets: [ObjectPointer])] = []
    func visit(_ pointer: ObjectPointer) {
      if let change = unvisited.removeValue(forKey: pointer) { open.append((change, change.body.pointers.reversed())) }
    }
    for change in changes {
      visit(change.pointer)
      while !open.isEmpty {
        if let target = open[open.count - 1].targets.popLast() {
          visit(target)
        } else {
          ordered.append(open.removeLast().change)
        }
      }
    }
    return ordered
  }
}
