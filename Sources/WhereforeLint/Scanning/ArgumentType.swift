import Wherefore

/// What an argument is in C's terms, which decide how a specifier reads it: `%@` takes 12 for an object's address.
enum ArgumentType: String {
  case integer = "an integer"
  case fraction = "a floating-point number"
  case boolean = "a Boolean"
  case object = "an object"
  case cString = "a C string"

  private static let named: [String: ArgumentType] = {
    let integers = [
      "Int", "Int8", "Int16", "Int32", "Int64", "UInt", "UInt8", "UInt16", "UInt32", "UInt64", "NSInteger",
      "NSUInteger",
      "int", "short", "long", "unsigned", "int16_t", "int32_t", "int64_t", "uint32_t", "uint64_t",
    ]
    let groups: [(ArgumentType, [String])] = [
      (.integer, integers), (.boolean, ["Bool", "BOOL", "bool"]),
      (.fraction, ["Double", "Float", "CGFloat", "TimeInterval", "NSTimeInterval", "double", "float"]),
      (.object, ["String", "NSString", "NSNumber", "NSDate"]),
    ]
    return Dictionary(uniqueKeysWithValues: groups.flatMap { type, names in names.map { ($0, type) } })
  }()

  /// The type of a literal, or of a name whose declaration in this file shows one. Nil for anything else.
  init?(of expression: Expression, in declarations: Declarations) {
    if let own = Self.evident(in: expression) {
      self = own
      return
    }
    guard let found = declarations.declaration(of: expression), !found.isCase else { return nil }
    let code = declarations.code
    var type = found.type.isEmpty ? Self.evident(in: declarations.expression(found.value)) : nil
    if !found.type.isEmpty, let declared = Self.named[code.spelling(found.type.lowerBound)] {
      let isPointer = found.type.count == 2 && code.isSymbol("*", at: found.type.lowerBound + 1)
      if found.type.count == 1 || isPointer && declared == .object { type = declared }
    }
    guard let type else { return nil }
    self = type
  }

  /// The type of a literal, or of a conversion such as `Int(x)`.
  static func evident(in expression: Expression) -> ArgumentType? {
    let code = expression.code
    let tokens = code.isSymbol("-", at: expression.first) ? expression.tokens.dropFirst() : expression.tokens
    guard let first = tokens.first else { return nil }
    let word = code.bytes(first)
    if word.first?.isDigit == true {
      let hasPoint =
        tokens.count == 3 && code.isSymbol(".", at: first + 1) && code.bytes(first + 2).first?.isDigit == true
      if hasPoint { return .fraction }
      let hasExponent = !word.starts(with: "0x".utf8) && word.contains { $0.withLowercaseBit == "e" }
      return tokens.count > 1 ? nil : hasExponent ? .fraction : .integer
    }
    if tokens.count == 1, ["true", "false", "YES", "NO"].contains(word.text) { return .boolean }
    if tokens.allSatisfy({ code.kind($0)?.literal != nil }) {
      return code.language == .swift || word.first == UInt8(ascii: "@") ? .object : .cString
    }
    let isOneValue = expression.inside(bracketAt: first + 1) != nil
    guard code.language == .swift else {
      return code.isSymbol("@", at: first) && !code.isSymbol("@", at: first + 1)
        && (isOneValue || evident(in: expression.part(tokens.dropFirst())) != nil) ? .object : nil
    }
    return isOneValue && code.isSymbol("(", at: first + 1) ? named[word.text] : nil
  }

  /// How to pass this for a specifier that would misread it. Nil if it is read rightly.
  func advice(for kind: Specifier.Kind) -> String? {
    switch (kind, self) {
    case (.value, .object), (.key, .object), (.floatingPoint, .fraction), (.string, .cString): nil
    case (.signed, .integer), (.signed, .boolean), (.unsigned, .integer), (.unsigned, .boolean): nil
    case (.key, _): "pass the key as a string object"
    case (_, .object): "write %@"
    case (_, .cString): "write %s, or pass a string object"
    case (_, .boolean): "write %d, or pass an NSNumber for %@"
    case (_, .integer): "write %ld, or pass an NSNumber for %@"
    case (_, .fraction): "write %f, or pass an NSNumber for %@"
    }
  }
}
