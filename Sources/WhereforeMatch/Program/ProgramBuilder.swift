import WhereforeCore

/// Compiles a resolved query to a ``Program``. A sub-query, such as `query('Team', wins > 3)`, runs here once and
/// becomes a table.
struct ProgramBuilder {
  /// What is wanted of each row that matches. Each case compiles to the same case of ``Program/Yield``.
  enum Output {
    case nothing, row, object, rowAndId
    case selection(ProjectionTree)
    case value(ResolvedOperand)
    case fields(Set<ExactString>)
  }

  let executor: Executor
  let className: String
  let storage = ProgramStorage()
  /// Where the clause that is being compiled stands in the query, for diagnostics.
  var origin = Origin.unknown

  private(set) var levels = 0
  /// Whether the steps are for a ``DetachedProgram``, whose paths end at the row's own values.
  var isDetached = false
  /// What the condition that is being compiled may read of other objects.
  var access: Access?
  /// The classes that paths are declared to lead to, each with the graph that is to read it.
  var declaredClasses: [(name: String, graph: ObjectGraph)] = []

  static func program(for query: ResolvedQuery, giving output: Output, executor: Executor) throws -> Program {
    try query.requirePortableCursor()
    var builder = ProgramBuilder(executor: executor, className: query.className)
    builder.access = query.access
    let filter = try builder.compile(query.filter, ifTrue: .accept, ifFalse: .reject)
    // Nothing else is read from a row that the viewer may not see, so not even an error can tell of it.
    builder.access = query.access?.forRules
    var entry = try builder.compile(query.visibility, ifTrue: filter, ifFalse: .reject)
    if query.access?.appliesACLs == true { entry = builder.refusingDumpedACL(before: entry) }
    builder.access = query.access
    return try builder.program(from: entry, for: query, giving: output)
  }

  /// This stands apart so that its room is not kept on the stack while each nested sub-query runs.
  private mutating func program(from entry: Step.Target, for query: ResolvedQuery, giving output: Output) throws
    -> Program
  {
    let yield: Program.Yield =
      switch output {
      case .nothing: .nothing
      case .row: .row
      case .object: .object
      case .selection(let tree): .selection(selection(of: tree))
      case .rowAndId: .rowAndId(slot: slot(.key("objectId")))
      case .value(let operand): .value(try compile(operand))
      case .fields(let keys): .fields(keys.map { slot(.key($0)) })
      }
    let order = try query.shape.order.map { try compile($0) }
    for (className, graph) in declaredClasses { try graph.load(className) }
    return Program(
      entry: entry, yield: yield, order: order, inputs: storage.inputs, levels: levels, limits: executor.limits,
      storage: storage, hidesRows: query.access != nil)
  }

  init(executor: Executor, className: String) {
    self.executor = executor
    self.className = className
  }

  func store<Value>(_ value: Value) -> UnsafePointer<Value> { storage.arena.store(one: value) }

  /// Works backwards, so that the steps to jump to already exist.
  mutating func compile(_ condition: ResolvedCondition, ifTrue: Step.Target, ifFalse: Step.Target) throws
    -> Step.Target
  {
    switch condition {
    case .constant(let truth): return truth ? ifTrue : ifFalse
    case .not(let inner): return try compile(inner, ifTrue: ifFalse, ifFalse: ifTrue)
    case .all(let parts):
      var next = ifTrue
      for part in parts.cheapestFirst.reversed() { next = try compile(part, ifTrue: next, ifFalse: ifFalse) }
      return next
    case .any(let parts):
      var next = ifFalse
      for part in parts.cheapestFirst.reversed() { next = try compile(part, ifTrue: ifTrue, ifFalse: next) }
      return next
    case .field(let path, let test, let place):
      origin = place
      return try compile(test, at: path, ifTrue: ifTrue, ifFalse: ifFalse)
    case .value, .relation, .some:
      return try probe(computing: condition).map { step($0, ifTrue, ifFalse) } ?? ifFalse
    }
  }

  // The cases are methods of their own, since a debug build keeps room for all of them at every level of nesting.

  private mutating func compile(_ test: ValueTest, at path: ResolvedPath, ifTrue: Step.Target, ifFalse: Step.Target)
    throws -> Step.Target
  {
    if access != nil, let tests = test.splitByNaming {
      return try compile(.any(tests.map { .field(path, $0, origin) }), ifTrue: ifTrue, ifFalse: ifFalse)
    }
    var otherwise = ifFalse
    if let dateTest = test.readingDates(at: path) {
      otherwise = step(try probe(path, dateTest, try compile(dateTest)), ifTrue, ifFalse)
    }
    return step(try probe(path, test, try compile(test)), ifTrue, otherwise)
  }

