import Wherefore

/// What is put into a query's text at run time, as far as that decides whether it can change the query.
enum SpliceKind {
  /// Any text, such as what a user typed.
  case unknown
  /// A number, a Boolean, or a constant whose text is not in this file.
  case fixed
  /// Text whose name says that it is a key. As a value it could be anything.
  case keyName
  /// A value or a key that `Condition(format:)` binds.
  case boundValue, boundKey

  /// How the names of keys end, as `titleFieldName` does.
  private static let keyEndings = ["Key", "KeyName", "Field", "FieldName", "AttributeName", "PropertyName"]

  /// What a spliced expression is, going by its declaration or else by Swift's and Objective-C's habits of naming.
  init(of value: Expression, in declarations: Declarations, depth: Int = 8) {
    self = .unknown
    guard depth > 0 else { return }
    if let (first, second) = value.alternatives {
      let areFixed = [first, second].allSatisfy { SpliceKind(of: $0, in: declarations, depth: depth / 2) == .fixed }
      if areFixed { self = .fixed }
    } else if Self.isNumber(value, in: declarations) || value.lastMember == "rawValue" && value.operands.count == 1 {
      self = .fixed
    } else if let repeated = Self.repeatedText(in: value) {
      if TextReader.string(of: repeated, in: declarations) != nil { self = .fixed }
    } else if let constant = declarations.constant(value) {
      self = SpliceKind(of: constant, in: declarations, depth: depth - 1)
      // What a function makes is known only by its name.
      if self == .unknown, constant.code.isAmong(")]", at: constant.tokens.upperBound - 1), Self.isKeyName(value) {
        self = .keyName
      }
    } else if let found = declarations.declaration(of: value) {
      if found.isCase { self = .fixed }
      if value.names?.last?.lowercased().hasSuffix("keypath") == true { self = .keyName }
    } else if Self.isSpelledAsConstant(value) {
      self = .fixed
    } else if Self.isKeyName(value) {
      self = .keyName
    }
  }

  /// The clause that is repeated for each argument, in `words.map { _ in clause }.joined(separator: " OR ")` or
  /// `Array(repeating: clause, count: n).joined(separator: " OR ")`.
  private static func repeatedText(in value: Expression) -> Expression? {
    let code = value.code
    guard let call = code.opener(of: value.tokens.upperBound - 1), code.isWord("joined", at: call - 1),
      let start = code.opener(of: call - 3), start >= value.first
    else { return nil }
    let inside = value.part(start + 1..<call - 3)
    if inside.starts(with: "_", "in") { return value.part(inside.tokens.dropFirst(2)) }
    return inside.starts(with: "repeating")
      ? code.arguments(in: inside.tokens).first.map { value.part($0.tokens) } : nil
  }

  /// Whether it is a number or a Boolean, or arithmetic on such.
  private static func isNumber(_ value: Expression, in declarations: Declarations) -> Bool {
    let code = value.code
    if code.outermost(in: value.tokens.dropFirst()).contains(where: { code.isAmong("-*/%", at: $0) }) { return true }
    return value.operands.contains { operand in
      if let type = ArgumentType(of: operand, in: declarations), type != .object, type != .cString { return true }
      let isBoxed = operand.starts(with: "NSNumber", "(") || operand.starts(with: "@", "(")
      return isBoxed || operand.lastMember == "count" || operand.lastMember?.hasPrefix("timeInterval") == true
    }
  }

  /// Whether it is a global such as `TitleKey` or `kTitle`, or a static member such as `Book.Keys.title`.
  private static func isSpelledAsConstant(_ value: Expression) -> Bool {
    guard let names = value.names else { return false }
    func isCapitalized(_ name: some StringProtocol) -> Bool { name.first?.isUppercase == true }
    guard let global = names.only else { return names.dropLast().allSatisfy(isCapitalized) }
    return isCapitalized(global) || global.hasPrefix("k") && isCapitalized(global.dropFirst())
  }

  private static func isKeyName(_ value: Expression) -> Bool {
    guard let name = value.lastMember ?? value.names?.last else { return false }
    return name.lowercased().hasBytes(of: "keypath") || keyEndings.contains(where: name.hasSuffix)
  }
}
