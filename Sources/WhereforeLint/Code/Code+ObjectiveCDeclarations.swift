import Wherefore

// How Objective-C declares a name.
extension Code {
  /// The declarations among the uses of one name. A variable that is given one value and no other counts as a constant.
  func objectiveCDeclarations(among uses: [Int]) -> [Declaration] {
    var found = uses.compactMap(objectiveCDeclaration)
    let declared = Set(found.map(\.name))
    let changes = uses.filter { !declared.contains($0) && mayChange($0) }
    let changedBlocks = Set(changes.flatMap { blocks(around: $0) })
    for index in found.indices {
      let isChanged = found[index].block.map(changedBlocks.contains) ?? !changes.isEmpty
      let isMutable = spelling(found[index].type.lowerBound).hasPrefix("NSMutable")
      found[index].isConstant = !found[index].value.isEmpty && !isChanged && !isMutable
    }
    return found
  }

  /// Whether a use is `name = …`, `name += …` or `&name`.
  private func mayChange(_ use: Int) -> Bool {
    if isAssignment(at: use + 1) || isAssignment(at: use + 2) && isAmong("+-*/|&", at: use + 1) { return true }
    return isSymbol("&", at: use - 1) && touchesPrevious(use)
  }

  private func objectiveCDeclaration(at name: Int) -> Declaration? {
    if isWord("define", at: name - 1), isSymbol("#", at: name - 2) { return macro(at: name) }
    if let cast = opener(of: name - 1), isSymbol("(", at: cast), isSymbol(":", at: cast - 1), parent(of: name) == nil {
      return body(afterParameter: name).map { Declaration(name: name, block: $0, type: cast + 1..<name - 1) }
    }
    // The second name of `NSNumber *a = @1, *b = @2`.
    if isSymbol("*", at: name - 1), isSymbol(",", at: name - 2),
      isAssignment(at: name + 1) || isAmong(";,", at: name + 1)
    {
      return Declaration(name: name, block: blocks(around: name).first { _ in true })
    }
    // `extern` says only that the name is declared elsewhere.
    guard let type = type(before: name), !isWord("extern", at: type.lowerBound - 1) else { return nil }
    guard let list = parent(of: name), isSymbol("(", at: list) else {
      guard isAssignment(at: name + 1) || isAmong(";,", at: name + 1) else { return nil }
      return Declaration(name: name, block: parent(of: name), type: type, value: initializer(at: name + 1))
    }
    // A parameter of a function or a block, or the variable of a loop.
    let body = next(after: list)
    if isSymbol("{", at: body) { return Declaration(name: name, block: body, type: type) }
    return isWord("for", at: list - 1) ? Declaration(name: name, block: parent(of: list)) : nil
  }

  /// The `NSString *` of `NSString *const name`, or the `BOOL` of `BOOL name`.
  private func type(before name: Int) -> Range<Int>? {
    var end = name
    while isWord("const", at: end - 1) || spelling(end - 1).hasPrefix("_") { end -= 1 }
    let first = isSymbol("*", at: end - 1) ? end - 2 : end - 1
    guard isWord(at: first) || isSymbol(">", at: first) && first < end - 1 else { return nil }
    guard !["return", "else", "in", "case"].contains(spelling(first)), !isAmong("[.=", at: first - 1) else {
      return nil
    }
    return first..<end
  }

  /// Reads `#define name value`. A macro with parameters has no value of its own.
  private func macro(at name: Int) -> Declaration {
    let end = (name + 1..<tokens.count).first { startsLine($0) && gap(before: $0)?.contains { $0 == "\\" } != true }
    let hasParameters = isSymbol("(", at: name + 1) && touchesPrevious(name + 1)
    return Declaration(name: name, block: nil, value: hasParameters ? 0..<0 : name + 1..<(end ?? tokens.count))
  }

  private func body(afterParameter name: Int) -> Int? {
    let end = outermost(in: name..<tokens.count).prefix(Self.longestSignature).first { isAmong("{;", at: $0) }
    return end.flatMap { isSymbol("{", at: $0) ? $0 : nil }
  }
}
