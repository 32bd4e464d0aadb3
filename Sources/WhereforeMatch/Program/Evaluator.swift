import WhereforeCore

/// A row of any kind, as a program reads it. For `score > 1000`, `input(0, &scratch)` gives the row's score.
protocol RowReader {
  func input(_ slot: Int, _ scratch: inout Scratch) -> Cell

  /// A value on a path and the steps that are left, if the row can give it without all that stands around it.
  /// The ``Cell/weight`` of what it reads is added to `work`. If it `flattens`, an array may come as its leaves.
  func head(of path: Path, flattens: Bool, work: inout Int, _ scratch: inout Scratch) -> (
    value: Cell, steps: Cell.Steps
  )?
}

extension RowReader {
  @inline(__always) func head(of path: Path, flattens: Bool, work: inout Int, _ scratch: inout Scratch) -> (
    value: Cell, steps: Cell.Steps
  )? { nil }
}

/// Runs a program on one row after another, on one thread: `try evaluator.matches(row)`.
struct Evaluator: ~Copyable {
  var scratch: Scratch
  /// The element in scope at each level.
  private var elements = UnsafeMutableBufferPointer<Cell>(start: nil, count: 0)
  private(set) var entry = Step.Target.reject
  private(set) var levels = 0
  let loopSteps: Int
  private let regexSteps: Int
  /// The work that loops and paths have done on the current row. They multiply, so a short query can ask for any
  /// amount.
  var work = 0

  @inline(__always) init(
    _ program: Program, startingIn memory: UnsafeMutableRawBufferPointer = .init(start: nil, count: 0)
  ) {
    scratch = Scratch(startingIn: memory)
    entry = program.entry
    levels = program.levels
    loopSteps = program.limits.loopSteps
    regexSteps = program.limits.regexSteps
  }

  /// An evaluator for one ``DetachedProgram`` after another.
  init(limits: QueryLimits, startingIn memory: UnsafeMutableRawBufferPointer) {
    scratch = Scratch(startingIn: memory)
    loopSteps = limits.loopSteps
    regexSteps = limits.regexSteps
  }

  mutating func load(entry: Step.Target, levels: Int) {
    self.entry = entry
    self.levels = levels
  }

  /// Runs `body` with an evaluator whose first memory is on the stack.
  @inline(__always) static func with<Value>(_ program: Program, _ body: (inout Evaluator) throws(QueryError) -> Value)
    throws(QueryError) -> Value
  {
    try withUnsafeTemporaryAllocation(byteCount: 1024, alignment: 8) { stack in
      var evaluator = Evaluator(program, startingIn: stack)
      return Result { () throws(QueryError) in try body(&evaluator) }
    }.get()
  }

  /// Forgets the row before.
  @inline(__always) mutating func startRow() {
    scratch.arena.reset()
    work = 0
    if levels > 0 {
      elements = scratch.arena.allocate(Cell.self, count: levels)
      elements.initialize(repeating: .missing)
    }
  }

  @inline(__always) mutating func matches(_ row: some RowReader) throws(QueryError) -> Bool {
    startRow()
    let answer = run(from: entry) { $0.passes($1, row) }
    try throwFault()
    return answer
  }

  @inline(__always) mutating func throwFault() throws(QueryError) {
    if scratch.fault != nil, let fault = scratch.fault.take() { throw fault }
  }

  @inline(__always) private mutating func run(
    from start: Step.Target, passes: (inout Evaluator, UnsafePointer<Step>) -> Bool
  ) -> Bool {
    var next = start
    let mark = scratch.arena.mark
    while case .step(let step) = next {
      next = passes(&self, step) ? step.pointee.ifTrue : step.pointee.ifFalse
      scratch.arena.rewind(to: mark)
    }
    return if case .accept = next { true } else { false }
  }

  @inline(__always) mutating func passes(_ step: UnsafePointer<Step>, _ row: some RowReader) -> Bool {
    guard case .key(let slot, let test, let untyped) = step.pointee.probe else { return holds(step, on: row) }
    return passes(row.input(slot, &scratch), test, untyped, on: row)
  }

  @inline(__always) private mutating func passes(
    _ value: Cell, _ test: UnsafePointer<CompiledTest>, _ untyped: UnsafePointer<UntypedKey>?, on row: some RowReader
  ) -> Bool {
    if let untyped, untyped.pointee.dependsOnType(of: value) {
      return passes(value, under: untyped.pointee, test, on: row)
    }
    return test.passes(field: value, arrival: .direct, &scratch)
  }

  @inline(never) private mutating func holds(_ step: UnsafePointer<Step>, on row: some RowReader) -> Bool {
    switch step.pointee.probe {
    case .key(let slot, let test, let untyped):
      return passes(charging(row.input(slot, &scratch)), test, untyped, on: row)
    case .field(let start, let path, let test):
      let (value, steps) = head(of: path, from: start.pointee, on: row)
      guard !steps.isEmpty else { return test.passes(field: value, arrival: .direct, &scratch) }
      return following(path) { scratch, follow in
        value.reaches(steps, follow: follow) { test.passes(field: $0, arrival: $1, &scratch) }
      }
    case .value(let operand, let test):
      // This spares each element of a loop a call.
      if case .element(let level) = operand.pointee { return test.passes(charging(elements[level]), &scratch) }
      return test.passes(value(of: operand.pointee, on: row), &scratch)
    case .relation(let left, let test, let right, let options):
      var a = value(of: left.pointee, on: row)
      var b = value(of: right.pointee, on: row)
      if case .date = a { b = scratch.besideDate(b) } else if case .date = b { a = scratch.besideDate(a) }
      return test.holds(a, b, options: options, steps: regexSteps, in: &scratch.arena)
        ?? scratch.giveUpOnPattern()
    case .matches(let subject, let pattern, let options, let search):
      guard case .string(let text) = value(of: subject.pointee, on: row),
        case .string(let source) = value(of: pattern.pointee, on: row)
      else { return false }
      return search.takeUnretainedValue().matches(text, pattern: source.text, options: options, &scratch)
    case .some(let loop):
      return value(of: loop.collection.pointee, on: row).elements(in: &scratch.arena).contains {
        holds(loop, for: $0, on: row)
      }
    }
  }

