import Wherefore

/// Works out the text of an expression, as far as its file shows it: `"\(key) > " + limit` where `key` is a constant.
///
/// What is known only at run time becomes a splice.
struct TextReader {
  /// How deep constants and brackets are followed.
  private static let deepest = 16

  private let declarations: Declarations
  /// Whether what is interpolated is bound as an argument, and so is never part of the text.
  private let bindsInterpolations: Bool
  private let takesSecondAlternatives: Bool
  /// The condition of each `?:` that was met, as it is spelled.
  private var conditions: Set<String> = []
  private var depth = 0

  /// The texts that an expression may have: one, or two if it has a `?:`. None if it is not known to be text.
  static func texts(of expression: Expression, in declarations: Declarations, bindsInterpolations: Bool = false)
    -> [EmbeddedText]
  {
    var texts: [EmbeddedText] = []
    for takesSecond in [false, true] {
      var reader = TextReader(
        declarations: declarations, bindsInterpolations: bindsInterpolations, takesSecondAlternatives: takesSecond)
      if let text = reader.text(of: expression), declarations.budget > 0 { texts.append(text) }
      guard !reader.conditions.isEmpty else { return texts }
      // Nothing says which branches of different conditions go together.
      guard reader.conditions.count == 1 else { return [] }
    }
    // An empty alternative is not meant to reach the call.
    return texts.filter { !$0.bytes.isEmpty || !$0.splices.isEmpty }
  }

  /// The string that an expression is certain to be.
  static func string(of expression: Expression, in declarations: Declarations) -> String? {
    var reader = TextReader(declarations: declarations, bindsInterpolations: false, takesSecondAlternatives: false)
    guard let text = reader.text(of: expression), text.splices.isEmpty, reader.conditions.isEmpty,
      declarations.budget > 0
    else { return nil }
    return String(decoding: text.bytes, as: UTF8.self)
  }

  private init(declarations: Declarations, bindsInterpolations: Bool, takesSecondAlternatives: Bool) {
    self.declarations = declarations
    self.bindsInterpolations = bindsInterpolations
    self.takesSecondAlternatives = takesSecondAlternatives
  }

  private mutating func text(of expression: Expression) -> EmbeddedText? {
    declarations.budget -= 64 + expression.tokens.count
    guard depth < Self.deepest, declarations.budget > 0, !expression.tokens.isEmpty else { return nil }
    depth += 1
    defer { depth -= 1 }
    if expression.tokens.count == 1, let index = expression.code.kind(expression.first)?.literal {
      return text(of: expression.code.literals[index], in: expression)
    }
    if let (first, second) = expression.alternatives {
      conditions.insert(
        (expression.first..<first.first).prefix(Code.longestSignature).map(expression.code.spelling).joined())
      return text(of: takesSecondAlternatives ? second : first)
    }
    let operands = expression.operands
    if operands.count > 1 { return joined(operands) }
    if let key = keyPath(in: expression) { return EmbeddedText(key, at: expression.place) }
    if let raw = rawValue(of: expression) { return raw }
    if let value = declarations.constant(expression) { return text(of: value) }
    return textOfCall(expression)
  }

  private mutating func text(of literal: StringLiteral, in expression: Expression) -> EmbeddedText? {
    let code = expression.code
    declarations.budget -= literal.body.count
    return EmbeddedText(literal, in: code.text, language: code.language) { range, place in
      let inner = Code(code.text.part(0..<range.upperBound), from: range.lowerBound, language: code.language)
      let value = Expression(inner, inner.tokens.indices, anchor: expression.anchor)
      guard bindsInterpolations else { return spliced(value).moved(to: place) }
      return EmbeddedText(splice: value.starts(with: "key", ":") ? .boundKey : .boundValue, at: place)
    }
  }

  /// The text of a value that is put into other text.
  private mutating func spliced(_ value: Expression) -> EmbeddedText {
    if let text = text(of: value) { return text }
    return EmbeddedText(splice: SpliceKind(of: value, in: declarations), at: value.place)
  }

  /// Nil unless one of the operands is text.
  private mutating func joined(_ operands: [Expression]) -> EmbeddedText? {
    let texts = operands.map { text(of: $0) }
    guard texts.contains(where: { $0 != nil }) else { return nil }
    var whole = EmbeddedText()
    for (operand, text) in zip(operands, texts) {
      whole.append(
        text ?? EmbeddedText(splice: SpliceKind(of: operand, in: declarations), at: operand.place, isJoined: true))
    }
    return whole
  }

  /// The text of `String(format:)`, `stringWithFormat:` or `stringByAppendingString:`.
  private mutating func textOfCall(_ call: Expression) -> EmbeddedText? {
    let code = call.code
    var arguments: [Code.Argument] = []
    if call.starts(with: "String", "(", "format"), let inside = call.inside(bracketAt: call.first + 1) {
      arguments = code.arguments(in: inside)
    } else if code.language == .objectiveC, call.starts(with: "["), let inside = call.inside(bracketAt: call.first) {
      arguments = code.arguments(in: inside, isMessage: true)
      guard arguments.count > 1 else { return nil }
      if arguments[1].label == "stringByAppendingString" { return joined(arguments.map { call.part($0.tokens) }) }
      guard arguments[1].label == "stringWithFormat" else { return nil }
      arguments.removeFirst()
    }
    guard let first = arguments.first, let format = text(of: call.part(first.tokens)) else { return nil }
    // With a label, as in `arguments:`, the values are not written out.
    var values = arguments.dropFirst().filter { $0.label == nil }.map { call.part($0.tokens) }[...]
    return format.replacingSpecifiers { letter, place in
      let value = values.popFirst()
      guard "@sS".utf8.contains(letter) else { return EmbeddedText(splice: .fixed, at: place) }
      return value.map { spliced($0).moved(to: place) } ?? EmbeddedText(splice: .unknown, at: place)
    }
  }

  /// What `#keyPath(Type.key)`, `#selector(getter: Type.key)` or `NSStringFromSelector(@selector(key))` stands for.
  private func keyPath(in expression: Expression) -> String? {
    var call = expression
    if call.starts(with: "NSStringFromSelector"), let inside = call.inside(bracketAt: call.first + 1) {
      call = call.part(inside)
    }
    let isSelector = call.starts(with: "#", "selector", "(", "getter", ":")
    guard isSelector || call.starts(with: "#", "keyPath") || call.starts(with: "@", "selector"),
      let inside = call.inside(bracketAt: call.first + 2),
      let keys = call.part(inside.dropFirst(isSelector ? 2 : 0)).names
    else { return nil }
    // The names in front that do not start in lower case are the type's.
    let afterType = keys.dropLast().drop { $0.first?.isLowercase != true }
    return (afterType + keys.suffix(1)).joined(separator: ".")
  }

  /// The text of `Key.title.rawValue`, for an enum of strings in this file.
  private mutating func rawValue(of expression: Expression) -> EmbeddedText? {
    let code = declarations.code
    guard expression.lastMember == "rawValue", let names = expression.names?.dropLast(),
      let found = declarations.declaration(of: names, seenFrom: expression.anchor), found.isCase,
      let type = declarations.enclosingType(of: found.name), code.isWord("String", at: type + 2)
    else { return nil }
    guard found.value.isEmpty else { return text(of: declarations.expression(found.value)) }
    return EmbeddedText(code.spelling(found.name), at: expression.place)
  }
}
