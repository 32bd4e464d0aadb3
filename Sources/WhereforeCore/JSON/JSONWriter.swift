/// Writes values as compact REST JSON.
package struct JSONWriter {
  package private(set) var bytes: [UInt8] = []

  /// What is still to be written. A list, not recursion, because a value built in code can have any depth.
  private enum Rest {
    case elements([QueryValue], from: Int)
    case members([QueryObject.Member], from: Int)
  }

  package init() { bytes.reserveCapacity(128) }

  package var text: String { String(decoding: bytes, as: UTF8.self) }

  package mutating func write(_ value: QueryValue) {
    var (open, outer) = (begin(value), [Rest]())
    while let rest = open {
      guard let (value, after) = next(in: rest) else {
        open = outer.popLast()
        continue
      }
      open = after
      guard let inner = begin(value) else { continue }
      outer.append(after)
      open = inner
    }
  }

  /// The next value of a container, after its comma and key; or nil, after the closing bracket.
  private mutating func next(in rest: Rest) -> (QueryValue, Rest)? {
    switch rest {
    case .elements(let elements, let position):
      guard advance(to: position, of: elements.count, closingWith: "]") else { return nil }
      return (elements[position], .elements(elements, from: position + 1))
    case .members(let members, let position):
      guard advance(to: position, of: members.count, closingWith: "}") else { return nil }
      write(string: members[position].key.text)
      append(":")
      return (members[position].value, .members(members, from: position + 1))
    }
  }

  private mutating func advance(to position: Int, of count: Int, closingWith bracket: StaticString) -> Bool {
    if position == count { append(bracket) } else if position > 0 { append(",") }
    return position < count
  }

  private mutating func begin(_ value: QueryValue) -> Rest? {
    switch value {
    case .null: append("null")
    case .bool(let truth): append(truth ? "true" : "false")
    case .integer(let number): bytes += String(number).utf8
    case .double(let number): write(number: number)
    case .string(let text): write(string: text)
    case .array(let elements):
      append("[")
      return .elements(elements, from: 0)
    case .object, .date, .bytes, .pointer, .file, .point, .polygon:
      append("{")
      return .members(value.restObject?.members ?? [], from: 0)
    }
    return nil
  }

  /// A whole number goes in full. The shortest decimal for 2^60 is another integer to whatever reads it exactly.
  private mutating func write(number: Double) {
    guard number.isFinite else { return append("null") }
    bytes += (Int64(exactly: number)?.description ?? number.description).utf8
  }

  private mutating func write(string: String) {
    append("\"")
    var string = string
    string.withUTF8 { text in
      var start = 0
      for index in text.indices where text[index] < 0x20 || text[index] == "\"" || text[index] == "\\" {
        bytes.append(contentsOf: text.part(start..<index))
        escape(text[index])
        start = index + 1
      }
      bytes.append(contentsOf: text.part(start..<text.count))
    }
    append("\"")
  }

  private mutating func escape(_ byte: UInt8) {
    switch byte {
    case "\"": append("\\\"")
    case "\\": append("\\\\")
    case "\n": append("\\n")
    case "\r": append("\\r")
    case "\t": append("\\t")
    default: bytes += ("\\u" + byte.padded(to: 4, radix: 16).lowercased()).utf8
    }
  }

  @inline(__always) private mutating func append(_ syntax: StaticString) {
    syntax.withUTF8Buffer { for byte in $0 { bytes.append(byte) } }
  }
}

extension Double {
  /// The fewest digits that read back as this number, with no `.0` on a whole one.
  package var shortestDescription: String {
    if let whole = Int64(exactly: self), abs(self) <= 0x1p53 { String(whole) } else { description }
  }
}

extension QueryValue: CustomStringConvertible {
  /// The value in Parse's REST JSON, on one line.
  public var json: String {
    var writer = JSONWriter()
    writer.write(self)
    return writer.text
  }

  /// The value in Parse's REST JSON.
  public var description: String { json }

  /// The JSON object that spells this value, for the types that are spelled as one.
  package var restObject: QueryObject? {
    switch self {
    case .null, .bool, .integer, .double, .string, .array: return nil
    case .object(let object): return object
    case .date(let date): return ["__type": "Date", "iso": .string(date.description)]
    case .bytes(let bytes): return ["__type": "Bytes", "base64": .string(Base64.encode(bytes))]
    case .pointer(let pointer):
      return ["__type": "Pointer", "className": .string(pointer.className), "objectId": .string(pointer.objectId)]
    case .file(let name, let url):
      return QueryObject([("__type", "File"), ("name", .string(name))] + (url.map { [("url", .string($0))] } ?? []))
    case .point(let point):
      return ["__type": "GeoPoint", "latitude": .double(point.latitude), "longitude": .double(point.longitude)]
    case .polygon(let ring):
      return [
        "__type": "Polygon",
        "coordinates": (ring.openRing + ring.prefix(1)).map { [$0.latitude, $0.longitude] }.queryValue,
      ]
    }
  }
}

extension QueryObject: CustomStringConvertible {
  /// The object in Parse's REST JSON, on one line.
  public var json: String { QueryValue.object(self).json }

  /// The object in Parse's REST JSON.
  public var description: String { json }
}