  /// Nil for a condition that computes nothing.
  private mutating func probe(computing condition: ResolvedCondition) throws -> Probe? {
    switch condition {
    case .value(let operand, let test, let place):
      origin = place
      return .value(store(try compile(operand)), store(try compile(test)))
    case .relation(let left, let test, let right, let options, let place):
      origin = place
      return try probe(left, test, right, options)
    case .some(let collection, let level, let body, let place):
      origin = place
      return .some(try loop(over: collection, level: level, body))
    case .constant, .not, .all, .any, .field: return nil
    }
  }

  private mutating func refusingDumpedACL(before next: Step.Target) -> Step.Target {
    step(.key(slot: slot(.key(DumpedACL.key)), store(CompiledTest.hasNoDumpedACL), untyped: nil), next, .reject)
  }

  private func step(_ probe: Probe, _ ifTrue: Step.Target, _ ifFalse: Step.Target) -> Step.Target {
    .step(store(Step(probe: probe, ifTrue: ifTrue, ifFalse: ifFalse)))
  }

  private mutating func probe(_ path: ResolvedPath, _ test: ValueTest, _ compiled: CompiledTest) throws -> Probe {
    let compiled = store(compiled)
    if path.element == nil, path.keys.isEmpty, test.narrowed(to: .object) == nil {
      return .key(slot: slot(.bareRow), compiled, untyped: nil)
    }
    let (start, rest) = try split(path, for: test)
    guard rest.steps.isEmpty else { return .field(store(start), rest, compiled) }
    switch start {
    case .input(let slot): return .key(slot: slot, compiled, untyped: nil)
    case .untypedKey(var key):
      key.spellsBooleans = !test.spelledBooleans.isEmpty
      key.spellsIds = test.spellsIds
      if case .contains = test { key.searchesIds = true }
      return .key(slot: key.slot, compiled, untyped: store(key))
    default: return .field(store(start), rest, compiled)
    }
  }

  private mutating func probe(
    _ left: ResolvedOperand, _ test: BinaryTest, _ right: ResolvedOperand, _ options: TextOptions
  ) throws -> Probe {
    let a = store(try compile(left))
    let b = store(try compile(right))
    noteDates()
    guard test == .matches else { return .relation(a, test, b, options) }
    return .matches(a, pattern: b, options, try search(for: nil))
  }

  private mutating func loop(
    over collection: ResolvedOperand, level: Int, _ body: ResolvedCondition, reading: ResolvedPart? = nil
  ) throws -> Loop {
    levels = max(levels, level + 1)
    let looksInside = (reading ?? .condition(body)).looksInside(elementAt: level)
    let route = looksInside ? route(collection.path?.pathKeys() ?? []) : nil
    return Loop(
      collection: store(try compile(collection)), level: level,
      body: try compile(body, ifTrue: .accept, ifFalse: .reject), route: route)
  }

  mutating func compile(_ operand: ResolvedOperand) throws -> CompiledOperand {
    switch operand {
    case .constant(let value): return .constant(Cell(constant: value, in: &storage.arena))
    case .path(let path):
      let (start, rest) = try split(path)
      return rest.steps.isEmpty ? start : .member(store(start), rest, skipsNil: path.skipsNil)
    case .member(let base, let path):
      let keys = path.keys.map(PathKey.init)
      return .member(store(try compile(base)), self.path(keys[...], route: route(keys)), skipsNil: false)
    case .rowPointer(let className):
      return .rowPointer(className: storage.arena.store(text: className), idSlot: slot(.key("objectId")))
    case .choice(let condition, let first, let second):
      return .choice(try compile(condition, ifTrue: .accept, ifFalse: .reject), try compile([first, second]))
    case .call(.element, let arguments) where arguments.last?.constant?.type != .number:
      graph.wantedKeys = nil
      return .subscripted(try compile(arguments), route([]))
    case .list(let items): return .list(try compile(items))
    case .call(let function, let arguments):
      if function.readsDate { noteDates() }
      return .call(function, try compile(arguments))
    case .filter(let collection, let level, let body): return .filter(try loop(over: collection, level: level, body))
    case .map(let collection, let level, let value):
      let loop = try loop(over: collection, level: level, .constant(true), reading: .operand(value))
      return .map(loop, store(try compile(value)))
    }
  }

  private mutating func compile(_ operands: [ResolvedOperand]) throws -> UnsafeBufferPointer<CompiledOperand> {
    var compiled: [CompiledOperand] = []
    for operand in operands { compiled.append(try compile(operand)) }
    return storage.arena.store(compiled)
  }

  private mutating func compile(_ ordering: ResolvedQuery.Ordering) throws -> CompiledSortKey {
    let direction: CompiledSortKey.Direction =
      switch ordering {
      case .key(_, let isDescending, let reading): .byValue(isDescending: isDescending, reading)
      case .distance(_, let center): .nearestFirst(SphericalCircle(center: center, radius: .radians(0)))
      }
    let (start, rest) = try split(ordering.path)
    return CompiledSortKey(start: start, path: rest, direction: direction)
  }

  func slot(_ input: Input) -> Int {
    let slot = storage.slots[input] ?? storage.slots.count
    storage.slots[input] = slot
    return slot
  }
}
