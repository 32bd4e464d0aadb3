import Wherefore

// How Swift declares a name.
extension Code {
  typealias Declaration = Declarations.Declaration

  /// How many tokens are searched for the start or the end of a signature.
  static let longestSignature = 64

  /// A value of more tokens is not read.
  private static let longestValue = 2000

  private static let typeKeywords: [StaticString] = ["class", "struct", "enum", "actor", "protocol", "extension"]
  private static let functionKeywords: [StaticString] = ["func", "init", "subscript"]
  /// The words that start a declaration or a statement.
  private static let keywords = typeKeywords + functionKeywords + ["var", "let", "if", "guard", "for", "switch"]

  /// What the word at an index declares, if it does.
  func swiftDeclaration(at name: Int) -> Declaration? {
    if let parameter = parameter(at: name) { return parameter }
    let block = blocks(around: name).first { _ in true }
    if isWord("let", at: name - 1) || isWord("var", at: name - 1) { return binding(at: name, in: block) }
    if let block, isInHeader(name, ofClosure: block) {
      return Declaration(name: name, block: block, type: annotation(of: name))
    }
    if isCase(name) {
      return Declaration(name: name, block: block, value: initializer(at: name + 1), isConstant: true, isCase: true)
    }
    // The second name of `let a = 1, b = 2`, or a capture such as `[name = other]`.
    let isInList =
      isAmong(",[", at: name - 1)
      && (isAssignment(at: name + 1) || isSymbol(":", at: name + 1) && parent(of: name) == block)
    guard isInList || isInPattern(name) else { return nil }
    // The variable of `for name in 0..<count` has the type of that first number.
    let counts = isWord("in", at: name + 1) && bytes(name + 2).first?.isDigit == true
    return Declaration(name: name, block: block, value: counts ? name + 2..<name + 3 : 0..<0)
  }

  /// Whether a token starts a case of a switch.
  func startsCase(at index: Int) -> Bool {
    let isKeyword = isWord("case", at: index) || isWord("default", at: index) && isSymbol(":", at: index + 1)
    return isKeyword && !isWord(among: ["if", "guard", "for", "while"], at: index - 1) && !isAmong(",.", at: index - 1)
  }

  /// The index of the name in `struct Name: Codable {` or `extension Outer.Name {`, from that of the brace.
  func typeName(before brace: Int) -> Int? {
    guard var name = keyword(before: brace).map({ $0 + 1 }), isWord(among: Self.typeKeywords, at: name - 1) else {
      return nil
    }
    while isSymbol(".", at: name + 1) { name += 2 }
    return name
  }

  /// The keyword that starts the declaration or the statement of a brace.
  private func keyword(before brace: Int) -> Int? {
    var index = brace - 1
    for _ in 0..<Self.longestSignature where index >= 0 && !isAmong("{};", at: index) {
      if isWord(among: Self.keywords, at: index), !isSymbol(".", at: index - 1) { return index }
      index = previous(before: index)
    }
    return nil
  }

  /// Reads `let name: Type = value`, or a property that computes one expression.
  private func binding(at name: Int, in block: Int?) -> Declaration {
    var declaration = Declaration(name: name, block: block, type: annotation(of: name))
    let after = max(name + 1, declaration.type.upperBound)
    let isLet = isWord("let", at: name - 1)
    if !isLet, isSymbol("{", at: after), let end = closer(of: after) {
      declaration.value = after + (isWord("return", at: after + 1) ? 2 : 1)..<end
      declaration.isConstant = !mayBeOverridden(name, in: block)
    } else {
      declaration.value = initializer(at: after)
      // `if let` and its like take an optional apart, and their scope is not the block's.
      let isCondition = ["if", "guard", "while", "case", ",", "("].contains(spelling(name - 2))
      declaration.isConstant = isLet && !isCondition
      if isCondition { declaration.type = 0..<0 }
    }
    return declaration
  }

  /// Whether a subclass, or a type that adopts a protocol, may compute a property in its own way.
  private func mayBeOverridden(_ name: Int, in block: Int?) -> Bool {
    guard let type = block.flatMap(typeName), !isWord(among: ["struct", "enum"], at: type - 1) else { return false }
    let closing: [StaticString] = ["private", "fileprivate", "static", "final"]
    return ![name - 2, name - 3, type - 2].contains { isWord(among: closing, at: $0) }
  }

