import WhereforeCore

/// The steps of a ``DetachedProgram`` as bytes, if they are all common field tests: `score > 1000` takes about 30.
///
/// Each step is unpacked as it is reached and given to the evaluator, so no rule of the semantics is here.
///
///     program  readers, the target to start at, steps
///     step     the targets for true and false, key, the keys of the path below it, test
enum PackedProgram {
  /// The offset of a step, or one of the two answers.
  typealias Target = UInt16

  static let accept = Target.max
  static let reject = Target.max - 1

  /// What a step's key needs besides its name.
  struct KeyTraits {
    let conversion: KeyIndex.Conversion?
    let isUntyped: Bool
    let spellsBooleans: Bool
    let spellsIds: Bool
    /// Whether the test is wrapped in ``CompiledTest/readingDates(_:inPlainRow:)``.
    var readsDates = false
  }

  /// A list is one `equals` for each of its values, of which any may pass.
  enum TestKind {
    case exists, equals, ordered, prefix, contains, inCircle
  }

  static func passes(_ object: Cell, program: consuming Unpacker, on evaluator: inout Evaluator) throws(QueryError)
    -> Bool
  {
    evaluator.load(entry: .reject, levels: 0)
    evaluator.startRow()
    let readers = evaluator.scratch.arena.map(0..<program.takeCount()) { _, _ in program.takeText() }
    guard try object.isReadable(byOneOf: readers) else { return false }
    var next = program.take(Target.self)
    while next < reject {
      var step = Unpacker(position: program.position + Int(next))
      let ifTrue = step.take(Target.self)
      let ifFalse = step.take(Target.self)
      next = passes(object, step: &step, on: &evaluator) ? ifTrue : ifFalse
    }
    try evaluator.throwFault()
    return next == accept
  }

  private static func passes(_ object: Cell, step: inout Unpacker, on evaluator: inout Evaluator) -> Bool {
    evaluator.startRow()
    let traits = step.take(KeyTraits.self)
    let key = evaluator.scratch.arena.store(one: RowKey(name: step.takeText(), conversion: traits.conversion))
    let row = KeyedRow(object: object, keys: UnsafeBufferPointer(start: key, count: 1))
    let path = (0..<step.takeCount()).map { _ in PathKey(ExactString(step.takeText().text)) }
    let kind = step.take(TestKind.self)
    for _ in 0..<(kind == .equals ? step.takeCount() : 1) {
      let test = test(of: kind, from: &step, in: &evaluator.scratch.arena)
      let probe = probe(traits, path: path, test: test, in: &evaluator.scratch.arena)
      let unpacked = evaluator.scratch.arena.store(one: Step(probe: probe, ifTrue: .accept, ifFalse: .reject))
      if evaluator.passes(unpacked, row) { return true }
    }
    return false
  }

  private static func test(of kind: TestKind, from step: inout Unpacker, in arena: inout Arena) -> CompiledTest {
    switch kind {
    case .exists: .exists
    case .equals: .equals(step.takeCell(in: &arena))
    case .ordered: .ordered(step.take(), step.takeCell(in: &arena), TextOptions(rawValue: step.take()))
    case .prefix: .prefix(step.takeText())
    case .contains: .contains(step.takeCell(in: &arena), TextOptions(rawValue: step.take()))
    case .inCircle: .inCircle(step.take())
    }
  }

  private static func probe(_ traits: KeyTraits, path: [PathKey], test: CompiledTest, in arena: inout Arena) -> Probe {
    var test = arena.store(one: test)
    if traits.readsDates { test = arena.store(one: .readingDates(test, inPlainRow: test)) }
    // The id is needed only for a Relation, which is a fault on this route whatever the id.
    let route = Unmanaged.passUnretained(Route.closed)
    let key = UntypedKey(
      slot: 0, idSlot: 0, route: route, spellsBooleans: traits.spellsBooleans, spellsIds: traits.spellsIds)
    guard !path.isEmpty else { return .key(slot: 0, test, untyped: traits.isUntyped ? arena.store(one: key) : nil) }
    let start = arena.store(one: traits.isUntyped ? CompiledOperand.untypedKey(key) : .input(slot: 0))
    return .field(start, Path(steps: PathStep.steps(path, in: &arena), route: route), test)
  }
}
