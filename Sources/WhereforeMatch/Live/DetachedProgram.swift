import WhereforeCore

/// A ``Screen`` as the steps of a ``Program``, without all that a program needs to scan text or to read other objects.
///
/// So `wins > losses` takes a few hundred bytes, and not eight thousand. A path that leaves the object ends in a fault.
final class DetachedProgram: @unchecked Sendable {
  /// All that lies in the arena.
  struct Code {
    let keys: UnsafeBufferPointer<RowKey>
    /// Empty if the ACL is not tested.
    let readers: UnsafeBufferPointer<Bytes>
    let retained: [AnyObject]
    let entry: Step.Target
    let levels: Int

    init(_ screen: Screen, executor: Executor, in arena: inout Arena) throws {
      var builder = ProgramBuilder(executor: executor, className: screen.className)
      builder.isDetached = true
      let storage = builder.storage
      swap(&storage.arena, &arena)
      defer { swap(&storage.arena, &arena) }
      let filter = try builder.compile(screen.filter, ifTrue: .accept, ifFalse: .reject)
      entry = try builder.compile(screen.rule, ifTrue: filter, ifFalse: .reject)
      keys = storage.arena.map(storage.inputs) { RowKey($0, in: &$1) }
      let tested = screen.audience.map { $0.mayGainRoles ? [] : $0.readers } ?? []
      readers = storage.arena.map(tested) { $1.store(text: $0.text) }
      retained = storage.retained
      levels = builder.levels
    }
  }

  private let code: Code
  private let arena: Arena

  init(_ screen: Screen, executor: Executor) throws {
    var arena = try Arena.fitting { _ = try Code(screen, executor: executor, in: &$0) }
    code = try Code(screen, executor: executor, in: &arena)
    self.arena = arena
  }

  func passes(_ object: Cell, on evaluator: inout Evaluator) throws(QueryError) -> Bool {
    guard try object.isReadable(byOneOf: code.readers) else { return false }
    evaluator.load(entry: code.entry, levels: code.levels)
    return try evaluator.matches(KeyedRow(object: object, keys: code.keys))
  }
}

extension Cell {
  /// Whether this object's ACL lets one of the readers read it. With no readers, the ACL is not tested.
  func isReadable(byOneOf readers: UnsafeBufferPointer<Bytes>) throws(QueryError) -> Bool {
    guard !readers.isEmpty else { return true }
    guard DumpedACL.key.text.withBytes(member(named:)).isMissing else { throw DumpedACL.fault }
    return member(named: Bytes(literal: "ACL")).grantsRead(toOneOf: readers)
  }
}
