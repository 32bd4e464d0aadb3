import Wherefore

/// Finds the calls that take a query in one file's tokens.
struct CallFinder {
  /// An argument's label, or the piece of a selector before it, and its tokens.
  private struct Argument {
    var label: String?
    var tokens: Range<Int>
  }

  private let code: CodeTokenizer
  private var tokens: [CodeToken] { code.tokens }
  /// For each opening bracket, the index of the one that closes it.
  private var closers: [Int: Int] = [:]

  /// The queries in a file, and where its comments are.
  static func scan(_ file: Bytes, language: Language, for calls: [FormatCall]) -> (
    queries: [FoundQuery], comments: [Range<Int>]
  ) {
    // Few files hold a query, and a search for the names is many times faster than reading tokens.
    func mentions(_ name: String) -> Bool { name.withBytes(file.offset) != nil }
    var calls = calls.filter { mentions($0.name) || $0.name == "NSPredicate" && mentions(".init(format:") }
    if language == .swift, mentions("import Wherefore") { calls += FormatCall.wherefore }
    guard !calls.isEmpty else { return ([], []) }
    var finder = CallFinder(code: CodeTokenizer(file, language: language))
    finder.matchBrackets()
    return (finder.queries(for: calls), finder.code.comments)
  }

  private mutating func matchBrackets() {
    var open: [Int] = []
    for (index, token) in tokens.enumerated() {
      if token.opens { open.append(index) }
      if token.closes, let opener = open.popLast() { closers[opener] = index }
    }
  }

  private func text(_ index: Int) -> String {
    tokens.indices.contains(index) ? code.text.part(tokens[index].range).text : ""
  }
  private func isSymbol(_ symbol: Unicode.Scalar, at index: Int) -> Bool {
    tokens.indices.contains(index) && tokens[index].isSymbol(symbol)
  }
  private func isWord(at index: Int) -> Bool { tokens.indices.contains(index) && tokens[index].kind == .word }

  private func queries(for calls: [FormatCall]) -> [FoundQuery] {
    var found: [FoundQuery] = []
    // For each open bracket, where it is and where the name of the call that it belongs to is, once that is known.
    var open: [(bracket: Int, name: Int?)] = []
    for (index, token) in tokens.enumerated() {
      var callee: (name: Int, opener: Int)?
      if token.isSymbol("(") {
        let name = calledName(before: index)
        open.append((index, isWord(at: name) ? name : nil))
        if isWord(at: name) { callee = (name, index) }
      } else if token.opens {
        open.append((index, nil))
      } else if token.closes {
        _ = open.popLast()
      } else if token.isSymbol(":"), code.language == .objectiveC, isWord(at: index - 1), let last = open.last,
        last.name == nil, isSymbol("[", at: last.bracket)
      {
        open[open.count - 1].name = index - 1
        callee = (index - 1, last.bracket)
      }
      guard let (name, opener) = callee else { continue }
      let spelled = isInferredPredicate(at: name) ? Bytes(literal: "NSPredicate") : code.text.part(tokens[name].range)
      for call in calls where call.name.withBytes(spelled.equals) && text(name - 1) != "func" {
        guard var query = query(of: call, name: name, opener: opener) else { continue }
        let outer = open.dropLast().last?.name
        query.callNames = [call.name] + (outer.map { [text($0)] } ?? [])
        query.className = outer.flatMap(className)
        found.append(query)
        break
      }
    }
    return found
  }

  /// Where the name before a parenthesis is. For `Type.init(` and `Type<Argument>(` that is the type's.
  private func calledName(before parenthesis: Int) -> Int {
    if isSymbol(">", at: parenthesis - 1), isSymbol("<", at: parenthesis - 3) { return parenthesis - 4 }
    let isInitializer = isSymbol(".", at: parenthesis - 2) && text(parenthesis - 1) == "init"
    return parenthesis - (isInitializer && isWord(at: parenthesis - 3) && text(parenthesis - 3) != "return" ? 3 : 1)
  }