  @inline(never) private mutating func holds(_ loop: Loop, for element: Cell, on row: some RowReader) -> Bool {
    elements[loop.level] = element
    work &+= 1
    if work > loopSteps { scratch.fail(QueryLimits.tooMuchWork(limit: loopSteps)) }
    if let route = loop.route, !walking(route, { $0.leadsSomewhere(element, &$1) }) { return false }
    return scratch.fault == nil && run(from: loop.body) { $0.holds($1, on: row) }
  }

  /// Gives the value back, after adding the work of reading it if the program has loops.
  private mutating func charging(_ value: Cell) -> Cell {
    if levels > 0 { work &+= value.weight }
    return value
  }

  /// A value on a path, as far along it as the row can give one directly, and the steps that are left.
  @inline(__always) mutating func head(
    of path: Path, from start: CompiledOperand, flattens: Bool = false, on row: some RowReader
  )
    -> (value: Cell, steps: Cell.Steps)
  {
    var read = 0
    guard let head = row.head(of: path, flattens: flattens, work: &read, &scratch) else {
      return (value(of: start, on: row), path.steps[...])
    }
    if levels > 0 { work &+= read }
    return head
  }

  mutating func value(of operand: CompiledOperand, on row: some RowReader) -> Cell {
    switch operand {
    case .constant(let cell): return cell
    case .input(let slot): return charging(row.input(slot, &scratch))
    case .element(let level): return charging(elements[level])
    case .untypedKey(let key):
      let value = charging(row.input(key.slot, &scratch))
      return members(markedBy: value, under: key, on: row) ?? value
    case .relation(let idSlot, let memberClass, let route):
      let id = row.input(idSlot, &scratch)
      return walking(route) { $0.members(in: memberClass.text, owner: id, &$1) }
    case .rowPointer(let className, let idSlot):
      let id: Bytes = if case .string(let id) = row.input(idSlot, &scratch) { id } else { Bytes(start: nil, count: 0) }
      return .pointer(Cell.pair(className, id, in: &scratch.arena))
    case .member(let base, let path, let skipsNil):
      let (value, steps) = head(of: path, from: base.pointee, flattens: true, on: row)
      guard !steps.isEmpty else { return value }
      return following(path) { value.value(at: steps, skipsNil: skipsNil, in: &$0.arena, follow: $1) }
    case .subscripted(let arguments, let route):
      let collection = value(of: arguments[0], on: row)
      return element(of: collection, at: value(of: arguments[1], on: row), by: route)
    case .choice(let condition, let alternatives):
      let isMet = run(from: condition) { $0.holds($1, on: row) }
      return value(of: alternatives[isMet ? 0 : 1], on: row)
    case .list(let items):
      work &+= items.count
      var list = ArenaList<Cell>()
      for item in items { list.append(value(of: item, on: row), in: &scratch.arena) }
      return .array(list.elements)
    case .call(let function, let arguments):
      var first = value(of: arguments[0], on: row)
      if scratch.isPlainRow, function.readsDate { first = scratch.besideDate(first) }
      let second = arguments.count > 1 ? value(of: arguments[1], on: row) : .null
      return function.apply(first, second, in: &scratch.arena)
    case .filter(let loop):
      var kept = ArenaList<Cell>()
      let collection = value(of: loop.collection.pointee, on: row)
      for element in collection.elements(in: &scratch.arena) where holds(loop, for: element, on: row) {
        kept.append(element, in: &scratch.arena)
      }
      return .array(kept.elements)
    case .map(let loop, let each):
      var values = ArenaList<Cell>()
      let collection = value(of: loop.collection.pointee, on: row)
      for element in collection.elements(in: &scratch.arena) where holds(loop, for: element, on: row) {
        values.append(value(of: each.pointee, on: row), in: &scratch.arena)
      }
      return .array(values.elements)
    }
  }
}

extension Cell {
  /// The work of reading a value: one for it, and for each value or 64 bytes inside it.
  var weight: Int {
    switch self {
    case .string(let bytes), .bytes(let bytes): 1 + bytes.count / 64
    case .polygon(let ring): ring.count
    case .array(let elements): elements.reduce(1) { $0 + $1.weight }
    case .object(let members), .included(let members): members.reduce(1) { $0 + $1.value.weight }
    default: 1
    }
  }
}

extension Function {
  /// Whether this is meant for a date, as `timeIntervalSinceNow` is.
  var readsDate: Bool {
    if case .accessor(let accessor) = self { accessor.owners == [.date] } else { self == .dateSince2001 }
  }
}
