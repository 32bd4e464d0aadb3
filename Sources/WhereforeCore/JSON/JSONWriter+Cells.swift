extension JSONWriter {
  /// The most keys that are compared with each other to find a repeated one.
  private static var fewKeys: Int { 32 }

  /// Writes what `write(QueryValue(cell))` does, but the usual types are not copied first.
  package mutating func write(cell: Cell) {
    switch cell {
    case .double(let number): write(number: number)
    case .string(let text): write(text: text)
    case .array(let elements):
      append("[")
      for index in elements.indices {
        if index > 0 { append(",") }
        write(cell: elements[index])
      }
      append("]")
    case .object(let members) where Self.hasFewDistinctKeys(members):
      append("{")
      for index in members.indices {
        if index > 0 { append(",") }
        write(text: members[index].key)
        append(":")
        write(cell: members[index].value)
      }
      append("}")
    case .date(let milliseconds):
      bytes += Bytes(literal: #"{"__type":"Date","iso":""#)
      bytes += Timestamp(milliseconds: milliseconds).description.utf8
      append(#""}"#)
    case .pointer(let parts):
      bytes += Bytes(literal: #"{"__type":"Pointer","className":"#)
      write(text: parts[0])
      bytes += Bytes(literal: #","objectId":"#)
      write(text: parts[1])
      append("}")
    case .point(let point):
      bytes += Bytes(literal: #"{"__type":"GeoPoint","latitude":"#)
      write(number: point.latitude)
      bytes += Bytes(literal: #","longitude":"#)
      write(number: point.longitude)
      append("}")
    default: write(QueryValue(cell))
    }
  }

  private static func hasFewDistinctKeys(_ members: UnsafeBufferPointer<Cell.Member>) -> Bool {
    members.count <= fewKeys
      && members.indices.allSatisfy { index in !members[..<index].contains { $0.key.equals(members[index].key) } }
  }
}
