import Wherefore

/// Finds the calls that take a query in one file's tokens, such as `NSPredicate(format: "score > %d", least)`.
struct CallFinder {
  private let code: Code
  private let declarations: Declarations
  private let entities: EntityFinder

  private init(_ code: Code) {
    self.code = code
    declarations = Declarations(code)
    entities = EntityFinder(declarations)
  }

  /// The queries in a file, and where its comments are.
  static func scan(_ file: Bytes, language: Language, for calls: [FormatCall]) -> FileScan {
    // Few files hold a query, and a search for the names is many times faster than reading tokens.
    func mentions(_ name: String) -> Bool { name.withBytes(file.offset) != nil }
    // Foundation's calls all have this in their names, and one search for it rules out most files.
    let hasPredicates = mentions("redicate")
    var calls = calls.filter { FormatCall.foundation.contains($0) ? hasPredicates : mentions($0.name) }
    if mentions("Realm"), ["import Realm", "<Realm/", "\"Realm.h"].contains(where: mentions) {
      calls += FormatCall.realm
    }
    if language == .swift, mentions("import Wherefore") { calls += FormatCall.wherefore }
    guard !calls.isEmpty else { return FileScan() }
    let code = Code(file, language: language)
    let queries = CallFinder(code).queries(for: calls)
    let hasSplices = queries.contains { $0.texts.contains { !$0.splices.isEmpty } }
    let isTest = hasSplices && ["import XCTest", "<XCTest/", "import Testing"].contains(where: mentions)
    return FileScan(queries: queries, comments: code.comments, isTest: isTest)
  }

  private func queries(for calls: [FormatCall]) -> [FoundQuery] {
    let names = calls.map { Array($0.name.utf8) }
    var found: [FoundQuery] = []
    for opener in code.tokens.indices where code.tokens[opener].opens {
      guard let name = calledName(at: opener), !code.isWord("func", at: name - 1) else { continue }
      let spelled = makesPredicate(at: name) ? Bytes(literal: "NSPredicate") : code.bytes(name)
      for (call, wanted) in zip(calls, names) where wanted.withUnsafeBufferPointer(spelled.equals) {
        guard var query = query(of: call, name: name, opener: opener) else { continue }
        query.callNames = [call.name]
        if let outer = code.parent(of: opener).flatMap(calledName) {
          query.callNames.append(code.spelling(outer))
          query.className = className(givenTo: outer)
        }
        found.append(query)
        break
      }
    }
    return found
  }

  /// Where the name of the call is that a bracket opens. For `Type.init(` and `Type<Argument>(` that is the type's,
  /// and for a message the first piece of its selector.
  private func calledName(at opener: Int) -> Int? {
    if code.language == .objectiveC, code.isSymbol("[", at: opener), let closer = code.closer(of: opener) {
      return code.outermost(in: opener + 1..<closer).first { code.isWord(at: $0) && code.isSymbol(":", at: $0 + 1) }
    }
    guard code.isSymbol("(", at: opener) else { return nil }
    var name = opener - 1
    if code.isSymbol(">", at: name), code.isSymbol("<", at: name - 2) {
      name -= 3
    } else if code.isWord("init", at: name), code.isSymbol(".", at: name - 1), code.touchesPrevious(name - 1),
      code.isWord(at: name - 2)
    {
      name -= 2
    }
    return code.isWord(at: name) ? name : nil
  }

  /// Whether a name that does not say so stands for `NSPredicate`: a `self` in its extension, or a lone `.init`.
  private func makesPredicate(at name: Int) -> Bool {
    guard code.language == .swift else { return false }
    if code.isWord("self", at: name) || code.isWord("Self", at: name) || code.isWord("super", at: name) {
      guard let type = declarations.enclosingType(of: name) else { return false }
      return code.isWord("NSPredicate", at: code.isSymbol(":", at: type + 1) ? type + 2 : type)
        || code.isWord("NSPredicate", at: type)
    }
    guard code.isWord("init", at: name), code.isSymbol(".", at: name - 1), code.isWord("format", at: name + 2) else {
      return false
    }
    // In an array, it is the array that is assigned, passed or returned.
    let start = code.parent(of: name).flatMap { code.isSymbol("[", at: $0) ? $0 : nil } ?? name - 1
    if code.isWord("return", at: start - 1) || code.isSymbol("{", at: start - 1) {
      return code.blocks(around: start).contains { code.signature(ofBody: $0, endsIn: "NSPredicate") }
    }
    var receiver = start - 2
    if code.isWord("append", at: receiver) { receiver -= 2 }
    while code.isAmong("]?!+", at: receiver) { receiver -= 1 }
    let word = code.spelling(receiver).lowercased()
    return code.isAmong("=:(", at: start - 1) && (word.hasSuffix("predicate") || word.hasSuffix("predicates"))
  }

  /// The class in `PFQuery(className: "Player", …)` or `queryWithClassName:@"Player"`, from where the call's name is.
  private func className(givenTo name: Int) -> String? {
    var label = name
    if !code.isWord("queryWithClassName", at: name) {
      // Step over `PFQuery(` or `PFQuery<Player>(`.
      label += code.isSymbol("<", at: name + 1) ? 5 : 2
      guard code.isWord("className", at: label) else { return nil }
    }
    guard let end = code.parent(of: label).flatMap(code.closer) else { return nil }
    return code.arguments(in: label..<end, isMessage: label == name).first.flatMap { string($0.tokens) }
  }

