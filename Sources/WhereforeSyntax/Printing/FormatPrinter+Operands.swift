import WhereforeCore

extension FormatPrinter {
  /// How tightly a minus sign binds, which is more than any operator between two operands.
  private static let unaryPrecedence = 8
  /// How tightly a step such as `.city` or `[0]` binds, which is most of all.
  private static let stepPrecedence = 9

  /// Writes an operand, in parentheses if it binds less tightly than `precedence`.
  mutating func write(_ operand: Operand, precedence: Int = 0) {
    let isGrouped = Self.precedence(of: operand) < precedence
    if isGrouped { text += "(" }
    switch operand {
    case .value(let value): text += Self.literal(value)
    case .key(let key): text += Self.spelling(of: key)
    case .now(let offset):
      text += offset == 0 ? "now()" : Self.call("relativeTime", .string(RelativeTime.phrase(forOffset: offset)))
    case .list(let items): write(items, between: "{", "}")
    case .call(let function, let arguments): write(function, arguments)
    case .member(let base, let path):
      write(base, precedence: Self.stepPrecedence)
      text += path.keys.map(Self.step).joined()
    case .filter(let collection, let variable, let condition):
      text += "SUBQUERY("
      write(collection)
      text += ", $\(variable), "
      write(condition)
      text += ")"
    case .choice(let condition, let first, let second):
      text += "TERNARY("
      write(condition)
      write([first, second], between: ", ", ")")
    }
    if isGrouped { text += ")" }
  }

  private static func precedence(of operand: Operand) -> Int {
    switch operand {
    case .value(let value) where value.type == .number: unaryPrecedence
    case .call(.math(.negate), _): unaryPrecedence
    case .call(let function, _): function.infix?.precedence ?? stepPrecedence
    case .value, .key, .member, .list, .filter, .choice, .now: stepPrecedence
    }
  }

  private mutating func write(_ operands: [Operand], between opener: String, _ closer: String) {
    text += opener
    for (position, operand) in operands.enumerated() {
      if position > 0 { text += ", " }
      write(operand)
    }
    text += closer
  }

  private mutating func write(_ function: Function, _ arguments: [Operand]) {
    if let (precedence, symbol) = function.infix {
      // An equal operator needs parentheses on the side to which it does not group: `a - (b - c)`, `(a ** b) ** c`.
      let groupsRight = function == .math(.power)
      write(arguments[0], precedence: groupsRight ? precedence + 1 : precedence)
      text += " \(symbol) "
      write(arguments[1], precedence: groupsRight ? precedence : precedence + 1)
      return
    }
    switch function {
    case .math(.negate):
      text += "-"
      write(arguments[0], precedence: Self.stepPrecedence)
    case .element:
      write(arguments[0], precedence: Self.stepPrecedence)
      write([arguments[1]], between: "[", "]")
    case .accessor(let accessor):
      write(arguments[0], precedence: Self.stepPrecedence)
      text += Self.step(accessor)
    case .aggregate(.count), .lastElement:
      write(arguments[0], precedence: Self.stepPrecedence)
      text += function == .lastElement ? "[LAST]" : ".@count"
    case .dateSince2001:
      write(arguments, between: "CAST(", ", 'NSDate')")
    case .number:
      write(arguments, between: "CAST(", ", 'NSNumber')")
    case .math, .bits, .aggregate, .text, .geo, .collection:
      let name = FunctionNames.name(of: function)
      write(arguments, between: name + (name.contains(":") ? ":(" : "("), ")")
    }
  }

  /// A key path as a format string spells it: `address.city`, `#size`, `$item.qty` or `SELF['first name']`.
  static func spelling(of key: KeyReference) -> String {
    var steps: [String] = []
    for (position, name) in key.path.keys.enumerated() {
      if key.accessors.contains(position), let accessor = Accessor(rawValue: name.text) {
        steps.append(step(accessor))
      } else {
        steps.append(step(name))
      }
    }
    if let variable = key.variable { return "$\(variable)" + steps.joined() }
    guard let first = key.path.keys.first, isIdentifier(first.text) else { return "SELF" + steps.joined() }
    let escape = Keyword(word: first.text) == nil ? "" : "#"
    return escape + first.text + steps.dropFirst().joined()
  }

  private static func step(_ accessor: Accessor) -> String { accessor == .itself ? ".#self" : "." + accessor.rawValue }

  private static func step(_ key: ExactString) -> String {
    if key.arrayIndex != nil { return "." + key.text }
    guard isIdentifier(key.text), key != "self", key != "SELF" else { return "[\(quoted(key.text))]" }
    let isReserved = Accessor(rawValue: key.text) != nil || Keyword(word: key.text) != nil
    return (isReserved ? ".#" : ".") + key.text
  }

  private static func isIdentifier(_ text: String) -> Bool {
    text.utf8.first?.isDigit == false && text.utf8.allSatisfy(\.isWordCharacter)
  }
}