  /// The tokens of the type after a name and its colon.
  private func annotation(of name: Int) -> Range<Int> {
    guard isSymbol(":", at: name + 1) else { return 0..<0 }
    let rest = outermost(in: name + 2..<tokens.count).prefix(Self.longestSignature)
    let end = rest.first { isAmong("={},;)", at: $0) || isWord("in", at: $0) || $0 > name + 2 && startsLine($0) }
    return name + 2..<(end ?? tokens.count)
  }

  /// The tokens of the expression after an `=`. None if that is not at this index.
  func initializer(at sign: Int) -> Range<Int> {
    guard isAssignment(at: sign) else { return 0..<0 }
    let rest = sign + 1..<min(sign + Self.longestValue, tokens.count)
    let end = outermost(in: rest).first { index in
      if isAmong(",;)]}", at: index) { return true }
      let goesOn = isAmong("=+?:", at: index - 1) && !touchesPrevious(index - 1) || isAmong("+?:.", at: index)
      return language == .swift && index > sign + 1 && startsLine(index) && !goesOn
    }
    guard let end else { return rest.upperBound == tokens.count ? rest : 0..<0 }
    return sign + 1..<end
  }

  /// Reads `label name: Type` in the signature of a function that has a body.
  private func parameter(at name: Int) -> Declaration? {
    guard isSymbol(":", at: name + 1), let list = parent(of: name), isSymbol("(", at: list),
      let keyword = keyword(before: list), isWord(among: Self.functionKeywords, at: keyword),
      let body = body(afterParameters: list)
    else { return nil }
    return Declaration(name: name, block: body, type: annotation(of: name))
  }

  private func body(afterParameters list: Int) -> Int? {
    let rest = outermost(in: list..<tokens.count).prefix(Self.longestSignature)
    let end = rest.first { isAmong("{}", at: $0) || isWord(among: Self.keywords, at: $0) }
    return end.flatMap { isSymbol("{", at: $0) ? $0 : nil }
  }

  /// Whether a name is a parameter in `{ name, other in` or `{ (name: Int) -> Bool in`.
  private func isInHeader(_ name: Int, ofClosure brace: Int) -> Bool {
    guard name - brace < Self.longestSignature, isAmong(",):", at: name + 1) || isWord("in", at: name + 1) else {
      return false
    }
    let header = outermost(in: brace + 1..<tokens.count).prefix(Self.longestSignature)
    let end = header.first {
      isWord("in", at: $0) || isAmong("{}=", at: $0) || isWord(among: Self.keywords, at: $0)
    }
    return end.map { isWord("in", at: $0) && name < $0 } == true
  }

  /// Whether a name is bound in `for name in`, `let (name, other) =` or `case let .some(name)`.
  private func isInPattern(_ name: Int) -> Bool {
    if isWord("for", at: name - 1) {
      return isWord("in", at: name + 1) || isSymbol(":", at: name + 1) && isWord("in", at: name + 3)
    }
    guard isAmong(",)", at: name + 1) else { return false }
    let lists = sequence(first: name, next: parent).dropFirst().prefix(4).prefix { isSymbol("(", at: $0) }
    return lists.contains { list in
      // Step back over the name of a case: `Kind.Inner.remote`, or `.remote`.
      var before = list - 1
      while isSymbol(".", at: before - 1) { before -= touchesPrevious(before - 1) && isWord(at: before - 2) ? 2 : 1 }
      if before < list - 1 { before -= 1 }
      return isWord(among: ["let", "var", "for"], at: before)
    }
  }

  /// Whether a name is in the list of `case first, second = "2nd"`, in the body of an enum.
  private func isCase(_ name: Int) -> Bool {
    guard isWord("case", at: name - 1) || isSymbol(",", at: name - 1), let body = parent(of: name) else { return false }
    return typeName(before: body).map { isWord("enum", at: $0 - 1) } == true
  }

  /// Whether the function or the property that a brace is the body of has this word in its type.
  func signature(ofBody brace: Int, endsIn type: StaticString) -> Bool {
    let last = isAmong("?!", at: brace - 1) ? brace - 2 : brace - 1
    return isWord(type, at: isSymbol("]", at: last) ? last - 1 : last)
  }
}
