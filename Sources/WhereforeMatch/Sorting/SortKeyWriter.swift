import WhereforeCore

/// Spells a row's sort values as bytes that sort as the values do, so that they can outlive the row.
///
/// For example, `true` is the rank of Booleans and then a 1. A descending key has every bit flipped.
struct SortKeyWriter {
  var bytes: [UInt8] = []

  /// The bytes of the place in a query's order after which its page starts. Nil if it has no such place.
  static func start(of query: ResolvedQuery) -> [UInt8]? {
    guard let values = query.shape.page.start else { return nil }
    var writer = SortKeyWriter()
    Arena.withTemporary { arena in
      for case (.key(_, let isDescending, _), let value) in zip(query.shape.order, values) {
        let cell = Cell(constant: value, in: &arena)
        writer.append(cell.isArray ? cell.elements(in: &arena).first : cell, isDescending: isDescending)
      }
    }
    return writer.bytes
  }

  mutating func append(
    _ start: Cell, at steps: Cell.Steps, by sortKey: CompiledSortKey, in arena: inout Arena, follow: Cell.Follow
  ) {
    switch sortKey.direction {
    case .byValue(let isDescending, _):
      append(sortKey.value(from: start, at: steps, in: &arena, follow: follow), isDescending: isDescending)
    case .nearestFirst(let circle):
      append(number: Self.leastAngle(from: circle, to: start, at: steps, follow: follow))
    }
  }

  private static func leastAngle(
    from circle: SphericalCircle, to start: Cell, at steps: Cell.Steps, follow: Cell.Follow
  )
    -> Double
  {
    var least = Double.infinity
    func measure(_ value: Cell) { if case .point(let point) = value { least = min(least, circle.angle(to: point)) } }
    _ = start.reaches(steps, follow: follow) { value, _ in
      if case .array(let elements) = value { elements.forEach(measure) } else { measure(value) }
      return false
    }
    return least
  }

  private mutating func append(_ value: Cell?, isDescending: Bool) {
    let first = bytes.count
    append(value)
    guard isDescending else { return }
    bytes.withUnsafeMutableBufferPointer { for index in first..<$0.count { $0[index] = ~$0[index] } }
  }

  private mutating func append(_ value: Cell?) {
    bytes.append(UInt8(clamping: value?.sortRank ?? 0))
    switch value {
    case .bool(let truth): bytes.append(truth ? 1 : 0)
    case .date(let milliseconds): append(signed: milliseconds)
    case .integer(let number):
      // The nearest double, and then what rounding to it lost.
      append(number: Double(number))
      append(signed: number &- (Int64(exactly: Double(number)) ?? .min))
    case .double(let number):
      append(number: number)
      append(signed: 0)
    case .string(let text): append(text: text)
    case .file(let parts): append(text: parts[0])
    case .pointer, .included:
      guard let reference = value?.reference else { return }
      append(text: reference.className)
      append(text: reference.id)
    case .bytes(let data):
      append(signed: Int64(data.count))
      bytes += data
    case nil, .missing, .null, .point, .polygon, .array, .object: break
    }
  }

  private mutating func append(number: Double) {
    withUnsafeBytes(of: number.orderedBits.bigEndian) { bytes += $0 }
  }

  private mutating func append(signed number: Int64) {
    // Flipping the sign bit puts the negative numbers first.
    let flipped = number ^ .min
    withUnsafeBytes(of: flipped.bigEndian) { bytes += $0 }
  }

  /// UTF-8 never uses 0xFF, so each byte can move up by one and leave zero to end the text.
  private mutating func append(text: Bytes) {
    let first = bytes.count
    bytes += text
    bytes.withUnsafeMutableBufferPointer { for index in first..<$0.count { $0[index] &+= 1 } }
    bytes.append(0)
  }
}

extension Double {
  /// Bits that sort as the numbers do.
  var orderedBits: UInt64 {
    let bits = (self == 0 ? 0 : self).bitPattern
    // The bits of a negative number grow as it falls, so they are flipped. The sign bit then puts it first.
    return self < 0 ? ~bits : bits | 1 << 63
  }
}

extension CompiledSortKey {
  /// The value by which a row sorts on this key. Nil for an empty array, and for a distance.
  func value(from start: Cell, at steps: Cell.Steps, in arena: inout Arena, follow: Cell.Follow) -> Cell? {
    guard case .byValue(let isDescending, let reading) = direction else { return nil }
    return start.sortValue(at: steps, descending: isDescending, follow: follow) {
      reading.apply(to: $0, in: &arena)
    }
  }
}
