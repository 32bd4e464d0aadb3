import WhereforeCore

/// Rows that lie in one array, such as a `[Player]` or a `[QueryObject]`.
protocol RowArray {
  associatedtype Row: RowReader

  var start: UnsafeRawPointer { get }
  var stride: Int { get }

  subscript(position: Int) -> Row { get }

  /// Reads one input of some of the rows, after asking for all the memory that holds it.
  ///
  /// A string that lacks the `required` text, in any case, may be given as empty.
  func read(
    _ slot: Int, at positions: UnsafeBufferPointer<Int>, required: Bytes?, into cells: UnsafeMutableBufferPointer<Cell>,
    _ scratch: inout Scratch)

  /// Reads the end of a path in some of the rows, or tells that it cannot. An empty object stands for a value that takes
  /// more work, or for a path that does.
  func readSimpleValues(
    along path: Path, at positions: UnsafeBufferPointer<Int>, into cells: UnsafeMutableBufferPointer<Cell>
  ) -> Bool
}

extension RowArray {
  func readSimpleValues(
    along path: Path, at positions: UnsafeBufferPointer<Int>, into cells: UnsafeMutableBufferPointer<Cell>
  ) -> Bool { false }
}

/// The memory in which an ``Evaluator`` tests up to 256 rows together.
struct BatchMemory {
  fileprivate typealias Group = (target: Step.Target, rows: Range<Int>)

  @inline(__always) static var capacity: Int { 256 }

  /// The positions of the rows, in groups that have reached the same step.
  fileprivate let rows: UnsafeMutableBufferPointer<Int>
  fileprivate let groups: UnsafeMutableBufferPointer<Group>
  fileprivate let cells: UnsafeMutableBufferPointer<Cell>
  fileprivate let answers: UnsafeMutableBufferPointer<UInt8>
  /// Whether each row matched, which puts the matches back in order.
  fileprivate let isMatch: UnsafeMutableBufferPointer<UInt8>

  init(in arena: inout Arena) {
    rows = arena.allocate(Int.self, count: Self.capacity)
    groups = arena.allocate(Group.self, count: Self.capacity)
    cells = arena.allocate(Cell.self, count: Self.capacity)
    answers = arena.allocate(UInt8.self, count: Self.capacity)
    isMatch = arena.allocate(UInt8.self, count: Self.capacity)
  }
}

// A batch of rows goes through each step together, and is then split into those that passed and those that failed.
// Splitting needs no branch that the processor could guess wrong, and the loads for several rows overlap.
extension Evaluator {
  mutating func positions(ofMatchesAmong count: Int, in array: some RowArray) throws(QueryError) -> [Int] {
    var arena = Arena()
    defer { withExtendedLifetime(arena) {} }
    let memory = BatchMemory(in: &arena)
    var positions: [Int] = []
    for first in stride(from: 0, to: count, by: BatchMemory.capacity) {
      positions += try matches(among: first..<min(first + BatchMemory.capacity, count), in: array, using: memory)
    }
    return positions
  }

  /// The positions of the matches among some rows that fit the memory, from which the answer borrows.
  mutating func matches(among range: Range<Int>, in array: some RowArray, using memory: BatchMemory) throws(QueryError)
    -> UnsafeBufferPointer<Int>
  {
    if levels == 0 {
      testTogether(range, in: array, using: memory)
      try throwFault()
    } else {
      // A program with loops has a limit on its work for each row, so its rows go one at a time.
      for position in range { memory.isMatch[position &- range.lowerBound] = try matches(array[position]) ? 1 : 0 }
    }
    var count = 0
    for position in range {
      memory.rows[count] = position
      count &+= Int(memory.isMatch[position &- range.lowerBound])
    }
    return UnsafeBufferPointer(rebasing: memory.rows[..<count])
  }

  private mutating func testTogether(_ range: Range<Int>, in array: some RowArray, using memory: BatchMemory) {
    var upcoming = UpcomingRows(start: array.start + range.upperBound &* array.stride, stride: array.stride)
    for index in 0..<range.count { memory.rows[index] = range.lowerBound &+ index }
    memory.isMatch[..<range.count].update(repeating: 0)
    var groupCount = 0
    func push(_ target: Step.Target, _ rows: Range<Int>) {
      guard !rows.isEmpty else { return }
      memory.groups.initializeElement(at: groupCount, to: (target, rows))
      groupCount &+= 1
    }
    push(entry, 0..<range.count)
    while groupCount > 0 {
      groupCount &-= 1
      let (target, rows) = memory.groups[groupCount]
      switch target {
      case .reject: break
      case .accept:
        for position in memory.rows[rows] {
          (array.start + position &* array.stride).prefetchReferents(ofValueOfSize: array.stride)
          memory.isMatch[position &- range.lowerBound] = 1
        }
      case .step(let step):
        scratch.arena.reset()
        let positions = UnsafeBufferPointer(rebasing: memory.rows[rows])
        ask(step, of: positions, in: array, using: memory, upcoming)
        upcoming.stride = 0
        let split = Self.partition(rows, of: memory.rows, by: memory.answers)
        push(step.pointee.ifFalse, split..<rows.upperBound)
        push(step.pointee.ifTrue, rows.lowerBound..<split)
      }
    }
  }

