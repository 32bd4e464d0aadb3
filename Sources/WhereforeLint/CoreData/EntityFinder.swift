import Wherefore

/// Follows a predicate to the fetch request that gets it, and tells what that fetches.
///
///     let request = NSFetchRequest<Book>(entityName: "Book")
///     request.predicate = NSPredicate(format: "titel == %@", title)  // .entity("Book")
struct EntityFinder {
  /// How many compound predicates and variables are followed, and how many uses of each.
  private static let farthest = 6

  private static let entityLabels: Set = [
    "entityName", "forEntityName", "entityForName", "fetchRequestWithEntityName", "initWithEntityName",
  ]
  private static let requestTypes: Set = ["NSFetchRequest", "FetchRequest", "FetchedResults"]

  private let code: Code
  private let declarations: Declarations

  init(_ declarations: Declarations) {
    self.declarations = declarations
    code = declarations.code
  }

  /// Nil unless the file shows it.
  func entity(ofPredicate tokens: Range<Int>, steps: Int = farthest) -> EntityName? {
    // The dot of `.init(` and the `@` of an array belong to the expression.
    let start = code.isAmong(".@", at: tokens.lowerBound - 1) ? tokens.lowerBound - 1 : tokens.lowerBound
    guard steps > 0, !code.isAmong(".[", at: tokens.upperBound) || code.startsLine(tokens.upperBound) else {
      return nil
    }
    if code.isAssignment(at: start - 1) { return entity(assignedAt: start - 1, steps: steps - 1) }
    guard let bracket = code.parent(of: start), let end = code.closer(of: bracket) else { return nil }
    if code.isSymbol(":", at: start - 1) {
      let label = code.spelling(start - 2)
      if label == "setPredicate", bracket == start - 4 { return entity(ofRequest: start - 3) }
      if label == "predicate" { return entity(ofWrapperAt: bracket) }
      guard label.lowercased().hasBytes(of: "subpredicate") else { return nil }
      let call = code.isSymbol("(", at: bracket) ? bracket - 1 : bracket
      return entity(ofPredicate: call..<end + 1, steps: steps - 1)
    }
    if code.isWord("append", at: bracket - 1) { return entity(ofVariable: bracket - 3, steps: steps - 1) }
    let isElement =
      code.isSymbol("[", at: bracket) && code.isAmong("[,", at: start - 1) && code.isAmong("],", at: tokens.upperBound)
    return isElement ? entity(ofPredicate: bracket..<end + 1, steps: steps - 1) : nil
  }

  /// For what is assigned at an `=`: to `request.predicate`, or to a variable that may go there later.
  private func entity(assignedAt sign: Int, steps: Int) -> EntityName? {
    guard code.isSymbol(".", at: sign - 2) else {
      // The name stands before the type in `let name: NSPredicate = …`.
      let colon = (sign - 4..<sign).first { code.isSymbol(":", at: $0) && code.isWord(at: $0 - 1) }
      let isTyped = code.language == .swift && colon.map { ["let", "var"].contains(code.spelling($0 - 2)) } == true
      return entity(ofVariable: isTyped ? (colon ?? sign) - 1 : sign - 1, steps: steps)
    }
    guard code.isWord("predicate", at: sign - 1) else { return nil }
    return entity(ofRequest: code.isAmong("?!", at: sign - 3) ? sign - 4 : sign - 3)
  }

  /// For a local variable that has just been given a predicate: where it goes before it is given another.
  private func entity(ofVariable name: Int, steps: Int) -> EntityName? {
    let later = declarations.uses(of: code.spelling(name)).drop { $0 <= name }.prefix(Self.farthest)
    guard !code.isSymbol(".", at: name - 1), let first = later.first,
      let declared = declarations.declaration(of: code.spelling(name), seenFrom: first), declared.name <= name
    else { return nil }
    for use in later.prefix(while: { !code.isAssignment(at: $0 + 1) }) where !code.isSymbol(":", at: use + 1) {
      guard declarations.declaration(of: code.spelling(use), seenFrom: use)?.name == declared.name else { continue }
      if let found = entity(ofPredicate: use..<use + 1, steps: steps) { return found }
    }
    return nil
  }

