import Wherefore

/// Counts the keys and types of the objects that one transaction adds to a class and takes from it.
struct KeyTally {
  /// By shape, such as `{"name":"String","team":"Pointer:Team"}`, since most objects share theirs with many.
  private var shapes: [[UInt8]: Int64] = [:]
  private var shape: [UInt8] = []

  var isLarge: Bool { shapes.count > 10_000 }

  mutating func count(_ document: Document, by change: Int64) {
    shape.removeAll(keepingCapacity: true)
    document.forEachMember { key, value in
      shape.append(UInt8(ascii: shape.isEmpty ? "{" : ","))
      shape.append(contentsOf: key)
      shape.append(contentsOf: Bytes(literal: ":\""))
      Self.appendType(of: value, to: &shape)
      shape.append(UInt8(ascii: "\""))
      return true
    }
    shape.append(UInt8(ascii: "}"))
    shapes[shape, default: 0] += change
  }

  /// Gives the change for each key and type, and starts again.
  mutating func take() throws -> [ExactString: [KeyType: Int64]] {
    var changes: [ExactString: [KeyType: Int64]] = [:]
    for (shape, change) in shapes where change != 0 {
      for member in try shape.withUnsafeBufferPointer(QueryObject.init(stored:)).members {
        changes[member.key, default: [:]][KeyType(name: ExactString(member.value.string ?? "")), default: 0] += change
      }
    }
    shapes = [:]
    return changes
  }

  private static func appendType(of value: Bytes, to shape: inout [UInt8]) {
    func append(_ name: StaticString) { shape.append(contentsOf: Bytes(literal: name)) }
    switch value[0] {
    case "\"": append("String")
    case "t", "f": append("Boolean")
    case "n": append("Null")
    case "{": appendType(ofObject: Document(value), to: &shape)
    case "[": appendType(ofArray: Document(value), to: &shape)
    default: append("Number")
    }
  }

  private static func appendType(ofObject object: Document, to shape: inout [UInt8]) {
    guard let tag = object.string(of: "\"__type\""), tags.contains(where: tag.equals) else {
      return shape.append(contentsOf: Bytes(literal: "Object"))
    }
    let leadsToClass = tag.equals(tags[0]) || tag.equals(tags[1])
    guard leadsToClass else { return shape.append(contentsOf: tag) }
    let target = object.string(of: "\"className\"") ?? Bytes(start: nil, count: 0)
    shape.append(contentsOf: tag)
    shape.append(UInt8(ascii: ":"))
    shape.append(contentsOf: target)
  }

  private static func appendType(ofArray array: Document, to shape: inout [UInt8]) {
    var target: Bytes?
    let holdsOnlyPointers = array.allElements { element in
      guard element[0] != "n" else { return true }
      guard element[0] == "{", Document(element).string(of: "\"__type\"")?.equals(tags[0]) == true,
        let className = Document(element).string(of: "\"className\""), target?.equals(className) != false
      else { return false }
      target = className
      return true
    }
    guard holdsOnlyPointers, let target else {
      return shape.append(contentsOf: Bytes(literal: holdsOnlyPointers ? "Empty" : "Array"))
    }
    shape.append(contentsOf: Bytes(literal: "Pointers:"))
    shape.append(contentsOf: target)
  }

  private nonisolated(unsafe) static let tags: [Bytes] =
    (["Pointer", "Relation", "Date", "GeoPoint", "File", "Bytes", "Polygon"] as [StaticString]).map(
      Bytes.init(literal:))
}
