import WhereforeCore

/// Makes cells of JSON that the scanner has validated: a date of `{"__type":"Date","iso":…}`.
struct JSONDecoding {
  typealias Position = JSONScanner.Position

  /// Which objects stand for other values.
  enum Spelling {
    /// Those with a `__type`, as in Parse's REST JSON.
    case rest
    /// Also MongoDB's wrappers, such as `{"$numberLong":"5"}`.
    case extended
    /// The same, in a document of Parse Server's. It gives null for NaN and infinity.
    case stored
  }

  var spelling = Spelling.rest
  /// The marks of the text, if they are at hand and have been checked. They make passing over a string quicker.
  var stops: StopIndex?

  /// The value that starts at a position, which moves past it.
  @inline(__always) func value(at position: inout Position, in arena: inout Arena) throws(ValueFault) -> Cell {
    guard let (value, end) = position.simpleValue else { return try otherValue(at: &position, in: &arena) }
    position = end
    return value
  }

  func otherValue(at position: inout Position, in arena: inout Arena) throws(ValueFault) -> Cell {
    switch position[0] {
    case "\"": return .string(string(at: &position, in: &arena))
    case "[":
      position += 1
      var elements = ArenaList<Cell>()
      while position.advanceToItem() { elements.append(try value(at: &position, in: &arena), in: &arena) }
      return .array(elements.elements)
    case "{":
      guard let (value, end) = position.typedValue(in: &arena) else { return try object(at: &position, in: &arena) }
      position = end
      return value
    default:
      let (value, end) = position.anyNumber
      position = end
      if case .double(let number) = value, !number.isFinite { throw .number }
      return value
    }
  }

  private func object(at position: inout Position, in arena: inout Arena) throws(ValueFault) -> Cell {
    position += 1
    var members = ArenaList<Cell.Member>()
    // Only an object with the key `__type` can be a date, a pointer or the like.
    var mayBeTyped = false
    while position.advanceToItem() {
      let key = string(at: &position, in: &arena)
      _ = position.advanceToItem()
      members.append(Cell.Member(key: key, value: try value(at: &position, in: &arena)), in: &arena)
      mayBeTyped = mayBeTyped || key.first == UInt8(ascii: "_")
    }
    if mayBeTyped { return try typed(members.elements, in: &arena) }
    guard spelling != .rest, members.elements.first?.key.first == UInt8(ascii: "$") else {
      return .object(members.elements)
    }
    let value = try Cell(extendedJSON: members.elements, in: &arena)
    guard value.number?.isFinite == false else { return value }
    guard spelling == .stored else { throw .number }
    return .null
  }

  private func typed(_ members: UnsafeBufferPointer<Cell.Member>, in arena: inout Arena) throws(ValueFault) -> Cell {
    do { return try Cell(restObject: members, in: &arena) } catch {
      // Parse Server has stored some nested dates as `{"__type":"Date","iso":{"$date":…}}`.
      let iso = Cell.object(members).member(named: Bytes(literal: "iso"))
      guard spelling == .stored, error == .date, iso.type == .date else { throw error }
      return iso
    }
  }

  @inline(__always) func string(at position: inout Position, in arena: inout Arena) -> Bytes {
    let body = position + 1
    let end = closingQuote(ofStringAt: position)
    position = end + 1
    let text = Bytes(start: body, count: end - body)
    return body.nextQuoteOrBackslash == end ? text : JSONLexeme.unescape(text, in: &arena).text
  }

  @inline(__always) func closingQuote(ofStringAt start: Position) -> Position {
    stops?.stop(from: start + 1) ?? (start + 1).closingQuote
  }
}