  private func query(of call: FormatCall, name: Int, opener: Int) -> FoundQuery? {
    guard let closer = code.closer(of: opener) else { return nil }
    let isMessage = opener < name
    let arguments = code.arguments(in: (isMessage ? name : opener + 1)..<closer, isMessage: isMessage)
    guard let position = arguments.firstIndex(where: { call.label == nil || $0.label == call.label }) else {
      return nil
    }
    let format = arguments[position].tokens
    // `NSPredicate(format:argumentArray:)` names the initialiser without calling it.
    guard !format.isEmpty, !code.isSymbol(":", at: format.upperBound - 1) else { return nil }
    let texts = TextReader.texts(
      of: declarations.expression(format), in: declarations, bindsInterpolations: call.dialect == .format)
    if call.needsText, arguments[position].label != call.label || !texts.contains(where: \.looksLikePredicate) {
      return nil
    }

    let tokens = min(name, opener)..<closer + 1
    let range = code.tokens[tokens.lowerBound].range.lowerBound..<code.tokens[closer].range.upperBound
    var query = FoundQuery(texts: texts, dialect: call.dialect, range: range)
    if call.dialect == .foundation {
      query.entity = entities.entity(ofPredicate: tokens)
    }
    let rest = arguments[(position + 1)...]
    guard let values = values(among: rest) else { return query }
    query.argumentCount = values.count
    // Other Swift calls, such as Realm's, take values of any type.
    let passesAsC = rest.first?.label == nil && (code.language == .objectiveC || FormatCall.foundation.contains(call))
    // Only an argument for `%K`, or for a `%@` after a dot, is read as a key.
    let takesKeys = texts.contains { text in
      zip(text.bytes, text.bytes.dropFirst()).contains { $1 == "K" || $0 == "." && $1 == "%" }
    }
    for (index, value) in values.enumerated() {
      if takesKeys { query.stringArguments[index] = string(value) }
      let argument = declarations.expression(value)
      guard passesAsC, let type = ArgumentType(of: argument, in: declarations) else { continue }
      query.argumentTypes[index] = (type, isCertain: ArgumentType.evident(in: argument) != nil)
    }
    return query
  }

  /// The tokens of each value that the format is given, or nil if the call does not show how many there are.
  private func values(among rest: ArraySlice<Code.Argument>) -> [Range<Int>]? {
    var values = rest.prefix { $0.label == nil }.map(\.tokens)
    if values.isEmpty, let list = rest.first(where: { $0.label != "variables" && $0.label != "limits" }) {
      guard list.label == "argumentArray" || list.label == "arguments" else { return nil }
      if isNil(list.tokens) { return [] }
      let opener = list.tokens.lowerBound + (code.isSymbol("@", at: list.tokens.lowerBound) ? 1 : 0)
      guard code.isSymbol("[", at: opener), code.closer(of: opener) == list.tokens.upperBound - 1,
        code.language == .swift || opener > list.tokens.lowerBound
      else { return nil }
      values = code.arguments(in: opener + 1..<list.tokens.upperBound - 1).map(\.tokens)
    } else if code.language == .objectiveC, values.last.map(isNil) == true {
      // A last `nil` may be an argument or the end mark that other variadic methods take, so the count is unknown.
      return nil
    }
    return values.contains(where: hidesCount) ? nil : values
  }

  private func isNil(_ tokens: Range<Int>) -> Bool { tokens.count == 1 && code.isWord("nil", at: tokens.lowerBound) }

  /// Whether an argument may be more or less than one: a macro, or a part of `Dictionary<Key, Value>`.
  private func hidesCount(_ argument: Range<Int>) -> Bool {
    var angles = 0
    for index in code.outermost(in: argument) {
      let startsWithPound = code.bytes(index).first == UInt8(ascii: "#")
      let isDirective = startsWithPound && (code.kind(index) == .other || code.language == .objectiveC)
      if isDirective || code.isWord("__VA_ARGS__", at: index) { return true }
      // A type's bracket touches its name, and an operator seldom does.
      let touchesName = code.isWord(at: index - 1) && code.touchesPrevious(index)
      if code.isSymbol("<", at: index), touchesName, !code.isSymbol("<", at: index + 1) {
        angles += 1
      } else if code.isSymbol(">", at: index) {
        angles -= 1
      }
    }
    return angles > 0
  }

  private func string(_ tokens: Range<Int>) -> String? {
    TextReader.string(of: declarations.expression(tokens), in: declarations)
  }
}

extension EmbeddedText {
  /// Whether it compares anything. An app's own `filter` is given what a user searches for.
  fileprivate var looksLikePredicate: Bool {
    if bytes.contains(where: "=<>%".utf8.contains) { return true }
    let words = bytes.split { !$0.isLetter }.map { String(decoding: $0, as: UTF8.self) }
    return words.contains(where: StandIns.wordOperators.contains)
  }
}