  /// Runs one step on the rows at `positions`. Reading and testing are separate loops, so no test holds up a read.
  private mutating func ask(
    _ step: UnsafePointer<Step>, of positions: UnsafeBufferPointer<Int>, in array: some RowArray,
    using memory: BatchMemory, _ upcoming: UpcomingRows
  ) {
    let cells = UnsafeBufferPointer(rebasing: memory.cells[..<positions.count])
    func askAlone(_ index: Int) {
      work = 0
      memory.answers[index] = passesAlone(step, array[positions[index]]) ? 1 : 0
    }
    if case .key(let slot, let test, let untyped) = step.pointee.probe {
      array.read(slot, at: positions, required: test.pointee.requiredText, into: memory.cells, &scratch)
      test.answer(cells, into: memory.answers, upcoming, &scratch)
      guard let key = untyped?.pointee else { return }
      for index in cells.indices where _slowPath(key.dependsOnType(of: cells[index])) {
        work = 0
        memory.answers[index] = passes(cells[index], under: key, test, on: array[positions[index]]) ? 1 : 0
      }
    } else if case .value(let operand, let test) = step.pointee.probe, let slot = operand.pointee.slot {
      array.read(slot, at: positions, required: nil, into: memory.cells, &scratch)
      for index in cells.indices {
        upcoming.prefetch(index)
        // An object may mark a Relation.
        if case .object = cells[index] {
          askAlone(index)
        } else {
          memory.answers[index] = test.passes(cells[index], &scratch) ? 1 : 0
        }
      }
    } else if case .field(_, let path, let test) = step.pointee.probe,
      array.readSimpleValues(along: path, at: positions, into: memory.cells)
    {
      test.answer(cells, into: memory.answers, upcoming, &scratch)
      for index in cells.indices { if case .object = cells[index] { askAlone(index) } }
    } else {
      for index in positions.indices {
        upcoming.prefetch(index)
        scratch.arena.reset()
        askAlone(index)
      }
    }
  }

  @inline(never) private mutating func passesAlone(_ step: UnsafePointer<Step>, _ row: some RowReader) -> Bool {
    passes(step, row)
  }

  /// Moves the rows that pass to the front, and gives where they end.
  private static func partition(
    _ rows: Range<Int>, of batch: UnsafeMutableBufferPointer<Int>, by answers: UnsafeMutableBufferPointer<UInt8>
  ) -> Int {
    var split = rows.lowerBound
    for index in rows {
      let row = batch[index]
      batch[index] = batch[split]
      batch[split] = row
      split &+= Int(answers[index &- rows.lowerBound])
    }
    return split
  }
}

extension UnsafePointer<CompiledTest> {
  @inline(never) fileprivate func answer(
    _ cells: UnsafeBufferPointer<Cell>, into answers: UnsafeMutableBufferPointer<UInt8>, _ upcoming: UpcomingRows,
    _ scratch: inout Scratch
  ) {
    // A call with a constant becomes a loop for that kind of test alone.
    @inline(__always) func answer(as test: CompiledTest) {
      for index in cells.indices {
        upcoming.prefetch(index)
        answers[index] = test.quickAnswer(for: cells[index]) ?? passesSlowly(cells[index], &scratch) ? 1 : 0
      }
    }
    switch pointee {
    case .equals(.bool(let truth)): answer(as: .equals(.bool(truth)))
    case .equals(.integer(let number)): answer(as: .equals(.integer(number)))
    case .equals(.string(let text)): answer(as: .equals(.string(text)))
    case .ordered(let inequality, .integer(let bound), _): answer(as: .ordered(inequality, .integer(bound), []))
    case .prefix(let prefix): answer(as: .prefix(prefix))
    case .amongFew(let a, let b, let c, let d): answer(as: .amongFew(a, b, c, d))
    case .contains(.string(let needle), let options): answer(as: .contains(.string(needle), options))
    default:
      for index in cells.indices {
        upcoming.prefetch(index)
        answers[index] = passes(field: cells[index], arrival: .direct, &scratch) ? 1 : 0
      }
    }
  }
}

extension UnsafeBufferPointer {
  /// The elements that `positions` picks from each run. The runs are short, so that a match is copied while it is cached.
  @inlinable package func selecting(_ positions: (Self) throws -> [Int]) rethrows -> [Element] {
    var selected: [Element] = []
    for start in stride(from: 0, to: count, by: 1024) {
      let run = Self(rebasing: self[start..<Swift.min(start + 1024, count)])
      for position in try positions(run) { selected.append(run[position]) }
    }
    return selected
  }
}