  /// For SwiftUI's `@FetchRequest(predicate: …) var books: FetchedResults<Book>` and `FetchRequest<Book>(predicate: …)`.
  private func entity(ofWrapperAt bracket: Int) -> EntityName? {
    let name = code.isSymbol(">", at: bracket - 1) ? bracket - 4 : bracket - 1
    guard code.isWord("FetchRequest", at: name) else { return nil }
    let end = code.next(after: bracket)
    let colon = code.isSymbol("@", at: name - 1) ? (end..<end + 8).first { code.isSymbol(":", at: $0) } : nil
    return entity(namedIn: name..<(colon.map { $0 + 5 } ?? end))
  }

  /// For the request that a local name stands for, by the last statement before it that says what it fetches.
  private func entity(ofRequest name: Int) -> EntityName? {
    guard code.isWord(at: name), !code.isSymbol(".", at: name - 1),
      let declared = declarations.declaration(of: code.spelling(name), seenFrom: name)
    else { return nil }
    let earlier = declarations.uses(of: code.spelling(name)).drop { $0 <= declared.name }.prefix { $0 < name }
    for use in earlier.reversed() {
      if code.isAssignment(at: use + 1) { return entity(namedIn: code.initializer(at: use + 1)) }
      if code.isSymbol(".", at: use + 1), code.isWord("entity", at: use + 2), code.isAssignment(at: use + 3) {
        return entity(describedBy: code.initializer(at: use + 3))
      }
      if code.isWord("setEntity", at: use + 1), let end = code.closer(of: use - 1), use + 3 < end {
        return entity(describedBy: use + 3..<end)
      }
    }
    let byValue = entity(namedIn: declared.value)
    if case .entity = byValue { return byValue }
    return entity(namedIn: declared.type) ?? byValue
  }

  /// For an `NSEntityDescription`, or a constant that holds one.
  private func entity(describedBy tokens: Range<Int>) -> EntityName? {
    entity(namedIn: declarations.constant(declarations.expression(tokens))?.tokens ?? tokens)
  }

  /// What the first `entityName:` in some tokens names, or else the first type that is said to be fetched.
  private func entity(namedIn tokens: Range<Int>) -> EntityName? {
    var type: EntityName?
    for index in tokens.prefix(Code.longestSignature) where code.isWord(at: index) {
      let word = code.spelling(index)
      if Self.entityLabels.contains(word), code.isSymbol(":", at: index + 1),
        let end = code.parent(of: index).flatMap(code.closer),
        let given = code.arguments(in: index..<end, isMessage: code.language == .objectiveC).first
      {
        let name = declarations.expression(given.tokens)
        if let text = TextReader.string(of: name, in: declarations) { return .entity(text) }
        if code.isWord("entityName", at: name.first + 2) { type = type ?? typeName(at: name.first) }
      } else if Self.requestTypes.contains(word), code.isSymbol("<", at: index + 1) {
        type = type ?? typeName(at: index + 2)
      } else if word == "fetchRequest" || word == "entity", !code.isSymbol(":", at: index + 1),
        !code.isWord(at: index + 2)
      {
        type = type ?? typeName(at: code.isSymbol(".", at: index - 1) ? index - 2 : index - 1)
      }
    }
    return type
  }

  private func typeName(at index: Int) -> EntityName? {
    let isOwn = code.isWord("Self", at: index) || code.isWord("self", at: index)
    guard let name = isOwn ? declarations.enclosingType(of: index) : index, code.isWord(at: name) else { return nil }
    // These say only that something is fetched.
    let text = code.spelling(name)
    return text.hasPrefix("NS") ? nil : .type(text)
  }
}
