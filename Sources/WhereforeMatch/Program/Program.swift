import WhereforeCore

/// A query compiled to plain data: steps that each ask one thing of a row, and name the step that comes next.
///
/// `a == 1 AND b == 2` has two steps. The first goes to the second or rejects, and the second accepts or rejects.
///
/// It never changes once built, so any number of threads may run it, each with an ``Evaluator`` of its own.
package final class Program: @unchecked Sendable {
  /// What a scan hands on for each row that matches.
  enum Yield {
    /// Only that it matched, as for `--count`.
    case nothing
    /// The row as its source has it, such as a line of JSON.
    case row
    /// The row, with every value in it known to be valid, as a projection needs it.
    case object
    /// Some keys of the row, as a line of JSON. Only a scan of text can give this.
    case selection(RowSelection)
    /// The row as a line of REST JSON, and its `objectId` as a value. Only a scan of text can give this.
    case rowAndId(slot: Int)
    /// One computed value, such as the `objectId` of each result of a sub-query.
    case value(CompiledOperand)
    /// An object of the inputs in these slots, such as `objectId` and `town` for the path `team.town`.
    case fields([Int])
  }

  let entry: Step.Target
  let yield: Yield
  let order: [CompiledSortKey]
  /// What the steps read from a row, by slot.
  package let inputs: [Input]
  /// How many elements can be in scope at once.
  let levels: Int
  let limits: QueryLimits
  /// Whether rows may hold something that the viewer may not see. If so, no diagnostic may quote one.
  package let hidesRows: Bool
  /// The slot of `objectId`, if it matters whether a row is plain JSON.
  let plainnessSlot: Int?
  let keyIndex: UnsafePointer<KeyIndex>
  let scanPlan: ScanPlan
  /// Holds everything that the steps point to.
  private let storage: ProgramStorage

  init(
    entry: Step.Target, yield: Yield, order: [CompiledSortKey], inputs: [Input], levels: Int, limits: QueryLimits,
    storage: ProgramStorage, hidesRows: Bool
  ) {
    self.entry = entry
    self.yield = yield
    self.order = order
    self.inputs = inputs
    self.levels = levels
    self.limits = limits
    self.storage = storage
    self.hidesRows = hidesRows
    plainnessSlot = storage.plainnessSlot
    let keys = KeyIndex(inputs, in: &storage.arena)
    keyIndex = storage.arena.store(one: keys)
    scanPlan = ScanPlan(keys.entries, nested: storage.nestedKeys, in: &storage.arena)
  }

  deinit { keys.releaseNames() }

  var keys: KeyIndex { keyIndex.pointee }

  var onlyCounts: Bool { if case .nothing = yield { true } else { false } }

  /// Whether the query tests the row itself, which then need not be an object.
  var takesBareValues: Bool { inputs.contains(.row) || inputs.contains(.bareRow) }
}

/// Owns what a program's steps point to, such as the bytes of `'Se'` in `name BEGINSWITH 'Se'`.
final class ProgramStorage {
  var arena = Arena()
  /// The objects that the steps refer to without counting.
  private(set) var retained: [AnyObject] = []
  /// One for each access that the program reads other objects with.
  var graphs: [Access?: ObjectGraph] = [:]
  /// The slot of each input. It is kept here because the builder is copied often, and would copy a dictionary of its
  /// own.
  var slots: [Input: Int] = [:]
  var nestedKeys = NestedKeys()
  var plainnessSlot: Int?

  /// The inputs in the order of their slots.
  var inputs: [Input] { slots.inOrder { $0.value < $1.value }.map(\.key) }

  func retain<Object>(_ object: Object) -> Unmanaged<Object> {
    retained.append(object)
    return .passUnretained(object)
  }
}

/// Something that a program reads from a row. `wins > losses` has two.
package enum Input: Hashable {
  /// A top-level key: `score`.
  case key(ExactString)
  /// The whole row: `SELF`.
  case row
  /// The row, except that an object is left empty. It serves tests that no object passes: `SELF > 3`.
  case bareRow
}

/// One question about a row, such as `score > 1000`, and where to go on each answer.
struct Step {
  /// The next step, or the answer.
  enum Target {
    /// Go on to this step.
    case step(UnsafePointer<Step>)
    /// Stop: the condition holds.
    case accept
    /// Stop: the condition does not hold.
    case reject
  }

  let probe: Probe
  let ifTrue: Target
  let ifFalse: Target
}

