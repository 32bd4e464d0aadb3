import WhereforeCore

// A row as one line of text.
extension JSONRow {
  /// Appends the row without the white space between its parts.
  func appendCompact(to output: inout [UInt8]) {
    var position = start
    var isInString = false
    while position < end { Self.copy(&position, isInString: &isInString, to: &output) }
  }

  /// The row on one line, with each wrapper of Extended JSON as REST JSON spells its value. Nil if it has no key that
  /// starts with `$`. All else keeps its spelling, so that the store can tell what reading it would change.
  func respelled() throws(QueryError) -> [UInt8]? {
    let hasDollar = text.offset(of: Bytes(literal: "\"$")) != nil || text.offset(of: Bytes(literal: "\"\\u0024")) != nil
    guard hasDollar else { return nil }
    var output: [UInt8] = []
    var position = start
    var isInString = false
    while position < end {
      if !isInString, position[0] == "{", let (json, length) = try wrapper(at: position) {
        output += json.utf8
        position += length
      } else {
        Self.copy(&position, isInString: &isInString, to: &output)
      }
    }
    return output
  }

  /// The REST JSON for the wrapper that opens here, and the wrapper's length. Nil for an ordinary object.
  private func wrapper(at brace: Position) throws(QueryError) -> (json: String, length: Int)? {
    guard brace.mayOpenWrapper else { return nil }
    return try Arena.withTemporary { arena throws(QueryError) in
      var position = brace
      let value = try decoded(from: &position, in: &arena)
      guard value.type != .object else { return nil }
      let written = Bytes(start: brace, count: position - brace)
      return (Self.digits(ofDecimal: written) ?? QueryValue(value).json, written.count)
    }
  }

  /// The number in `{"$numberDecimal":"9.99"}` as it is written, since a double may not hold all its digits.
  private static func digits(ofDecimal wrapper: Bytes) -> String? {
    let parts = wrapper.split(separator: UInt8(ascii: "\""))
    guard parts.count == 5, parts[1].elementsEqual("$numberDecimal".utf8) else { return nil }
    let digits = String(decoding: parts[3], as: UTF8.self)
    return (try? QueryValue(json: digits))?.type == .number ? digits : nil
  }

  /// Copies one byte, or the two of an escape. White space outside a string is left out.
  @inline(__always) private static func copy(
    _ position: inout Position, isInString: inout Bool, to output: inout [UInt8]
  ) {
    let length = isInString && position[0] == "\\" ? 2 : 1
    if position[0] == "\"" { isInString.toggle() }
    if isInString || !position[0].isJSONSpace { output += Bytes(start: position, count: length) }
    position += length
  }
}
