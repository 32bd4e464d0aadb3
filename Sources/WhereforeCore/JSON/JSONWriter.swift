/// Writes values as compact REST JSON: `writer.write(["a": 1])` adds `{"a":1}` to its `text`.
package struct JSONWriter {
  package var bytes: [UInt8] = []

  /// What is left to write of an open array or object: `2]` after `[1`.
  /// The writer keeps a stack of these instead of recursing, because a value built in code can have any depth.
  private enum Rest {
    /// The elements of an array, from a position on.
    case elements([QueryValue], from: Int)
    /// The members of an object, from a position on.
    case members([QueryObject.Member], from: Int)
  }

  package init() { bytes.reserveCapacity(128) }

  package var text: String { String(decoding: bytes, as: UTF8.self) }

  package mutating func write(_ value: QueryValue) {
    var open = begin(value)
    var outer: [Rest] = []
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

  /// Writes the comma before an item, or the bracket after the last. Tells whether there is an item.
  private mutating func advance(to position: Int, of count: Int, closingWith bracket: StaticString) -> Bool {
    if position == count {
      append(bracket)
    } else if position > 0 {
      append(",")
    }
    return position < count
  }

  /// Writes a scalar whole. Of an array or an object, it writes the opening bracket and gives the rest.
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
  mutating func write(number: Double) {
    guard number.isFinite else { return append("null") }
    bytes += (Int64(exactly: number)?.description ?? number.description).utf8
  }

  private mutating func write(string: String) {
    var string = string
    string.withUTF8 { write(text: $0) }
  }

  mutating func write(text: Bytes) {
    append("\"")
    var start = 0
    for index in text.indices where text[index] < UInt8(ascii: " ") || text[index] == "\"" || text[index] == "\\" {
      bytes.append(contentsOf: text.part(start..<index))
      escape(text[index])
      start = index + 1
    }
    bytes.append(contentsOf: text.part(start..<text.count))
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

  @inline(__always) mutating func append(_ syntax: StaticString) {
    syntax.withUTF8Buffer { for byte in $0 { bytes.append(byte) } }
  }
}

extension Double {
  /// The fewest digits that read back as this number, with no `.0` on a whole one.
  package var shortestDescription: String {
    if let whole = Int64(exactly: self), abs(self) <= 0x1p53 { String(whole) } else { description }
  }
}
