/// Writes a value as compact REST JSON: `JSONWriter.withBytes(of: ["a": 1]) { $0.text }` is `{"a":1}`.
package struct JSONWriter {
  /// How far the writer recurses. A value built in code can have any depth, so what lies deeper is postponed.
  private static let deepestRecursion = 16

  /// What is left to write of an open array or object: `,2]` after `[1`.
  private enum Rest {
    /// The elements of an array, from a position on.
    case elements([QueryValue], from: Int)
    /// The members of an object, from a position on.
    case members([QueryObject.Member], from: Int)
  }

  private var depth = 0
  /// The containers that were left open on returning from too great a depth, the innermost first.
  private var postponed: [Rest] = []

  /// Calls `body` with the JSON of a value. The bytes are valid only during the call.
  package static func withBytes<Result>(of value: QueryValue, _ body: (Bytes) -> Result) -> Result {
    TextBuilder.withBytes(from: { write(whole: value, to: &$0) }, body)
  }

  private static func write(whole value: QueryValue, to text: inout TextBuilder) {
    var writer = JSONWriter()
    writer.write(value, to: &text)
    guard !writer.postponed.isEmpty else { return }
    var open: [Rest] = []
    while true {
      open += writer.postponed.reversed()
      writer.postponed.removeAll()
      switch open.popLast() {
      case .elements(let elements, let start): writer.write(elements, from: start, to: &text)
      case .members(let members, let start): writer.write(members, from: start, to: &text)
      case nil: return
      }
    }
  }

  private mutating func write(_ value: QueryValue, to text: inout TextBuilder) {
    switch value {
    case .null: text.append(literal: "null")
    case .bool(let truth): text.append(literal: truth ? "true" : "false")
    case .integer(let number): text.append(json: number)
    case .double(let number): text.append(json: number)
    case .string(let string): text.append(json: string)
    case .array(let elements):
      text.append(ascii: "[")
      write(elements, from: 0, to: &text)
    case .object(let object):
      text.append(ascii: "{")
      write(object.members, from: 0, to: &text)
    case .date, .bytes, .pointer, .file, .point, .polygon:
      text.append(ascii: "{")
      write(value.restObject?.members ?? [], from: 0, to: &text)
    }
  }

  /// Writes the rest of an array, with its closing bracket.
  private mutating func write(_ elements: [QueryValue], from start: Int, to text: inout TextBuilder) {
    guard depth < Self.deepestRecursion else { return postponed.append(.elements(elements, from: start)) }
    depth += 1
    defer { depth -= 1 }
    for position in start..<elements.count {
      if position > 0 { text.append(ascii: ",") }
      write(elements[position], to: &text)
      guard postponed.isEmpty else { return postponed.append(.elements(elements, from: position + 1)) }
    }
    text.append(ascii: "]")
  }

  /// Writes the rest of an object, with its closing brace.
  private mutating func write(_ members: [QueryObject.Member], from start: Int, to text: inout TextBuilder) {
    guard depth < Self.deepestRecursion else { return postponed.append(.members(members, from: start)) }
    depth += 1
    defer { depth -= 1 }
    for position in start..<members.count {
      if position > 0 { text.append(ascii: ",") }
      text.append(json: members[position].key.text)
      text.append(ascii: ":")
      write(members[position].value, to: &text)
      guard postponed.isEmpty else { return postponed.append(.members(members, from: position + 1)) }
    }
    text.append(ascii: "}")
  }
}

// JSON's numbers and strings.
extension TextBuilder {
  mutating func append(json number: Int64) {
    if number < 0 { append(ascii: "-") }
    append(digits: number.magnitude)
  }

  private mutating func append(digits number: UInt64) {
    if number >= 10 { append(digits: number / 10) }
    append(byte: UInt8(ascii: "0") + UInt8(number % 10))
  }

  /// A whole number goes in full. The shortest decimal for 2^60 is another integer to whatever reads it exactly.
  mutating func append(json number: Double) {
    if let whole = Int64(exactly: number) { return append(json: whole) }
    append(number.isFinite ? number.description : "null")
  }

  @inline(__always) fileprivate mutating func append(json string: String) {
    guard let short = RuntimeLayout.inlineText(of: string), Self.plainLength(of: short.words) >= short.count else {
      return append(escaping: string)
    }
    append(ascii: "\"")
    append(inline: short)
    append(ascii: "\"")
  }

  /// How many of 16 bytes come before the first that needs an escape.
  @inline(__always) private static func plainLength(of words: (UInt64, UInt64)) -> Int {
    func plainLength(of word: UInt64) -> Int {
      let ones: UInt64 = 0x0101_0101_0101_0101
      // Each subtraction sets the top bit of a byte that is less than what is taken from it.
      let controls = word &- ones &* 0x20
      let quotes = (word ^ (ones &* 0x22)) &- ones
      let backslashes = (word ^ (ones &* 0x5C)) &- ones
      return ((controls | quotes | backslashes) & ~word & (ones << 7)).trailingZeroBitCount / 8
    }
    let first = plainLength(of: words.0)
    return first < 8 ? first : 8 + plainLength(of: words.1)
  }

  @inline(never) private mutating func append(escaping string: String) { string.withBytes { append(json: $0) } }

  mutating func append(json text: Bytes) {
    append(ascii: "\"")
    var start = 0
    for index in text.indices where text[index] < UInt8(ascii: " ") || text[index] == "\"" || text[index] == "\\" {
      append(text.part(start..<index))
      append(escaping: text[index])
      start = index + 1
    }
    append(text.part(start..<text.count))
    append(ascii: "\"")
  }

  private mutating func append(escaping byte: UInt8) {
    append(ascii: "\\")
    switch byte {
    case "\"", "\\": append(byte: byte)
    case "\n": append(ascii: "n")
    case "\r": append(ascii: "r")
    case "\t": append(ascii: "t")
    default: append("u" + byte.padded(to: 4, radix: 16).lowercased())
    }
  }
}

extension Double {
  /// The fewest digits that read back as this number, with no `.0` on a whole one.
  package var shortestDescription: String {
    if let whole = Int64(exactly: self), abs(self) <= 0x1p53 { String(whole) } else { description }
  }
}
