import WhereforeCore

extension PackedProgram {
  /// It bounds the recursion of packing.
  private static let mostSteps = 32
  /// A longer list is quicker in a table.
  private static let longestList = 32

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
