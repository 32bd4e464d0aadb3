/// Rows of numbers, sorted by the first of each, which is a scalar.
///
///     UnicodeTables.caseFoldings.value(for: 0x41)   // 0x61
struct UnicodeTable {
  let width: Int
  /// The rows one after another. A short row is filled with zeros.
  let numbers: [UInt32]

  var rows: [(scalar: UInt32, values: ArraySlice<UInt32>)] {
    stride(from: 0, to: numbers.count, by: width).map { (numbers[$0], values(at: $0)) }
  }

  /// The first number of each row.
  var scalars: [UInt32] { stride(from: 0, to: numbers.count, by: width).map { numbers[$0] } }

  /// Every scalar of every row, where each is the two ends of a run.
  var scalarsInRuns: [UInt32] {
    stride(from: 0, to: numbers.count, by: width).flatMap { numbers[$0]...numbers[$0 + 1] }
  }

  /// The rows, where each is the two ends of a run.
  var runs: ScalarSet { ScalarSet(rows.map { $0.scalar...($0.values.first ?? $0.scalar) }) }

  /// A table of pairs with its columns swapped.
  var reversed: UnicodeTable {
    let swapped = rows.map { $0.values + [$0.scalar] }
    return UnicodeTable(width: width, numbers: swapped.inOrder { $0.lexicographicallyPrecedes($1) }.flatMap(\.self))
  }

  func value(for scalar: UInt32) -> UInt32? { start(ofRowFor: scalar).map { numbers[$0 + 1] } }
  func values(for scalar: UInt32) -> ArraySlice<UInt32>? { start(ofRowFor: scalar).map(values(at:)) }

  /// The second number of each row whose scalar is in the range.
  func values(in range: ClosedRange<UInt32>) -> [UInt32] {
    stride(from: startOfLastRow(upTo: range.upperBound), through: 0, by: -width)
      .prefix { numbers[$0] >= range.lowerBound }.map { numbers[$0 + 1] }
  }

  /// The third number of the row that starts with these two.
  func value(for scalar: UInt32, and second: UInt32) -> UInt32? {
    var start = startOfLastRow(upTo: scalar)
    while start >= 0, numbers[start] == scalar {
      if numbers[start + 1] == second { return numbers[start + 2] }
      start -= width
    }
    return nil
  }

  func hasRun(holding scalar: UInt32) -> Bool {
    let start = startOfLastRow(upTo: scalar)
    return start >= 0 && scalar <= numbers[start + 1]
  }

  private func values(at start: Int) -> ArraySlice<UInt32> {
    let end = start + width
    let isShort = numbers[end - 1] == 0
    return numbers[start + 1..<(isShort ? end - 1 : end)]
  }

  private func start(ofRowFor scalar: UInt32) -> Int? {
    let start = startOfLastRow(upTo: scalar)
    return start >= 0 && numbers[start] == scalar ? start : nil
  }

  /// The index of the last row whose scalar is no greater than this one. Negative if there is none.
  private func startOfLastRow(upTo scalar: UInt32) -> Int {
    var low = 0
    var high = numbers.count / width
    while low < high {
      let middle = (low + high) / 2
      if numbers[middle * width] <= scalar { low = middle + 1 } else { high = middle }
    }
    return (low - 1) * width
  }
}
