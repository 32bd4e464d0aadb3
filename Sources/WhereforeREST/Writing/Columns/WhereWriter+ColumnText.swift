import WhereforeCore

// Patterns and orderings of text, for a server on PostgreSQL. Each becomes a `$regex` that no locale has a say in.
extension WhereWriter {
  /// A bound of more scalars makes a pattern that is too large, since that grows with their square.
  private static let longestBound = 60

  /// `name BEGINSWITH[c] 'se'` as `{"name":{"$regex":"^[Ssſ][Ee]"}}`.
  mutating func columnText(_ path: ResolvedPath, _ pattern: TextPattern, at here: Position) -> Clause {
    regex(path, spellings: pattern.spellings, joinsMarks: pattern.options.contains(.diacriticInsensitive), at: here)
  }

  /// `name > 'ab'` as `^[^\x01-a]|^a[^\x01-b]|^ab.`, since `$gt` would follow the database's collation.
  mutating func columnText(_ path: ResolvedPath, _ inequality: Inequality, _ bound: String, at here: Position) -> Clause
  {
    let scalars = bound.scalars
    guard scalars.count <= Self.longestBound else { return regex(path, spellings: nil, joinsMarks: false, at: here) }
    var spellings: [[SpellingStep]] = []
    var prefix: [SpellingStep] = []
    for scalar in scalars {
      let same = ScalarSet(of: [scalar])
      let upToSame = ScalarSet([0...scalar])
      if inequality.admits(.less) { spellings += [prefix, prefix + [.one(upToSame.subtracting(same)), .anyRun]] }
      if inequality.admits(.greater) { spellings.append(prefix + [.one(upToSame.inverted), .anyRun]) }
      prefix.append(.one(same))
    }
    if inequality.admits(.same) { spellings.append(prefix) }
    if inequality.admits(.greater) { spellings.append(prefix + [.anyCharacter, .anyRun]) }
    return spellings.isEmpty ? .constant(false) : regex(path, spellings: spellings, joinsMarks: false, at: here)
  }

  /// A PCRE2 pattern, respelled: `^\d+\z` is `^[0-9]+$`.
  mutating func columnRegex(_ path: ResolvedPath, _ pattern: RegexPattern, at here: Position) -> Clause {
    guard !pattern.dropsDiacritics else { return refuse("cannot ignore diacritics in a regular expression", at: here) }
    do {
      let source = try RegexTranslator.translate(pattern, syntax: .throughParse)
      // The server drops an empty pattern.
      return constraint(path, .operators(["$regex": .string(source.isEmpty ? "^" : source)]), at: here)
    } catch {
      log.report(error.code, error.message, at: here.origin)
      return .exists("objectId")
    }
  }

  private mutating func regex(_ path: ResolvedPath, spellings: [[SpellingStep]]?, joinsMarks: Bool, at here: Position)
    -> Clause
  {
    guard let spellings,
      let source = SpellingTranslator.regex(for: spellings, joinsMarks: joinsMarks, syntax: .throughParse)
    else { return refuseColumn("would need too large a pattern to list all the text that passes", at: here) }
    return constraint(path, .operators(["$regex": .string(source)]), at: here)
  }
}
