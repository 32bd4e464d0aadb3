import Wherefore

// Values come from small pools, so that tests often hold, and the pools are made of what back ends get wrong.
extension SeededRandom {
  package static let nestedKeys = ["x", "y", "0"]
  static let scalarTypes: [ValueType] = [
    .number, .number, .number, .string, .string, .string, .boolean, .date, .null, .pointer,
  ]

  /// Families of text that folding expands, composes or reorders. The members of each are easily taken for one another.
  package static let hardText: [[String]] = [
    ["s", "S", "ss", "ß", "ẞ", "ſ", "t", "ﬆ", "ś", "\u{301}"],
    ["f", "F", "i", "ﬁ", "ﬀ", "ﬃ", "İ", "ı", "\u{307}", "l"],
    ["ŉ", "ʼ", "n", "N", "ǰ", "j", "\u{30C}", "a", "ẚ", "\u{212B}"],
    ["α", "Α", "ι", "ᾳ", "ᾼ", "ᾷ", "ᾶ", "\u{345}", "\u{342}", "ΐ"],
    ["か", "が", "き", "は", "ば", "ぱ", "\u{3099}", "\u{309A}", "\u{301}", "\u{93C}", "\u{94D}"],
    ["하", "한", "글", "\u{1112}", "\u{1161}", "\u{11AB}", "\u{11A7}", "\u{34F}", "\u{3099}"],
    ["क", "\u{958}", "न", "\u{929}", "\u{93C}", "\u{94D}", "\u{93F}", "\u{902}", "\u{951}", "\u{323}"],
    ["ক", "\u{9C7}", "\u{9BE}", "\u{9CB}", "\u{9D7}", "\u{9CC}", "\u{9BC}", "\u{20DD}"],
    ["ก", "น", "\u{E34}", "\u{E38}", "\u{E39}", "\u{E48}", "\u{E49}", "\u{E3A}", "\u{331}"],
    ["ש", "\u{FB2A}", "\u{5C1}", "\u{5B8}", "ل", "أ", "ا", "\u{654}", "\u{FE0F}"],
    ["\u{F40}", "\u{F69}", "\u{FB5}", "\u{F71}", "\u{F72}", "\u{F73}", "\u{F74}", "\u{FB2}", "\u{F76}", "\u{F80}"],
    ["ක", "\u{DD9}", "\u{DCF}", "\u{DCA}", "\u{DDA}", "\u{DDC}", "\u{DDD}", "\u{93C}"],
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
    if chance(15) { return text(of: pick(Self.hardText), count: 1...3) }
    let pieces =
      chance(70)
      ? ["a", "b", "A", "ab", " "]
      : [
        "a", "é", "e\u{301}", "É", "E", "ß", "σ", "ς", "😀", "～", "%", "_", "*", "?", "'", "\"", "\\", "\n", ".", "[",
        "1", "$",
      ]
    return text(of: pieces, count: 0...3)
  }

  package mutating func text(of pieces: [String], count: ClosedRange<Int>) -> String {
    some(count) { $0.pick(pieces) }.joined()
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
