import Wherefore

/// Writes rows of JSON that mostly share their shapes, with every spelling that a scanner or a decoder tells apart.
package struct RowWriter {
  private static let scalars = [
    "0", "1", "2", "-0", "-3", "1234567", "12345678", "-9007199254740993", "0.5", "-0.25", "1.50", "-0.0", "3.14159265",
    "1234567.1234567", "123456789012345678901234", "1e2", "2E-1", "1.5e+3", "true", "false", "null", #""""#, #""ab""#,
    #""xABy""#, #""abc""#,
    #""Ёлка ab""#, #""\u0061b""#, #""a\"b\\""#, #""\ud83d\ude00\ud83d\n""#, #""2024-06-01T00:00:00Z""#,
    "\"" + String(repeating: "long ", count: 14) + "Ab\"",
  ]

  private static let typed = [
    #"{"__type":"GeoPoint","latitude":1.5,"longitude":-2}"#,
    #"{"longitude":2.123456789,"__type":"GeoPoint","latitude":1}"#,
    #"{"__type":"Date","iso":"2024-06-01T02:00:00+02:00"}"#, #"{"__type":"File","name":"f","x":1}"#,
    #"{"__type":"Pointer","className":"B","objectId":"b1"}"#, #"{"__type":"Relation","className":"B"}"#,
    #"{"\u005f_type":"Date","iso":"2024-06-01T00:00:00Z","x":1}"#, #"{"__type":"Other","x":1}"#,
  ]

  private static let keys = [
    "a", "b", "c", "x", "x", "0", #"\u0078"#, "objectId", "a key that is longer than two edges",
  ]

  private var random: SeededRandom
  private let gap: String
  private var ids = 0

  package init(seed: Int) {
    random = SeededRandom(seed: seed)
    gap = random.pick(["", "", "", " ", "\n   "])
  }

  /// A few shapes, each with new values every time.
  package mutating func rows(count: Int) -> [String] {
    let shapes = random.some(1...4) { $0.below(1 << 30) }
    return (0..<count).map { _ in
      var shape = SeededRandom(seed: random.pick(shapes))
      return object(shape: &shape, depth: 3)
    }
  }

  /// The text with one byte changed, added or dropped.
  package mutating func damaging(_ row: String) -> [UInt8] {
    var bytes = Array(row.utf8)
    let place = random.below(bytes.count)
    let byte = random.pick(Array("{}[]\",:\\0-.eu \n\t\0".utf8) + [0x80, 0xC3, 0xED, 0xFF])
    bytes.replaceSubrange(place..<place + random.below(2), with: random.chance(70) ? [byte] : [])
    return bytes
  }

  private mutating func object(shape: inout SeededRandom, depth: Int) -> String {
    var members = (0..<(depth == 3 ? 3 : 0) + shape.below(4)).map { _ in
      "\"\(shape.pick(Self.keys))\":\(gap)\(value(shape: &shape, depth: depth - 1))"
    }
    if !members.isEmpty, random.chance(10) { members.swapAt(0, random.below(members.count)) }
    if !members.isEmpty, random.chance(10) { members.removeLast() }
    if depth < 3, shape.chance(15) {
      ids += 1
      members.append("\"id\(ids)\":1")
    }
    return "{" + gap + members.joined(separator: "," + gap) + "}"
  }

  private mutating func value(shape: inout SeededRandom, depth: Int) -> String {
    switch shape.below(depth > 0 ? 10 : 5) {
    case 0: return random.pick(Self.scalars)
    case 1: return random.pick(Self.typed)
    case 2...4:
      let near = shape.below(Self.scalars.count - 2)
      return Self.scalars[near + random.below(3)]
    case 5, 6:
      let seed = shape.below(1 << 30)
      let elements = (0..<random.below(3)).map { _ in
        var element = SeededRandom(seed: seed)
        return element.chance(60) ? object(shape: &element, depth: depth) : value(shape: &element, depth: depth - 1)
      }
      return "[" + elements.joined(separator: "," + gap) + "]"
    default: return object(shape: &shape, depth: depth)
    }
  }
}
