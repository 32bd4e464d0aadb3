extension JSONWriter {
  /// Gives what `withBytes(of: QueryValue(cell))` does, but the usual types are not copied first.
  package static func withBytes<Result>(ofCell cell: Cell, _ body: (Bytes) -> Result) -> Result {
    TextBuilder.withBytes(from: { $0.append(json: cell) }, body)
  }
}

extension TextBuilder {
  /// The most keys that are compared with each other to find a repeated one.
  private static var fewKeys: Int { 32 }

  fileprivate mutating func append(json cell: Cell) {
    switch cell {
    case .integer(let number): append(json: number)
    case .double(let number): append(json: number)
    case .string(let text): append(json: text)
    case .array(let elements):
      append(ascii: "[")
      for index in elements.indices {
        if index > 0 { append(ascii: ",") }
        append(json: elements[index])
      }
      append(ascii: "]")
    case .object(let members) where Self.hasFewDistinctKeys(members):
      append(ascii: "{")
      for index in members.indices {
        if index > 0 { append(ascii: ",") }
        append(json: members[index].key)
        append(ascii: ":")
        append(json: members[index].value)
      }
      append(ascii: "}")
    case .date(let milliseconds):
      append(literal: #"{"__type":"Date","iso":""#)
      append(Timestamp(milliseconds: milliseconds).description)
      append(literal: #""}"#)
    case .pointer(let parts):
      append(literal: #"{"__type":"Pointer","className":"#)
      append(json: parts[0])
      append(literal: #","objectId":"#)
      append(json: parts[1])
      append(ascii: "}")
    case .point(let point):
      append(literal: #"{"__type":"GeoPoint","latitude":"#)
      append(json: point.latitude)
      append(literal: #","longitude":"#)
      append(json: point.longitude)
      append(ascii: "}")
    default: appendByCopying(cell)
    }
  }

  @inline(never) private mutating func appendByCopying(_ cell: Cell) {
    JSONWriter.withBytes(of: QueryValue(cell)) { append($0) }
  }

  private static func hasFewDistinctKeys(_ members: UnsafeBufferPointer<Cell.Member>) -> Bool {
    members.count <= fewKeys
      && members.indices.allSatisfy { index in !members[..<index].contains { $0.key.equals(members[index].key) } }
  }
}
