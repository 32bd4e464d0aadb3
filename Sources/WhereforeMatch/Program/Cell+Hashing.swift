import WhereforeCore

extension Cell {
  var isContainer: Bool {
    switch self {
    case .array, .object: true
    default: false
    }
  }

  /// A hash that is the same for equal values, such as 1 and 1.0.
  @inline(__always) func hash(seed: UInt64) -> UInt64 {
    switch self {
    case .integer(let number), .date(let number): seed.mixed(with: UInt64(bitPattern: number))
    case .string(let bytes), .bytes(let bytes): seed.mixed(with: bytes)
    default: hashInGeneral(seed: seed)
    }
  }

  private func hashInGeneral(seed: UInt64) -> UInt64 {
    switch self {
    case .integer, .date, .string, .bytes: return hash(seed: seed)
    case .missing, .null: return seed
    case .bool(let truth): return seed.mixed(with: truth ? 1 : 0)
    case .double(let number): return seed.mixed(with: wholeNumber.map(UInt64.init(bitPattern:)) ?? number.bitPattern)
    case .pointer, .included: return reference.map { seed.mixed(with: $0.className).mixed(with: $0.id) } ?? seed
    case .file(let parts): return seed.mixed(with: parts[0])
    case .point(let point):
      let ofLatitude = Cell.double(point.latitude).hash(seed: seed)
      return Cell.double(point.longitude).hash(seed: ofLatitude)
    case .polygon(let ring): return ring.openRing.reduce(seed) { Cell.point($1).hash(seed: $0) }
    case .array(let elements): return elements.reduce(seed.mixed(with: 2)) { $1.hash(seed: $0).mixed(with: 3) }
    case .object(let members):
      return Arena.withTemporary { arena in
        Cell.distinctMembers(members, in: &arena).reduce(seed) { $1.value.hash(seed: $0.mixed(with: $1.key)) }
      }
    }
  }
}

extension UInt64 {
  @inline(__always) func mixed(with word: UInt64) -> UInt64 {
    // The factor is 2^64 divided by the golden ratio.
    let product = (self ^ word).multipliedFullWidth(by: 0x9E37_79B9_7F4A_7C15)
    return product.high ^ product.low
  }

  @inline(__always) func mixed(with bytes: Bytes) -> UInt64 {
    var hash = mixed(with: UInt64(truncatingIfNeeded: bytes.count))
    // The last loads may overlap the ones before them, which spares a loop over the bytes that are left.
    var last: UInt64 = 0
    if bytes.count >= 8 {
      for offset in stride(from: 0, to: bytes.count &- 8, by: 8) { hash = hash.mixed(with: bytes.word(at: offset)) }
      last = bytes.word(at: bytes.count &- 8)
    } else if bytes.count >= 4 {
      let raw = UnsafeRawBufferPointer(bytes)
      let head = raw.loadUnaligned(as: UInt32.self)
      let tail = raw.loadUnaligned(fromByteOffset: bytes.count &- 4, as: UInt32.self)
      last = UInt64(head) << 32 | UInt64(tail)
    } else {
      for byte in bytes { last = last << 8 | UInt64(byte) }
    }
    return hash.mixed(with: last)
  }
}
