import WhereforeCore

/// A program's inputs as plain data. For `score > 1000`, it tells a reader that the key `score` fills slot 0.
struct KeyIndex {
  /// What is done to a value before it is tested.
  enum Conversion {
    /// Nothing, as for `score`.
    case asItIs
    /// An ISO string becomes a date, as for `createdAt`.
    case asTimestamp

    init(for key: ExactString) { self = key.isTimestampKey ? .asTimestamp : .asItIs }
  }

  /// One input, such as the key `score` or the row itself.
  struct Entry {
    /// The key as a path of one step. Nil for the row itself.
    let step: UnsafeBufferPointer<PathStep>?
    let name: Bytes
    /// The key's byte in ``KeyTags``. Zero for the row itself.
    let tag: UInt8
    let conversion: Conversion
    /// Whether the input is ``Input/bareRow``.
    let isBare: Bool
  }

  let entries: UnsafeBufferPointer<Entry>
  /// The key of each slot. An arena releases nothing, so the owner of the index calls ``releaseNames()``.
  let names: UnsafeBufferPointer<ExactString>

  init(_ inputs: [Input], in arena: inout Arena) {
    entries = arena.map(inputs) { input, arena in
      guard case .key(let key) = input else {
        return Entry(
          step: nil, name: Bytes(start: nil, count: 0), tag: 0, conversion: .asItIs, isBare: input == .bareRow)
      }
      return Entry(
        step: PathStep.steps([PathKey(key)], in: &arena), name: arena.store(text: key.text), tag: KeyTags.tag(of: key),
        conversion: Conversion(for: key), isBare: false)
    }
    names = arena.map(inputs) { input, _ in
      guard case .key(let key) = input else { return "" }
      return key
    }
  }

  func releaseNames() { UnsafeMutableBufferPointer(mutating: names).deinitialize() }
}

extension KeyIndex.Entry {
  /// This input's value, from a row that has been decoded whole.
  func input(from row: Cell, _ scratch: inout Scratch) -> Cell {
    let row = row.asRow
    guard let step else { return row }
    if case .object = row { return settled(row.member(named: name), &scratch) }
    // A bare value has no keys of its own, so `length > 5` asks for the length of a string.
    var isUnreadable = false
    let stored = row.value(at: step[...], in: &scratch.arena) { _, _, _ in
      isUnreadable = true
      return nil
    }
    let hasKey = stored.elements(in: &scratch.arena).contains { !$0.isNil }
    if let accessor = Accessor(rawValue: name.text), !hasKey {
      return accessor.apply(to: row, now: .date(Timestamp.now.milliseconds), in: &scratch.arena)
    }
    if isUnreadable {
      scratch.fail(QueryError(.sourceNeeded, "A pointer has no key \(name.text.quoted); test its object."))
    }
    return settled(stored, &scratch)
  }

  /// This input's value, given what the row holds under its key: a date for the string under `createdAt`.
  @inline(__always) func settled(_ value: Cell, _ scratch: inout Scratch) -> Cell {
    conversion == .asItIs ? value : converted(value, &scratch)
  }

  private func converted(_ value: Cell, _ scratch: inout Scratch) -> Cell {
    do { return try value.asTimestamp() } catch { return scratch.fail(error, in: self) }
  }
}
