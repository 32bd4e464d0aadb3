import Wherefore

/// Follows a predicate to the fetch request that gets it, and tells what that fetches.
///
///     let request = NSFetchRequest<Book>(entityName: "Book")
///     request.predicate = NSPredicate(format: "titel == %@", title)  // .entity("Book")
struct EntityFinder {
  /// How many steps are taken for one predicate, through compound predicates, variables and their uses.
  private static let mostSteps = 64

  private let code: Code
  private let declarations: Declarations
  private let requests: RequestReader

  init(_ declarations: Declarations) {
    self.declarations = declarations
    code = declarations.code
    requests = RequestReader(declarations)
  }

  /// Nil unless the file shows it.
  func entity(ofPredicate tokens: Range<Int>) -> EntityName? {
    var pending = [tokens]
    for _ in 0..<Self.mostSteps {
      guard let next = pending.popLast() else { break }
      switch destination(of: next) {
      case .request(let entity): if let entity { return entity }
      case .expression(let outer): pending.append(outer)
      case .variable(let name): pending += laterUses(ofVariable: name).reversed().map { $0..<$0 + 1 }
      }
    }
    return nil
  }

  /// Where the value of an expression goes.
  private enum Destination {
    /// Into a fetch request, or somewhere that is not followed.
    case request(EntityName?)
    /// Into a larger expression, such as an array or a compound predicate.
    case expression(Range<Int>)
    /// Into the variable with its name at this index.
    case variable(Int)
  }

  private func destination(of tokens: Range<Int>) -> Destination {
    // The dot of `.init(` and the `@` of an array belong to the expression.
    let start = code.isAmong(".@", at: tokens.lowerBound - 1) ? tokens.lowerBound - 1 : tokens.lowerBound
    let end = tokens.upperBound
    guard !code.isAmong(".[", at: end) || code.startsLine(end) else { return .request(nil) }
    if let sign = assignment(ofValueAt: start) { return destination(assignedAt: sign) }
    guard let bracket = code.parent(of: start), let closer = code.closer(of: bracket) else { return .request(nil) }
    guard code.isSymbol(":", at: start - 1) else {
      if code.isWord("append", at: bracket - 1) { return .variable(bracket - 3) }
      let isElement =
        code.isSymbol("[", at: bracket) && code.isAmong("[,", at: start - 1) && code.isAmong("],", at: end)
      return isElement ? .expression(bracket..<closer + 1) : .request(nil)
    }
    switch code.spelling(start - 2) {
    case "setPredicate": return .request(requests.entity(ofRequestAt: start - 3))
    case "addObject": return .variable(start - 3)
    case "predicate", "matching": return .request(requests.entity(ofCallAt: bracket))
    case let label where label.lowercased().hasBytes(of: "subpredicate"):
      return .expression((code.isSymbol("(", at: bracket) ? bracket - 1 : bracket)..<closer + 1)
    default: return .request(nil)
    }
  }

  /// The `=` that assigns the value which starts here, also as one branch of a `?:`.
  private func assignment(ofValueAt start: Int) -> Int? {
    if code.isAssignment(at: start - 1) { return start - 1 }
    guard code.isAmong("?:", at: start - 1), !code.touchesPrevious(start - 1) else { return nil }
    let before = sequence(first: start - 1, next: code.previous).prefix(Code.longestSignature)
    let sign = before.prefix { $0 >= 0 && !code.isAmong("([{,;", at: $0) }.first(where: code.isAssignment)
    return sign.flatMap { code.initializer(at: $0).contains(start) ? $0 : nil }
  }

  private func destination(assignedAt sign: Int) -> Destination {
    if code.isSymbol("+", at: sign - 1) { return .variable(sign - 2) }
    if code.isSymbol(".", at: sign - 2) {
      guard code.isWord(among: ["predicate", "nsPredicate"], at: sign - 1) else { return .request(nil) }
      return .request(requests.entity(ofRequestAt: code.isAmong("?!", at: sign - 3) ? sign - 4 : sign - 3))
    }
    // In `let name: [NSPredicate] = …` the name stands before the type.
    let colon = (sign - 4..<sign).first {
      code.isSymbol(":", at: $0) && code.isWord(among: ["let", "var"], at: $0 - 2)
    }
    return .variable((colon ?? sign) - 1)
  }

  /// The uses of a local variable that has just been given a predicate, until it is sure to be given another.
  private func laterUses(ofVariable name: Int) -> [Int] {
    let text = code.spelling(name)
    let statementEnd = max(name + 1, code.initializer(at: name + 1).upperBound)
    let uses = declarations.uses(of: text)
    let later = uses[uses.countOfPrefix { $0 < statementEnd }...].prefix(Self.mostSteps)
    guard code.isWord(at: name), !code.isSymbol(".", at: name - 1),
      let declared = later.lazy.compactMap({ declarations.declaration(of: text, seenFrom: $0) }).first,
      declared.name <= name, let end = declared.block.flatMap(code.closer) ?? code.tokens.indices.last
    else { return [] }
    let around = Set(code.blocks(around: name))
    let own = later.prefix { $0 <= end }.filter {
      !code.isSymbol(":", at: $0 + 1) && declarations.declaration(of: text, seenFrom: $0)?.name == declared.name
    }
    return own.prefix { use in
      guard code.isAssignment(at: use + 1), let block = code.parent(of: use) else { return true }
      return !around.contains(block) || code.isWord("case", at: block + 1)
    }
  }
}
