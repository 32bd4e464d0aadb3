import WhereforeCore

/// The steps of a ``DetachedProgram`` as bytes, if they are all common field tests: `score > 1000` takes about 30.
///
/// Each step is unpacked as it is reached and given to the evaluator, so no rule of the semantics is here.
///
///     program  readers, the target to start at, steps
///     step     the targets for true and false, key, the keys of the path below it, test
enum PackedProgram {
  /// The offset of a step, or one of the two answers.
  private typealias Target = UInt16

  private static let accept = Target.max
  private static let reject = Target.max - 1
  /// It bounds the recursion of packing.
  private static let mostSteps = 32
  /// A longer list is quicker in a table.
  private static let longestList = 32

  /// What a step's key needs besides its name.
  private struct KeyTraits {
    let conversion: KeyIndex.Conversion
    let isUntyped: Bool
    let spellsBooleans: Bool
    let spellsIds: Bool
    /// Whether the test is wrapped in ``CompiledTest/readingDates(_:inPlainRow:)``.
    var readsDates = false
  }

  /// A list is one `equals` for each of its values, of which any may pass.
  private enum TestKind {
    case exists, equals, ordered, prefix, contains, inCircle
  }

  /// Nil if some step has no packed form.
  static func bytes(of code: DetachedProgram.Code) -> [UInt8]? {
    var writer = Writer(keys: code.keys)
    var head = Packer()
    do {
      try head.add(count: code.readers.count)
      for reader in code.readers { try head.add(text: reader) }
      head.add(try writer.add(code.entry))
    } catch {
      return nil
    }
    return head.bytes + writer.packer.bytes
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

  private struct Writer {
    let keys: UnsafeBufferPointer<RowKey>
    var packer = Packer()
    var offsets: [UnsafePointer<Step>: Target] = [:]
    var stepCount = 0

    /// Writes the steps that a step leads to before it, so that their offsets are known.
    mutating func add(_ target: Step.Target) throws(Packer.Unfit) -> Target {
      guard case .step(let step) = target else { return if case .accept = target { accept } else { reject } }
      if let known = offsets[step] { return known }
      stepCount += 1
      guard stepCount <= mostSteps else { throw Packer.Unfit() }
      let ifTrue = try add(step.pointee.ifTrue)
      let ifFalse = try add(step.pointee.ifFalse)
      guard let offset = Target(exactly: packer.bytes.count), offset < reject else { throw Packer.Unfit() }
      packer.add(ifTrue, ifFalse)
      try add(step.pointee.probe)
      offsets[step] = offset
      return offset
    }

    private mutating func add(_ probe: Probe) throws(Packer.Unfit) {
      switch probe {
      case .key(let slot, let test, let untyped): try add(slot: slot, untyped?.pointee, path: [], test.pointee)
      case .field(let start, let path, let test):
        guard let slot = start.pointee.slot else { throw Packer.Unfit() }
        let untyped: UntypedKey? = if case .untypedKey(let key) = start.pointee { key } else { nil }
        try add(slot: slot, untyped, path: path.steps.map(\.name), test.pointee)
      case .value, .relation, .matches, .some: throw Packer.Unfit()
      }
    }

    private mutating func add(slot: Int, _ untyped: UntypedKey?, path: [Bytes], _ test: CompiledTest) throws(Packer
      .Unfit)
    {
      var traits = KeyTraits(
        conversion: keys[slot].conversion, isUntyped: untyped != nil, spellsBooleans: untyped?.spellsBooleans == true,
        spellsIds: untyped?.spellsIds == true)
      var test = test
      if case .readingDates(let inner, let inPlainRow) = test, inner == inPlainRow {
        traits.readsDates = true
        test = inner.pointee
      }
      packer.add(traits)
      try packer.add(text: keys[slot].name)
      try packer.add(count: path.count)
      for key in path { try packer.add(text: key) }
      try add(test)
    }

    private mutating func add(_ test: CompiledTest) throws(Packer.Unfit) {
      switch test {
      case .exists: packer.add(TestKind.exists)
      case .equals(let value): try add(list: [value])
      case .amongFew(let a, let b, let c, let d): try add(list: [a, b, c, d].uniqued().map(Cell.integer))
      case .oneOf(let table, []) where table.keys.count <= longestList: try add(list: Array(table.keys))
      case .ordered(let inequality, let bound, let options):
        packer.add(TestKind.ordered, inequality)
        try packer.add(cell: bound)
        packer.add(options.rawValue)
      case .prefix(let text):
        packer.add(TestKind.prefix)
        try packer.add(text: text)
      case .contains(let needle, let options):
        packer.add(TestKind.contains)
        try packer.add(cell: needle)
        packer.add(options.rawValue)
      case .inCircle(let circle): packer.add(TestKind.inCircle, circle)
      default: throw Packer.Unfit()
      }
    }

    private mutating func add(list: [Cell]) throws(Packer.Unfit) {
      packer.add(TestKind.equals)
      try packer.add(count: list.count)
      for value in list { try packer.add(cell: value) }
    }
  }
}
