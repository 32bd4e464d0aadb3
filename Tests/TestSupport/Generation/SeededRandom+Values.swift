import Wherefore

// Values come from small pools, so that tests often hold, and the pools are made of what back ends get wrong.
extension SeededRandom {
  package static let nestedKeys = ["x", "y", "0"]
  static let scalarTypes: [ValueType] = [
    .number, .number, .number, .string, .string, .string, .boolean, .date, .null, .pointer,
  ]

  package mutating func number() -> QueryValue {
    chance(80) ? pick([0, 1, 1, 2, 3, 5, -1, 2.5, 2.0, -0.5, 100]) : pick(Self.hardNumbers)
  }

  /// Decimals that add up inexactly or that some SQLite misreads, large whole numbers, and the ends of the range. The
  /// doubles come from text, since the compiler may round a literal twice.
  private static let hardNumbers: [QueryValue] =
    [-4_294_967_296, 9_007_199_254_740_992, .double(0x1p60), .double(-0x1p63), .double(0x1p63)]
    + [
      "0.1", "0.2", "0.3", "0.30000000000000004", "-1e-7", "41.001417", "-4.107599", "1e23", "1e300", "1e-200",
      "-1e-180",
      "5e-324", "1.7976931348623157e308", "-1.7976931348623157e308",
    ].compactMap { Double($0).map(QueryValue.double) }

  package mutating func text() -> String {
    let pieces =
      chance(70)
      ? ["a", "b", "A", "ab", " "]
      : [
        "a", "é", "e\u{301}", "É", "E", "ß", "σ", "ς", "😀", "～", "%", "_", "*", "?", "'", "\"", "\\", "\n", ".", "[",
        "1", "$",
      ]
    return some(0...3) { $0.pick(pieces) }.joined()
  }

  package mutating func date() -> Timestamp {
    Timestamp(milliseconds: World.now.milliseconds + pick([0, 1, -86_400_000, 86_400_000, -3_000_000_000_000]))
  }

  package mutating func point() -> Coordinate {
    Coordinate(latitude: pick([0, 1, 10.5, -33, 60, 89]), longitude: pick([0, 2, 11, -70.25, 179, -179]))
  }

  package mutating func pointer(to className: String? = nil) -> ObjectPointer {
    let className = className ?? pick(World.classNames)
    return ObjectPointer(className: className, objectId: World.id(below(7), in: className))
  }

  mutating func ring() -> [Coordinate] {
    let (corner, size) = (
      Coordinate(latitude: pick([-1.25, 9.25, -34.25]), longitude: pick([-1.5, -71.5, 9.5])), pick([3.125, 13.375])
    )
    return [(0, 0), (0, size), (size, size + 1), (size - 1, 0)].prefix(pick([3, 4])).map {
      Coordinate(latitude: corner.latitude + $0, longitude: corner.longitude + $1)
    }
  }

  package mutating func value(of type: ValueType, depth: Int = 2) -> QueryValue {
    switch type {
    case .null: .null
    case .boolean: .bool(chance(50))
    case .number: number()
    case .string: .string(text())
    case .date: .date(date())
    case .bytes: .bytes(some(1...2) { $0.pick([0, 97, 255]) })
    case .pointer: .pointer(pointer())
    case .file: .file(name: pick(["a.png", "b.png"]))
    case .point: .point(point())
    case .polygon: .polygon(ring())
    case .array: array(depth: depth)
    case .object: .object(QueryObject(some(0...3) { ($0.pick(Self.nestedKeys), $0.anyValue(depth: depth - 1)) }))
    }
  }

  private mutating func array(depth: Int) -> QueryValue {
    let type: ValueType? = pick([.number, .string, depth > 0 ? .object : .number, nil, nil])
    return .array(
      some(0...3) { random in type.map { random.value(of: $0, depth: depth) } ?? random.anyValue(depth: depth - 1) })
  }

  package mutating func anyValue(depth: Int = 2) -> QueryValue {
    value(
      of: depth > 0 && chance(35)
        ? pick([.array, .array, .object]) : chance(95) ? pick(Self.scalarTypes) : pick([.point, .bytes, .file]),
      depth: depth)
  }
}