  /// Whether this is the `init` of `predicate = .init(` or `predicate: .init(`.
  private func isInferredPredicate(at name: Int) -> Bool {
    isSymbol(".", at: name - 1) && (isSymbol("=", at: name - 2) || isSymbol(":", at: name - 2)) && text(name) == "init"
      && text(name - 3).lowercased().hasSuffix("predicate")
  }

  /// The class in `PFQuery(className: "Player", …)` or `queryWithClassName:@"Player"`, from where the call's name is.
  private func className(givenTo name: Int) -> String? {
    let label = text(name) == "queryWithClassName" ? name : name + (isSymbol("<", at: name + 1) ? 5 : 2)
    guard label == name || text(label) == "className", isSymbol(":", at: label + 1),
      isSymbol(",", at: label + 3) || isWord(at: label + 3)
    else { return nil }
    return string(label + 2..<label + 3)
  }

  private func query(of call: FormatCall, name: Int, opener: Int) -> FoundQuery? {
    guard let closer = closers[opener] else { return nil }
    let isMessage = opener < name
    let arguments = arguments(in: (isMessage ? name : opener + 1)..<closer, isMessage: isMessage)
    guard
      let position = call.label == nil
        ? arguments.indices.first : arguments.firstIndex(where: { $0.label == call.label }),
      // `NSPredicate(format:argumentArray:)` names the initialiser without calling it.
      !arguments[position].tokens.isEmpty, !isSymbol(":", at: arguments[position].tokens.upperBound - 1)
    else { return nil }
    let format = arguments[position].tokens
    let range = tokens[min(name, opener)].range.lowerBound..<tokens[closer].range.upperBound
    var query = FoundQuery(text: literal(format, dialect: call.dialect), dialect: call.dialect, range: range)
    query.isFormattedFirst = [["String", "(", "format"], ["[", "NSString", "stringWithFormat"]].contains(
      format.prefix(3).map(text))
    guard let values = values(among: arguments[(position + 1)...]) else { return query }
    query.argumentCount = values.count
    for (index, value) in values.enumerated() { query.stringArguments[index] = string(value) }
    return query
  }

  /// Splits at the commas and, in a message, at the pieces of the selector.
  private func arguments(in range: Range<Int>, isMessage: Bool = false) -> [Argument] {
    var (arguments, index, conditionals) = (
      [Argument(tokens: range.lowerBound..<range.lowerBound)], range.lowerBound, 0
    )
    while index < range.upperBound {
      let last = arguments.count - 1
      let isFresh = arguments[last].tokens.isEmpty && arguments[last].label == nil
      if isSymbol(",", at: index) {
        index += 1
        arguments.append(Argument(tokens: index..<index))
      } else if isWord(at: index), isSymbol(":", at: index + 1), isFresh || isMessage && conditionals == 0 {
        if isFresh { arguments.removeLast() }
        arguments.append(Argument(label: text(index), tokens: index + 2..<index + 2))
        index += 2
      } else {
        conditionals += isSymbol("?", at: index) ? 1 : isSymbol(":", at: index) ? -1 : 0
        index = (closers[index] ?? index) + 1
        arguments[last].tokens = arguments[last].tokens.lowerBound..<index
      }
    }
    return arguments.filter { !$0.tokens.isEmpty || $0.label != nil }
  }

  /// The tokens of each value that the format is given, or nil if the call does not show how many there are.
  private func values(among rest: ArraySlice<Argument>) -> [Range<Int>]? {
    var values = rest.prefix { $0.label == nil }.map(\.tokens)
    if values.isEmpty, let list = rest.first(where: { $0.label != "variables" && $0.label != "limits" }) {
      guard list.label == "argumentArray" || list.label == "arguments" else { return nil }
      if list.tokens.count == 1, text(list.tokens.lowerBound) == "nil" { return [] }
      let opener = list.tokens.lowerBound + (isSymbol("@", at: list.tokens.lowerBound) ? 1 : 0)
      guard isSymbol("[", at: opener), closers[opener] == list.tokens.upperBound - 1,
        code.language == .swift || opener > list.tokens.lowerBound
      else { return nil }
      values = arguments(in: opener + 1..<list.tokens.upperBound - 1).map(\.tokens)
    } else if code.language == .objectiveC, let last = values.last, last.count == 1, text(last.lowerBound) == "nil" {
      // Whether this is an argument or an end mark, as other variadic methods have, it draws no finding.
      return nil
    }
    return values.contains(where: hidesCount) ? nil : values
  }

