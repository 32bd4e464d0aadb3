import WhereforeCore

/// A run of rows that matched, in input order: `lines` from a JSON file, or `values` from an ``ObjectSource``.
package struct Hits {
  package var count = 0
  /// The rows as JSON text, each of which ends in a newline.
  package var lines = ByteRows()
  package var values: [QueryValue] = []
  var sortKeys = ByteRows()
  /// Whether a line of a ``RowSelection`` still has a pointer that the projection follows.
  var lacksIncludes = false

  mutating func removeAll() {
    count = 0
    lacksIncludes = false
    lines.removeAll()
    values.removeAll()
    sortKeys.removeAll()
  }

  /// The hits in a range.
  func part(_ range: Range<Int>) -> Hits { range.count < count ? part(at: Array(range)) : self }

  /// The hits at some indexes, in that order.
  func part(at indexes: [Int]) -> Hits {
    var part = Hits(lacksIncludes: lacksIncludes)
    part.append(at: indexes, of: self)
    return part
  }

  /// Adds some hits of another run, with their sort keys.
  mutating func append(at indexes: [Int], of other: Hits) {
    func copy(_ source: ByteRows, to target: inout ByteRows) {
      guard source.count > 0 else { return }
      source.borrowing { pieces in for index in indexes { target.append { $0 += pieces[index] } } }
    }
    copy(other.lines, to: &lines)
    copy(other.sortKeys, to: &sortKeys)
    if !other.values.isEmpty { values += indexes.lazy.map { other.values[$0] } }
    count += indexes.count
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
    _ row: some RowReader, for program: Program, into hits: inout Hits, addRow: (inout Hits) throws(QueryError) -> Void
  ) throws(QueryError) {
    for sortKey in program.order {
      let (start, steps) = head(of: sortKey.path, from: sortKey.start, on: row)
      var writer = SortKeyWriter()
      swap(&writer.bytes, &hits.sortKeys.bytes)
      following(sortKey.path) { writer.append(start, at: steps, by: sortKey, in: &$0.arena, follow: $1) }
      swap(&writer.bytes, &hits.sortKeys.bytes)
    }
    let computed: Cell? =
      switch program.yield {
      case .value(let operand): value(of: operand, on: row)
      case .fields(let slots): fields(at: slots, of: row, keys: program.keys)
      case .nothing, .row, .object, .selection, .rowAndId: nil
      }
    do throws(QueryError) {
      try throwFault()
      if let computed { hits.values.append(QueryValue(computed)) } else { try addRow(&hits) }
    } catch {
      hits.sortKeys.dropOpenPiece()
      throw error
    }
    if !program.order.isEmpty { hits.sortKeys.endPiece() }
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
