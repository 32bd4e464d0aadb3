import WhereforeCore

/// Compiles a resolved query. Its sub-queries run here, once, and become tables.
struct ProgramBuilder {
  /// What is wanted of each row that matches.
  enum Output {
    case nothing, row, object
    case value(Term)
  }

  let executor: Executor
  let className: String
  let storage = ProgramStorage()
  /// The clause in hand.
  var origin = Origin.unknown

  private var levels = 0
  /// The tables made so far, since BETWEEN and the like ask for one several times.
  var lookups: [Term: Computation] = [:]

  static func program(for query: ResolvedQuery, giving output: Output, executor: Executor) throws -> Program {
    var builder = ProgramBuilder(executor: executor, className: query.className)
    let entry = try builder.compile(query.visibleFilter, ifTrue: .accept, ifFalse: .reject)
    let yield: Program.Yield =
      switch output {
      case .nothing: .nothing
      case .row: .row
      case .object: .object
      case .value(let term): .value(try builder.compile(term))
      }
    let order = try query.order.map { try builder.compile($0) }
    let inputs = builder.storage.slots.sorted { $0.value < $1.value }.map(\.key)
    return Program(
      entry: entry, yield: yield, order: order, inputs: inputs, levels: builder.levels, limits: executor.limits,
      storage: builder.storage, isConfidential: query.isConfidential)
  }

  private init(executor: Executor, className: String) { (self.executor, self.className) = (executor, className) }

  func store<Value>(_ value: Value) -> UnsafePointer<Value> { storage.arena.store(one: value) }

  /// Works backwards, so that the steps to jump to already exist.
  private mutating func compile(_ logic: Logic, ifTrue: Step.Target, ifFalse: Step.Target) throws -> Step.Target {
    switch logic {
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
      return step(try probe(path, test), ifTrue, ifFalse)
    case .value(let term, let test, let place):
      origin = place
      return step(.value(store(try compile(term)), store(try check(test))), ifTrue, ifFalse)
    case .relation(let left, let relation, let right, let options, let place):
      origin = place
      return step(try probe(left, relation, right, options), ifTrue, ifFalse)
    case .some(let collection, let level, let body, let place):
      origin = place
      return step(.some(try loop(over: collection, level: level, body)), ifTrue, ifFalse)
    }
  }

  private func step(_ probe: Probe, _ ifTrue: Step.Target, _ ifFalse: Step.Target) -> Step.Target {
    .step(store(Step(probe: probe, ifTrue: ifTrue, ifFalse: ifFalse)))
  }

  private mutating func probe(_ path: ResolvedPath, _ test: Test) throws -> Probe {
    let check = store(try check(test))
    if path.element == nil, path.keys.isEmpty, test.narrowed(to: .object) == nil {
      return .key(slot: slot(.bareRow), check)
    }
    let (start, steps) = try split(path)
    if steps.isEmpty, case .input(let slot) = start { return .key(slot: slot, check) }
    return .field(store(start), steps, check)
  }

  private mutating func probe(_ left: Term, _ relation: Relation, _ right: Term, _ options: TextOptions) throws -> Probe
  {
    let (a, b) = (store(try compile(left)), store(try compile(right)))
    return relation == .matches
      ? .matches(a, pattern: b, options, try search(for: nil)) : .relation(a, relation, b, options)
  }

  private mutating func loop(over collection: Term, level: Int, _ body: Logic) throws -> Loop {
    levels = max(levels, level + 1)
    return Loop(
      collection: store(try compile(collection)), level: level,
      body: try compile(body, ifTrue: .accept, ifFalse: .reject))
  }

  mutating func compile(_ term: Term) throws -> Computation {
    switch term {
    case .constant(let value): return .constant(Cell(constant: value, in: &storage.arena))
    case .path(let path):
      let (start, steps) = try split(path)
      return steps.isEmpty ? start : .member(store(start), steps)
    case .member(let base, let path):
      return .member(store(try compile(base)), PathStep.steps(path.keys, in: &storage.arena))
    case .list(let items): return .list(try compile(items))
    case .call(let function, let arguments): return .call(function, try compile(arguments))
    case .filter(let collection, let level, let body): return .filter(try loop(over: collection, level: level, body))
    case .lookup(let pointer, let selection):
      return try remembering(term) { try $0.lookup(through: pointer, selection) }
    }
  }

  private mutating func compile(_ terms: [Term]) throws -> UnsafeBufferPointer<Computation> {
    var computations: [Computation] = []
    for term in terms { computations.append(try compile(term)) }
    return storage.arena.store(computations)
  }

  private mutating func compile(_ ordering: ResolvedQuery.Ordering) throws -> SortTerm {
    let (path, direction): (ResolvedPath, SortTerm.Direction) =
      switch ordering {
      case .key(let path, let isDescending): (path, isDescending ? .descending : .ascending)
      case .distance(let path, let center): (path, .nearestFirst(Cap(center: center, radius: .radians(0))))
      }
    let (start, steps) = try split(path)
    return SortTerm(start: start, steps: steps, direction: direction)
  }

  /// The value that a path starts from, and the keys that lead on from it.
  private mutating func split(_ path: ResolvedPath) throws -> (Computation, UnsafeBufferPointer<PathStep>) {
    if let level = path.element { return (.element(level: level), PathStep.steps(path.keys, in: &storage.arena)) }
    let rest = PathStep.steps(path.keys.dropFirst(), in: &storage.arena)
    guard let key = path.keys.first else { return (.input(slot: slot(.row)), rest) }
    guard case .relation(let target) = path.column else { return (.input(slot: slot(.key(key))), rest) }
    let field = Term.path(ResolvedPath(FieldPath([key]), column: path.column))
    return (try remembering(field) { try $0.members(ofRelation: key, in: target) }, rest)
  }

  private mutating func remembering(_ term: Term, _ make: (inout ProgramBuilder) throws -> Computation) rethrows
    -> Computation
  {
    let computation = try lookups[term] ?? make(&self)
    lookups[term] = computation
    return computation
  }

  private func slot(_ input: Input) -> Int {
    let slot = storage.slots[input] ?? storage.slots.count
    storage.slots[input] = slot
    return slot
  }
}
