extension TextPattern {
  /// The PCRE2 pattern that matches the same strings: `BEGINSWITH 'ab'` is `^\Qab\E`, which an index can serve.
  ///
  /// It is nil if case or diacritics are ignored and the text has too many spellings to list.
  package var asRegex: RegexPattern? {
    // BEGINSWITH is the commonest pattern by far, and needs none of the work below.
    if options.isEmpty, let prefix {
      let source = TextBuilder.string { text in
        text.append(ascii: "^")
        text.append(regexQuoting: prefix)
      }
      return RegexPattern(source, options: [])
    }
    // PCRE2 has no flag for diacritics, and its flag for case does not know that ß is ss.
    if options.contains(.diacriticInsensitive) || (!options.isEmpty && !expandingScalars.isEmpty) {
      return asSpelledRegex
    }
    let search = WildcardSearch(segments: plainSegments)
    var flags: RegexOptions = options.isEmpty ? [] : .caseInsensitive
    if search.usesDot || pieces.contains(.anyScalar) { flags.insert(.dotMatchesNewline) }
    return RegexPattern(search.source, options: flags)
  }

  /// The same with every spelling written out, so that it needs nothing of the engine's own idea of case.
  package var asSpelledRegex: RegexPattern? {
    spellings.map { SpellingWriter.regex(for: $0, joinsMarks: options.contains(.diacriticInsensitive)) }
  }

  /// The pattern for each of the ``segments``: `ab` is `\Qab\E`, and `?` is a dot.
  private var plainSegments: [String] {
    var segments: [String] = []
    segments.reserveCapacity(pieces.count + 1)
    var segment = ""
    for piece in pieces {
      switch piece {
      case .literal(let literal): segment += TextBuilder.string { $0.append(regexQuoting: literal.text) }
      case .anyScalar: segment += "."
      case .anyRun:
        segments.append(segment)
        segment = ""
      }
    }
    segments.append(segment)
    return segments
  }
}

extension TextBuilder {
  /// Appends the pattern for a text as it stands: `\Qab\E` for `ab`.
  fileprivate mutating func append(regexQuoting text: String) {
    append(literal: #"\Q"#)
    text.withBytes { bytes in
      var followsBackslash = false
      for byte in bytes {
        // A `\E` would end the quotation and a NUL the pattern, so each is written outside it.
        if byte == "E", followsBackslash { append(literal: #"\E\Q"#) }
        if byte == 0 { append(literal: #"\E\x00\Q"#) } else { append(byte: byte) }
        followsBackslash = byte == "\\"
      }
    }
    append(literal: #"\E"#)
  }
}
