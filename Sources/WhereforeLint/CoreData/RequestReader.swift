import Wherefore

/// Tells what a fetch request fetches, where the file leaves no doubt.
final class RequestReader {
  private static let entityLabels: [StaticString] = [
    "entityName", "forEntityName", "entityForName", "fetchRequestWithEntityName", "initWithEntityName",
  ]
  private static let requestTypes: [StaticString] = [
    "NSFetchRequest", "FetchRequest", "FetchedResults", "SectionedFetchResults",
  ]

  private let code: Code
  private let declarations: Declarations
  /// The entity of each request that has been asked about, by the index of its declaration.
  private var known: [Int: EntityName?] = [:]

  init(_ declarations: Declarations) {
    self.declarations = declarations
    code = declarations.code
  }

  /// For the variable with its name at this index.
  func entity(ofRequestAt name: Int) -> EntityName? {
    guard code.isWord(at: name), let declared = declaration(ofUse: name) else { return nil }
    if let entity = known[declared.name] { return entity }
    let entity = entity(of: declared)
    known[declared.name] = .some(entity)
    return entity
  }

  /// For a call that takes a predicate and names one type: `fetch(Book.self, predicate: …)`,
  /// `Results<Book>(matching: …)`, or `@FetchRequest(predicate: …) var books: FetchedResults<Book>`.
  func entity(ofCallAt bracket: Int) -> EntityName? {
    guard code.isSymbol("(", at: bracket), let closer = code.closer(of: bracket) else { return nil }
    if code.isSymbol("@", at: bracket - 2) {
      return (closer..<closer + 8).first { code.isSymbol(":", at: $0) }.flatMap { entity(namedIn: $0..<$0 + 8) }
    }
    if code.isSymbol(">", at: bracket - 1), code.isSymbol("<", at: bracket - 3) { return type(at: bracket - 2) }
    // `_books = FetchRequest(…)` sets up the wrapper of the property `books`.
    if code.isAssignment(at: bracket - 2), case let wrapper = code.spelling(bracket - 3), wrapper.hasPrefix("_") {
      return declarations.declaration(of: String(wrapper.dropFirst()), seenFrom: bracket).flatMap {
        entity(namedIn: $0.type)
      }
    }
    let arguments = code.arguments(in: bracket + 1..<closer).map(\.tokens)
    return arguments.filter { $0.count == 3 && code.isWord("self", at: $0.upperBound - 1) }.only.flatMap {
      type(at: $0.lowerBound)
    }
  }

  private func declaration(ofUse use: Int) -> Declarations.Declaration? {
    guard code.isSymbol(".", at: use - 1) else {
      return declarations.declaration(of: code.spelling(use), seenFrom: use)
    }
    return code.isWord("self", at: use - 2) ? declarations.member(code.spelling(use), of: [], seenFrom: use) : nil
  }

  /// What all the statements agree on that say what a request fetches. Failing that, what its type says.
  private func entity(of request: Declarations.Declaration) -> EntityName? {
    let uses = declarations.uses(of: code.spelling(request.name))
    let isLocal = request.block.map { code.typeName(before: $0) == nil } == true
    let scope = isLocal ? request.name..<(request.block.flatMap(code.closer) ?? code.tokens.count) : code.tokens.indices
    var assigned: [EntityName?] = []
    var described: [EntityName?] = []
    for use in uses[uses.countOfPrefix { $0 < scope.lowerBound }...].prefix(while: scope.contains) {
      guard use != request.name, code.swiftDeclaration(at: use) == nil, declaration(ofUse: use)?.name == request.name,
        code.language == .swift || !code.isSymbol("*", at: use - 1)
      else { continue }
      if code.isAssignment(at: use + 1) {
        assigned.append(entity(namedIn: code.initializer(at: use + 1)))
      } else if code.isSymbol(".", at: use + 1), code.isWord("entity", at: use + 2), code.isAssignment(at: use + 3) {
        described.append(entity(describedBy: code.initializer(at: use + 3)))
      } else if code.isWord("setEntity", at: use + 1), let end = code.closer(of: use - 1), use + 3 < end {
        described.append(entity(describedBy: use + 3..<end))
      }
    }
    if !request.value.isEmpty { assigned.append(entity(namedIn: request.value)) }
    // A request that is told its entity later is made without one.
    let told = described.isEmpty ? assigned : described + assigned.filter { $0 != nil }
    if let agreed = told.uniqued().only, case .entity = agreed { return agreed }
    return entity(namedIn: request.type) ?? told.uniqued().only ?? nil
  }

  /// For an `NSEntityDescription`, or a constant that holds one.
  private func entity(describedBy tokens: Range<Int>) -> EntityName? {
    let given = declarations.expression(tokens)
    let value = declarations.constant(given) ?? given
    return code.isWord("entity", at: value.first + 2) ? type(ofClassIn: value) : entity(namedIn: value.tokens)
  }

  /// What the first `entityName:` in some tokens names, or else the first type that is said to be fetched.
  private func entity(namedIn tokens: Range<Int>) -> EntityName? {
    guard declarations.expression(tokens).alternatives == nil else { return nil }
    var fetched: EntityName?
    for index in tokens.prefix(Code.longestSignature) where code.isWord(at: index) {
      if let name = argument(labelledAt: index) {
        if let text = TextReader.string(of: name, in: declarations) { return .entity(text) }
        fetched = fetched ?? type(ofClassIn: name)
      } else if code.isWord(among: Self.requestTypes, at: index), code.isSymbol("<", at: index + 1) {
        // The last name in the angles, as in `<App.Book>`, `<Book *>` and `<String, Book>`.
        let last = (index + 2..<index + 8).prefix { !code.isSymbol(">", at: $0) }.last(where: code.isWord)
        fetched = fetched ?? last.flatMap(type)
      } else if code.isWord("fetchRequest", at: index), code.isAmong("(]", at: index + 1) {
        let owner = code.isSymbol(".", at: index - 1) ? index - 2 : index - 1
        fetched = fetched ?? (index == tokens.lowerBound ? ownType(at: index) : type(at: owner))
      }
    }
    return fetched
  }

  /// The value of an argument such as `entityName: "Book"`.
  private func argument(labelledAt label: Int) -> Expression? {
    guard code.isWord(among: Self.entityLabels, at: label), code.isSymbol(":", at: label + 1),
      let end = code.parent(of: label).flatMap(code.closer)
    else { return nil }
    return code.arguments(in: label..<end, isMessage: code.language == .objectiveC).first.map {
      declarations.expression($0.tokens)
    }
  }

  /// The class in `Book.entityName`, `String(describing: Book.self)` or `NSStringFromClass([Book class])`.
  private func type(ofClassIn value: Expression) -> EntityName? {
    let member = value.tokens.prefix(8).first {
      code.isWord(among: ["entityName", "entity", "self", "class"], at: $0) && $0 > value.first
    }
    return member.flatMap { type(at: code.isSymbol(".", at: $0 - 1) ? $0 - 2 : $0 - 1) }
  }

  private func type(at index: Int) -> EntityName? {
    if code.isWord(among: ["Self", "self"], at: index) { return ownType(at: index) }
    // A name such as `NSManagedObject` says only that something is fetched.
    return code.isWord(at: index) && !code.spelling(index).hasPrefix("NS") ? .type(code.spelling(index)) : nil
  }

  private func ownType(at index: Int) -> EntityName? {
    declarations.enclosingType(of: index).map { .type(code.spelling($0)) }
  }
}
