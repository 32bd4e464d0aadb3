import WhereforeCore

// Text. `$toLower` and `$toUpper` know only ASCII, and a collation is neither `[c]` nor `[d]`.
extension ExpressionWriter {
  /// Whether a value is a string that passes a `text` or a `regex` test.
  func matches(_ term: Term, _ test: ValueTest) -> MongoValue {
    reading(term, for: test) { isString($0, passing: test) }
  }

  private func isString(_ term: Term, passing test: ValueTest) -> MongoValue {
    var subject = term
    var patterns = MongoPattern.all(for: test)
    if patterns == nil, case .regex(let regex) = test {
      subject = folded(term, by: regex.dropsDiacritics ? .diacriticInsensitive : [])
      patterns = context.attempt { () throws(Refusal) in [try MongoPattern(regex)] }
    } else if patterns == nil, case .text(let pattern) = test {
      // It has too many spellings, so the text is folded to meet it.
      subject = folded(term, by: pattern.options)
      if let found = findsLongLiteral(of: pattern.folded, in: subject) { return found }
      patterns = pattern.hasWideWildcard ? nil : MongoPattern(pattern.folded).map { [$0] }
      if patterns == nil { context.refuse(MongoPattern.tooLarge.message, code: .targetLimit) }
    }
    return bind(subject) { subject in
      let searches = (patterns ?? []).map { pattern -> MongoValue in
        let search: MongoValue = ["$regexMatch": ["input": subject.value, "regex": pattern.value]]
        return pattern.isBounded ? search : context.fallible(search)
      }
      // Nil is no match, and any other type an error.
      return subject.type == .string ? .or(searches) : .when(isOfType(.string, subject), .or(searches), else: false)
    }
  }

  /// Whether one bound string contains another, or begins or ends with it. None has the empty string.
  func finds(_ needle: Term, in text: Term, _ test: BinaryTest) -> MongoValue {
    let position = MongoValue.op("$indexOfBytes", text.value, needle.value)
    let length = MongoValue.op("$strLenCP", needle.value)
    let start = MongoValue.op("$max", 0, .op("$subtract", .op("$strLenCP", text.value), length))
    let isFound: MongoValue =
      switch test {
      case .beginsWith: position.equals(0)
      case .endsWith: MongoValue.op("$substrCP", text.value, start, length).equals(needle.value)
      default: .compare(position, .greaterOrEqual, 0)
      }
    let areTexts = MongoValue.and([isOfType(.string, text), isOfType(.string, needle), .not(needle.value.equals(""))])
    return .when(areTexts, isFound, else: false)
  }

  /// A string without the differences that options ignore. Any other value stays as it is.
  func folded(_ term: Term, by options: TextOptions) -> Term {
    guard !options.isEmpty, term.mayBe(.string) else { return term }
    // The text of an ObjectId or a UUID is folded already.
    return term.with(
      bind(mayBeIdentifier(term) ? Term(term.value) : term) { term in
        var text = replacingScalars(
          of: term.value, by: .folding(options), ascii: options.contains(.caseInsensitive) ? "$toLower" : nil)
        if options.contains(.diacriticInsensitive) {
          let composes: MongoValue = [
            "$regexMatch": ["input": term.value, "regex": .regex(ScalarMap.composingText, options: "")]
          ]
          text = .when(composes, context.stop(because: "[d] meets letters that would have to be composed"), else: text)
        }
        return .when(isOfType(.string, term), text, else: term.value)
      })
  }

  func apply(_ function: TextFunction, to term: Term) -> Term {
    let value = bind(asText(term)) { term in
      let result: MongoValue =
        switch function {
        case .length: .op("$strLenCP", term.value)
        case .lowercase: replacingScalars(of: term.value, by: .lowercase, ascii: "$toLower")
        case .uppercase: replacingScalars(of: term.value, by: .uppercase, ascii: "$toUpper")
        }
      return .when(isOfType(.string, term), result, else: .null)
    }
    return Term(value, function == .length ? .number : .string)
  }

  /// A pattern of one literal that is too long for a regular expression. Nil for any other.
  private func findsLongLiteral(of pattern: TextPattern, in subject: Term) -> MongoValue? {
    guard case .literal(let literal) = pattern.pieces.filter({ $0 != .anyRun }).only else { return nil }
    let needle = Term(constant: .string(literal.text))
    let test: BinaryTest =
      switch (pattern.pieces.first == .anyRun, pattern.pieces.last == .anyRun) {
      case (false, false): .equal
      case (false, true): .beginsWith
      case (true, false): .endsWith
      case (true, true): .contains
      }
    return test == .equal ? areEqual(subject, needle) : bind(subject, needle) { finds($1, in: $0, test) }
  }

  /// Changes each run of ASCII with an operator, and looks every other scalar up in a table.
  private func replacingScalars(of text: MongoValue, by map: ScalarMap, ascii operation: String?) -> MongoValue {
    let changes = map.changes.filter { !$0.scalar.isASCII }
    let scalars = MongoValue.string(String(String.UnicodeScalarView(changes.map(\.scalar))))
    // MongoDB splits this once. No replacement holds a comma.
    let replacements = MongoValue.op("$split", .string(changes.map(\.replacement).joined(separator: ",")), ",")
    let pieces: MongoValue = ["$regexFindAll": ["input": text, "regex": .regex(#"([\x00-\x7F]+)|."#, options: "s")]]
    return .reduce(pieces, from: "") { start, piece in
      let found = piece.field("match")
      let replaced = context.bind(.op("$indexOfCP", scalars, found)) { position in
        .when(.compare(position, .less, 0), found, else: .op("$arrayElemAt", replacements, position))
      }
      let isASCII = MongoValue.op("$first", piece.field("captures")).isNotNil
      return .op("$concat", start, .when(isASCII, operation.map { .op($0, found) } ?? found, else: replaced))
    }
  }
}
