/// Reads one JSON value, strictly, keeping the place of each part: `JSONReader.read(query: source, limits: limits)`.
package struct JSONReader {
  private let source: SourceText
  private let text: Bytes
  /// A query may not repeat a key or hold half a surrogate pair, since either would lose part of it. Data may.
  private let isQuery: Bool
  private var offset = 0

  package static func read(query source: SourceText, limits: QueryLimits) throws(QueryError) -> JSON {
    try limits.checkLength(of: source)
    // A level of `$or` is an array and an object, and a constraint and its operand add a few more.
    return try read(source, isQuery: true, levels: 2 * min(limits.nesting, .max / 4) + 8)
  }

  package static func read(data source: SourceText, limits: QueryLimits) throws(QueryError) -> JSON {
    guard source.bytes.count <= limits.rowBytes else { throw limits.rowTooLarge }
    return try read(source, isQuery: false, levels: limits.rowNesting)
  }

  /// Reads values that follow one another, as in JSON Lines. There must be at least one.
  package static func read(values source: SourceText, limits: QueryLimits) throws(QueryError) -> [JSON] {
    guard source.bytes.count <= limits.rowBytes else { throw limits.rowTooLarge }
    return try source.bytes.withUnsafeBufferPointer { text throws(QueryError) in
      var reader = JSONReader(source: source, text: text, isQuery: false)
      var values: [JSON] = []
      repeat {
        values.append(try reader.value(levels: limits.rowNesting))
        reader.skipSpace()
      } while reader.next != nil
      return values
    }
  }

  private static func read(_ source: SourceText, isQuery: Bool, levels: Int) throws(QueryError) -> JSON {
    try source.bytes.withUnsafeBufferPointer { text throws(QueryError) in
      var reader = JSONReader(source: source, text: text, isQuery: isQuery)
      let json = try reader.value(levels: levels)
      reader.skipSpace()
      guard reader.next == nil else { throw reader.failure(.trailingText) }
      return json
    }
  }

  private var next: UInt8? { offset < text.count ? text[offset] : nil }

  private mutating func value(levels: Int) throws(QueryError) -> JSON {
    skipSpace()
    let start = offset
    let content =
      switch next ?? 0 {
      case "{": try object(levels: levels)
      case "[": try array(levels: levels)
      default: JSON.Content.scalar(try scalar())
      }
    return JSON(content: content, source: source, range: start..<offset)
  }

  private mutating func array(levels: Int) throws(QueryError) -> JSON.Content {
    guard levels > 0 else { throw failure(.tooDeep) }
    offset += 1
    var elements: [JSON] = []
    if take("]") { return .array(elements) }
    repeat { elements.append(try value(levels: levels - 1)) } while take(",")
    guard take("]") else { throw failure(.arraySeparator) }
    return .array(elements)
  }

  private mutating func object(levels: Int) throws(QueryError) -> JSON.Content {
    guard levels > 0 else { throw failure(.tooDeep) }
    offset += 1
    var members: [JSON.Member] = []
    if take("}") { return .object(members) }
    repeat {
      let (key, range) = try key()
      members.append(JSON.Member(key: key, keyRange: range, value: try value(levels: levels - 1)))
    } while take(",")
    guard take("}") else { throw failure(.objectSeparator) }
    if isQuery, members.count > 1 { try refuseRepeats(among: members) }
    return .object(members)
  }

  private mutating func key() throws(QueryError) -> (String, Range<Int>) {
    skipSpace()
    let start = offset
    guard (next ?? 0) == "\"" else { throw failure(.key) }
    let key = try string()
    let range = start..<offset
    guard take(":") else { throw failure(.colon) }
    return (key, range)
  }

  private func refuseRepeats(among members: [JSON.Member]) throws(QueryError) {
    var seen: Set<ExactString> = []
    guard let repeated = members.first(where: { !seen.insert(ExactString($0.key)).inserted }) else { return }
    let message = "The key \(repeated.key.quoted) is repeated, so one of its values would be lost; join them with $and."
    throw QueryError(.repeatedKey, message, at: repeated.keyOrigin)
  }

  private mutating func scalar() throws(QueryError) -> QueryValue {
    let first = next ?? 0
    if first == "\"" { return .string(try string()) }
    if first == "-" || first.isDigit { return try number() }
    for (word, value) in [("true", .bool(true)), ("false", .bool(false)), ("null", QueryValue.null)]
    where text[offset...].starts(with: word.utf8) {
      offset += word.utf8.count
      return value
    }
    throw failure(.value)
  }

  private mutating func number() throws(QueryError) -> QueryValue {
    let start = offset
    _ = takeHere("-")
    if !takeHere("0") { try digits() }
    if takeHere(".") { try digits() }
    if takeHere("e") || takeHere("E") {
      _ = takeHere("+") || takeHere("-")
      try digits()
    }
    return QueryValue(JSONLexeme.number(text.part(start..<offset)).value)
  }

  private mutating func digits() throws(QueryError) {
    guard next?.isDigit == true else { throw failure(.number) }
    while next?.isDigit == true { offset += 1 }
  }

  private mutating func string() throws(QueryError) -> String {
    offset += 1
    let start = offset
    while !takeHere("\"") {
      guard let byte = next, byte >= UInt8(ascii: " ") else { throw failure(.controlCharacter) }
      if byte == "\\" {
        guard let length = JSONLexeme.escapeLength(in: text, at: offset) else { throw failure(.escape) }
        offset += length
      } else if UTF8.isASCII(byte) {
        offset += 1
      } else {
        guard let length = UTF8Text.sequenceLength(in: text, at: offset) else { throw failure(.encoding) }
        offset += length
      }
    }
    let body = text.part(start..<offset - 1)
    guard body.contains(UInt8(ascii: "\\")) else { return body.text }
    let (unescaped, isLossy) = Arena.withTemporary { arena in
      let result = JSONLexeme.unescape(body, in: &arena)
      return (result.text.text, result.isLossy)
    }
    guard isQuery, isLossy else { return unescaped }
    throw QueryError(.invalidJSON, "The string holds half of a surrogate pair.", at: source.origin(start - 1..<offset))
  }

  private mutating func skipSpace() {
    while takeHere(" ") || takeHere("\n") || takeHere("\r") || takeHere("\t") {}
  }

  /// Moves past the character if it comes next, after any white space.
  private mutating func take(_ character: Unicode.Scalar) -> Bool {
    skipSpace()
    return takeHere(character)
  }

  /// Moves past the character if it is the very next byte.
  private mutating func takeHere(_ character: Unicode.Scalar) -> Bool {
    guard let next, next == character else { return false }
    offset += 1
    return true
  }

  private func failure(_ fault: JSONFault) -> QueryError {
    let malformed: DiagnosticCode = isQuery ? .invalidJSON : .malformedRow
    let code: DiagnosticCode = fault == .tooDeep ? .tooDeep : malformed
    let shown: JSONFault = next == nil ? .truncated : fault
    return QueryError(code, shown.message(at: offset, in: text), at: source.origin(offset..<offset))
  }
}
