// What people mistake for JSON: the output of the mongo shell or of Python, and JSON with comments.
extension JSONFault {
  /// How many bytes from the fault on are needed to name its cause.
  package static var longestCause: Int { 16 }

  /// The message for this fault at an offset. It names the other language that the text is in, where that shows.
  package func message(at offset: Int, in text: Bytes) -> String {
    guard [.value, .key, .colon, .objectSeparator, .arraySeparator, .number, .trailingText].contains(self) else {
      return message
    }
    let rest = text[offset...].prefix(Self.longestCause)
    let word = String(decoding: rest.drop { $0 == "+" }.prefix(while: \.isWordCharacter), as: UTF8.self)
    let next = rest.first ?? 0
    if rest.starts(with: "//".utf8) || rest.starts(with: "/*".utf8) || next == "#" {
      return "This is a comment, which JSON does not allow; remove it."
    }
    if self != .key, ["nan", "inf", "infinity"].contains(word.lowercased()) {
      return "JSON has no NaN or Infinity; write null in its place."
    }
    guard self == .value || self == .key else { return message }
    let isCall = rest.dropFirst(word.utf8.count).first == UInt8(ascii: "(") || word == "new"
    if isCall, Self.shellCalls.contains(word) {
      return "\(word) is the mongo shell's syntax, not JSON; export with mongoexport, or print with EJSON.stringify."
    }
    if self == .value, ["True", "False", "None"].contains(word) {
      return "\(word) is Python's spelling, not JSON; print with json.dumps."
    }
    if word == "undefined", self == .value { return "undefined is JavaScript, not JSON; write null in its place." }
    if next == ",", self == .value {
      return "A value is missing before this comma. Rows need commas only inside [ and ]."
    }
    if rest.starts(with: "```".utf8) { return "This is a fence of Markdown, not JSON; remove it." }
    if next == "'" { return "JSON needs double quotes; Python and the mongo shell print single ones." }
    if self == .key, !word.isEmpty {
      return "A key needs double quotes in JSON; JavaScript and the mongo shell print it without."
    }
    // A piece of a file may start just after the comma.
    let followsComma = text[..<offset].last { $0 > UInt8(ascii: " ") }.map { $0 == "," } ?? true
    if followsComma, next == "}" || next == "]" { return "JSON allows no comma before a closing bracket." }
    return message
  }

  private static let shellCalls = [
    "ObjectId", "ISODate", "NumberLong", "NumberInt", "NumberDecimal", "Long", "Int32", "Double", "Decimal128",
    "BinData", "UUID", "Timestamp", "DBRef", "new",
  ]
}
