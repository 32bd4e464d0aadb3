import WhereforeCore

/// A ``Screen`` as the steps of a ``Program``, without all that a program needs to scan text or to read other objects.
///
/// So `score > 1000` takes a few hundred bytes, and not eight thousand. A path that leaves the object ends in a fault.
final class DetachedProgram: @unchecked Sendable {
  private struct Row: RowReader {
    let object: Cell
    let keys: UnsafeBufferPointer<RowKey>

    func input(_ slot: Int, _ scratch: inout Scratch) -> Cell { keys[slot].value(in: object, &scratch) }
  }

  /// All that lies in the arena.
  private struct Code {
    let keys: UnsafeBufferPointer<RowKey>
    /// Empty if the ACL is not tested.
    let readers: UnsafeBufferPointer<Bytes>
    let retained: [AnyObject]
    let entry: Step.Target
    let levels: Int32
  }

  private let code: Code
  let isExact: Bool
  private let arena: Arena

  init(_ screen: Screen, executor: Executor) throws {
    var arena = try Arena.fitting { _ = try Self.compile(screen, executor: executor, in: &$0) }
    code = try Self.compile(screen, executor: executor, in: &arena)
    isExact = screen.isExact
    self.arena = arena
  }

  private static func compile(_ screen: Screen, executor: Executor, in arena: inout Arena) throws -> Code {
    var builder = ProgramBuilder(executor: executor, className: screen.className)
    builder.isDetached = true
    let storage = builder.storage
    swap(&storage.arena, &arena)
    defer { swap(&storage.arena, &arena) }
    let filter = try builder.compile(screen.filter, ifTrue: .accept, ifFalse: .reject)
    let entry = try builder.compile(screen.rule, ifTrue: filter, ifFalse: .reject)
    let readers = screen.audience.map { $0.mayGainRoles ? [] : $0.readers } ?? []
    return Code(
      keys: storage.arena.map(storage.inputs) { RowKey($0, in: &$1) },
      readers: storage.arena.map(readers) { $1.store(text: $0.text) }, retained: storage.retained, entry: entry,
      levels: Int32(clamping: builder.levels))
  }

  func passes(_ object: Cell, on evaluator: inout Evaluator) throws(QueryError) -> Bool {
    if !code.readers.isEmpty {
      guard DumpedACL.key.text.withBytes(object.member(named:)).isMissing else { throw DumpedACL.fault }
      guard object.member(named: Bytes(literal: "ACL")).grantsRead(toOneOf: code.readers) else { return false }
    }
    evaluator.load(entry: code.entry, levels: Int(code.levels))
    return try evaluator.matches(Row(object: object, keys: code.keys))
  }
}
