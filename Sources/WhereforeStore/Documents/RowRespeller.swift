import Wherefore

/// Turns a row of valid JSON into the store's own: no white space, and no escape that is not needed.
///
///     { "name": "Zo\u00eb" }  becomes  {"name":"Zoë"}
///
/// It refuses what reading the row would change, such as a number with more digits than a double has. Most rows are
/// then as ``StoredForm`` would make them, and can be stored without being decoded.
package struct RowRespeller {
  /// Where a key and its value are in the input: for `"a":1`, the ranges of `a` and of `1`.
  private struct Member {
    let key: Range<Int>
    let value: Range<Int>
  }

  private(set) var text: [UInt8] = []
  /// False if the row has something that only ``StoredForm`` can settle or refuse, such as an included object.
  private(set) var isStoredForm = true
  private var input = Bytes(start: nil, count: 0)
  private var offset = 0
  /// The input before this is in `text`.
  private var copied = 0
  /// The members that have been read so far in the objects that are still open, innermost last.
  private var members: [Member] = []

  package init() {}

  mutating func respell(_ row: Bytes) throws(QueryError) {
    text.removeAll(keepingCapacity: true)
    members.removeAll(keepingCapacity: true)
    input = row
    offset = 0
    copied = 0
    isStoredForm = true
    skipSpace()
    try object(isRow: true)
    replace(from: offset, with: EmptyCollection())
  }

  private mutating func value() throws(QueryError) {
    switch input[offset] {
    case "\"": try string()
    case "{": try object(isRow: false)
    case "[":
      offset += 1
      while advance() { try value() }
    case "t", "n": offset += 4  // true, null
    case "f": offset += 5  // false
    default: try number()
    }
  }

  private mutating func object(isRow: Bool) throws(QueryError) {
    let first = members.count
    offset += 1
    while advance() {
      let keyStart = offset
      try string()
      let key = keyStart + 1..<offset - 1
      _ = advance()
      let start = offset
      try value()
      members.append(Member(key: key, value: start..<offset))
    }
    let own = members[first...]
    try refuseRepeatedKeys(among: own)
    let isSettled = try isRow ? isSettled(row: own) : isSettled(value: own)
    if !isSettled { isStoredForm = false }
    members.removeLast(members.count - first)
  }

  /// Moves to the next key or value, or past the closing bracket, in which case it gives false.
  private mutating func advance() -> Bool {
    skipSpace()
    let byte = input[offset]
    guard byte == "," || byte == ":" || byte.isClosingBracket else { return true }
    offset += 1
    guard !byte.isClosingBracket else { return false }
    skipSpace()
    return true
  }

  @inline(__always) private mutating func skipSpace() {
    let start = offset
    while input[offset] <= UInt8(ascii: " ") { offset &+= 1 }
    if offset > start { replace(from: start, with: EmptyCollection()) }
  }

  /// Puts other bytes in the place of the input from `start` up to here.
  private mutating func replace(from start: Int, with bytes: some Collection<UInt8>) {
    text.append(contentsOf: input.part(copied..<start))
    text.append(contentsOf: bytes)
    copied = offset
  }

  @inline(__always) private mutating func string() throws(QueryError) {
    let start = offset
    let (end, hasEscapes) = input.endOfString(at: start)
    offset = end
    if hasEscapes { try respellString(in: start..<end) }
  }

  private mutating func respellString(in range: Range<Int>) throws(QueryError) {
    let (plain, isLossy) = Arena.withTemporary { [input] arena in
      let result = JSONLexeme.unescape(input.part(range.dropFirst().dropLast()), in: &arena)
      return (result.text.text, result.isLossy)
    }
    guard !isLossy else { throw Self.loss("A string holds half of a surrogate pair") }
    // An escape may spell a special key or tag, as `"\u005f_type"` does, and the checks below see only raw bytes.
    let mayBeSpecial = plain.utf8.allSatisfy(\.isWordCharacter)
    if mayBeSpecial || plain.utf8.contains(0) { isStoredForm = false }
    replace(from: range.lowerBound, with: QueryValue.string(plain).json.utf8)
  }

  private mutating func number() throws(QueryError) {
    let start = offset
    while input[offset].isDigit || input[offset] == "." || input[offset] == "-" { offset &+= 1 }
    let hasExponent = input[offset].startsExponent
    // A double holds any 15 digits, so a short number needs no closer look.
    guard hasExponent || offset - start > 15 else { return }
    let allDigits = input.part(start..<offset).filter(\.isDigit)
    // The significant digits, last first.
    let digits = allDigits.drop { $0 == "0" }.reversed().drop { $0 == "0" }
    let (value, length) = JSONLexeme.number(input.part(start..<input.count))
    offset = start + length
    guard case .double(let number) = value, !digits.isEmpty else {
      isStoredForm = isStoredForm && !hasExponent
      return
    }
    // A decimal of up to 17 digits is just a way to write a double. A whole number must come back digit for digit.
    let spelling = input.part(start..<offset)
    let isWhole = !hasExponent && !spelling.contains(UInt8(ascii: "."))
    let isKept =
      isWhole
      ? number.isFinite && String(DecimalDigits(abs(number)).whole).utf8.reversed().elementsEqual(digits)
      : digits.count <= 17 && number != 0
    guard isKept else {
      throw Self.loss("The number \(spelling.text.quoted) does not fit 64 bits; write it as a string")
    }
    isStoredForm = isStoredForm && !hasExponent && number.isFinite
  }

  private func refuseRepeatedKeys(among members: ArraySlice<Member>) throws(QueryError) {
    var seen: Set<ExactString> = []
    for (position, member) in zip(members.indices, members) {
      let key = input.part(member.key)
      // Searching beats hashing for the few keys that most objects have.
      let isRepeat: Bool
      if members.count > 32 {
        isRepeat = !seen.insert(ExactString(key.text)).inserted
      } else {
        isRepeat = members[..<position].contains { $0.key.count == key.count && input.part($0.key).equals(key) }
      }
      if isRepeat { throw Self.loss("The key \(key.text.quoted) is repeated") }
    }
  }

  private static func loss(_ problem: String) -> QueryError {
    QueryError(.unstorableObject, "\(problem). The store would not give it back as it was.")
  }
}

