/// Writes the spellings of a pattern as a regular expression for PostgreSQL.
///
///     SpellingTranslator.regex(for: spellings, joinsMarks: false, syntax: .direct)   // ^[Aa].$, for LIKE[c] 'a?'
package struct SpellingTranslator {
  private let joinsMarks: Bool
  private let syntax: PostgresSyntax
  /// About how many states the automaton will have.
  private var size = 0
  /// The long sets come up again and again, so each is spelled once.
  private var atoms: [ScalarSet: String] = [:]

  /// With `joinsMarks`, a `?` also takes the extenders after its character. Nil if the result is too large.
  package static func regex(for spellings: [[SpellingStep]], joinsMarks: Bool, syntax: PostgresSyntax) -> String? {
    var translator = Self(joinsMarks: joinsMarks, syntax: syntax)
    let regex = spellings.map { translator.search(for: $0) }.joined(separator: "|")
    return translator.size <= RegexTranslator.limits.size ? regex : nil
  }

  /// A `*` at an end takes the place of the anchor there, so `ab*` is `^ab`, which an index can serve.
  private mutating func search(for steps: [SpellingStep]) -> String {
    if steps == [.anyRun] { return "^" }
    let isOpenAtStart = steps.first == .anyRun
    let isOpenAtEnd = steps.last == .anyRun
    let middle = steps.dropFirst(isOpenAtStart ? 1 : 0).dropLast(isOpenAtEnd ? 1 : 0)
    return (isOpenAtStart ? "" : "^") + text(for: middle) + (isOpenAtEnd ? "" : "$")
  }

  private mutating func text(for steps: some Sequence<SpellingStep>) -> String { steps.map { text(for: $0) }.joined() }

  private mutating func text(for step: SpellingStep) -> String {
    size += size(of: step)
    guard size <= RegexTranslator.limits.size else { return "" }
    switch step {
    case .one(let set): return atom(set)
    case .either(let ways): return "(?:" + ways.map { text(for: $0) }.joined(separator: "|") + ")"
    case .skip(let set): return run(of: set)
    case .notBefore(let set, let skipped): return "(?!\(atom(skipped))*\(atom(set)))"
    case .anyCharacter: return joinsMarks ? atom(ScalarSet.extenders.inverted) + run(of: .extenders) : "."
    case .anyRun: return ".*"
    }
  }

  private func size(of step: SpellingStep) -> Int {
    switch step {
    case .anyCharacter where joinsMarks: 20
    case .skip, .notBefore: 3
    case .one, .either, .anyCharacter, .anyRun: 1
    }
  }

  /// No repeat is possessive here, so a look-ahead sees to it that nothing is left.
  private mutating func run(of set: ScalarSet) -> String { "\(atom(set))*(?!\(atom(set)))" }

  private mutating func atom(_ set: ScalarSet) -> String {
    let atom = atoms[set] ?? syntax.atom(set)
    atoms[set] = atom
    return atom
  }
}