  /// Whether an argument may be more or less than one: a macro, or a part of `Dictionary<Key, Value>`.
  private func hidesCount(_ argument: Range<Int>) -> Bool {
    var (index, angles) = (argument.lowerBound, 0)
    while index < argument.upperBound {
      let token = tokens[index]
      if token.kind == .other && code.text[token.range.lowerBound] == "#" || text(index) == "__VA_ARGS__" {
        return true
      }
      if token.isSymbol("#"), code.language == .objectiveC { return true }
      // A type's bracket touches its name, and an operator seldom does.
      let touchesName = isWord(at: index - 1) && tokens[index - 1].range.upperBound == token.range.lowerBound
      angles += token.isSymbol("<") && touchesName && !isSymbol("<", at: index + 1) ? 1 : token.isSymbol(">") ? -1 : 0
      index = (closers[index] ?? index) + 1
    }
    return angles > 0
  }

  /// The text of one literal, or of several that are joined when the file is compiled.
  private func literal(_ range: Range<Int>, dialect: FormatCall.Dialect) -> EmbeddedText? {
    var joined = EmbeddedText()
    for index in range {
      if code.language == .swift, (index - range.lowerBound) % 2 == 1, isSymbol("+", at: index) { continue }
      guard case .string(let number) = tokens[index].kind,
        joined.append(
          code.literals[number], in: code.text, language: code.language,
          spell: { Self.spell($0, after: $1, in: dialect) })
      else { return nil }
    }
    return joined
  }

  private static func spell(_ expression: String, after text: [UInt8], in dialect: FormatCall.Dialect) -> (
    text: String, isValue: Bool
  ) {
    let expression = expression.trimmed
    if dialect == .format { return (expression.hasPrefix("key:") ? "%K" : "%@", true) }
    if let keyPath = keyPath(in: expression) { return (keyPath, false) }
    // What is spliced in after an operator is most likely a value, and anywhere else a key or a part of a string.
    let before = text.suffix(40).reversed().drop { $0 <= 0x20 }
    let word = String(decoding: before.prefix(while: \.isWordCharacter).reversed(), as: UTF8.self).uppercased()
    let followsOperator = before.first.map("=<>]{,".utf8.contains) == true || wordOperators.contains(word)
    return (followsOperator ? "%@" : Placeholders.key(text.count), true)
  }

  private static let wordOperators: Set = ["IN", "BETWEEN", "CONTAINS", "BEGINSWITH", "ENDSWITH", "LIKE", "MATCHES"]

  /// What `#keyPath(Type.key)` stands for.
  private static func keyPath(in expression: String) -> String? {
    guard expression.hasPrefix("#keyPath("), expression.hasSuffix(")") else { return nil }
    let keys = String(expression.dropFirst(9).dropLast()).trimmed.parts(separatedBy: ".")
    guard keys.allSatisfy({ $0.utf8.allSatisfy(\.isIdentifier) }) else { return nil }
    let fromType = keys.dropLast().drop { $0.first?.isLowercase != true }
    return (fromType + keys.suffix(1)).joined(separator: ".")
  }

  private func string(_ range: Range<Int>) -> String? {
    if range.count < 64, let keyPath = Self.keyPath(in: range.map(text).joined()) { return keyPath }
    guard let text = literal(range, dialect: .foundation), text.interpolations.isEmpty else { return nil }
    return String(decoding: text.bytes, as: UTF8.self)
  }
}

extension CodeToken {
  fileprivate var opens: Bool { isSymbol("(") || isSymbol("[") || isSymbol("{") }
  fileprivate var closes: Bool { isSymbol(")") || isSymbol("]") || isSymbol("}") }
}
