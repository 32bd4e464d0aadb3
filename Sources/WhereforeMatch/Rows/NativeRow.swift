import WhereforeCore

/// A Swift value, such as a `Player`, whose properties are read where they lie.
private struct NativeRow: RowReader {
  var address: UnsafeRawPointer
  let properties: UnsafeBufferPointer<NativeProperty>
  let entries: UnsafeBufferPointer<KeyIndex.Entry>
  let levels: Int

  @inline(__always) func input(_ slot: Int, _ scratch: inout Scratch) -> Cell {
    do {
      return entries[slot].settled(try properties[slot].cell(of: address, levels: levels, in: &scratch.arena), &scratch)
    } catch {
      scratch.fail(error)
      return .missing
    }
  }
}

/// The elements of an array of Swift values, such as a `[Player]`.
private struct NativeRows: RowArray {
  let first: NativeRow
  let stride: Int

  subscript(position: Int) -> NativeRow {
    @inline(__always) get {
      var row = first
      row.address += position &* stride
      return row
    }
  }

  var start: UnsafeRawPointer { first.address }

  func read(
    _ slot: Int, at positions: UnsafeBufferPointer<Int>, required: Bytes?, into cells: UnsafeMutableBufferPointer<Cell>,
    _ scratch: inout Scratch
  ) {
    let property = first.properties[slot]
    let base = start + property.offset
    // A call with a constant becomes a loop for that type alone.
    @inline(__always) func read(as type: NativeType, _ arena: inout Arena) throws(QueryError) {
      for index in positions.indices {
        cells[index] = try type.cell(at: base + positions[index] &* stride, levels: first.levels, in: &arena)
      }
    }
    do throws(QueryError) {
      switch property.type {
      case .int: try read(as: .int, &scratch.arena)
      case .double: try read(as: .double, &scratch.arena)
      case .bool: try read(as: .bool, &scratch.arena)
      case .string: try read(as: .string, &scratch.arena)
      case .strings:
        // Two cache lines hold an array's count and its first few strings.
        for position in positions {
          let strings = (base + position &* stride).value([String].self).borrowed
          RuntimeLayout.address(ofCountIn: strings)?.prefetch(byteCount: 128)
        }
        try read(as: .strings, &scratch.arena)
      default: try read(as: property.type, &scratch.arena)
      }
    } catch {
      scratch.fail(error)
      cells.update(repeating: .missing)
    }
    guard first.entries[slot].conversion != .asItIs else { return }
    for index in positions.indices { cells[index] = first.entries[slot].settled(cells[index], &scratch) }
  }
}

/// A program, and how to read each of its inputs from one Swift type, such as `score` from a `Player`.
///
/// It never changes once built.
@usableFromInline package final class NativeProgram: @unchecked Sendable {
  private let program: Program
  private let properties: UnsafeMutableBufferPointer<NativeProperty>
  private let shortcut: NativeShortcut
  /// What the properties borrow from.
  private let readers: AnyObject

  /// `properties` has one for each of the program's inputs.
  package init(_ program: Program, properties: [NativeProperty], readers: AnyObject) {
    self.program = program
    self.readers = readers
    self.shortcut = NativeShortcut(program, properties: properties)
    self.properties = .allocate(capacity: properties.count)
    _ = self.properties.initialize(fromContentsOf: properties)
  }

  deinit {
    properties.deallocate()
    shortcut.deallocate()
  }

  /// The answer, if it needs no evaluator.
  ///
  /// This frees nothing. Knowing that, a caller's loop need not count the references of each value that it passes, which
  /// takes several times as long as the test.
  @_effects(releasenone) @usableFromInline package func quickAnswer(at address: UnsafeRawPointer) -> Bool? {
    shortcut.matches(at: address)
  }

  @usableFromInline package func matches(at address: UnsafeRawPointer) throws(QueryError) -> Bool {
    try Evaluator.with(program) { evaluator throws(QueryError) in try evaluator.matches(row(at: address)) }
  }

  /// The positions of the values that pass, among `count` that lie `stride` bytes apart.
  @usableFromInline package func positions(in values: UnsafeRawBufferPointer, stride: Int, count: Int)
    throws(QueryError) -> [Int]
  {
    guard let first = values.baseAddress else { return [] }
    var evaluator = Evaluator(program)
    return try evaluator.positions(ofMatchesAmong: count, in: NativeRows(first: row(at: first), stride: stride))
  }

  /// The positions of the results, in the query's order and page.
  package func page(of query: ResolvedQuery, in values: UnsafeRawBufferPointer, stride: Int, count: Int)
    throws(QueryError) -> [Int]
  {
    guard let first = values.baseAddress else { return [] }
    return try program.page(of: query, among: count) { row(at: first + $0 * stride) }
  }

  /// What a value holds under each key of the order, for a cursor.
  package func sortValues(at address: UnsafeRawPointer) throws(QueryError) -> [QueryValue] {
    try program.sortValues(of: row(at: address))
  }

  @inline(__always) private func row(at address: UnsafeRawPointer) -> NativeRow {
    NativeRow(
      address: address, properties: UnsafeBufferPointer(properties), entries: program.keys.entries,
      levels: program.limits.rowNesting &- 1)
  }
}
