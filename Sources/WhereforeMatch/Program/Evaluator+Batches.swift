import WhereforeCore

/// Rows that lie in one array, such as a `[Player]` or a `[QueryObject]`.
protocol RowArray {
  associatedtype Row: RowReader

  var start: UnsafeRawPointer { get }
  var stride: Int { get }

  subscript(position: Int) -> Row { get }

  /// Reads one input of some of the rows, after asking for all the memory that holds it.
  func read(
    _ slot: Int, at positions: UnsafeBufferPointer<Int>, into cells: UnsafeMutableBufferPointer<Cell>,
    _ scratch: inout Scratch)
}

// A batch of rows goes through each step together, and is then split into those that passed and those that failed.
// Splitting needs no branch that the processor could guess wrong, and the loads for several rows overlap.
extension Evaluator {
  private static var batchSize: Int { 256 }

  mutating func positions(ofMatchesAmong count: Int, in array: some RowArray)
    throws(QueryError) -> [Int]
  {
    var positions: [Int] = []
    // A program with loops has a limit on its work for each row, so its rows go one at a time.
    guard levels == 0 else {
      for position in 0..<count where try matches(array[position]) { positions.append(position) }
      return positions
    }
    var memory = Arena()
    let batch = memory.allocate(Int.self, count: Self.batchSize)
    let cells = memory.allocate(Cell.self, count: Self.batchSize)
    let answers = memory.allocate(UInt8.self, count: Self.batchSize)
    // A bit for each row of the batch, which puts the matches back in order.
    let accepted = memory.allocate(UInt64.self, count: Self.batchSize / 64)
    accepted.initialize(repeating: 0)
    var pending: [(target: Step.Target, rows: Range<Int>)] = []
    for first in stride(from: 0, to: count, by: Self.batchSize) {
      let size = min(Self.batchSize, count - first)
      accepted.update(repeating: 0)
      var upcoming = UpcomingRows(start: array.start + (first &+ size) &* array.stride, stride: array.stride)
      for index in 0..<size { batch[index] = first &+ index }
      pending.append((entry, 0..<size))
      while let (target, rows) = pending.popLast() {
        switch target {
        case .reject: break
        case .accept:
          positions.reserveCapacity(min(count, Self.batchSize))
          for index in rows {
            let position = batch[index]
            (array.start + position &* array.stride).prefetchReferents(ofValueOfSize: array.stride)
            let word = (position &- first) &>> 6
            accepted[word] |= 1 &<< UInt64(truncatingIfNeeded: position)
          }
        case .step(let step):
          scratch.arena.reset()
          ask(step, of: UnsafeBufferPointer(rebasing: batch[rows]), in: array, cells: cells, answers: answers, upcoming)
          upcoming.stride = 0
          let split = Self.partition(rows, of: batch, by: answers)
          if split < rows.upperBound { pending.append((step.pointee.ifFalse, split..<rows.upperBound)) }
          if split > rows.lowerBound { pending.append((step.pointee.ifTrue, rows.lowerBound..<split)) }
        }
      }
      try throwFault()
      Self.append(accepted, from: first, to: &positions)
    }
    withExtendedLifetime(memory) {}
    return positions
  }

  /// Runs one step on the rows at `positions`. Reading and testing are separate loops, so no test holds up a read.
  private mutating func ask(
    _ step: UnsafePointer<Step>, of positions: UnsafeBufferPointer<Int>, in array: some RowArray,
    cells: UnsafeMutableBufferPointer<Cell>, answers: UnsafeMutableBufferPointer<UInt8>, _ upcoming: UpcomingRows
  ) {
    guard case .key(let slot, let test, let untyped) = step.pointee.probe else {
      for index in positions.indices {
        upcoming.prefetch(index)
        scratch.arena.reset()
        work = 0
        answers[index] = passes(step, array[positions[index]]) ? 1 : 0
      }
      return
    }
    array.read(slot, at: positions, into: cells, &scratch)
    test.answer(UnsafeBufferPointer(rebasing: cells[..<positions.count]), into: answers, upcoming, &scratch)
    guard let untyped else { return }
    for index in positions.indices where untyped.pointee.dependsOnType(of: cells[index]) {
      work = 0
      answers[index] = passes(cells[index], under: untyped.pointee, test, on: array[positions[index]]) ? 1 : 0
    }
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

  /// Appends the position of each bit that is set, lowest first.
  private static func append(_ bits: UnsafeMutableBufferPointer<UInt64>, from first: Int, to positions: inout [Int]) {
    for word in bits.indices {
      var rest = bits[word]
      while rest != 0 {
        positions.append(first &+ 64 &* word &+ rest.trailingZeroBitCount)
        rest &= rest &- 1
      }
    }
  }
}

extension UnsafePointer<CompiledTest> {
  @inline(never) fileprivate func answer(
    _ cells: UnsafeBufferPointer<Cell>, into answers: UnsafeMutableBufferPointer<UInt8>, _ upcoming: UpcomingRows,
    _ scratch: inout Scratch
  ) {
    for index in cells.indices {
      upcoming.prefetch(index)
      answers[index] = passes(field: cells[index], arrival: .direct, &scratch) ? 1 : 0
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
