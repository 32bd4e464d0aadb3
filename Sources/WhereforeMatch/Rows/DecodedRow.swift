import WhereforeCore

/// A row that has been decoded whole, as a document of Parse Server's is to become an object.
struct DecodedRow: RowReader {
  let cell: Cell
  let entries: UnsafeBufferPointer<KeyIndex.Entry>

  func input(_ slot: Int, _ scratch: inout Scratch) -> Cell { entries[slot].input(from: cell, &scratch) }
}

extension Program {
  func matches(decoded row: Cell) throws(QueryError) -> Bool {
    try Evaluator.with(self) { evaluator throws(QueryError) in
      try evaluator.matches(DecodedRow(cell: row, entries: keys.entries))
    }
  }
}
