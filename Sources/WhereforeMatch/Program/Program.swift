import WhereforeCore

/// A query compiled to plain data: steps that each ask one thing of a row, and name the step that comes next.
///
/// It never changes once built, so any number of threads may run it, each with an ``Evaluator`` of its own.
package final class Program: @unchecked Sendable {
  /// What a scan hands on for each row that matches.
  enum Yield {
    case nothing
    /// The row as its source has it.
    case row
    /// The row, with every value in it known to be valid.
    case object
    case value(Computation)
  }

  let entry: Step.Target
  let yield: Yield
  let order: [SortTerm]
  /// What the steps read from a row, by slot.
  package let inputs: [Input]
  /// How many elements can be in scope at once.
  let levels: Int
  let limits: QueryLimits
  let keyIndex: UnsafePointer<KeyIndex>
  /// Holds everything that the steps point to.
  private let storage: ProgramStorage

  init(
    entry: Step.Target, yield: Yield, order: [SortTerm], inputs: [Input], levels: Int, limits: QueryLimits,
    storage: ProgramStorage, isConfidential: Bool
  ) {
    (self.entry, self.yield, self.order, self.inputs) = (entry, yield, order, inputs)
    (self.levels, self.limits, self.storage) = (levels, limits, storage)
    let keys = KeyIndex(inputs, isConfidential: isConfidential, in: &storage.arena)
    keyIndex = storage.arena.store(one: keys)
  }

  var keys: KeyIndex { keyIndex.pointee }

  /// Whether the query tests the row itself, which then need not be an object.
  var takesBareValues: Bool { inputs.contains(.row) || inputs.contains(.bareRow) }
}

final class ProgramStorage {
  var arena = Arena()
  var searches: [RegexSearch] = []
  /// Kept here because the builder is copied at each step, which would copy a dictionary of its own each time.
  var slots: [Input: Int] = [:]
}

/// Something that a program reads from a row.
package enum Input: Hashable {
  case key(ExactString)
  case row
  /// The row, except that an object is left empty: for tests that no object passes.
  case bareRow
}

struct Step {
  /// The next step, or the answer.
  enum Target {
    case step(UnsafePointer<Step>)
    case accept, reject
  }

  let probe: Probe
  let ifTrue: Target
  let ifFalse: Target
}

/// ``Logic`` without its compounds, which are in the steps' jumps.
enum Probe {
  /// A field test on a top-level key, which is most of most queries.
  case key(slot: Int, UnsafePointer<Check>)
  case field(UnsafePointer<Computation>, UnsafeBufferPointer<PathStep>, UnsafePointer<Check>)
  case value(UnsafePointer<Computation>, UnsafePointer<Check>)
  case relation(UnsafePointer<Computation>, Relation, UnsafePointer<Computation>, TextOptions)
  case matches(UnsafePointer<Computation>, pattern: UnsafePointer<Computation>, TextOptions, Unmanaged<RegexSearch>)
  case some(Loop)
}

/// A condition on each element of a collection.
struct Loop {
  let collection: UnsafePointer<Computation>
  let level: Int
  let body: Step.Target
}

/// A ``Term``, laid out.
enum Computation {
  case constant(Cell)
  case input(slot: Int)
  case element(level: Int)
  case member(UnsafePointer<Computation>, UnsafeBufferPointer<PathStep>)
  case list(UnsafeBufferPointer<Computation>)
  case call(Function, UnsafeBufferPointer<Computation>)
  case filter(Loop)
  /// The value at the position of a key in a table; missing if it is not there.
  case lookup(UnsafePointer<Computation>, UnsafePointer<CellTable>, values: UnsafeBufferPointer<Cell>)
}

struct SortTerm {
  enum Direction {
    case ascending, descending
    case nearestFirst(Cap)
  }

  let start: Computation
  let steps: UnsafeBufferPointer<PathStep>
  let direction: Direction
}
