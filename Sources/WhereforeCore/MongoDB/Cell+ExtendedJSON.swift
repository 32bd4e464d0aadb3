// MongoDB's Extended JSON, in its relaxed, canonical and legacy forms.
extension Cell {
  /// The subtype of `$binary` that holds a UUID.
  private static var uuidSubtype: Int { 4 }

  /// What a wrapper stands for: 5 for `{"$numberLong":"5"}`. Its members are taken to be unwrapped already.
  ///
  /// A number may come out as NaN or infinite. A wrapper that no value here matches, such as `$timestamp`, stays an
  /// object.
  package init(extendedJSON members: UnsafeBufferPointer<Member>, in arena: inout Arena) throws(ValueFault) {
    self = .object(members)
    if members.count == 2, let base64 = text(named: "$binary"), let subtype = text(named: "$type") {
      self = try Self.binary(base64, subtype: subtype, in: &arena)
    }
    guard let wrapper = members.only else { return }
    func isNamed(_ name: StaticString) -> Bool { wrapper.key.equals(Bytes(literal: name)) }

    if isNamed("$date") {
      self = try Self.date(wrapper.value)
    } else if isNamed("$numberInt") || isNamed("$numberLong") || isNamed("$numberDouble") || isNamed("$numberDecimal") {
      self = try Self.number(wrapper.value)
    } else if isNamed("$oid") || isNamed("$uuid") || isNamed("$symbol") {
      guard case .string = wrapper.value else { throw .extendedJSON }
      self = wrapper.value
    } else if isNamed("$binary") {
      guard let base64 = wrapper.value.text(named: "base64") else { throw .extendedJSON }
      self = try Self.binary(base64, subtype: wrapper.value.text(named: "subType"), in: &arena)
    } else if isNamed("$undefined") {
      self = .null
    }
  }

  /// A date from ISO text, or from milliseconds since 1970.
  private static func date(_ value: Cell) throws(ValueFault) -> Cell {
    if case .string = value { return try value.asTimestamp() }
    guard let milliseconds = value.wholeNumber else { throw .extendedJSON }
    guard Timestamp(milliseconds: milliseconds).isValid else { throw .farDate }
    return .date(milliseconds)
  }

  private static func number(_ value: Cell) throws(ValueFault) -> Cell {
    if value.type == .number { return value }
    guard case .string(let bytes) = value else { throw .extendedJSON }
    let text = bytes.text
    if let whole = Int64(text) { return .integer(whole) }
    guard let number = Double(text) else { throw .extendedJSON }
    return .double(number)
  }

  /// Bytes, or for a UUID the text by which people know it.
  private static func binary(_ base64: Bytes, subtype: Bytes?, in arena: inout Arena) throws(ValueFault) -> Cell {
    guard let bytes = Base64.decode(base64, in: &arena) else { throw .bytes }
    guard bytes.count == 16, subtype.flatMap({ Int($0.text, radix: 16) }) == uuidSubtype else { return .bytes(bytes) }
    return .string(arena.store(text: Array(bytes).uuidString.lowercased()))
  }
}

extension QueryValue {
  /// What a wrapper stands for, by the rules of ``Cell/init(extendedJSON:in:)``.
  package init(extendedJSON wrapper: QueryObject) throws(ValueFault) {
    self = try Arena.withTemporary { arena throws(ValueFault) in
      guard case .object(let members) = Cell(constant: .object(wrapper), in: &arena) else { return .object(wrapper) }
      return QueryValue(try Cell(extendedJSON: members, in: &arena))
    }
    if let fault { throw fault }
  }
}