/// The question that a step asks. `AND`, `OR` and `NOT` have no case, since they are in the steps' jumps.
enum Probe {
  /// A field test on a top-level key, which is the most common: `score > 1000`.
  case key(slot: Int, UnsafePointer<CompiledTest>, untyped: UnsafePointer<UntypedKey>?)
  /// A field test at the end of a path: `team.town == 'Oslo'`.
  case field(UnsafePointer<CompiledOperand>, Path, UnsafePointer<CompiledTest>)
  /// A test of a computed value: `wins + losses > 10`.
  case value(UnsafePointer<CompiledOperand>, UnsafePointer<CompiledTest>)
  /// A comparison of two computed values: `wins > losses`.
  case relation(UnsafePointer<CompiledOperand>, BinaryTest, UnsafePointer<CompiledOperand>, TextOptions)
  /// A regular expression that comes from the row: `name MATCHES pattern`.
  case matches(
    UnsafePointer<CompiledOperand>, pattern: UnsafePointer<CompiledOperand>, TextOptions, Unmanaged<RegexSearch>)
  /// Whether any element meets a condition: `ANY scores > best`.
  case some(Loop)
}

/// The keys that lead on from a value, and the route to the objects that they may be in: the `town` of `team.town`.
struct Path {
  let steps: UnsafeBufferPointer<PathStep>
  let route: Unmanaged<Route>
  /// If the path starts at a key of the row: its slot, and those of the first steps whose places a scan notes.
  var noted: (slot: Int, keys: UnsafeBufferPointer<NestedKey>)?
}

/// A top-level key that no schema describes, such as `flag` in `flag == 1`. Only a row's value shows whether it is a
/// Boolean, a pointer or a Relation.
struct UntypedKey {
  let slot: Int
  /// The slot of `objectId`, by which a Relation's members are found.
  let idSlot: Int
  let route: Unmanaged<Route>
  /// Whether the test has a constant that may stand for a Boolean: `flag == 1`.
  var spellsBooleans = false
  /// Whether it has a string that may be a pointer's id: `team == 't1'`.
  var spellsIds = false
  /// Whether it may be looking for an id among a Relation's members: `fans CONTAINS 'u1'`.
  var searchesIds = false

  @inline(__always) func dependsOnType(of value: Cell) -> Bool {
    // These are tests and not a switch, since numbers and strings are settled without a jump through a table.
    if case .object = value { return true }
    if spellsBooleans, case .bool = value { return true }
    guard spellsIds else { return false }
    if case .pointer = value { return true }
    return if case .included = value { true } else { false }
  }
}

/// A condition on each element of a collection: `SUBQUERY(scores, $s, $s > best)`.
struct Loop {
  let collection: UnsafePointer<CompiledOperand>
  /// How many loops are around this one.
  let level: Int
  let body: Step.Target
  /// Set if the body looks inside its element, and so passes over the pointers that lead nowhere.
  let route: Unmanaged<Route>?
}

/// A ``ResolvedOperand`` laid out in the program's arena, such as `wins + 1`.
enum CompiledOperand {
  /// A constant: the 1 in `wins + 1`.
  case constant(Cell)
  /// What the row has in a slot: `wins`, where a schema declares it.
  case input(slot: Int)
  /// A loop's current element: `$s` in `SUBQUERY(scores, $s, $s > best)`.
  case element(level: Int)
  /// A top-level key that may turn out to be a Relation: `fans`, with no schema.
  case untypedKey(UntypedKey)
  /// The members of a declared Relation: `fans`, whose `memberClass` is `_User`.
  case relation(idSlot: Int, memberClass: Bytes, Unmanaged<Route>)
  /// A pointer to the row itself: `SELF` in `SELF IN friends`.
  case rowPointer(className: Bytes, idSlot: Int)
  /// The value at a path below another: `team.town`.
  case member(UnsafePointer<CompiledOperand>, Path, skipsNil: Bool)
  /// A subscript, which may be a key of the object that a pointer leads to: `team[key]`.
  case subscripted(UnsafeBufferPointer<CompiledOperand>, Unmanaged<Route>)
  /// The first of two values if the steps accept, and otherwise the second: `TERNARY(wins > 3, wins, 0)`.
  case choice(Step.Target, UnsafeBufferPointer<CompiledOperand>)
  /// An array of computed values: `{wins, losses}`.
  case list(UnsafeBufferPointer<CompiledOperand>)
  /// A function of one or two values: `abs(score)`.
  case call(Function, UnsafeBufferPointer<CompiledOperand>)
  /// The elements that a loop keeps: `SUBQUERY(scores, $s, $s > best)`.
  case filter(Loop)
  /// A value for each element that a loop keeps: each book's `tags.@count` in `books.@max.tags.@count`.
  case map(Loop, UnsafePointer<CompiledOperand>)
}

extension CompiledOperand {
  /// The slot, if this is a key of the row.
  var slot: Int? {
    switch self {
    case .input(let slot): slot
    case .untypedKey(let key): key.slot
    default: nil
    }
  }
}

/// One key of a query's order, such as `-team.wins`.
struct CompiledSortKey {
  /// Which rows come first.
  enum Direction {
    /// The least value first, as for `score`, or the greatest, as for `-score`.
    case byValue(isDescending: Bool, SortReading)
    /// By distance from the circle's centre, as `$nearSphere` sorts.
    case nearestFirst(SphericalCircle)
  }

  let start: CompiledOperand
  let path: Path
  let direction: Direction
}