// The keys and tags that mean something to Parse.
extension RowRespeller {
  /// Whether a row's own keys are already in stored form: it has a plain id, and its dates and ACL need no change.
  private func isSettled(row members: ArraySlice<Member>) throws(QueryError) -> Bool {
    var hasId = false
    var isPlain = true
    for member in members {
      let value = input.part(member.value)
      if has(member, key: "objectId") {
        hasId = value.count > 2 && value[0] == "\"" && !value.contains(UInt8(ascii: "\\"))
      } else if has(member, key: "createdAt") || has(member, key: "updatedAt") {
        isPlain = try isSettled(date: value) && isPlain
      } else if has(member, key: "ACL") {
        isPlain = isPlain && value[0] == "{" && value.offset(of: Bytes(literal: "__type")) == nil
      } else if has(member, key: "__type") || has(member, key: "_rperm") {
        isPlain = false
      }
    }
    return hasId && isPlain
  }

  /// Whether a nested object is already in stored form. One with a `__type` must have just that type's keys, in order.
  private func isSettled(value members: ArraySlice<Member>) throws(QueryError) -> Bool {
    guard let tag = members.first(where: { has($0, key: "__type") }).map({ input.part($0.value) }) else { return true }
    if tag.equals(Bytes(literal: "\"Object\"")) {
      _ = try isSettled(row: members)
      return false
    }
    guard let form = Self.forms.first(where: { tag.equals(Bytes(literal: $0.tag)) }) else { return true }
    // A field that is null may be dropped, and any other unknown one would be lost.
    for member in members where input[member.value.lowerBound] != "n" {
      guard !form.keys.contains(where: { has(member, key: $0) }) else { continue }
      throw Self.loss("A \(tag.text) has the field \(input.part(member.key).text.quoted), which Parse does not")
    }
    if let iso = members.first(where: { has($0, key: "iso") }), try !isSettled(date: input.part(iso.value)) {
      return false
    }
    guard members.elementsEqual(form.keys, by: has) else { return false }
    let values = members.dropFirst().lazy.map { input.part($0.value) }
    switch form.fields {
    case .strings: return values.allSatisfy { $0[0] == "\"" }
    case .unchecked: return false
    case .degrees:
      let degrees: [Double] = values.compactMap { value in
        guard value[0].isDigit || value[0] == "-" else { return nil }
        return JSONLexeme.number(value).value.number
      }
      return degrees.count == 2 && Coordinate(latitude: degrees[0], longitude: degrees[1]).isValid
    }
  }

  /// Whether a date is spelled as the store spells it: `"2024-06-01T00:00:00.000Z"`.
  private func isSettled(date: Bytes) throws(QueryError) -> Bool {
    // With its quotes it has 26 bytes, and the Z is at 24.
    guard date.count >= 26, date[0] == "\"" else { return false }
    if ISO8601.isFinerThanMilliseconds(date.part(1..<date.count)) {
      throw Self.loss("The date \(date.text) is finer than a millisecond")
    }
    return date.count == 26 && date[11] == "T" && date[20] == "." && date[24] == "Z"
      && ISO8601.read(date.part(1..<25)) != nil
  }

  @inline(__always) private func has(_ member: Member, key: StaticString) -> Bool {
    member.key.count == key.utf8CodeUnitCount && input.part(member.key).equals(Bytes(literal: key))
  }

  /// How REST JSON spells a type, with its keys in the store's order: `__type` and `iso` for a date.
  private struct Form {
    /// What the fields after `__type` must hold, such as two strings for a pointer.
    enum Fields {
      /// Strings, as `className` and `objectId` are.
      case strings
      /// A valid `latitude` and `longitude`.
      case degrees
      /// Something that only ``StoredForm`` checks, such as `base64`.
      case unchecked
    }

    let tag: StaticString
    let keys: [StaticString]
    let fields: Fields
  }

  private static let forms = [
    Form(tag: "\"Pointer\"", keys: ["__type", "className", "objectId"], fields: .strings),
    Form(tag: "\"Date\"", keys: ["__type", "iso"], fields: .strings),
    Form(tag: "\"GeoPoint\"", keys: ["__type", "latitude", "longitude"], fields: .degrees),
    Form(tag: "\"File\"", keys: ["__type", "name", "url"], fields: .strings),
    Form(tag: "\"Bytes\"", keys: ["__type", "base64"], fields: .unchecked),
    Form(tag: "\"Polygon\"", keys: ["__type", "coordinates"], fields: .unchecked),
  ]
}
