import WhereforeCore

/// The keys that a projection selects, by the slots in which a scan notes their places.
///
/// With it, `--keys name,stats.hp` copies two values from a row's text and decodes nothing else.
final class RowSelection: @unchecked Sendable {
  /// One key that may be written.
  struct Member {
    enum Slot {
      case input(Int)
      case nested(NestedKey)
    }

    let slot: Slot
    /// The key as JSON, with its colon.
    let label: Bytes
    /// What is asked of the value, if not all of it.
    var part: Unmanaged<RowSelection>?
  }

  let tree: ProjectionTree
  /// Nil if a ``Narrowing`` must apply the tree.
  let members: UnsafeBufferPointer<Member>?
  /// For a whole row, the slot of its `__type`.
  let typeSlot: Int?

  init(_ tree: ProjectionTree, members: UnsafeBufferPointer<Member>?, typeSlot: Int? = nil) {
    self.tree = tree
    self.members = members
    self.typeSlot = typeSlot
  }
}

extension ProgramBuilder {
  /// The tree must select keys.
  func selection(of tree: ProjectionTree) -> RowSelection {
    let keys = Narrowing.alwaysReturned.union(tree.selected?.filter(tree.keeps) ?? [])
    let members = keys.map { key in
      let slot = slot(.key(key))
      return member(key, of: tree, in: .input(slot), owner: .input(slot: slot))
    }
    return RowSelection(tree, members: storage.arena.store(members), typeSlot: slot(.key("__type")))
  }

  private func member(
    _ key: ExactString, of tree: ProjectionTree, in slot: RowSelection.Member.Slot, owner: NestedKeys.Owner
  ) -> RowSelection.Member {
    let label = storage.arena.store(text: QueryValue.string(key.text).json + ":")
    let part = tree.below[key].map { storage.retain(RowSelection($0, members: members(of: $0, in: owner))) }
    return RowSelection.Member(slot: slot, label: label, part: part)
  }

  private func members(of tree: ProjectionTree, in owner: NestedKeys.Owner) -> UnsafeBufferPointer<RowSelection.Member>?
  {
    guard let keys = tree.selected?.filter(tree.keeps) else { return nil }
    var members: [RowSelection.Member] = []
    for name in keys {
      guard let key = storage.nestedKeys.key(name, of: owner) else { return nil }
      members.append(member(name, of: tree, in: .nested(key), owner: .nested(number: key.number)))
    }
    return storage.arena.store(members)
  }
}
