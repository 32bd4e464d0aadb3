import WhereforeCore

/// Writes plain values one after another, with no padding, for an ``Unpacker`` in the same process.
struct Packer {
  /// Something has no packed form, such as a string of 256 bytes.
  struct Unfit: Error {}

  /// The kinds of ``Cell`` that are packed.
  fileprivate enum Tag {
    case null, bool, integer, double, date, string, pointer
  }

  private(set) var bytes: [UInt8] = []

  init() { bytes.reserveCapacity(256) }

  mutating func add(_ value: some BitwiseCopyable) { withUnsafeBytes(of: value) { bytes += $0 } }

  mutating func add(count: Int) throws(Unfit) {
    guard let small = UInt8(exactly: count) else { throw Unfit() }
    add(small)
  }

  mutating func add(text: Bytes) throws(Unfit) {
    try add(count: text.count)
    bytes += text
  }

  mutating func add(cell: Cell) throws(Unfit) {
    switch cell {
    case .null: add(Tag.null)
    case .bool(let truth): add(Tag.bool, truth)
    case .integer(let number): add(Tag.integer, number)
    case .double(let number): add(Tag.double, number)
    case .date(let milliseconds): add(Tag.date, milliseconds)
    case .string(let text):
      add(Tag.string)
      try add(text: text)
    case .pointer(let parts):
      add(Tag.pointer)
      try add(text: parts[0])
      try add(text: parts[1])
    case .missing, .bytes, .file, .point, .polygon, .array, .object, .included: throw Unfit()
    }
  }

  mutating func add(_ first: some BitwiseCopyable, _ second: some BitwiseCopyable) {
    add(first)
    add(second)
  }
}

/// Reads what a ``Packer`` wrote, in the same order. Text points into the packed bytes.
struct Unpacker {
  var position: UnsafePointer<UInt8>

  @inline(__always) mutating func take<Plain: BitwiseCopyable>(_: Plain.Type = Plain.self) -> Plain {
    defer { position += MemoryLayout<Plain>.size }
    return UnsafeRawPointer(position).loadUnaligned(as: Plain.self)
  }

  @inline(__always) mutating func takeCount() -> Int { Int(take(UInt8.self)) }

  @inline(__always) mutating func takeText() -> Bytes {
    let count = takeCount()
    defer { position += count }
    return Bytes(start: position, count: count)
  }

  mutating func takeCell(in arena: inout Arena) -> Cell {
    switch take(Packer.Tag.self) {
    case .null: .null
    case .bool: .bool(take())
    case .integer: .integer(take())
    case .double: .double(take())
    case .date: .date(take())
    case .string: .string(takeText())
    case .pointer: .pointer(Cell.pair(takeText(), takeText(), in: &arena))
    }
  }
}
