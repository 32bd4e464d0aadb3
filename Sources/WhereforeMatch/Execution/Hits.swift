import WhereforeCore

/// Pieces of bytes kept end to end in one array, such as the lines that matched in a chunk.
package struct ByteRows {
  package fileprivate(set) var bytes: [UInt8] = []
  private var ends: [Int] = []

  package var count: Int { ends.count }

  package subscript(pieces: Range<Int>) -> ArraySlice<UInt8> {
    guard !pieces.isEmpty else { return [] }
    let start = pieces.lowerBound > 0 ? ends[pieces.lowerBound - 1] : 0
    return bytes[start..<ends[pieces.upperBound - 1]]
  }

  package subscript(piece: Int) -> ArraySlice<UInt8> { self[piece..<piece + 1] }

  package func forEach(_ visit: (Bytes) throws -> Void) rethrows {
    try bytes.withUnsafeBufferPointer { bytes in
      var start = 0
      for end in ends {
        try visit(bytes.part(start..<end))
        start = end
      }
    }
  }

  mutating func append(_ write: (inout [UInt8]) -> Void) {
    write(&bytes)
    ends.append(bytes.count)
  }

  mutating func removeAll() {
    bytes.removeAll(keepingCapacity: true)
    ends.removeAll(keepingCapacity: true)
  }
}

/// A run of rows that matched, in input order: `lines` from a JSON file, or `values` from an ``ObjectSource``.
package struct Hits {
  package var count = 0
  /// The rows as JSON text, each of which ends in a newline.
  package var lines = ByteRows()
  package var values: [QueryValue] = []
  var sortKeys = ByteRows()

  mutating func removeAll() {
    count = 0
    lines.removeAll()
    values.removeAll()
    sortKeys.removeAll()
  }

  /// The hits in a range.
  func part(_ range: Range<Int>) -> Hits {
    guard range.count < count else { return self }
    var part = Hits(count: range.count)
    if !values.isEmpty { part.values = Array(values[range]) }
    for index in range where lines.count > 0 { part.lines.append { $0 += lines[index] } }
    return part
  }

  package func objects(limits: QueryLimits) throws(QueryError) -> [QueryValue] {
    guard lines.count > 0 else { return values }
    return try (0..<lines.count).map { index throws(QueryError) in try value(at: index, limits: limits) }
  }

  func value(at index: Int, limits: QueryLimits) throws(QueryError) -> QueryValue {
    try Self.value(of: lines[index].dropLast(), limits: limits)
  }

  /// One row as a value. An error does not quote the row, which may hold keys that are yet to be hidden.
  package static func value(of row: some Collection<UInt8>, limits: QueryLimits) throws(QueryError) -> QueryValue {
    do {
      let text = SourceText(bytes: Array(row))
      return try JSONReader.read(data: text, limits: limits).value(faultsAre: .malformedRow)
    } catch {
      throw QueryError(error.diagnostics.map { QueryDiagnostic($0.cause, $0.message) })
    }
  }
}

extension Evaluator {
  /// Adds what the program wants of a row that has just matched. `addRow` adds the row itself.
  @inline(__always) mutating func collect(
    _ row: some RowReader, for program: Program, into hits: inout Hits, addRow: (inout Hits) -> Void
  ) throws(QueryError) {
    if case .nothing = program.yield {
      hits.count &+= 1
      return
    }
    var writer = SortKeyWriter()
    for sortKey in program.order {
      let start = value(of: sortKey.start, on: row)
      following(sortKey.path) { writer.append(start, by: sortKey, in: &$0.arena, follow: $1) }
    }
    let computed: Cell? =
      switch program.yield {
      case .value(let operand): value(of: operand, on: row)
      case .fields(let slots): fields(at: slots, of: row, keys: program.keys)
      case .nothing, .row, .object: nil
      }
    try throwFault()
    if let computed { hits.values.append(QueryValue(computed)) } else { addRow(&hits) }
    if !program.order.isEmpty { hits.sortKeys.append { $0 += writer.bytes } }
    hits.count += 1
  }

  private mutating func fields(at slots: [Int], of row: some RowReader, keys: KeyIndex) -> Cell {
    var members = ArenaList<Cell.Member>()
    for slot in slots {
      let value = row.input(slot, &scratch)
      if !value.isMissing {
        members.append(Cell.Member(key: keys.entries[slot].name, value: value), in: &scratch.arena)
      }
    }
    return .object(members.elements)
  }
}
