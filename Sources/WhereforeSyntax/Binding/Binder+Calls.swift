import WhereforeCore

/// A call as it was written, such as `pointer('Team', %@)`.
struct Call {
  let name: String
  let arguments: [ExpressionSyntax]
  let range: Range<Int>

  init(_ name: Bytes, _ arguments: SyntaxList<ExpressionSyntax>, at range: Range<Int>) {
    self.name = name.text
    self.arguments = Array(arguments)
    self.range = range
  }

  init?(_ expression: ExpressionSyntax) {
    guard case .call(let name, let arguments) = expression.kind else { return nil }
    self.init(name, arguments, at: expression.range)
  }
}

// Calls that give a value.
extension Binder {
  private static let usages = [
    "now": "now()", "relativeTime": "relativeTime('3 days ago')", "date": "date('2024-06-01T00:00:00Z')",
    "pointer": "pointer('Team', 't01')", "bytes": "bytes('aGk=')", "file": "file('name.png')",
    "polygon": "polygon(geo(0, 0), geo(0, 1), geo(1, 1))", "object": "object('key', value, …)",
    "TERNARY": "TERNARY(stock != nil, stock, 0)",
    "CAST": "CAST(seconds, 'NSDate') or CAST(date, 'NSNumber')", "regex": "regex(key, 'pattern', 'imsx')",
    "containedBy": "containedBy(key, {1, 2})",
    "near": "near(key, geo(37.8, -122.4), km(5))", "within": "within(key, region), for a circle, box or polygon",
    "circle": "within(key, circle(geo(37.8, -122.4), km(5)))", "box": "within(key, box(southwest, northeast))",
    "encloses": "encloses(key, geo(37.8, -122.4))", "relatedTo": "relatedTo(pointer('Team', 't01'), 'members')",
    "search": "search(key, 'words')", "select": "key IN select('key', query('Class', predicate))",
  ]

  /// The error for a call with the wrong arguments, which shows a right one.
  func misuse(of call: Call) -> QueryError {
    failure(.wrongArguments, "\(call.name) is used as in \(Self.usage(of: call.name)).", at: call.range)
  }

  private static func usage(of name: String) -> String {
    if let usage = usages[name] { return usage }
    guard let function = FunctionNames.functions[name] else {
      return "key IN query('Class', predicate, order('-key'), skip(1), limit(9))"
    }
    let finalColon = name.contains(":") ? ":" : ""
    let arguments = function.declaration.arity == 1 ? "(x)" : "(x, y)"
    return name + finalColon + arguments
  }

  mutating func operand(_ call: Call) throws(QueryError) -> Operand {
    if let function = FunctionNames.functions[call.name] {
      guard call.arguments.count == function.declaration.arity else { throw misuse(of: call) }
      return try applying(function, to: try operands(call.arguments), in: call)
    }
    if call.name == "CAST" { return try cast(call) }
    if call.name == "TERNARY" { return try choice(call) }
    if FunctionNames.constants.contains(call.name) { return try constant(call, try values(call.arguments, in: call)) }
    guard FunctionNames.isKnown(call.name), !FunctionNames.unsupported.contains(call.name) else {
      throw unsupported("The function \(call.name.quoted)", at: call.range)
    }
    throw misuse(of: call)
  }

  /// The values of arguments that must be constants. It throws if one is computed.
  mutating func values(_ arguments: some Collection<ExpressionSyntax>, in call: Call) throws(QueryError) -> [QueryValue]
  {
    let values = try operands(arguments).compactMap(\.value)
    guard values.count == arguments.count else { throw misuse(of: call) }
    return values
  }

  /// The call of a function. `geo(59.9, 10.7)` and `CAST(0, 'NSDate')` become constants, and must be valid ones.
  private func applying(_ function: Function, to arguments: [Operand], in call: Call) throws(QueryError) -> Operand {
    let values = arguments.compactMap(\.value)
    guard function == .geo(.point) || function == .dateSince2001, values.count == arguments.count else {
      return .call(function, arguments)
    }
    let value = function.apply(to: values)
    guard value == .null else { return .value(value) }
    guard function == .geo(.point) else { throw misuse(of: call) }
    throw failure(.invalidValue, ValueFault.point.message, at: call.range)
  }

  private mutating func choice(_ call: Call) throws(QueryError) -> Operand {
    guard call.arguments.count == 3, case .predicate(let condition) = call.arguments[0].kind else {
      throw misuse(of: call)
    }
    return .choice(bind(condition), try operand(call.arguments[1]), otherwise: try operand(call.arguments[2]))
  }

  private mutating func cast(_ call: Call) throws(QueryError) -> Operand {
    let arguments = try operands(call.arguments)
    guard arguments.count == 2, let type = arguments[1].value?.string else { throw misuse(of: call) }
    if type == "NSNumber" || type == "NSDecimalNumber" { return .call(.number, [arguments[0]]) }
    guard type == "NSDate" else { throw unsupported("A CAST to anything but NSDate or NSNumber", at: call.range) }
    if let value = arguments[0].value, value.type == .date || self.arguments.placeholders.contains(value) {
      return arguments[0]
    }
    return try applying(.dateSince2001, to: [arguments[0]], in: call)
  }

  /// The operand for a call that spells a constant, such as `date('2024-06-01T00:00:00Z')`.
  private func constant(_ call: Call, _ values: [QueryValue]) throws(QueryError) -> Operand {
    let strings = values.compactMap(\.string)
    func typed(_ type: String, _ keys: String...) throws(QueryError) -> Operand {
      let object = QueryObject([("__type", QueryValue.string(type))] + zip(keys, values))
      do {
        return .value(try QueryValue(restObject: object))
      } catch {
        throw failure(.invalidValue, error.message, at: call.range)
      }
    }
    // Nil if an argument is no string.
    let stringCount: Int? = strings.count == values.count ? strings.count : nil
    switch (call.name, stringCount) {
    case ("now", 0): return .now(offset: 0)
    case ("date", 1): return try typed("Date", "iso")
    case ("bytes", 1): return try typed("Bytes", "base64")
    case ("pointer", 2): return try typed("Pointer", "className", "objectId")
    case ("file", 1), ("file", 2): return try typed("File", "name", "url")
    case ("relativeTime", 1):
      guard let offset = RelativeTime.offset(of: strings[0]) else {
        throw failure(.invalidValue, RelativeTime.expectation, at: call.range)
      }
      return .now(offset: offset)
    case ("polygon", _):
      let vertices = values.only?.array ?? values
      guard vertices.allSatisfy({ $0.type == .point }) else { throw misuse(of: call) }
      return .value(.polygon(vertices.compactMap(\.point)))
    case ("object", _) where values.count.isMultiple(of: 2):
      let fields = stride(from: 0, to: values.count, by: 2).compactMap { at in
        values[at].string.map { ($0, values[at + 1]) }
      }
      let object = QueryObject(fields)
      // A key that is repeated or is no string leaves the object short.
      guard object.count == values.count / 2 else { throw misuse(of: call) }
      return .value(.object(object))
    default: throw misuse(of: call)
    }
  }
}
